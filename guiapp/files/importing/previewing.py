"""This module holds the state of the preview dialog: what a table gives under a choice that may be unfinished."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from guiapp.files.importing.examples import EXAMPLES
from guiapp.files.importing.opening import all_rows, has_test_rows, marking_test_rows, storable
from guiapp.files.problems import FileProblem, Unclear
from guiapp.files.tables import (
    Choice,
    ColumnPair,
    Labelled,
    Pair,
    Table,
    labelled,
    matching,
    numeric_pair,
    read_table,
    read_text,
    suggest,
    suggested_pairs,
)
from guiapp.session.data.identity import NO_ROWS, RowSet


@dataclass(frozen=True)
class Origin:
    """An Origin is a file, an example or pasted text, with the way to read it."""

    path: Path | None = None
    example: str = ""
    text: str = field(default="", repr=False)
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None

    @property
    def title(self) -> str:
        if self.path:
            return storable(self.path.name)
        return EXAMPLES[self.example].title if self.example else "Pasted table"

    @property
    def credit(self) -> str:
        return EXAMPLES[self.example].credit if self.example else ""

    def read(self) -> Table:
        if self.path:
            return read_table(self.path, self.sheet, self.encoding, self.header)
        return EXAMPLES[self.example].table() if self.example else read_text(self.text, self.header)


@dataclass(frozen=True, eq=False)
class Preview:
    origin: Origin
    table: Table | None = None
    """This is None until the table has been read."""
    choice: Choice = field(default_factory=Choice)
    result: Labelled | Pair | None = None
    problem: FileProblem | None = None
    """This says why there is no result."""
    cautions: tuple[Unclear, ...] = ()
    """These were guessed in reading the table, and the user should check them."""
    pairs: tuple[ColumnPair, ...] = ()
    """These pairs of columns separate the classes best. There are none until the test rows are settled."""
    test_share: float | None = None
    """This share of the rows will be sealed. It is None until the user has answered."""
    test_rows: RowSet = NO_ROWS
    """The table marks these rows as test, or the share takes them."""
    other_rows: RowSet = NO_ROWS
    """The plot and the suggestions read only these."""


def first_look(origin: Origin, first: Labelled | None = None) -> Preview:
    """Return the examples if the table leaves no doubt, or else the doubt. Raise a problem that no choice could mend.

    With `first`, the table is a second file with the same columns.
    """
    table = None
    try:
        table = origin.read()
        choice = EXAMPLES[origin.example].choice if origin.example else Choice()
        result = matching(table, first) if first else labelled(table, choice)
    except FileProblem as problem:
        has_choices = table is not None and (_could_hold_examples(table) or len(table.sheets) > 1)
        if not (has_choices or isinstance(problem, Unclear)):
            if table and not first and sum(column.numeric for column in table.columns) == 2:
                raise FileProblem(f"{problem} To fit a curve to these two, take them on the Regression page.") from None
            raise
        return Preview(origin, table, first.choice if first else Choice(), problem=problem)
    return Preview(origin, table, result.choice, result)


def first_look_at_pair(origin: Origin, names: tuple[str, str]) -> Preview:
    """Read a second file's columns with these names. If it has none, the user must choose."""
    try:
        return Preview(origin, result=numeric_pair(origin.read(), *names))
    except Unclear:
        return Preview(origin)


def _could_hold_examples(table: Table) -> bool:
    numeric = sum(column.numeric for column in table.columns)
    return numeric >= 2 and sum(not column.holds_dates for column in table.columns) >= 3


def completed(preview: Preview, classes: bool, test_share: float | None = None, seed: int = 0) -> Preview:
    """Guess whatever is not chosen, and read the table. Without `classes`, two columns of numbers will do."""
    origin, table, choice = preview.origin, preview.table, preview.choice
    cautions: tuple[Unclear, ...] = ()
    try:
        table = table or origin.read()
        cautions = tuple(doubt for doubt in table.doubts(all_columns=True) if doubt.topic != "sheet")
        if table.rival_sheets:
            origin = replace(origin, sheet=table.sheet)
        read = table.as_read()
        choice = suggest(read, choice) if classes else _suggest_pair(read, choice)
        result = labelled(read, choice) if classes else numeric_pair(read, choice.x, choice.y, choice.decimal)
    except FileProblem as problem:
        return Preview(origin, table, choice, problem=problem, cautions=cautions)
    if has_test_rows(result):
        test_share = 0.0
    marked = marking_test_rows(result, test_share or 0.0, seed)  # type: ignore[type-var]
    pairs = tuple(suggested_pairs(marked)) if isinstance(marked, Labelled) and test_share is not None else ()
    return Preview(origin, table, choice, result, None, cautions, pairs, test_share, *_rows_by_role(marked))


def _rows_by_role(read: Labelled | Pair) -> tuple[RowSet, RowSet]:
    """Return the rows that are marked as test, and all the others."""
    ids, _ = all_rows(read)
    is_test = read.columns.test if isinstance(read, Labelled) and read.columns else read.test
    return (NO_ROWS, RowSet(ids)) if is_test is None else (RowSet(ids[is_test]), RowSet(ids[~is_test]))


def _suggest_pair(table: Table, choice: Choice) -> Choice:
    numeric = [column for column in table.columns if column.numeric]
    numeric.sort(key=lambda column: (column.aside, column.name.lower() != "x"))  # reference data sets put y first
    usable = [column.position for column in numeric]
    x, y = (position if position in usable else None for position in (choice.x, choice.y))
    free = (position for position in usable if position not in (x, y))
    return replace(choice, x=x or next(free, None), y=y or next(free, None))


def with_answer(preview: Preview, topic: str, value: str | int | None) -> Preview:
    """Take one answer, to be `completed`. A column that was in use elsewhere moves, so no answer is a dead end."""
    origin, table = preview.origin, preview.table
    if topic == "sheet":
        return Preview(replace(origin, sheet=str(value), header=None))
    if topic == "header":
        return Preview(replace(origin, header=value == "yes"))
    answers = {name: position_of(preview, name) for name in ("x", "y", "label")}
    if topic == "encoding":
        return Preview(replace(origin, encoding=str(value)), choice=replace(preview.choice, **answers))  # type: ignore[arg-type]
    changes: dict[str, str | int | None] = {"positive": None} if topic == "label" else {}
    for other, position in answers.items():
        swaps = {topic, other} == {"x", "y"}
        changes[other] = position if topic not in answers or position != value else answers[topic] if swaps else None
    return Preview(origin, table, replace(preview.choice, **changes | {topic: value}))  # type: ignore[arg-type]


def with_pair(preview: Preview, pair: ColumnPair) -> Preview:
    """Put a suggested pair on the axes, to be `completed`."""
    return Preview(preview.origin, preview.table, replace(preview.choice, x=pair.positions[0], y=pair.positions[1]))


def position_of(preview: Preview, topic: str) -> int | None:
    """Return the position of the column that is chosen as "x", "y" or "label"."""
    wanted = getattr(preview.choice, topic)
    try:
        return preview.table.column(wanted).position if preview.table and wanted is not None else None
    except Unclear:
        return None
