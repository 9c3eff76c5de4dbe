"""What sessions and hand-ins share: a JSON object that starts by naming its format and version."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from guiapp.files.disk import read_bytes
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.records import Value, decode
from guiapp.model.progress import checkpoint


class _Header(Struct):
    format: str = ""
    version: Annotated[int, Meta(ge=1)] = 1


class Envelope(NamedTuple):
    noun: str
    suffix: str
    format: str
    version: int
    """The newest that this program reads."""

    def matches(self, path: Path) -> bool:
        """By its name or, since mail programs rename files, by how it starts."""
        if path.suffix.lower() == self.suffix:
            return True
        try:
            if not path.is_file():
                return False
            with path.open("rb") as file:
                return file.read(64).startswith(b'{"format":"%b",' % self.format.encode())
        except OSError:
            return False

    def load(self, path: Path, record: type[Value], most_bytes: int) -> Value:
        name, data = quoted(path.name), read_bytes(path, most_bytes).removeprefix(BOM_UTF8).lstrip()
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
        return decode(data, record, name)
