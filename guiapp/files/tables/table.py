"""A table as read, before any column is chosen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from itertools import chain, islice

import numpy as np

from guiapp.files.problems import FileProblem, Unclear, listed, quoted
from guiapp.files.tables.cells import folded, is_number
from guiapp.files.tables.column import JOINER, Column, proven_marks
from guiapp.files.tables.layout import RowLayout, filled_width, find_layout, is_comment
from guiapp.files.tables.limits import HEAD_ROWS, MAX_COLUMNS, MAX_ROWS, too_many_rows
from guiapp.files.tables.source import Row, Source
from guiapp.files.tables.split import SplitColumn, find_split, is_numbered_split
from guiapp.files.tables.writing import LABEL_HEADER
from guiapp.model.arrays import Ints
from guiapp.session.text.phrases import counted

PREVIEW_ROWS = 100
_ROW_NUMBER_NAME = re.compile(
    r"|#|№|unnamed: \d+(?:\.\d+)?|\.\.\.\d+|level_0|编号|序号|.*[ ._]id"
    r"|(?:row|obs|case|record|sample|serial|sr|s)?[ ._]*(?:id|idx|index|no|nr|num)\.?"
    r"|row[ ._]?(?:names?|numbers?)?|obs|observation"
)
_JOINED_ID = re.compile(r".*[a-z]I[dD]")
_COUNTED_FEATURES = {"x", "x1", "t", "time", "day", "week", "month", "year", "age", "step", "epoch"}
_TOTALS = {"total", "totals", "total:", "grand total", "sum"}


class RepeatedName(Unclear):
    """Several columns have the name that the user gave. The candidates are their positions."""


@dataclass(eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Ints  # (rows,): where each row starts in the file, from 1
    preview: list[list[str]] = field(repr=False)
    has_header: bool
    notes: list[str]
    faults: dict[int, str] = field(repr=False)  # rows that cannot be used whatever is chosen, with the reason
    delimiter: str = ""
    label: Column | None = None  # the class column, where the file declares it
    split: tuple[SplitColumn, ...] = ()
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    rival_sheets: tuple[str, ...] = ()  # the sheets that hold tables, when several do and none was asked for
    encoding_unsure: bool = False  # It could not be detected, so it is a guess.
    is_ascii: bool = False  # The usual encodings all read it alike.
    unclear_line: int | None = None  # of a row that was read as the header, but could be an example

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def exported(self) -> bool:
        """Whether it holds points that this program wrote."""
        return bool(self.label and self.label.class_names)

    @cached_property
    def digest(self) -> str:
        """A hash of all its cells. Its file's name and the choice of columns have no say."""
        found = blake2b(digest_size=12)
        for block in chain.from_iterable(column.blocks for column in self.columns):
            found.update((block + JOINER).encode(errors="replace"))
        return found.hexdigest()

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that samples of the numeric columns are sure to use."""
        return {mark for column in self.columns if column.numeric for mark in proven_marks(JOINER.join(column.sample))}

    def doubts(self, all_columns: bool = False, label: Column | None = None) -> list[Unclear]:
        """Return what is unclear about the reading itself.

        An unsure encoding counts only if it changes a name, a number or a class of `label`, or of any column with
        `all_columns`.
        """
        found = []
        if self.rival_sheets:
            found.append(Unclear("Several sheets hold tables.", self.rival_sheets, "sheet"))
        if self.encoding_unsure:
            texts = [name for name in self.names if not name.isascii()]
            for column in self.columns:
                if column.numeric or column is label or (all_columns and column.classes):
                    blocks = (block for block in column.blocks if not block.isascii())
                    texts += [cell for cell in dict.fromkeys(next(blocks, "").split(JOINER)) if not cell.isascii()]
            if texts:
                question = (
                    f"The encoding is unsure. As {self.encoding}, the file has {listed(texts, 4)}. "
                    "If that looks wrong, choose another encoding, such as windows-1250, windows-1251 or gb18030."
                )
                found.append(Unclear(question, topic="encoding"))
        if self.unclear_line:
            question = f"Line {self.unclear_line:,} could name the columns or be an example. Is it a header?"
            found.append(Unclear(question, ("yes", "no"), "header"))
        return found

    def as_read(self) -> "Table":
        """Return the table with its sheet, encoding and header taken as right."""
        return replace(self, rival_sheets=(), encoding_unsure=False, unclear_line=None)

    def named(self, name: str) -> list[Column]:
        exact = [column for column in self.columns if column.name == name]
        key = _name_key(name)
        return exact or [column for column in self.columns if _name_key(column.name) == key]

    def column(self, wanted: str | int, topic: str = "") -> Column:
        """Return the column with this name or, failing that, at this position from 1."""
        found = self.named(wanted) if isinstance(wanted, str) else []
        found = found or [column for column in self.columns if str(column.position) == str(wanted).strip()]
        if len(found) > 1:
            positions = [str(column.position) for column in found]
            raise RepeatedName(f"Several columns are named {quoted(wanted)}, so give a position.", positions, topic)
        if not found:
            raise Unclear(f"There is no column {quoted(wanted)}.", self.names, topic)
        return found[0]

    def reference(self, column: Column) -> str | int:
        """Return what to call a column in a choice: its name, unless another shares it."""
        return column.name if self.named(column.name) == [column] else column.position


def _name_key(name: str) -> str:
    return folded(name).replace("_", " ").removeprefix("# ")


def build_table(source: Source, header: bool | None = None) -> Table:
    rows = (row for row in source.rows if "".join(row[1]).strip())
    head = list(islice(rows, HEAD_ROWS))
    if any(len(cells) > MAX_COLUMNS for _, cells in head):
        raise FileProblem(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit.")
    layout = find_layout(head, source, header)
    body = _Body(layout, bool(source.delimiter))
    body.read(chain(head[layout.start :], rows))

    kept = [at for at, name in enumerate(layout.names) if name or _has_text(body.blocks[at])]
    columns = {
        at: Column(layout.names[at] or f"column {position}", position, body.blocks[at], at in layout.ignored)
        for position, at in enumerate(kept, 1)
    }
    table = Table(
        columns=tuple(columns.values()),
        lines=np.concatenate(body.lines),
        preview=[[cells[at].strip() for at in kept] for cells in body.preview],
        has_header=any(layout.names),
        notes=[*source.notes],
        faults=body.faults,
        delimiter=source.delimiter,
        label=None if layout.label is None else columns.get(layout.label),
        unclear_line=None if layout.unclear is None else head[layout.unclear][0],
    )
    titles = [head[at][0] for at in range(layout.start) if at != layout.header and at not in layout.declarations]
    if aside := titles + body.comments:
        table.notes.append(f"Set aside as titles or comments: {line_ranges(aside)}.")
    _mark_exported_label(table)
    if not table.row_count and not table.exported:
        raise FileProblem("The table has column names but no rows.")
    _mark_split(table)
    for at, column in columns.items():
        _mark_row_numbers(table, column, layout.names[at])
    _mark_total(table, body.last)
    return table


def line_ranges(lines: list[int]) -> str:
    """Return line numbers in short, such as "lines 1–3, 7"."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][1] + 1:
            runs[-1][1] = line
        elif len(runs) == 6:
            break
        else:
            runs.append([line, line])
    shown = ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in runs)
    more = len(lines) - sum(last - first + 1 for first, last in runs)
    if more:
        return f"lines {shown} and {more:,} more"
    return f"lines {shown}" if len(lines) > 1 else f"line {shown}"


