from itertools import pairwise

import pytest
from PySide6.QtGui import QFontMetricsF

from guiapp.model.geometry import Rect
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.theme import apply_theme, theme


@pytest.fixture
def canvas(qtbot):
    canvas = Canvas("Plot")
    canvas.resize(400, 300)
    canvas.show()
    yield canvas
    canvas.hide()
    canvas.deleteLater()


def test_log_labels_never_overlap(canvas):
    canvas.across.log = True
    metrics = QFontMetricsF(theme().font(0.92))
    for view in (Rect(0.0008, 0.09, 0, 1), Rect(0.0004, 0.03, 0, 1), Rect(0.001, 0.006, 0, 1)):
        canvas.set_view(view)
        for width in range(140, 420, 7):
            canvas.resize(width, 200)
            (labels,) = canvas.across.item._tickLevels
            for (left, first), (right, second) in pairwise(labels):
                assert (right - left) * canvas.area.width() > metrics.horizontalAdvance(first + second) / 2 + 2


def test_a_new_title_is_centred(canvas):
    for title in ("x", "a title that is much longer"):
        canvas.set_titles(title, "")
        assert canvas.across.item.label.sceneBoundingRect().center().x() == pytest.approx(
            canvas.area.center().x(), abs=2
        )


def test_a_message_hides_the_marks_behind_it(canvas):
    canvas.set_marks("rule", [Rule(0.5, width=200)])
    canvas.set_message("Too many\n\npoints")
    assert canvas.grab().toImage().pixelColor(canvas.area.center().toPoint()) == theme().colour("panel")


def test_the_gain_strips_grow_with_the_type(user):
    user.click("classify.activity=why")
    plane = user.find("plane")
    before = plane.inset
    apply_theme("projector")
    assert plane.inset[0] > before[0] > 0


@pytest.mark.parametrize("top", [0.004, 0.3, 1.0])
@pytest.mark.parametrize("percent", [False, True])
def test_each_label_reads_the_value_at_its_place(canvas, top, percent):
    canvas.up.percent = percent
    canvas.set_view(Rect(0, 1, 0, top))
    canvas.lay_out()
    (labels,) = canvas.up.item._tickLevels
    assert len(labels) > 1
    for place, text in labels:
        assert text.endswith("%") == percent
        assert float(text.removesuffix("%")) == pytest.approx(place * top * (100 if percent else 1))
