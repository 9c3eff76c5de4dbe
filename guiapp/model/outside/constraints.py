"""The controls of a scikit-learn classifier follow from the constraints that it declares on its parameters."""

import inspect
import math
import re
from dataclasses import replace
from numbers import Integral
from typing import Any

from guiapp.model.outside.learner import Parameter, slider
from guiapp.model.settings import Setting

IGNORED = frozenset({"n_jobs", "verbose", "warm_start", "cache_size", "copy_X", "copy_X_train"})
"""These parameters change how the work is done, and not its result."""

_MAIN = (
    *("C", "nu", "max_depth", "n_estimators", "n_neighbors", "radius", "alpha", "var_smoothing", "reg_param"),
    *("shrink_threshold", "shrinkage", "kernel", "gamma", "min_samples_leaf", "learning_rate", "weights"),
    *("strategy", "method", "max_iter"),
)
"""These are in order of importance. The first three that a classifier has are on show."""
_OWN_MAIN = {
    "LabelPropagation": ("gamma", "kernel"),
    "LabelSpreading": ("gamma", "alpha", "kernel"),
    "MLPClassifier": ("alpha", "hidden_layer_sizes", "max_iter"),
    "Perceptron": ("max_iter",),
    "QuadraticDiscriminantAnalysis": ("reg_param",),
    "RandomForestClassifier": ("n_estimators", "max_depth", "min_samples_leaf"),
    "SGDClassifier": ("alpha", "loss", "max_iter"),
}
_RANGES: dict[str, tuple[float, float, float]] = {
    "C": (0.001, 1000, 0.001),
    "gamma": (0.001, 1000, 0.001),
    "alpha": (1e-6, 100, 1e-6),
    "var_smoothing": (1e-9, 100, 1e-9),
    "ccp_alpha": (0, 0.1, 1e-4),
    "min_impurity_decrease": (0, 0.1, 1e-4),
    "l2_regularization": (0, 100, 0.001),
    "n_neighbors": (1, 100, 1),
    "n_estimators": (1, 300, 1),
    "min_samples_leaf": (1, 100, 1),
    "max_leaf_nodes": (2, 200, 1),
    "max_samples": (1, 1000, 1),
}
"""These are the ends and the least step of sliders on a log scale, where the default is a poor guide."""


def parameters_of(classifier: Any) -> list[Parameter]:
    """Return the parameters of a classifier that get a control. The main ones come first, and the others are rare."""
    declared = inspect.signature(classifier).parameters.values()
    found = {each.name: parameter for each in declared if (parameter := _parameter(classifier, each))}
    main = [name for name in _OWN_MAIN.get(classifier.__name__, _MAIN) if name in found][:3]
    rare = [each._replace(setting=replace(each.setting, rare=True)) for name, each in found.items() if name not in main]
    return [*(found[name] for name in main), *rare]


def _parameter(classifier: Any, declared: inspect.Parameter) -> Parameter | None:
    """Choose the control for one parameter. Return None if no control suits it."""
    name, default = declared.name, declared.default
    tip = _tip(classifier, name)
    if name == "hidden_layer_sizes":
        layers = tuple(map(str, [(2,), (4,), (16,), default, (16, 16), (64, 64), (16, 16, 16)]))
        return Parameter(name, default, _list_of(name, tip, layers), literals=layers)
    if name in IGNORED or not isinstance(default, bool | int | float | str | None) or default in ("deprecated", "warn"):
        return None
    if name == "outlier_label":  # With None, one place that has no neighbours would fail the whole plane.
        return Parameter(name, "most_frequent", _list_of(name, tip, ("most_frequent",)))
    if name == "random_state":  # It is fixed, so that a session gives the same fit each time.
        return Parameter(name, 0, slider(name, tip, 0))
    if isinstance(default, bool):
        return Parameter(name, default, Setting(name, tip, switch=True))
    constraints = getattr(classifier, "_parameter_constraints", {}).get(name)
    if not isinstance(constraints, list):
        constraints = []
    allows_none = any(each is None for each in constraints)
    intervals = [each for each in constraints if hasattr(each, "closed")]
    if isinstance(default, int | float) or intervals:
        return _number(name, tip, default, intervals, allows_none)
    words = {word for each in constraints for word in getattr(each, "options", ()) if isinstance(word, str)}
    words = (words - {"precomputed"}) | {str(default)}
    if allows_none:
        words.add("None")
    if len(words) < 2:
        return None
    return Parameter(name, default, _list_of(name, tip, tuple(sorted(words))), literals=("None",))


def _list_of(name: str, tip: str, words: tuple[str, ...]) -> Setting:
    return Setting(name, tip, choices=tuple((word, word) for word in words))


def _number(name: str, tip: str, default: Any, intervals: list[Any], allows_none: bool) -> Parameter:
    """Give a parameter a slider. A default that is not a number, such as "scale", becomes the slider's last stop."""
    whole = [each for each in intervals if each.type is Integral]
    real = [each for each in intervals if each.type is not Integral]
    suitable = real if isinstance(default, float) or not whole else whole
    interval = suitable[0] if suitable else None
    is_whole = interval.type is Integral if interval else isinstance(default, int)
    typical: float
    if not isinstance(default, int | float):
        typical, unset, last_stop = 5 if is_whole else 1, default, str(default)
    else:
        typical = 100 if default == -1 else default  # scikit-learn writes -1 for "no limit".
        unset, last_stop = None, "None" if allows_none else ""
    setting = _within(interval, name, slider(name, tip, typical if is_whole else float(typical)))
    return Parameter(name, default, replace(setting, none=last_stop), unset, whole_is_count=bool(whole and real))


def _within(interval: Any, name: str, guess: Setting) -> Setting:
    """Keep a slider to the interval that scikit-learn allows, which is None if it declares none."""
    left, right, closed = getattr(interval, "left", None), getattr(interval, "right", None), "both"
    if interval:
        closed = interval.closed
    left = -math.inf if left is None else left
    right = math.inf if right is None else right
    includes_left, includes_right = closed in ("left", "both"), closed in ("right", "both")
    if guess.whole:
        if name in _RANGES:
            return replace(guess, low=int(_RANGES[name][0]), high=int(_RANGES[name][1]), log=True)
        return replace(guess, low=max(guess.low, left if includes_left else left + 1), high=min(guess.high, right))
    if left == 0 and right <= 1:
        low, high = 0.0 if includes_left else 0.01, float(right) if includes_right else right - 0.01
        return replace(guess, low=low, high=high, step=0.01, log=False)
    if name in _RANGES:
        low, high, step = _RANGES[name]
        return replace(guess, low=low, high=high, step=float(step), log=True)
    return replace(guess, low=max(guess.low, left), high=min(guess.high, right))


def _tip(classifier: Any, name: str) -> str:
    """Return the first paragraph about a parameter in the classifier's documentation."""
    found = re.search(rf"^{name} ?:.*\n((?: +\S.*\n)+)", inspect.cleandoc(classifier.__doc__ or ""), re.M)
    if not found:
        return f"This is scikit-learn's parameter {name}."
    return " ".join(re.sub(r":\w+:|[`*]", "", found[1]).split())[:400]
