"""Finds the header and the start of the data among a table's first rows."""

import re
from collections import Counter
from dataclasses import dataclass, field

from guiapp.files.problems import FileProblem
from guiapp.files.tables.cells import folded, is_missing, is_number, is_text, unguarded
from guiapp.files.tables.numbered_header import counts_from_zero, is_header
from guiapp.files.tables.source import Row, Source
from guiapp.files.tables.writing import LABEL_HEADER

COMMENT_MARKS = ("#", "%", "//")
_NO_NUMBERS = "The table has no rows of numbers. It needs two columns of plain numbers, without units."
_UNIT = re.compile(r"[(\[].*[)\]]|[kmcµ]?[gml]|s|%|°[cf]?|lbs?|oz|in|units?|-*")
_NUMBER_OF = re.compile(r"# +(?:of|de|di|der|von) ", re.IGNORECASE)
_RULE = re.compile(r"[-=_:+*| ]*")
_ORANGE_TYPES = {"continuous", "c", "discrete", "d", "string", "s", "text", "time", "t"}
_ORANGE_FLAG = re.compile(r"(?:(?:class|c|meta|m|ignore|i|weight|w|\S+=\S*)(?: +|$))*")
_ORANGE_PREFIX = re.compile(r"([cmi]?[CDST]|[cmi])#(.+)")


@dataclass
class RowLayout:
    names: list[str]  # one for each column; empty where the file gives none
    start: int  # the index of the first row of data
    needed: int  # how many cells a whole row has, not counting empty ones at its end
    header: int | None = None  # the index of the row of names
    label: int | None = None
    ignored: set[int] = field(default_factory=set)  # columns that the file marks as not being features
    declarations: set[int] = field(default_factory=set)  # rows that describe the columns
    unclear: int | None = None  # the index of a row that could be the header or an example
    text_first: bool = False  # whether the first column holds text, which may start like a comment


