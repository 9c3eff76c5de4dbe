"""This module carries a classifier's parameters between the versions of scikit-learn from 1.6 to 1.10."""

from collections.abc import Collection, Mapping
from typing import Any

_VARYING_DEFAULTS: dict[str, dict[str, tuple[Any, ...]]] = {
    "BaggingClassifier": {"max_samples": (1.0, None)},
    "GradientBoostingClassifier": {"criterion": ("friedman_mse",)},
    "LogisticRegression": {"penalty": ("l2",), "l1_ratio": (None,)},
    "LogisticRegressionCV": {"penalty": ("l2",), "scoring": ("None",)},
    "NuSVC": {"probability": (False,)},
    "QuadraticDiscriminantAnalysis": {"solver": ("svd",), "shrinkage": (None,)},
    "RidgeClassifierCV": {"store_cv_results": (False,)},
    "SGDClassifier": {"eta0": (0.0,)},
    "SVC": {"probability": (False,)},
}
"""Overfit Lab 2.0.0 saved every default. Only some versions accept these, so they are dropped."""
_LOGISTIC_DEFAULTS = {"dual": False, "intercept_scaling": 1.0, "solver": "auto"}

_RENAMED = {"LogisticRegression": ("C", "alpha"), "LogisticRegressionCV": ("Cs", "alphas")}
"""Version 1.10 has replaced the first of each pair by the second, which is its reciprocal."""

PASSIVE_AGGRESSIVE = "sklearn.linear_model.PassiveAggressiveClassifier"


def is_varying_default(title: str, name: str, value: Any) -> bool:
    if title in _RENAMED and name in _LOGISTIC_DEFAULTS:
        return repr(value) == repr(_LOGISTIC_DEFAULTS[name])
    if name == "categorical_features" and title != "HistGradientBoostingClassifier":
        return bool(value == "None")
    return repr(value) in map(repr, _VARYING_DEFAULTS.get(title, {}).get(name, ()))


def present_name(title: str, name: str, controls: Collection[str]) -> str:
    """Return what the installed version calls a parameter. `controls` names those that it offers."""
    names = _RENAMED.get(title, ())
    if name not in names:
        return name
    return next(each for each in names if each in controls)


def present_values(title: str, values: Mapping[str, Any], controls: Collection[str]) -> dict[str, Any]:
    """Return the same model in the parameters that the installed version offers.

    Version 1.10 still accepts C, but it then ignores alpha, so that alpha's slider would do nothing.
    """
    values = dict(values)
    for name in _RENAMED.get(title, ()):
        present = present_name(title, name, controls)
        if present == name or not isinstance(values.get(name), int | float):
            continue
        value = values.pop(name)
        if title == "LogisticRegressionCV":  # A number says how many strengths to try, on the same grid.
            values[present] = value
        elif value != 0:
            values[present] = 1 / value
        elif name == "alpha":
            values["penalty"] = None
        else:
            raise ValueError("C must be above 0")
    if title == "LogisticRegression" and "alpha" in controls and "penalty" in values:
        penalty = values.pop("penalty")
        if penalty is None:
            values["alpha"] = 0.0
        elif penalty in ("l1", "l2"):
            values["l1_ratio"] = 1.0 if penalty == "l1" else 0.0
    return values


def as_gradient_descent(saved: Mapping[str, Any]) -> dict[str, Any]:
    """Return a saved PassiveAggressiveClassifier, which version 1.10 lacks, as the SGDClassifier that equals it."""
    fields = dict(saved)
    rate = "pa2" if fields.pop("loss", "hinge") == "squared_hinge" else "pa1"
    step = fields.pop("C", 1.0)
    if fields.get("size_by", "C") == "C":
        fields["size_by"] = "eta0"
    same = {"model": "sklearn.linear_model.SGDClassifier", "loss": "hinge", "penalty": "None"}
    return fields | same | {"learning_rate": rate, "eta0": step}
