"""This module finds the learners that a document holds."""

from guiapp.model.core.learner import Learner
from guiapp.session.document import Document


def learners_in(document: Document) -> dict[str, Learner]:
    """Return the learners by their paths. The Classify page's come first."""
    return {
        "classify.learner": document.classify.learner,
        **{f"classify.shelved.{index}": each for index, each in enumerate(document.classify.shelved)},
        **{f"compare.entries.{index}.learner": each.learner for index, each in enumerate(document.compare.entries)},
        "bias_variance.classifier.learner": document.bias_variance.classifier.learner,
    }
