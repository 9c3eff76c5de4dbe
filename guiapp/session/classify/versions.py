"""The version space of boxes after the first few training examples."""

from dataclasses import dataclass

from guiapp.model.geometry import Rect
from guiapp.model.version_space import VersionSpace, version_space
from guiapp.session.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.points import Examples, Points

_FIRST_DRAWS = 200


@dataclass(frozen=True, eq=False)
class VersionStage:
    seen: Examples
    total: int
    space: VersionSpace
    general: list[Rect]
    undecided: float | None
    """The share of the plane; None when the space is empty."""


def version_stage(document: Document) -> VersionStage:
    data, count = document.data, document.classify.examples_seen
    seen = Examples(data.training.X[:count], data.training.y[:count])
    space = version_space(seen.X, seen.y)
    undecided = None if space.is_empty else space.undecided_share(data.frame)
    return VersionStage(seen, len(data.training), space, space.general, undecided)


def guessing_game(document: Document) -> Document:
    """The box world with its truth hidden and a single + example, to be pinned down by asking for labels."""
    data = Dataset(world_name="box", noise=0.0, examples=0, seed=document.data.seed + 1)
    assert data.world
    X, y = data.world.sample(_FIRST_DRAWS, data.seed)
    data = data.but(points=Points.dealt(X[y][:1], y[y][:1], 0))
    game = document.changing("data", data.but(validation_share=0.0))
    return game.but(truth_hidden=True, classify=game.classify.but(examples_seen=None))
