"""A seeded monkey at the mouse and the keys. It seldom waits, so most of its events land in the middle of a fit."""

import random
import time
from collections import Counter, defaultdict

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QPlainTextEdit,
    QSlider,
)
from shiboken6 import isValid

from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.model.core.registry import LEARNERS
from guiapp.session.document import Document, first_scene
from guiapp.ui.features.files.preview import PreviewDialog
from guiapp.ui.jobs.runner import workers
from guiapp.ui.pages.classify.measures_table import MeasuresTable
from guiapp.ui.pages.compare.table import ScoreTable
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Chart
from guiapp.ui.plots.score_charts import ScoreChart
from guiapp.ui.plots.tree.diagram import TreeDiagram
from guiapp.ui.theme import THEMES, apply_theme
from guiapp.ui.widgets.basic import Figure, Label, Message
from guiapp.ui.widgets.learner_list import LearnerList, choose_learner
from tests.journeys.user import LEFT, MIDDLE, NO_BUTTON, RIGHT, catch_up, send_mouse

KEYS = [
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Esc", "Tab", "Tab", "Shift+Tab", "Space", "Shift+Space", "Return", "Del"),
    *("Left", "Right", "Right", "Up", "Down", "Shift+Left", "Shift+Up", "Home", "End", "PgUp", "PgDown", "+", "-"),
    *"BDEMHTXFPYN0",
    *("Z", "Shift+Z"),
]
PAGES = ["Ctrl+1"] * 4 + ["Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+6"]
ESTIMATORS = ["sklearn.svm.SVC", "sklearn.tree.DecisionTreeClassifier", "sklearn.naive_bayes.CategoricalNB"]
WIDE_TABLE = "length,width,coat,mass,ripe\n" + "".join(
    f"{i % 7}.5,{i % 5}.25,{('long', 'short', 'curly')[i % 3]},{100 + i % 11}.5,{'no' if i % 9 else 'yes'}\n"
    for i in range(90)
)


def screen_numbers(page):
    """Every figure, message, table cell and plotted value on a page."""

    def visible(kind):
        return [widget for widget in page.findChildren(kind) if widget.isVisible()]

    charts = [chart for chart in visible(Chart) if chart.x_name != "edit"]  # that one shows the window's own past
    return sorted(
        [f"{figure.caption.text()} {figure.value.text()}" for figure in visible(Figure) if figure.value.isVisible()]
        + [line.text() for table in visible(ScoreTable) for line in table.findChildren(Label) if line.isVisible()]
        + [line.text() for table in visible(MeasuresTable) for line in table.cells.values() if line.isVisible()]
        + [f"{message.title.text()} {message.body.text()}" for message in visible(Message)]
        + [f"{key.text} {np.round(x, 6).tolist()} {np.round(y, 6).tolist()}" for c in charts for key, x, y in c.series]
    )


class Diary:
    """A plain log of what was done with which rows. It knows nothing of the program's own record."""

    def __init__(self, window):
        self.window, self._before = window, window.workspace.document
        self.tuned = set()
        """A learner, its threshold or the metric was changed while these rows were in use."""
        self.touched = set()
        """Something, whatever it was, changed while these rows were in use."""
        self.errors_seen = defaultdict(set)
        self.verdicts = Counter()
        window.workspace.replaced.connect(self._replaced)
        window.workspace.changed.connect(self._changed)

    def _replaced(self):
        self._before = self.window.workspace.document
        self.tuned = {row for row in self.tuned if row >= 0}  # Other work presents a world's sample as a new one.

    def _changed(self, document):
        before, self._before = self._before, document
        old, new = (set(each.data.points.ids.tolist()) for each in (before, document))
        if before.classify.learner.key() != document.classify.learner.key() or (
            before.classify.learner.size_setting == document.classify.learner.size_setting
            and before.classify.learner.size != document.classify.learner.size
            and len(before.data.features) == len(document.data.features)  # The usual γ follows their number.
        ):
            self.tuned |= old & new
        judging = [(each.threshold, each.choosing.metric) for each in (before.classify, document.classify)]
        if judging[0] != judging[1]:
            self.tuned |= old & new
        pages = [(each.classify.but(test_open=False), each.compare, each.regression) for each in (before, document)]
        if pages[0] != pages[1] or (document.data.title and before.data.points != document.data.points):
            self.touched |= old | new
            if before.classify.test_open or before.compare.test_open:  # The test points were on the screen.
                self.touched |= set(before.data.test.ids.tolist())

    def check(self):
        document = self.window.workspace.document
        data, page = document.data, self.window.page
        if document.page != "classify" or not page.result or document.classify.activity not in ("fit", "threshold"):
            return
        captions = {each.objectName(): each for each in page.findChildren(Figure) if each.isVisible()}
        validation, test = set(data.points.ids[data.held_out].tolist()), set(data.test.ids.tolist())
        optimistic = "optimistic" in captions["figure=validation"].caption.text()
        assert optimistic or not validation & self.tuned, "a validation error that chose is not called optimistic"
        assert not optimistic or validation & self.touched, "a validation error that chose nothing is called optimistic"
        self.verdicts["optimistic"] += optimistic
        figure = captions.get("figure=test")
        if figure and figure.value.text() != "–":
            seen = self.errors_seen[frozenset(test)]
            seen.add(figure.value.text())
            fair = figure.caption.text().endswith(", fair: 1 look")
            assert not fair or (len(seen) == 1 and not test & self.tuned), "a test error is wrongly called fair"
            assert "helped to choose" not in page.middle.judging.reason.text() or test & self.touched
            self.verdicts["fair" if fair else "not fair"] += 1


