"""The record of what the rows were used for, and the verdicts that follow from it."""

import numpy as np
import pytest
from msgspec import defstruct

from guiapp.files.exports import hypotheses
from guiapp.files.exports.report import classify_report
from guiapp.files.exports.summary import figures, size_and_errors_text, summary_text
from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.files.importing.opening import dataset_of, with_columns, with_test, with_validation
from guiapp.files.tables import Choice, labelled, read_text
from guiapp.model import AxisTree, Polynomial
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.state import ClassifyState
from guiapp.session.classify.stepping import fully_pruned
from guiapp.session.compare.outcomes import outcomes
from guiapp.session.compare.state import Entry
from guiapp.session.compare.table import footnote, is_optimistic
from guiapp.session.document import Document, first_scene
from guiapp.session.fairness.looks import after_command, after_seeing, is_open, opened
from guiapp.session.fairness.verdict import verdict_on
from guiapp.session.history import History
from guiapp.session.paths import put


def edited(document, *edits):
    history = History(document)
    for path, value in edits:
        history.edit(put(history.document, path, value), path)
    return history.document


def tuned():
    return edited(first_scene(), ("classify.learner.max_depth", 4))


def read(rows):
    text = "a,b,c,label\n" + "".join(f"{a},{b},{c},{label:.0f}\n" for a, b, c, label in rows.tolist())
    return labelled(read_text(text), Choice("a", "b", "label", "1"))


def table(seed=0):
    rng = np.random.default_rng(seed)
    return np.column_stack([rng.random((60, 3)), np.arange(60) % 2])


def on_table(rows=None):
    return Document(data=dataset_of(read(table() if rows is None else rows), "t.csv"))


def verdict(document):
    return analyse(opened(document, "classify")).verdict


def seen(document):
    document = opened(document, "classify")
    return after_seeing(document, "classify", [analyse(document).test])


SEAL = "data.test_share", 0.3


@pytest.mark.parametrize(
    ("edit", "choice"),
    [
        (("classify.learner.max_depth", 2), "the depth"),
        (("classify.learner", Polynomial()), "the learner"),
        (("classify.run_step", 3), "where to stop"),
        (("classify.prune_step", 1), "how the model was built or pruned"),
        (("compare.preset", "all"), "the learners on Compare"),
        (("data", with_columns(on_table().data, (0, 2))), "the columns"),
        (("data.points", on_table().data.points.flipped(np.arange(60) < 5)), "the changes to the points"),
        (("data.points", on_table().data.points.without(np.arange(60) < 5)), "the changes to the points"),
    ],
)
def test_a_choice_spoils_only_the_rows_that_were_in_use(edit, choice):
    late = verdict(edited(on_table(), edit, SEAL))
    assert (late.fair, late.label) == (False, "not fair") and f"helped to choose {choice}." in late.explanation
    if not edit[0].startswith("data"):
        assert verdict(edited(on_table(), SEAL, edit)).fair


@pytest.mark.parametrize(
    "edit",
    [
        ("classify.activity", "choose"),
        ("classify.choosing.folds", 3),
        ("classify.learner.size_by", "alpha"),
        ("compare.selected", 1),
        ("data.shuffles", 3),
        ("data.validation_share", 0.5),
        ("data", with_validation(on_table().data, read(table(1)))),
    ],
)
def test_looking_around_before_sealing_is_no_choice(edit):
    assert verdict(edited(on_table(), edit, SEAL)).fair


def test_a_new_setting_is_a_choice_with_no_code_of_its_own():
    state = defstruct("WithThreshold", [("cut_off", float, 0.5)], bases=(ClassifyState,), frozen=True)()
    document = edited(on_table().but(classify=state), ("classify.cut_off", 0.2), SEAL)
    assert "helped to choose the setting “cut_off”" in verdict(document).explanation


def test_undo_forgets_no_choice_and_seals_no_test_set():
    history = History(on_table())
    history.edit(put(history.document, "classify.learner.max_depth", 2), "depth")
    history.undo()
    assert history.document.is_same_work(on_table()) and not verdict(put(history.document, *SEAL)).fair
    history.edit(put(history.document, *SEAL), "share")
    history.edit(put(history.document, "classify.learner.max_depth", 3), "depth")
    history.document = opened(history.document, "classify")
    history.undo()
    assert is_open(history.document, "classify")
    history.edit(put(history.document, "data.test_share", 0.4), "share")
    assert not is_open(history.document, "classify")


def test_a_choice_in_sight_of_the_test_points_counts_without_a_look():
    document = edited(opened(edited(on_table(), SEAL), "classify"), ("classify.learner", Polynomial()))
    assert "helped to choose the learner" in verdict(document).explanation


def test_other_data_takes_no_blame_and_gives_none():
    away = edited(
        on_table(), ("data", with_columns(on_table(table(1)).data, (1, 2))), ("classify.learner.max_depth", 2)
    )
    assert verdict(edited(away, ("data", on_table().data), SEAL)).fair
    assert verdict(edited(tuned(), SEAL)).fair, "a world's test points are fresh"


