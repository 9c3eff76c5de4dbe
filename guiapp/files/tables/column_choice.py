"""Which columns are the features and the class, and which class is +."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Final, Literal, NamedTuple

from guiapp.files.problems import FileProblem, Unclear, quoted
from guiapp.files.tables.cells import LABEL_NAMES, folded, is_text, usual_pair
from guiapp.files.tables.column import Column
from guiapp.files.tables.features import all_columns, holds_names, offered_columns, unfit_reason
from guiapp.files.tables.limits import MAX_CLASSES
from guiapp.files.tables.table import Table
from guiapp.session.text.phrases import counted

FEW_CLASSES = 20
ALL: Final = "all"
"""This stands for every column that can be a feature."""
_MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Choice:
    """It holds what the user has said. Whatever is None is worked out, if the table leaves no doubt."""

    x: str | int | None = None
    y: str | int | None = None
    label: str | int | None = None
    positive: str | None = None
    decimal: str | None = None  # "." or ",": the decimal mark, for numbers such as 1,234
    columns: tuple[str | int, ...] | Literal["all"] | None = None
    """The model sees these columns, and x and y are the two that are drawn. Without them, it sees just x and y."""


class ChosenColumns(NamedTuple):
    used: tuple[Column, ...]
    """The features come from these, in this order."""
    x: Column | None
    y: Column | None
    """These two are drawn. None leaves an axis open."""
    label: Column


def _unclear(question: str, table: Table, columns: Sequence[Column], topic: str) -> Unclear:
    return Unclear(question, [str(table.reference(column)) for column in columns], topic)


def _given(table: Table, choice: Choice) -> dict[str, Column]:
    wanted = {"x": choice.x, "y": choice.y, "label": choice.label}
    return {topic: table.column(name, topic) for topic, name in wanted.items() if name is not None}


def _free(table: Table, taken: dict[str, Column]) -> list[Column]:
    return [column for column in table.columns if not column.aside and column not in taken.values()]


def _is_numeric(table: Table, column: Column) -> bool:
    return column.numeric or not table.row_count


def choose_columns(table: Table, choice: Choice) -> ChosenColumns:
    """Return the columns of the features and of the class."""
    if len(table.columns) < 3 and choice.columns is None:
        raise FileProblem(
            f"The table has {counted(len(table.columns), 'column')}. It needs two of numbers and one of classes."
        )
    if choice.columns is not None:
        return _choose_many(table, choice)
    taken = _given(table, choice)
    if "x" not in taken and "y" not in taken and _needs_words(table, taken.get("label")):
        question = "The table has fewer than two columns of numbers. Which columns of words are the features?"
        raise Unclear(question, topic="columns")
    _need_numbers(table)
    taken["label"] = label = _choose_label(table, taken, choice.positive)
    x, y = choose_features(table, taken)
    _need_other_than_class(label, (x, y))
    return ChosenColumns((x, y), x, y, label)


def _choose_many(table: Table, choice: Choice) -> ChosenColumns:
    taken = _given(table, choice)
    named = [] if choice.columns == ALL else [table.column(name, "columns") for name in choice.columns or ()]
    label = _choose_label(table, taken | {str(column.position): column for column in named}, choice.positive)
    x, y = taken.get("x"), taken.get("y")
    drawn = [column for column in (x, y) if column]
    used = [*all_columns(table, label), *drawn] if choice.columns == ALL else named
    _need_other_than_class(label, [*used, *drawn])
    for column in used:
        if reason := unfit_reason(column):
            raise FileProblem(f"{reason} It cannot be a feature.")
    for column in drawn:
        if column not in used:
            raise FileProblem(f"The column {quoted(column.name)} is on an axis, so it must be one of those in use.")
    return ChosenColumns(tuple(dict.fromkeys(used)), x, y, label)


def matched_columns(table: Table, choice: Choice) -> ChosenColumns:
    """Return a second file's columns. The first file has settled that they can be features."""
    try:
        used = tuple(table.column(name) for name in choice.columns or ())
    except Unclear as doubt:
        raise FileProblem(f"{doubt.question} The file needs every column that the model sees.") from None
    taken = _given(table, choice) | {str(column.position): column for column in used}
    return ChosenColumns(used, None, None, _choose_label(table, taken, None))


