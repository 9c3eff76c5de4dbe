"""A metric that is added in one place is followed by the read-outs, the curves, the folds and Compare."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from guiapp.files.exports.summary import figures, summary_text
from guiapp.model import AxisTree, Boosting, Forest, NearestNeighbours, Polynomial, cross_validation_curve, world
from guiapp.model.core.hypothesis import Predictor
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.folds import fold_numbers
from guiapp.model.evaluation.judging import judge
from guiapp.model.evaluation.metrics import METRICS, AreaUnderRoc, BalancedError, Cost, ErrorRate
from guiapp.model.evaluation.results import Confusion
from guiapp.session.cache import Cache
from guiapp.session.choosing.curves import by_examples
from guiapp.session.choosing.edits import with_size_from_folds, with_size_from_validation
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.choosing.wording import curve_remark
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.curves import curve_question, step_curve
from guiapp.session.classify.forest import by_trees
from guiapp.session.classify.runs import boosting_curves
from guiapp.session.compare.outcomes import cross_validate, outcomes, panel_folds
from guiapp.session.compare.table import leaders, table_row
from guiapp.session.document import first_scene
from guiapp.session.paths import put


def cost(h, X, y):
    said = h.decision_function(X) > 0.25
    return (3 * np.sum(y & ~said) + np.sum(said & ~y)) / len(y)


def error_above(threshold):
    return lambda h, X, y: np.mean((h.decision_function(X) > threshold) != y)


CASES = {
    "error": (ErrorRate(), lambda h, X, y: h.error(X, y)),
    "balanced_error": (BalancedError(), lambda h, X, y: 1 - balanced_accuracy_score(y, h.predict(X))),
    "auc": (AreaUnderRoc(), lambda h, X, y: roc_auc_score(y, h.decision_function(X))),
    "cost": (Cost(0.25, 3.0), cost),
    "eager": (ErrorRate(0.25), error_above(0.25)),
    "wary": (ErrorRate(0.75), error_above(0.75)),
}


def judged_by(document, key):
    document = put(document, "classify.choosing.metric", key if key in METRICS else "error")
    return put(put(document, "classify.choosing.miss_cost", 3.0), "classify.threshold", CASES[key][0].threshold)


def scene(learner, key, examples=70):
    document = put(put(first_scene(), "data.examples", examples), "classify.learner", learner)
    document = put(document, "compare.entries", document.compare.entries[:2])
    return judged_by(put(document, "compare.entries.0.learner", learner), key)


@pytest.mark.parametrize("key", ["balanced_error", "auc", "cost", "eager"])
@pytest.mark.parametrize("learner", [AxisTree(3), NearestNeighbours(4)], ids=repr)
def test_everything_follows_a_new_metric(learner, key):
    (metric, reference), document = CASES[key], scene(learner, key)
    data, procedure = document.data, Procedure.of(document)._replace(world=None)
    h = learner.fit(data.training.X, data.training.y)
    expected = pytest.approx([reference(h, part.X, part.y) for part in (data.training, data.validation)])

    analysis, outcome = analyse(document), outcomes(document)[0]
    assert analysis.errors[:2] == expected
    assert analysis.errors.true == pytest.approx(reference(h, *data.world.sample(40_000, seed=5)), abs=0.01)
    assert procedure.size_curve().at(learner.size)[:2] == expected
    assert by_examples(learner, procedure.evaluation).at(len(data.training))[:2] == expected
    measures, name = figures(analysis)["measures"], key if key in METRICS else "error"
    assert [measures[role][name] for role in ("training", "validation")] == expected
    assert figures(analysis)["validation_error"] == analysis.hypothesis.error(data.validation.X, data.validation.y)
    assert f"Validation {metric.name}" in summary_text(analysis)
    assert judge(h, data.validation.X, data.validation.y, data.training.X, metric).error == analysis.errors.validation

    X, y = data.points.X, data.points.y
    held = fold_numbers(y, 5, data.shuffles) == np.arange(5)[:, None]
    by_fold = pytest.approx([reference(learner.fit(X[~rows], y[~rows]), X[rows], y[rows]) for rows in held])
    assert by_fold == procedure.folds().errors.tolist()
    if metric.threshold is None:  # A threshold belongs to the learner on Classify.
        assert outcome.errors == analysis.errors and by_fold == list(cross_validate(panel_folds(document, 0)).errors)
    assert by_fold == cross_validation_curve(learner, X, y, values=[learner.size], metric=metric).errors[:, 0].tolist()


def test_the_curves_of_runs_and_steps_follow_it_too():
    for learner, curve_of in (
        (Forest(trees=5), lambda document: by_trees(*curve_question(document))[0]),
        (Boosting(rounds=5), lambda document: boosting_curves(*curve_question(document)).errors),
    ):
        for key in ("balanced_error", "eager"):
            document = scene(learner, key)
            assert curve_of(document).at(5) == pytest.approx(analyse(document).errors)
    for key in ("balanced_error", "eager"):
        analysis = analyse(put(put(scene(AxisTree(), key), "classify.activity", "grow"), "classify.grow_step", 2))
        assert analysis.metric == ErrorRate()  # Growing and pruning go by majorities and mistakes.
        assert step_curve(analysis).at(2) == pytest.approx(analysis.errors)


def test_a_larger_value_can_be_the_better_one():
    document = scene(NearestNeighbours(5), "auc").but(truth_hidden=True)
    procedure = Procedure.of(document)
    curve, folds = procedure.size_curve(), procedure.folds()
    assert curve.at(curve.best).validation == curve.validation.max() > curve.validation.min()
    assert with_size_from_validation(document, "classify").classify.learner.k == curve.best
    means, at = folds.curve.mean, folds.curve.mean.argmax()
    close = folds.curve.complexity[means >= means[at] - folds.curve.standard_error[at]]
    assert (folds.curve.best, folds.curve.within_one_error) == (folds.curve.complexity[at], close.max())
    assert curve_remark(folds)[0].startswith("Greatest mean AUC")
    panels = outcomes(document)
    rows = [table_row(document, "", outcome, None, None) for outcome in panels]
    assert leaders(rows, "validation") == [np.argmax([outcome.errors.validation for outcome in panels])]


def test_moving_the_threshold_moves_every_figure_and_refits_nothing(monkeypatch):
    def every_figure(key):
        document = judged_by(scene_once, key)
        procedure, analysis = Procedure.of(document), analyse(document)
        return [
            analysis.errors,
            len(analysis.wrong),
            procedure.size_curve().validation.tolist(),
            by_examples(procedure.learner, procedure.evaluation).validation.tolist(),
            procedure.folds().curve.mean.tolist(),
            analysis.measures()["validation"].recall,
        ]

    scene_once = scene(Polynomial(2, ridge=0.1), "eager")
    with Cache().in_use():
        before = every_figure("eager")
        monkeypatch.setattr(Polynomial, "sweeps", lambda *_: pytest.fail("It fitted again."))
        after = every_figure("wary")
    assert all(old != new for old, new in zip(before, after, strict=True))


def test_a_trees_confusion_in_a_world_is_exact():
    disc = world("disc", 0.1)
    tree = AxisTree(4).fit(*disc.sample(200, 0))
    matrix = Confusion.in_world(SizeSweep.of_one(tree), disc)
    minus, plus = tree.partition.masses(disc)[tree.leaves][tree.label[tree.leaves]].sum(axis=0)
    assert (matrix.true_positive[0], matrix.false_positive[0]) == pytest.approx(
        (0.9 * plus + 0.1 * minus, 0.9 * minus + 0.1 * plus)
    )
    assert matrix.total == pytest.approx([1])


def test_a_metric_that_a_fold_cannot_have_is_refused():
    X, y = world("disc", 0.1).sample(12, 0)
    with pytest.raises(CannotFit, match="lacks a class"):
        cross_validation_curve(AxisTree(), X, y, folds=12, metric="balanced_error")
    with pytest.raises(ValueError, match="no metric called 'luck'; choose from error"):
        cross_validation_curve(AxisTree(), X, y, metric="luck")


def test_the_folds_try_a_whole_run_after_an_early_stop():
    curve = Procedure.of(scene(Boosting(rounds=3), "error")).folds().curve
    assert curve.complexity.max() == Boosting().rounds


def test_nothing_in_the_path_assumes_two_features():
    X = np.random.default_rng(0).random((40, 5))
    y, held = X[:, 4] > 0.5, np.arange(40) < 10
    model = DecisionTreeClassifier(random_state=0)
    assert cross_validation_curve(model, X, y, setting="max_depth", values=[1]).mean[0] <= 0.05
    h = Predictor(model.fit(X[~held], y[~held]), fitted_features=5)
    assert judge(h, X[held], y[held], X[~held]).error == pytest.approx(1 - model.score(X[held], y[held]))


def test_taking_the_simplest_size_leaves_the_curve_that_chose_it():
    for seed in range(40):
        document = put(scene(NearestNeighbours(4), "error", examples=40), "data.seed", seed)
        before = Procedure.of(document).folds()
        if before.curve.best == 4 != before.curve.within_one_error:
            break
    taken = with_size_from_folds(document, "classify", before, "within_one_error")
    after = Procedure.of(taken).folds().curve
    assert after.best == 4 and after.within_one_error == taken.classify.learner.k != 4
    assert Procedure.of(put(taken, "classify.learner", AxisTree())).folds_question.kept is None
