"""This module holds the labelled points that Classify and Compare work on, and where they came from."""

from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from msgspec import Meta, field, structs

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Axes, Names, YesNo, as_axes
from guiapp.model.core.learner import Learner
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.model.settings import Setting
from guiapp.model.streams import Stream
from guiapp.model.worlds.world import MOST_USELESS, WORLDS, World, painted_world, world
from guiapp.session.data.brush import touched
from guiapp.session.data.columns import Columns
from guiapp.session.data.frames import check_frame, frame_around
from guiapp.session.data.points import ASKED, Points
from guiapp.session.data.sampled_points import SampledPoints
from guiapp.session.data.world_settings import NO_SHIFT, POSITIVES, SHIFT, Labels
from guiapp.session.paths import State
from guiapp.session.text.phrases import counted

PAINTED_WORLD = "painted"
TRUTH_CELLS = 128
"""A painted truth is a grid of this many cells each way."""
FRUIT_FEATURES = ("colour", "weight")
_PLANE_ONLY = "Of the {count:,} features, this model sees only the two on the axes."
_FRUIT_LABELS = {"colour": "colour (green → red)", "weight": "weight (g)"}

VALIDATION_SHARE = Setting(
    "Validation share", "The share of the points that is held out of training.", 0, 0.95, 0.01, percent=True
)
TEST_SHARE = Setting(
    "Test share",
    "The share of the points that is sealed away, to judge the model once you have chosen it. A world draws that many"
    " fresh points.",
    0,
    0.9,
    0.01,
    percent=True,
    rare=True,
)
SEED = Setting("Seed", "The same seed always gives the same sample.", 0, 99, open_ended=True, rare=True)
USELESS = Setting(
    "Useless features",
    "The model also sees this many random features, which have nothing to do with the class.",
    0,
    MOST_USELESS,
    rare=True,
)


class ClassNames(NamedTuple):
    positive: str
    negative: str


def set_aside(count: int) -> str:
    return f"{counted(count, 'test row')} {'is' if count == 1 else 'are'} set aside"


