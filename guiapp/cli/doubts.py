"""One message for all that a table leaves unclear, which ends in a command that works."""

import csv
import os
import re
import shlex
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from guiapp.cli.option_names import flag
from guiapp.files.importing.opening import marking_test_rows
from guiapp.files.problems import FileProblem, Unclear, printable, quoted
from guiapp.files.tables import ALL, Choice, Labelled, RepeatedName, Table, labelled, read_table, settled
from guiapp.model.progress import part


def read_as_asked(path: os.PathLike[str], arguments: Namespace) -> Table:
    return read_table(path, arguments.sheet, arguments.encoding, arguments.header and arguments.header == "yes")


def examples(arguments: Namespace) -> Labelled:
    """Return the examples in the table, or raise a FileProblem that asks every open question."""
    answered = Namespace(**vars(arguments))
    choice = Choice(arguments.x, arguments.y, arguments.label, arguments.positive, arguments.decimal)
    if arguments.columns is not None:
        choice = replace(choice, columns=ALL if arguments.columns == ALL else _column_list(arguments.columns))
    with part(0, 2):
        table, doubts = _table(answered)
    with part(1, 2):
        try:
            found = labelled(table, choice)
            if not doubts:
                return found
        except Unclear:
            pass
        doubts += table.doubts(all_columns=True)
        vars(answered).update(_reading_guesses(table, doubts))
        try:
            share, seed = getattr(arguments, "test", 0.0), getattr(arguments, "seed", 0)
            more, guess = settled(table.as_read(), choice, partial(marking_test_rows, share=share, seed=seed))
        except FileProblem as problem:
            last = question(problem) if isinstance(problem, Unclear) else str(problem)
            raise FileProblem(" ".join([*map(question, doubts), last])) from None
    for topic, answer in asdict(guess).items():
        if answer != getattr(choice, topic):
            setattr(answered, topic, _column_word(table, answer) if topic in ("x", "y", "label") else answer)
    axes_unclear = any(doubt.topic in ("x", "y") and not isinstance(doubt, RepeatedName) for doubt in more)
    if axes_unclear and guess.columns is None:
        advice = (
            "This command guesses each answer, with the columns that separate the classes best. Check it, and run it:"
        )
    else:
        advice = "This command guesses each answer. Check it, and run it:"
    both = arguments.x is arguments.y is None
    lines = [
        f"{quoted(arguments.file.name)} can be read in more than one way.",
        *(f"- {question(doubt, both)}" for doubt in (*doubts, *more)),
        advice,
        command(answered),
    ]
    raise FileProblem("\n".join(lines))


def _column_list(text: str) -> tuple[str, ...]:
    """Split names at commas. A name that holds a comma goes in double quotes, as in CSV."""
    names = next(csv.reader([printable(text)], skipinitialspace=True), [])
    return tuple(name.strip() for name in names if name.strip())


def question(doubt: Unclear, both_axes: bool = False) -> str:
    options = "--x and --y" if both_axes and doubt.topic == "x" else flag(doubt.topic)
    if both_axes and doubt.topic == "x":
        return f"{doubt} Say which with {options}. To fit on every column, give --columns all."
    return f"{doubt} Say which with {options}." if doubt.topic else str(doubt)


def _table(arguments: Namespace) -> tuple[Table, list[Unclear]]:
    """Read the table. A sheet or an encoding that does not fit becomes a doubt, and is taken out of `arguments`."""
    try:
        return read_as_asked(arguments.file, arguments), []
    except Unclear as doubt:
        if getattr(arguments, doubt.topic, None) is None:
            raise FileProblem(question(doubt)) from None
        setattr(arguments, doubt.topic, None)
        table, _ = _table(arguments)
        return table, [doubt]


def _reading_guesses(table: Table, doubts: Sequence[Unclear]) -> dict[str, str | None]:
    used = {"sheet": table.sheet, "encoding": table.encoding, "header": "yes" if table.has_header else "no"}
    return {doubt.topic: used[doubt.topic] for doubt in doubts}


def _column_word(table: Table, wanted: str | int) -> str:
    """Return a column's name, or its position if the name is shared, hard to paste or depends on the encoding."""
    column = table.column(wanted)
    name, position = column.name, str(column.position)
    awkward = not name.isprintable() or len(name) > 60 or (table.encoding_unsure and not name.isascii())
    return position if table.named(name) != [column] or (awkward and not table.named(position)) else name


def command(arguments: Namespace) -> str:
    """Return the `fit` command that gives these arguments, quoted for the system's shell."""
    path = str(arguments.file)
    words = ["overfit-lab", "fit", _quoted(os.path.join(os.curdir, path) if path.startswith("-") else path)]  # noqa: PTH118
    for name, value in vars(arguments).items():
        if name in ("run", "file") or value is None or value is False:
            continue
        for each in value if isinstance(value, list) else [value]:
            if each is True:
                words.append(flag(name))
            elif str(each).startswith("-"):  # After a space, it would be taken for an option.
                words.append(f"{flag(name)}={_quoted(str(each))}")
            else:
                words += [flag(name), _quoted(str(each))]
    return " ".join(words)


def _quoted(word: str) -> str:
    word = printable(word)
    if re.fullmatch(r"[\w./+-]+", word):
        return word
    return '"' + word.replace('"', '""') + '"' if os.name == "nt" else shlex.quote(word)
