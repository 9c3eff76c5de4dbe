"""The registry holds the learners that the window, the command line and saved files know by name."""

import re
from abc import ABC
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, get_type_hints

import msgspec

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import Learner, fit_object
from guiapp.model.settings import settings_of

Kind = TypeVar("Kind", bound=type)

LEARNERS: dict[str, type[Learner]] = {}
"""This holds each kind of learner by its key, in the order that they are offered."""

if TYPE_CHECKING:
    AnyLearner = Learner
else:

    class AnyLearner(ABC):  # noqa: B024
        """A field of this type holds any learner. msgspec does not know it, and so asks `saved_learner`."""

    AnyLearner.register(Learner)


_OUTSIDE = {
    r"sklearn\.[\w.]+": "estimators:estimator_kind",
    r"[^/\\\x00-\x1f]{1,200}\.py": "learner_file:file_kind",
    r"object:[^\x00-\x1f]{1,200}": "objects:object_kind",
}
"""This maps the keys of learners that are made on demand to their makers in `model.outside`."""


def register(kind: Kind) -> Kind:
    """Offer a learner everywhere: a subclass of Learner, or any class with `fit` and `predict`."""
    learner = kind if issubclass(kind, Learner) else _adapted(kind)
    LEARNERS[learner.key()] = learner
    return kind


def learner_kind(key: object) -> type[Learner]:
    if isinstance(key, str):
        if key in LEARNERS:
            return LEARNERS[key]
        for pattern, maker in reversed(_OUTSIDE.items()):
            if re.fullmatch(pattern, key):
                return resolve_name(f"guiapp.model.outside.{maker}")(key)
    raise ValueError(f"there is no learner called {key!r}; choose from {', '.join(LEARNERS)}")


def saved_learner(saved: object) -> Learner:
    """Restore a learner from its saved form, such as {"model": "tree", "max_depth": 3}."""
    fields = saved if isinstance(saved, Mapping) else {}
    if str(fields.get("model")).startswith("sklearn."):
        return resolve_name("guiapp.model.outside.estimators:saved_estimator")(fields)
    return learner_kind(fields.get("model")).restored(fields)


class _Adapter(Learner, frozen=True):
    plain: ClassVar[type]
    many_features = True

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        X, y = self.checked(X, y)
        if y.all() or not y.any():
            return Constant(bool(y.any()))
        return fit_object(self.plain(**self.settings), X, y)


def _adapted(plain: type) -> Any:
    """Make a Learner with a plain class's declared settings, and with its title and size setting if it has them."""
    hints = get_type_hints(plain, include_extras=True)
    fields = [(name, hints[name], getattr(plain, name)) for name in settings_of(plain)]
    optional = ("title", "size_setting", "size_name", "larger_is_simpler", "card")
    declared = {name: getattr(plain, name) for name in optional if hasattr(plain, name)}
    namespace = {"plain": plain, "title": plain.__name__} | declared
    name = plain.__name__
    return msgspec.defstruct(name, fields, bases=(_Adapter,), namespace=namespace, tag=name.lower(), frozen=True)
