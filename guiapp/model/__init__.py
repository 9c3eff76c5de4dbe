"""The mathematics. Arrays in, immutable values out. No Qt and no files."""

from guiapp.model import bounds, counting
from guiapp.model.bayes import NaiveBayes
from guiapp.model.bias_variance import bias_variance
from guiapp.model.box import Box
from guiapp.model.curves import error_curve, learning_curve
from guiapp.model.evaluation import cross_validation
from guiapp.model.neighbours import NearestNeighbours
from guiapp.model.polynomial import Polynomial
from guiapp.model.regression import PolynomialRegression
from guiapp.model.trees import AxisTree, ObliqueTree, prune
from guiapp.model.version_space import version_space
from guiapp.model.worlds import world

__all__ = [
    "AxisTree",
    "Box",
    "NaiveBayes",
    "NearestNeighbours",
    "ObliqueTree",
    "Polynomial",
    "PolynomialRegression",
    "bias_variance",
    "bounds",
    "counting",
    "cross_validation",
    "error_curve",
    "learning_curve",
    "prune",
    "version_space",
    "world",
]