def filled_width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def is_comment(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith(COMMENT_MARKS) and not is_missing(cells[0])


def find_layout(head: list[Row], source: Source, header: bool | None = None) -> RowLayout:
    """Find the header and the first row of data. `header` is the user's answer about a first row of numbers."""
    if source.names is not None:
        return RowLayout(source.names, 0, len(source.names), label=source.label, text_first=True)
    rows = [cells for _, cells in head]
    if not rows:
        raise FileProblem("The table is empty.")
    if any(LABEL_HEADER.fullmatch(cell.strip()) for cell in rows[0][2:]):
        return RowLayout([unguarded(cell) for cell in rows[0]], 1, 3, header=0)

    if not any(_has_numbers(cells, 1) for cells in rows) and source.delimiter != " ":
        return _layout_of_words(rows, header)

    body = _typical_rows(rows)
    width = _commonest([len(cells) for cells in body])
    body = [cells for cells in body if len(cells) == width]
    needed = _commonest([filled_width(cells) for cells in body])
    numeric = [at for at in range(width) if 2 * sum(is_number(cells[at]) for cells in body) > len(body)]
    numeric = numeric or [at for at in range(width) if is_number(body[0][at])]
    start = next(
        (index for index, cells in enumerate(rows) if _is_whole(cells, numeric, needed, width)), rows.index(body[0])
    )
    start = _past_late_header(rows, start, numeric, needed)
    layout = RowLayout([], start, needed, text_first=0 not in numeric)
    _find_header(layout, rows, numeric, source.delimiter)
    if filled_width(layout.names) < needed - 1 or (
        filled_width(layout.names) < needed and _is_header_under_title(rows[start])
    ):
        _find_numbered_header(layout, rows, start, header)
    if layout.names and layout.header is not None:
        _align_names(layout, head, body, source.delimiter)
    layout.names = [unguarded(name) for name in layout.names] + [""] * (width - len(layout.names))
    _read_orange_prefixes(layout)
    return layout


def _layout_of_words(rows: list[list[str]], header: bool | None) -> RowLayout:
    """Lay out a table with no numbers. Its first whole row is a header unless its words come again below."""
    width = _commonest([filled_width(cells) for cells in rows])
    start = next(index for index, cells in enumerate(rows) if filled_width(cells) >= width)
    first, *later = (cells for cells in rows[start:] if filled_width(cells) >= width)
    if len(later) < 2 or sum(not any(map(str.isdigit, cell)) for cell in later[0]) < 3:
        raise FileProblem(_NO_NUMBERS)
    layout = RowLayout([""] * len(first), start, width, text_first=True)
    repeats = [any(folded(cells[at]) == folded(first[at]) for cells in later) for at in range(width)]
    if header is None and any(repeats) and not all(repeats):
        layout.unclear = start
    if header or (header is None and not all(repeats)):
        layout.header, layout.names, layout.start = start, [unguarded(name) for name in first], start + 1
        if "class" in rows[start + 2] and all(map(_ORANGE_FLAG.fullmatch, rows[start + 2])):
            _read_orange_flags(layout, rows, start)
        _read_orange_prefixes(layout)
    return layout


def _commonest(values: list[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value))


def _typical_rows(rows: list[list[str]]) -> list[list[str]]:
    """Return the later rows that hold numbers, which are past any preamble."""
    for least in (2, 1):
        for pool in ([cells for cells in rows if not is_comment(cells)], rows):
            found = [cells for cells in pool if _has_numbers(cells, least)]
            if found:
                return found[len(found) // 2 if len(found) > 8 else 0 :][-40:]
    raise FileProblem(_NO_NUMBERS)


def _has_numbers(cells: list[str], least: int) -> bool:
    numbers = filter(is_number, cells)
    return all(next(numbers, None) is not None for _ in range(least))


def _is_whole(cells: list[str], numeric: list[int], needed: int, width: int) -> bool:
    """Return whether a row has all its cells, and a number in each numeric column."""
    if len(cells) <= numeric[-1] or not needed <= filled_width(cells) <= width:
        return False
    return all(is_number(cells[at]) for at in numeric)


def _past_late_header(rows: list[list[str]], start: int, numeric: list[int], needed: int) -> int:
    """Return where the data start, if the first rows only look like data: they have no header, and one follows them."""
    for index, cells in enumerate(rows[: min(start + 10, len(rows) // 2 + 1, len(rows) - 1)]):
        if filled_width(cells) == needed > numeric[-1] and all(is_text(cells[at]) for at in numeric):
            if is_comment(cells) or all(map(_RULE.fullmatch, cells)):
                continue
            late = index > start and not _has_known_class(cells, rows[index + 1 :][:50], set(numeric))
            return index + 1 if late and _has_numbers(rows[index + 1], len(numeric)) else start
    return start


def _is_header_under_title(cells: list[str]) -> bool:
    """Return whether a row under a short line of text is a header, and that line a title."""
    return counts_from_zero(cells) or any(folded(cell) in ("class", "label") for cell in cells)


def _find_numbered_header(layout: RowLayout, rows: list[list[str]], whole: int, header: bool | None) -> None:
    """Look for a header in the row before the first whole row of numbers, or else in that row itself."""
    for index in range(max(whole - 1, layout.start), whole + 1):
        cells = rows[index]
        if index < whole and (filled_width(cells) < layout.needed or is_comment(cells)):
            continue
        verdict = is_header(cells, rows[index + 1 :][:200]) if header is None else header
        if verdict is None:
            layout.unclear = index
        if verdict is not False:
            layout.header, layout.start = index, index + 1
            layout.names = [] if cells[0].strip() and counts_from_zero(cells) else cells
        return


def _as_names(cells: list[str], needed: int, delimiter: str) -> list[str]:
    """Return a row without what may stand before the names: the # of numpy, or a caption such as "Data:"."""
    if delimiter == " " and len(cells) == needed + 1 and (cells[0] in COMMENT_MARKS or cells[0].endswith(":")):
        return cells[1:]
    means_number = _NUMBER_OF.match(cells[0]) or any(cell.lstrip().startswith("#") for cell in cells[1:])
    if cells[0].startswith("# ") and cells[0][2:].strip() and not means_number:
        return [cells[0][2:], *cells[1:]]
    return cells


def _find_header(layout: RowLayout, rows: list[list[str]], numeric: list[int], delimiter: str) -> None:
    """Choose the header among the rows of text before the data, and note it in the layout."""

    def names(index: int) -> list[str]:
        return _as_names(rows[index], layout.needed, delimiter)

    def has_values(index: int) -> bool:
        return any(is_number(cell) for at, cell in enumerate(rows[index]) if at in columns)

    def is_example(index: int) -> bool:
        return has_values(index) or _comes_again(rows[index], rows[layout.start :])

    def could_be_names(index: int) -> bool:
        cells = names(index)
        if is_example(index) or all(_RULE.fullmatch(cell) for cell in cells):
            return False
        if delimiter == " " and is_comment(cells):
            return False
        words = sum(is_text(cell) for at, cell in enumerate(cells) if at in columns)
        return sum(bool(cell.strip()) for cell in cells) >= 2 and words >= max(1, len(numeric) // 2)

    def merit(index: int) -> tuple[bool, bool, int, int]:
        """Prefer a row that is not units, then one that is no comment, then the fuller, then the later."""
        cells = names(index)
        units = all(_UNIT.fullmatch(folded(cell)) for at, cell in enumerate(cells) if at in columns)
        count = sum(bool(cell.strip()) for cell in cells)
        return (
            not units,
            not is_comment(rows[index]),
            count if delimiter != " " and count <= layout.needed else layout.needed,
            index,
        )

    columns = set(numeric)
    candidates = [index for index in range(layout.start) if could_be_names(index)]
    while len(candidates) > 1 and _has_known_class(rows[candidates[-1]], rows[layout.start :][:50], columns):
        candidates.pop()
    if not candidates:
        # With no header, rows with gaps before the first whole one are data too.
        while layout.start and (
            is_example(layout.start - 1) or any(map(is_missing, filter(None, rows[layout.start - 1])))
        ):
            layout.start -= 1
        return
    last = candidates[-1]
    if _read_orange_rows(layout, rows, candidates, numeric):
        return
    layout.header = max((index for index in candidates if index >= last - 1), key=merit)
    layout.names = names(layout.header)
    layout.start = last + 1
    while layout.start < len(rows) and all(_RULE.fullmatch(cell) for cell in rows[layout.start]):
        layout.start += 1


def _comes_again(cells: list[str], data: list[list[str]]) -> bool:
    """Return whether each cell of a row is also in its column of other rows, as 5more is in a column of doors."""
    others = [row for row in data if row != cells and len(row) == len(cells)]
    return all(any(row[at] == cell and _has_numbers(row, 1) for row in others) for at, cell in enumerate(cells))


def _has_known_class(cells: list[str], data: list[list[str]], numeric: set[int]) -> bool:
    """Return whether a row without numbers is spoilt data, since its other cells repeat what the data hold."""
    known = {(at, cell) for row in data if _has_numbers(row, 1) for at, cell in enumerate(row)}
    others = [(at, cell) for at, cell in enumerate(cells) if at not in numeric and cell.strip()]
    return bool(others) and known.issuperset(others)


def _read_orange_rows(layout: RowLayout, rows: list[list[str]], candidates: list[int], numeric: list[int]) -> bool:
    """Read Orange's rows of names, types and flags into the layout, and return whether they are there."""
    for header in candidates:
        types = [cell.strip().lower() for cell in rows[header + 1]]
        kinds = [types[at] for at in numeric if at < len(types)]
        if {"continuous", "c"} & set(kinds) and all(kind in _ORANGE_TYPES or " " in kind or not kind for kind in kinds):
            break
    else:
        return False
    _read_orange_flags(layout, rows, header)
    return True


def _read_orange_flags(layout: RowLayout, rows: list[list[str]], header: int) -> None:
    """Take the names from this row, pass the row of types, and read the row of flags if there is one."""
    layout.header, layout.names, layout.start = header, rows[header], header + 2
    flags = [cell.strip().lower() for cell in rows[header + 2]] if header + 2 < len(rows) else ["none"]
    if all(_ORANGE_FLAG.fullmatch(flag) for flag in flags):
        layout.start += 1
        classes = [at for at, flag in enumerate(flags) if {"class", "c"} & set(flag.split())]
        layout.label = classes[0] if len(classes) == 1 else None
        layout.ignored = {at for at, flag in enumerate(flags) if {"meta", "m", "ignore", "i"} & set(flag.split())}
    layout.declarations = set(range(header + 1, layout.start))


def _read_orange_prefixes(layout: RowLayout) -> None:
    """Read the flags that Orange's one-row header puts before a name, as in cD#species."""
    for at, name in enumerate(layout.names):
        if found := _ORANGE_PREFIX.fullmatch(name):
            layout.names[at] = found[2]
            if found[1][0] == "c":
                layout.label = at
            elif found[1][0] in "mi":
                layout.ignored.add(at)


def _align_names(layout: RowLayout, head: list[Row], body: list[list[str]], delimiter: str) -> None:
    """Deal with a header that is not as long as the rows."""
    count = len(layout.names)
    if not delimiter or layout.header is None or count == layout.needed:
        return
    firsts = [cells[0].strip() for cells in body]
    row_names = len(set(firsts)) == len(firsts) and all(cell.isdigit() or is_text(cell) for cell in firsts)
    if delimiter == "," and all(map(str.isdecimal, firsts)):
        # Unless they rise, they may be the whole parts of numbers with decimal commas.
        row_names = row_names and firsts == sorted(firsts, key=float)
    if count == layout.needed - 1 and row_names:
        layout.names = ["", *layout.names]  # R gives its row names no heading
    elif delimiter == "," and count < layout.needed and not is_comment(head[layout.header][1]):
        raise FileProblem(
            f"Line {head[layout.header][0]:,} names {count} columns, but the rows have {layout.needed} values. "
            "If the numbers contain commas, separate the columns with semicolons."
        )
    elif delimiter == " " or count < layout.needed - 1:
        layout.header, layout.names = None, []  # a title, or names that cannot be told apart
