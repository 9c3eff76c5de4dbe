"""Finds each student's row in a gradebook. Where there is any doubt, the row is left as it is and the doubt is told."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from guiapp.files.problems import listed, quoted
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.marking.gradebook import Gradebook, Row
from guiapp.lessons.marking.grades import Grades, Student, rounded
from guiapp.session.text.phrases import counted


class Outcome(Enum):
    """In the order of how much each needs the marker."""

    AMBIGUOUS = "Ambiguous"
    UNMATCHED = "Unmatched"
    MISSING = "Missing"
    CLOSED = "Left as it was"
    REMARKED = "Filled, with a note"
    FILLED = "Filled"


class Match(NamedTuple):
    outcome: Outcome
    student: Student | None
    row: Row | None = None
    reason: str = ""
    mark: str = ""
    """As it goes into the file."""

    @property
    def who(self) -> str:
        return self.student.label if self.student else self.row.label if self.row else ""


def _words(name: str) -> list[str]:
    """Without accents and punctuation."""
    plain = re.sub("[\u0300-\u036f'’.]", "", unicodedata.normalize("NFD", student_key(name)))
    return re.sub("[-,_]", " ", plain).split()


def _name_key(name: str) -> str:
    """The same whichever part of the name comes first."""
    return " ".join(sorted(_words(name)))


class _Roster:
    def __init__(self, book: Gradebook) -> None:
        self.system, self.rows = book.system, book.rows()
        self._by_id: dict[str, set[Row]] = defaultdict(set)
        self._by_name: dict[str, set[Row]] = defaultdict(set)
        self._by_account: dict[str, set[Row]] = defaultdict(set)
        for row in self.rows:
            # The s2041 of s2041@example.edu is an id. A bare first name before the @ could be anybody's.
            logins = [login for each in row.ids if re.search("[0-9]", login := each.partition("@")[0])]
            for each in (*row.ids, *logins):
                self._by_id[student_key(each)].add(row)
            if key := _name_key(row.name):
                self._by_name[key].add(row)
            self._by_account[row.account_id].add(row)

    def called(self, text: str) -> set[Row]:
        return self._by_id[student_key(text)] | self._by_name[_name_key(text)]

    def candidates(self, student: Student, identity: str) -> tuple[set[Row], str]:
        """The rows that may be the student's, and a remark. Only a single row is a match."""
        if identity:
            rows = self._by_account[identity] or self.called(identity)
            return rows, "" if len(rows) == 1 else f"You gave {quoted(identity)} as this student."
        named, account = self.called(student.name), student.account
        if account is None:
            return named, ""
        uploader = f"{quoted(account.name)} ({account.id})"
        if account.system == self.system:
            owners = self._by_account[account.id]
            if not owners:  # a namesake in another section must not get this mark
                return set(), f"The account that uploaded it, {uploader}, is not in the gradebook."
        else:
            letters = "".join(_words(account.name))  # Canvas runs the surname and the first name together
            owners = self._by_name[_name_key(account.name)] or {
                row for row in self.rows if letters and "".join(_words(row.name)) == letters
            }
        if owners & named or not owners:
            return owners & named or named, ""
        return owners | named, f"It was uploaded by {uploader}, but the name inside is not theirs in the gradebook."


@dataclass(frozen=True)
class Filling:
    book: Gradebook
    column: int
    points: float | None
    out_of: int
    matches: list[Match]
    """Every student and every row, the doubtful first."""

    @property
    def summary(self) -> str:
        filled = counted(sum(bool(match.mark) for match in self.matches), "mark")
        scale = f"The file gives no points for it, so the marks stay out of {self.out_of}."
        if self.points:
            scale = f"Full marks ({self.out_of}) are scaled to {rounded(self.points)} points."
        return f"{filled} for the column {quoted(self.book.header[self.column])}. {scale}"

    def data(self) -> bytes:
        return self.book.with_marks(
            self.column, {each.row.line: each.mark for each in self.matches if each.row and each.mark}
        )


def fill(grades: Grades, book: Gradebook, column: int, points: float | None = None) -> Filling:
    """`points` takes the place of what the file says that full marks are worth."""
    roster, points, decimal = _Roster(book), points or book.points(column), book.decimal_mark(column)
    identities = {student: grades.correction(student).identity.strip() for student in grades.students}
    found = {student: roster.candidates(student, identity) for student, identity in identities.items()}
    claims = Counter(row for rows, _ in found.values() if len(rows) == 1 for row in rows)
    matches, out_of = [], grades.out_of
    for student, (rows, remark) in found.items():
        row = min(rows, default=None)
        if row is None:
            matches.append(Match(Outcome.UNMATCHED, student, None, remark or "No row has this id, email or name."))
        elif len(rows) > 1:
            reason = f"{remark} It could be {listed([each.label for each in sorted(rows)])}."
            matches.append(Match(Outcome.AMBIGUOUS, student, None, reason.strip()))
        elif claims[row] > 1:
            reason = f"{claims[row]} hand-ins fit the row of {quoted(row.label)}."
            matches.append(Match(Outcome.AMBIGUOUS, student, None, reason))
        elif remark and student.shares_name:
            matches.append(Match(Outcome.AMBIGUOUS, student, None, f"{remark} Another account used that name too."))
        elif closed := book.why_closed(row, column):
            matches.append(Match(Outcome.CLOSED, student, row, f"{closed}."))
        else:
            mark = str(rounded(min(grades.total(student) / grades.full_marks(student), 1) * (points or out_of)))
            old = book.cell(row.line, column)
            if old not in ("", "-") and not _is_number(old, float(mark)):
                remark = f"{remark} It replaces {quoted(old)}.".strip()
            outcome = Outcome.REMARKED if remark else Outcome.FILLED
            matches.append(Match(outcome, student, row, remark, mark.replace(".", decimal)))
    settled, possible = {match.row for match in matches}, set().union(*(rows for rows, _ in found.values()))
    for row in roster.rows:
        if row not in settled:
            closed = book.why_closed(row, column)
            reason = "An ambiguous hand-in may be theirs" if row in possible else closed or "No hand-in was found"
            matches.append(Match(Outcome.CLOSED if closed else Outcome.MISSING, None, row, f"{reason}."))
    matches.sort(key=lambda match: list(Outcome).index(match.outcome))
    return Filling(book, column, points, out_of, matches)


def _is_number(text: str, value: float) -> bool:
    try:
        return float(text.replace(",", ".")) == value
    except ValueError:
        return False
