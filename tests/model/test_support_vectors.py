"""Support vectors against scikit-learn's own pipeline, and against geometry."""

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from guiapp.files.formats.records import decode, encode
from guiapp.model import SupportVectors, error_curve, world
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.registry import AnyLearner

TRUTH = world("moons", 0.1)


@pytest.mark.parametrize(("kernel", "c", "gamma"), [("linear", 1.0, 0.5), ("rbf", 1.0, 0.5), ("rbf", 30.0, 8.0)])
def test_it_is_svc_on_standardised_features(kernel, c, gamma):
    X, y = TRUTH.sample(150, 0)
    h = SupportVectors(kernel=kernel, c=c, gamma=gamma).fit(X, y)
    reference = make_pipeline(StandardScaler(), SVC(kernel=kernel, C=c, gamma=gamma)).fit(X, y)
    assert h.support.tolist() == sorted(reference[-1].support_)
    for probes in (TRUTH.probes(2500), TRUTH.grid(50)[0]):
        assert h.score.at(probes) == pytest.approx(reference.decision_function(probes), abs=1e-6)
    margin, marked = h.overlays(TRUTH.plane)
    assert abs(reference.decision_function(np.concatenate(margin.lines))) == pytest.approx(1, abs=0.02)
    assert (marked.points == X[h.support]).all()


def test_a_hard_margin_runs_between_the_nearest_points():
    x = np.array([-3, -1, 1, 3])
    h = SupportVectors("linear", c=1e6).fit(np.column_stack([x, np.zeros(4)]), x > 0)
    assert h.support.tolist() == [1, 2] and h.margin_width == pytest.approx(2 / x.std())


def test_the_size_is_c_or_gamma():
    assert SupportVectors(size_by="c").with_size(0.3).c == SupportVectors().with_size(0.3).gamma == 0.3
    assert SupportVectors("linear", size_by="gamma").size_setting == "c"
    curve = error_curve(SupportVectors(), *TRUTH.sample(100, 0))
    assert curve.complexity[0] == 0.01 and curve.training[-1] < curve.training[0]


@pytest.mark.parametrize(("m", "c"), [(100_000, 1.0), (20_000, 1000.0)])
def test_minutes_of_work_are_refused(m, c):
    with pytest.raises(CannotFit, match="would take minutes"):
        SupportVectors(c=c).fit(*TRUTH.sample(m, 0))


@pytest.mark.parametrize("degree", [1, 2, 4])
def test_the_polynomial_kernel_is_one_plus_the_product_to_a_power(degree):
    X, y = TRUTH.sample(80, 0)
    h = SupportVectors("polynomial", degree=degree).fit(X, y)
    reference = make_pipeline(StandardScaler(), SVC(kernel=lambda A, B: (1 + A @ B.T) ** degree, tol=1e-6)).fit(X, y)
    probes = TRUTH.probes(300)
    assert h.decision_function(probes) == pytest.approx(reference.decision_function(probes), abs=0.03, rel=0.02)
    u, v = np.linspace(-3, 2, 7), np.linspace(-1, 4, 5)
    assert h.value_grid(u, v).ravel() == pytest.approx(h.value(np.tile(u, 5), v.repeat(7)), rel=1e-9, abs=1e-9)


def test_a_disc_is_a_half_plane_in_the_squares():
    X = np.random.default_rng(0).uniform(-1, 1, (150, 2))
    X = X[abs((X**2).sum(axis=1) - 0.5) > 0.05]
    y, line = (X**2).sum(axis=1) < 0.5, SupportVectors("linear", c=1000, standardise=False)
    assert line.fit(X, y).error(X, y) > 0.25 and line.fit(X**2, y).error(X**2, y) == 0
    assert line.but(kernel="polynomial", degree=2).fit(X, y).error(X, y) == 0


def test_gamma_is_one_over_the_features_until_it_is_given():
    X, y = world("disc", 0.1, 8).sample(60)
    usual = SupportVectors()
    assert (
        usual.gamma == 0.5 and usual.for_features(10).gamma == 0.1 and usual.for_features(10).for_features(2) == usual
    )
    assert usual.fit(X, y).kernel.gamma == usual.but(c=3).fit(X, y).kernel.gamma == 0.1
    for given in (SupportVectors(gamma=0.5), usual.with_size(0.5), usual.with_values({"gamma": 0.5})):
        assert decode(encode(given), AnyLearner).fit(X, y).kernel.gamma == 0.5
    assert SupportVectors.restored({"model": "svm", "gamma": 0.5}) == SupportVectors.restored({"model": "svm"}) == usual


def test_the_margin_without_standardising_is_in_the_users_units():
    x = np.array([-3000, -1000, 1000, 3000])
    h = SupportVectors("linear", standardise=False).fit(np.column_stack([x, np.zeros(4)]), x > 0)
    assert h.margin_width == pytest.approx(2000)


@pytest.mark.parametrize("gamma", [0.001, 0.05, 0.5, 3.0, 9.0, 100.0])
@pytest.mark.parametrize("c", [1.0, 100.0])
def test_many_vectors_give_the_plain_sum_on_a_grid_and_at_points(gamma, c):
    source = world("disc", 0.3)
    h = SupportVectors(c=c, gamma=gamma).fit(*source.sample(450))
    assert len(h.support) > 200
    u, v = np.linspace(-1.8, 1.8, 90), np.linspace(-1.0, 1.7, 85)
    plain = [h.value(u, np.full_like(u, each)) for each in v]
    assert abs(h.value_grid(u, v) - plain).max() < 1e-15 * abs(h.coefficients).sum()
    points = np.concatenate([source.probes(1000), *h.regions(source.plane)])
    assert np.array_equal(h.decide(points), h.values(points) > 0)
