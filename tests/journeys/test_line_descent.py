"""Gradient descent on the Regression page, by mouse and key."""

import numpy as np
import pytest

from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.session.document import Document
from guiapp.session.text.phrases import number
from guiapp.ui.features.export import animation
from guiapp.ui.features.export.figures import figure_of
from guiapp.ui.features.export.offscreen import run_now
from tests.journeys.test_decks import frames_of

RATE = "regression.descent.learning_rate"


@pytest.fixture
def user(new_user):
    user = new_user(Document(page="regression"))
    user.click("regression.activity=descend")
    return user


def test_the_rate_makes_it_crawl_zigzag_and_diverge(user):
    assert "Step 50 of 50: it converges" in user.text() and not user.sees("regression.degree")
    view = user.find("loss_map").view
    for rate, word in ((0.005, "crawls"), (0.9, "zigzags"), (10, "diverges")):
        user.slide(RATE, rate)
        assert f"it {word}" in user.text() and "nan" not in user.text()
        assert user.find("loss_map").view == view
    user.slide(RATE, 0.3)
    user.slide("regression.descent.batch", 1)
    assert "it wanders" in user.text()
    user.click("regression.activity=fit")
    assert user.sees("regression.degree") and user.sees("residual_plot") and not user.sees("loss_map")


def test_a_click_starts_it_anywhere_and_the_line_follows_each_step(user, tmp_path):
    loss_map, (x, t) = user.find("loss_map"), user.document.regression.training.X.T
    user.drag(loss_map, (0.5, 0.5), (1.0, 1.5))
    settings = user.document.regression.descent
    assert (settings.intercept, settings.slope) == pytest.approx((1, 1.5))
    user.click("first")
    user.keys("Right")
    residuals = 1 + 1.5 * x - t
    line = np.array([1, 1.5]) - 0.2 * 2 * np.array([residuals.mean(), (residuals * x).mean()])
    assert user.page.single.figures["training"].value.text() == number(np.mean((line[0] + line[1] * x - t) ** 2))
    assert "Step 1 of 50" in user.text() and user.page.single.plane.marks("residuals")
    user.keys("Down", on=loss_map)
    assert user.document.regression.descent.slope < 1.4
    save_lab(tmp_path / "descent.lab", user.window.workspace.document)
    assert load_lab(tmp_path / "descent.lab").regression.descent == user.document.regression.descent
    user.click("clear")
    assert "Nothing to fit yet" in user.text() and not loss_map.marks("path")


def test_standardising_makes_the_valley_round_on_screen_and_in_a_figure(user):
    user.click("regression.descent.standardise")
    loss_map = user.find("loss_map")
    ring = loss_map.run.valley.contour(0.5, 100)
    for projection in (loss_map.projection, figure_of(user.page, "loss_map").body.projection):
        wide, tall = np.ptp(projection.pixels(ring), axis=0)
        assert wide == pytest.approx(tall, rel=0.03)


def test_the_run_is_a_gif(user):
    run = user.window.exporting.exporter.animations()[0]
    assert list(run.views) == ["plane", "loss_map"] and len(run.values) == 51
    assert len(frames_of(run_now(animation.animation_script(run._replace(values=run.values[:2])))())) == 2
