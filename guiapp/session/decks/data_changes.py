"""This module tells an audience how the data of one scene differs from that of the scene before."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.settings import settings_of
from guiapp.model.worlds.functions import FUNCTIONS
from guiapp.session.bias_variance.state import BiasVarianceState
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.world_settings import NO_SHIFT
from guiapp.session.document import Document
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import number, one_line, shortened

_EXPERIMENT_DATA = {
    "bounds": {
        "survival": ("survival_m",),
        "union": ("union_m",),
        "consistent": ("m",),
        "inconsistent": ("m", "truth", "noise"),
        "hoeffding": ("m", "true_error"),
        "best": ("m", "true_error"),
        "pac": (),
        "broken": ("m", "flaw", "coverage", "distinct"),
    },
    "capacity": {
        "vc": ("m", "noise"),
        "strips": ("strips_m",),
        "noise": ("world_name", "examples", "real_noise", "positives", "shuffles"),
        "descent": ("descent_m", "sigma"),
        "leakage": ("leakage_m", "noise_features"),
    },
}
"""These settings decide the examples of each experiment that draws any."""
_HAND_PLACED = {"shatter": "points", "growth": "points", "game": "game_points"}
"""These fields hold the points of the experiments that draw none."""
_LONGEST_NAME = 40


class _Data(NamedTuple):
    source: str
    """Data from two sources cannot be compared setting by setting."""
    introduction: str
    settings: dict[str, str]
    """These are the values of the settings that decide the data, by their labels."""
    arrays: Sequence[Any] = ()
    """These hold the points, which may also have been changed by hand."""


def data_change(before: Document, after: Document) -> str:
    """Return a notice of how the data on show has changed, or "" if it is the same or none is on show."""
    old, new = _data_of(before), _data_of(after)
    if new is None:
        return ""
    if old is None or old.source != new.source:
        return new.introduction
    changes = [
        f"{label}: {old.settings[label]} → {value}."
        for label, value in new.settings.items()
        if old.settings.get(label, value) != value
    ]
    if changes:
        return " ".join(["The data has changed.", *changes])
    if all(map(np.array_equal, old.arrays, new.arrays)):
        return ""
    return "The data has changed. Some points have other places, labels or roles."


def _data_of(document: Document) -> _Data | None:
    if document.page in _EXPERIMENT_DATA:
        return _experiment_data(document.page, getattr(document, document.page))
    if document.page == "bias_variance":
        return _training_sets(document.bias_variance)
    data = document.data_on_show
    return _classified_points(data) if isinstance(data, Dataset) else _regression_points(data)


def _settings(record: Any, *fields: str) -> dict[str, str]:
    """Return the values of these fields in words, by their labels."""
    found = {}
    for field in fields:
        setting, value = settings_of(record.__class__)[field], getattr(record, field)
        if setting.choices:
            found[setting.label] = dict(setting.choices)[value].rpartition(": ")[2]
        elif value is None:
            found[setting.label] = setting.none
        elif setting.percent:
            found[setting.label] = f"{number(100 * value)}\u00a0%"
        else:
            found[setting.label] = f"{value:,}" if isinstance(value, int) else number(value)
    return found


def _introduced(settings: dict[str, str]) -> str:
    return " ".join(["The data is new.", *(f"{label}: {value}." for label, value in settings.items())])


def _table_name(data: Dataset | RegressionState) -> str:
    return shortened(one_line(data.title), _LONGEST_NAME) or "points placed by hand"


def _points(data: Dataset | RegressionState, source: str, named: Sequence[str], others: Sequence[str]) -> _Data:
    """Describe a page's own points. New data is introduced by its source, the `named` fields and its size."""
    main = {"Source": source} | _settings(data, *named) | {"Examples": f"{len(data.points):,}"}
    counts = {"Validation points": f"{len(data.validation):,}", "Test points": f"{len(data.test):,}"}
    arrays = data.points.X, data.points.y, data.held_out, data.test.X, data.test.y
    return _Data(f"{type(data).__name__} {source}", _introduced(main), main | counts | _settings(data, *others), arrays)


def _classified_points(data: Dataset) -> _Data:
    if not data.world:
        return _points(data, _table_name(data), (), ())
    optional = ("positives", "useless", "shift")
    in_use = [field for field in optional if getattr(data, field) not in (None, 0, NO_SHIFT)]
    found = _points(data, data.world.title, ("noise", *in_use), (*optional, "seed"))
    return found._replace(arrays=(*found.arrays, np.frombuffer(data.truth, np.uint8)))


def _regression_points(data: RegressionState) -> _Data:
    if not data.world:
        return _points(data, _table_name(data), (), ())
    return _points(data, FUNCTIONS[data.function].title, ("noise",), ("spacing", "seed"))


def _training_sets(state: BiasVarianceState) -> _Data:
    if state.task == "regression":
        main = _settings(state.regression, "function", "noise", "examples")
        others = _settings(state.regression, "spacing")
    else:
        main = _settings(state.classifier, "world_name", "noise", "examples")
        others = _settings(state.classifier, "positives", "useless")
    return _Data(f"sets for a {state.task}", _introduced(main), main | others | _settings(state, "repeats", "seed"))


def _experiment_data(page: str, state: Any) -> _Data | None:
    if page == "capacity" and state.experiment in _HAND_PLACED:
        points = getattr(state, _HAND_PLACED[state.experiment])
        settings = {"Points": f"{len(points):,}"}
        return _Data("grid", _introduced(settings), settings, [points])
    if state.experiment not in _EXPERIMENT_DATA[page]:
        return None
    settings = _settings(state, *_EXPERIMENT_DATA[page][state.experiment], "seed")
    return _Data(f"{page} {state.experiment}", "The data is new. This experiment draws its own examples.", settings)
