"""Decision trees: growing, pruning, and explaining them."""

from guiapp.model.trees.explain import (
    AngleCurve,
    GainCurve,
    Mix,
    SplitExplanation,
    SplitGain,
    Winner,
    explain_split,
    split_gain,
)
from guiapp.model.trees.learners import AxisTree, ObliqueTree, TreeLearner
from guiapp.model.trees.pruning import Pruning, PruningStep, prune
from guiapp.model.trees.stages import DepthLadder, Growth, GrowthStep, Stages, growth
from guiapp.model.trees.tree import Line, Stop, Tree

__all__ = [
    "AngleCurve",
    "AxisTree",
    "DepthLadder",
    "GainCurve",
    "Growth",
    "GrowthStep",
    "Line",
    "Mix",
    "ObliqueTree",
    "Pruning",
    "PruningStep",
    "SplitExplanation",
    "SplitGain",
    "Stages",
    "Stop",
    "Tree",
    "TreeLearner",
    "Winner",
    "explain_split",
    "growth",
    "prune",
    "split_gain",
]
