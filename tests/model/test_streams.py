"""Each use of a seed has a stream of its own, and no figure is biased when two seeds happen to be equal."""

import inspect
import re
from collections import defaultdict
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

import guiapp
from guiapp.model import AxisTree, Forest, Network, cross_validation, learning_curve, world
from guiapp.model.streams import RELEASED, Stream
from guiapp.model.worlds.functions import CurveWorld
from guiapp.session.capacity.noise import Sample
from guiapp.session.data.dataset import Dataset

SOURCE = Path(guiapp.__file__).parent
MODULES = {path.relative_to(SOURCE).as_posix(): path.read_text("utf-8") for path in SOURCE.rglob("*.py")}

OWN_GENERATORS = {
    "model/streams.py",
    "model/outside/server.py",  # It seeds the global generators for a user's own code.
    "lessons/definition/numbers.py",  # It seeds Python's generator with each number's name.
    "lessons/work/repeating.py",  # It only records whether numpy's draws have changed.
    "lessons/work/closing.py",  # A closing question takes no seed. Its right choice must be unpredictable.
    "lessons/practice.py",  # Practice takes no seed. It picks each next question unpredictably.
    "ui/features/lessons/practice_run.py",  # It makes the generator for that.
}


def makes_random_numbers(text):
    """Return whether this source reaches numpy's or Python's `random` for anything but a type's name."""
    if re.search(r"\b(np|numpy)\.random\b(?!\.Generator\b(?!\())", text):
        return True
    return bool(re.search(r"^\s*(from random import|(from numpy )?import .*\brandom\b)", text, re.MULTILINE))


def test_every_generator_comes_from_a_named_stream():
    assert {name for name, text in MODULES.items() if makes_random_numbers(text)} - OWN_GENERATORS == set()


@pytest.mark.parametrize(
    "text",
    [
        "np.random.default_rng(seed)",
        "np.random.Generator(bits)",
        "from numpy.random import PCG64",
        "from numpy import random",
        "import random",
    ],
)
def test_a_generator_of_its_own_is_noticed(text):
    assert makes_random_numbers(text)
    assert not makes_random_numbers("def draw(rng: np.random.Generator): return rng.random()")


def test_no_use_borrows_the_stream_of_another():
    uses = defaultdict(list)
    for name, text in MODULES.items():
        for stream in re.findall(r"\bStream\.([A-Z_]+)", text) if name not in OWN_GENERATORS else ():
            uses[stream].append(name)
    assert {stream: places for stream, places in uses.items() if len(places) > 1} == {}


ENTROPY_OF_2_0_0 = {
    **dict.fromkeys(["WORLD_SAMPLE", "FOLDS", "BEST_PAIRS", "NETWORK_WEIGHTS", "STARTER_BAGGING"], 7),
    **dict.fromkeys(["TRIALS", "BAD_BOXES"], 7),
    **dict.fromkeys(["BRUSH", "STRIP_TRIALS", "ARRANGEMENTS", "SHUFFLED_LABELS"], (7, 9)),
    "CURVE_PLACES": (7, 9, 2),
    "CURVE_NOISE": (7, 9, 3),
    "VALIDATION_ROWS": (7, 1),
    "RESAMPLES": (7, 2),
    "EVENLY_SPACED_TEST_ROWS": (7, 4),
    "CHOOSING_STUDY": (7, 5),
}
"""Version 2.0.0 gave numpy these for seed 7 and index 9. No stream may join them."""


def index_count(stream):
    return len(inspect.signature(RELEASED[stream]).parameters) - 1 if stream in RELEASED else 0


def test_released_streams_keep_their_numbers():
    assert {stream.name for stream in RELEASED} == set(ENTROPY_OF_2_0_0)
    for stream in RELEASED:
        expected = np.random.default_rng(ENTROPY_OF_2_0_0[stream.name]).random(5)
        assert stream.generator(7, *[9] * index_count(stream)).random(5).tolist() == expected.tolist()


def test_a_new_stream_shares_no_numbers_with_any_other():
    def numbers(stream):
        counts = [index_count(stream)] if stream in RELEASED else [0, 1]
        arguments = [each for count in counts for each in product(range(6), repeat=1 + count)]
        return {number for each in arguments for number in stream.generator(*each).random(3)}

    drawn = {stream: numbers(stream) for stream in Stream}
    for first, second in combinations(Stream, 2):
        if not (first in RELEASED and second in RELEASED):
            assert not drawn[first] & drawn[second], (first, second)


def test_test_points_are_not_the_points_of_the_sample():
    for source in (world("disc", 0.1), CurveWorld("sine", 0.3)):
        points, _ = source.test_sample(200, 3)
        assert not np.isin(points, source.sample(200, 3)[0]).any()
        assert (source.test_sample(50, 3)[0] == points[:50]).all()
    x, t = CurveWorld("line", 0.3, even=True).test_sample(2000)
    assert np.std(t - 0.8 * x) == pytest.approx(0.3, abs=0.02)


DIAGONAL = world("diagonal", 0.15)


def first_error_of_a_learning_curve(sample_seed, seed):
    return learning_curve(AxisTree(0), *world("corner", 0.15).sample(60, sample_seed), seed=seed).training[2]


def error_of_folds(sample_seed, seed):
    return cross_validation(AxisTree(1), *DIAGONAL.sample(12, sample_seed), folds=2, seed=seed).mean


def error_of_a_network(sample_seed, seed):
    X, y = DIAGONAL.sample(6, sample_seed)
    return Network((4,), epochs=1, seed=seed).fit(X, y).error(X, y)


def error_of_a_forest(sample_seed, seed):
    X, y = DIAGONAL.sample(12, sample_seed)
    return Forest(1, max_depth=1, seed=seed).fit(X, y).error(X, y)


def error_of_a_split(sample_seed, seed):
    data = Dataset(world_name="diagonal", noise=0.15, examples=12, seed=sample_seed, shuffles=seed).sampled()
    return np.mean(data.validation.y != DIAGONAL.truth(data.validation.X))


def labels_that_a_shuffle_keeps(sample_seed, seed):
    # The first shuffle, number 0, is the one that shares its numbers with the sample.
    _, real, shuffled = Sample(DIAGONAL, 12, sample_seed, seed - sample_seed).drawn()
    return np.mean(real == shuffled)


@pytest.mark.parametrize(
    ("figure", "samples"),
    [
        (first_error_of_a_learning_curve, 40),
        (error_of_folds, 200),
        (error_of_a_network, 300),
        (error_of_a_forest, 200),
        (error_of_a_split, 300),
        (labels_that_a_shuffle_keeps, 1000),
    ],
)
def test_a_figure_is_the_same_on_average_with_equal_and_unequal_seeds(figure, samples):
    gaps = np.array([figure(seed, seed) - figure(seed, seed + 10_000) for seed in range(samples)])
    assert gaps.any(), "the second seed must matter to the figure"
    assert abs(gaps.mean()) < 3.5 * gaps.std(ddof=1) / samples**0.5
