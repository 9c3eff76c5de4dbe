"""Opens a file or pasted text, and hands it to the reader of its format."""

import io
from collections.abc import Callable, Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from guiapp.files.problems import FileProblem, Unclear, quoted
from guiapp.files.storage.disk import need_file, reading
from guiapp.files.tables import declared
from guiapp.files.tables.delimited import delimited
from guiapp.files.tables.limits import HEAD_ROWS, MAX_LINE_LENGTH, MAX_LINES, MAX_ROWS, check_size, too_many_rows
from guiapp.files.tables.other_kinds import SIGNATURE_BYTES, refuse_by_signature
from guiapp.files.tables.source import Source
from guiapp.files.tables.table import Table, build_table
from guiapp.files.tables.workbook import OLD_EXCEL, ZIP, open_sheet
from guiapp.model.progress import checkpoint

# For menus and file dialogs only: any encoding that Python knows will do, and content alone decides the format.
ENCODINGS = (
    "utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1254", "windows-1255",
    "windows-1256", "mac-roman", "gb18030", "big5", "shift_jis", "euc-kr",
)  # fmt: skip
SUFFIXES = (
    ".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".tr", ".te", ".arff", ".libsvm", ".svm",
    ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods",
)  # fmt: skip
_DETECTED_BYTES = 32_000_000  # as much as chardet can examine without stalling the window
_SURE = 0.02  # chardet's confidence is about 0.01 when it has nothing to go on
_USUAL_ENCODING = "windows-1252"  # Excel writes it in Western Europe and the Americas.
_NOT_IN_USUAL_ENCODING = b"\x81\x8d\x8f\x90\x9d"


def read_table(
    path: str | PathLike[str], sheet: str | int | None = None, encoding: str | None = None, header: bool | None = None
) -> Table:
    """Return the table in a file. `sheet` is a name or a position from 1; `encoding` overrides the detected one.

    `header` says whether a first row that holds numbers names the columns.
    """
    path = Path(path)
    try:
        with reading(path):
            need_file(path)
            check_size(path.stat().st_size)
            with path.open("rb") as file:
                signature = file.read(SIGNATURE_BYTES)
            refuse_by_signature(signature)
            if signature.startswith((ZIP, OLD_EXCEL)):
                return _from_workbook(path, sheet, signature.startswith(ZIP), header)
            return _from_bytes(path.read_bytes(), encoding, header)
    except MemoryError:
        raise FileProblem(f"There is not enough memory to read {quoted(path.name)}.") from None


def read_text(pasted: str, header: bool | None = None) -> Table:
    """Return the table in some text, such as cells copied from a spreadsheet."""
    check_size(len(pasted), "The text")
    table = _from_bytes(pasted.encode(errors="replace"), "utf-8", header)
    table.encoding = None
    return table


def _from_workbook(path: Path, wanted: str | int | None, zipped: bool, header: bool | None) -> Table:
    with open_sheet(path, wanted, zipped) as sheet:
        table = build_table(sheet.source, header)
    table.sheet, table.sheets = sheet.name, sheet.all_names
    table.rival_sheets = sheet.tables if len(sheet.tables) > 1 else ()
    if wanted is None and len(sheet.all_names) > 1:
        table.notes.insert(0, f"Read the sheet {quoted(sheet.name)}.")
    return _surveyed(table)


def _from_bytes(data: bytes, encoding: str | None, header: bool | None) -> Table:
    import chardet

    _refuse_long_file(data)
    unsure = False
    if not encoding:
        web = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(data, encoding_era=web, max_bytes=_DETECTED_BYTES, prefer_superset=True)
        encoding, unsure = found["encoding"], found["confidence"] < _SURE
    if encoding is None:
        raise FileProblem("The file is neither text nor a workbook.")
    if unsure and not any(byte in data for byte in _NOT_IN_USUAL_ENCODING):
        encoding = _USUAL_ENCODING
    lines = chain.from_iterable(_line_batches(data, encoding))
    head = list(islice(lines, 2 * HEAD_ROWS))
    if not any(map(str.strip, head)):
        head += islice(lines, MAX_LINES)
        if not any(map(str.strip, head)):
            raise FileProblem("The table is empty.")
    head[0] = head[0].lstrip("\ufeff")
    table = build_table(_reader(head)(head, chain(head, lines)), header)
    table.encoding, table.encoding_unsure = encoding.lower(), unsure
    table.is_ascii = table.encoding == _USUAL_ENCODING and data.isascii()
    return _surveyed(table)


def _refuse_long_file(data: bytes) -> None:
    """Count the lines that hold a digit, which is far quicker than reading them. Quoted cells may span lines."""
    digits = bytes.maketrans(b"123456789", b"0" * 9)
    others = bytes(set(range(256)) - set(b'0123456789\n"'))
    count, step = 0, 2_000_000
    for start in range(0, len(data), step):
        checkpoint(0.0)
        piece = data[start : start + step].translate(digits, others)
        if b'"' in piece:
            return
        count += piece.count(b"0\n")
        if count > MAX_ROWS + HEAD_ROWS:
            raise too_many_rows()


def _line_batches(data: bytes, encoding: str) -> Iterator[list[str]]:
    stream, count = io.BytesIO(data), 0
    try:
        text = io.TextIOWrapper(stream, encoding)
    except (LookupError, ValueError):
        raise Unclear(f"There is no encoding {quoted(encoding)}.", ENCODINGS, "encoding") from None
    while True:
        checkpoint(stream.tell() / (len(data) or 1))
        try:
            batch = text.readlines(50_000)
        except UnicodeError:
            raise Unclear(f"The file is not text in the encoding {encoding}.", ENCODINGS, "encoding") from None
        if not batch:
            return
        count += len(batch)
        if count > MAX_LINES:
            raise too_many_rows()
        if len(batch[-1]) > MAX_LINE_LENGTH:  # a line that long ends its batch
            raise FileProblem(f"Line {count:,} is longer than the limit of {MAX_LINE_LENGTH:,} characters.")
        yield batch


def _reader(head: list[str]) -> Callable[[list[str], Iterator[str]], Source]:
    if declared.is_exported(head):
        return declared.exported
    start = "".join(line[:200].strip() for line in head[:5]).lower()
    if start.startswith(("<?xml", "<!doctype", "<html", "<table")):
        raise FileProblem("The file is a web page or XML, not a table. Save the table as CSV.")
    if start.startswith(('{"', "[{", "[[")):
        raise FileProblem("The file is JSON, not a table. Save the table as CSV.")
    return declared.arff if declared.is_arff(head) else declared.libsvm if declared.is_libsvm(head) else delimited


def _surveyed(table: Table) -> Table:
    """Work out now what a dialog shows of each column, so that it need not wait later."""
    for column in table.columns:
        checkpoint(1.0)
        _ = column.numeric, column.classes
    return table
