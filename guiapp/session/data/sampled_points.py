"""Classify and Regression split their points, and follow their worlds, in this one way."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.geometry import Rect
from guiapp.session.data.drawing import count_for_test, random_test_rows, spaced_rows
from guiapp.session.data.frames import frame_around
from guiapp.session.data.identity import NO_ROWS, RowSet, row_ids, sample_ids
from guiapp.session.data.points import Examples, Points


class SampledPoints:
    """This mixin gives a State its training, validation and test points. The State declares the fields."""

    __slots__ = ()
    stratified = False

    if TYPE_CHECKING:
        points: Points
        test: Points
        frame: Rect
        title: str
        test_share: float
        validation_share: float
        test_seed: int
        shuffles: int
        examples: int
        spaced_test: bool

        @property
        def world(self) -> object: ...
        @property
        def sample_name(self) -> str: ...
        def drawn(self, count: int, for_test: bool) -> tuple[Floats, Bools]: ...
        def but(self, **changes: object) -> Self: ...

    @property
    def training(self) -> Examples:
        return self.points.split(self.validation_share)[0]

    @property
    def validation(self) -> Examples:
        return self.points.split(self.validation_share)[1]

    @property
    def held_out(self) -> Bools:
        return self.points.held_out(self.validation_share)

    @property
    def test_is_given(self) -> bool:
        """Tell whether a file gave the test points, so that there is no share to set."""
        return len(self.test) > 0 and not self.test_share

    def changing(self, field: str, value: Any) -> Self:
        changed = super().changing(field, value)  # type: ignore[misc]
        if field == "test_share":
            return self.with_test_share(value)
        if field in ("test_seed", "spaced_test"):
            return self.without_test_share().but(**{field: value}).drawing_test(self.test_share)
        if field in ("shuffles", "stratified"):
            return changed.reshuffled()
        if field == "function" or (field == "seed" and self.world):
            return changed.sampled()
        if field == "examples" and self.world:
            data = changed.without_test_share()
            return data.but(points=data.points.resized(changed.sample(), self.examples)).drawing_test(self.test_share)
        if field in ("noise", "truth", "spacing"):
            return self._with_world_changed(**{field: value})
        return changed

    def _with_world_changed(self, **changes: object) -> Self:
        """Change some of the world's settings. The points that came from the world follow it."""
        if not self.world:
            return self.but(**changes)
        data = self.without_test_share().but(**changes)
        return data.but(points=data.points.following(data.sample())).drawing_test(self.test_share, split_afresh=False)

    def places(self, X: Floats) -> Floats:
        """Return where these points lie on the plane."""
        return X

    def sample(self) -> Points:
        """Draw the world's sample."""
        X, y = self.drawn(self.examples, for_test=False)
        return Points.of(X, y, self.shuffles, sampled=True, ids=sample_ids(self.sample_name, len(y)))

    @property
    def test_name(self) -> str:
        """Name the source of the fresh test points, which gives them their ids."""
        return f"test points of {self.sample_name}"

    @property
    def test_is_fresh(self) -> bool:
        """Tell whether a test share draws new points from the world, and so leaves the other points as they are."""
        return bool(self.world) and not self.spaced_test

    def without_test_share(self) -> Self:
        """Put the points that the test share took back among the others."""
        if not self.test_share:
            return self
        points = self.points
        if not self.test_is_fresh:
            points = points.joined(self.test)
            points = points.taken(points.ids.argsort(kind="stable"))
        return self.but(points=points, test=Points.none(), test_share=0.0)

    def drawing_test(self, share: float, earlier: RowSet = NO_ROWS, split_afresh: bool = True) -> Self:
        """Draw a test set for data that has none. It takes the `earlier` test rows first.

        The other points are split and framed as if the test points had never been there.
        """
        if not share:
            return self
        if self.test_is_fresh:
            X, y = self.drawn(max(round(share * self.examples), 1), for_test=True)
            ids = row_ids(self.test_name, len(y))
            return self.but(test=Points.none().added(X, y, 0.0, ids), test_share=share)
        is_test = self._test_rows(share, earlier)
        test = self.points.taken(np.flatnonzero(is_test))
        # A fixed role is kept for the day when the point comes back. The other points are split afresh then.
        test = test.but(split_keys=np.trunc(test.split_keys), last_key=Points.none().last_key, erased=())
        data = self.but(points=self.points.without(is_test), test=test, test_share=share)
        return data._split_and_framed() if split_afresh else data

    def _test_rows(self, share: float, earlier: RowSet) -> Bools:
        """Tell for each point whether the share takes it."""
        points = self.points
        ids, y = self._all_rows()
        if self.spaced_test:
            numbers = np.flatnonzero(points.rows.holds(ids))
            if len(numbers) != len(points):
                numbers = np.arange(len(points))
            return spaced_rows(numbers, count_for_test(share, len(points)), self.test_seed)
        is_test = random_test_rows(ids, y, share, self.test_seed, earlier).holds(points.ids)
        # Missing values may have left a class only its test rows.
        for label in (True, False):
            rows = np.flatnonzero(points.y == label)
            if len(rows) and is_test[rows].all():
                is_test[rows[0]] = False
        return is_test

    def _all_rows(self) -> tuple[Ints, Bools]:
        """Return the ids and the labels of the rows that a test share draws from."""
        return self.points.ids, self.points.y

    def _split_and_framed(self) -> Self:
        frame = frame_around(self.places(self.points.X)) if self.title and len(self.points) else self.frame
        return self.reshuffled().but(frame=frame)

    def with_test_share(self, share: float) -> Self:
        if self.test_is_given and share:
            raise ValueError("the test points come from a file, so there is no test share to set")
        if not self.test_share:
            return self.but(test_seed=self.shuffles).drawing_test(share)
        if share or self.test_is_fresh:
            return self.without_test_share().drawing_test(share, self.test.rows)
        return self.without_test_share()._split_and_framed()

    def cleared(self) -> Self:
        return self.but(points=Points.none(), test=Points.none(), test_share=0.0)

    def all_training(self) -> Self:
        return self.but(points=self.points.unpinned(self.shuffles, self.stratified), validation_share=0.0)

    def reshuffled(self) -> Self:
        return self.but(points=self.points.reshuffled(self.shuffles, self.stratified))
