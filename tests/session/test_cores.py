"""Independent fits use every core, and no result depends on how many there are."""

import multiprocessing
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import numpy as np
import pytest

from guiapp.model import (
    AxisTree,
    NearestNeighbours,
    PolynomialRegression,
    SupportVectors,
    bias_variance,
    cross_validation,
    cross_validation_curve,
    error_curve,
    learning_curve,
    world,
)
from guiapp.model.core.learner import CannotFit, as_learner
from guiapp.model.core.registry import LEARNERS, learner_kind
from guiapp.model.evaluation import tree_folds
from guiapp.model.evaluation.choosing_study import choosing_study
from guiapp.model.evaluation.importance import permutation_importance
from guiapp.model.outside.learner_file import allow, nothing_allowed
from guiapp.model.processes import allowing_processes, child, parallel
from guiapp.model.processes.parallel import Sharing, in_parallel
from guiapp.model.progress import Cancelled, checkpoint, watched
from guiapp.model.theory.experiments.leakage import NoiseTables
from guiapp.session.cache import Cache
from guiapp.session.capacity.leakage import leakage_runs
from guiapp.session.compare.outcomes import cross_validate, panel_folds
from guiapp.session.compare.resampling import resample, resampling
from guiapp.session.compare.state import Entry
from guiapp.session.document import first_scene
from guiapp.session.inside.grid_search import Grid, search_grid
from guiapp.session.many_features.useless import UselessQuestion, by_useless
from guiapp.session.paths import put
from guiapp.ui.jobs.job import Job
from tests.model.test_cancelling import children_end

WORLD = world("moons", 0.15, positives=0.4)
X, Y = WORLD.sample(60)
SCENE = put(first_scene(), "data.examples", 60)


class EagerPool:
    """This finishes each batch on another thread before it returns, so the calling thread gets none of them."""

    def __init__(self, pool):
        self.pool, self.futures = pool, []

    def submit(self, *call):
        self.futures.append(self.pool.submit(*call))
        wait(self.futures)
        return self.futures[-1]


@pytest.fixture
def cores(monkeypatch):
    """Shares every loop at once, among three cores."""
    monkeypatch.setattr(parallel, "core_count", lambda: 3)
    monkeypatch.setattr(parallel, "_WORTH_SHARING", 0)
    monkeypatch.setattr(parallel, "_BATCH_SECONDS", 0)


@pytest.fixture
def same_from_other_cores(cores, monkeypatch):
    pool = EagerPool(parallel._pool(1))
    monkeypatch.setattr(parallel, "_pool", lambda threads: pool)

    def check(work):
        pool.futures.clear()
        alone = work()
        assert not pool.futures, "a plain Python call shared its work"
        with allowing_processes():
            shared = work()
        assert pool.futures and not any(future.exception() for future in pool.futures)
        assert [np.asarray(each).tobytes() for each in shared] == [np.asarray(each).tobytes() for each in alone]

    return check


def roles(curve):
    return curve.complexity, *curve.by_role.values()


def quick(name):
    learner = LEARNERS[name]()
    return learner.with_size(3) if learner.size_setting in ("trees", "epochs", "rounds") else learner


@pytest.mark.parametrize("name", sorted(LEARNERS))
def test_each_learner_gives_the_same_from_a_child(name, same_from_other_cores, monkeypatch):
    learner = quick(name)
    monkeypatch.setattr(type(learner), "sets_at_once", lambda *_: 2)
    same_from_other_cores(lambda: cross_validation(learner, X, Y, 3).errors)
    same_from_other_cores(lambda: bias_variance(learner, WORLD, 30, 4).vote_map)
    same_from_other_cores(lambda: permutation_importance(learner.fit(X, Y), X, Y, 2))


def test_sizes_folds_and_subsets_are_the_same_from_a_child(same_from_other_cores, monkeypatch):
    monkeypatch.setattr(tree_folds, "_VALUES_IN_A_BATCH", 1)
    learner, values = SupportVectors(), [0.1, 1.0, 10.0]
    same_from_other_cores(lambda: roles(error_curve(learner, X, Y, X, ~Y, WORLD, values=values)))
    same_from_other_cores(lambda: roles(error_curve(learner, X, Y, X, ~Y, WORLD, "c", values)))
    same_from_other_cores(lambda: roles(learning_curve(AxisTree(), X, Y, X, ~Y, WORLD)))
    same_from_other_cores(lambda: cross_validation_curve(learner, X, Y, 3, values=values, metric="auc").errors)
    same_from_other_cores(lambda: cross_validation_curve(AxisTree(), X, Y).errors)
    same_from_other_cores(lambda: cross_validation_curve(PolynomialRegression(), *X.T).errors)
    same_from_other_cores(lambda: list(choosing_study(AxisTree(), WORLD, 40, 10, 3, 3))[-1])