def _need_other_than_class(label: Column, features: Sequence[Column]) -> None:
    if label in features:
        raise FileProblem(f"The column {quoted(label.name)} cannot be both a feature and the class.")


def _choose_label(table: Table, taken: dict[str, Column], positive: str | None) -> Column:
    label = taken.get("label")
    if label is None:
        candidates = _label_candidates(table, taken, positive)
        if len(candidates) != 1:
            free = _free(table, taken)
            if not candidates and (empty := [column for column in free if not column.present]):
                raise FileProblem(f"No column holds classes: {quoted(empty[0].name)} is empty.")
            if not candidates and sum(column.numeric for column in free) + len(taken) <= 2:
                dated = [column for column in free if column.holds_dates]
                if dated:
                    raise FileProblem(f"The table needs two columns of numbers and a class. {_not_numbers(dated[0])}")
            question = "Which column holds the class?" if candidates else "No column looks like a class."
            raise _unclear(question, table, candidates or [column for column in free if column.classes], "label")
        label = candidates[0]
    if not label.classes:
        raise FileProblem(f"The column {quoted(label.name)} is empty, or has more than {MAX_CLASSES:,} classes.")
    return label


def _needs_words(table: Table, label: Column | None) -> bool:
    """Tell whether the table has too few numbers for the plane, but enough columns once its words are features.

    Words with digits are more likely to be numbers with units.
    """
    found = offered_columns(table, label)
    numbers = sum(column.numeric for column in found)
    words = sum(not column.numeric and not _holds_digits(column) for column in found)
    return numbers < 2 and numbers + words >= (2 if label else 3)


def _holds_digits(column: Column) -> bool:
    return any(map(str.isdigit, "".join(column.present[:5])))


def _need_numbers(table: Table) -> None:
    """Refuse a table with fewer than two columns of numbers, before anything is asked about its class."""
    if sum(_is_numeric(table, column) for column in table.columns) < 2:
        others = [column for column in table.columns if not column.numeric]
        # The likeliest cause comes first: dates, then numbers with units.
        others.sort(key=lambda each: (not each.holds_dates, not _holds_digits(each)))
        raise FileProblem(f"The table needs two columns of numbers. {_not_numbers(others[0])}")


def choose_features(table: Table, taken: dict[str, Column]) -> tuple[Column, Column]:
    """Return the x and y columns. `taken` holds the columns that are settled, under "x", "y" and "label"."""
    numeric = [column for column in _free(table, taken) if _is_numeric(table, column)]
    for topic in ("x", "y"):
        if topic in taken and not _is_numeric(table, taken[topic]):
            raise _unclear(_not_numbers(taken[topic]), table, numeric, topic)
    open_topics = [topic for topic in ("x", "y") if topic not in taken]
    if len(numeric) < len(open_topics):
        others = [column for column in _free(table, taken) if not column.numeric]
        others.sort(key=lambda column: not column.holds_dates)
        cause = f" {_not_numbers(others[0])}" if others else ""
        if "label" in taken:
            raise FileProblem(f"The table needs two columns of numbers besides the class.{cause}")
        raise FileProblem(f"The table needs two columns of numbers.{cause}")
    if open_topics and len(numeric) > len(open_topics):
        question = "Which columns are x and y?" if len(open_topics) == 2 else f"Which column is {open_topics[0]}?"
        raise _unclear(question, table, numeric, open_topics[0])
    if len(open_topics) == 2 and [folded(column.name) for column in numeric] == ["y", "x"]:
        numeric.reverse()
    found = taken | dict(zip(open_topics, numeric, strict=False))
    return found["x"], found["y"]


