import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

from guiapp.files.formats.records import decode, encode
from guiapp.model.evaluation.folds import fold_numbers
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.model.learners.box.learner import Box
from guiapp.model.learners.naive_bayes import NaiveBayes
from guiapp.model.learners.neighbours.learner import NearestNeighbours
from guiapp.model.learners.polynomial.learner import Polynomial
from guiapp.model.learners.trees import AxisTree, ObliqueTree, prune
from guiapp.session.compare import outcomes as comparison
from guiapp.session.compare import resampling
from guiapp.session.compare.outcomes import cross_validate, outcomes, panel_folds
from guiapp.session.compare.resampling import Bootstrap, Fresh, boundary, resample
from guiapp.session.compare.state import PRESETS, CompareState, Entry
from guiapp.session.compare.table import Cell, leaders
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import first_scene
from guiapp.session.paths import put


def comparing(*entries, **changes):
    return put(first_scene(), "compare.entries", entries).but(**changes)


def test_a_sets_name_loads_it_and_any_change_makes_it_the_users_own():
    document = put(put(first_scene(), "compare.preset", "all"), "compare.selected", 5)
    assert len({type(entry.learner) for entry in document.compare.entries}) == 6
    document = put(document, "compare.preset", "degrees")
    assert [entry.learner.degree for entry in document.compare.entries] == [1, 3, 9]
    assert document.compare.selected == 2
    changed = put(document, "compare.entries.2.learner.degree", 8)
    assert changed.compare.preset == "own"
    assert put(changed, "compare.entries.2.learner.degree", 9) == document


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("compare.preset", "best", "must be one of"),
        ("compare.entries", (Entry(Box()),), "2 to 6"),
        ("compare.entries", (Entry(Box()),) * 7, "2 to 6"),
        ("compare.selected", 3, "no panel 3"),
        ("compare.folds", 1, "from 2 to 20"),
    ],
)
def test_impossible_states_are_refused(path, value, message):
    with pytest.raises(ValueError, match=message):
        put(first_scene(), path, value)


def test_only_a_tree_is_pruned():
    assert put(Entry(AxisTree(), "prune"), "learner", Polynomial()) == Entry(Polynomial())
    assert put(Entry(AxisTree(), "prune"), "learner", ObliqueTree()).tuning == "prune"
    with pytest.raises(ValueError, match="no tuning"):
        Entry(Box(), "size")


def test_removing_a_panel_keeps_the_same_learner_selected():
    state = CompareState(selected=2).adding()
    assert (state.selected, state.entries[3]) == (3, state.entries[2])
    assert state.without(0).selected == 2
    assert state.without(3) == CompareState(selected=2)


@pytest.mark.parametrize("name", PRESETS)
def test_the_state_survives_saving(name):
    state = CompareState(lit="false_positive", resample=True, folds=7).changing("preset", name)
    assert decode(encode(state), CompareState) == state


def test_errors_and_matrices_agree_with_scikit_learn():
    document = put(first_scene(), "compare.preset", "all")
    for outcome in outcomes(document):
        for role in ("training", "validation"):
            examples = getattr(document.data, role)
            expected = confusion_matrix(examples.y, outcome.hypothesis.predict(examples.X), labels=[True, False])
            assert [len(places) for places in outcome.cells[role].values()] == expected.ravel().tolist()
            assert getattr(outcome.errors, role) == pytest.approx(1 - expected.trace() / expected.sum())
        assert outcome.interval.low < outcome.errors.validation < outcome.interval.high
        assert outcome.errors.true == document.data.world.true_error(outcome.hypothesis)
        assert not outcome.optimistic


def test_pruning_and_choosing_are_optimistic():
    document = comparing(Entry(AxisTree(), "prune"), Entry(Polynomial(), "size"))
    training, validation = document.data.training, document.data.validation
    pruned, chosen = outcomes(document)
    expected = prune(AxisTree().fit(training.X, training.y), validation.X, validation.y).tree
    assert pruned.hypothesis.leaf_count == expected.leaf_count
    errors = [Polynomial(d).fit(training.X, training.y).error(validation.X, validation.y) for d in range(1, 13)]
    assert chosen.errors.validation == min(errors)
    assert chosen.title == f"Polynomial, best degree ({np.argmin(errors) + 1})"
    assert pruned.optimistic and chosen.optimistic


def test_without_validation_points_nothing_is_pruned_or_called_pruned():
    whole, unpruned = outcomes(
        put(comparing(Entry(AxisTree()), Entry(AxisTree(), "prune")), "data.validation_share", 0)
    )
    assert unpruned.hypothesis.leaf_count == whole.hypothesis.leaf_count > 1
    assert (unpruned.title, unpruned.optimistic, unpruned.interval) == ("Tree, unpruned", False, None)


