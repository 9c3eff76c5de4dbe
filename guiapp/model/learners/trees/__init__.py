"""This package grows, prunes and explains decision trees, and makes forests of them."""

from guiapp.model.learners.trees.explain import (
    GainCurve,
    Mix,
    SplitExplanation,
    SplitGain,
    explain_split,
    split_gain,
)
from guiapp.model.learners.trees.forest import Forest, ForestVote
from guiapp.model.learners.trees.learners import AxisTree, ObliqueTree, TreeLearner
from guiapp.model.learners.trees.pruning import Pruning, PruningStep, prune
from guiapp.model.learners.trees.stages import Growth, GrowthStep
from guiapp.model.learners.trees.tree import Line, Stop, Tree
from guiapp.model.learners.trees.weakest_links import CostComplexityPath, Link, cost_complexity

KINDS = (AxisTree, ObliqueTree, Forest)
"""These are the learners of this package, in the order that they are offered."""

__all__ = [
    "AxisTree",
    "CostComplexityPath",
    "Forest",
    "ForestVote",
    "GainCurve",
    "Growth",
    "GrowthStep",
    "Line",
    "Link",
    "Mix",
    "ObliqueTree",
    "Pruning",
    "PruningStep",
    "SplitExplanation",
    "SplitGain",
    "Stop",
    "Tree",
    "TreeLearner",
    "cost_complexity",
    "explain_split",
    "prune",
    "split_gain",
]
