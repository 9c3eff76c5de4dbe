"""Reads a gradebook from Canvas or Moodle, or any CSV list of students, and writes it back with one column changed."""

import codecs
import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from guiapp.files.problems import FileProblem, Unclear, listed, quoted
from guiapp.files.storage.disk import read_bytes
from guiapp.files.tables.cells import guarded
from guiapp.lessons.marking.accounts import System

MOST_BYTES = 20_000_000
MOST_ROWS = 20_000
MOST_POINTS = 10_000

_IDS = ("id", "sis user id", "sis login id", "integration id", "id number", "username", "student id", "student number")
_NAMES = ("student", "full name", "name", "student name")
_NAME_PARTS = ("first name", "firstname", "last name", "lastname", "surname")
_WRITTEN_BY_STUDENTS = (*_NAMES, *_NAME_PARTS, "online text")
_TEST_STUDENT = (["Student", "Test"], ["Test", "Student"])
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(([0-9]+)\)", re.DOTALL)
_CANVAS_GUARDED = re.compile(r'="[^"]*"')
_MOODLE_ITEM = re.compile(r"(?!.* total \(Real\))(.*) \(Real\)", re.DOTALL)
_NUMBER = re.compile(r"([0-9][0-9,.\s]{0,12}?)(?:([.,])([0-9]{1,2}|[0-9]{5}))?")
_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Row(NamedTuple):
    """One student of the gradebook."""

    line: int
    name: str
    account_id: str
    """The number that the names in the archive carry, or empty."""
    ids: tuple[str, ...]
    """Ids, logins and email addresses."""

    @property
    def label(self) -> str:
        other = self.account_id or next(iter(self.ids), "")
        return f"{self.name} ({other})" if self.name and other else self.name or other


@dataclass(frozen=True)
class Gradebook:
    name: str
    cells: list[list[str]]
    """The header comes first."""
    encoding: str
    byte_order_mark: bytes
    delimiter: str
    line_ending: str

    @property
    def header(self) -> list[str]:
        return self.cells[0]

    def _columns(self, *headings: str) -> list[int]:
        return [at for at, heading in enumerate(self.header) if heading.strip().lower() in headings]

    def cell(self, line: int, column: int) -> str:
        return self.cells[line][column].strip() if column < len(self.cells[line]) else ""

    def _under(self, line: int, *headings: str) -> list[str]:
        return [text for column in self._columns(*headings) if (text := self.cell(line, column))]

    @property
    def system(self) -> System | None:
        """Whose account numbers it has. Moodle's grade export has none, unlike its grading worksheet."""
        if self._columns("id") and self._columns("section") and self._columns("student", "lastname"):
            return "Canvas"
        return "Moodle" if self._columns("identifier") and self._columns("grade") else None

    @property
    def _points_line(self) -> int | None:
        """Canvas puts it below the header and any rows about posting, and gives it no id."""
        lines = range(1, min(4, len(self.cells))) if self.system == "Canvas" else ()
        return next((line for line in lines if self.cell(line, 0) and not self._under(line, "id", "section")), None)

    def rows(self) -> list[Row]:
        rows, system, points_line = [], self.system, self._points_line
        names, parts, id_columns = self._columns(*_NAMES), self._columns(*_NAME_PARTS), self._columns(*_IDS)
        numbered = self._columns("id" if system == "Canvas" else "identifier") if system else []
        email_columns = [at for at, heading in enumerate(self.header) if "mail" in heading.lower()]
        for line in range(1, len(self.cells)):
            name = self.cell(line, names[0]) if names else " ".join(self.cell(line, at) for at in parts).strip()
            ids = [text for at in id_columns if (text := self.cell(line, at))]
            ids += [text for at in email_columns if _EMAIL.fullmatch(text := self.cell(line, at))]
            number = re.search(r"[0-9]+$", self.cell(line, numbered[0])) if numbered else None
            is_test = system == "Canvas" and name.replace(",", "").split() in _TEST_STUDENT
            if (name or ids or number) and line != points_line and not is_test:
                rows.append(Row(line, name, number[0] if number else "", tuple(ids)))
        return rows

    def mark_columns(self) -> list[int]:
        """Those that can take marks. In a plain list, that is any that does not name the student."""
        if self.system == "Moodle":
            return self._columns("grade")
        if self.system == "Canvas":
            line = self._points_line
            found = [at for at, heading in enumerate(self.header) if _CANVAS_ASSIGNMENT.fullmatch(heading.strip())]
            return [at for at in found if not (line and self.cell(line, at).startswith("("))]  # "(read only)"
        items = [at for at, heading in enumerate(self.header) if _MOODLE_ITEM.fullmatch(heading.strip())]
        naming = self._columns(*_IDS, *_NAMES, *_NAME_PARTS)
        plain = [at for at, heading in enumerate(self.header) if at not in naming and "mail" not in heading.lower()]
        return items or plain

    def column(self, wanted: str = "") -> int:
        """The column with that heading or, with none given, the only one that is surely for marks."""
        columns = self.mark_columns()
        found = [at for at in columns if not wanted or wanted.strip().casefold() in self._names_of(at)]
        if len(found) == 1 and (wanted or self._is_for_marks(found[0])):
            return found[0]
        question = f"Which column of {quoted(self.name)} takes the marks?"
        if wanted and not found:
            question = f"{quoted(self.name)} has no column {quoted(wanted)} that can take marks."
        raise Unclear(question, [self.header[at] for at in found or columns], "column")

    def _names_of(self, column: int) -> set[str]:
        heading = self.header[column].strip()
        match = _CANVAS_ASSIGNMENT.fullmatch(heading) or _MOODLE_ITEM.fullmatch(heading)
        names = [heading, *(match.groups() if match else ())]
        return {text.casefold() for name in names for text in (name, name.partition(": ")[2])}

    def _is_for_marks(self, column: int) -> bool:
        is_empty = not any(self.cell(line, column) for line in range(1, len(self.cells)))
        return bool(self.system or is_empty or _MOODLE_ITEM.fullmatch(self.header[column].strip()))

    def _points_text(self, column: int) -> re.Match[str] | None:
        if line := self._points_line:
            return _NUMBER.fullmatch(self.cell(line, column))
        texts = (text for line in range(1, len(self.cells)) for text in self._under(line, "maximum grade"))
        return _NUMBER.fullmatch(next(texts, ""))

    def points(self, column: int) -> float | None:
        """What full marks are worth, if the file says."""
        match = self._points_text(column)
        return (float(re.sub(r"\D", "", match[1]) + f".{match[3] or 0}") or None) if match else None

    def decimal_mark(self, column: int) -> str:
        match = self._points_text(column)
        return (match and match[2]) or ("," if self.delimiter == ";" else ".")

    def why_closed(self, row: Row, column: int) -> str:
        """Why a cell must stay as it is, or nothing."""
        if self._under(row.line, "grade can be changed") == ["No"]:
            return "Moodle does not let this grade be changed"
        closed = {"EX": "The student is excused", "N/A": "The assignment is not open to this student"}
        return closed.get(self.cell(row.line, column).upper(), "") if self.system == "Canvas" else ""

    def with_marks(self, column: int, marks: Mapping[int, str]) -> bytes:
        """The file with these texts in the column, by line. A student's text that is a formula gets an apostrophe."""
        rows, theirs = [], self._columns(*_WRITTEN_BY_STUDENTS)
        for line, cells in enumerate(self.cells):
            cells = [_harmless(cell) if at in theirs else cell for at, cell in enumerate(cells)]
            if line in marks:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = marks[line]
            # Only with its own line ending does the writer quote both kinds of line break within a cell.
            csv.writer(text := io.StringIO(), delimiter=self.delimiter).writerow(cells)
            rows.append(text.getvalue().removesuffix("\r\n") + self.line_ending)
        return self.byte_order_mark + "".join(rows).encode(self.encoding, "surrogateescape")


