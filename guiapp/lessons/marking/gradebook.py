"""Reads a gradebook from Canvas or Moodle, or any CSV list of students, and writes it back with the marks."""

import codecs
import csv
import html
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from guiapp.files.problems import FileProblem, Unclear, listed, quoted
from guiapp.files.storage.disk import read_bytes
from guiapp.files.tables.cells import guarded
from guiapp.lessons.marking.accounts import System

MOST_BYTES = 20_000_000
MOST_ROWS = 20_000
MOST_POINTS = 10_000

_IDS = (
    *("id", "sis user id", "sis login id", "integration id"),
    *("identifier", "id number", "username", "student id", "student number"),
)
_NAMES = ("student", "full name", "name", "student name")
_NAME_PARTS = ("first name", "firstname", "last name", "lastname", "surname")
_GROUPS = ("group", "team")
_WRITTEN_BY_STUDENTS = (*_NAMES, *_NAME_PARTS, *_GROUPS, "online text")
_TEST_STUDENT = (["Student", "Test"], ["Test", "Student"])
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(([0-9]+)\)", re.DOTALL)
_CANVAS_GUARDED = re.compile(r'="[^"]*"')
_MOODLE_ITEM = re.compile(r"(?!.* total \(real\))(.*) \(real\)", re.DOTALL)
_NUMBERED = re.compile(r"([^0-9]*)([0-9]+)")
_DECIMAL = re.compile(r"[0-9][0-9.,\s]*([.,])[0-9]{1,2}")
_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_DELIMITERS = ",;\t:|"
_MOST_TITLE_LINES = 20


class Row(NamedTuple):
    """A row holds one student of the gradebook."""

    line: int
    name: str
    account_id: str
    """This is the number that the names in the archive carry, if the gradebook has it."""
    ids: tuple[str, ...]
    """These are ids, logins and email addresses."""
    group: str
    status: str
    """Only Moodle's worksheet has one, such as "Draft (not submitted)"."""

    @property
    def label(self) -> str:
        other = self.account_id or next(iter(self.ids), "")
        return f"{self.name} ({other})" if self.name and other else self.name or other


def _heading(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split())


def _names_students(cell: str) -> bool:
    """Tell whether this is the heading of a column of names, ids or email addresses."""
    heading = _heading(cell)
    return heading in (*_IDS, *_NAMES, *_NAME_PARTS) or ("mail" in heading and "@" not in heading)


def plain_id(text: str) -> str:
    """Return an id without the ".0" that pandas gives to whole numbers in a column with gaps."""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", text)


