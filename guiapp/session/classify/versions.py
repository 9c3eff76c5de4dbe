"""This module finds the version space of boxes after the first few training examples."""

from bisect import bisect_left
from dataclasses import dataclass

from guiapp.model.geometry import Rect
from guiapp.model.learners.box.learner import BoxHypothesis
from guiapp.model.theory.version_space import VersionSpace, version_space
from guiapp.session.classify.stage import Stage
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.points import Examples, Points
from guiapp.session.document import Document
from guiapp.session.paths import put
from guiapp.session.text.phrases import counted

_FIRST_DRAWS = 200


@dataclass(frozen=True, eq=False)
class VersionStage(Stage):
    seen: Examples
    total: int
    space: VersionSpace
    general: list[Rect]
    undecided: float | None
    """This is the undecided share of the plane, or None when the space is empty."""
    emptied_by: int | None
    """This is the number, from 1, of the example that left no box."""
    culprits: Examples
    """These are the example that left no box and those that it conflicts with."""

    @property
    def description(self) -> str:
        return f"the most specific box after {counted(len(self.seen), 'example')}"

    def learned_from(self, training: Examples) -> Examples:
        return self.seen


def version_stage(document: Document) -> VersionStage:
    data, count = document.data, document.classify.examples_seen
    seen = Examples(data.training.X[:count], data.training.y[:count])
    space = version_space(seen.X, seen.y)
    if space.is_empty:
        undecided = None
        emptied_by = bisect_left(range(len(seen)), True, key=lambda k: space.after(k).is_empty)
    else:
        undecided, emptied_by = space.undecided_share(data.frame), None
    blamed = space.after(emptied_by or 0).culprits
    culprits = Examples(seen.X[blamed], seen.y[blamed])
    box = BoxHypothesis(space.specific)
    return VersionStage(box, seen, len(data.training), space, space.general, undecided, emptied_by, culprits)


def with_a_true_box(document: Document) -> Document:
    """Return the document with a small sample of the noiseless box world, at its first example."""
    data = Dataset(world_name="box", noise=0.0, examples=40, validation_share=0.0, seed=document.data.seed).sampled()
    return put(put(document, "data", data), "classify.examples_seen", 1)


def guessing_game(document: Document) -> Document:
    """Start a game in which the user pins down a hidden box, from one + example, by asking for labels."""
    data = Dataset(world_name="box", noise=0.0, examples=0, seed=document.data.seed + 1)
    assert data.world
    X, y = data.world.sample(_FIRST_DRAWS, data.seed)
    data = data.but(points=Points.of(X[y][:1], y[y][:1], 0))
    game = document.changing("data", data.but(validation_share=0.0))
    return game.but(truth_hidden=True, classify=game.classify.but(examples_seen=None))