class _Body:
    """It gathers the rows of data into blocks of each column."""

    def __init__(self, layout: RowLayout, may_slip: bool) -> None:
        self.layout, self.may_slip, self.width = layout, may_slip, len(layout.names)
        self.blocks: list[list[str]] = [[] for _ in layout.names]
        self.lines = [np.empty(0, np.intp)]
        self.preview: list[list[str]] = []
        self.last: list[str] = []
        self.comments: list[int] = []
        self.faults: dict[int, str] = {}
        self.count = 0

    def read(self, rows: Iterator[Row]) -> None:
        width = self.width
        while batch := list(islice(rows, max(32, 12_000 // width))):
            lines: list[int] = []
            kept: list[list[str]] = []
            for line, cells in batch:
                if len(cells) != width or cells[0][:1] in "#%/":
                    if self._is_comment(cells):
                        self.comments.append(line)
                        continue
                    cells = self._fitted(cells, self.count + len(kept))
                lines.append(line)
                kept.append(cells)
            if kept:
                self._add(lines, kept)

    def _is_comment(self, cells: list[str]) -> bool:
        if not is_comment(cells):
            return False
        value = self.layout.text_first and not cells[0].startswith("# ") and cells[0] != "#"
        return not (value and len(cells) == self.width and any(map(is_number, cells)))

    def _fitted(self, cells: list[str], row: int) -> list[str]:
        """Cut or pad a row to the table's width, and note a fault if its cells may be in the wrong columns."""
        needed = max(self.layout.needed, filled_width(self.layout.names))
        short, long = len(cells) < self.layout.needed, len(cells) > self.width and filled_width(cells) > needed
        if self.may_slip and (short or long):
            self.faults[row] = f"has {counted(filled_width(cells), 'value')}, not {needed}"
        return cells[: self.width] + [""] * (self.width - len(cells))

    def _add(self, lines: list[int], rows: list[list[str]]) -> None:
        self.count += len(rows)
        if self.count > MAX_ROWS:
            raise too_many_rows()
        self.lines.append(np.array(lines, dtype=np.intp))
        self.preview += rows[: PREVIEW_ROWS - len(self.preview)]
        self.last = rows[-1]
        for blocks, cells in zip(self.blocks, zip(*rows, strict=True), strict=True):
            block = JOINER.join(cells)
            if block.count(JOINER) >= len(cells):
                block = JOINER.join(cell.replace(JOINER, "\ufffd") for cell in cells)
            blocks.append(block)


def _has_text(blocks: list[str]) -> bool:
    return any(block.replace(JOINER, "").strip() for block in blocks)


def _mark_exported_label(table: Table) -> None:
    for column in table.columns[2:]:
        if found := LABEL_HEADER.fullmatch(column.name):
            column.name, column.class_names = "label", {"1": found[1], "0": found[2]}
            table.label = column


def _mark_split(table: Table) -> None:
    table.split = find_split(table.columns, table.label)
    for part in table.split:
        part.column.aside = True
    for column in table.columns if len(table.columns) > 3 else ():
        if column is not table.label and is_numbered_split(column):
            column.aside = True
            table.notes.append(
                f"Set aside {quoted(column.name)}, since its numbers do not say which rows are for testing. "
                "To use that split, write train, validation or test in it."
            )


def _mark_row_numbers(table: Table, column: Column, heading: str) -> None:
    """Set aside distinct whole numbers under a heading such as id, or a first column that counts the rows."""
    first = column.position == 1
    named = bool(_ROW_NUMBER_NAME.fullmatch(folded(heading)) or _JOINED_ID.fullmatch(heading))
    named = named and table.has_header and (first or bool(heading))
    if not (named or first) or column.aside or column is table.label or table.exported or not column.numeric:
        return
    if sum(not other.aside for other in table.columns) <= (2 if named and not heading else 3):
        return
    if named:
        cells = [cell.strip() for cell in column.present if is_number(cell)]
        column.aside = len(set(cells)) == len(cells) and all(cell.removesuffix(".0").isdigit() for cell in cells)
    elif table.row_count >= 10 and (heading == "X" or folded(heading) not in _COUNTED_FEATURES):  # X is R's heading
        values = column.numbers()
        others = sum(other.numeric and not other.aside for other in table.columns[1:])
        column.aside = others >= 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    if column.aside:
        table.notes.append(f"Set aside as row numbers: {quoted(column.name)}.")


def _mark_total(table: Table, last: list[str]) -> None:
    words = _TOTALS & {folded(cell) for cell in last}
    is_class = any(column.class_by_key.get(word, ("", 0))[1] > 1 for word in words for column in table.columns)
    if words and not is_class:
        table.faults[table.row_count - 1] = "is a total, not an example"
