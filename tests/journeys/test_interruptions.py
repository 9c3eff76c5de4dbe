"""However an activity's work is cut short, the page ends up as it would be in a fresh window."""

import pytest

from guiapp.model import Polynomial
from guiapp.model.core.registry import LEARNERS
from guiapp.session.classify.state import activities_for
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from tests.journeys.monkey import screen_numbers
from tests.journeys.user import catch_up, settle


def scene(learner, activity):
    document = put(put(first_scene(), "data.examples", 60), "classify.learner", learner)
    return put(document, "classify.activity", activity)


def scene_of_each_activity():
    scenes = {}
    for key in LEARNERS:
        learner = first_scene().classify.learner_called(key)
        for activity, name in activities_for(learner).items():
            scenes.setdefault(name, scene(learner, activity))
    return scenes


SCENES = scene_of_each_activity()


def on_screen(user):
    settle()
    catch_up(user.window)
    return screen_numbers(user.page)


def open_and_interrupt(user, document, interrupt):
    """Interrupt as soon as the fit is on show, which is when some activities start their own work."""
    user.start_from(put(document, "data.examples", 40))
    runner = user.page._runner
    runner.finished.connect(interrupt)
    user.window.workspace.load(document)
    settle()
    runner.finished.disconnect(interrupt)


@pytest.mark.parametrize("document", SCENES.values(), ids=SCENES)
def test_work_goes_on_after_cancel_and_after_a_visit_to_another_page(new_user, document):
    user = new_user(document)
    fresh, window = on_screen(user), user.window

    open_and_interrupt(user, document, window.status.stop_work)
    assert "Paint" not in " ".join(set(on_screen(user)) - set(fresh))
    if user.sees("resume"):
        user.click("resume")
    assert on_screen(user) == fresh

    open_and_interrupt(user, document, lambda: window.workspace.adjust("page", "regression"))
    user.click("page=classify")
    assert on_screen(user) == fresh


@pytest.mark.parametrize("activity", activities_for(Polynomial()))
def test_a_refused_fit_leaves_nothing_of_the_last_one(new_user, activity):
    fitting = scene(Polynomial(degree=2), activity)
    refused = put(put(fitting, "data.useless", 4), "classify.learner.degree", 8)
    user = new_user(refused)
    fresh = on_screen(user)
    assert "the limit is" in user.text()
    user.start_from(fitting)
    assert "the limit is" not in user.text()
    user.start_from(refused)
    user.click("tool=erase")
    user.window.workspace.cancel()
    assert on_screen(user) == fresh
