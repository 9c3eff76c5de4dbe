import os
from contextlib import nullcontext

import pytest

from guiapp.session.cache import cached
from guiapp.session.classify import fitting
from guiapp.session.data.usage import Usage
from tests.journeys.course_monkey import CourseMonkey
from tests.journeys.monkey import Monkey

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 300))
SEEDS = os.environ.get("MONKEY_SEEDS", "0 1").split()


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_actions_the_screen_equals_a_fresh_analysis(new_user, tmp_path, seed):
    witness, user = new_user(), new_user()
    monkey = Monkey(user.window, witness.window, tmp_path, int(seed))
    monkey.run(ACTIONS)
    assert monkey.checks == ACTIONS // 50


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_actions_in_the_course_the_marks_and_all_work_are_kept(user, tmp_path, seed):
    monkey = CourseMonkey(user.window, tmp_path, int(seed))
    monkey.run(ACTIONS)
    assert monkey.checks == ACTIONS // 50


@pytest.mark.parametrize("forgetful", [False, True])
def test_the_monkey_holds_the_verdicts_to_its_diary(new_user, tmp_path, monkeypatch, forgetful):
    if forgetful:
        monkeypatch.setattr(Usage, "choosing", lambda usage, choice, rows: usage)
    user = new_user()
    monkey = Monkey(user.window, user.window, tmp_path, 0)
    monkey.judge()
    user.slide("classify.learner.max_depth", 1)
    with pytest.raises(AssertionError, match="optimistic") if forgetful else nullcontext():
        monkey.judge()
        assert monkey.diary.verdicts == {"fair": 1, "not fair": 1, "optimistic": 1}


def test_the_monkey_notices_a_stale_fit(new_user, tmp_path, monkeypatch):
    @cached(8)
    def first_fits():
        return {}

    def stale(learner, training):
        return first_fits().setdefault(learner, learner.learn(training.X, training.y))

    monkeypatch.setattr(fitting, "fitted", stale)
    witness, user = new_user(), new_user()
    monkey = Monkey(user.window, witness.window, tmp_path, 0)
    monkey.check()
    user.slide("data.noise", 0.3)
    with pytest.raises(AssertionError, match="Training error"):
        monkey.check()
