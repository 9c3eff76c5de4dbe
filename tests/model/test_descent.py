"""Gradient descent on a line, held to worked values, finite differences and least squares."""

import numpy as np
import pytest

from guiapp.model import gradient_descent
from guiapp.model.learners.linear.descent import LOG_LOSS, SQUARED_LOSS, Descent
from guiapp.model.learners.linear.line import Valley

X, T = np.array([0.0, 1, 2, 3]), np.array([1.0, 3, 4, 8])


def loss_of(line, x=X, t=T):
    return np.mean((line[0] + line[1] * x - t) ** 2)


def test_the_worked_example():
    path = gradient_descent([0, 1, 2, 3], [1, 3, 4, 8], learning_rate=0.1, steps=400)
    assert path.shape == (401, 2) and path[0].tolist() == [0, 0]
    assert path[1] == pytest.approx([0.8, 1.75]) and path[-1] == pytest.approx([0.7, 2.2])


@pytest.mark.parametrize("momentum", [0, 0.5])
def test_it_diverges_just_above_the_limit_and_not_below(momentum):
    limit = Valley.of(X, T).rate_limit(momentum)
    assert limit == pytest.approx(0.238 * (1 + momentum), abs=5e-4)
    below, above = (gradient_descent(X, T, limit * share, 2000, momentum=momentum)[-1] for share in (0.99, 1.01))
    assert below == pytest.approx([0.7, 2.2]) and loss_of(above) > 1e6


@pytest.mark.parametrize("scale", [1, 1e99, 1e-200])
@pytest.mark.parametrize("settings", [{}, {"batch": 1, "momentum": 0.9}, {"standardise": True}])
def test_divergence_stays_finite(scale, settings):
    path = gradient_descent(X * scale, T, 1e6, 300, **settings)
    assert path.shape == (301, 2) and np.isfinite(path).all() and abs(path[-1]).max() > 1e50


@pytest.mark.parametrize("loss", [SQUARED_LOSS, LOG_LOSS])
def test_gradients_agree_with_finite_differences(loss):
    random = np.random.default_rng(0)
    terms, targets, weights = random.normal(size=(30, 5)), random.integers(2, size=30) * 1.0, random.normal(size=5)
    ups, downs = ([loss.value(terms @ (weights + h), targets).mean() for h in np.eye(5) * s] for s in (1e-6, -1e-6))
    assert loss.gradient(weights, terms, targets) == pytest.approx(np.subtract(ups, downs) / 2e-6, abs=1e-7)


def test_an_epoch_of_mini_batches_estimates_the_whole_gradient():
    whole, noisy = gradient_descent(X, T, 1e-7, 4)[-1], gradient_descent(X, T, 1e-7, 4, batch=1)
    assert noisy[-1] == pytest.approx(whole, rel=1e-4) and noisy[1] != pytest.approx(whole / 4, rel=0.01)
    assert (Descent(0.1, 3).steps_per_epoch(7), Descent(0.1).steps_per_epoch(7)) == (3, 1)


def test_momentum_repeats_a_share_of_the_last_step():
    plain, heavy = gradient_descent(X, T, 0.1, 2), gradient_descent(X, T, 0.1, 2, momentum=0.5)
    assert heavy[2] == pytest.approx(plain[2] + 0.5 * plain[1])


def test_standardising_makes_the_contours_round():
    valley = Valley.of(X * 1000 + 1e6, T, standardise=True)
    assert np.hypot(*(valley.contour(4.0, 100) - valley.bottom).T) == pytest.approx(2)
    path = gradient_descent(X, T, 0.5, 1, standardise=True, start=(5, -1))
    assert path == pytest.approx(np.array([[5, -1], [0.7, 2.2]]))


@pytest.mark.parametrize("x", [X, np.full(4, 2.0)])
def test_the_valley_has_the_loss_of_every_line(x):
    valley = Valley.of(x, T)
    ring = valley.contour(3.0, 50)
    assert [loss_of(line, x) for line in ring] == pytest.approx(valley.losses(ring))
    assert valley.excess(ring) == pytest.approx(3)


@pytest.mark.parametrize(
    "bad", [{"learning_rate": 0}, {"steps": -1}, {"batch": 0}, {"momentum": 1}, {"start": (1, 2, 3)}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        gradient_descent(X, T, **bad)