@dataclass(frozen=True)
class Gradebook:
    name: str
    title: str
    """This is any text above the header, with its line endings."""
    cells: list[list[str]]
    """The header comes first."""
    encoding: str
    byte_order_mark: bytes
    delimiter: str
    line_ending: str

    @property
    def header(self) -> list[str]:
        return self.cells[0]

    @cached_property
    def _headings(self) -> list[str]:
        return [_heading(cell) for cell in self.header]

    def columns(self, *headings: str) -> list[int]:
        return [at for at, heading in enumerate(self._headings) if heading in headings]

    def cell(self, line: int, column: int) -> str:
        return self.cells[line][column].strip() if column < len(self.cells[line]) else ""

    def _under(self, line: int, *headings: str) -> str:
        """Return the line's first text under any of these headings."""
        return next((text for column in self.columns(*headings) if (text := self.cell(line, column))), "")

    @cached_property
    def system(self) -> System | None:
        """Return the system whose account numbers it has. Moodle's grade export has none, unlike its worksheet."""
        if self.columns("id") and self.columns("section") and self.columns("student", "lastname"):
            return "Canvas"
        return "Moodle" if self.columns("identifier") and self.columns("grade") else None

    @property
    def _moodle_items(self) -> list[int]:
        return [at for at, heading in enumerate(self._headings) if _MOODLE_ITEM.fullmatch(heading)]

    @property
    def is_plain_list(self) -> bool:
        return not self.system and not self._moodle_items

    @cached_property
    def _points_line(self) -> int | None:
        """Find Canvas's Points Possible row, which has a name but no id, and stands above the students."""
        if self.system == "Canvas":
            for line in range(1, len(self.cells)):
                if self._under(line, "id", "section"):
                    break
                if self._under(line, "student", "lastname"):
                    return line
        return None

    def rows(self) -> list[Row]:
        rows, parts = [], self.columns(*_NAME_PARTS)
        id_columns = self.columns(*_IDS)
        email_columns = [at for at, heading in enumerate(self._headings) if "mail" in heading]
        for line in range(1, len(self.cells)):
            name = self._under(line, *_NAMES) or " ".join(self.cell(line, at) for at in parts).strip()
            ids = [plain_id(text) for at in id_columns if (text := self.cell(line, at))]
            ids += [text for at in email_columns if _EMAIL.fullmatch(text := self.cell(line, at))]
            is_test = self.system == "Canvas" and name.replace(",", "").split() in _TEST_STUDENT
            if (name or ids) and line != self._points_line and not is_test:
                status = self._under(line, "status") if self.system == "Moodle" else ""
                rows.append(Row(line, name, self._account_id(line), tuple(ids), self._under(line, *_GROUPS), status))
        return rows

    def _account_id(self, line: int) -> str:
        if self.system is None:
            return ""
        match = _NUMBERED.fullmatch(plain_id(self._under(line, "id" if self.system == "Canvas" else "identifier")))
        return match[2] if match else ""

    def mark_columns(self) -> list[int]:
        """Return the columns that can take marks. In a plain list, that is any that does not name the student."""
        if self.system == "Moodle":
            return self.columns("grade")
        if self.system == "Canvas":
            line = self._points_line
            found = [at for at, heading in enumerate(self._headings) if _CANVAS_ASSIGNMENT.fullmatch(heading)]
            return [at for at in found if not (line and self.cell(line, at).startswith("("))]  # It is "(read only)".
        others = [at for at, heading in enumerate(self._headings) if heading and not _names_students(heading)]
        return self._moodle_items or others

    def including(self, wanted: str) -> "Gradebook":
        """Return a plain list with a new last column, if it has none of that name. Other gradebooks cannot gain one."""
        if not self.is_plain_list or not wanted.strip() or self.columns(_heading(wanted)):
            return self
        if wanted.encode(self.encoding, "replace").decode(self.encoding) != wanted:
            raise FileProblem(f"{quoted(self.name)} cannot hold the letters of {quoted(wanted)}. Save it as UTF-8.")
        width = max(map(len, self.cells))
        cells = [row + [""] * (width + 1 - len(row)) if row else row for row in self.cells]
        cells[0][-1] = guarded(wanted.strip())
        return replace(self, cells=cells)

    def column(self, wanted: str = "") -> int:
        """Return the column with that heading or, with none given, the only one that is surely for marks."""
        columns = self.mark_columns()
        found = [at for at in columns if not wanted or _heading(wanted) in self._names_of(at)]
        if len(found) == 1 and (wanted or self._is_for_marks(found[0])):
            return found[0]
        question = f"Which column of {quoted(self.name)} takes the marks?"
        if wanted and not found:
            question = f"{quoted(self.name)} has no column {quoted(wanted)} that can take marks."
        elif self.is_plain_list and not wanted:
            question = f"Which column of {quoted(self.name)} takes the marks? A new name adds a column."
        raise Unclear(question, [self.header[at] for at in found or columns], "column")

    def _names_of(self, column: int) -> set[str]:
        heading = self._headings[column]
        if self.is_plain_list:
            return {heading, heading.removeprefix("'")}
        match = _CANVAS_ASSIGNMENT.fullmatch(heading) or _MOODLE_ITEM.fullmatch(heading)
        names = [heading, *(match.groups() if match else ())]
        return {text for name in names for text in (name, name.partition(": ")[2])}

    def _is_for_marks(self, column: int) -> bool:
        return not self.is_plain_list or not any(self.cell(line, column) for line in range(1, len(self.cells)))

    def feedback_column(self, column: int) -> int | None:
        """Return the column in which Moodle takes a comment on the marks of this one."""
        if self.system == "Moodle":
            return next(iter(self.columns("feedback comments")), None)
        item = _MOODLE_ITEM.fullmatch(self._headings[column])
        return next(iter(self.columns(f"{item[1]} (feedback)")), None) if item else None

    def points(self, column: int) -> float | None:
        """Return what full marks are worth, if the file says so beyond doubt."""
        if line := self._points_line:
            texts = {self.cell(line, column)}
        else:
            texts = {self._under(row.line, "maximum grade") for row in self.rows()} - {""}
        # Moodle prints up to five decimals and never groups thousands, so its 10.000 is ten.
        values = {_points_in(text, may_group=self.system != "Moodle") for text in texts}
        return values.pop() if len(values) == 1 else None

    def decimal_mark(self) -> str:
        """Return the sign that the file's own numbers use. Moodle reads a point in every language."""
        if self.system == "Moodle" or self._moodle_items:
            return "."
        numbers = (_DECIMAL.fullmatch(cell.strip()) for row in self.cells for cell in row)
        usual = "," if self.delimiter == ";" else "."
        return next((number[1] for number in numbers if number), usual)

    def why_closed(self, row: Row, column: int) -> str:
        """Say why a cell must stay as it is, or return nothing."""
        if self._under(row.line, "grade can be changed").lower() == "no":
            return "Moodle does not let this grade be changed."
        if self.system != "Canvas":
            return ""
        text = self.cell(row.line, column).upper()
        if text == "EX":
            return "The student is excused."
        if text != "N/A":
            return ""
        if any("hidden from instructors" in self.cell(line, column) for line in range(self._points_line or 0)):
            return "Grading is anonymous and not yet posted. Post the grades in Canvas, and export the gradebook again."
        return "The assignment is not open to this student."

    def as_feedback(self, comment: str) -> str:
        """Return a comment as HTML, which is how Moodle reads it. A paragraph also keeps it from being a formula."""
        text = html.escape(comment, quote=False).encode(self.encoding, "xmlcharrefreplace").decode(self.encoding)
        return comment if guarded(text) == comment else f"<p>{text}</p>"

    def with_cells(self, texts: Mapping[int, Mapping[int, str]]) -> bytes:
        """Return the file with these texts, by line and column. A student's formula gets an apostrophe."""
        rows, theirs = [self.title], self.columns(*_WRITTEN_BY_STUDENTS)
        for line, cells in enumerate(self.cells):
            cells = [_harmless(cell) if at in theirs else cell for at, cell in enumerate(cells)]
            for column, text in texts.get(line, {}).items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            # Only with its own line ending does the writer quote both kinds of line break within a cell.
            csv.writer(written := io.StringIO(), delimiter=self.delimiter).writerow(cells)
            rows.append(written.getvalue().removesuffix("\r\n") + self.line_ending)
        return self.byte_order_mark + "".join(rows).encode(self.encoding, "surrogateescape")


