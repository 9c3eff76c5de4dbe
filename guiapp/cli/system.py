"""This module checks what Qt needs of the system. run.py uses it before any package has been installed."""

import ctypes
import os
import platform
import shutil
import sys
from pathlib import Path

# These map each Debian package to the library that it holds.
_ALWAYS = {
    "libegl1": "libEGL.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libfontconfig1": "libfontconfig.so.1",
    "libdbus-1-3": "libdbus-1.so.3",
    "libxkbcommon0": "libxkbcommon.so.0",
    "libx11-6": "libX11.so.6",
}
_ON_X11 = {
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-xkb1": "libxcb-xkb.so.1",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
}


def too_old() -> str | None:
    """Return the reason if this system is too old for Qt. pip would only say that it found no version."""
    for name, version, oldest in (("macOS", platform.mac_ver()[0], "13"), (*platform.libc_ver(), "2.34")):
        # A Python that was built for macOS 10 is told 10.16 by every later macOS.
        if name in ("macOS", "glibc") and version not in ("", "10.16") and _numbers(version) < _numbers(oldest):
            return f"Overfit Lab needs {name} {oldest} or later, because Qt does. This computer has {name} {version}."
    return None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _missing(window: bool) -> dict[str, str]:
    wanted = _ALWAYS | _ON_X11 if window else _ALWAYS
    return {package: library for package, library in wanted.items() if not _loads(library)}


def missing_debian_packages(window: bool) -> list[str]:
    """Return the packages that Qt lacks, or none on a system without apt. `window` adds those for an X11 display."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return []
    packages = list(_missing(window))
    if not any(Path("/usr/share/fonts").glob("*/*")):
        packages.append("fonts-dejavu-core")
    return packages


def install_command(packages: list[str]) -> str:
    return f"sudo apt-get update && sudo apt-get install -y {' '.join(packages)}"


def obstacle(window: bool) -> str | None:
    """Return why Qt would abort and what to do about it, or None. Qt's own message blames the wrong library."""
    if sys.platform != "linux":
        return None
    plugin = os.environ.get("QT_QPA_PLATFORM", "")
    on_x11 = window and (plugin.startswith("xcb") or not (plugin or os.environ.get("WAYLAND_DISPLAY")))
    if on_x11 and not os.environ.get("DISPLAY"):
        return (
            "There is no display to open the window on. Start it from a desktop, or connect with ssh -X. "
            "The commands in `overfit-lab --help` need no display."
        )
    if missing := _missing(on_x11):
        advice = (
            f"Run:\n    {install_command(list(missing))}" if shutil.which("apt-get") else "Install them and try again."
        )
        return f"Qt needs these system libraries: {', '.join(missing.values())}. {advice}"
    if on_x11 and not _display_answers():
        return f"The display {os.environ['DISPLAY']} does not answer. Check DISPLAY, or start it from a desktop."
    return None


def _display_answers() -> bool:
    x11 = ctypes.CDLL(_ALWAYS["libx11-6"])
    x11.XOpenDisplay.restype = ctypes.c_void_p
    # The connection stays open: a bare X server resets when its last client leaves.
    return bool(x11.XOpenDisplay(None))
