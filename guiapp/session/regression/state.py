"""What the user has chosen and painted on the Regression page."""

from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta, field
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Names
from guiapp.model.core.learner import Card
from guiapp.model.core.sweep import Size
from guiapp.model.geometry import Rect
from guiapp.model.learners.linear.descent import BATCH, MOMENTUM, RATE
from guiapp.model.learners.regression import DEGREE, STRENGTH, PolynomialRegression, as_pairs
from guiapp.model.settings import Setting
from guiapp.model.worlds.functions import FUNCTIONS, CurveWorld
from guiapp.session.choosing.state import ChoosingState
from guiapp.session.data.dataset import SEED, TEST_SHARE, VALIDATION_SHARE
from guiapp.session.data.frames import check_frame, frame_around
from guiapp.session.data.identity import row_ids
from guiapp.session.data.points import MOST_POINTS, Points
from guiapp.session.data.sampled_points import SampledPoints
from guiapp.session.paths import State

NO_FUNCTION = "none"
FUNCTION_CHOICES = tuple((name, f"Truth: {function.title}") for name, function in FUNCTIONS.items())
FUNCTION = Setting(
    "True function",
    "Where the points come from. Only a true function gives a true error.",
    choices=(*FUNCTION_CHOICES, (NO_FUNCTION, "Blank plane, no truth")),
)
NOISE = Setting("Noise σ", "The standard deviation of the noise that is added to each t.", 0, 1, 0.01)
SPACING = Setting(
    "Spacing of x",
    "Draw each x at random, or space them evenly so that only the noise is random.",
    choices=(("random", "Random x"), ("even", "Even x")),
)
PENALTY = Setting(
    "Penalty",
    "Ridge adds λ·Σw² to the squared errors, and shrinks every coefficient. Lasso adds λ·Σ|w|, and sets some to 0.",
    choices=(("none", "No penalty"), ("ridge", "Ridge"), ("lasso", "Lasso")),
)
SIZE_BY = Setting(
    "Size axis",
    "The setting that the errors are plotted against.",
    choices=(("degree", "Plot by degree"), ("strength", "Plot by λ")),
)
ACTIVITY = Setting(
    "Activity",
    "See the errors of the fit, watch gradient descent fit a line, or choose the size by cross-validation.",
    choices=(("fit", "Fit"), ("descend", "Descend"), ("choose", "Choose")),
)
_STANDARDISE = Setting(
    "Standardise x", "Give x a mean of 0 and a deviation of 1 before descending. The valley becomes round.", switch=True
)
SIDE_BY_SIDE = (1, 3, 5)
"""The classic picture shows these degrees."""
_USUAL_SHARE = 0.3


def frame_for(noise: float) -> Rect:
    """Return a view of any true function and nearly all its noise. It grows in steps, so noise is seen to grow."""
    reach = 2.2 if noise <= 0.5 else 3.8
    return Rect(-1.06, 1.06, -reach, reach)


@cache
def _first_points() -> Points:
    return RegressionState(points=Points.none()).sampled().points


class CurveSettings(State, frozen=True):
    """These are the controls of the regression learner. They keep λ while there is no penalty."""

    degree: Annotated[int, DEGREE] = 3
    penalty: Annotated[str, PENALTY] = "none"
    strength: Annotated[float, STRENGTH] = 0.01
    size_by: Annotated[str, SIZE_BY] = "degree"

    @property
    def penalised(self) -> bool:
        return self.penalty != "none"

    @property
    def by_strength(self) -> bool:
        return self.penalised and self.size_by == "strength"

    @property
    def learner(self) -> PolynomialRegression:
        learner = PolynomialRegression(self.degree, size_by=self.penalty if self.by_strength else "degree")
        return learner.but(**{self.penalty: self.strength}) if self.penalised else learner

    def with_size(self, size: Size) -> Self:
        return self.changing("strength", float(size)) if self.by_strength else self.changing("degree", round(size))

    def changing(self, field: str, value: Any) -> Self:
        changed = self.but(**{field: value})
        return changed.but(size_by="strength") if field == "penalty" and not self.penalised else changed


class DescentState(State, frozen=True):
    """These are the controls of gradient descent on a line."""

    learning_rate: Annotated[float, replace(RATE, high=10)] = 0.2
    steps: Annotated[int, Setting("Steps", "How many steps the descent takes.", 1, 1000, log=True)] = 50
    batch: Annotated[int | None, BATCH] = None
    momentum: Annotated[float, MOMENTUM] = 0.0
    standardise: Annotated[bool, _STANDARDISE] = False
    intercept: Annotated[float, Setting("Starting intercept", "", -2, 2, 0.1, unbounded=True)] = 0.0
    slope: Annotated[float, Setting("Starting slope", "", -2, 2, 0.1, unbounded=True)] = 0.0
    """The starting line is in the units of x and t, so standardising leaves it as it is."""
    step: Annotated[int | None, Setting("Step on show", "", 0, 1, open_ended=True, none="all")] = None


