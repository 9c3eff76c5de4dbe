"""What a table gives under a choice that may be unfinished: the state of the preview dialog."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from guiapp.files.importing.examples import EXAMPLES
from guiapp.files.importing.opening import storable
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


@dataclass(frozen=True)
class Origin:
    """A file, an example or pasted text, and how to read it."""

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
    """None until it has been read."""
    choice: Choice = field(default_factory=Choice)
    result: Labelled | Pair | None = None
    problem: FileProblem | None = None
    """Why there is no result."""
    cautions: tuple[Unclear, ...] = ()
    """What was guessed in reading the table, for the user to check."""
    pairs: tuple[ColumnPair, ...] = ()
    """The columns that separate the classes best."""


def first_look(origin: Origin, first: Labelled | None = None) -> Preview:
    """The examples if the table leaves no doubt, or else the doubt. Raises a problem that no choice could mend.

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
    """A second file's columns with these names. If it has none, the user must choose."""
    try:
        return Preview(origin, result=numeric_pair(origin.read(), *names))
    except Unclear:
        return Preview(origin)


def _could_hold_examples(table: Table) -> bool:
    numeric = sum(column.numeric for column in table.columns)
    return numeric >= 2 and sum(not column.holds_dates for column in table.columns) >= 3


def completed(preview: Preview, classes: bool) -> Preview:
    """With what is not chosen guessed, and the result of that. Without `classes`, two columns of numbers will do."""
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
    pairs = tuple(suggested_pairs(result)) if isinstance(result, Labelled) else ()
    return Preview(origin, table, choice, result, cautions=cautions, pairs=pairs)


def _suggest_pair(table: Table, choice: Choice) -> Choice:
    numeric = [column for column in table.columns if column.numeric]
    numeric.sort(key=lambda column: (column.aside, column.name.lower() != "x"))  # reference data sets put y first
    usable = [column.position for column in numeric]
    x, y = (position if position in usable else None for position in (choice.x, choice.y))
    free = (position for position in usable if position not in (x, y))
    return replace(choice, x=x or next(free, None), y=y or next(free, None))


def choosing(preview: Preview, topic: str, value: str | int | None) -> Preview:
    """After one answer, to be `completed`. A column that was in use elsewhere moves, so no answer is a dead end."""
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


def taking(preview: Preview, pair: ColumnPair) -> Preview:
    """After a suggested pair is chosen, to be `completed`."""
    return Preview(preview.origin, preview.table, replace(preview.choice, x=pair.positions[0], y=pair.positions[1]))


def position_of(preview: Preview, topic: str) -> int | None:
    """Of the column chosen as "x", "y" or "label"."""
    wanted = getattr(preview.choice, topic)
    try:
        return preview.table.column(wanted).position if preview.table and wanted is not None else None
    except Unclear:
        return None
