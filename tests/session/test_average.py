import numpy as np
import pytest

from guiapp.model import AxisTree, Forest, NearestNeighbours, Polynomial, world
from guiapp.model.evaluation.metrics import ERROR
from guiapp.model.geometry import FRUIT_PLANE
from guiapp.session.data.points import Examples
from guiapp.session.many_features.average import shade_plane
from guiapp.session.many_features.importance import Importances


@pytest.mark.parametrize("axes", [(0, 1), (3, 1)])
@pytest.mark.parametrize("learner", [AxisTree(), Forest(5), NearestNeighbours(3), Polynomial(3)], ids=type)
def test_each_cell_has_the_share_of_the_training_rows_that_would_be_plus_there(learner, axes):
    X, y = world("disc", 0.2, useless=2).sample(30, 1)
    hypothesis = learner.fit(X, y)
    average = shade_plane(hypothesis, Examples(X, y), axes, FRUIT_PLANE)
    cells = len(average.shares)
    for across, up in np.random.default_rng(0).integers(cells, size=(40, 2)):
        moved = X.copy()
        moved[:, axes] = place = average.view.low + average.view.span * (np.array([across, up]) + 0.5) / cells
        share = hypothesis.predict(moved).mean()
        assert average.shares[up, across] == pytest.approx(share)
        assert average.text_at(place).startswith(f"{100 * share:.0f}\u00a0%")


@pytest.mark.parametrize(
    ("training", "validation", "axes"),
    [
        ([0.3, 0.2, 0.1, 0.0], [0.0, 0.0, 0.1, 0.2], (2, 3)),
        ([0.0, 0.2, 0.1, 0.0], [0.0, 0.0, 0.0, 0.2], (1, 3)),
        ([0.0, 0.2, 0.1, 0.0], None, (1, 2)),
        ([0.0, 0.0, 0.1, 0.1], [0.0, 0.0, -0.1, -0.1], (2, 3)),
        ([0.0, 0.0, 0.0], [0.0, 0.0, 0.0], None),
        (None, None, None),
    ],
)
def test_the_validation_points_choose_the_axes_and_the_training_points_break_ties(training, validation, axes):
    assert Importances(training and np.array(training), validation and np.array(validation), ERROR).best_two() == axes