def _harmless(cell: str) -> str:
    return cell if cell.startswith("'") or _CANVAS_GUARDED.fullmatch(cell) else guarded(cell)


def read_gradebook(path: Path) -> Gradebook:
    data, name = read_bytes(path, MOST_BYTES), quoted(path.name)
    mark = next((mark for mark in _ENCODINGS if data.startswith(mark)), b"")
    encoding, data = _ENCODINGS.get(mark, "utf-8"), data.removeprefix(mark)
    try:
        text = data.decode(encoding)
    except UnicodeError:  # saved again by a spreadsheet; whatever the code page was, every byte goes back unchanged
        encoding = "cp1252"
        text = data.decode(encoding, "surrogateescape")
    if "\0" in text or not text.strip():
        raise FileProblem(f"{name} is not a CSV table. Export the gradebook as CSV.")
    first, ending = re.split(r"(\r\n|\n|\r)", text + "\n", maxsplit=1)[:2]
    delimiter = max(",;\t", key=re.sub(r'"[^"]*"', "", first).count)
    try:
        cells = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error as error:
        raise FileProblem(f"{name} is damaged: {error}.") from None
    if len(cells) > MOST_ROWS:
        raise FileProblem(f"{name} has more than {MOST_ROWS:,} rows, which is the limit.")
    book = Gradebook(path.name, cells, encoding, mark, delimiter, ending)
    if not book.rows():
        raise FileProblem(f"{name} names no students by id, email or name. Its columns are {listed(book.header)}.")
    if book.system == "Moodle" and book._columns("scale"):
        raise FileProblem(f"{name} is graded on a scale of words. Give the assignment points, and download it again.")
    if not book.mark_columns():
        raise FileProblem(f"{name} has no column for marks. Create the assignment, and export the gradebook again.")
    return book