def _not_numbers(column: Column) -> str:
    """Return a sentence that says why a column is not numeric."""
    name, text = quoted(column.name), next(filter(is_text, column.present), None)
    if text is None:
        return f"The column {name} is empty."
    if column.holds_dates:
        return f"The column {name} holds dates or times such as {quoted(text.strip())}, which are not numbers."
    return f"The column {name} holds text such as {quoted(text.strip())}, not numbers."


def _label_candidates(table: Table, taken: dict[str, Column], positive: str | None) -> list[Column]:
    """Return the columns that could well be the class."""
    free = _free(table, taken)
    if table.label in free:
        return [table.label]
    spare_numbers = sum(column.numeric for column in free) > 2 - len(taken)
    found = [column for column in free if column.classes and (not column.numeric or spare_numbers)]
    named = [column for column in found if folded(column.name) in LABEL_NAMES]
    if len(named) == 1 or len(free) == 1:
        return named or found
    coded = [column for column in free if column.numeric and _holds_few_whole_numbers(column)]
    found = [column for column in found if not column.numeric or column in coded]
    # Dates and names are the class only if the user says so.
    unasked = [column for column in found if positive is None or column.key_of(positive) not in column.class_by_key]
    dates = [column for column in unasked if column.holds_dates]
    names = [column for column in unasked if holds_names(column)]
    found = [column for column in found if column not in dates]
    if (dates or names) and all(column in names for column in found):
        plain = [each for each in coded if folded(each.name) in LABEL_NAMES]
        plain = plain or [each for each in coded if usual_pair(set(each.class_by_key))]
        if plain or spare_numbers:
            return plain

    def narrow(keep: list[Column]) -> None:
        """Keep only these candidates, unless that would leave none."""
        found[:] = keep or found

    def is_usual(column: Column) -> bool:
        return usual_pair(set(column.class_by_key)) is not None

    if positive is not None:
        narrow([column for column in found if column.key_of(positive) in column.class_by_key])
    if names and all(column in names or (column.numeric and not is_usual(column)) for column in found):
        return sorted(found, key=lambda column: column in names)
    narrow([column for column in found if column not in names])
    # Remarks leave most rows empty, names and serial numbers differ in every row, and a constant says nothing.
    narrow([column for column in found if not column.mostly_empty])
    narrow([column for column in found if len(column.classes) < table.row_count or is_usual(column)])
    narrow([column for column in found if len(column.classes) > 1 or is_usual(column)])
    narrow([column for column in found if not column.numeric or len(column.classes) <= 2])
    if all(column.numeric for column in found):
        narrow([column for column in found if is_usual(column)])
    return found


def _holds_few_whole_numbers(column: Column) -> bool:
    return 0 < len(column.classes) <= FEW_CLASSES and not any("." in key for key in column.class_by_key)


def choose_positive(label: Column, present: list[str], positive: str | None) -> str:
    """Return the key of the + class. `present` holds the keys of the classes in the usable rows."""
    names = [label.class_by_key[key].name for key in present]
    if positive is None:
        if pair := usual_pair({*present, *label.class_names}):
            return pair[0]
        raise Unclear(f"Which class of {quoted(label.name)} is +?", names, "positive")
    key = label.key_of(str(positive))
    if key in label.class_by_key or usual_pair({key, *present}):
        return key
    raise Unclear(f"The column {quoted(label.name)} has no class {quoted(positive)}.", names, "positive")


