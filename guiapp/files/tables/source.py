"""What every file format is turned into: numbered rows of text cells."""

from collections.abc import Iterator
from dataclasses import dataclass, field

Row = tuple[int, list[str]]  # the line number, from 1, and the cells


@dataclass
class Source:
    rows: Iterator[Row]
    delimiter: str = ""  # " " stands for any run of spaces; empty where cells cannot slip into the wrong column
    names: list[str] | None = None  # given by formats that declare their columns; every row is then data
    label: int | None = None  # the index of the declared class column
    notes: list[str] = field(default_factory=list)
