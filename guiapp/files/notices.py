"""The licences of the program and of all that it is built on."""

import re
from importlib import metadata
from importlib.resources import files
from pathlib import Path

BUNDLED = "NOTICES.txt"
"""A download has the finished notices under this name among its resources."""

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|legal code", re.IGNORECASE)


def section(title: str, text: str) -> str:
    rule = "=" * 78
    return f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n\n\n"


def packages() -> list[metadata.Distribution]:
    """Return the program's own package, then the installed packages that it needs, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    wanted = ["overfit-lab"]
    for name in wanted:
        for package in metadata.distributions(name=name):
            if package.name not in found:
                found[package.name] = package
                needs = (need for need in package.requires or () if not re.search(r"extra\s*==", need))
                wanted += [re.split(r"[^\w.-]", need)[0] for need in needs]
    return list(found.values())


def package_notice(package: metadata.Distribution) -> str:
    def field(*names: str) -> str:
        return next((values[0].partition("\n")[0] for name in names if (values := package.metadata.get_all(name))), "")

    texts = [field("Author", "Author-email", "Maintainer-email"), field("License-Expression", "License")]
    for file in package.files or ():
        if _LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc") and Path(file.locate()).exists():
            texts.append(file.read_binary().decode(errors="replace").replace("\r\n", "\n"))
    return section(f"{package.name} {package.version}", "\n\n".join(dict.fromkeys(filter(None, texts))))


def notices() -> str:
    """Return all the notices as plain text. The resources hold the notices that the packages themselves lack."""
    resources = files("guiapp_resources")
    if (resources / BUNDLED).is_file():
        return (resources / BUNDLED).read_text(encoding="utf-8")
    kept = [*sorted((resources / "notices").iterdir(), key=lambda file: file.name), resources / "data/CREDITS.md"]
    titled = (file.read_text(encoding="utf-8").lstrip("# \n").split("\n", 1) for file in kept)
    return "".join([*map(package_notice, packages()), *(section(title.strip(), text) for title, text in titled)])
