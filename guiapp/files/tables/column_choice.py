"""Which columns are the features and the class, and which class is +."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from guiapp.files.problems import FileProblem, Unclear, quoted
from guiapp.files.tables.cells import LABEL_NAMES, folded, is_text, usual_pair
from guiapp.files.tables.column import Column
from guiapp.files.tables.limits import MAX_CLASSES
from guiapp.files.tables.table import Table
from guiapp.session.text.phrases import counted

FEW_CLASSES = 20
_MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Choice:
    """It holds what the user has said. Whatever is None is worked out, if the table leaves no doubt."""

    x: str | int | None = None
    y: str | int | None = None
    label: str | int | None = None
    positive: str | None = None
    decimal: str | None = None  # "." or ",": the decimal mark, for numbers such as 1,234


def _unclear(question: str, table: Table, columns: Sequence[Column], topic: str) -> Unclear:
    return Unclear(question, [str(table.reference(column)) for column in columns], topic)


def _given(table: Table, choice: Choice) -> dict[str, Column]:
    wanted = {"x": choice.x, "y": choice.y, "label": choice.label}
    return {topic: table.column(name, topic) for topic, name in wanted.items() if name is not None}


def _free(table: Table, taken: dict[str, Column]) -> list[Column]:
    return [column for column in table.columns if not column.aside and column not in taken.values()]


def _is_numeric(table: Table, column: Column) -> bool:
    return column.numeric or not table.row_count


def choose_columns(table: Table, choice: Choice) -> tuple[Column, Column, Column]:
    """Return the x, y and class columns."""
    if len(table.columns) < 3:
        raise FileProblem(
            f"The table has {counted(len(table.columns), 'column')}. It needs two of numbers and one of classes."
        )
    _need_numbers(table)
    taken = _given(table, choice)
    if "label" not in taken:
        candidates = _label_candidates(table, taken, choice.positive)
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
        taken["label"] = candidates[0]
    label = taken["label"]
    if not label.classes:
        raise FileProblem(f"The column {quoted(label.name)} is empty, or has more than {MAX_CLASSES:,} classes.")
    x, y = choose_features(table, taken)
    if label in (x, y):
        raise FileProblem(f"The column {quoted(label.name)} cannot be both a feature and the class.")
    return x, y, label


def _need_numbers(table: Table) -> None:
    """Refuse a table with fewer than two columns of numbers, before anything is asked about its class."""
    if sum(_is_numeric(table, column) for column in table.columns) < 2:
        others = [column for column in table.columns if not column.numeric]
        # The likeliest cause comes first: dates, then numbers with units.
        others.sort(key=lambda each: (not each.holds_dates, not any(map(str.isdigit, "".join(each.present[:5])))))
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
    names = [column for column in unasked if _holds_names(column)]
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


def _holds_names(column: Column) -> bool:
    """Return whether a column holds text that seldom repeats."""
    different, filled = len(column.classes), sum(count for _, count in column.classes)
    if column.numeric or usual_pair(set(column.class_by_key)):
        return False
    return different > 2 and (4 * different > 3 * filled or (different > FEW_CLASSES and 3 * different > filled))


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
        candidates = _label_candidates(table, taken, choice.positive)
        free = [column for column in _free(table, taken) if column.classes and not column.holds_dates]
        candidates = candidates or free[-1:]
        if candidates:
            # By custom the class comes last, or else first.
            candidates = [column for column in candidates if not _holds_names(column)] or candidates
            taken["label"] = candidates[-1] if candidates[-1] is table.columns[-1] else candidates[0]
    try:
        taken["x"], taken["y"] = choose_features(table, taken)
    except FileProblem:
        numeric = [column for column in table.columns if column.numeric and column not in taken.values()]
        numeric.sort(key=lambda column: (column.aside, column.mostly_empty, _holds_few_whole_numbers(column)))
        taken |= dict(zip([topic for topic in ("x", "y") if topic not in taken], numeric, strict=False))
    x, y, label = (table.reference(taken[topic]) if topic in taken else None for topic in ("x", "y", "label"))
    positive = _suggest_positive(taken["label"], choice.positive) if "label" in taken else None
    return replace(choice, x=x, y=y, label=label, positive=positive)


def _suggest_positive(label: Column, positive: str | None) -> str | None:
    keys = list(label.class_by_key)
    for wanted in (positive, None):
        try:
            key = choose_positive(label, keys, wanted)
        except Unclear:
            continue
        return label.class_by_key[key].name if key in keys else key
    return label.classes[0].name if keys else None