def test_a_second_model_ends_it_even_after_saving(tmp_path):
    document = seen(edited(on_table(), SEAL))
    assert verdict(document).label == "fair: 1 look"
    save_lab(tmp_path / "a.lab", seen(edited(document, ("classify.learner.max_depth", 1))))
    back = put(load_lab(tmp_path / "a.lab"), "classify.learner", document.classify.learner)
    assert verdict(back).label == "no longer fair: 2 looks"


def test_the_learners_on_compare_are_fair_only_together():
    def judged(document):
        judgements = [outcome.test for outcome in outcomes(opened(document, "compare"))]
        return verdict_on(document, "compare", judgements).fair, after_seeing(document, "compare", judgements)

    fair, document = judged(edited(on_table(), SEAL, ("compare.preset", "depths")))
    assert fair and judged(document)[0]
    assert verdict(put(document, "classify.learner", AxisTree(max_depth=1))).label == "no longer fair: 3 looks"
    assert not judged(put(document, "compare.entries", (*document.compare.entries, Entry(Polynomial()))))[0]


@pytest.mark.parametrize("from_file", [False, True])
def test_a_row_repeats_another_only_if_every_column_does(from_file):
    def judged(rows, more):
        if from_file:
            return verdict(Document(data=with_test(on_table(rows).data, read(more), "test.csv")))
        return verdict(put(on_table(np.vstack([rows, more])), *SEAL))

    rows, more = table(), table(1)
    more[:30] = rows[:30]
    assert "repeat a training or validation row" in judged(rows, more).explanation
    more[:30, 2] += 1
    assert judged(rows, more).fair


def test_the_error_on_the_rows_that_do_not_repeat():
    rows = table()
    more = np.vstack([rows[:10], table(1)[:20]])
    document = Document(data=with_test(dataset_of(read(rows), "t", 0.0), read(more), "test.csv"))
    wrong = analyse(document).hypothesis.decide(more[10:, :2]) != more[10:, 3]
    assert "(10 of 30)" in verdict(document).explanation
    assert f"the error is {100 * wrong.mean():.1f}" in verdict(document).explanation


@pytest.mark.parametrize("label", [0, 1])
def test_test_rows_of_one_class_are_not_fair(label):
    data = on_table().data.changing("test_share", 0.3)
    data = data.but(test=data.test.without(data.test.y != label))
    assert "only one class" in verdict(Document(data=data)).explanation


def test_doubt_about_rows_passes_to_other_work_on_them():
    doubted = after_command(on_table(), "classify", None).usage
    document = edited(on_table(), SEAL)
    assert verdict(document.but(usage=document.usage.merged(doubted.without_samples()))).fair is None


def marked(document):
    return bool(analyse(document).validation_uses)


def test_a_validation_error_stays_optimistic_while_its_points_do():
    document = tuned()
    assert marked(document) and not marked(put(first_scene(), "classify.learner", document.classify.learner))
    assert marked(edited(document, ("data.points", document.data.points.added(np.array([[0.5, 90]]), True))))
    assert marked(edited(document, ("data.shuffles", 5)))
    assert analyse(fully_pruned(document)).validation_uses == ("chose the depth", "guided the pruning")
    for edit in (("data.seed", 10), ("data.world_name", "box"), ("data.validation_share", 0.0)):
        assert not marked(edited(document, edit))
    pruned = edited(first_scene(), ("classify.activity", "prune"), ("classify.prune_step", 3))
    assert marked(pruned) and not marked(edited(pruned, ("classify.activity", "fit")))


@pytest.mark.parametrize(
    ("document", "mark"), [(tuned, True), (lambda: fully_pruned(first_scene()), True), (first_scene, False)]
)
def test_every_export_agrees(document, mark):
    analysis = analyse(document())
    files = (hypotheses.rules_file, hypotheses.python_file, hypotheses.graphviz_file)
    texts = [summary_text(analysis), size_and_errors_text(analysis), str(classify_report(analysis).tables)]
    assert {"optimistic" in text for text in texts + [file(analysis).decode() for file in files]} == {mark}
    assert figures(analysis)["optimistic"] is mark


def test_the_report_and_the_summary_say_why_a_test_error_is_not_fair():
    analysis = analyse(opened(edited(on_table(), ("classify.learner.max_depth", 2), SEAL), "classify"))
    for text in (summary_text(analysis), str(classify_report(analysis).tables)):
        assert "not fair" in text and "tends to be too low" in text


def test_compare_knows_the_learner_that_was_chosen_on_classify():
    document = edited(tuned(), ("compare.entries", (Entry(tuned().classify.learner), Entry(AxisTree()))))
    assert [is_optimistic(document, outcome) for outcome in outcomes(document)] == [True, False]
    assert "Optimistic" in footnote(document, outcomes(document))


def test_the_degree_of_a_regression():
    document = edited(Document(), ("regression.degree", 5))
    for each, mark in ((document, True), (Document(), False), (edited(document, ("regression.seed", 1)), False)):
        for file in (hypotheses.regression_rules_file, hypotheses.regression_python_file):
            assert (b"optimistic" in file(each)) == mark
