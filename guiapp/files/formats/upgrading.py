"""This module converts the documents of formats 1 and 2 as they are loaded. No other code knows those formats."""

import re
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from guiapp.files.formats.records import decode, encode
from guiapp.model.arrays import Ints
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.drawing import spaced_rows
from guiapp.session.data.identity import row_ids, sample_ids, union
from guiapp.session.data.points import PAINTED, Points
from guiapp.session.data.usage import SizeChoice
from guiapp.session.document import Document
from guiapp.session.fairness.looks import opened
from guiapp.session.fairness.optimism import size_choices
from guiapp.session.fairness.recording import JUDGED_PAGES
from guiapp.session.regression.state import RegressionState

Data = TypeVar("Data", Dataset, RegressionState)


class _Holder(Struct):
    """A message about damage names the place in the file, which starts at this field."""

    document: Document


class _OldLooks(NamedTuple):
    source: str
    times: int = 0
    models: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()


class _OldTestSet(NamedTuple):
    """This was the test set at the time of a choice."""

    seed: int = 0
    rows: int = 0
    sampled: int = 0
    table: str = ""


class _OldChoice(NamedTuple):
    model: str
    size: float | None
    source: str
    some_x: tuple[float, ...]
    folds: int = 0
    rule: str = "best"
    test_set: _OldTestSet = _OldTestSet()


class _OldFields(Struct):
    """These fields of a part of the document are gone."""

    test_source: str = ""
    looks: tuple[_OldLooks, ...] = ()
    choices: tuple[_OldChoice, ...] = ()


def upgraded_document(saved: Any, version: int, name: str) -> Document:
    """Convert the JSON of a document of format 1 or 2, or raise a FileProblem about the file with this name."""
    data, classify, regression = (_take_old_fields(saved, part, name) for part in ("data", "classify", "regression"))
    if isinstance(saved, dict) and isinstance(fields := saved.get("data"), dict) and "axes" in fields:
        fields["used"] = fields.pop("axes")  # The two columns on the axes were the only ones in use.
    document = decode(encode({"document": saved}), _Holder, name).document
    if version == 1:
        document = _from_format_1(document)
    document = document.but(
        data=_with_ids(document.data, data.test_source),
        regression=_with_ids(document.regression, regression.test_source),
    )
    classify.test_source = data.test_source
    for page, old in (("classify", classify), ("regression", regression)):
        document = _with_choices(_with_looks(document, page, old), page, old)
    return document


def _take_old_fields(saved: Any, part: str, name: str) -> _OldFields:
    fields = saved.get(part) if isinstance(saved, dict) else None
    if not isinstance(fields, dict):
        return _OldFields()
    return decode(
        encode({key: fields.pop(key) for key in _OldFields.__struct_fields__ if key in fields}), _OldFields, name
    )


def _world_and_seed(data: Dataset | RegressionState) -> str:
    return f"{data.world_name if isinstance(data, Dataset) else data.function} {data.seed}"


def _with_looks(document: Document, page: str, old: _OldFields) -> Document:
    """Record the looks at this page's test set. The old formats did not record every other use of the rows."""
    data = document.data_of(page)
    usage = document.usage.with_unrecorded(data.test.rows)
    if not data.test_is_fresh:
        usage = usage.with_unrecorded(data.points.rows)
    for looks in old.looks:
        if len(data.test) and looks.source == (old.test_source or _world_and_seed(data)):
            first = looks.models if looks.times <= 1 else looks.models[:1]
            usage = usage.seeing(data.test.rows, first).seeing(data.test.rows, looks.models)
            for opened_on in set(looks.pages) & set(JUDGED_PAGES):
                document = opened(document, opened_on)
    return document.but(usage=usage)


def _with_choices(document: Document, page: str, old: _OldFields) -> Document:
    """Record the sizes that were chosen on this page's points."""
    data = document.data_of(page)
    for choice in old.choices:
        if choice.source != (data.title or _world_and_seed(data)):
            continue
        if page == "regression":
            model, setting = "regression", choice.model.replace("polynomial", "degree")
        else:
            model, _, setting = choice.model.rpartition(" ")
        rows, then = data.points.rows, choice.test_set
        if data.test_share and (then.seed != data.test_seed or then.rows < len(data.test)):
            rows = union(rows, data.test.rows)
        converted = SizeChoice(model, setting, choice.size, rows, choice.folds, choice.rule)
        document = document.but(size_choices=(*document.size_choices, converted))
    usage = document.usage
    for each in size_choices(document, page).values():
        usage = usage.choosing("the size", each.rows)
    return document.but(usage=usage)


def _from_format_1(document: Document) -> Document:
    data, regression = document.data, document.regression
    # A table keeps its split until the next Reshuffle.
    data = data.but(stratified=not data.is_fruit, skipped=_skipped_in(data.remarks))
    return document.but(data=data, regression=regression.but(skipped=_skipped_in(regression.remarks)))


def _skipped_in(remarks: tuple[str, ...]) -> int:
    """Read the count of the skipped rows, which format 1 kept only in words."""
    headings = filter(None, map(re.compile(r"Skipped ([0-9][0-9,]{0,12}) rows?:").fullmatch, remarks))
    return sum(int(heading[1].replace(",", "")) for heading in headings)


def _with_ids(data: Data, test_source: str) -> Data:
    """Give the rows the ids that they would get today. A share of the old formats took evenly spaced rows."""
    if data.world:
        points, test = (_with_sample_ids(each, data.sample_name) for each in (data.points, data.test))
        return data.but(points=points, test=test, spaced_test=data.test_share > 0)
    count = len(data.points) + len(data.test)
    source, numbers = _row_numbers(data, test_source, count)
    ids = row_ids(source, int(numbers.max(initial=0)) + 1)[numbers]
    if data.test_share:
        is_test = spaced_rows(numbers, len(data.test), data.test_seed)
        return data.but(points=data.points.but(ids=ids[~is_test]), test=data.test.but(ids=ids[is_test]))
    if len(data.test):
        return data.but(test=data.test.but(ids=row_ids(test_source, len(data.test))))
    return data.but(points=data.points.but(ids=ids))


def _row_numbers(data: Dataset | RegressionState, test_source: str, count: int) -> tuple[str | bytes, Ints]:
    """Return the source of this many rows, and the number of each in that source."""
    if isinstance(data, Dataset) and data.columns:
        numbers = np.flatnonzero(data.columns.usable(data.used))
        return data.columns.source, numbers if len(numbers) == count else np.arange(count)
    return test_source or data.points.X.tobytes(), np.arange(count)


def _with_sample_ids(points: Points, sample_name: str) -> Points:
    first_id = sample_ids(sample_name, 1)[0]
    return points.but(ids=np.where(points.origins == PAINTED, points.ids, first_id + points.origins))
