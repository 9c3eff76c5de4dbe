"""The network against scikit-learn's, started from the same weights."""

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from guiapp.model import Network, error_curve, world
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.smooth import SmoothHypothesis
from guiapp.model.learners.network.activations import ACTIVATIONS
from guiapp.model.learners.network.training import Architecture, Backpropagation, dropout_masks, with_ones

TRUTH = world("disc", 0.15)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize(
    ("layers", "decay", "activation", "useless"),
    [
        ((16, 16), 0.0, "tanh", 0),
        ((5,), 2.0, "tanh", 0),
        ((3, 4, 2), 0.1, "tanh", 0),
        ((8, 8), 0.1, "tanh", 8),
        ((6, 5), 0.0, "relu", 3),
        ((6, 5), 0.1, "sigmoid", 3),
        ((3,), 0.0, "linear", 0),
    ],
)
def test_it_trains_as_scikit_learn_does(layers, decay, activation, useless):
    X, y = world("disc", 0.15, useless).sample(80, 0)
    h = Network(layers=layers, epochs=60, weight_decay=decay, activation=activation).fit(X, y)
    start = iter(h.after(0).layers)

    class Started(MLPClassifier):
        def _init_coef(self, *_):
            layer = next(start)
            return layer[:, :-1].T.copy(), layer[:, -1].copy()

    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    theirs = {"sigmoid": "logistic", "linear": "identity"}.get(activation, activation)
    reference = Started(
        layers, theirs, alpha=decay, batch_size=80, learning_rate_init=0.02, max_iter=60, n_iter_no_change=60
    ).fit(Z, y)
    assert h.score.at(X) == pytest.approx(reference.predict_proba(Z)[:, 1], abs=1e-4)
    if not decay:
        assert h.losses[:-1] == pytest.approx(reference.loss_curve_, abs=1e-5)


def test_one_run_gives_the_errors_of_every_epoch():
    (X, y), (X_val, y_val) = TRUTH.sample(100, 0), TRUTH.sample(300, 1)
    curve = error_curve(Network(), X, y, X_val, y_val)
    assert curve.complexity.tolist() == list(range(1, 501))
    for epochs in (1, 37, curve.best):
        assert Network(epochs=epochs).fit(X, y).error(X_val, y_val) == curve.validation[epochs - 1]
    assert curve.validation[-1] > curve.validation.min() + 0.03 and curve.training[-1] < 0.03


@pytest.mark.parametrize("name", ["disc", "spiral"])
def test_the_true_error_is_that_of_the_whole_lattice(name):
    truth = world(name, 0.2)
    h = Network(epochs=1000).fit(*truth.sample(200, 0))
    for each in (h.after(0), h.after(40), h):
        assert each.disagreement(truth) == pytest.approx(SmoothHypothesis.disagreement(each, truth), abs=5e-5)


@pytest.mark.parametrize(
    "network", [Network(), Network("1", activation="relu"), Network(batch=7), Network(dropout=0.2)]
)
def test_sets_that_are_trained_side_by_side_get_the_weights_that_each_would_alone(network):
    samples, labels = TRUTH.samples(3, 30, 0)
    for sweep, X, y in zip(network.sweeps(samples, labels, [5, 20]), samples, labels, strict=True):
        assert np.array_equal(sweep.hypotheses[1].history, network.with_size(20).fit(X, y).history)


def test_the_seed_chooses_the_start_and_decay_shrinks_the_weights():
    X, y = TRUTH.sample(60, 0)
    plain, again, other, decayed = (
        Network(epochs=100, **more).fit(X, y).history[-1] for more in ({}, {}, {"seed": 1}, {"weight_decay": 1.0})
    )
    assert (plain == again).all() and (plain != other).all()
    assert np.linalg.norm(decayed) < np.linalg.norm(plain) / 2


def test_layers_are_a_tuple_or_text():
    assert Network(layers=(5, 3)) == Network(layers="5, 3") == Network(layers=[5, 3])
    assert Network(layers=7).widths == (7,)
    for layers in ((), (0,), (2.5,), "many", (500,), (2,) * 5):
        with pytest.raises(ValueError, match="layers must be"):
            Network(layers=layers)


@pytest.mark.parametrize(("network", "m"), [(Network(epochs=5000), 50_000), (Network((128, 128), 5000), 10)])
def test_minutes_or_gigabytes_are_refused(network, m):
    with pytest.raises(CannotFit, match="fewer epochs"):
        network.fit(*TRUTH.sample(m, 0))


