"""Does in the window what a lesson's solution declares."""

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QTreeWidgetItemIterator, QWidget

from guiapp.model.geometry import FRUIT_PLANE
from guiapp.session.classify.analysis import analyse
from guiapp.ui.widgets.stepper import Stepper
from tests.journeys.filing_user import FilingUser
from tests.journeys.user import LEFT, RIGHT, settle


class Student(FilingUser):
    @property
    def reads(self):
        return self.text(self.find("lesson"))

    @property
    def hint(self):
        return self.find("hint").text().replace("\u00a0", " ") if self.sees("hint") else ""

    @property
    def exercise(self):
        return self.window.lessons.classroom.run.opened.exercise

    def solve(self):
        """The step on show, as many times in a row as it needs."""
        while True:
            solution = self.exercise.solve()
            self.carry_out(solution.changes)
            self.answer(solution.answer)
            self.check()
            if not self.sees("new_data"):
                return
            assert "✓ Right" in self.reads, self.hint
            self.click("new_data")

    def check(self):
        self.click("run" if self.exercise.step.code else "check")

    def miss(self):
        exercise = self.exercise
        wrong = (each for each in "123456" if not exercise.check({}, each).passed)
        self.answer("987654" if self.sees("answer") else next(wrong) if exercise.step.question else "")
        self.click("check")

    def visible(self, name):
        QTest.qWait(1)
        return [widget for widget in self.window.findChildren(QWidget, name) if widget.isVisible()]

    def called(self, name):
        widgets = (each for each in self.window.findChildren(QWidget) if each.isVisible())
        (found,) = self.visible(name) or [each for each in widgets if each.accessibleName() == name]
        return found

    def ringed(self):
        """The outermost widget that the ring fits round."""
        for _ in range(50):
            inside = [ring.geometry().adjusted(4, 4, -4, -4) for ring in self.visible("ring")]
            for widget in self.window.findChildren(QWidget):
                if widget.isVisible() and QRect(widget.mapTo(self.window, QPoint()), widget.size()) in inside:
                    return widget
            QTest.qWait(20)
        return None

    def lesson_menu(self, text):
        menu = self.window.menus["Lessons"]
        menu.popup(self.window.pos())
        (action,) = (each for each in menu.actions() if each.text().replace("&", "") == text)
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        settle()

    def type(self, name, text):
        """In place of what is there."""
        box = self.find(name)
        box.setFocus()
        self.keys("Ctrl+A", "Del", on=box)
        for letter in text:  # QTest types only ASCII
            QApplication.sendEvent(box, QKeyEvent(QKeyEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter))

    def _rows(self):
        rows, found = QTreeWidgetItemIterator(self.find("lesson_list")), []
        while rows.value():
            found.append(rows.value())
            rows += 1
        return found

    def listed(self):
        return "\n".join(" ".join(map(item.text, range(3))) for item in self._rows())

    def start(self, name, key):
        self.click("lessons")
        self.type("student", name)
        tree = self.find("lesson_list")
        (item,) = (
            each for each in self._rows() if each.data(0, Qt.ItemDataRole.UserRole) == key and not each.childCount()
        )
        if track := item.parent():
            QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(track).center())
        tree.scrollToItem(item)
        QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(item).center())
        self.click("start")
        self.come_back()

    def predict(self, number):
        self.click(f"predict={number}")
        self.click("commit")

    def answer(self, answer):
        if self.sees("answer"):
            self.type("answer", answer)
        elif answer:
            self.click(f"choice={answer}")

    def carry_out(self, changes):
        for path, value in changes.items():
            if path == "code":
                self.find("code").setPlainText(value)
            elif path == "outputs":
                continue
            elif path == "data.add":
                self.click("tool=point")
                for *place, sign in value:
                    self.drag(self.find("plane"), place, button=LEFT if sign == "+" else RIGHT)
            elif path == "data.ask":
                for place in value:
                    self.drag(self.find("plane"), place)
            elif path == "capacity.points":
                for at, place in enumerate(value):
                    if (old := self.document.capacity.points[at]) != tuple(place):
                        self.drag(self.find("board"), old, place)
            elif path == "capacity.game_labels":
                for at, place in enumerate(self.page.view.plot.result.X):
                    if value >> at & 1:
                        self.drag(self.find("board"), place)
            elif path == "classify.box":
                self.drag(self.find("plane"), value[::2], value[1::2])
            elif path == "classify.tests":
                for test in value:
                    self._split(*test)
            elif path == "classify.answers":
                self.click("first")
                for _, prune in value:
                    self.click("forward")
                    self.click("answer=prune" if prune else "answer=keep")
            elif path.endswith(".test_open"):
                self.click("open_test")
            elif path == "regression.descent.intercept":
                self.drag(self.find("loss_map"), (value, changes["regression.descent.slope"]))
            elif path == "regression.descent.slope":
                continue
            elif path == "bias_variance.drawn":
                self.click("draw_all")
            elif path in ("classify.prune_step", "classify.examples_seen") or (path, value) == (
                "classify.run_step",
                "none",
            ):
                self.click("last")
            elif path == "classify.learner.model":
                self.click(f"learner={value}")
            elif isinstance(control := self._control(path), QComboBox):
                self.choose(control, value)
            elif isinstance(control, QCheckBox):
                if control.isChecked() != value:
                    self.click(control)
            elif isinstance(control, Stepper):
                self.click("first")
                for _ in range(value):
                    self.click("forward")
            elif self.sees(f"{path}={value}"):
                self.click(f"{path}={value}")
            else:
                self.slide(control, None if value == "none" else value)

    def _control(self, path):
        """The lesson's own, if the page has one too."""
        found = self.visible(path)
        return next((each for each in found if self.find("lesson").isAncestorOf(each)), found[0] if found else None)

    def _split(self, path, across, up, threshold):
        tree = analyse(self.document).hypothesis
        normal, middle = np.array([across, up]), tree.cell(tree.node_at(path), FRUIT_PLANE).mean(axis=0)
        scale = normal * FRUIT_PLANE.span**2
        place = middle + scale * (threshold - normal @ middle) / (normal @ scale)
        self.click("line=slanted" if across and up else "line=upright" if across else "line=level")
        self.drag(self.find("plane"), place, *[place + np.array([-up, across]) * 50] * bool(across and up))
