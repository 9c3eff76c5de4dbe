"""Builds the download for this system, and prints its path. Run it with `python run.py bundle`."""

import platform
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import PyInstaller.__main__

from guiapp import __version__
from guiapp.files.notices import BUNDLED

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bundle"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
LARGEST = 200_000_000


def draw_icon(path: Path) -> None:
    import guiapp.ui  # noqa: F401, I001  (it prepares Windows for Qt)
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(files("guiapp_resources") / "icon.svg")).render(painter)
    image.save(str(path))


def pack(folder: Path) -> Path:
    """Pack the folder in the format that this system opens with a double click, keeping links and permissions."""
    machine = platform.machine().lower().replace("amd64", "x86_64")
    stem = ROOT / "dist" / f"overfit-lab-{__version__}-{SYSTEM}-{machine}"
    stem.parent.mkdir(exist_ok=True)
    for old in stem.parent.glob(f"overfit-lab-*-{SYSTEM}-{machine}.*"):
        old.unlink()
    if SYSTEM == "macos":
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, f"{stem}.zip"], check=True)
        return Path(f"{stem}.zip")
    return Path(shutil.make_archive(str(stem), "zip" if SYSTEM == "windows" else "gztar", folder.parent, folder.name))


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    draw_icon(WORK / "icon.png")
    spec, made = ROOT / "bundle" / "overfit-lab.spec", WORK / "made"
    PyInstaller.__main__.run([str(spec), f"--workpath={WORK}", f"--distpath={made}", "--log-level=WARN"])
    folder = made / "overfit-lab"
    if SYSTEM == "windows":
        # A terminal prefers .com to .exe, so typing overfit-lab runs the program that prints and is waited for.
        (folder / "console.exe").rename(folder / "overfit-lab.com")
    elif SYSTEM == "macos":
        shutil.rmtree(folder)
        folder.mkdir()
        (made / "Overfit Lab.app").rename(folder / "Overfit Lab.app")
    shutil.copyfile(WORK / BUNDLED, folder / BUNDLED)
    shutil.copyfile(ROOT / "LICENSE", folder / "LICENSE.txt")
    archive = pack(folder)
    size = archive.stat().st_size
    if size > LARGEST:
        sys.exit(f"{archive} has {size / 1e6:.0f} MB, and the limit is {LARGEST / 1e6:.0f} MB.")
    print(f"The download has {size / 1e6:.0f} MB.\n{archive}")


if __name__ == "__main__":
    main()
