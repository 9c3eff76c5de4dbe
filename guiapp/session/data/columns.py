"""This module keeps a table's numeric columns, so that either axis can be switched without the file."""

from typing import Annotated, Self

import numpy as np
from msgspec import Meta, Struct

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.session.data.identity import row_ids
from guiapp.session.data.points import MOST_POINTS

_DOUBLE = np.dtype("<f8")


class Columns(Struct, frozen=True, forbid_unknown_fields=True):
    """Columns hold the test rows too, so no analysis may read it. Arrays are bytes, which save compactly."""

    names: tuple[str, ...]
    values: bytes
    """These are one column after another, with NaN where a cell is not a number."""
    positive: bytes
    validation: bytes | None
    """This is None if the table leaves that to the share."""
    test: bytes | None
    unlabelled: Annotated[int, Meta(ge=0)] = 0
    """The table has this many more rows, which no choice of columns can use."""
    notes: tuple[str, ...] = ()
    source: str = ""
    """This digest of the table gives its rows their ids."""

    def __post_init__(self) -> None:
        rows = len(self.positive)
        if rows > MOST_POINTS:
            raise ValueError(f"there are more than {MOST_POINTS:,} rows, which is the limit")
        masks_fit = all(mask is None or len(mask) == rows for mask in (self.validation, self.test))
        if not masks_fit or len(self.values) != rows * len(self.names) * _DOUBLE.itemsize:
            raise ValueError("the table's columns differ in length")

    @classmethod
    def of(
        cls,
        names: tuple[str, ...],
        values: Floats,
        y: Bools,
        validation: Bools | None,
        test: Bools | None,
        unlabelled: int,
        notes: tuple[str, ...],
        source: str = "",
    ) -> Self:
        """Pack a table whose `values` have the shape (rows, columns)."""
        packed = values.astype(_DOUBLE, copy=False).tobytes(order="F")
        held, sealed = (None if mask is None else mask.tobytes() for mask in (validation, test))
        return cls(names, packed, y.tobytes(), held, sealed, unlabelled, notes, source)

    @property
    def ids(self) -> Ints:
        return row_ids(self.source, len(self.positive))

    @property
    def labels(self) -> Bools:
        return np.frombuffer(self.positive, np.uint8) != 0

    def column(self, index: int) -> Floats:
        return np.frombuffer(self.values, dtype=_DOUBLE).reshape(len(self.names), len(self.positive))[index]

    def _plane(self, axes: tuple[int, int]) -> Floats:
        return np.column_stack([self.column(axis) for axis in axes])

    def usable(self, axes: tuple[int, int]) -> Bools:
        """Tell which rows have a number in both of these columns."""
        return np.logical_and(*np.isfinite(self._plane(axes)).T)

    def rows(self, axes: tuple[int, int]) -> tuple[Floats, Bools, Bools | None, Bools | None]:
        """Return X, y and the validation and test masks of the usable rows."""
        usable, masks = self.usable(axes), (self.validation, self.test)
        validation, test = (None if mask is None else np.frombuffer(mask, np.uint8)[usable] != 0 for mask in masks)
        return self._plane(axes)[usable], self.labels[usable], validation, test
