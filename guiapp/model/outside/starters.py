"""Starters are the textbook algorithms that students begin with. Most should agree with a built-in learner."""

from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any, NamedTuple, cast

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import LEARNERS
from guiapp.model.learners.trees import AxisTree, Tree, prune
from guiapp.model.streams import Stream


class Starter(NamedTuple):
    title: str
    learner: str = ""
    """This is the key of the built-in learner whose card shows the starter."""
    settings: Mapping[str, Any] | None = None
    """With these, that learner gives the same hypothesis. They are None if it never does."""


STARTERS = {
    "box": Starter("Box", "box", {}),
    "tree": Starter("Tree with information gain", "tree", {}),
    "stump": Starter("Stump", "tree", {"max_depth": 1}),
    "pruning": Starter("Reduced-error pruning", "tree", {}),
    "neighbours": Starter("Nearest neighbours", "neighbours", {}),
    "bayes": Starter("Naive Bayes", "bayes", {}),
    "perceptron": Starter("Perceptron", "perceptron", {}),
    "descent": Starter("Logistic regression", "logistic", {}),
    "logistic": Starter("Polynomial classifier", "polynomial", {"degree": 1}),
    "oblique": Starter("Oblique tree", "oblique"),
    "bagging": Starter("Bagging", "forest", {"features": 2}),
    "adaboost": Starter("AdaBoost", "boosting", {}),
    "svm": Starter("Support vector machine", "svm", {}),
    "network": Starter("Neural network", "network"),
}


def starter_source(name: str) -> str:
    return (files("guiapp_resources") / "starters" / f"{name}.py").read_text(encoding="utf-8")


def starter_of(key: str) -> str | None:
    """Return the name of the starter that shows a built-in learner's algorithm."""
    return next((name for name, starter in STARTERS.items() if starter.learner == key), None)


def checkable() -> dict[str, Starter]:
    """Return the starters that a built-in learner should agree with."""
    return {name: each for name, each in STARTERS.items() if each.settings is not None and each.learner in LEARNERS}


def our_learner(name: str, settings: Mapping[str, Any]) -> Learner:
    """Return a starter's built-in learner, with the settings that the two share. Raise ValueError if it refuses one."""
    starter = STARTERS[name]
    learner = LEARNERS[starter.learner]()
    shared = {each: value for each, value in settings.items() if each in learner.settings}
    return learner.but(**{**(starter.settings or {}), **shared})


def our_decisions(name: str, learner: Learner, X: Floats, y: Bools) -> Callable[[Floats], Bools]:
    """Fit our learner and return its `decide`. Where a starter splits or resamples the points, we do the same."""
    if name == "pruning":
        held = np.arange(len(y)) % 3 == 2
        return prune(cast(Tree, learner.learn(X[~held], y[~held])), X[held], y[held]).tree.decide
    if name == "bagging":
        settings = learner.settings
        samples = Stream.STARTER_BAGGING.generator(settings["seed"]).integers(len(y), size=(settings["trees"], len(y)))
        trees = [AxisTree(settings["max_depth"]).learn(X[drawn], y[drawn]) for drawn in samples]
        return lambda points: np.mean([tree.decide(points) for tree in trees], axis=0) > 0.5
    return learner.learn(X, y).decide
