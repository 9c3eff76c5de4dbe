"""Each of the program's files is a JSON object that starts by naming its format and version."""

from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from guiapp.files.formats.records import Value, decode, encode
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.disk import read_bytes
from guiapp.model.progress import checkpoint

START = 64


class _Header(Struct):
    format: str = ""
    version: Annotated[int, Meta(ge=1)] = 1


class Contents(NamedTuple):
    """This is a file that has already been read, such as one from an archive."""

    name: str
    data: bytes


def _start_of(file: Path | Contents) -> bytes:
    if isinstance(file, Contents):
        return file.data[:START]
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return opened.read(START)
    return b""


class Envelope(NamedTuple):
    noun: str
    suffix: str
    format: str
    version: int
    """This is the newest version that the program reads."""
    upgrade: Callable[[dict[str, Any], int, str], None] | None = None
    """It changes the JSON of an older file into today's. It is also given that file's version and quoted name."""

    def matches(self, file: Path | Contents) -> bool:
        """Recognise a file by its name or, since mail programs rename files, by its first `START` bytes."""
        if PurePath(file.name).suffix.lower() == self.suffix:
            return True
        return _start_of(file).startswith(b'{"format":"%b",' % self.format.encode())

    def load(self, file: Path | Contents, record: type[Value], most_bytes: int) -> Value:
        data = file.data if isinstance(file, Contents) else read_bytes(file, most_bytes)
        name, data = quoted(file.name), data.removeprefix(BOM_UTF8).lstrip()
        if not data:
            raise FileProblem(f"{name} is empty.")
        header = decode(data, _Header, name) if data.startswith(b"{") else _Header()
        if header.format != self.format:
            raise FileProblem(f"{name} is not an Overfit Lab {self.noun}.")
        if header.version > self.version:
            raise FileProblem(
                f"{name} was saved by a newer Overfit Lab (format {header.version}; "
                f"this one reads format {self.version}). Update Overfit Lab to open it."
            )
        checkpoint()
        if self.upgrade and header.version < self.version:
            saved = decode(data, dict[str, Any], name)
            self.upgrade(saved, header.version, name)
            data = encode(saved)
        return decode(data, record, name)