def test_the_pages_results_are_the_same_from_a_child(same_from_other_cores):
    entry = Entry(AxisTree(), "prune")
    scene = put(put(SCENE, "compare.entries", (entry, Entry(NearestNeighbours()))), "compare.resamples", 5)
    same_from_other_cores(lambda: resample(resampling(scene, 0), WORLD.plane).boundaries)
    same_from_other_cores(lambda: cross_validate(panel_folds(scene, 0)).errors)
    same_from_other_cores(lambda: roles(by_useless(entry, UselessQuestion.of(scene))))
    grid = Grid.of(put(SCENE, "classify.learner", SupportVectors()))
    same_from_other_cores(lambda: list(search_grid(grid))[-1].values["true"])
    same_from_other_cores(lambda: list(leakage_runs(NoiseTables(20, 30), 5))[-1].errors)


def test_a_learner_file_gives_the_same_from_other_cores_and_keeps_its_ban(same_from_other_cores):
    source = "import random\ndef fit(X, y, k=1):\n    cut = random.choice(X[:, 0])\n    return lambda P: P[:, 0] > cut"
    allow(source)
    learner = learner_kind("cut.py")().but(source=source)
    same_from_other_cores(lambda: cross_validation_curve(learner, X, Y, 3).errors)
    same_from_other_cores(lambda: roles(error_curve(learner, X, Y, X, Y, WORLD, values=[1, 2, 3])))
    with nothing_allowed(), allowing_processes():
        assert not any(in_parallel(lambda _: learner.allowed, range(4), learner.sharing))


def test_the_users_objects_stay_on_the_calling_thread(cores):
    threads = set()

    class Model:
        def fit(self, X, y):
            threads.add(threading.get_ident())
            time.sleep(0.005)

        def predict(self, X):
            return X[:, 0] > 0

    with allowing_processes():
        cross_validation(Model(), X, Y)
        cross_validation(as_learner(Model()), X, Y)
    assert threads == {threading.get_ident()}


def test_results_come_in_order_and_the_first_refusal_wins(cores):
    def square(number):
        time.sleep(0.002 * (number % 3))
        if number >= 30:
            raise CannotFit(f"not {number}")
        return number**2

    found, shares = [], []
    with pytest.raises(CannotFit, match="not 30"), allowing_processes(), watched(shares.append):
        for each in in_parallel(square, range(40), Sharing.IN_THREAD):
            found.append(each)
    assert found == [number**2 for number in range(30)]
    shares = [share for share in shares if share is not None]
    assert shares == sorted(shares) and 0.5 < shares[-1] <= 1


def test_a_job_that_keeps_resting_leaves_the_other_cores_alone(cores, monkeypatch):
    pool = EagerPool(parallel._pool(1))
    monkeypatch.setattr(parallel, "_pool", lambda threads: pool)
    with allowing_processes(), watched(lambda done: time.sleep(2 * parallel._REST_SECONDS)):
        assert list(in_parallel(abs, range(4), Sharing.IN_THREAD)) == [0, 1, 2, 3]
    assert not pool.futures


def _crash_unless_in(parent, number):
    if os.getpid() != parent:
        os._exit(1)
    return number


def test_the_work_of_a_crashed_child_is_done_here(cores, monkeypatch):
    pool = EagerPool(parallel._pool(1))
    monkeypatch.setattr(parallel, "_pool", lambda threads: pool)
    with allowing_processes():
        assert list(in_parallel(partial(_crash_unless_in, os.getpid()), range(4), Sharing.IN_CHILD)) == [0, 1, 2, 3]
    assert isinstance(pool.futures[0].exception(), ChildProcessError)


def test_a_stuck_core_holds_nothing_up(cores):
    here, stuck, release = threading.get_ident(), threading.Event(), threading.Event()

    def same(number):
        if threading.get_ident() != here:
            stuck.set()
            release.wait(60)
            return None
        if number:
            stuck.wait(60)
        return number

    with allowing_processes():
        found = list(in_parallel(same, range(6), Sharing.IN_THREAD))
    release.set()
    assert found == list(range(6)) and stuck.is_set()


def _endless_after_the_first(number):
    while number:
        checkpoint()
        time.sleep(0.01)


@pytest.mark.parametrize("between_results", [False, True])
def test_cancel_ends_the_other_cores_work(between_results, cores, monkeypatch):
    monkeypatch.setattr(child, "GRACE", 0.05)
    pool = ThreadPoolExecutor(1)
    monkeypatch.setattr(parallel, "_pool", lambda threads: pool)
    child.kill_children()
    job = Job(lambda: in_parallel(_endless_after_the_first, range(9), Sharing.IN_CHILD), False, Cache())
    job.advance()
    while not multiprocessing.active_children():
        time.sleep(0.01)
    if between_results:
        job.cancel()
    else:
        threading.Timer(0.05, job.cancel).start()
        with pytest.raises(Cancelled):
            job.advance()
    pool.shutdown()
    assert children_end()


def test_the_number_of_cores_can_be_set(monkeypatch):
    assert parallel.core_count() == 1
    monkeypatch.setenv("OVERFIT_LAB_CORES", "many")
    assert 1 <= parallel.core_count() <= parallel.MOST_CORES
