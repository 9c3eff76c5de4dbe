"""A script that prints one sheet of a workbook as lines of JSON: sheet_dump.py FILE MAX_ROWS MAX_CELLS SHEET_AS_JSON.

calamine lays a sheet out as a full rectangle, aborts the process when that does not fit in memory, and cannot be
interrupted. So it runs in a process of its own, which imports nothing of the product and starts at once.
It ends when its input is closed, which the system does however the parent ends.

The first line is an object with "sheets" and either "sheet", "tables" and "rows", or "fault". Lists of rows follow.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Thread

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

MEMORY = 1_500_000_000


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if sheet.height:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if cells.count("") < len(cells):
                yield line, list(map(_text, cells))


def _holds_table(sheet: CalamineSheet) -> bool:
    """Return whether two of the first rows hold two numbers each."""
    counts = (
        sum(cell.strip(" +-−%").replace(".", "").replace(",", "").isdigit() for cell in cells)
        for _, cells in islice(_rows(sheet), 200)
    )
    return sum(count >= 2 for count in counts) >= 2


def _find(names: list[str], wanted: str) -> str | None:
    matches = [name for name in names if name == wanted]
    matches += [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    matches += [name for position, name in enumerate(names, 1) if str(position) == wanted]
    return matches[0] if matches else None


def dump(path: str, max_rows: int, max_cells: int, wanted: str | None) -> Iterator[object]:
    try:
        with Path(path).open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        yield {"sheets": [], "fault": "password"}
        return
    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    names = [about.name for about in sheets]
    if wanted is None:
        candidates = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible] or names
    elif (found := _find(names, wanted)) is not None:
        candidates = [found]
    else:
        yield {"sheets": names, "fault": "no such sheet"}
        return

    chosen: CalamineSheet | None = None
    tables: list[str] = []
    for name in candidates:
        sheet = book.get_sheet_by_name(name)
        if sheet.height * sheet.width > max_cells:
            yield {"sheets": names, "fault": "too wide"}
            return
        if _holds_table(sheet):
            tables.append(name)
        if chosen is None or tables == [name] or (not chosen.height and sheet.height):
            chosen = sheet
    if chosen is None:
        raise ValueError("the workbook has no worksheets")
    if chosen.height > max_rows and sum(cells.count("") < len(cells) for cells in chosen.iter_rows()) > max_rows:
        yield {"sheets": names, "fault": "too long"}
        return
    yield {"sheets": names, "sheet": chosen.name, "tables": tables, "rows": chosen.end[0] + 1 if chosen.end else 0}
    rows = _rows(chosen)
    while batch := list(islice(rows, 20_000 // (chosen.width + 1) + 1)):
        yield batch


def _end_with_parent() -> None:
    """Wait until the input is closed, and then end this process. calamine lets other threads run while it reads."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower limit is already in force, or the system has none
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for item in dump(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), json.loads(sys.argv[4])):
        print(json.dumps(item))
