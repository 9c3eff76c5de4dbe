"""Formats that declare their columns: exported points, ARFF, its relative KEEL, and LIBSVM."""

import csv
import re
from collections.abc import Iterator

from guiapp.files.problems import FileProblem, quoted
from guiapp.files.tables.cells import folded
from guiapp.files.tables.delimited import dialect, split_rows
from guiapp.files.tables.source import Row, Source
from guiapp.files.tables.writing import LABEL_HEADER

_ATTRIBUTE = re.compile(r"""(?:'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^\s{]+))\s*(.*)""")
_LIBSVM_ROW = re.compile(r"[^\s:,;]+(?:\s+\d{1,9}:[^\s:]+)*")


def is_exported(head: list[str]) -> bool:
    try:
        names = next(csv.reader(head[:10]))
    except csv.Error:
        return False
    return len(names) > 2 and LABEL_HEADER.fullmatch(names[2]) is not None


def exported(head: list[str], lines: Iterator[str]) -> Source:
    return Source(split_rows(lines, ",", '"'), ",")


def is_arff(head: list[str]) -> bool:
    return any(line.lstrip().lower().startswith(("@relation", "@attribute")) for line in head)


def arff(head: list[str], lines: Iterator[str]) -> Source:
    names: list[str] = []
    nominal: list[int] = []
    outputs = ""
    for number, line in enumerate(lines, 1):
        keyword, rest, *_ = *line.strip().split(maxsplit=1), "", ""
        keyword = keyword.lower()
        if keyword == "@data":
            break
        if keyword == "@attribute":
            if not (found := _ATTRIBUTE.match(rest)):
                raise FileProblem(f"The attribute on line {number:,} has no name.")
            if found[4].startswith("{"):
                nominal.append(len(names))
            names.append(re.sub(r"\\(.)", r"\1", found[1] or "") or found[2] or found[3] or "")
        elif keyword in ("@output", "@outputs"):
            outputs = rest
    else:
        raise FileProblem("The file starts as ARFF but has no @data line.")
    if not names:
        raise FileProblem("The file starts as ARFF but has no @attribute lines.")

    keys = [folded(name) for name in names]
    label: int | None
    if outputs and folded(outputs) in keys:
        label = keys.index(folded(outputs))
    else:
        label = nominal[-1] if nominal and nominal[-1] == len(names) - 1 else None
    data = [line for line in head[number:] if line.strip() and not line.lstrip().startswith("%")]
    delimiter = dialect(data)[0] if data and "," not in data[0] else ","
    quote = '"' if any(re.search(r'(^|,)\s*"', line) for line in data) else "'"
    rows = split_rows(_dense_lines(lines, number + 1), delimiter, quote, "\\", number + 1)
    return Source(rows, delimiter, names, label)


def _dense_lines(lines: Iterator[str], start: int) -> Iterator[str]:
    for number, line in enumerate(lines, start):
        first = line.lstrip()[:1]
        if first == "{":
            raise FileProblem(f"Line {number:,} is sparse ARFF. Save the file with every value written out.")
        yield "" if first == "%" else line


def _uncommented(line: str) -> str:
    return line.partition("#")[0].strip()


def is_libsvm(head: list[str]) -> bool:
    rows = [text for line in head if (text := _uncommented(line))]
    fitting = [row for row in rows if _LIBSVM_ROW.fullmatch(row)]
    return 2 * len(fitting) > len(rows) and any(re.search(r"\s[012]:", row) for row in fitting)


def libsvm(head: list[str], lines: Iterator[str]) -> Source:
    from_zero = any(re.search(r"\s0:", _uncommented(line)) for line in head)
    features = ("0", "1") if from_zero else ("1", "2")
    return Source(_libsvm_rows(lines, features), names=["label", *(f"feature {n}" for n in features)], label=0)


def _libsvm_rows(lines: Iterator[str], features: tuple[str, str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not (words := _uncommented(line).split()):
            continue
        values = dict.fromkeys(features, "0")  # the format leaves zeros out
        for word in words[1:]:
            feature, _, value = word.partition(":")
            if feature not in values:
                raise FileProblem(f"Line {number:,} holds {quoted(word)}, but LIBSVM files must have two features.")
            values[feature] = value
        yield number, [words[0], *values.values()]
