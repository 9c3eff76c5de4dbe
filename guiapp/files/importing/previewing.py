"""This module holds the state of the preview dialog: what a table gives under a choice that may be unfinished."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from guiapp.files.importing.examples import EXAMPLES
from guiapp.files.importing.opening import all_rows, has_test_rows, marking_test_rows, storable
from guiapp.files.problems import FileProblem, Unclear
from guiapp.files.tables import (
    ALL,
    Choice,
    ColumnPair,
    Labelled,
    Pair,
    Table,
    all_columns,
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
        # The columns of a second file are chosen by hand only if they are two.
        can_choose = table is not None and _could_hold_examples(table) and (not first or first.is_plain_pair)
        has_choices = can_choose or (table is not None and len(table.sheets) > 1)
        if not (has_choices or isinstance(problem, Unclear)):
            if table and not first and sum(column.numeric for column in table.columns) == 2:
                raise FileProblem(f"{problem} To fit a curve to these two, take them on the Regression page.") from None
            raise
        return Preview(origin, table, first.choice if first else Choice(), problem=problem)
    return Preview(origin, table, result.choice, result)


def first_look_at_pair(origin: Origin, names: Sequence[str]) -> Preview:
    """Read a second file's columns with these names. If it has none, the user must choose."""
    try:
        return Preview(origin, result=numeric_pair(origin.read(), names[0], names[1]))
    except Unclear:
        return Preview(origin)


def _could_hold_examples(table: Table) -> bool:
    numeric = sum(column.numeric for column in table.columns)
    return numeric >= 2 and sum(not column.holds_dates for column in table.columns) >= 3


def completed(
    preview: Preview, classes: bool, test_share: float | None = None, seed: int = 0, like: Labelled | None = None
) -> Preview:
    """Guess whatever is not chosen, and read the table. Without `classes`, two columns of numbers will do.

    A second file takes the columns of the one that it is `like`, unless those are just two of numbers.
    """
    origin, table, choice = preview.origin, preview.table, preview.choice
    cautions: tuple[Unclear, ...] = ()
    try:
        table = table or origin.read()
        cautions = tuple(doubt for doubt in table.doubts(all_columns=True) if doubt.topic != "sheet")
        if table.rival_sheets:
            origin = replace(origin, sheet=table.sheet)
        read = table.as_read()
        result: Labelled | Pair
        if not classes:
            choice = _suggest_pair(read, choice)
            result = numeric_pair(read, choice.x, choice.y, choice.decimal)
        elif like and not like.is_plain_pair:
            result = matching(read, replace(like, choice=replace(like.choice, decimal=choice.decimal)))
            choice = result.choice
        else:
            choice = suggest(read, choice)
            result = labelled(read, choice)
            choice = replace(choice, x=result.choice.x, y=result.choice.y)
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
        if preview.choice.columns not in (None, ALL):  # Their names may change with the encoding.
            preview = replace(preview, choice=replace(preview.choice, columns=tuple(positions_in_use(preview))))
        return Preview(replace(origin, encoding=str(value)), choice=replace(preview.choice, **answers))  # type: ignore[arg-type]
    changes: dict[str, str | int | None] = {"positive": None} if topic == "label" else {}
    for other, position in answers.items():
        is_taken = topic in answers and position == value
        if not is_taken:
            changes[other] = position
        elif {topic, other} == {"x", "y"}:
            changes[other] = answers[topic]  # The two axes swap.
        else:
            changes[other] = None
    choice = replace(preview.choice, **changes | {topic: value})  # type: ignore[arg-type]
    if topic == "label" and choice.columns not in (None, ALL):
        choice = replace(choice, columns=tuple(each for each in positions_in_use(preview) if each != value))
    return _drawing(preview, choice) if topic in ("x", "y") else Preview(origin, table, choice)


def _drawing(preview: Preview, choice: Choice) -> Preview:
    """Take a choice with other axes. If columns have been ticked, those on the axes join them."""
    drawn = Preview(preview.origin, preview.table, choice)
    if choice.columns in (None, ALL):
        return drawn
    positions = {*positions_in_use(preview), *filter(None, (position_of(drawn, axis) for axis in "xy"))}
    return replace(drawn, choice=replace(choice, columns=tuple(sorted(positions))))


def with_ticks(preview: Preview, positions: Sequence[int]) -> Preview:
    """Let the model see the columns at these positions, to be `completed`."""
    assert preview.table
    x, y = (position if (position := position_of(preview, axis)) in positions else None for axis in "xy")
    if len(positions) == 2 and all(preview.table.columns[position - 1].numeric for position in positions):
        free = (position for position in positions if position not in (x, y))
        choice = replace(preview.choice, x=x or next(free), y=y or next(free), columns=None)
    else:
        choice = replace(preview.choice, x=x, y=y, columns=tuple(positions))
    return Preview(preview.origin, preview.table, choice)


def with_all_columns(preview: Preview) -> Preview:
    return Preview(preview.origin, preview.table, replace(preview.choice, columns=ALL))


def positions_in_use(preview: Preview) -> list[int]:
    """Return the positions of the columns that the model will see."""
    table, columns = preview.table, preview.choice.columns
    drawn = [position for axis in "xy" if (position := position_of(preview, axis))]
    if not table or columns is None:
        return drawn
    if columns == ALL:
        label = position_of(preview, "label")
        found = all_columns(table, table.columns[label - 1] if label else None)
        return sorted({*drawn, *(column.position for column in found)})
    return [position for wanted in columns if (position := _position(table, wanted))]


def with_pair(preview: Preview, pair: ColumnPair) -> Preview:
    """Put a suggested pair on the axes, to be `completed`."""
    return _drawing(preview, replace(preview.choice, x=pair.positions[0], y=pair.positions[1]))


def position_of(preview: Preview, topic: str) -> int | None:
    """Return the position of the column that is chosen as "x", "y" or "label"."""
    wanted = getattr(preview.choice, topic)
    return _position(preview.table, wanted) if preview.table and wanted is not None else None


def _position(table: Table, wanted: str | int) -> int | None:
    try:
        return table.column(wanted).position
    except Unclear:
        return None