def _points_in(text: str, may_group: bool) -> float | None:
    """Read a positive number such as 10, 7,5 or 1,000.00. Where thousands may be grouped, 1,000 is in doubt."""
    text = "".join(text.split())
    if may_group and re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        return None
    if grouped := re.fullmatch(r"[0-9]{1,3}([.,'’])[0-9]{3}(?!\1)[.,][0-9]+", text):
        text = text.replace(grouped[1], "")
    if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]+)?", text):
        return None
    return float(text.replace(",", ".")) or None


def _harmless(cell: str) -> str:
    return cell if cell.startswith("'") or _CANVAS_GUARDED.fullmatch(cell) else guarded(cell)


def _find_header(lines: list[str]) -> tuple[int, str]:
    """Return the line and the delimiter that give the most headings for names, ids and email addresses."""
    declared = re.match(r'"?sep=(.)', lines[0])  # Excel reads such a first line.

    def merit(candidate: tuple[int, str]) -> tuple[int, int]:
        line, delimiter = candidate
        cells = next(csv.reader([lines[line][:100_000]], delimiter=delimiter, skipinitialspace=True), [])
        return sum(map(_names_students, cells)), sum(bool(cell.strip()) for cell in cells)

    delimiters = declared[1] if declared and declared[1] in _DELIMITERS else _DELIMITERS
    return max(((line, each) for line in range(min(len(lines), _MOST_TITLE_LINES)) for each in delimiters), key=merit)


