"""Formats that declare their columns: exported points, ARFF, its relative KEEL, and LIBSVM."""

import csv
import re
from collections.abc import Iterator

from guiapp.files.problems import FileProblem, quoted
from guiapp.files.tables.cells import folded
from guiapp.files.tables.delimited import dialect, split_rows
from guiapp.files.tables.source import Row, Source
from guiapp.files.tables.writing import LABEL_HEADER

_ATTRIBUTE = re.compile(r"""(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s{]+))\s*(.*)""")
_ARFF_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ARFF_SPECIAL = re.compile(r"""['"%{]""")
_ARFF_WEIGHT = re.compile(r"\{[^{}]*\}")
_NOT_FEATURES = ("qid", "sid", "cost")
_LIBSVM_ROW = re.compile(r"[^\s:,;]+(?:\s+(?:\d{1,9}|qid|sid|cost):[^\s:]+)*")


def is_exported(head: list[str]) -> bool:
    try:
        names = next(csv.reader(head[:10]))
    except csv.Error:
        return False
    return any(LABEL_HEADER.fullmatch(name) for name in names[2:])


def exported(head: list[str], lines: Iterator[str]) -> Source:
    return Source(split_rows(lines, ",", '"'), ",")


def is_arff(head: list[str]) -> bool:
    return any(line.lstrip().lower().startswith(("@relation", "@attribute")) for line in head)


def arff(head: list[str], lines: Iterator[str]) -> Source:
    """Read an ARFF file's declarations from `lines`, as far as @data. `head` is a copy of the file's first lines."""
    names: list[str] = []
    last_is_nominal = False
    output = ""
    for number, line in enumerate(lines, 1):
        keyword, rest, *_ = *line.strip().split(maxsplit=1), "", ""
        keyword = keyword.lower().partition("%")[0]  # A % starts a comment.
        if keyword == "@data":
            break
        if keyword == "@attribute":
            if not (found := _ATTRIBUTE.match(rest)):
                raise FileProblem(f"The attribute on line {number:,} has no name.")
            single_quoted, double_quoted, bare, kind = found.groups("")
            names.append(_unescaped(single_quoted or double_quoted) or bare)
            last_is_nominal = kind.startswith("{")
        elif keyword in ("@output", "@outputs"):
            output = rest.partition("%")[0].strip()
    else:
        raise FileProblem("The file starts as ARFF but has no @data line.")
    if not names:
        raise FileProblem("The file starts as ARFF but has no @attribute lines.")

    # The label is the declared output or, failing that, a last attribute that lists its values.
    keys = [folded(name) for name in names]
    label: int | None = None
    if output and folded(output) in keys:
        label = keys.index(folded(output))
    elif last_is_nominal:
        label = len(names) - 1

    # The delimiter is a comma, unless the first row has none outside its quotes and comments.
    unquoted = (re.sub(rf"{_ARFF_QUOTED}|%.*", "", line).strip() for line in head[number:])
    rows = [row for row in unquoted if row]
    delimiter = dialect(rows)[0] if rows and "," not in rows[0] else ","
    notes: list[str] = []
    return Source(_arff_rows(lines, number + 1, delimiter, notes), delimiter, names, label, notes)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: {"n": "\n", "t": "\t", "r": "\r"}.get(found[1], found[1]), text)


def _arff_rows(lines: Iterator[str], start: int, delimiter: str, notes: list[str]) -> Iterator[Row]:
    """Yield the rows of an ARFF file.

    Either quote may enclose a value, % starts a comment, and a last value in braces is the row's weight.
    """
    gap = r"\s+" if delimiter == " " else re.escape(delimiter)
    bare = r"[^\s%{]*" if delimiter == " " else rf"[^{gap}%{{]*"
    value = re.compile(rf" *(?:({_ARFF_QUOTED})(?: *(?={gap}|[%{{]|$))|({bare}))({gap})?")
    for number, line in enumerate(lines, start):
        text = line.strip()
        if not _ARFF_SPECIAL.search(text):
            yield number, text.split(None if delimiter == " " else delimiter)
            continue
        if text.startswith("{"):
            raise FileProblem(f"Line {number:,} is sparse ARFF. Save the file with every value written out.")
        cells, at = [], 0
        while found := value.match(text, at):
            at = found.end()
            if found[1] or found[2] or found[3]:
                cells.append(_unescaped(found[1][1:-1]) if found[1] else found[2].strip())
            if not found[3]:
                break
        if _ARFF_WEIGHT.match(text, at):
            notes[:] = ["The file gives weights to its rows. They are not used: every row counts once."]
        elif text[at : at + 1] == "{":
            cells.append(text[at:])
        yield number, cells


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
            if feature in _NOT_FEATURES:
                continue
            if feature not in values:
                raise FileProblem(f"Line {number:,} holds {quoted(word)}, but LIBSVM files must have two features.")
            values[feature] = value
        yield number, [words[0], *values.values()]
