"""This module lists the files last opened or saved. A damaged or unwritable list only means an empty one."""

import json
from contextlib import suppress
from pathlib import Path

from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.places import home_folder, own_path

MOST_RECENT = 10


def recent_files() -> list[Path]:
    try:
        return [Path(name) for name in json.loads(own_path("recent.json").read_bytes())[:MOST_RECENT]]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return []


def set_recent(paths: list[Path]) -> None:
    with suppress(OSError, FileProblem):
        home_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(own_path("recent.json"), json.dumps(list(map(str, paths[:MOST_RECENT]))).encode())


def note_recent(path: Path) -> None:
    path = path.absolute()
    set_recent([path, *(other for other in recent_files() if other != path)])
