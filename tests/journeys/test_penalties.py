from typing import Annotated

import numpy as np
import pytest

from guiapp.files.exports.hypotheses import regression_python_file
from guiapp.files.exports.numbers import regression_points_file
from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.model import NaiveBayes, Polynomial, Setting, bias_variance
from guiapp.model.core.learner import CannotFit, Learner
from guiapp.model.core.registry import LEARNERS
from guiapp.session.bias_variance.state import BiasVarianceState, ClassifierScene
from guiapp.session.document import Document, first_scene
from guiapp.session.fairness.optimism import OPTIMISTIC
from guiapp.session.paths import put
from guiapp.session.text.phrases import number, percent


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_dragging_the_penalty_calms_degree_twelve(new_user, penalty, tmp_path):
    user = new_user(Document(page="regression"))
    page, before = user.page, user.document
    user.slide("regression.degree", 12)
    wild = page.single.fit.errors.true
    assert not user.sees("regression.strength")
    user.click(f"regression.penalty={penalty}")
    assert list(page.views()) == ["plane", "size_plot", "paths_plot"]
    user.drag(page.paths, (1e-6, 0), (100, 0))
    assert user.document.regression.strength == 100 and "Underfitting" in user.text()
    assert ("exactly 0: 12 of 12" in user.text()) == (penalty == "lasso")

    user.drag(page.chart, (page.analysis.by_strength.best, 0.2))
    fit = page.single.fit
    assert fit.errors.true < wild / 2 and OPTIMISTIC in user.text()
    module = {}
    exec(regression_python_file(user.document), module)
    assert module["predict"](0.3) == pytest.approx(fit.curve.predict([0.3])[0])
    save_lab(tmp_path / "work.lab", user.document)
    assert load_lab(tmp_path / "work.lab") == user.document

    user.click("regression.size_by=degree")
    assert list(page.views()) == ["plane", "size_plot", "residual_plot"] and OPTIMISTIC in user.text()
    user.keys(*["Ctrl+Z"] * 5)
    assert user.document == before and page.single.fit.degree == 3


def test_the_classifier_has_a_penalty_activity(new_user):
    user = new_user(put(first_scene(), "classify.learner", Polynomial(12)))
    wild = user.page.result.analysis.errors.true
    user.click("classify.activity=penalty")
    activity = user.page.activity
    assert list(user.page.views()) == ["plane", "penalty_plot", "paths_plot"] and len(activity.paths.series) == 90
    assert not user.page.result.analysis.validation_uses
    user.drag(activity.paths, (1e-6, 0), (1000, 0))
    assert user.document.classify.learner.ridge == 1000
    user.slide("classify.learner.ridge", activity.errors.curve.best)
    assert user.page.result.analysis.errors.true < wild - 0.05
    user.click("classify.activity=fit")
    assert user.page.result.analysis.validation_uses


def test_the_penalty_as_the_size_on_bias_and_variance(new_user):
    scene = ClassifierScene(examples=30, learner=Polynomial(4))
    user = new_user(Document(page="bias_variance", bias_variance=BiasVarianceState(repeats=12, classifier=scene)))
    page = user.page
    user.slide("bias_variance.regression.degree", 12)
    user.click("bias_variance.regression.penalty=lasso")
    user.drag(page.chart, (1e-6, 0.3))
    assert page.chart.across.log and "More variance than bias" in user.text()
    user.slide("bias_variance.regression.strength", 70.0)
    assert "More bias than variance" in user.text() and page.figures["bias2"].value.text() == number(
        page.result.parts(70.0).bias2
    )

    user.click("bias_variance.task=classifier")
    user.click("bias_variance.classifier.learner.size_by=ridge")
    user.slide("bias_variance.classifier.learner.ridge", 0.5)
    direct = bias_variance(Polynomial(4, 0.5), scene.world, m=30, repeats=12)
    assert page.chart.x_name == "λ" and page.figures["variance"].value.text() == percent(direct.variance)


class Fussy(Learner, frozen=True, tag="fussy"):
    title = "Fussy"
    size_setting = "rounds"
    rounds: Annotated[int, Setting("Rounds", "", 1, 500)] = 77

    def sizes(self, m):
        return range(1, 501)

    def learn(self, X, y):
        if len(y) < 20:
            raise CannotFit("It needs 20 examples.")
        return NaiveBayes().learn(X, y)


def test_a_learner_with_hundreds_of_sizes_that_can_refuse(new_user, monkeypatch):
    monkeypatch.setitem(LEARNERS, "fussy", Fussy)
    state = BiasVarianceState("classifier", classifier=ClassifierScene(examples=10, learner=Fussy()), repeats=2)
    user = new_user(Document(page="bias_variance", bias_variance=state))
    assert "It needs 20 examples." in user.text(user.page)
    user.slide("bias_variance.classifier.examples", 30)
    sizes = user.page.result.sizes
    assert "It needs" not in user.text(user.page) and len(sizes) < 40 and {1, 77, 500} <= set(sizes)


def test_regression_honours_the_split_of_a_table(new_user, tmp_path, monkeypatch):
    user, path = new_user(Document(page="regression")), tmp_path / "split.csv"
    rows = [f"{x},{2 * x},train" for x in range(6)] + ["6,13,val", "7,15,val", "8,1000,test"]
    path.write_text("\n".join(["x,t,split", *rows]), encoding="utf-8")
    monkeypatch.setattr("guiapp.ui.features.files.pair.ask_open", lambda *_: path)
    for _ in range(2):  # the second time, from its own export
        user.click("take_columns")
        user.click("accept")
        state = user.document.regression
        assert state.test.X.tolist() == [[8, 1000]] and "Test error, sealed: 1 point" in user.text()
        assert np.allclose(user.page.single.fit.errors[:2], [0, 1])
        path.write_bytes(regression_points_file(state))
    save_lab(tmp_path / "work.lab", user.document)
    assert load_lab(tmp_path / "work.lab") == user.document
    user.choose("regression.function", "sine")
    assert not len(user.document.regression.test) and user.document.regression.validation_share == 0.3
