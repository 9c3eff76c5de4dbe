"""What the user has chosen on the Bias and variance page."""

from typing import Annotated, Any, Self

from msgspec import field
from msgspec.structs import force_setattr

from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import AnyLearner
from guiapp.model.core.sweep import Size
from guiapp.model.learners.regression import DEGREE, PolynomialRegression
from guiapp.model.learners.trees import AxisTree
from guiapp.model.settings import Setting, settings_of
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import WORLDS, World, world
from guiapp.session.data.dataset import SEED, USELESS, Dataset
from guiapp.session.data.world_settings import POSITIVES, Labels
from guiapp.session.paths import State
from guiapp.session.regression.state import FUNCTION_CHOICES, NOISE, SPACING, CurveSettings

TASK = Setting(
    "Task",
    "Fit curves to numbers, or classify fruit.",
    choices=(("regression", "Regression"), ("classifier", "Classifier")),
)
FUNCTION = Setting("True function", "The curve that every training set is drawn from.", choices=FUNCTION_CHOICES)
WORLD = Setting(
    "World",
    "The world that every training set is drawn from.",
    choices=tuple((name, distribution.title) for name, distribution in WORLDS.items()),
)
EXAMPLES = Setting("Examples in each set, m", "How many examples each training set has.", 2, 2000, log=True)
REPEATS = Setting("Training sets", "How many training sets to draw. More give steadier estimates.", 2, 1000, log=True)
DRAWN = Setting("Training sets drawn", "How many have been drawn so far.", 0, 1, open_ended=True, none="all")


class RegressionScene(CurveSettings, frozen=True, kw_only=True):
    function: Annotated[str, FUNCTION] = "wave"
    examples: Annotated[int, EXAMPLES] = 20
    noise: Annotated[float, NOISE] = 0.4
    spacing: Annotated[str, SPACING] = "even"
    """Random x makes the estimates heavy-tailed at small m."""
    degree: Annotated[int, DEGREE] = 2

    @property
    def world(self) -> CurveWorld:
        return CurveWorld(self.function, self.noise, self.spacing == "even")


class ClassifierScene(State, frozen=True):
    world_name: Annotated[str, WORLD] = "corner"
    """This world is lopsided. In a symmetric one even a stump varies, as it picks among equal splits by chance."""
    examples: Annotated[int, EXAMPLES] = 200
    noise: Annotated[float, settings_of(Dataset)["noise"]] = 0.15
    learner: AnyLearner = field(default_factory=lambda: AxisTree(max_depth=2))
    positives: Annotated[float | None, POSITIVES] = None
    useless: Annotated[int, USELESS] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        Labels(self.noise, self.positives).check()
        force_setattr(self, "learner", self.learner.for_features(2 + self.useless))

    def changing(self, field: str, value: Any) -> Self:
        if field in ("noise", "positives", "world_name"):
            return self.but(**{field: value} | Labels(self.noise, self.positives).changing(field, value)._asdict())
        return super().changing(field, value)

    @property
    def world(self) -> World:
        """Return the world as the learner sees it. One that keeps to the plane never sees a useless feature."""
        useless = self.useless if self.learner.many_features else 0
        return world(self.world_name, self.noise, useless, positives=self.positives)


class BiasVarianceState(State, frozen=True):
    task: Annotated[str, TASK] = "regression"
    regression: RegressionScene = field(default_factory=RegressionScene)
    classifier: ClassifierScene = field(default_factory=ClassifierScene)
    repeats: Annotated[int, REPEATS] = 200
    drawn: Annotated[int | None, DRAWN] = None
    seed: Annotated[int, SEED] = 0

    @property
    def count(self) -> int:
        """Return how many training sets the results rest on."""
        return self.repeats if self.drawn is None else min(self.drawn, self.repeats)

    @property
    def learner(self) -> Learner | PolynomialRegression:
        return self.regression.learner if self.task == "regression" else self.classifier.learner

    @property
    def size(self) -> Size:
        """Return the chosen model size. None is no limit; a learner that has no size setting has size 0."""
        return self.learner.size

    def with_size(self, size: Size) -> Self:
        if self.task == "regression":
            return self.but(regression=self.regression.with_size(size))
        return self.but(classifier=self.classifier.but(learner=self.classifier.learner.with_size(size)))

    def changing(self, field: str, value: Any) -> Self:
        changed = self.but(**{field: value})
        return changed.but(drawn=None) if field == "repeats" else changed
