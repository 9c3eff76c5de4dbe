"""One column of a table. It keeps its cells as text, so nothing is retyped before the column is chosen."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from guiapp.files.tables.cells import (
    NUMBER_PATTERNS,
    class_key,
    folded,
    is_date,
    is_missing,
    is_number,
    number,
    unguarded,
)
from guiapp.files.tables.limits import MAX_CLASSES
from guiapp.model.arrays import Floats, Ints
from guiapp.model.progress import checkpoint

# Cells are joined into blocks of a few thousand: a string for each cell would take ten times the memory.
JOINER = "\0"
SAMPLE_SIZE = 200
_MOST_CATEGORIES = 10
_WORDS_FOR_MISSING = {"", "missing", "unknown", "nd", "na", "nr", "inf"}


def _cell_pattern(body: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\0])\s*[-+−(]?{body}")


_END = r"(?:\s?[%％])?[-)]?\s*(?![^\0])"
_AMBIGUOUS = {mark: _cell_pattern(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}{_END}") for mark in ".,"}
# A cell that is a number with this decimal mark and not with the other, and a quick test that must pass first.
_PROOF = {
    mark: _cell_pattern(rf"(?!{NUMBER_PATTERNS[other]}{_END}){NUMBER_PATTERNS[mark]}{_END}")
    for mark, other in (".,", ",.")
}
_HINT = {mark: re.compile(rf"[{other}]\d{{3}}[{other}]") for mark, other in (".,", ",.")}


def proven_marks(block: str) -> set[str]:
    """Return the decimal marks that these joined cells are sure to use."""
    return {mark for mark in ".," if (mark in block or _HINT[mark].search(block)) and _PROOF[mark].search(block)}


def _may_mean_missing(word: str) -> bool:
    """Return whether a word among numbers stands for a lack of one, as a dash or "n.d." does."""
    return "".join(filter(str.isalnum, folded(word))) in _WORDS_FOR_MISSING


class ClassValue(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]


@dataclass(eq=False)
class Column:
    name: str
    position: int
    blocks: list[str] = field(repr=False)
    aside: bool = False  # It is used only if the user names it, as row numbers are.
    class_names: dict[str, str] = field(default_factory=dict)  # by class key, where the header names the classes
    _numbers: dict[str, Floats] = field(default_factory=dict, repr=False)

    def cells(self) -> Iterator[list[str]]:
        for block in self.blocks:
            checkpoint()
            yield block.split(JOINER)

    @cached_property
    def sample(self) -> list[str]:
        """Cells from all along the column."""
        blocks = self.blocks[:: len(self.blocks) // 8 + 1]
        cells = [cell for block in blocks for cell in block.split(JOINER)]
        return cells[:: len(cells) // SAMPLE_SIZE + 1]

    @cached_property
    def present(self) -> list[str]:
        """The cells of the sample that are not missing."""
        cells = [cell for cell in self.sample if not is_missing(cell)]
        if cells:
            return cells
        later = (cell for cells in self.cells() for cell in dict.fromkeys(cells) if not is_missing(cell))
        return [cell for _, cell in zip(range(SAMPLE_SIZE), later, strict=False)]

    @cached_property
    def numeric(self) -> bool:
        is_half_numbers = bool(self.present) and 2 * sum(map(is_number, self.present)) >= len(self.present)
        return is_half_numbers and not self._holds_categories

    @property
    def _holds_categories(self) -> bool:
        """Whether the column repeats a few values, of which some are words, such as 2, 3, 4 and 5more.

        A word that comes only once is a slip, and the column's own name comes from a repeated header.
        """
        if len(self.classes) > _MOST_CATEGORIES or sum(count for _, count in self.classes) < 3 * len(self.classes):
            return False
        return any(
            count > 1 and not is_number(name) and not _may_mean_missing(name) and folded(name) != folded(self.name)
            for name, count in self.classes
        )

    @cached_property
    def mostly_empty(self) -> bool:
        return 2 * sum(map(is_missing, self.sample)) > len(self.sample)

    @cached_property
    def holds_dates(self) -> bool:
        return not self.numeric and 2 * sum(map(is_date, self.present)) > len(self.present)

    @cached_property
    def _spellings(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for cells in self.cells():
            counts.update(cells)
            if len(counts) > MAX_CLASSES:
                return Counter()
        return counts

    @cached_property
    def _keys(self) -> dict[str, str]:
        """The class key of each spelling."""
        return {cell: class_key(unguarded(cell)) for cell in self._spellings if not is_missing(cell)}

    @cached_property
    def class_by_key(self) -> dict[str, ClassValue]:
        found = {key: ClassValue(name, 0) for key, name in self.class_names.items()}
        for cell, key in self._keys.items():
            name, count = found.get(key, (unguarded(cell), 0))
            found[key] = ClassValue(name, count + self._spellings[cell])
        return found

    @property
    def classes(self) -> tuple[ClassValue, ...]:
        return tuple(self.class_by_key.values())

    def key_of(self, value: str) -> str:
        """Return the key of the class that a user means, whether or not the column holds it."""
        named = [key for key, name in self.class_names.items() if name == value]
        named += [key for key, name in self.class_names.items() if folded(name) == folded(value)]
        return named[0] if named else class_key(value)

    @cached_property
    def class_codes(self) -> Ints:
        """(rows,): each row's index into `classes`, or −1 where it is missing."""
        index = {key: code for code, key in enumerate(self.class_by_key)}
        codes = {cell: index[self._keys[cell]] if cell in self._keys else -1 for cell in self._spellings}
        parts = [np.array([codes.get(cell, -1) for cell in cells], dtype=np.intp) for cells in self.cells()]
        return np.concatenate([np.empty(0, np.intp), *parts])

    @cached_property
    def decimal_marks(self) -> set[str]:
        marks: set[str] = set()
        for block in self.blocks:
            checkpoint()
            marks |= proven_marks(block)
        return marks

    def first_ambiguous(self, mark: str) -> tuple[int, str] | None:
        """Return the row and text of the first cell in which `mark` may stand before decimals or between thousands."""
        row = 0
        for block in self.blocks:
            checkpoint()
            if mark in block and (found := _AMBIGUOUS[mark].search(block)):
                return row + block.count(JOINER, 0, found.start()), found[0].strip()
            row += block.count(JOINER) + 1
        return None

    def first_without_per_cent(self) -> tuple[int, str] | None:
        """Return the row and text of the first number that lacks the per cent sign of others. Zero needs none."""
        if not any("%" in block for block in self.blocks):
            return None
        has_sign, without = False, None
        for row, cell in enumerate(chain.from_iterable(self.cells())):
            if "%" in cell:
                has_sign = has_sign or is_number(cell)
            elif without is None and is_number(cell) and number(cell) != 0:
                without = row, cell.strip()
        return without if has_sign else None

    def numbers(self, decimal: str = ".") -> Floats:
        """Return each row's cell as a number, or NaN where it holds none."""
        if decimal not in self._numbers:
            parts = [np.empty(0)]
            for index, block in enumerate(self.blocks):
                checkpoint(index / len(self.blocks))
                parts.append(_block_numbers(block, decimal))
            values = np.concatenate(parts)
            values[np.isinf(values)] = np.nan
            self._numbers[decimal] = values
        return self._numbers[decimal]


def _block_numbers(block: str, decimal: str) -> Floats:
    if decimal == "," and "." not in block and not _HINT["."].search(block):
        block, decimal = block.replace(",", "."), "."
    cells = block.split(JOINER)
    if decimal == "." and "_" not in block:  # float() would read 1_0 as 10
        try:
            return np.array(list(map(float, cells)))
        except ValueError:
            pass
    return np.array([number(cell, decimal) for cell in cells])
