"""This module keeps a table's columns, so that others can be chosen without the file, and turns them into features."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta, Struct

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.session.data.identity import row_ids
from guiapp.session.data.points import MOST_POINTS

_DOUBLE = np.dtype("<f8")

Words = tuple[tuple[str, ...], ...]
"""Each column has its words. A column of numbers has none."""


class Feature(NamedTuple):
    name: str
    column: int
    word: int | None = None
    """A yes/no feature is 1 where its column has the word with this index."""


def features_of(names: Sequence[str], words: Words) -> list[Feature]:
    """Return the features of these columns. Two words give one yes/no feature, and more give one for each word."""
    features = []
    for column, (name, own) in enumerate(zip(names, words, strict=True)):
        asked = own[:1] if len(own) == 2 else own
        features += [Feature(f"{name} is {word}", column, code) for code, word in enumerate(asked)]
        if not own:
            features.append(Feature(name, column))
    return features


def yes_no_among(features: Sequence[Feature]) -> tuple[int, ...]:
    return tuple(index for index, feature in enumerate(features) if feature.word is not None)


def axes_among(features: Sequence[Feature], x: int | None, y: int | None) -> tuple[int, int]:
    """Return the features that show these two columns. An open axis takes the first free one, and prefers numbers."""
    if len(features) == 2:
        return 0, 1
    free = sorted(range(len(features)), key=lambda index: features[index].word is not None)
    across = next((index for index in free if features[index].column == x), None)
    up = next((index for index in free if features[index].column == y and index != across), None)
    others = (index for index in free if index not in (across, up))
    return next(others) if across is None else across, next(others) if up is None else up


def encoded(values: Floats, features: Sequence[Feature]) -> Floats:
    """Turn (rows, columns) of numbers and of words' indices into (rows, features)."""
    X = values.take([feature.column for feature in features], axis=1)
    for index, feature in enumerate(features):
        if feature.word is not None:
            X[:, index] = X[:, index] == feature.word
    return X


class Columns(Struct, frozen=True, forbid_unknown_fields=True):
    """Columns hold the test rows too, so no analysis may read it. Arrays are bytes, which save compactly."""

    names: tuple[str, ...]
    values: bytes
    """These are one column after another, with NaN where a cell has no value. A word is kept as its index."""
    positive: bytes
    validation: bytes | None
    """This is None if the table leaves that to the share."""
    test: bytes | None
    unlabelled: Annotated[int, Meta(ge=0)] = 0
    """The table has this many more rows, which no choice of columns can use."""
    notes: tuple[str, ...] = ()
    source: str = ""
    """This digest of the table gives its rows their ids."""
    words: Words = ()
    """This may be empty if every column holds numbers."""

    def __post_init__(self) -> None:
        rows = len(self.positive)
        if rows > MOST_POINTS:
            raise ValueError(f"there are more than {MOST_POINTS:,} rows, which is the limit")
        masks_fit = all(mask is None or len(mask) == rows for mask in (self.validation, self.test))
        words_fit = len(self.words) in (0, len(self.names))
        if not (masks_fit and words_fit) or len(self.values) != rows * len(self.names) * _DOUBLE.itemsize:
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
        words: Words = (),
    ) -> Self:
        """Pack a table whose `values` have the shape (rows, columns)."""
        packed = values.astype(_DOUBLE, copy=False).tobytes(order="F")
        held, sealed = (None if mask is None else mask.tobytes() for mask in (validation, test))
        return cls(names, packed, y.tobytes(), held, sealed, unlabelled, notes, source, words)

    @property
    def ids(self) -> Ints:
        return row_ids(self.source, len(self.positive))

    @property
    def labels(self) -> Bools:
        return np.frombuffer(self.positive, np.uint8) != 0

    def column(self, index: int) -> Floats:
        return np.frombuffer(self.values, dtype=_DOUBLE).reshape(len(self.names), len(self.positive))[index]

    def words_in(self, used: Sequence[int]) -> Words:
        return tuple(self.words[index] if self.words else () for index in used)

    def features(self, used: Sequence[int]) -> list[Feature]:
        """Return the features that these columns give. Each feature's `column` is an index into `used`."""
        return features_of([self.names[index] for index in used], self.words_in(used))

    @property
    def single_features(self) -> dict[int, str]:
        """Name the feature of each column that gives just one, by the column's index."""
        found = {index: self.features([index]) for index in range(len(self.names))}
        return {index: features[0].name for index, features in found.items() if len(features) == 1}

    @property
    def mostly_filled(self) -> tuple[int, ...]:
        """Return the columns in which at least half of the rows have a value."""
        return tuple(index for index in range(len(self.names)) if np.isfinite(self.column(index)).mean() >= 0.5)

    def usable(self, used: Sequence[int]) -> Bools:
        """Tell which rows have a value in each of these columns."""
        return np.logical_and.reduce([np.isfinite(self.column(index)) for index in used])

    def rows(self, used: Sequence[int]) -> tuple[Floats, Bools, Bools | None, Bools | None]:
        """Return X, y and the validation and test masks of the usable rows."""
        usable, masks = self.usable(used), (self.validation, self.test)
        validation, test = (None if mask is None else np.frombuffer(mask, np.uint8)[usable] != 0 for mask in masks)
        values = np.column_stack([self.column(index)[usable] for index in used])
        return encoded(values, self.features(used)), self.labels[usable], validation, test
