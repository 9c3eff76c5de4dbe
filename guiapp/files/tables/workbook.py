"""Excel and OpenDocument workbooks."""

import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from guiapp.files.problems import FileProblem, Unclear, quoted
from guiapp.files.tables.limits import HEAD_ROWS, MAX_ROWS, MAX_SHEET_CELLS, check_size, too_many_rows
from guiapp.files.tables.other_kinds import refuse_by_members
from guiapp.files.tables.source import Row, Source
from guiapp.model.progress import checkpoint

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = "The file is damaged, or is not an Excel or OpenDocument workbook."
_TOO_WIDE = (
    f"A sheet spans more than {MAX_SHEET_CELLS:,} cells, which is the limit. Is there a stray cell far from the table?"
)


class OpenedSheet(NamedTuple):
    source: Source
    name: str
    all_names: tuple[str, ...]
    tables: tuple[str, ...]  # the sheets that could have been meant


@contextmanager
def open_sheet(path: Path, wanted: str | int | None, zipped: bool) -> Iterator[OpenedSheet]:
    if zipped:
        _check_archive(path)
    with tempfile.TemporaryFile() as dump:
        _run_dump(path, wanted, dump)
        dump.seek(0)
        about = json.loads(dump.readline())
        match about.get("fault"):
            case "password":
                raise FileProblem("The workbook is protected by a password. Save a copy without one.")
            case "no such sheet":
                raise Unclear(f"The workbook has no sheet {quoted(wanted)}.", about["sheets"], "sheet")
            case "too wide":
                raise FileProblem(_TOO_WIDE)
            case "too long":
                raise too_many_rows()
        yield OpenedSheet(
            Source(_rows(dump, about["rows"])), about["sheet"], tuple(about["sheets"]), tuple(about["tables"])
        )


def _check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            names = archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        raise FileProblem(_DAMAGED) from None
    refuse_by_members(names)
    check_size(size, "Unpacked, the workbook")


def _run_dump(path: Path, wanted: str | int | None, dump: IO[bytes]) -> None:
    script = Path(__file__).with_name("sheet_dump.py")
    sheet = json.dumps(None if wanted is None else str(wanted))
    command = [sys.executable, "-P", str(script), str(path), str(MAX_ROWS + HEAD_ROWS), str(MAX_SHEET_CELLS), sheet]
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=dump, stderr=errors, creationflags=no_console) as job,
    ):
        try:
            while job.returncode is None:
                checkpoint()
                with suppress(subprocess.TimeoutExpired):
                    job.wait(0.01)
        finally:
            job.kill()
        if job.returncode:
            errors.seek(0)
            report = errors.read()
            if b"ModuleNotFoundError" in report:
                raise FileProblem("Workbooks cannot be read with this Python on this computer. Save the sheet as CSV.")
            if b"No space left" in report:
                raise FileProblem("The disk is too full to unpack the workbook.")
            too_wide = any(sign in report for sign in (b"Cell limit", b"memory allocation", b"MemoryError"))
            raise FileProblem(_TOO_WIDE if too_wide else _DAMAGED)


def _rows(dump: IO[bytes], count: int) -> Iterator[Row]:
    for line in dump:
        batch = json.loads(line)
        checkpoint(min(batch[0][0] / count, 1.0))
        yield from map(tuple, batch)
