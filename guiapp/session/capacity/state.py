"""What the user has set on the Capacity page."""

from typing import Annotated, Any, Self

from msgspec import field

from guiapp.model.core.registry import AnyLearner
from guiapp.model.learners.trees import AxisTree
from guiapp.model.settings import Setting
from guiapp.model.theory.shattering.arrangements import MOST_POINTS, SIDE, Places
from guiapp.model.worlds.world import WORLDS
from guiapp.session.data.world_settings import POSITIVES, Labels
from guiapp.session.experiments.settings import DELTA, EPSILON, NOISE, SEED, TRIAL
from guiapp.session.paths import State

EXPERIMENTS = (
    ("shatter", "Shatter"),
    ("game", "The game"),
    ("growth", "Growth"),
    ("vc", "VC bound"),
    ("strips", "Four strips"),
    ("noise", "Fit pure noise"),
    ("descent", "Double descent"),
    ("leakage", "Leakage"),
)
SPACE = Setting(
    "Hypothesis space",
    "A stump is one vertical or horizontal cut. A disc or a box is + inside. The others may be + on either side.",
    choices=(("stump", "Stumps"), ("line", "Lines"), ("disc", "Discs"), ("box", "Boxes"), ("quadratic", "Quadratics")),
)
MOST_EXAMPLES = 10_000
MOST_TERMS = 1000

_M = "Examples, m"
_LAST_LABELLING = 2**MOST_POINTS - 1


class CapacityState(State, frozen=True):
    experiment: Annotated[str, Setting("Experiment", "Which experiment to run.", choices=EXPERIMENTS)] = "shatter"
    seed: Annotated[int, SEED] = 0

    # Shatter and Growth. Bit i of a labelling is set if point i is +.
    space: Annotated[str, SPACE] = "line"
    points: Places = ((7, 22), (22, 25), (25, 9), (9, 6))
    labelling: Annotated[
        int | None, Setting("Labelling", "The labelling on show.", 0, _LAST_LABELLING, none="the first impossible one")
    ] = None

    # The game.
    role: Annotated[
        str,
        Setting(
            "Your side",
            "One player places the points. The other then looks for a labelling that no hypothesis gives.",
            choices=(("place", "Place points"), ("label", "Label points")),
        ),
    ] = "place"
    game_points: Places = ((8, 15), (15, 15), (22, 15))
    game_size: Annotated[int, Setting("Points, m", "How many points the program must place.", 1, MOST_POINTS)] = 4
    game_labels: Annotated[int, Setting("Your labels", "Your labels for the program's points.", 0, _LAST_LABELLING)] = 0

    # The VC bound and the four strips.
    trials: Annotated[
        int, Setting("Trials", "How many times to repeat the experiment on fresh examples.", 100, 5000, log=True)
    ] = 1000
    trial: Annotated[int, TRIAL] = 0
    delta: Annotated[float, DELTA] = 0.05
    vc_space: Annotated[
        str,
        Setting(
            "Hypothesis space",
            "Their edges may lie anywhere, so there are infinitely many of them.",
            choices=(("box", "Boxes"), ("stump", "Stumps")),
        ),
    ] = "box"
    m: Annotated[int, Setting(_M, "How many training examples each trial draws.", 10, MOST_EXAMPLES, log=True)] = 1000
    noise: Annotated[float, NOISE] = 0.0
    grid: Annotated[
        int,
        Setting(
            "Finite bound's grid, g", "The finite bound needs edges on the lines of a g×g grid.", 2, 10**6, log=True
        ),
    ] = 20
    epsilon: Annotated[float, EPSILON] = 0.1
    strips_m: Annotated[int, Setting(_M, "How many training examples each trial draws.", 1, 3000, log=True)] = 60

    # Fit pure noise.
    world_name: Annotated[
        str,
        Setting(
            "World",
            "Where the points and their real labels come from.",
            choices=tuple((name, distribution.title) for name, distribution in WORLDS.items()),
        ),
    ] = "disc"
    examples: Annotated[int, Setting(_M, "How many training examples to draw.", 10, 2000, log=True)] = 100
    real_noise: Annotated[
        float, Setting("Noise in real labels", "The chance that a real label is flipped.", 0, 0.4, 0.01, True)
    ] = 0.1
    positives: Annotated[float | None, POSITIVES] = None
    shuffles: Annotated[int, Setting("Shuffle", "The same number gives the same shuffle.", 0, 99, open_ended=True)] = 0
    learner: AnyLearner = field(default_factory=lambda: AxisTree(max_depth=12))

    # Double descent.
    terms: Annotated[
        int, Setting("Terms, p", "How many Legendre polynomials the fit may use.", 1, MOST_TERMS, log=True)
    ] = 4
    descent_m: Annotated[int, Setting(_M, "How many training examples each sample has.", 5, 30, log=True)] = 20
    sigma: Annotated[float, Setting("Noise, σ", "The standard deviation of the noise in t.", 0.05, 1, 0.05)] = 0.2
    """It is never 0, where the fits near p = m would show only magnified rounding errors."""
    ridge: Annotated[
        float,
        Setting("Ridge, λ", "Adds λ times the sum of the squared coefficients to the loss.", 0, 10, 1e-4, log=True),
    ] = 0.0
    basis: Annotated[
        str,
        Setting(
            "Legendre polynomials",
            "Normalising makes the high degrees larger, so the fit of least norm uses them more.",
            choices=(("plain", "Plain"), ("normalised", "Normalised")),
        ),
    ] = "plain"

    # Leakage.
    leakage_m: Annotated[int, Setting(_M, "How many rows each sample has.", 20, 100, 10)] = 50
    noise_features: Annotated[
        int, Setting("Random features", "How many features each row has. All of them are noise.", 10, 10_000, log=True)
    ] = 5000
    kept_features: Annotated[
        int, Setting("Features kept", "How many of the features that best match the labels to keep.", 1, 500, log=True)
    ] = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        Labels(self.real_noise, self.positives).check()
        for places in (self.points, self.game_points):
            if not 1 <= len(set(places)) == len(places) <= MOST_POINTS:
                raise ValueError(f"there must be 1 to {MOST_POINTS} points, each in a place of its own")
            if not all(0 <= value <= SIDE for place in places for value in place):
                raise ValueError(f"the coordinates of a point must be whole numbers from 0 to {SIDE}")

    @property
    def shown_trial(self) -> int:
        return min(self.trial, self.trials - 1)

    def changing(self, field: str, value: Any) -> Self:
        if field in ("real_noise", "positives", "world_name"):
            noise, positives = Labels(self.real_noise, self.positives).changing(field.removeprefix("real_"), value)
            return self.but(**{field: value, "real_noise": noise, "positives": positives})
        changed = self.but(**{field: value})
        if field == "space" or (field == "points" and len(value) != len(self.points)):
            changed = changed.but(labelling=None)
        if field in ("space", "game_size", "seed"):
            changed = changed.but(game_labels=0)
        return changed