class Dataset(SampledPoints, State, frozen=True):
    points: Points = field(default_factory=Points.none)
    test: Points = field(default_factory=Points.none)
    """The test points stand apart from `points`, which is all that is drawn or analysed."""
    validation_share: Annotated[float, VALIDATION_SHARE] = 0.3
    shuffles: Annotated[int, SEED] = 0
    """This is the seed of the latest split."""
    stratified: bool = False
    """A table's split keeps each class in proportion. A world's must not follow its noisy labels."""

    world_name: str | None = None
    examples: Annotated[int, Setting("Examples", "How many points to draw from the world.", 0, 100_000, log=True)] = 300
    noise: Annotated[
        float, Setting("Label noise", "The chance that a sampled label is flipped.", 0, 0.5, 0.01, percent=True)
    ] = 0.15
    seed: Annotated[int, SEED] = 0
    useless: Annotated[int, USELESS] = 0
    positives: Annotated[float | None, POSITIVES] = None
    shift: Annotated[str, SHIFT] = NO_SHIFT
    truth: bytes = b""
    """These are the painted world's + cells, one bit each, by rows from the bottom left."""

    title: str = ""
    """This is the name of the table, if the points came from one."""
    remarks: tuple[str, ...] = ()
    """These say what was skipped or set aside when the table was read, and whom to credit."""
    features: Names = FRUIT_FEATURES
    """The points have these features, and a learner sees them all unless it keeps to the plane."""
    yes_no: tuple[int, ...] = ()
    """These features are 1 for yes and 0 for no."""
    axes: Axes = (0, 1)
    """These two features run across and up the plane. With only two features, they are always 0 and 1."""
    classes: ClassNames = ClassNames("Sweet", "Not sweet")
    frame: Rect = FRUIT_PLANE
    """This view shows the data."""
    columns: Columns | None = None
    """These are all the columns that could be features, if the table has more than two columns of numbers."""
    used: tuple[int, ...] = (0, 1)
    """The features come from these of the `columns`."""
    skipped: Annotated[int, Meta(ge=0)] = 0
    """This many of the table's rows could not be used."""

    test_share: Annotated[float, TEST_SHARE] = 0.0
    """A share above 0 drew the test points. At 0, any that there are came from a file."""
    test_seed: Annotated[int, SEED] = 0
    """This was the seed of the split when the share was first raised. Reshuffle must not redraw the test rows."""
    spaced_test: bool = False
    """The share takes evenly spaced rows, also from a world's sample. Lessons do so, as their marks rest on it."""
    test_columns: Columns | None = None
    """These are the test file's numeric columns, if it has more than two."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.world_name not in (None, PAINTED_WORLD, *WORLDS):
            raise ValueError(f"there is no world called {self.world_name!r}; choose from {', '.join(WORLDS)}")
        if len(self.truth) not in (0, TRUTH_CELLS**2 // 8):
            raise ValueError(f"a painted truth has {TRUTH_CELLS}×{TRUTH_CELLS} cells")
        if self.columns and not all(0 <= column < len(self.columns.names) for column in self.used):
            raise ValueError("a column in use is not one of the table's columns")
        Labels(self.noise, self.positives).check()
        check_frame(self.frame)
        self._check_features()

    def _check_features(self) -> None:
        count = len(self.features)
        if as_axes(self.axes, count) != (0, 1) and count == 2:
            raise ValueError("with two features, the axes are 0 and 1")
        if not all(0 <= feature < count for feature in self.yes_no):
            raise ValueError("a yes/no feature is not one of the features")
        for name in ("points", "test"):
            points = getattr(self, name)
            if points.X.shape[1] != count:
                if len(points):
                    raise ValueError(f"the points have {points.X.shape[1]} features, but {count} are named")
                structs.force_setattr(self, name, points.but(X=np.empty((0, count))))

    @classmethod
    def of_table(
        cls,
        X: Floats,
        y: Bools,
        share: float = 0.3,
        seed: int = 0,
        pinned: Bools | None = None,
        ids: Ints | None = None,
        **labels: Any,
    ) -> Self:
        """Make a table's data. `pinned` marks validation rows, and `labels` are other fields, such as the title."""
        points = Points.of(X, y, seed, pinned, stratified=True, ids=ids)
        data = cls(points, validation_share=share, shuffles=seed, stratified=True, **labels)
        return data.but(frame=frame_around(data.places(X)))

    @property
    def columns_in_use(self) -> tuple[str, ...]:
        """Name the columns that the model sees."""
        return self.features

    @property
    def is_fruit(self) -> bool:
        return not self.title

    @property
    def has_many_features(self) -> bool:
        return len(self.features) > 2

    @property
    def useless_features(self) -> range:
        """Return the columns that are known to have nothing to do with the class."""
        return range(len(FRUIT_FEATURES), len(self.features)) if self.useless and self.is_fruit else range(0)

    @property
    def feature_names(self) -> Names:
        """Return the features as the model words them, which tells the yes/no features apart."""
        return tuple(YesNo(name) if index in self.yes_no else name for index, name in enumerate(self.features))

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.features[self.axes[0]], self.features[self.axes[1]]

    @property
    def axis_labels(self) -> tuple[str, str]:
        labels = _FRUIT_LABELS if self.is_fruit else {}
        across, up = self.axis_names
        return labels.get(across, across), labels.get(up, up)

    @property
    def has_colour_axis(self) -> bool:
        """Tell whether the fruit's colour runs across the plane."""
        return self.is_fruit and self.axis_names[0] == FRUIT_FEATURES[0]

    def places(self, X: Floats) -> Floats:
        return X if X.shape[1] == 2 else X.take(self.axes, axis=1)

    @property
    def on_plane(self) -> Self:
        """Return the data with only the plane's two features. A world stays only on its own plane."""
        if not self.has_many_features:
            return self
        return self.but(
            points=self.points.projected(self.axes),
            test=self.test.projected(self.axes),
            features=self.axis_names,
            yes_no=tuple(place for place, axis in enumerate(self.axes) if axis in self.yes_no),
            axes=(0, 1),
            useless=0,
            remarks=(_PLANE_ONLY.format(count=len(self.features)), *self.remarks),
            world_name=self.world_name if self.axes == (0, 1) else None,
        )

    def seen_by(self, learner: Learner) -> Self:
        """Return the data that this learner gets: every feature, or only the plane's two."""
        return self if learner.many_features else self.on_plane

    def changing(self, field: str, value: Any) -> Self:
        if field == "axes":
            return self._with_axes(value)
        if field == "useless" and self.world:
            return self._with_useless(value)
        if field == "shift":
            return self._with_world_changed(shift=value)
        if field in ("noise", "positives", "world_name"):
            labels = Labels(self.noise, self.positives).changing(field, value)._asdict()
            if field == "world_name":
                return self.but(world_name=value, **labels).sampled()
            return self._with_world_changed(**labels)
        return super().changing(field, value)

    def _with_axes(self, axes: Axes) -> Self:
        data = self.but(axes=axes)
        if not self.is_fruit:
            return data.but(frame=frame_around(data.places(self.points.X)))
        across, up = (FRUIT_PLANE.top if axis == 1 else 1.0 for axis in axes)
        return data.but(frame=Rect(0.0, across, 0.0, up))

    def _with_useless(self, useless: int) -> Self:
        """Add useless features or take some away. What was painted, moved or erased stays so."""
        data = self.without_test_share().but(useless=useless)
        if max(self.axes) >= 2 + useless or not useless:
            data = data._with_axes((0, 1))

        def resized(points: Points) -> Points:
            columns = range(points.X.shape[1], 2 + useless)
            added = [Stream.ADDED_FEATURES.generator(self.seed, column).random(len(points)) for column in columns]
            return points.but(X=np.column_stack([points.X[:, : 2 + useless], *added]))

        points = resized(data.points).following(data.sample())
        data = data.but(features=world_features(useless), points=points, test=resized(data.test))
        return data.drawing_test(self.test_share, split_afresh=False)

    @property
    def world(self) -> World | None:
        settings = self.noise, self.useless, self.positives, None if self.shift == NO_SHIFT else self.shift
        if self.world_name == PAINTED_WORLD:
            return painted_world(_truth_cells(self.truth), *settings)
        return world(self.world_name, *settings) if self.world_name else None

    @property
    def is_shifted(self) -> bool:
        return self.world_name is not None and self.shift != NO_SHIFT

    @property
    def test_is_fresh(self) -> bool:
        # The sample has no shifted points to give.
        return self.is_shifted or super().test_is_fresh

    @property
    def test_name(self) -> str:
        return f"{super().test_name} after the shift {self.shift}" if self.is_shifted else super().test_name

    @property
    def sample_name(self) -> str:
        return f"{self.world_name} {self.seed}"

    def _all_rows(self) -> tuple[Ints, Bools]:
        # Rows with a missing value take part, so that any two columns have the same test rows.
        return (self.columns.ids, self.columns.labels) if self.columns else super()._all_rows()

    def drawn(self, count: int, for_test: bool) -> tuple[Floats, Bools]:
        assert self.world
        return self.world.test_sample(count, self.seed) if for_test else self.world.sample(count, self.seed)

    def sampled(self) -> Self:
        """Return the fruit plane with a fresh sample of the world, or blank if there is no world."""
        kept = ("validation_share", "shuffles", "world_name", "examples", "noise", "seed", "truth", "test_seed")
        also_kept = ("spaced_test", "useless", "positives", "shift")
        blank = type(self)(**{name: getattr(self, name) for name in (*kept, *also_kept)})
        if self.world is None:
            return blank
        data = blank.but(points=self.sample(), features=world_features(self.useless))
        if self.features == data.features:
            data = data._with_axes(self.axes)
        return data.drawing_test(self.test_share)

    @property
    def questions(self) -> int:
        return int((self.points.split_keys == ASKED).sum())

    def asking(self, place: Floats) -> Self:
        """Add one more training point, labelled by the world's truth."""
        if (source := self.world) is None:
            return self
        X = source.sample(1, self.seed + len(self.points))[0]
        X[:, list(self.axes)] = place
        return self.but(points=self.points.added(X, source.unshifted.truth(X), ASKED))

    def with_true_box(self, box: Rect) -> Self:
        """Draw the points again, from a painted world that says + only in this box."""
        truth = np.packbits(box.contains(FRUIT_PLANE.centres(TRUTH_CELLS))).tobytes()
        return self.but(truth=truth).changing("world_name", PAINTED_WORLD)

    def painting_truth(self, start: Floats, end: Floats, radius: Floats, positive: bool) -> Self:
        """Apply a stroke of the brush to the painted world's truth."""
        cells = FRUIT_PLANE.centres(TRUTH_CELLS)
        truth = np.where(touched(cells, start, end, radius), positive, _truth_cells(self.truth).ravel())
        return self.changing("truth", np.packbits(truth).tobytes())


def world_features(useless: int) -> Names:
    return (*FRUIT_FEATURES, *(f"useless {number}" for number in range(1, useless + 1)))


def _truth_cells(truth: bytes) -> Bools:
    bits = np.frombuffer(truth or bytes(TRUTH_CELLS**2 // 8), dtype=np.uint8)
    return np.unpackbits(bits).astype(bool).reshape(TRUTH_CELLS, TRUTH_CELLS)
