import msgspec
import pytest

from guiapp.model import world
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.registry import learner_kind, saved_learner
from guiapp.model.outside import learner_file, process
from guiapp.model.processes import child
from guiapp.model.progress import Cancelled, watched

X, y = world("disc").sample(40)
GOOD = "def fit(X, y, cut=0.5):\n    print('cut', cut)\n    return lambda points: points[:, 0] > cut\n"


def learner_of(source, allowed=True):
    if allowed:
        learner_file.allow(source)
    return learner_kind("mine.py")().but(source=source)


def failure(body):
    with pytest.raises(CannotFit) as caught:
        learner_of(f"import os, sys, numpy as np\ndef fit(X, y):\n    {body}\n").fit(X, y)
    return caught.value


def test_keyword_arguments_are_settings_and_printing_is_kept():
    h = learner_of(GOOD).but(cut=0.2).fit(X, y)
    assert (h.predict(X) == (X[:, 0] > 0.2)).all() and h.output == "cut 0.2\n"


def test_saved_text_is_read_but_not_run(tmp_path):
    mark = tmp_path / "ran"
    source = f"open({str(mark)!r}, 'w')\ndef fit(X, y, size=3, *, fast=True, odd=open({str(mark)!r}, 'w')): ..."
    learner = saved_learner(msgspec.to_builtins(learner_of(source, allowed=False).with_values({"size": 7})))
    assert learner.settings == {"size": 7, "fast": True} and learner.size == 7
    with pytest.raises(learner_file.NotAllowed):
        learner.fit(X, y)
    assert not mark.exists()


def test_a_permission_can_be_suspended():
    learner = learner_of(GOOD)
    with learner_file.nothing_allowed(), pytest.raises(learner_file.NotAllowed):
        learner.fit(X, y)
    assert learner.allowed


def test_a_moved_setting_outlives_a_syntax_error_but_not_a_new_default():
    moved = learner_of(GOOD).but(cut=0.2)
    assert moved.but(source="def fit(:").but(source=GOOD) == moved
    assert moved.but(source=GOOD.replace("0.5", "0.7")).cut == 0.7
    assert learner_of("def fit(X, y, cut: Annotated[float, 0, 2] = 0.5): ...").size_range.stops()[-1] == 2


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "mine.py, line 3: ZeroDivisionError: division by zero"),
        ("return (", "line 3: SyntaxError"),
        ("return lambda points: points[:, 5]", "line 3: IndexError"),
        ("pass", "returned nothing. End it with: return predict"),
        ("return lambda points: None", "Is a return missing?"),
        ("return lambda points: True", "it returned one bool"),
        ("return lambda points: points[:, :1] > 0", "It returned shape (16, 1)"),
        ("return lambda points: np.full(len(points), 0.3)", "values such as 0.3"),
        ("return lambda points: ['yes'] * len(points)", "values such as 'yes'"),
        ("sys.exit(1)", "line 3: It called exit"),
        ("input()", "line 3: EOFError"),
        ("os._exit(3)", "It crashed"),
    ],
)
def test_a_failure_is_explained_and_the_next_fit_works(body, words):
    assert words in str(failure(body))
    assert learner_of(GOOD).fit(X, y).predict([[1, 0]]).all()


def test_an_endless_loop_is_stopped_at_its_line_and_earlier_fits_survive(monkeypatch):
    earlier = learner_of(GOOD).fit(X, y)
    monkeypatch.setattr(learner_file, "SECONDS", 0.3)
    stopped = failure("while True: print('again')")
    assert "line 3: It was stopped after" in str(stopped) and stopped.code == "while True: print('again')"
    assert stopped.output.startswith("again\n") and len(stopped.output) < 21_000
    assert earlier.predict([[1, 0], [0, 0]]).tolist() == [True, False]


def test_code_that_never_gives_way_is_killed(monkeypatch):
    monkeypatch.setattr(learner_file, "SECONDS", 0.1)
    monkeypatch.setattr(child, "GRACE", 0.2)
    assert "stopped after" in str(failure("sum(range(10**12))"))


def test_runaway_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(process, "MOST_MEMORY", 300 * 1024**2)
    monkeypatch.setitem(process.CLIENTS, "foreground", process.Client())
    assert "too much memory" in str(failure("kept = [np.ones(10**6) for _ in range(100)]; import time; time.sleep(2)"))


def test_cancelled_work_does_not_answer_the_next_question():
    learner_of(GOOD).fit(X, y)

    def cancel(done):
        raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        learner_of("import time\ntime.sleep(0.2)\n" + GOOD).but(cut=5.0).fit(X, y)
    assert learner_of(GOOD).fit(X, y).output == "cut 0.5\n"
