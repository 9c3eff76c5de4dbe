"""A model that does no better than always saying the commoner class is called that, and no other is."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, balanced_accuracy_score, roc_auc_score

from guiapp.files.exports.report import classify_report
from guiapp.files.exports.summary import figures, summary_text
from guiapp.model import AxisTree
from guiapp.model.evaluation.metrics import ERROR, METRICS
from guiapp.session.choosing.baseline import Baseline, Measured, unbeaten_baseline
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.choosing.wording import curve_remark
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.warnings import warnings_on
from guiapp.session.compare.outcomes import outcomes
from guiapp.session.compare.table import footnote
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import put

NONE = Measured(np.zeros(0, dtype=bool), None)
REFERENCES = {
    "error": lambda y, said: 1 - accuracy_score(y, said),
    "balanced_error": lambda y, said: 1 - balanced_accuracy_score(y, said),
    "auc": roc_auc_score,
    "cost": lambda y, said: 1 - accuracy_score(y, said),
}


def rare_coin_flips():
    """Return 403 rows with 12 + that have nothing to do with the features, so the folds are of unequal sizes."""
    return Document(data=Dataset.of_table(np.random.default_rng(0).random((403, 2)), np.arange(403) < 12, title="Rare"))


@pytest.mark.parametrize("name", REFERENCES)
@pytest.mark.parametrize("positives", [3, 10, 16])
def test_the_baseline_is_scikit_learns_dummy(name, positives):
    y = np.arange(20) < positives
    said = DummyClassifier().fit(y[:, None], y).predict(y[:, None])
    assert Baseline.on("test", y, METRICS[name]).value == pytest.approx(REFERENCES[name](y, said))


def test_the_sentence_names_the_points_that_were_checked():
    y = np.arange(10) < 4
    good, tie = Measured(y, 0.3), Measured(y, 0.4)
    assert unbeaten_baseline(ERROR, tie, good, good) is None
    assert unbeaten_baseline(ERROR, good, good, tie).role == "test"
    assert unbeaten_baseline(ERROR, good, tie, tie).role == "validation"
    assert unbeaten_baseline(ERROR, tie, NONE).remark() == (
        "On the 10 training points, this model does no better than always saying −, whose error is 40.0\u00a0%."
    )
    assert unbeaten_baseline(ERROR, Measured(y | True, 0.0), NONE) is None


def test_classify_choose_and_compare_warn_of_a_rare_class():
    document = put(rare_coin_flips(), "classify.learner", AxisTree(max_depth=0))
    (warning,) = warnings_on(analyse(document))
    assert "121 validation points" in warning and "balanced error" in warning
    remark = curve_remark(Procedure.of(document).folds())[1]
    assert remark.startswith("On the 403 cross-validated points, every size tried does no better than always saying −")
    assert "panels A" in footnote(document, outcomes(document))


def test_the_summary_and_the_report_warn_too():
    analysis = analyse(put(rare_coin_flips(), "classify.learner", AxisTree(max_depth=0)))
    assert "no better than always saying −" in summary_text(analysis)
    assert "no better than always saying −" in classify_report(analysis).notes[0]
    assert figures(analysis)["no_better_than_constant"] == "validation"


def test_a_useful_model_and_a_regression_get_no_warning():
    document = first_scene()
    assert warnings_on(analyse(document)) == []
    remarks = [curve_remark(Procedure.of(document, page).folds())[1] for page in ("classify", "regression")]
    assert "no better" not in " ".join([*remarks, footnote(document, outcomes(document))])
