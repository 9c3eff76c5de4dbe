import numpy as np
import pytest
from PySide6.QtCore import Qt

from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.session.document import Document
from guiapp.session.regression.fit import analyse
from guiapp.session.text.phrases import number


@pytest.fixture
def user(new_user):
    return new_user(Document(page="regression"))


def shows_a_fresh_analysis(user):
    views = user.page.three if user.document.regression.side_by_side else [user.page.single]
    for view, fit in zip(views, analyse(user.document.regression).fits, strict=True):
        assert {role: figure.value.text() for role, figure in view.figures.items()} == {
            role: number(error) for role, error in fit.errors._asdict().items()
        }
        assert view.equation.toPlainText().split() == fit.equation.split()
    return True


def test_painting_refits_during_the_stroke_while_the_ranges_hold_still(user):
    page, before = user.page, user.document
    views, equation = (page.chart.view, page.residuals.view), page.single.equation.toPlainText()
    user.drag(page.single.plane, (-0.9, 2), (0, 2), (0.9, -2), release=False)
    assert page.single.equation.toPlainText() != equation and shows_a_fresh_analysis(user)
    assert (page.chart.view, page.residuals.view) == views
    user.release(page.single.plane, (0.9, -2))
    assert page.residuals.view != views[1]
    user.keys("Ctrl+Z")
    assert user.document == before and page.single.equation.toPlainText() == equation


def test_degree_nine_passes_through_ten_clicks(user):
    user.choose("regression.function", "none")
    assert "Nothing to fit yet" in user.text()
    user.slide("regression.validation_share", 0.0)
    user.click("tool=point")
    for x in np.linspace(-0.9, 0.9, 10):
        user.drag(user.page.single.plane, (x, np.cos(20 * x)))
    user.slide("regression.degree", 9)
    assert [figure.value.text() for figure in user.page.single.figures.values()] == ["0", "–", "–"]
    user.slide("regression.degree", 12)
    assert "More coefficients than points" in user.text()


def test_dragging_and_erasing_a_point(user):
    plane, first = user.page.single.plane, user.document.regression.points.X[0]
    user.click("tool=move")
    user.drag(plane, first, (0, 2))
    assert user.document.regression.points.X[0] == pytest.approx([0, 2], abs=1e-6)
    user.click("tool=erase")
    user.drag(plane, (0, 2))
    assert len(user.document.regression.points) == 29 and shows_a_fresh_analysis(user)


def test_the_chart_chooses_the_degree(user):
    user.drag(user.page.chart, (14, 1))
    assert user.document.regression.degree == 14 and "Overfitting" in user.text()


def test_three_degrees_side_by_side_can_be_painted_on(user):
    user.click("regression.side_by_side")
    assert list(user.page.views()) == ["degree_1", "degree_3", "degree_5"]
    user.drag(user.page.three[2].plane, (0, 1.5))
    assert len(user.document.regression.points) > 30 and shows_a_fresh_analysis(user)


def test_placing_points_by_keyboard(user):
    user.click("clear")
    user.click("tool=point")
    user.page.single.plane.setFocus(Qt.FocusReason.TabFocusReason)
    user.keys("Space", "Right", "Up", "Space", "Right", "Space")
    assert len(user.document.regression.points) == 3 and shows_a_fresh_analysis(user)


def test_two_columns_of_a_table_with_years_as_x(user, tmp_path, monkeypatch):
    path = tmp_path / "years.csv"
    path.write_text(
        "year,a<b\n" + "".join(f"{year},{(year - 2006) ** 5}\n" for year in range(2001, 2012)), encoding="utf-8"
    )
    monkeypatch.setattr("guiapp.ui.features.files.pair.ask_open", lambda *_: path)
    user.click("take_columns")
    user.click("accept")
    user.slide("regression.degree", 5)
    view = user.page.single
    assert (view.plane.across.title, view.plane.up.title) == ("year", "a<b")
    assert view.plane.view.contains(user.document.regression.points.X).all()
    assert view.fit.errors.training == 0 and view.fit.errors.validation < 1e-18
    save_lab(tmp_path / "work.lab", user.document)
    assert load_lab(tmp_path / "work.lab") == user.document
    user.choose("regression.function", "none")
    assert not len(user.document.regression.points) and view.plane.across.title == "x"
