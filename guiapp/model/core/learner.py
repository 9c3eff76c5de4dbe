"""This module defines what every learning algorithm declares and does."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_examples, as_points, as_samples
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Hypothesis, Predictor
from guiapp.model.core.sweep import Size, SizeSweep, Tally
from guiapp.model.processes.parallel import Sharing, in_parallel
from guiapp.model.progress import part
from guiapp.model.settings import Setting, Settings, settings_of

_POINTS_AT_ONCE = 2500

MOST_VALUES = 1_000_000
"""With more than two features, a learner takes at most this many features × rows."""

SIMPLIFYING = re.compile(
    r"k|n_neighbors|radius|bandwidth|ridge|lasso|(ccp_)?alpha|nu|lam|lambda.*|l[12]|tol|min_.*"
    r"|.*(smooth|shrink|regulari|reg_|decay|penalty).*"
)
"""This matches the usual names of the parameters whose larger values give simpler models."""


class CannotFit(ValueError):
    """The learner refuses these examples or settings. The message is for the user."""


class FitStopped(CannotFit):
    """The learner ran out of time or memory, or crashed. Trying it again on other examples would only cost time."""


class Card(NamedTuple):
    """A card names the three parts of a learning algorithm, in a short phrase each."""

    space: str
    search: str
    score: str


class SizedSettings(Settings, frozen=True):
    """These are the settings of a classifier or of a regression, of which one may be the model's size."""

    @property
    def size_setting(self) -> str | None:
        """Return the field that sets the model's size, if one does. Where several can, `size_by` says which."""
        return getattr(self, "size_by", None)

    @property
    def size_name(self) -> str:
        """Return the name of the size on an axis, such as "depth", "degree" or "k"."""
        return self.size_setting or ""

    @property
    def larger_is_simpler(self) -> bool:
        return False

    @property
    def size_sets_flexibility(self) -> bool:
        """Return whether a simpler size is known to be a less flexible model, and not only a cheaper one."""
        return True

    def simplifies(self, setting: str | None) -> bool:
        """Return whether larger values of a setting give simpler models, as far as its name tells.

        None stands for the size setting.
        """
        if setting is None or setting == self.size_setting:
            return self.larger_is_simpler
        return bool(SIMPLIFYING.fullmatch(setting.rpartition("__")[2]))

    def has_sizes_of(self, other: "SizedSettings") -> bool:
        """Return whether the two are the same kind of learner, with the same setting as their size."""
        return type(self) is type(other) and self.size_setting == other.size_setting

    @property
    def size_range(self) -> Setting | None:
        return settings_of(self.__class__)[self.size_setting] if self.size_setting else None

    @property
    def size(self) -> Size:
        """Return the value of the size setting, or 0 for a learner that has none."""
        return getattr(self, self.size_setting) if self.size_setting else 0

    def with_size(self, size: Size) -> Self:
        if not (self.size_setting and (setting := self.size_range)):
            return self
        whole = setting.whole and isinstance(size, float) and size.is_integer()  # as a chart gives it
        return self.but(**{self.size_setting: int(size) if whole else size})

    def sizes(self, m: int) -> Sequence[Size]:
        """Return the sizes worth plotting for m examples. A learner with no size setting has the single size 0."""
        return setting.spread() if (setting := self.size_range) else (0,)

    def sweep_seconds(self, m: int) -> float:
        """Estimate how long a laptop takes to sweep m examples. It is a formula, so every machine refuses alike."""
        return 4e-6 * m

    @property
    def sharing(self) -> Sharing:
        """Return how its fits can use other cores."""
        return sharing_of(self)


def sharing_of(model: object) -> Sharing:
    """Return how a learner or a hypothesis can use other cores. A class of the user's stays in its own process."""
    return Sharing.IN_CHILD if type(model).__module__.startswith("guiapp.model.learners.") else Sharing.NONE


