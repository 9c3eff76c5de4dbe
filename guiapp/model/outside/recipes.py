"""A recipe tells a child process how to make a model. Its `fit` returns the model's labels and scores."""

import pickle
import sys
from dataclasses import dataclass
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.model_scores import ModelScores, model_scores
from guiapp.model.user_terms import Predict, UserTerms

SCRIPT_NAME = "<learner file>"
"""Tracebacks give this as the name of a learner file."""


class Fitted(NamedTuple):
    """These are the functions of a fitted model. Both take an array of points."""

    predict: Predict
    scores: ModelScores | None


def _fit_in_terms(model: Any, terms: UserTerms, X: Floats, y: Bools) -> Fitted:
    """Fit a model that follows scikit-learn's conventions, with the user's labels and container."""
    predict = terms.fit(model, X, y)
    scores = model_scores(model, terms.classes[1] if terms.classes else True)
    # With no classes to translate, only the container changes.
    return Fitted(predict, scores and scores._replace(at=terms._replace(classes=()).translated(scores.at)))


class Script(NamedTuple):
    """This is the text of a learner file, with the keyword arguments of its `fit`."""

    source: str
    arguments: dict[str, Any]

    def fit(self, X: Floats, y: Bools) -> Fitted:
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
        return Fitted(predict, model_scores(fitted))


class Estimator(NamedTuple):
    """This is one of scikit-learn's classifiers, by its full name."""

    name: str
    arguments: dict[str, Any]
    standardise: bool
    terms: UserTerms

    def fit(self, X: Floats, y: Bools) -> Fitted:
        from sklearn.preprocessing import StandardScaler

        model = resolve_name(self.name)(**self.arguments)
        if not self.standardise:
            return _fit_in_terms(model, self.terms, X, y)
        scaler = StandardScaler().fit(X)
        predict, scores = _fit_in_terms(model, self.terms, scaler.transform(X), y)
        return Fitted(lambda points: predict(scaler.transform(points)), scores and scores.after(scaler.transform))


@dataclass(frozen=True)
class ConfiguredModel:
    """This is a scikit-learn model that the user has built, with the configuration that their script has set."""

    model: Any
    terms: UserTerms
    configuration: dict[str, Any]

    def fit(self, X: Floats, y: Bools) -> Fitted:
        from sklearn import clone, config_context

        with config_context(**self.configuration):
            predict, scores = _fit_in_terms(clone(self.model), self.terms, X, y)
        configured = config_context(**self.configuration)
        return Fitted(configured(predict), scores and scores._replace(at=configured(scores.at)))


class Pickled(NamedTuple):
    """This is a ConfiguredModel that the running program has pickled. It never comes from a file."""

    data: bytes

    def fit(self, X: Floats, y: Bools) -> Fitted:
        return pickle.loads(self.data).fit(X, y)


class ScikitLearnImports(NamedTuple):
    """This makes no model. It has the child import scikit-learn, so that the first real fit need not wait for that."""

    def fit(self, X: Floats, y: Bools) -> Fitted:
        import sklearn.ensemble  # noqa: F401  (It imports nearly all that the other classifiers need.)

        return Fitted(lambda points: np.zeros(len(points), dtype=np.bool_), None)


Recipe = Script | Estimator | Pickled | ScikitLearnImports
