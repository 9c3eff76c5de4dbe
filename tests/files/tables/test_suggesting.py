import numpy as np
import pytest

from guiapp.files.tables import Choice, csv_text, labelled, read_text, settled, suggest, suggested_pairs
from guiapp.model.evaluation.separation import best_pairs

SHAPES = {
    "line": lambda a, b: a + b > 0,
    "xor": lambda a, b: a * b > 0,
    "ring": lambda a, b: a**2 + b**2 < 1,
    "rare": lambda a, b: (a > 1) & (b > 1),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_pair_that_makes_the_classes_comes_first(shape):
    values = np.random.default_rng(0).normal(size=(600, 8))
    y = SHAPES[shape](values[:, 2], values[:, 5])
    values[:, 0], values[:, 1], values[20:, 3] = 1, np.nan, np.nan
    assert best_pairs(values, y, np.ones(600, bool))[0] == (2, 5)


def test_a_pair_is_found_among_many_columns():
    values = np.random.default_rng(0).normal(size=(300, 500))
    y, everyone = values[:, 77] > values[:, 400], np.ones(300, bool)
    assert best_pairs(values, y, everyone)[0] == (77, 400)
    assert all(3 in pair for pair in best_pairs(values, y, everyone, including=3))
    assert best_pairs(values, everyone, everyone) == []


def test_a_column_that_numbers_the_classes_is_not_suggested():
    values = np.random.default_rng(0).normal(size=(60, 3))
    values[:, 0] = np.arange(60) % 4
    assert best_pairs(values, values[:, 0] == 1, np.ones(60, bool)) == [(1, 2)]


@pytest.mark.parametrize("held_out", ["test", "validation"])
def test_held_out_rows_have_no_say(held_out):
    values = np.random.default_rng(0).normal(size=(1000, 4))
    rows = [[a, b, c, d, int(a > b), "train"] for a, b, c, d in values[:200]]
    rows += [[a, b, c, d, int(c > d), held_out] for a, b, c, d in values[200:]]
    table = read_text(csv_text(["a", "b", "c", "d", "label", "split"], rows))
    assert suggested_pairs(labelled(table, Choice("c", "d")))[0] == (("a", "b"), (1, 2))
    assert settled(table, Choice())[1] == Choice(1, 2)
    assert settled(table, Choice(y="a"))[1] == Choice(2, "a")


@pytest.mark.parametrize("count", [200, 40])
def test_a_column_that_is_filled_for_one_class_is_not_suggested(count):
    """As on the Titanic, where only survivors have a boat."""
    random = np.random.default_rng(0)
    saved = np.arange(300) < count
    rows = [[random.random() if each else None, *random.random(2), int(each)] for each in saved]
    table = read_text(csv_text(["boat", "age", "fare", "label"], rows))
    assert [pair.names for pair in suggested_pairs(labelled(table, Choice("age", "fare")))] == [("age", "fare")]
    assert labelled(table, settled(table, Choice())[1]).skipped == ()


def test_the_first_guess_passes_over_a_mostly_empty_column():
    guess = suggest(read_text("boat,a,b,label\n1.5,1.5,2.5,1\n,2.5,3.5,0\n,3.5,1.5,0\n"))
    assert (guess.x, guess.y) == ("a", "b")


@pytest.mark.parametrize(("names", "positions"), [(("goals", "assists"), (1, 2)), (("goals", "goals"), (1, 3))])
def test_a_repeated_name_is_guessed_among_the_columns_of_that_name(names, positions):
    rows = [[*row, int(row[4] > 0.5)] for row in np.random.default_rng(0).random((80, 5))]
    table = read_text(csv_text(["goals", "assists", "goals", "assists", "minutes", "label"], rows))
    doubts, guess = settled(table, Choice(*names))
    assert (guess.x, guess.y) == positions and [doubt.topic for doubt in doubts] == ["x", "y"]


def test_a_column_that_is_empty_for_a_rare_class_is_not_suggested():
    values, y = np.random.default_rng(0).random((200, 3)), np.arange(200) < 20
    values[2:20, 0] = np.nan
    assert best_pairs(values, y, np.ones(200, bool)) == [(1, 2)]