def test_cross_validation_agrees_with_scikit_learn():
    document = comparing(Entry(NaiveBayes()), Entry(Box()))
    X, y = document.data.points.X, document.data.points.y
    scores = cross_val_score(GaussianNB(var_smoothing=0), X, y, cv=PredefinedSplit(fold_numbers(y, 5, 0)))
    assert cross_validate(panel_folds(document, 0)).errors == pytest.approx(1 - scores)


@pytest.mark.parametrize("entry", [Entry(AxisTree(), "prune"), Entry(NearestNeighbours(), "size")])
def test_each_fold_is_tuned_afresh_without_its_test_points(entry, monkeypatch):
    document, seen, train = comparing(entry, entry), [], comparison.train
    monkeypatch.setattr(comparison, "train", lambda *arguments: seen.append(arguments) or train(*arguments))
    cross_validate(panel_folds(document, 0))
    points = document.data.points
    assert len(seen) == 5
    for fold, (_, training, validation, _) in enumerate(seen):
        others = points.X[fold_numbers(points.y, 5, 0) != fold]
        assert sorted([*training.X[:, 0], *validation.X[:, 0]]) == sorted(others[:, 0])
        assert len(validation) == 72


def test_on_random_labels_pruning_flatters_validation_but_not_cross_validation():
    document = put(put(comparing(Entry(AxisTree(), "prune"), Entry(Box())), "data.noise", 0.5), "data.examples", 2000)
    assert outcomes(document)[0].interval.high < 0.5
    assert cross_validate(panel_folds(document, 0)).mean == pytest.approx(0.5, abs=0.035)


def test_a_hidden_world_gives_no_true_error_and_is_not_sampled():
    hidden = first_scene().but(truth_hidden=True)
    assert [outcome.errors.true for outcome in outcomes(hidden)] == [None] * 3
    assert isinstance(resampling.resampling(hidden, 0).source, Bootstrap)
    assert isinstance(resampling.resampling(first_scene(), 0).source, Fresh)


def test_a_bootstrap_keeps_training_and_validation_apart():
    data = first_scene().data
    training, validation = Bootstrap(data.training, data.validation).draw(np.random.default_rng(0))
    assert (len(training), len(validation)) == (210, 90)
    assert set(training.X[:, 0]) < set(data.training.X[:, 0])
    assert set(validation.X[:, 0]) < set(data.validation.X[:, 0])


def test_resampling_is_seeded_and_a_higher_degree_varies_more():
    document = put(comparing(Entry(Polynomial(2)), Entry(Polynomial(9))), "compare.resamples", 8)
    low, high = (resampling.resampling(document, index) for index in (0, 1))
    first = resample(low, FRUIT_PLANE)
    assert len(first.boundaries) == 8
    assert 0 < first.variance < resample(high, FRUIT_PLANE).variance <= 0.25
    assert resample(low, FRUIT_PLANE).variance == first.variance != resample(low._replace(seed=1), FRUIT_PLANE).variance


def test_a_trees_boundary_leaves_out_cuts_between_like_labels():
    # An L of + in a 2 × 2 grid: its first cut has + on both sides for half of its length.
    tree = AxisTree().fit([(1, 1), (3, 1), (1, 3), (3, 3)], [True, True, True, False])
    segments = np.sort(boundary(tree, Rect(0, 4, 0, 4)).clip(0, 4), axis=1)
    assert np.allclose(sorted(segments.reshape(-1, 4).round(2).tolist()), [[2, 2, 2, 4], [2, 2, 4, 2]], atol=0.01)


@pytest.mark.parametrize("labels", [[], [True], [True] * 8, [True, False] * 3])
@pytest.mark.parametrize("share", [0, 0.3, 0.95])
def test_next_to_nothing(labels, share):
    X = np.column_stack([np.arange(len(labels)) + 1.7e9, np.full(len(labels), 5.0)])
    data = Dataset.of_table(X, np.array(labels, dtype=bool), share, title="t")
    tuned = [Entry(kind(), "size") for kind in (AxisTree, Polynomial, NearestNeighbours)]
    entries = (*tuned, Entry(ObliqueTree(), "prune"), Entry(Box()), Entry(NaiveBayes()))
    document = put(comparing(*entries, data=data), "compare.resamples", 2)
    for index, outcome in enumerate(outcomes(document)):
        assert (outcome.errors.training is None) == (not len(data.training))
        assert (cross_validate(panel_folds(document, index)) is None) == (len(labels) < 5)
        if question := resampling.resampling(document, index):
            assert 0 <= resample(question, data.frame).variance <= 0.25


@pytest.mark.parametrize(("errors", "best"), [([0.2, 0.1, 0.1], [1, 2]), ([0.1, 0.1], []), ([0.1, 0.2, None], [])])
def test_a_column_has_leaders_once_all_are_known_and_they_differ(errors, best):
    assert leaders([{"true": Cell("", error)} for error in errors], "true") == best
