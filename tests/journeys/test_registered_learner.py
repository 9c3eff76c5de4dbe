"""A class with only `fit` and `predict`, registered while the program runs."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pytest

from guiapp.cli.main import main
from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.files.problems import FileProblem
from guiapp.model import Setting, register
from guiapp.model.core.registry import LEARNERS
from guiapp.session.text.phrases import percent


class NearestMean:
    def fit(self, X, y):
        self.scale, self.means = X.std(axis=0), [X[~y].mean(axis=0), X[y].mean(axis=0)]

    def predict(self, X):
        minus, plus = ((((X - mean) / self.scale) ** 2).sum(axis=1) for mean in self.means)
        return plus < minus


@dataclass
class Threshold:
    size_setting = "cut"
    cut: Annotated[float, Setting("Cut", "The colour from which it says +.", 0.001, 1, 0.001, log=True)] = 0.1

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 0] > self.cut


@pytest.fixture(autouse=True)
def registered():
    for kind in (NearestMean, Threshold):
        register(kind)
    yield
    for key in ("nearestmean", "threshold"):
        LEARNERS.pop(key, None)


def test_it_works_on_every_page_and_in_a_saved_session(new_user, tmp_path, capsys):
    user = new_user()
    user.choose("data.world_name", "diagonal")
    user.click("learner=nearestmean")
    data, model = user.document.data, NearestMean()
    model.fit(data.training.X, data.training.y)
    error = percent(np.mean(model.predict(data.validation.X) != data.validation.y))
    assert user.find("figure=validation").value.text() == error
    X, y = data.world.sample(100_000, 5)
    assert user.page.result.analysis.errors.true == pytest.approx(np.mean(model.predict(X) != y), abs=0.005)
    assert user.page.result.shading.rings and len(user.find("second_plot").series) == 3

    user.click("page=compare")
    user.choose("compare.entries.0.learner", "nearestmean")
    assert user.page.panels[0].outcome.errors == user.window.pages["classify"].result.analysis.errors
    user.click("page=bias_variance")
    user.click("bias_variance.task=classifier")
    user.slide("bias_variance.repeats", 10)
    user.click("learner=nearestmean")
    assert user.page.result.plan.learner.key() == "nearestmean" and user.page.result.study.repeats == 10

    save_lab(tmp_path / "a.lab", user.document)
    assert load_lab(tmp_path / "a.lab") == user.document
    assert main(["fit", str(tmp_path / "a.lab")]) == 0 and error in capsys.readouterr().out
    assert main(["fit", str(tmp_path / "a.lab"), "--python", str(tmp_path / "a.py")]) == 1
    assert "cannot be written as Python" in capsys.readouterr().err
    del LEARNERS["nearestmean"]
    with pytest.raises(FileProblem, match="no learner called 'nearestmean'"):
        load_lab(tmp_path / "a.lab")


def test_its_size_may_be_a_real_number_on_a_log_scale(new_user):
    user = new_user()
    user.click("learner=threshold")
    chart = user.find("size_plot")
    assert chart.across.log and chart.series[0].x.tolist() == [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
    user.drag(chart, (0.03, 0.3))
    assert user.document.classify.learner.cut == 0.03
    user.click("page=bias_variance")
    user.click("bias_variance.task=classifier")
    user.slide("bias_variance.repeats", 10)
    user.click("learner=threshold")
    user.drag(user.page.chart, (0.3, 0.3))
    assert user.document.bias_variance.classifier.learner.cut == 0.3