class Learner(SizedSettings, frozen=True, tag_field="model"):
    """A learner is a frozen record of settings. A subclass needs to write only `learn`.

    Its `tag` names it in files and on the command line.
    """

    title: ClassVar[str]
    activities: ClassVar[tuple[str, ...]] = ("fit",)
    """These name what the Classify page offers with this learner. The first is its usual panel."""
    can_be_written: ClassVar[bool] = True
    """This is False if its hypotheses never have rules or source, so that nobody waits for a fit to learn that."""
    many_features: ClassVar[bool] = False
    """This is True if it takes any number of features, and False if it takes only the plane's two."""
    fits_sizes_apart: ClassVar[bool] = False
    """This is True if each size needs a fit of its own, so that a sweep saves no work."""
    one_size_is_quicker: ClassVar[bool] = False
    """This is True if a sweep saves some work, but is still many times slower than one size."""

    @classmethod
    def key(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        return msgspec.convert(saved, cls)

    @property
    def settings(self) -> dict[str, Any]:
        """Return the settings as plain values, by name."""
        return msgspec.structs.asdict(self)

    @property
    def code(self) -> str | None:
        """Return the text of the learner file that this learner runs, if it runs one."""
        return None

    @property
    def allowed(self) -> bool:
        """Return False while the user has not agreed to run this learner's code."""
        return True

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """Return a copy with some settings changed, by the names that a user knows. Raise ValueError for others."""
        check_names(values, self.settings)
        return self.but(**values)

    @property
    def card(self) -> Card:
        return Card(f"Whatever {self.title} can express", "Its own", "Its own")

    @property
    def unused_settings(self) -> tuple[str, ...]:
        """Return the names of the settings that have no effect at present."""
        return ()

    @property
    def prunable(self) -> bool:
        """Return whether the hypothesis is a single tree."""
        return "prune" in self.activities

    @property
    def vc_dimension(self) -> str:
        """Return the VC dimension at these settings, such as "4" or "infinite", or "" if it is not known."""
        return ""

    def card_for(self, features: int) -> Card:
        """Return the card for so many features. `card` is the one for two."""
        return self.card

    def vc_dimension_for(self, features: int) -> str:
        """Return the VC dimension for so many features. `vc_dimension` is the one for two."""
        return self.vc_dimension if features == 2 or self.vc_dimension == "infinite" else ""

    def for_features(self, features: int) -> Self:
        """Return the learner with the values that a fit to so many features uses. Some defaults follow their number."""
        return self

    def sizes_for(self, rows: int, features: int) -> Sequence[Size]:
        """Return those of the sizes worth plotting that so many features allow."""
        return self.sizes(rows)

    def with_defaults(self) -> Self:
        return type(self)()

    def check_shape(self, rows: int, features: int) -> None:
        """Raise CannotFit if this learner does not take so many rows of so many features."""
        if features == 2:
            return
        if not self.many_features:
            raise CannotFit(f"{self.title} takes exactly two features, not {features:,}.")
        if rows * features > MOST_VALUES:
            raise CannotFit(
                f"{features:,} features × {rows:,} rows is more than the limit of {MOST_VALUES:,} values. "
                "Use fewer features or fewer rows."
            )

    def checked(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Bools]:
        """Convert examples to (m, d) points and their labels, or raise ValueError if this learner refuses them."""
        X, y = as_examples(X, y, None)
        self.check_shape(*X.shape)
        return X, y

    def checked_samples(self, samples: ArrayLike, labels: ArrayLike) -> tuple[Floats, Bools]:
        """Do what `checked` does for several training sets, as (sets, m, d) points and (sets, m) labels."""
        samples, labels = as_samples(samples, labels, None)
        self.check_shape(*samples.shape[1:])
        return samples, labels

    def fit(self, X: ArrayLike, y: ArrayLike) -> Hypothesis:
        X, y = self.checked(X, y)
        hypothesis = self.learn(X, y)
        if isinstance(hypothesis, Constant) and len(y):
            return replace(hypothesis, fitted_features=X.shape[1])
        return hypothesis

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        """Fit a hypothesis to the examples. With no examples, return one that always says −."""
        raise NotImplementedError

    def sweep(self, X: ArrayLike, y: ArrayLike, sizes: Sequence[Size] | None = None) -> SizeSweep:
        """Fit at each of these sizes (by default, all that are worth plotting)."""
        X, y = self.checked(X, y)
        sizes = self.sizes_for(*X.shape) if sizes is None else sizes
        hypotheses = in_parallel(lambda size: self.with_size(size).learn(X, y), sizes, self.sharing)
        return SizeSweep(sizes, list(hypotheses))

    def sweeps(self, samples: Floats, labels: Bools, sizes: Sequence[Size]) -> list[SizeSweep]:
        """Make one sweep for each of a few (sets, m, d) samples."""
        return [self.sweep(X, y, sizes) for X, y in zip(*self.checked_samples(samples, labels), strict=True)]

    def check_study(self, examples: int, features: int, sizes: Sequence[Size] | None) -> None:
        """Raise CannotFit if training sets with so many examples in all would take too long."""

    def sets_at_once(self, m: int, features: int) -> int:
        """Return how many training sets are best tallied together."""
        return max(1, _POINTS_AT_ONCE // max(m, 100))

    def tally(self, samples: Floats, labels: Bools, probes: Floats, sizes: Sequence[Size] | None = None) -> Tally:
        """Fit to each of the (repeats, m, d) samples at each size (by default, only the current one)."""
        samples, labels = self.checked_samples(samples, labels)
        probes = as_points(probes, samples.shape[2])
        repeats, m = labels.shape
        self.check_study(labels.size, samples.shape[2], sizes)
        sizes = [self.size] if sizes is None else sizes
        votes, mistakes = np.zeros((len(sizes), len(probes))), np.zeros(len(sizes))
        at_once = self.sets_at_once(m, samples.shape[2])
        starts = range(0, repeats, at_once)
        for index, start in enumerate(starts):
            with part(index, len(starts)):
                some = samples[start : start + at_once], labels[start : start + at_once]
                for sweep, X, y in zip(self.sweeps(*some, sizes), *some, strict=True):
                    votes += sweep.predictions(probes)
                    mistakes += sweep.errors(X, y)
        return Tally(votes / repeats, mistakes / repeats)


class Wrapped(Learner, frozen=True, eq=False):
    """This learner wraps any object with `fit` and `predict`. It fits copies, so the object never changes."""

    wrapped: Any
    title: ClassVar[str] = "Your model"
    many_features: ClassVar[bool] = True

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        X, y = self.checked(X, y)
        if y.all() or not y.any():
            return Constant(bool(y.any()))
        return fit_object(unfitted_copy(self.wrapped), X, y)

    def with_values(self, values: Mapping[str, Any]) -> Self:
        model = unfitted_copy(self.wrapped)
        if hasattr(model, "set_params"):
            model.set_params(**values)
        else:
            check_names(values, [name for name in dir(model) if not (name[0] == "_" or name in ("fit", "predict"))])
            for name, value in values.items():
                setattr(model, name, value)
        return type(self)(model)


def check_names(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if not known:
            raise ValueError(f"there is no setting called {name!r}; this learner has none")
        if name not in known:
            raise ValueError(f"there is no setting called {name!r}; choose from {', '.join(known)}")


def fit_object(model: Any, X: Floats, y: Bools) -> Hypothesis:
    """Fit an object whose `fit` may return itself, a new object, or nothing."""
    fitted = model.fit(X.copy(), y.copy())
    return Predictor(fitted if hasattr(fitted, "predict") else model, X.shape[1])


def unfitted_copy(model: Any) -> Any:
    if not hasattr(model, "get_params"):
        return deepcopy(model)
    from sklearn.base import clone

    return clone(model)


def as_learner(model: Any) -> Learner:
    """Return one of our learners as it is, and wrap any other object that has `fit` and `predict`."""
    if isinstance(model, Learner):
        return model
    if isinstance(model, type):
        raise ValueError(f"the learner must be an object, not a class: write {model.__name__}()")
    if not callable(getattr(model, "fit", None)):
        raise ValueError(f"the learner must have fit and predict methods, unlike {type(model).__name__}")
    return Wrapped(model)
