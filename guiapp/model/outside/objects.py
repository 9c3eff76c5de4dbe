"""This module makes a learner of a model that a script or a notebook hands to the window."""

import secrets
from functools import cache, partial
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import BlackBox, Hypothesis, Score, outside_score
from guiapp.model.core.learner import CannotFit, Card, FitStopped, Learner, as_learner, unfitted_copy
from guiapp.model.core.registry import LEARNERS
from guiapp.model.outside.constraints import IGNORED
from guiapp.model.outside.estimators import SECONDS, ClassLabel, classifiers, estimator_kind, why_unusable
from guiapp.model.outside.process import RemoteFit
from guiapp.model.outside.recipes import ConfiguredModel, Pickled
from guiapp.model.processes.parallel import Sharing
from guiapp.model.progress import Cancelled
from guiapp.model.user_terms import UserTerms
from guiapp.model.worlds.black_box import predicted


class _LocalFit(BlackBox):
    """This is an object's fit within the user's program. Its exceptions become refusals, which the window shows."""

    def __init__(self, model: ConfiguredModel | Learner, X: Floats, y: Bools, title: str) -> None:
        self.landmarks, self._title, self._features = X, title, X.shape[1]
        if isinstance(model, Learner):
            hypothesis = self._call(model.learn, X.copy(), y.copy())
            self._predict, self._score = hypothesis.decide, hypothesis.score
        else:
            self._predict, scores = self._call(model.fit, X.copy(), y.copy())
            self._score = outside_score(scores)

    @property
    def feature_count(self) -> int:
        return self._features

    def decide(self, X: Floats) -> Bools:
        return self._call(predicted, self._predict, X)

    @property
    def score(self) -> Score | None:
        return self._score and self._score._replace(at=partial(self._call, self._score.at), instant=False)

    def _call(self, function: Any, *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Cancelled:
            raise
        except (Exception, SystemExit) as error:
            raise CannotFit(f"{self._title}: {type(error).__name__}: {error}") from error


class _Object(NamedTuple):
    text: str
    """A notebook prints the object in this way."""
    model: Pickled | ConfiguredModel | Learner


_objects: dict[str, _Object] = {}


class ObjectLearner(Learner, frozen=True):
    """This learner stands for an object of the running program. A session saves only its name."""

    activities = ("fit_outside",)
    many_features = True

    token: str = ""

    @property
    def card(self) -> Card:
        return Card(f"Whatever {self.title} can express", "Its own fit", "Its own")

    @property
    def settings(self) -> dict[str, Any]:
        return {}

    @property
    def python(self) -> str:
        """Return the object as a notebook prints it."""
        return _objects[self.token].text if self.token in _objects else ""

    @property
    def sharing(self) -> Sharing:
        is_remote = self.token in _objects and isinstance(_objects[self.token].model, Pickled)
        return Sharing.IN_THREAD if is_remote else Sharing.NONE

    def with_defaults(self) -> Self:
        return self

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        X, y = self.checked(X, y)
        if self.token not in _objects:
            raise FitStopped(f"{self.title} was an object in a Python program. Pass it to guiapp.show again.")
        model = _objects[self.token].model
        if isinstance(model, Learner):
            return _LocalFit(model, X, y, self.title)
        if y.all() or not y.any():
            return Constant(bool(y.any()))
        if isinstance(model, Pickled):
            return RemoteFit(model, X, y, SECONDS, self.title)
        return _LocalFit(model, X, y, self.title)


@cache
def object_kind(key: str) -> Any:
    """Return the learner class for a key such as "object:Pipeline"."""
    namespace = {"title": key.removeprefix("object:")}
    return msgspec.defstruct("ObjectLearner", [], bases=(ObjectLearner,), namespace=namespace, tag=key, frozen=True)


def forget_objects() -> None:
    """Let go of the user's objects, which may hold their data, once the last window has closed."""
    _objects.clear()


def savable_learner(model: Any, terms: UserTerms | None = None) -> Learner:
    """Return a learner that a document can hold. One of scikit-learn's classifiers with plain values gets controls.

    A model that follows scikit-learn's conventions is fitted in the user's terms. Others get arrays and booleans.
    """
    learner, terms = as_learner(model), terms or UserTerms()
    if learner is model and type(model) in LEARNERS.values():
        return learner
    kept: Pickled | ConfiguredModel | Learner
    if learner is model:
        kept = learner
    elif not hasattr(model, "get_params"):
        kept = as_learner(unfitted_copy(model))
    elif estimator := _as_estimator(model, terms):
        return estimator
    else:
        kept = _for_a_child_process(model, terms)
    token = secrets.token_hex(8)
    _objects[token] = _Object(repr(model)[:2000], kept)
    return object_kind(f"object:{type(model).__name__}")(token)


def parameter_naming_a_class(model: Any) -> str | None:
    """Return the name of a parameter whose value names a class, if a scikit-learn model or a part of it has one."""
    parameters = model.get_params() if hasattr(model, "get_params") else {}
    for path, value in parameters.items():
        name = path.rpartition("__")[2]
        if name == "class_weight" and isinstance(value, dict):
            return path
        if name in ("constant", "outlier_label", "pos_label") and value not in (None, "most_frequent"):
            return path
    return None


def _for_a_child_process(model: Any, terms: UserTerms) -> Pickled | ConfiguredModel:
    """Pickle the model, so that Cancel can kill its fit. One that cannot be pickled stays in this process."""
    import cloudpickle
    from sklearn import get_config

    configured = ConfiguredModel(unfitted_copy(model), terms, get_config())
    try:
        return Pickled(cloudpickle.dumps(configured))
    except Exception:  # The model may refer to anything, such as an open file.
        return configured


def _as_estimator(model: Any, terms: UserTerms) -> Learner | None:
    """Return the learner with controls that predicts just as the model does, or None if there is none."""
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    *before, last = [step for _, step in model.steps] if type(model) is Pipeline else [model]
    standardise = len(before) == 1 and type(before[0]) is StandardScaler and before[0].with_mean and before[0].with_std
    key = next((key for key, kind in classifiers().items() if kind is type(last)), None)
    if not key or why_unusable(key) or (before and not standardise):
        return None
    if not all(isinstance(label, ClassLabel) for label in terms.classes):
        return None
    defaults = type(last)().get_params(deep=False)
    values = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in last.get_params(deep=False).items()
        if name not in IGNORED and repr(value) != repr(defaults[name])
    }
    if any(column in value for column in terms.columns for value in values.values() if isinstance(value, dict | list)):
        return None  # A parameter names a column, so the model needs the data frame.
    try:
        return estimator_kind(key)(classes=terms.classes, standardise=bool(standardise)).with_values(values)
    except ValueError:  # A value is not plain. It may be another model.
        return None
