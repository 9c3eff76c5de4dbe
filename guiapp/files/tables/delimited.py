"""Splits lines of text into cells at commas, semicolons, tabs, bars or runs of spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median_high

from guiapp.files.problems import FileProblem
from guiapp.files.tables.cells import is_number
from guiapp.files.tables.source import Row, Source

DELIMITERS = "\t;,|， "
_PIECE = re.compile(r"[^\s;,|][^\t;,|]*")
_SINGLE_QUOTED = re.compile(r"(?:^|[\t;,|]) *'[^']*' *(?:[\t;,|]|$)")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


def delimited(head: list[str], lines: Iterable[str]) -> Source:
    delimiter, quote = dialect(head)
    return Source(split_rows(lines, delimiter, quote), delimiter)


def dialect(head: list[str]) -> tuple[str, str]:
    """Return the delimiter and the quote, judged on the last of the first lines, which are past any title."""
    filled = [line for line in head if line.strip()]
    data = [line for line in filled if any(map(str.isdigit, line)) and not line.startswith("#")] or filled
    sample = [line.rstrip("\n")[:500] + "\n" for line in data[-30:]]
    quote = "'" if any(map(_SINGLE_QUOTED.search, sample)) and not any('"' in line for line in head) else '"'
    return max(DELIMITERS, key=lambda delimiter: _merit(sample, delimiter, quote)), quote


def _merit(sample: list[str], delimiter: str, quote: str) -> tuple[int, bool, int]:
    """Rate a delimiter: first by two numbers a row, then by rows of one length, then by little other text."""
    rows = [
        _words(line) if delimiter == " " else next(csv.reader([line], delimiter=delimiter, quotechar=quote), [])
        for line in sample
    ]
    numbers = [sum(map(is_number, row)) for row in rows]
    most = min(max(numbers), 2)
    best = [(row, count) for row, count in zip(rows, numbers, strict=True) if count >= most]
    if not most:
        return 0, all(len(row) > 1 for row in rows), 0
    regular = Counter(len(row) for row, _ in best).most_common(1)[0][1] >= 0.8 * len(best)
    others = median_high(sum(len(_PIECE.findall(cell)) for cell in row if not is_number(cell)) for row, _ in best)
    return most if 4 * len(best) >= len(rows) else most - 1, regular or delimiter in ";,|", -others


def _words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or inside.replace('""', '"') for inside, bare in _WORD.findall(line)]


def split_rows(lines: Iterable[str], delimiter: str, quote: str) -> Iterator[Row]:
    if delimiter == " ":
        yield from enumerate(map(_words, lines), 1)
        return
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            following = reader.line_num + 1
            if following > line + 1 and any(_holds_rows(cell, delimiter) for cell in cells):
                raise FileProblem(f"The quotation mark on line {line:,} is not closed, so it swallows later rows.")
            yield line, cells
            line = following
    except csv.Error:
        raise FileProblem(f"Line {line:,} has a cell that never ends. Is a quotation mark left open?") from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    return any(delimiter in line and any(map(is_number, line.split(delimiter))) for line in cell.split("\n")[1:])
