"""On labels that are coin flips, a user always takes what looks best. What is called fair must still average 50 %."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from guiapp.cli.main import main
from guiapp.files.formats.deck import Scene
from guiapp.files.formats.lab import save_lab
from guiapp.ui.features.decks.stage import ScenePlayer
from tests.cli.test_fairness import coin_flips
from tests.journeys.filing_user import FilingUser
from tests.journeys.user import settle

SHARE = 0.3


class Gambler(FilingUser):
    def __init__(self, user, folder):
        super().__init__(user)
        self.folder, self.path, self.tables = folder, folder / "flips.csv", 0
        self.window.filing.save_state.may_discard = lambda: True

    def new_table(self, rows=100, columns=2):
        self.tables += 1
        return coin_flips(self.path, self.tables, rows, columns)

    def open_table(self, *answers):
        self.filing.open_path(self.path)
        settle()
        for share in answers:
            self.choose("test", share)
            self.click("pair_1")
        if QApplication.activeModalWidget():
            self.click("accept")
            self.come_back()

    def seal(self):
        self.unfold()
        self.slide("data.test_share", SHARE)

    def best_depth(self):
        self.slide("classify.learner.max_depth", int(self.page.plots.by_size.curve.best))

    def judge(self):
        """Open the test set. Return what the window calls the test error, the error, and the reason that it gives."""
        line = self.page.middle.judging
        if line.button.isVisible():
            self.click("open_test")
        return line.figure.caption.text(), float(line.figure.value.text()[:-2]) / 100, line.reason.text()

    def best_by_test(self):
        errors = {}
        for depth in (1, 3, 8):
            self.slide("classify.learner.max_depth", depth)
            errors[depth] = self.judge()[1]
        return min(errors, key=errors.get)


def seals_then_takes_the_best_of_everything(user):
    user.new_table(columns=30)
    user.open_table(SHARE)
    user.best_depth()
    user.click("classify.activity=threshold")
    user.click("take_threshold")
    user.click("classify.activity=fit")


def takes_the_best_pair_then_seals(user):
    user.new_table(columns=30)
    user.open_table(0.0)
    user.seal()


def sees_the_best_pair_then_changes_the_answer(user):
    user.new_table(columns=30)
    user.open_table(0.0, SHARE)


def takes_the_best_depth_then_starts_again(user):
    user.new_table()
    user.open_table()
    user.best_depth()
    depth = user.document.classify.learner.max_depth
    user.filing.new()
    user.open_table()
    user.seal()
    user.slide("classify.learner.max_depth", depth)


def erases_mistakes_then_seals(user):
    user.new_table()
    user.open_table()
    points = user.document.data.points
    user.window.workspace.set("data.points", points.without(points.y != (points.X[:, 0] > 0.5)), "Erase")
    user.seal()


def has_each_row_twice(user):
    np.savetxt(user.path, user.new_table().repeat(2, axis=0), "%g", ",", header="a,b,label", comments="")
    user.open_table()
    user.seal()


def takes_the_winner_of_compare(user):
    user.new_table()
    user.open_table()
    user.seal()
    user.click("page=compare")
    user.click("open_test")
    assert "The test errors are fair" in user.text()
    winner = min(user.page.panels, key=lambda panel: panel.outcome.test.error).outcome.question.entry.learner
    user.click("page=classify")
    user.window.workspace.set("classify.learner", winner, "Learner")


def takes_the_best_threshold_then_seals(user):
    user.new_table()
    user.open_table()
    user.click("classify.activity=threshold")
    user.click("take_threshold")
    user.seal()


def tries_metrics_then_seals(user):
    user.new_table()
    user.open_table()
    user.click("classify.activity=choose")
    for metric in ("auc", "error"):
        user.choose("classify.choosing.metric", metric)
    user.seal()


def drags_the_threshold_after_opening(user):
    user.new_table()
    user.open_table()
    user.seal()
    user.click("learner=bayes")
    user.click("classify.activity=threshold")
    user.judge()
    user.drag(user.page.activity.histograms, (0.3, 0), (0.6, 0))


def looks_then_starts_again(user):
    user.new_table()
    user.open_table()
    user.seal()
    depth = user.best_by_test()
    user.filing.new()
    user.open_table()
    user.seal()
    user.slide("classify.learner.max_depth", depth)


def looks_then_reopens_an_earlier_save(user):
    user.new_table()
    user.open_table()
    user.seal()
    save_lab(user.folder / "sealed.lab", user.window.workspace.document)
    depth = user.best_by_test()
    user.filing.open_path(user.folder / "sealed.lab")
    settle()
    user.slide("classify.learner.max_depth", depth)


def looks_inside_a_deck(user):
    user.new_table()
    user.open_table()
    user.seal()
    player = ScenePlayer(user.window, user.filing)
    player.show(Scene(document=user.document))
    settle()
    depth = user.best_by_test()
    player.leave()
    user.slide("classify.learner.max_depth", depth)


def opens_the_best_run_of_fit(user):
    user.new_table()
    assert main(["fit", str(user.path), "--test", "0.3", "--max-depth", "2", "--save", str(user.folder / "a.lab")]) == 0
    user.filing.open_path(user.folder / "a.lab")
    settle()


@pytest.mark.parametrize(
    ("route", "reason"),
    [
        (takes_the_best_pair_then_seals, "helped to choose the columns"),
        (sees_the_best_pair_then_changes_the_answer, "helped to choose the columns"),
        (takes_the_best_depth_then_starts_again, "helped to choose the depth"),
        (erases_mistakes_then_seals, "helped to choose the changes to the points"),
        (has_each_row_twice, "repeat a training or validation row"),
        (takes_the_winner_of_compare, "models have been seen"),
        (takes_the_best_threshold_then_seals, "helped to choose the threshold"),
        (tries_metrics_then_seals, "helped to choose the metric"),
        (drags_the_threshold_after_opening, "models have been seen"),
        (looks_then_starts_again, "models have been seen"),
        (looks_then_reopens_an_earlier_save, "models have been seen"),
        (looks_inside_a_deck, "models have been seen"),
        (opens_the_best_run_of_fit, "leave no record"),
    ],
)
def test_no_route_that_flatters_the_test_error_is_called_fair(user, tmp_path, route, reason):
    user = Gambler(user, tmp_path)
    route(user)
    settle()
    caption, _, given = user.judge()
    assert "fair: 1 look" not in caption and reason in given


def test_the_figures_that_are_called_fair_average_a_half(user, tmp_path):
    user, errors = Gambler(user, tmp_path), []
    for _ in range(12):
        seals_then_takes_the_best_of_everything(user)
        caption, error, _ = user.judge()
        assert caption == "Test error, fair: 1 look"
        errors.append(error)
    assert np.mean(errors) == pytest.approx(0.5, abs=0.055)  # That is two standard errors of 360 flips.
