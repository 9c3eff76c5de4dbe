"""Finds the rows of a gradebook that a hand-in belongs to, by its account, its group and the name inside it."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from guiapp.files.problems import listed, quoted
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.marking.accounts import Account
from guiapp.lessons.marking.gradebook import Gradebook, Row, plain_id
from guiapp.lessons.marking.grades import Student


class Owners(NamedTuple):
    """If it is sure, each of these rows gets the hand-in's mark. Otherwise they are only the rows that it may fit."""

    rows: set[Row]
    sure: bool
    remark: str = ""


def _one_of(rows: set[Row], remark: str = "") -> Owners:
    return Owners(rows, len(rows) == 1, remark)


def _words(name: str) -> list[str]:
    """Split a name into words, without capitals, accents and punctuation."""
    plain = re.sub("[\u0300-\u036f'’.]", "", unicodedata.normalize("NFD", student_key(name)))
    return re.sub("[-,_]", " ", plain).split()


def _name_key(name: str) -> str:
    """Return a text that is the same whichever part of the name comes first."""
    return " ".join(sorted(_words(name)))


def _letters(name: str) -> str:
    """Return what is sure to be left of a name once it is part of a file's name."""
    return "".join(filter(str.isalnum, "".join(_words(name))))


def _shares_a_word(account: Account, row: Row) -> bool:
    """Tell whether the upload is named after this student, perhaps in a shorter form."""
    words = [_letters(word) for word in _words(row.name)]
    longer = [word for word in words if len(word) > 2]
    return any(word and word in _letters(account.name) for word in longer or words)


class Roster:
    def __init__(self, book: Gradebook) -> None:
        self.system, self.rows = book.system, book.rows()
        self._by_id: dict[str, set[Row]] = defaultdict(set)
        self._by_name: dict[str, set[Row]] = defaultdict(set)
        self._by_letters: dict[str, set[Row]] = defaultdict(set)
        self._by_account: dict[str, set[Row]] = defaultdict(set)
        self._by_group: dict[str, set[Row]] = defaultdict(set)
        for row in self.rows:
            # The s2041 of s2041@example.edu is an id. A bare first name before the @ could be anybody's.
            logins = [login for each in row.ids if re.search("[0-9]", login := each.partition("@")[0])]
            for each in (*row.ids, *logins):
                self._by_id[student_key(each)].add(row)
            for index, key in (
                (self._by_name, _name_key(row.name)),
                (self._by_letters, _letters(row.name)),
                (self._by_account, row.account_id),
                (self._by_group, _letters(row.group)),
            ):
                if key:
                    index[key].add(row)

    def owners(self, student: Student, identity: str) -> Owners:
        """Find a hand-in's rows. `identity` is what the marker typed to settle a doubt."""
        if identity:
            return self._typed(identity)
        named, account = self._called(student.name), student.account
        if account is None:
            # A group's name must have a letter, so that an unknown id is not taken for a group's number.
            is_group = not named and not student.name.strip().isdigit()
            return (self._group(student.name) if is_group else None) or _one_of(named)
        # This comes first, because Moodle numbers groups apart from students, and the two numbers can be equal.
        if group := self._group(account.name):
            return group
        if account.system == self.system:
            return self._by_upload(student, account)
        uploaders = self._by_name[_name_key(account.name)] or self._by_letters[_letters(account.name)]
        if not uploaders:
            return _one_of(named, f"It was uploaded by {quoted(account.name)}, who is not in the gradebook.")
        return self._agreeing(student, account, uploaders)

    def _called(self, text: str) -> set[Row]:
        return self._by_id[student_key(plain_id(text))] | self._by_name[_name_key(text)]

    def _group(self, name: str) -> Owners | None:
        rows = self._by_group[_letters(name)]
        if not rows:
            return None
        groups = sorted({row.group for row in rows})
        if len(groups) > 1:
            return Owners(rows, False, f"The groups {listed(groups)} have names that are too alike.")
        return Owners(rows, True)

    def _typed(self, identity: str) -> Owners:
        rows: set[Row] = set()
        for text in filter(None, map(str.strip, identity.split(";"))):
            found = _one_of(self._by_account[plain_id(text)] or self._called(text))
            if not found.rows:
                found = self._group(text) or found
            if not found.sure:
                return Owners(found.rows, False, f"You gave {quoted(text)}, which does not name one student.")
            rows |= found.rows
        return Owners(rows, bool(rows))

    def _by_upload(self, student: Student, account: Account) -> Owners:
        """Find the rows in a gradebook that has the archive's account numbers."""
        uploader, rows = f"{quoted(account.name)} ({account.id})", self._by_account[account.id]
        if not rows:  # A namesake in another section must not get this mark.
            return Owners(set(), False, f"The account that uploaded it, {uploader}, is not in the gradebook.")
        row, letters = min(rows), _letters(account.name)
        is_blind = not row.name and not row.group
        is_members_copy = bool(row.group) and letters == _letters(row.group + (row.name or "Participant"))
        if is_blind or is_members_copy:
            return _one_of(rows)
        if letters in ("", "participant") or _shares_a_word(account, row) or row in self._called(student.name):
            return self._agreeing(student, account, rows)
        if account.system == "Canvas" and not self._by_letters[letters]:
            return _one_of(
                rows,
                f"This looks like the work of the group {quoted(account.name)}, and Canvas names only this member. "
                "To fill the others too, give all their ids with semicolons between.",
            )
        return Owners(rows, False, f"It was uploaded as {uploader}, but that number has another name in the gradebook.")

    def _agreeing(self, student: Student, account: Account, uploaders: set[Row]) -> Owners:
        """Check the rows of the uploader against the name inside the hand-in."""
        named = self._called(student.name)
        if uploaders & named:
            return _one_of(uploaders & named)
        uploader = f"{quoted(account.name)} ({account.id})"
        remark = f"It was uploaded by {uploader}, but the name inside is not theirs in the gradebook."
        if student.shares_name:
            return Owners(uploaders | named, False, f"{remark} Another account used that name too.")
        return _one_of(uploaders | named, remark)
