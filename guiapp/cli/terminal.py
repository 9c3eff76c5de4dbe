"""Messages and progress bars go to stderr, which leaves stdout to the results."""

import argparse
import codecs
import ctypes
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from guiapp.model.progress import watched

QUIET_SECONDS = 0.7
"""Work that is over sooner shows no bar."""

_PLAIN = str.maketrans({"≤": "<=", "−": "-", "–": "-", "“": '"', "”": '"', "…": "...", "²": "^2", "\u00a0": " "})


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation in a script would stop working as soon as a new option began the same way.
        options = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False, **options}
        super().__init__(**options)

    def error(self, message: str) -> NoReturn:
        complain(f"{message}. See {self.prog} --help.")
        self.exit(2)


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def print_anything() -> None:
    """Set up the standard streams to print a plain spelling of any sign that the console lacks."""
    codecs.register_error("plain", _spell_plainly)
    # Windows would write files and pipes in a code page that has no Greek letters.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # This is a Windows program with no console.
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8", errors="plain"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="plain")


def complain(message: str) -> None:
    print(f"overfit-lab: {message}", file=sys.stderr)


def alert(message: str) -> None:
    """Show a message in a box if the program was started on Windows with no console."""
    if sys.platform == "win32" and sys.__stderr__ is None:
        ctypes.windll.user32.MessageBoxW(None, message, "Overfit Lab", 0)


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Show how the enclosed work is getting on, if someone is at the terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    style = "{l_bar}{bar}| {elapsed}"
    with tqdm(desc=doing, total=1.0, bar_format=style, delay=QUIET_SECONDS, leave=False, miniters=0) as bar:

        def advance(done: float | None) -> None:
            bar.update(max(min(done or 0, 1) - bar.n, 0))

        with watched(advance):
            yield
