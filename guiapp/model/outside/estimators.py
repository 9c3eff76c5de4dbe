"""This module makes a learner of each of scikit-learn's classifiers."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Self

import msgspec
import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import CannotFit, Card, check_names
from guiapp.model.core.scaling import STANDARDISE
from guiapp.model.outside.constraints import IGNORED, parameters_of
from guiapp.model.outside.learner import OutsideLearner, outside_kind, written_values
from guiapp.model.outside.process import RemoteFit
from guiapp.model.outside.recipes import Estimator, ScikitLearnImports
from guiapp.model.outside.versions import (
    PASSIVE_AGGRESSIVE,
    as_gradient_descent,
    is_varying_default,
    present_name,
    present_values,
)
from guiapp.model.user_terms import UserTerms

SECONDS = 120.0
"""One fit may take this long."""

ClassLabel = bool | int | float | str
"""A session can hold labels of these types."""


@cache
def classifiers() -> dict[str, Any]:
    """Return scikit-learn's own list of classifiers, by the names that its manual uses, such as sklearn.svm.SVC."""
    from sklearn.utils import all_estimators

    return {f"{kind.__module__.partition('._')[0]}.{name}": kind for name, kind in all_estimators("classifier")}


def prepare_child() -> None:
    """Start the child process that fits the classifiers, and have it import them. A real fit reports any failure."""
    with suppress(CannotFit):
        RemoteFit(ScikitLearnImports(), np.zeros((1, 2)), np.zeros(1, dtype=np.bool_), SECONDS, "scikit-learn")


@cache
def _declared_parameters(key: str) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(classifiers()[key]).parameters


def description(key: str) -> str:
    """Return the first paragraph of a classifier's documentation."""
    return " ".join(inspect.cleandoc(classifiers()[key].__doc__ or "").partition("\n\n")[0].split())


def why_unusable(key: str) -> str:
    """Return the reason why a classifier cannot be fitted as it comes, or "" if it can."""
    needs_arguments = any(each.default is each.empty for each in _declared_parameters(key).values())
    if needs_arguments or key.endswith(".SelfTrainingClassifier"):
        return "It is built around other models. Build it in a learner file, or pass it to guiapp.show."
    return ""


class EstimatorLearner(OutsideLearner, frozen=True, omit_defaults=True):
    """Only the parameters that the user has set are saved, since the defaults vary with scikit-learn's version."""

    standardise: Annotated[bool, replace(STANDARDISE, rare=False)] = True
    classes: tuple[ClassLabel, ...] = ()
    """These are the user's labels for − and for +. If there are none, the classifier gets False and True."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.classes and not len(self.classes) == len(set(self.classes)) == 2:
            raise ValueError("classes must be two different labels")
        # msgspec omits a value only if it is the very object that is the default. Every field has a default.
        for name, default in zip(self.__struct_fields__, self.__struct_defaults__, strict=True):
            if getattr(self, name) == default:
                msgspec.structs.force_setattr(self, name, default)

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        """Read a learner that any version of scikit-learn has saved. A value that has no control here is kept too."""
        own = {name: saved[name] for name in ("model", "others", "standardise", "classes") if name in saved}
        learner = super().restored(own)
        controls = {each.field: each for each in cls.parameters}
        values = {}
        for name, value in saved.items():
            if not isinstance(value, bool | int | float | str | None) and name not in own:
                raise ValueError(f"{name} must be a number, a word, true or false")
            if name in own or name == "size_by" or is_varying_default(cls.title, name, value):
                continue
            if name in controls:
                values[controls[name].name] = controls[name].value(value)
            else:
                values[name] = None if value == "None" else value
        learner = learner.but(others="").with_unchecked_values(values | learner.typed_values)
        size_by = present_name(cls.title, str(saved.get("size_by")), controls)
        if hasattr(learner, "size_by") and size_by in controls:
            return learner.but(size_by=size_by)
        return learner

    @property
    def card(self) -> Card:
        return Card(description(self.key()).rstrip("."), "scikit-learn's", "See its manual")

    @property
    def settings(self) -> dict[str, Any]:
        return self.arguments | {"standardise": self.standardise}

    @property
    def python(self) -> str:
        """Return the same model as it is written in a notebook."""
        defaults = {name: repr(each.default) for name, each in _declared_parameters(self.key()).items()}
        given = {name: value for name, value in self.arguments.items() if repr(value) != defaults.get(name)}
        code = f"{self.title}({written_values(given)})"
        if self.standardise:
            code = f"make_pipeline(StandardScaler(), {code})"
        if self.classes:
            return f"{code}\n# Its labels are {self.classes[0]!r} for − and {self.classes[1]!r} for +."
        return code

    def accepts(self, names: Sequence[str]) -> None:
        check_names(names, [name for name in _declared_parameters(self.key()) if name not in IGNORED])

    def with_values(self, values: Mapping[str, Any]) -> Self:
        theirs = dict(values)
        standardise = theirs.pop("standardise", self.standardise)
        return super().with_values(theirs).but(standardise=standardise)

    def with_unchecked_values(self, values: Mapping[str, Any]) -> Self:
        controls = [each.name for each in self.parameters]
        return super().with_unchecked_values(present_values(self.title, values, controls))

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        X, y = self.checked(X, y)
        if reason := why_unusable(self.key()):
            raise CannotFit(f"{self.title}: {reason}")
        arguments = {name: value for name, value in self.arguments.items() if name not in IGNORED}
        for name in arguments:
            if name not in _declared_parameters(self.key()):
                raise CannotFit(
                    f"{self.title} has no parameter {name} in this version of scikit-learn. "
                    "Delete it from Other values, under More."
                )
        if y.all() or not y.any():
            return Constant(bool(y.any()))
        recipe = Estimator(self.key(), arguments, self.standardise, UserTerms(self.classes))
        return RemoteFit(recipe, X, y, SECONDS, self.title)


def saved_estimator(saved: Mapping[str, Any]) -> EstimatorLearner:
    """Restore a saved classifier, even one that the installed scikit-learn has since replaced."""
    if saved["model"] == PASSIVE_AGGRESSIVE and PASSIVE_AGGRESSIVE not in classifiers():
        saved = as_gradient_descent(saved)
    return estimator_kind(saved["model"]).restored(saved)


@cache
def estimator_kind(key: str) -> type[EstimatorLearner]:
    """Return the learner class for a key such as "sklearn.svm.SVC", or raise ValueError."""
    known = classifiers()
    if key in known:
        return outside_kind(EstimatorLearner, key, known[key].__name__, parameters_of(known[key]))
    from difflib import get_close_matches

    by_name = {each.rpartition(".")[2].lower(): each for each in known}
    if close := get_close_matches(key.rpartition(".")[2].lower(), by_name, 1):
        raise ValueError(f"scikit-learn has no classifier {key!r}; try {by_name[close[0]]}")
    raise ValueError(f"scikit-learn has no classifier {key!r}")
