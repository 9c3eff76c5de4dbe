"""This module opens a Python file for editing. Simply opening one would run it on Windows, and may on macOS."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices


def open_in_editor(path: Path) -> bool:
    """Open the file, and return whether an editor could be started."""
    if sys.platform == "win32":
        try:
            os.startfile(path, "edit")
        except OSError:
            return _start("notepad.exe", str(path))
        return True
    if sys.platform == "darwin":
        return _start("/usr/bin/open", "-t", os.fspath(path))
    return QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _start(program: str, *arguments: str) -> bool:
    return bool(QProcess.startDetached(program, list(arguments))[0])
