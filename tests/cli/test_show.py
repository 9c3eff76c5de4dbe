"""A model that is passed to guiapp.show predicts what it predicts in the user's script, and harms no notebook."""

import subprocess
import sys
import threading
import warnings

import msgspec
import numpy as np
import pytest
from sklearn import clone
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from threadpoolctl import ThreadpoolController

from guiapp.cli.show import document_from
from guiapp.model import world
from guiapp.model.core.registry import saved_learner
from guiapp.model.outside.estimators import classifiers, why_unusable

WORLD = world("disc", 0.1)
X, POSITIVE = WORLD.sample(60)
X, PROBES = X / [1, 50], WORLD.probes(300) / [1, 50]
THREAD_POOLS = ThreadpoolController()
OFFERED = [key for key in classifiers() if not why_unusable(key)]


def labels(classes):
    return np.array(classes)[POSITIVE.astype(int)]


def assert_predicts_as_in_the_script(model, classes, container=lambda points: points):
    """The learner is saved and read again first."""
    learner = document_from(container(X), labels(classes), model).classify.learner
    reopened = saved_learner(msgspec.json.decode(msgspec.json.encode(learner)))
    with warnings.catch_warnings(action="ignore"), THREAD_POOLS.limit(limits=1):
        expected = clone(model).fit(container(X), labels(classes)).predict(container(PROBES)) == classes[1]
    assert reopened == learner
    assert (reopened.fit(X, POSITIVE).predict(PROBES) == expected).all()
    return learner


def quick(key, **values):
    """Return a seeded, small classifier, with those of the values that it has parameters for."""
    model = classifiers()[key]()
    values = {"random_state": 3, "n_estimators": 5, "max_iter": 20, "Cs": 2, "cv": 2} | values
    return model.set_params(**{name: value for name, value in values.items() if name in model.get_params()})


@pytest.mark.parametrize("classes", [(0, 1), (1, 2), ("cat", "dog")], ids=str)
@pytest.mark.parametrize("key", OFFERED)
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_every_classifier_gets_the_users_classes(key, classes):
    model = quick(key, class_weight={classes[0]: 10}, outlier_label=classes[0], radius=0.2)
    if isinstance(model, DummyClassifier):
        model.set_params(strategy="constant", constant=classes[0])
    if key.endswith("HistGradientBoostingClassifier"):  # It reads the keys as 0 and 1, whatever the labels are.
        model.set_params(class_weight={0: 10})
    assert assert_predicts_as_in_the_script(model, classes).key() == key


def counts_or_shares():
    for key in OFFERED:
        for name, constraints in getattr(classifiers()[key], "_parameter_constraints", {}).items():
            kinds = {getattr(each, "type", str).__name__ for each in constraints if hasattr(each, "closed")}
            if "Integral" in kinds and len(kinds) > 1 and name in classifiers()[key]().get_params():
                yield key, name


@pytest.mark.parametrize(("key", "name"), list(counts_or_shares()))
def test_a_count_stays_a_count_and_a_share_a_share(key, name):
    for value in (1, 2, 0.5, 1.0):
        learner = document_from(None, None, classifiers()[key](**{name: value})).classify.learner
        reopened = saved_learner(msgspec.json.decode(msgspec.json.encode(learner)))
        assert repr(reopened.settings[name]) == repr(value)


@pytest.mark.parametrize("count", [1, 2])
def test_bagging_draws_as_many_features_as_in_the_script(count):
    learner = assert_predicts_as_in_the_script(BaggingClassifier(max_features=count, random_state=0), (0, 1))
    assert learner.python.startswith(f"BaggingClassifier(max_features={count}, random_state=0)")


@pytest.mark.parametrize("classes", [(1, 2), (-1, 1), ("cat", "dog")], ids=str)
def test_a_model_within_another_gets_the_users_classes(classes):
    weighted = SVC(class_weight={classes[0]: 10})
    assert_predicts_as_in_the_script(make_pipeline(StandardScaler(), weighted), classes)
    assert_predicts_as_in_the_script(make_pipeline(MinMaxScaler(), weighted), classes)
    assert_predicts_as_in_the_script(VotingClassifier([("a", SVC()), ("b", LogisticRegression())]), classes)


@pytest.mark.parametrize("step", ["with_mean", "with_std"])
def test_a_scaler_that_does_half_of_the_work_is_not_taken_for_standardising(step):
    model = make_pipeline(StandardScaler(**{step: False}), SVC(kernel="poly"))
    assert assert_predicts_as_in_the_script(model, (False, True)).key() == "object:Pipeline"


def test_a_parameter_cannot_name_classes_that_the_window_merges():
    y = np.arange(len(X)) % 3
    with pytest.raises(ValueError, match=r"y has 3 classes.*svc__class_weight cannot name them"):
        document_from(X, y, make_pipeline(StandardScaler(), SVC(class_weight={1: 10})))
    assert document_from(X, y, SVC(class_weight="balanced")).classify.learner.settings["class_weight"] == "balanced"


def test_a_pipeline_picks_columns_by_name():
    class Frame:
        """This is as much of a data frame as the test needs."""

        def __init__(self, columns):
            self.columns, self.by_name = list(columns), columns

        def __array__(self, dtype=None, copy=None):
            return np.column_stack(list(self.by_name.values())).astype(dtype)

    model = make_pipeline(FunctionTransformer(lambda frame: frame.by_name["weight"][:, None]), SVC())
    assert_predicts_as_in_the_script(model, (1, 2), lambda p: Frame({"colour": p[:, 0], "weight": p[:, 1]}))


def test_a_model_that_cannot_be_pickled_runs_within_the_program():
    lock = threading.Lock()

    class Locked(BaseEstimator):
        def fit(self, X, y):
            with lock:
                self.last_ = max(y)
            return self

        def predict(self, X):
            return np.where(X[:, 0] > 0.5, self.last_, "cat")

    assert_predicts_as_in_the_script(Locked(), ("cat", "dog"))


NOTEBOOK = """
import collections, gc, os, sys, types
import numpy, threadpoolctl

class Shell:
    active_eventloop = "qt"
    callbacks = collections.defaultdict(set)
    events = types.SimpleNamespace(register=lambda event, function: Shell.callbacks[event].add(function))

def fire(event):
    for function in Shell.callbacks[event]:
        function()

def settings():
    threads = [each["num_threads"] for each in threadpoolctl.threadpool_info()][:1]  # Wine lists none.
    variables = [name for name in os.environ if name.endswith("_THREADS")]
    return gc.isenabled(), threads, sys.getswitchinterval(), variables

sys.modules["IPython"] = types.SimpleNamespace(get_ipython=Shell)
threadpoolctl.threadpool_limits(2)
before = settings()
import guiapp
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
for cell in range(2):
    guiapp.show()
    assert settings() == before, settings()
    fire("post_execute")
    assert not gc.isenabled()  # The window's threads run between cells.
    QApplication.processEvents()
    fire("pre_execute")
    assert settings() == before, settings()
fire("post_execute")
for window in QApplication.topLevelWidgets():
    window.close()
QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
fire("pre_execute"), fire("post_execute")
assert settings() == before, settings()
"""


def test_each_cell_of_a_notebook_keeps_its_garbage_collection_and_threads(monkeypatch):
    for name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    done = subprocess.run([sys.executable, "-c", NOTEBOOK], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
