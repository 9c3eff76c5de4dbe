"""This module lists what the Classify page can do with a learner. A learner names the activities that it offers."""

from collections.abc import Iterable
from typing import NamedTuple


class Group(NamedTuple):
    """One button above the right-hand column. The activities in it are its modes."""

    title: str
    tip: str


FIT = Group("Fit", "See what the learner makes of the points.")
GROW = Group("Grow", "Step through the growing, see why each split won, or place the splits yourself.")
PRUNE = Group("Prune", "Step through reduced-error pruning or cost-complexity pruning.")
EXPLORE = Group("Explore", "Look inside the learner.")
EVALUATE = Group("Evaluate", "Measure how good the model is, and choose its size or its threshold.")
GROUPS = (FIT, GROW, PRUNE, EXPLORE, EVALUATE)
"""There is room for five buttons, so a new activity joins one of these groups."""


class Activity(NamedTuple):
    value: str
    """A session saves this value. Learners that share it keep the user in the same activity."""
    group: Group
    title: str
    """Its name in the group's list of modes. If it is the group's only mode, the button has this name."""
    tip: str
    stage: str
    """This names the function, in this package, that turns the document into the activity's Stage.

    With none, it is that of the learner's usual panel.
    """
    has_diagram: bool = False
    has_steps: bool = False
    one_run: bool = False
    """The learner's size is a number of steps, and its curve by size ends at the number that it is set to."""

    @property
    def counts_mistakes(self) -> bool:
        """Tell whether it works by majorities and mistakes, so that the user's metric and threshold do not apply."""
        return self.group in (GROW, PRUNE)


_FIT = "fit", FIT, FIT.title, FIT.tip
_WHY = "why", GROW, "Why?", "See the gain of every split that a node could have made."
_BUILD = "build", GROW, "By hand", "Do the learner's job yourself."
_GROW = "grow", GROW, "Split by split", "Step through the growing of the tree, split by split."
_PRUNE = "prune", PRUNE, "Reduced-error", "Step through reduced-error pruning."
_LINKS = "links", PRUNE, "Cost-complexity", "Step through cost-complexity pruning, weakest link first."
_PENALTY = "penalty", EXPLORE, "Penalty", "See the errors and the coefficients at every strength of the penalty."
_VERSIONS = "versions", EXPLORE, "Version space", "See all the boxes that agree with the examples."
_WEIGHTS = "weights", EXPLORE, "Weights", "Watch the network's weights and its loss as it trains."
_GRID = "grid", EXPLORE, "Grid search", "Map the errors over C and the kernel's own setting, and choose a cell."
_SQUARES = "squares", EXPLORE, "Squares", "See a disc become a half-plane when both features are squared."
_FEATURES = "features", EXPLORE, "Features", "See which features matter, and what useless ones cost."
_CHOOSE = "choose", EVALUATE, "Choose", "Choose the size by cross-validation, and watch the folds."
_THRESHOLD = (
    "threshold",
    EVALUATE,
    "Threshold",
    "Trade misses for false alarms, with the confusion matrix and ROC curve.",
)

ACTIVITIES = {
    "fit": Activity(*_FIT, "fitting:plain_fit"),
    "fit_tree": Activity(*_FIT, "fitting:tree_fit", has_diagram=True),
    "grow": Activity(*_GROW, "stepping:growth_stage", has_diagram=True, has_steps=True),
    "why": Activity(*_WHY, "by_hand:split_study", has_diagram=True),
    "why_oblique": Activity(*_WHY, "by_hand:split_study", has_diagram=True),
    "build_tree": Activity(*_BUILD, "by_hand:split_contest", has_diagram=True),
    "build_box": Activity(*_BUILD, "by_hand:box_contest"),
    "prune": Activity(*_PRUNE, "stepping:pruning_stage", has_diagram=True, has_steps=True),
    "versions": Activity(*_VERSIONS, "versions:version_stage"),
    "fit_forest": Activity(*_FIT, "forest:forest_stage", has_diagram=True, one_run=True),
    "links": Activity(*_LINKS, "weakest_links:links_stage", has_diagram=True),
    "penalty": Activity(*_PENALTY, "fitting:plain_fit"),
    "fit_boosting": Activity(*_FIT, "runs:boosting_stage", one_run=True),
    "fit_network": Activity(*_FIT, "runs:network_stage", one_run=True),
    "fit_perceptron": Activity(*_FIT, "linear:perceptron_stage", one_run=True),
    "fit_logistic": Activity(*_FIT, "linear:logistic_stage", one_run=True),
    "fit_svm": Activity(*_FIT, "support_vectors:margin_stage"),
    "fit_bayes": Activity(*_FIT, "fitting:plain_fit"),
    "weights": Activity(*_WEIGHTS, ""),
    "grid": Activity(*_GRID, ""),
    "squares": Activity(*_SQUARES, ""),
    "fit_outside": Activity(*_FIT, "outside:outside_stage"),
    "features": Activity(*_FEATURES, ""),
    "choose": Activity(*_CHOOSE, ""),
    "threshold": Activity(*_THRESHOLD, ""),
}


def grouped(names: Iterable[str]) -> dict[Group, list[Activity]]:
    """Return the named activities by group, in the order of the buttons. A group with no activity is left out."""
    activities = [ACTIVITIES[name] for name in names]
    modes = {group: [each for each in activities if each.group == group] for group in GROUPS}
    return {group: found for group, found in modes.items() if found}