class Monkey:
    def __init__(self, window, witness, folder, seed):
        """`witness` is a second window, which is given a copy of the document to analyse with an empty cache."""
        self.window, self.witness, self.folder = window, witness, folder
        self.random = random.Random(seed)
        self.log, self.checks = [], 0
        self.diary = Diary(window)
        self._held = None
        self._dismisser = QTimer(interval=15)
        self._dismisser.timeout.connect(self._dismiss)
        (folder / "table.csv").write_text(
            encoding="utf-8", data="a<b,c,kind\n" + "".join(f"{i % 7},{i * i}e5,{i % 3 % 2}\n" for i in range(40))
        )
        (folder / "wide.csv").write_text(WIDE_TABLE, encoding="utf-8")
        save_lab(folder / "saved.lab", first_scene())

    def moves(self):
        """Each move has its weight."""
        return {
            self.press_button: 30,
            self.stroke: 22,
            self.key: 22,
            self.slide: 10,
            self.choose: 6,
            self.pick_learner: 1.5,
            self.hover: 4,
            self.wheel: 2,
            self.turn_page: 3,
            self.load: 0.6,
            self.load_many_columns: 0.4,
            self.judge: 2,
            self.move_threshold: 1.5,
            self.look_inside: 1,
            self.add_useless: 1,
            self.cancel: 0.6,
            self.restyle: 0.1,
        }

    def run(self, actions, check_every=50):
        moves = self.moves()
        self._dismisser.start()
        try:
            for count in range(1, actions + 1):
                move = self.random.choices(list(moves), list(moves.values()))[0]
                self.log.append((move.__name__, self.act(move)))
                QApplication.processEvents()
                self._dismiss()
                if count % check_every == 0:
                    self.check()
        finally:
            self._dismisser.stop()

    def act(self, move):
        return move()

    def _dismiss(self):
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible() and (isinstance(widget, QDialog) or widget is QApplication.activePopupWidget()):
                widget.close()
        if not self.window.isActiveWindow():
            self.window.activateWindow()

    def _pick(self, *kinds):
        found = [
            each for kind in kinds for each in self.window.findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
        return self.random.choice(found) if found else None

    def _pixel(self, widget):
        return QPointF(*(self.random.uniform(-0.05, 1.05) * side for side in (widget.width(), widget.height())))

    def _let_go(self):
        if self._held:
            (widget, pixel, button), self._held = self._held, None
            if isValid(widget):  # A key may have replaced a lesson's card in the middle of the drag.
                send_mouse(widget, QEvent.Type.MouseButtonRelease, pixel, button)

    def _drag(self, widget, button):
        """Now and then the button stays down, so that the next keys arrive in the middle of the drag."""
        self._let_go()
        if widget is None:
            return None
        pixel = self._pixel(widget)
        widget.setFocus(Qt.FocusReason.MouseFocusReason)
        send_mouse(widget, QEvent.Type.MouseButtonPress, pixel, button, button)
        for _ in range(self.random.randrange(4)):
            pixel = (pixel + self._pixel(widget)) / 2
            send_mouse(widget, QEvent.Type.MouseMove, pixel, held=button)
        self._held = widget, pixel, button
        if self.random.random() < 0.85:
            self._let_go()
        return widget.objectName() or widget.accessibleName()

    def stroke(self):
        button = self.random.choice([LEFT, LEFT, LEFT, RIGHT, RIGHT, MIDDLE])
        return self._drag(self._pick(Canvas, TreeDiagram, QAbstractItemView), button)

    def slide(self):
        return self._drag(self._pick(QSlider), LEFT)

    def press_button(self):
        self._let_go()
        button = self._pick(QAbstractButton)
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        return button.objectName() or button.accessibleName()

    def choose(self):
        self._let_go()
        if combo := self._pick(QComboBox):
            for _ in range(self.random.randrange(1, 5)):
                QTest.keyClick(
                    combo, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_End])
                )
            return combo.objectName(), combo.currentText()
        return None

    def pick_learner(self):
        """The keys alone would seldom reach the far end of the list."""
        self._let_go()
        if learners := self._pick(LearnerList):
            key = self.random.choice([*LEARNERS, *ESTIMATORS])
            choose_learner(self.window.workspace, learners.objectName(), key)
            return key
        return None

    def key(self, keys=KEYS):
        key = self.random.choice(keys)
        combination, focused = QKeySequence(key)[0], QApplication.focusWidget()
        QTest.keyClick(focused or self.window, combination.key(), combination.keyboardModifiers())
        return key

    def turn_page(self):
        return self.key(PAGES)

    def hover(self):
        self._let_go()
        if widget := self._pick(Canvas, TreeDiagram):
            send_mouse(widget, QEvent.Type.MouseMove, self._pixel(widget))

    def wheel(self):
        if widget := self._pick(Canvas, TreeDiagram, QPlainTextEdit):
            target, pixel = getattr(widget, "viewport", lambda: widget)(), self._pixel(widget)
            turn, modifiers = QPoint(0, 120 * self.random.randint(-8, 8)), Qt.KeyboardModifier.NoModifier
            event = QWheelEvent(pixel, pixel, QPoint(), turn, NO_BUTTON, modifiers, Qt.ScrollPhase.NoScrollPhase, False)
            QApplication.sendEvent(target, event)

    def load(self):
        name = self.random.choice(["table.csv", "saved.lab", "missing.csv", ""])
        if name:
            self.window.filing.open_path(self.folder / name)
        else:
            self.window.workspace.load(load_lab(self.folder / "saved.lab"))
        return name

    def load_many_columns(self):
        """Answer the table's preview, which would otherwise be dismissed."""
        self._let_go()
        self._dismisser.stop()
        self.window.filing.open_path(self.folder / "wide.csv")
        self._settled(3)
        if preview := self._pick(PreviewDialog):
            for name in ("all_columns", "accept"):
                self._settled(3)
                QTest.mouseClick(preview.findChild(QAbstractButton, name), LEFT)
        self._dismisser.start()
        self._settled(3)
        return self.window.workspace.document.data.features

    def judge(self):
        """Seal a test set and open it. Chance alone would seldom do both."""
        self._let_go()
        workspace = self.window.workspace
        workspace.adjust("page", "classify")
        if not len(workspace.document.data.test):
            workspace.set("data.test_share", self.random.choice([0.2, 0.4]), "Test share")
        QApplication.processEvents()
        if (button := self.window.page.middle.judging.button).isVisible():
            QTest.mouseClick(button, LEFT)
        if self._settled(3):
            QApplication.processEvents()  # The look is recorded from a timer, just after it is shown.
            self.diary.check()

    def add_useless(self):
        """The slider is folded away, and without it there are no slices to move."""
        self._let_go()
        count = self.random.choice([0, 1, 3])
        if self.window.workspace.document.data.world:
            self.window.workspace.set("data.useless", count, "Useless features")
        return count

    def move_threshold(self):
        """Its mode is two steps away, and Fit is only one."""
        self._let_go()
        self.window.workspace.adjust("page", "classify")
        self.window.workspace.set("classify.activity", "threshold", "Activity")
        self._settled(1)
        return self._drag(self._pick(ScoreChart), LEFT)

    def look_inside(self):
        """These modes need a certain learner first."""
        self._let_go()
        key, mode = self.random.choice([("network", "weights"), ("svm", "grid"), ("svm", "squares")])
        workspace = self.window.workspace
        workspace.adjust("page", "classify")
        workspace.set("classify.learner", workspace.document.classify.learner_called(key), "Learner")
        workspace.set("classify.activity", mode, "Activity")
        return mode

    def cancel(self):
        self.window.status.stop_work()

    def restyle(self):
        apply_theme(self.random.choice(list(THEMES)))
        self.window.resize(self.random.randint(1280, 1500), self.random.randint(680, 900))

    def _settled(self, seconds):
        deadline = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            if not workers().running or time.monotonic() > deadline:
                return not workers().running
            time.sleep(0.001)

    def check(self):
        """Once the window is quiet, it must show what a fresh window shows of a saved copy."""
        self._let_go()
        workspace = self.window.workspace
        workspace.cancel()  # also stops anything that is playing
        if not self._settled(3):  # the monkey has asked for a very large job, so it gives up as a person would
            self.cancel()
            workspace.load(first_scene())
            assert self._settled(30), "cancelled work went on"
        self.diary.check()
        save_lab(self.folder / "check.lab", workspace.document)
        copy = load_lab(self.folder / "check.lab")
        assert copy == workspace.document
        self.witness.workspace.show(Document())  # The witness must bring no record of its own.
        self.witness.workspace.load(copy)
        assert self._settled(120)
        catch_up(self.window)
        shown, fresh = screen_numbers(self.window.page), screen_numbers(self.witness.page)
        differences = [
            [line[:200] for line in one if line not in other] for one, other in ((shown, fresh), (fresh, shown))
        ]
        assert shown == fresh, f"{differences} after {self.log[-50:]}"
        self.checks += 1
