"""A recipe tells a child process how to make a model. Its `fit` returns a function from points to labels."""

import pickle
import sys
from dataclasses import dataclass
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

from guiapp.model.arrays import Bools, Floats
from guiapp.model.user_terms import Predict, UserTerms

SCRIPT_NAME = "<learner file>"
"""Tracebacks give this as the name of a learner file."""


class Script(NamedTuple):
    """This is the text of a learner file, with the keyword arguments of its `fit`."""

    source: str
    arguments: dict[str, Any]

    def fit(self, X: Floats, y: Bools) -> Predict:
        # Each fit gets a fresh module, so that one fit's global variables cannot change another's.
        module = sys.modules["learner_file"] = ModuleType("learner_file")
        exec(compile(self.source, SCRIPT_NAME, "exec"), vars(module))
        fit = getattr(module, "fit", None)
        if not callable(fit):
            raise ValueError("The file needs a function fit(X, y) that returns a function predict(points).")
        fitted = fit(X, y, **self.arguments)
        if fitted is None:
            raise ValueError("fit must return a function, but it returned nothing. End it with: return predict")
        predict = getattr(fitted, "predict", fitted)
        if not callable(predict):
            raise ValueError(
                f"fit must return a function, but it returned a value of type {type(fitted).__name__}. "
                "End it with: return predict"
            )
        return predict


class Estimator(NamedTuple):
    """This is one of scikit-learn's classifiers, by its full name."""

    name: str
    arguments: dict[str, Any]
    standardise: bool
    terms: UserTerms

    def fit(self, X: Floats, y: Bools) -> Predict:
        from sklearn.preprocessing import StandardScaler

        model = resolve_name(self.name)(**self.arguments)
        if not self.standardise:
            return self.terms.fit(model, X, y)
        scaler = StandardScaler().fit(X)
        predict = self.terms.fit(model, scaler.transform(X), y)
        return lambda points: predict(scaler.transform(points))


@dataclass(frozen=True)
class ConfiguredModel:
    """This is a scikit-learn model that the user has built, with the configuration that their script has set."""

    model: Any
    terms: UserTerms
    configuration: dict[str, Any]

    def fit(self, X: Floats, y: Bools) -> Predict:
        from sklearn import clone, config_context

        with config_context(**self.configuration):
            predict = self.terms.fit(clone(self.model), X, y)
        return config_context(**self.configuration)(predict)


class Pickled(NamedTuple):
    """This is a ConfiguredModel that the running program has pickled. It never comes from a file."""

    data: bytes

    def fit(self, X: Floats, y: Bools) -> Predict:
        return pickle.loads(self.data).fit(X, y)


Recipe = Script | Estimator | Pickled
