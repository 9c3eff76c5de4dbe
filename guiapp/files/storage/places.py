"""This module says where the program keeps its own files."""

import getpass
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from guiapp.files.problems import FileProblem, cause_of


def home_folder() -> Path:
    """Return the folder for preferences, autosaves and lesson progress. It may not exist yet."""
    return Path(os.environ.get("OVERFIT_LAB_HOME") or platformdirs.user_data_dir("overfit-lab", appauthor=False))


def own_path(name: str) -> Path:
    """Return a path in the home folder. If another system user has taken the name, this user's name is added."""
    path = home_folder() / name
    with suppress(OSError, KeyError, ImportError, ValueError):  # the system may have no name for this user
        own = path.with_stem(f"{path.stem}-{getpass.getuser()}")
        if own.exists() or _is_taken(path):
            return own
    return path


def make_private(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileProblem(f"{folder} cannot be made: {cause_of(error)}.") from None


def _is_taken(path: Path) -> bool:
    try:
        if path.is_dir():
            next(path.iterdir(), None)  # on Windows, `access` does not see who may enter a folder
        return path.exists() and not os.access(path, os.R_OK | os.W_OK)
    except OSError as error:
        return isinstance(error, PermissionError)
