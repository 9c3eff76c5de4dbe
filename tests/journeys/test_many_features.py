"""Many features in the window: useless ones in a world, and a table's columns."""

import pytest

from guiapp.model.core.registry import LEARNERS
from guiapp.session.classify.state import activities_for
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.paths import put


def small_world(**more):
    return Document(data=Dataset(world_name="disc", examples=40, useless=2, **more).sampled())


@pytest.mark.parametrize("key", LEARNERS)
def test_every_activity_is_drawn_on_any_two_features(user, key):
    learner = LEARNERS[key]()
    user.start_from(put(put(small_world(), "data.axes", (3, 1)), "classify.learner", learner))
    for activity in activities_for(learner):
        if activity != user.document.classify.activity:
            user.click(f"classify.activity={activity}")
        data = user.page.result.analysis.document.data
        assert data.axis_names == ("useless 2", "weight")
        assert len(data.features) == (2 if user.document.classify.keeps_to_plane else 4)
        user.page.plane.grab()


def test_compare_gives_each_learner_the_features_that_it_takes(user):
    user.start_from(put(put(small_world(), "page", "compare"), "compare.resample", True))
    for panel in user.page.panels:
        question = panel.outcome.question
        assert question.training.X.shape[1] == (4 if question.entry.learner.many_features else 2)
        assert panel.outcome.errors.true is not None
