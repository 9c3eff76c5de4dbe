"""Finds the notice of everything in a download. The build stops if some file has none."""

import json
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from guiapp.files.notices import notices, package_notice, packages, section

PYTHON = Path(sys.base_prefix).resolve()
COMMON_LICENCES = Path("/usr/share/common-licenses")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> str:
    (licence, *_) = (*Path(sysconfig.get_path("stdlib")).glob("LICENSE*.txt"), *PYTHON.glob("LICENSE*.txt"))
    return section(f"Python {platform.python_version()}", _read(licence))


def _from_wheels(unclaimed: set[Path]) -> Iterable[str]:
    listed = {package.name for package in packages()}
    for package in metadata.distributions():
        own = unclaimed & {Path(file.locate()).resolve() for file in package.files or ()}
        unclaimed -= own
        # PyInstaller's own code starts the program.
        if (own or package.name.startswith("pyinstaller")) and package.name not in listed:
            yield package_notice(package)


def _from_conda(unclaimed: set[Path]) -> Iterable[str]:
    for record in sorted(PYTHON.glob("conda-meta/*.json")):
        package = json.loads(_read(record))
        if own := unclaimed & {PYTHON / file for file in package["files"]}:
            unclaimed -= own
            texts = sorted(Path(package["extracted_package_dir"]).glob("info/licenses/**/*"))
            texts = [text for text in texts if text.is_file() and text.suffix.lower() not in (".rtf", ".docx")]
            yield section(
                f"{package['name']} {package['version']}", "\n".join([package["license"], *map(_read, texts)])
            )


def _from_debian(unclaimed: set[Path]) -> Iterable[str]:
    names = set()
    for path in sorted(unclaimed) if shutil.which("dpkg") else ():
        # dpkg knows some files under /lib, which is a link to /usr/lib.
        pattern = "*" + str(path).removeprefix("/usr")
        if owner := subprocess.run(["dpkg", "--search", pattern], capture_output=True, text=True).stdout:
            names.add(owner.partition(":")[0])
            unclaimed.remove(path)
    texts = {name: _read(Path("/usr/share/doc", name, "copyright")) for name in sorted(names)}
    texts |= {
        path.name: _read(path)
        for path in sorted(COMMON_LICENCES.glob("*"))
        if any(str(path) in text for text in texts.values())
    }
    return [section(name, text) for name, text in texts.items()]


def all_notices(sources: list[Path]) -> str:
    """Return the program's own notices, then those of Python and of whatever else these files come from."""
    unclaimed = {path.resolve() for path in sources}
    parts = [notices(), _python(), *_from_wheels(unclaimed), *_from_conda(unclaimed)]
    unclaimed = {path for path in unclaimed if path.suffix != ".py" or not path.is_relative_to(PYTHON)}
    parts += _from_debian(unclaimed)
    if unknown := sorted(str(path) for path in unclaimed if not path.is_relative_to(PYTHON)):
        raise SystemExit("No licence was found for these files:\n" + "\n".join(unknown))
    return "".join(parts)
