"""This module words the size of a model."""

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import SizedSettings
from guiapp.model.core.sweep import Size
from guiapp.model.learners.trees import TreeLearner
from guiapp.session.text.phrases import counted

_PHRASES = {
    "depth": "the depth",
    "degree": "the degree",
    "round": "the round",
    "epoch": "the epoch",
    "trees": "the number of trees",
}
"""These sizes take an article in a sentence. A symbol or a parameter's name stands alone."""

_COUNTED = {"round": "round", "epoch": "epoch", "trees": "tree"}
"""These sizes are counts, and this is one of the things that each counts."""


def size_phrase(learner: SizedSettings) -> str:
    """Name a learner's size setting within a sentence, such as "the depth" or "k"."""
    return _PHRASES.get(learner.size_name, learner.size_name)


def size_text(learner: SizedSettings, size: Size) -> str:
    """Word one value of a learner's size setting, such as "depth 3", "k = 5" or "10 trees"."""
    name = learner.size_name
    if size is None:
        return f"unlimited {name}"
    if name in _COUNTED:
        return counted(size, _COUNTED[name])
    if isinstance(learner, TreeLearner) and name == "depth" and size == 1:
        return "depth 1 (stump)"
    if len(name) == 1:
        return f"{name} = {size:g}"
    return f"{name} {size:g}"


def fitted_size_text(hypothesis: Hypothesis) -> str:
    """Word the size of a fitted model, such as "12 leaves" or "1 leaf". Return "" if it has no size."""
    if hypothesis.size is None:
        return ""
    heading, count = hypothesis.size
    plural = heading.lower()
    return counted(count, hypothesis.size_unit or plural, plural)
