"""One classifier has one set of true figures, whichever way it was reached."""

import pytest

from guiapp.lessons.definition.scenes import applied, seeded
from guiapp.model.core.threshold import boundary_of
from guiapp.session.cache import Cache
from guiapp.session.choosing.curves import by_size
from guiapp.session.classify.analysis import analyse
from guiapp.session.paths import put
from tests.model.test_threshold import SCORED, small


def scene(key):
    data = {"data.world_name": "overlap", "data.examples": 120, "data.positives": 0.3}
    return put(applied(seeded(9), data), "classify.learner", small(key))


@pytest.mark.parametrize("key", SCORED)
def test_the_usual_threshold_gives_the_figures_of_no_threshold(key):
    with Cache().in_use():
        plain = analyse(scene(key))
        typed = analyse(put(plain.document, "classify.threshold", boundary_of(plain.hypothesis)))
        assert typed.measures()["true"] == pytest.approx(plain.measures()["true"], abs=1e-6)
        assert typed.errors == pytest.approx(plain.errors, abs=1e-6)


@pytest.mark.parametrize("key", ["logistic", "neighbours", "tree"])
@pytest.mark.parametrize("threshold", [0.2, 0.5])
def test_the_figure_the_table_the_curve_and_a_script_agree(key, threshold):
    with Cache().in_use():
        shown = analyse(put(scene(key), "classify.threshold", threshold))
        learner = shown.document.classify.learner
        others = [shown.measures()["true"].error, shown.evaluation.world.true_error(shown.hypothesis)]
        if curve := by_size(learner, shown.evaluation):
            others.append(curve.at(learner.size).true)
        assert others == pytest.approx([shown.errors.true] * len(others), abs=1e-6)
