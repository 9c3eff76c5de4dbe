"""Each step of the try-out gets its own folder and programs from here."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driving import ROOT, Program, Window, wait_for

TABLE = "süße früchte.csv"

_TABS = """
import sys
from PySide6.QtWidgets import QApplication
from guiapp.ui.application import open_window

window = open_window()
window.activateWindow()
for presses in range(1, 200):
    QApplication.processEvents()
    window.focusNextPrevChild(True)
    if window.focusWidget().objectName() == sys.argv[1]:
        print(presses)
        break
window.close()
"""


class Trial:
    """A trial is a fresh folder with a table in it, and the programs that run there."""

    def __init__(self, unpacked: Path, folder: Path) -> None:
        self.folder, self.unpacked = folder, unpacked
        folder.mkdir()
        rows = ((i * 37 % 101, i * 53 % 97, i % 7 == 0) for i in range(300))
        lines = (f"{x},{y},{'yes' if (x + y > 100) != flipped else 'no'}\n" for x, y, flipped in rows)
        (folder / TABLE).write_text("größe,ε,sweet\n" + "".join(lines), encoding="utf-8")

        for_windows = (unpacked / "overfit-lab.exe").exists()
        self.under_wine = for_windows and sys.platform == "linux"
        wine = [shutil.which("wine") or "wine"] if self.under_wine else []
        full = os.environ | {"OVERFIT_LAB_HOME": "home"}
        bare = {name: value for name, value in full.items() if not name.startswith(("PYTHON", "QT_", "WINEPATH"))}
        if not self.under_wine:  # Wine has a path of its own, with no Python on it
            bare["PATH"] = ""

        def program(command: Path, window_command: Path, environment: dict[str, str]) -> Program:
            return Program([*wine, str(command)], [*wine, str(window_command)], folder, environment)

        if for_windows:
            scripts = ROOT / "build/venv/Scripts"
            self.download = program(unpacked / "overfit-lab.com", unpacked / "overfit-lab.exe", bare)
        else:
            scripts = ROOT / "build/venv/bin"
            programs = unpacked / "Overfit Lab.app/Contents/MacOS" if sys.platform == "darwin" else unpacked
            path = programs / "overfit-lab"
            self.download = program(path, path, bare)
        end = ".exe" if for_windows else ""
        self.installed = program(scripts / f"overfit-lab{end}", scripts / f"overfit-lab-window{end}", full)
        self.python = program(scripts / f"python{end}", scripts, full)

    @contextmanager
    def scaled(self, percent: int) -> Iterator[None]:
        """Scale the window. Under Wine this sets the display's own scaling, as a laptop has it."""

        def scale(percent: int) -> None:
            if self.under_wine:
                dots = ["/v", "LogPixels", "/t", "REG_DWORD", "/d", str(96 * percent // 100), "/f"]
                command = ["wine", "reg", "add", r"HKCU\Control Panel\Desktop", *dots]
                subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            else:
                self.download.environment["QT_SCALE_FACTOR"] = str(percent / 100)

        scale(percent)
        try:
            yield
        finally:
            scale(100)

    def same_fit(self, *options: str) -> dict[str, object]:
        ours, theirs = (json.loads(each.run("fit", *options, "--json")) for each in (self.download, self.installed))
        assert ours == theirs, f"{options}: {ours} differs from {theirs}"
        return ours

    def save(self, window: Window, name: str, *keys: str) -> None:
        """Press the keys, and wait until they have written the file."""
        path = self.folder / name
        before = path.read_bytes()
        window.keys(*keys)
        wait_for(f"{name} to be saved", lambda: path.read_bytes() != before)

    def tabs_to(self, name: str) -> list[str]:
        """Return the keys that reach the named control in the first window of the installed program."""
        return ["Tab"] * int(self.python.run("-c", _TABS, name))
