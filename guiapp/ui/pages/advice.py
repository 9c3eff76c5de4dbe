"""Takes out of a page's words the advice that cannot be followed, in a lesson's step or by an audience."""

import re
from collections.abc import Callable, Sequence

from guiapp.lessons.definition.scenes import is_allowed

_POINTS = ("data.points", "regression.points")
_SHARE = ("data.validation_share", "regression.validation_share")
_PLACES = ("capacity.points", "capacity.game_points")

PATHS_NEEDED: dict[str, Sequence[str]] = {
    "Paint some": _POINTS,
    "Paint both classes": _POINTS,
    "Paint the other class": _POINTS,
    "Paint training points": _POINTS,
    ", or lower the validation share": _SHARE,
    ": raise the validation share": _SHARE,
    "Raise the validation share": _SHARE,
    "Hold out validation points": _SHARE,
    ", or let it grow deeper": ("classify.learner.max_depth",),
    ", or let the tree grow deeper": ("classify.learner.max_depth",),
    ", or choose a true function": ("regression.function",),
    "Drag on the plane to draw a box": ("classify.box",),
    "Drag an edge": ("classify.box",),
    "Choose a kind of line": ("classify.tests",),
    "Click a node to prune": ("classify.toggled",),
    ", or click any node to prune": ("classify.toggled",),
    "Step forward, or click": ("classify.prune_step",),
    "Step forward to split": ("classify.grow_step",),
    "Step forward to grow": ("classify.run_step",),
    "Step forward to cut": ("classify.link_step",),
    "Step forward to hold out": ("classify.choosing.fold", "regression.choosing.fold"),
    "Press play": ("classify.run_step",),
    "Drag the threshold": ("classify.threshold",),
    "One class is rare, so try": ("classify.threshold",),
    ", so judge by balanced error": ("classify.choosing.metric",),
    "Drag λ in either plot": ("classify.learner.ridge",),
    "Raise C for": ("classify.learner.c",),
    ", or γ for a boundary": ("classify.learner.gamma",),
    ", or the degree for a boundary": ("classify.learner.degree",),
    "Try the RBF kernel": ("classify.learner.kernel",),
    "Click a cell to": ("classify.learner.c",),
    "Lower the learning rate": ("classify.learner.learning_rate", "regression.descent.learning_rate"),
    "Click the map": ("regression.descent.slope",),
    "Click a panel's title": (),
    "Draw another": ("bias_variance.drawn",),
    "Draw more training sets": ("bias_variance.drawn",),
    "Use even x": ("bias_variance.regression.examples", "bias_variance.regression.degree"),
    "Choose the error ε": ("bounds.epsilon",),
    "Raise m to make": ("bounds.survival_m",),
    "Raise m, ε or δ": ("bounds.calculator_m",),
    ": raise m": ("bounds.m",),
    "Use more examples": ("bounds.m", "bounds.grid", "capacity.examples"),
    "Try more hypotheses": ("bounds.hypotheses",),
    "Try a true error nearer": ("bounds.true_error", "bounds.m"),
    "Move a point": _PLACES,
    ": remove a point": _PLACES,
    "Click a point to change its label": ("capacity.game_labels",),
    "Play each side": ("capacity.role",),
    "Drag p through m": ("capacity.terms",),
}
"""A piece of advice runs from one of these openings to the end of its sentence. It needs one of its paths free."""

PARTS_NEEDED = {
    "Point at a symbol": "Formula",
    ", or drag α in the plot": "alpha_plot",
    "Drag the threshold": "scores_plot",
    "Click the map": "loss_map",
}
"""These pieces of advice need a part of the page to be in sight."""


def advice_remover(free: Sequence[str], in_sight: Callable[[str], bool]) -> Callable[[str], str]:
    """Return the function that removes from a text the advice that cannot be followed."""
    openings = [words for words, paths in PATHS_NEEDED.items() if not any(is_allowed(path, free) for path in paths)]
    openings += [words for words, part in PARTS_NEEDED.items() if not in_sight(part)]
    # A whole sentence goes with its full stop, and a clause leaves the full stop behind.
    endings = (r".*?\.(?:\s+|$)" if words[0].isupper() else r".*?(?=\.(?:\s|$))" for words in openings)
    pattern = re.compile("|".join(re.escape(words) + end for words, end in zip(openings, endings, strict=True)))
    return lambda text: rest.rstrip() if (rest := pattern.sub("", text)) != text else text


without_advice = advice_remover((), lambda part: False)
"""An audience, or the reader of a handout, can change nothing."""