class RegressionState(SampledPoints, CurveSettings, frozen=True, kw_only=True):
    points: Points = field(default_factory=_first_points)
    """X holds (x, t). The labels mean nothing."""
    test: Points = field(default_factory=Points.none)
    """They stand apart from `points`, which alone are analysed. The other `test_` fields are as a Dataset's."""
    test_share: Annotated[float, TEST_SHARE] = 0.0
    test_seed: Annotated[int, SEED] = 0
    spaced_test: bool = False
    validation_share: Annotated[float, VALIDATION_SHARE] = _USUAL_SHARE
    shuffles: Annotated[int, SEED] = 0

    function: Annotated[str, FUNCTION] = "sine"
    examples: Annotated[int, Setting("Examples", "How many points to draw.", 0, 100_000, log=True)] = 30
    noise: Annotated[float, NOISE] = 0.3
    spacing: Annotated[str, SPACING] = "random"
    seed: Annotated[int, SEED] = 0

    title: str = ""
    """The name of the table, if the points came from one."""
    remarks: tuple[str, ...] = ()
    skipped: Annotated[int, Meta(ge=0)] = 0
    names: Names = ("x", "t")
    frame: Rect = frame_for(0)

    test_open: bool = False
    """The user has opened the test set on this page. Undo does not seal it again."""
    activity: Annotated[str, ACTIVITY] = "fit"
    choosing: ChoosingState = field(default_factory=ChoosingState)
    descent: DescentState = field(default_factory=DescentState)
    side_by_side: bool = False
    residuals: bool = True
    truth_hidden: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_frame(self.frame)

    @property
    def is_choosing(self) -> bool:
        return self.activity == "choose" and not self.side_by_side

    @property
    def is_descending(self) -> bool:
        """Tell whether the curve on show is the line of gradient descent, in place of the polynomial."""
        return self.activity == "descend" and not self.side_by_side

    @property
    def world(self) -> CurveWorld | None:
        return None if self.function == NO_FUNCTION else CurveWorld(self.function, self.noise, self.spacing == "even")

    @property
    def known_world(self) -> CurveWorld | None:
        return None if self.truth_hidden else self.world

    @property
    def degrees(self) -> tuple[int, ...]:
        """Return the degrees whose curves are on show."""
        return SIDE_BY_SIDE if self.side_by_side else (self.degree,)

    @property
    def card(self) -> Card:
        if self.is_descending:
            return Card("Straight lines", "Gradient descent", "Mean squared error")
        return self.learner.but(degree=max(self.degrees)).card

    @property
    def description(self) -> str:
        """Word the learner, such as "degree 12, with ridge λ = 0.01"."""
        if self.is_descending:
            step = min(self.descent.steps, self.descent.steps if self.descent.step is None else self.descent.step)
            return f"degree 1, at step {step:,} of gradient descent"
        if self.penalised:
            return f"degree {self.degree}, with {self.penalty} λ = {self.strength:g}"
        return f"degree {self.degree}"

    def changing(self, field: str, value: Any) -> Self:
        changed = super().changing(field, value)
        if field in ("examples", "noise", "spacing") and self.world:
            return changed.but(frame=frame_for(changed.noise))
        if field in CurveSettings.__struct_fields__ and self.activity == "descend":  # The line has no such settings.
            changed = changed.but(activity="fit")
        return changed.but(side_by_side=False) if field == "degree" else changed

    @property
    def columns_in_use(self) -> tuple[str, ...]:
        return self.names

    @property
    def sample_name(self) -> str:
        return f"function {self.function} {self.seed}"

    def drawn(self, count: int, for_test: bool) -> tuple[Floats, Bools]:
        assert self.world
        x, t = self.world.test_sample(count, self.seed) if for_test else self.world.sample(count, self.seed)
        return np.column_stack([x, t]), np.zeros(count, dtype=bool)

    def sampled(self) -> Self:
        """Return the state with a fresh sample of the true function or, if there is none, a blank plane."""
        points = self.sample() if self.world else Points.none()
        blank = self.cleared().but(title="", remarks=(), skipped=0, names=("x", "t"))
        fresh = blank.but(points=points, validation_share=self._share_for_new_points(), frame=frame_for(self.noise))
        return fresh.drawing_test(self.test_share if self.world else 0.0)

    def _share_for_new_points(self) -> float:
        """Return the validation share. A table's own split puts it at 0, which must not pass on to other points."""
        own_split = not self.validation_share and self.points.pinned.any()
        return _USUAL_SHARE if own_split else self.validation_share

    def with_columns(
        self,
        x: ArrayLike,
        t: ArrayLike,
        names: Names = ("x", "t"),
        title: str = "Table",
        remarks: tuple[str, ...] = (),
        validation: Bools | None = None,
        test: Bools | None = None,
        source: str = "",
    ) -> Self:
        """Take two columns of a table as the points, or raise ValueError. Rows that it marks keep their roles."""
        X = np.column_stack(as_pairs(x, t))
        if len(X) > MOST_POINTS:
            raise ValueError(f"there are {len(X):,} rows, and the limit is {MOST_POINTS:,}")
        test = np.zeros(len(X), dtype=bool) if test is None else test
        if len(X) and test.all():
            raise ValueError("every row is a test row, so none is left to train on")
        ids = row_ids(source or X.tobytes(), len(X))
        aside, X = X[test], X[~test]
        pinned = None if validation is None else validation[~test]
        return self.but(
            points=Points.of(X, np.zeros(len(X), dtype=bool), self.shuffles, pinned, ids=ids[~test]),
            test=Points.none().added(aside, False, 0.0, ids[test]),
            test_share=0.0,
            skipped=0,
            validation_share=self._share_for_new_points() if pinned is None else 0.0,
            function=NO_FUNCTION,
            title=title,
            remarks=tuple(remarks),
            names=tuple(names),
            frame=frame_around(X) if len(X) else frame_for(0),
        )
