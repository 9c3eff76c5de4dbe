"""The mathematics. Arrays in, immutable values out. No Qt and no files."""

from guiapp.model.core.registry import register
from guiapp.model.core.threshold import at_threshold
from guiapp.model.evaluation.bias_variance import bias_variance
from guiapp.model.evaluation.curves import error_curve, learning_curve
from guiapp.model.evaluation.folds import cross_validation, cross_validation_curve
from guiapp.model.learners import trees
from guiapp.model.learners.boosting.learner import Boosting
from guiapp.model.learners.box.learner import Box
from guiapp.model.learners.linear.line import gradient_descent
from guiapp.model.learners.linear.logistic import Logistic
from guiapp.model.learners.linear.perceptron import Perceptron
from guiapp.model.learners.naive_bayes import NaiveBayes
from guiapp.model.learners.neighbours.learner import NearestNeighbours
from guiapp.model.learners.network.learner import Network
from guiapp.model.learners.polynomial.learner import Polynomial
from guiapp.model.learners.regression import PolynomialRegression
from guiapp.model.learners.support_vectors import SupportVectors
from guiapp.model.learners.trees import AxisTree, Forest, ObliqueTree, cost_complexity, prune
from guiapp.model.settings import Setting
from guiapp.model.theory import bounds, counting
from guiapp.model.theory.version_space import version_space
from guiapp.model.worlds.world import world

for _kind in (
    *(Box, Polynomial, *trees.KINDS, NearestNeighbours, NaiveBayes),
    *(Boosting, SupportVectors, Network, Perceptron, Logistic),
):
    register(_kind)

__all__ = [
    "AxisTree",
    "Boosting",
    "Box",
    "Forest",
    "Logistic",
    "NaiveBayes",
    "NearestNeighbours",
    "Network",
    "ObliqueTree",
    "Perceptron",
    "Polynomial",
    "PolynomialRegression",
    "Setting",
    "SupportVectors",
    "at_threshold",
    "bias_variance",
    "bounds",
    "cost_complexity",
    "counting",
    "cross_validation",
    "cross_validation_curve",
    "error_curve",
    "gradient_descent",
    "learning_curve",
    "prune",
    "register",
    "version_space",
    "world",
]