def _is_translated_worksheet(book: Gradebook) -> bool:
    """Tell Moodle's worksheet by its shape: each row starts like "Participant 11", and has the same maximum grade."""
    lines = [line for line in range(1, len(book.cells)) if any(book.cells[line])]
    if book.system or book.columns(*_NAMES, *_NAME_PARTS) or not lines or len(book.header) < 5:
        return False
    words = {match[1] if (match := _NUMBERED.fullmatch(book.cell(line, 0))) else "" for line in lines}
    columns = [{book.cell(line, at) for line in lines} for at in range(len(book.header))]
    has_maximum = any(len(texts) == 1 and _points_in(min(texts), may_group=False) for texts in columns)
    return len(words) == 1 and len(min(words)) > 2 and has_maximum


def read_gradebook(path: Path) -> Gradebook:
    data, name = read_bytes(path, MOST_BYTES), quoted(path.name)
    mark = next((mark for mark in _ENCODINGS if data.startswith(mark)), b"")
    encoding, data = _ENCODINGS.get(mark, "utf-8"), data.removeprefix(mark)
    try:
        text = data.decode(encoding)
    except UnicodeError:  # A spreadsheet saved it again. Whatever the code page was, every byte goes back unchanged.
        encoding = "cp1252"
        text = data.decode(encoding, "surrogateescape")
    if "\0" in text or not text.strip():
        raise FileProblem(f"{name} is not a CSV table. Export the gradebook as CSV.")
    lines = io.StringIO(text, newline="").readlines()
    start, delimiter = _find_header(lines)
    try:
        cells = list(csv.reader(lines[start:], delimiter=delimiter, strict=True))
    except csv.Error as error:
        raise FileProblem(f"{name} is damaged: {error}.") from None
    if len(cells) > MOST_ROWS:
        raise FileProblem(f"{name} has more than {MOST_ROWS:,} rows, which is the limit.")
    ending = lines[start].removeprefix(lines[start].rstrip("\r\n")) or "\n"
    book = Gradebook(path.name, "".join(lines[:start]), cells, encoding, mark, delimiter, ending)
    _check(book)
    return book


def _check(book: Gradebook) -> None:
    """Refuse a gradebook that cannot take marks."""
    name = quoted(book.name)
    if _is_translated_worksheet(book):
        raise FileProblem(
            f"{name} looks like Moodle's grading worksheet in another language. "
            "Switch Moodle to English for the download and for the upload."
        )
    if not book.rows() and any(map(_names_students, book.header)):
        raise FileProblem(f"{name} has no students below its headings.")
    if not book.rows():
        raise FileProblem(
            f"{name} names no students by id, email or name. Its columns are {listed(book.header)}. "
            "The headings must be in English."
        )
    if book.system == "Moodle" and book.columns("scale"):
        raise FileProblem(f"{name} is graded on a scale of words. Give the assignment points, and download it again.")
    if not book.is_plain_list and not book.mark_columns():
        raise FileProblem(f"{name} has no column for marks. Create the assignment, and export the gradebook again.")
