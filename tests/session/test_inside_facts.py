"""What lessons may quote of the network's loss, the grid search and the squares."""

from itertools import product

import pytest
from sklearn.metrics import log_loss

from guiapp.model import Network, SupportVectors
from guiapp.session.classify.facts import FACTS, PageReading
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.paths import put

SCENE = Document(data=Dataset(world_name="disc", examples=60, noise=0.0).sampled())
TRAINING, VALIDATION = SCENE.data.training, SCENE.data.validation


def fact(name, learner, step=None):
    document = put(put(SCENE, "classify.learner", learner), "classify.run_step", step).but(truth_hidden=True)
    return FACTS[name].read(PageReading(document, document))


def test_the_losses_are_those_of_the_epoch_on_show():
    h = Network((3,), 5).fit(TRAINING.X, TRAINING.y)
    for name, examples in (("training_loss", TRAINING), ("validation_loss", VALIDATION)):
        assert fact(name, Network((3,), 20), 5) == pytest.approx(log_loss(examples.y, h.decision_function(examples.X)))


def test_the_best_cell_is_the_simplest_with_the_least_validation_error():
    def error(cell):
        learner = SupportVectors("polynomial", degree=cell[0], c=cell[1])
        return learner.fit(TRAINING.X, TRAINING.y).error(VALIDATION.X, VALIDATION.y)

    best = min(product(range(1, 6), (0.01, 0.1, 1, 10, 100, 1000)), key=error)
    assert tuple(fact(name, SupportVectors("polynomial")) for name in ("best_grid_column", "best_grid_c")) == best


def test_a_disc_without_noise_has_no_mistakes_in_the_squares():
    assert fact("squared_mistakes", SupportVectors()) == 0
