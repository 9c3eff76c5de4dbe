"""This module converts the documents of formats 1 and 2 as they are loaded. No other code knows those formats."""

import re
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct

from guiapp.files.formats.records import decode, encode
from guiapp.model.arrays import Ints
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.drawing import spaced_rows
from guiapp.session.data.identity import row_ids, sample_ids
from guiapp.session.data.points import PAINTED, Points
from guiapp.session.document import Document
from guiapp.session.regression.state import RegressionState

Data = TypeVar("Data", Dataset, RegressionState)


class _Holder(Struct):
    """A message about damage names the place in the file, which starts at this field."""

    document: Document


def upgraded_document(saved: Any, version: int, name: str) -> Document:
    """Convert the JSON of a document of format 1 or 2, or raise a FileProblem about the file with this name."""
    # A change to the JSON itself, such as the removal of a field, belongs here.
    document = decode(encode({"document": saved}), _Holder, name).document
    if version == 1:
        document = _from_format_1(document)
    return document.but(data=_with_ids(document.data), regression=_with_ids(document.regression))


def _from_format_1(document: Document) -> Document:
    data, regression = document.data, document.regression
    # A table keeps its split until the next Reshuffle.
    data = data.but(stratified=not data.is_fruit, skipped=_skipped_in(data.remarks))
    return document.but(data=data, regression=regression.but(skipped=_skipped_in(regression.remarks)))


def _skipped_in(remarks: tuple[str, ...]) -> int:
    """Read the count of the skipped rows, which format 1 kept only in words."""
    headings = filter(None, map(re.compile(r"Skipped ([0-9][0-9,]{0,12}) rows?:").fullmatch, remarks))
    return sum(int(heading[1].replace(",", "")) for heading in headings)


def _with_ids(data: Data) -> Data:
    """Give the rows the ids that they would get today. A share of the old formats took evenly spaced rows."""
    if data.world:
        points, test = (_with_sample_ids(each, data.sample_name) for each in (data.points, data.test))
        return data.but(points=points, test=test, spaced_test=data.test_share > 0)
    count = len(data.points) + len(data.test)
    source, numbers = _row_numbers(data, count)
    ids = row_ids(source, int(numbers.max(initial=0)) + 1)[numbers]
    if data.test_share:
        is_test = spaced_rows(numbers, len(data.test), data.test_seed)
        return data.but(points=data.points.but(ids=ids[~is_test]), test=data.test.but(ids=ids[is_test]))
    if len(data.test):
        return data.but(test=data.test.but(ids=row_ids(data.test_source, len(data.test))))
    return data.but(points=data.points.but(ids=ids))


def _row_numbers(data: Dataset | RegressionState, count: int) -> tuple[str | bytes, Ints]:
    """Return the source of this many rows, and the number of each in that source."""
    if isinstance(data, Dataset) and data.columns:
        numbers = np.flatnonzero(data.columns.usable(data.axes))
        return data.columns.source, numbers if len(numbers) == count else np.arange(count)
    return data.test_source or data.points.X.tobytes(), np.arange(count)


def _with_sample_ids(points: Points, sample_name: str) -> Points:
    first_id = sample_ids(sample_name, 1)[0]
    return points.but(ids=np.where(points.origins == PAINTED, points.ids, first_id + points.origins))
