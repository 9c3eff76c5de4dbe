"""The share of + and the shift, as the document holds them."""

import numpy as np
import pytest

from guiapp.model import world
from guiapp.session.bias_variance.runs import decompose
from guiapp.session.capacity.noise import Sample
from guiapp.session.choosing.folds import study_in_steps
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.choosing.wording import ways_of
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.facts import FACTS, PageReading
from guiapp.session.classify.warnings import warnings_on
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import first_scene
from guiapp.session.paths import get, put
from guiapp.session.shading import true_probability


def scene(*changes):
    document = first_scene()
    for path, value in changes:
        document = put(document, path, value)
    return document


@pytest.mark.parametrize(
    ("owner", "noise"), [("data", "noise"), ("bias_variance.classifier", "noise"), ("capacity", "real_noise")]
)
def test_the_noise_and_the_share_give_way_to_each_other(owner, noise):
    def after(*changes):
        state = get(scene(*((f"{owner}.{name}", value) for name, value in changes)), owner)
        return getattr(state, noise), state.positives

    assert after(("positives", 0.05)) == (0.02, 0.05)
    assert after(("positives", 0.99)) == (0, 0.99)
    assert after(("positives", 0.05), (noise, 0.07)) == (0.07, 0.14)
    assert after(("positives", 0.9), (noise, 0.125)) == (0.125, 0.74)
    assert after(("positives", 0.05), (noise, 0.3)) == (0.3, None)
    assert after(("world_name", "overlap")) == (0, None)


def test_a_record_with_too_much_noise_for_its_share_is_refused():
    with pytest.raises(ValueError, match="noise must be at most"):
        Dataset(noise=0.2, positives=0.1)


def test_the_share_reaches_every_page_and_unsetting_it_gives_the_sample_back():
    document = scene(("data.examples", 4000), ("data.positives", 0.4), ("capacity.positives", 0.2))
    assert put(document, "data.positives", None).data.points == scene(("data.examples", 4000)).data.points
    assert put(document, "data.positives", 0.05).data.points.y.mean() == pytest.approx(0.05, abs=0.012)
    assert Sample.of(document.capacity)._replace(m=4000).drawn()[1].mean() == pytest.approx(0.2, abs=0.02)


def test_bias_and_variance_add_up_in_the_overlap_world():
    changes = {"task": "classifier", "repeats": 5, "classifier.world_name": "overlap", "classifier.positives": 0.05}
    result = decompose(scene(*((f"bias_variance.{path}", value) for path, value in changes.items())).bias_variance)
    parts = result.parts(2)
    assert parts.noise == pytest.approx(0.040, abs=0.001)
    assert parts.error == pytest.approx(parts.noise + result.scale * (parts.bias2 + parts.variance))


@pytest.mark.parametrize("spaced", [False, True])
def test_the_test_points_follow_a_shift_and_come_back(spaced):
    before = scene(("data.spaced_test", spaced), ("data.test_share", 0.3))
    data = put(before, "data.shift", "region").data
    assert len(data.points) == 300 and data.points.X[:, 0].max() <= 0.5 <= data.test.X[:, 0].min()
    assert not before.data.test.rows.holds(data.test.ids).any()
    assert np.array_equal(data.changing("shift", "none").test.X, before.data.test.X)


@pytest.mark.parametrize("shift", ["region", "drift", "share"])
def test_a_fair_test_error_estimates_the_shifted_true_error(shift):
    changes = {"world_name": "overlap", "positives": 0.1, "examples": 3000, "useless": 2, "shift": shift}
    document = scene(*((f"data.{name}", value) for name, value in changes.items()), ("data.test_share", 0.9))
    analysis = analyse(put(document, "classify.test_open", True))
    assert analysis.verdict.fair
    assert analysis.test.error == pytest.approx(analysis.errors.true, abs=0.03)
    assert analysis.errors.true > analysis.errors.validation + 0.1
    assert warnings_on(analysis)[-1].startswith("The world is shifted")


def test_the_true_probability_is_shaded_with_row_0_at_the_bottom():
    levels = true_probability(world("box", 0.1)).levels
    assert (levels[64, 100], levels[100, 64]) == pytest.approx((0.8, -0.8))


def test_lessons_can_read_the_shift_and_the_constant():
    changes = {"data.world_name": "overlap", "data.positives": 0.05, "data.shift": "share", "truth_hidden": True}
    document = scene(*changes.items(), ("classify.learner.max_depth", 0))
    reading = PageReading(document, document)
    facts = {name: FACTS[name].read(reading) for name in ("true_error", "unshifted_true_error", "beats_constant")}
    assert facts == pytest.approx({"true_error": 0.9, "unshifted_true_error": 0.05, "beats_constant": 0})
    assert FACTS["constant_error"].read(reading) == document.data.validation.y.mean()
    assert FACTS["best_possible_error"].read(reading) == pytest.approx(0.070, abs=0.001)


def test_the_study_does_not_blame_a_shift_on_choosing():
    choosing = ("classify.activity", "choose"), ("classify.choosing.study", True)
    question = Procedure.of(scene(("data.shift", "drift"), *choosing)).study_question()._replace(repeats=2)
    *_, result = study_in_steps(question)
    assert all("off by" in way.errors_text for way in ways_of(*result))