def choose_decimal(table: Table, column: Column, decimal: str | None) -> tuple[str, str | None]:
    """Return a column's decimal mark, and a note if that makes a difference which the user might not expect."""
    if decimal is not None:
        if decimal not in _MARK_NAMES:
            raise Unclear(f"{quoted(decimal)} is not a decimal mark.", list(_MARK_NAMES), "decimal")
        return decimal, None
    marks = column.decimal_marks or table.decimal_marks
    if len(marks) == 1 and not _may_differ_from_table(table, column):
        (mark,) = marks
        grouped = column.first_ambiguous("," if mark == "." else ".")
        if grouped is None:
            return mark, None
        if mark == "." or table.delimiter:  # in a workbook, 1.234 may be a true number among text
            return mark, (
                f"Read {quoted(grouped[1])} in {quoted(column.name)} as thousands, "
                f"since other numbers have a decimal {_MARK_NAMES[mark]}."
            )
    # A point is taken as the decimal mark unless something hints at the other custom.
    for mark in ",." if marks or table.delimiter == ";" else ",":
        if doubtful := column.first_ambiguous(mark):
            row, text = doubtful
            raise Unclear(
                f"On line {table.lines[row]:,}, {quoted(text)} could have decimals or thousands. "
                "Which is the decimal mark?",
                list(_MARK_NAMES),
                "decimal",
            )
    return ".", None


def _may_differ_from_table(table: Table, column: Column) -> bool:
    """Return whether a column reads like 1.200 and 980, where the table's decimal mark may stand between thousands.

    A program that writes 1.2 as 1.200 would write 980 as 980.000.
    """
    if column.decimal_marks or table.delimiter != ";":
        return False
    cells = [cell.strip().removeprefix("-") for cell in column.present]
    is_padded = any(cell.endswith("0") and cell[-4:-3] in table.decimal_marks for cell in cells)
    return is_padded and any(cell.isdecimal() and cell != "0" for cell in cells)


def suggest(table: Table, choice: Choice = Choice()) -> Choice:
    """Return a best guess that keeps what is valid of `choice`. It never raises: what cannot be guessed stays None.

    The decimal mark is never guessed.
    """
    taken: dict[str, Column] = {}
    for topic in ("label", "x", "y"):
        try:
            taken |= _given(table, Choice(**{topic: getattr(choice, topic)}))
        except Unclear:
            continue
    if "label" not in taken:
        named = [] if choice.columns == ALL else [table.named(str(name)) for name in choice.columns or ()]
        in_use = taken | {str(column.position): column for column in chain.from_iterable(named)}
        candidates = _label_candidates(table, in_use, choice.positive)
        free = [column for column in _free(table, in_use) if column.classes and not column.holds_dates]
        candidates = candidates or free[-1:]
        if candidates:
            # By custom the class comes last, or else first.
            candidates = [column for column in candidates if not holds_names(column)] or candidates
            taken["label"] = candidates[-1] if candidates[-1] is table.columns[-1] else candidates[0]
    if choice.columns is None and _needs_words(table, taken.get("label")):
        choice = replace(choice, columns=ALL)
    if choice.columns is None:
        taken |= _suggest_axes(table, taken)
    x, y, label = (table.reference(taken[topic]) if topic in taken else None for topic in ("x", "y", "label"))
    positive = _suggest_positive(taken["label"], choice.positive) if "label" in taken else None
    return replace(choice, x=x, y=y, label=label, positive=positive)


def _suggest_axes(table: Table, taken: dict[str, Column]) -> dict[str, Column]:
    try:
        return dict(zip("xy", choose_features(table, taken), strict=True))
    except FileProblem:
        numeric = [column for column in table.columns if column.numeric and column not in taken.values()]
        numeric.sort(key=lambda column: (column.aside, column.mostly_empty, _holds_few_whole_numbers(column)))
        return dict(zip([topic for topic in ("x", "y") if topic not in taken], numeric, strict=False))


def _suggest_positive(label: Column, positive: str | None) -> str | None:
    keys = list(label.class_by_key)
    for wanted in (positive, None):
        try:
            key = choose_positive(label, keys, wanted)
        except Unclear:
            continue
        return label.class_by_key[key].name if key in keys else key
    return label.classes[0].name if keys else None
