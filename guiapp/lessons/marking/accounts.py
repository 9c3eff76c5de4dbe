"""Canvas and Moodle write who uploaded a file into the names in their archives."""

import re
from typing import Literal, NamedTuple

System = Literal["Canvas", "Moodle"]

_NAMINGS: list[tuple[System, str]] = [
    # lovelaceada_LATE_4021_88213_Ada-1.handin has the name, the account, the upload and the student's own file name.
    # With anonymous grading the name is "anon", and the number after it is no account.
    ("Canvas", r"(?!(?:LATE_)?anon_)(?P<name>[^\s.]*?)_(?P<late>LATE_)?(?P<id>[0-9]+)_[0-9]{3,}_.+"),
    # lovelace_ada4021_question_90210_88213_Ada.handin is the answer to a question of a quiz.
    ("Canvas", r"(?P<name>[^\s.]*?)(?P<id>[0-9]+)_question_[0-9]+_[0-9]+_.+"),
    # Ada Lovelace_4021_assignsubmission_file is a folder, or the start of a file's name.
    ("Moodle", r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_.+"),
]


class Account(NamedTuple):
    """For group work the name is the group's. Moodle then gives the group's id, and Canvas that of one member."""

    system: System
    id: str
    name: str
    late: bool = False


def anonymous_code(file: str) -> str:
    """Return the code that stands for the student in a download for anonymous grading, or nothing."""
    match = re.search(r"(?:^|/)(?:LATE_)?anon_(\w+?)_[0-9]+_", file)
    return match[1] if match else ""


def account_in(file: str) -> Account | None:
    """Return the first account in a file's path, since the student chose everything after it."""
    for name in file.split("/"):
        found = []
        for system, pattern in _NAMINGS:
            if match := re.fullmatch(pattern, name, re.DOTALL):
                late = bool(match.groupdict().get("late"))
                found.append((match.start("id"), Account(system, match["id"], match["name"], late)))
        if found:
            return min(found)[1]
    return None
