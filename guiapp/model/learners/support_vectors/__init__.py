"""This package implements the soft-margin support vector machine."""

from guiapp.model.learners.support_vectors.boundary import MarginBoundary
from guiapp.model.learners.support_vectors.learner import COST, GAMMA, SupportVectors

__all__ = ["COST", "GAMMA", "MarginBoundary", "SupportVectors"]