PLAIN = {
    "tanh": np.tanh,
    "relu": lambda s: np.maximum(s, 0),
    "sigmoid": lambda s: 1 / (1 + np.exp(-s)),
    "linear": np.array,
}


@pytest.mark.parametrize("dropout", [0.0, 0.4])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_gradient_agrees_with_finite_differences(activation, dropout):
    rng, architecture = np.random.default_rng(0), Architecture(3, (5, 4), ACTIVATIONS[activation])
    Z, y, weights = rng.normal(size=(12, 3)), rng.random(12) < 0.5, architecture.first_weights(1)
    masks = dropout_masks((5, 4), 12, dropout, rng)

    def loss(flat):
        *hidden, last = architecture.layers_of(flat)
        outputs = Z
        for layer, mask in zip(hidden, masks, strict=True):
            outputs = PLAIN[activation](outputs @ layer[:, :-1].T + layer[:, -1]) * mask.T
        return np.log1p(np.exp(np.where(y, -1, 1) * (outputs @ last[0, :-1] + last[0, -1]))).mean()

    expected = [(loss(weights + step) - loss(weights - step)) / 2e-6 for step in 1e-6 * np.eye(len(weights))]
    found = Backpropagation(architecture, weights).gradient(with_ones(Z), y, masks if dropout else ())
    assert found == pytest.approx(expected, abs=1e-8)


def test_dropout_silences_its_share_and_scales_up_the_others():
    (mask,) = dropout_masks((100,), 400, 0.2, np.random.default_rng(0))
    assert set(mask.ravel()) == {0, 1.25} and np.mean(mask == 0) == pytest.approx(0.2, abs=0.01)


def test_dropout_keeps_the_validation_loss_from_running_away():
    (X, y), held = TRUTH.sample(80, 0), TRUTH.sample(500, 1)
    plain, dropped = (Network(dropout=dropout).fit(X, y) for dropout in (0.0, 0.3))
    assert plain.losses[-1] < dropped.losses[-1]
    assert dropped.losses_on(*held)[-1] < plain.losses_on(*held)[-1] / 2


def test_mini_batches_take_more_steps_and_a_shorter_run_is_the_start_of_a_longer_one():
    X, y = world("disc").sample(100, 0)
    learner = Network(epochs=20, batch=16, dropout=0.1)
    h = learner.fit(X, y)
    assert h.losses[-1] < Network(epochs=20, dropout=0.1).fit(X, y).losses[-1]
    assert (learner.but(epochs=7).fit(X, y).history == h.history[:8]).all()
    assert (Network(epochs=9, batch=100).fit(X, y).history == Network(epochs=9).fit(X, y).history).all()
    with pytest.raises(CannotFit, match="500,000 steps"):
        Network(epochs=5000, batch=1).fit(X, y)


def test_the_losses_are_those_of_each_epochs_probabilities():
    h, (X, y) = Network(epochs=12, dropout=0.2).fit(*TRUTH.sample(60, 0)), TRUTH.sample(90, 1)
    assert h.losses_on(X, y) == pytest.approx([log_loss(y, h.after(epoch).decision_function(X)) for epoch in range(13)])
    assert not h.diverged and not h.note


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_wildest_settings_stay_finite(activation):
    X, y = TRUTH.sample(40, 0)
    h = Network((32,) * 4, 15, learning_rate=1, activation=activation, batch=1, dropout=0.9, standardise=False).fit(
        X * 4e6, y
    )
    assert np.isfinite(h.history).all() and np.isfinite(h.losses).all()
    assert np.isfinite(h.decision_function([[1e308, -1e308]])).all()
    assert h.diverged == (h.losses[-1] > max(h.losses[0], 2 * np.log(2))) == bool(h.note)
    assert h.diverged or activation != "linear"


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
def test_single_precision_changes_no_sign_even_beside_the_boundary(activation):
    h = Network(epochs=100, activation=activation).fit(*world("disc", 0.1).sample(100))
    inside, outside = np.zeros((2, 500)), np.random.default_rng(0).normal(size=(2, 500)) * 3
    for _ in range(30):
        middle = (inside + outside) / 2
        says_plus = h.value(*middle) > 0
        assert ((h._rough_value(*middle) > 0) == says_plus).all()
        inside, outside = np.where(says_plus, middle, inside), np.where(says_plus, outside, middle)
    assert np.median(abs(h.value(*middle))) < 1e-6
