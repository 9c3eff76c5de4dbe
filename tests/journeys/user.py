"""Works the window as a person does: by mouse and key events on what is visible."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QEnterEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QWidget

from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.data.usage import Usage
from guiapp.session.paths import put
from guiapp.ui.jobs.runner import workers
from guiapp.ui.widgets.learner_list import LearnerList
from guiapp.ui.widgets.repaints import Repaints

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
NO_BUTTON = Qt.MouseButton.NoButton


def settle(timeout=120):
    """Wait until all background work has been shown."""
    deadline = time.monotonic() + timeout
    QApplication.processEvents()
    while workers().running:
        assert time.monotonic() < deadline, "background work did not finish"
        time.sleep(0.001)
        QApplication.processEvents()
    for _ in range(8):  # a change of size climbs one parent a pass
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QApplication.processEvents()


def catch_up(window):
    """Views beside the plane trail a drag by a moment. Let that moment pass, however quick the machine is."""
    for repaints in window.findChildren(Repaints):
        repaints.release()


def send_mouse(widget, kind, pixel, button=NO_BUTTON, held=NO_BUTTON):
    target = widget.viewport() if hasattr(widget, "viewport") else widget
    event = QMouseEvent(kind, pixel, target.mapToGlobal(pixel), button, held, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(target, event)


def pixel_of(canvas, place):
    return QPointF(*canvas.projection.pixels(np.array(place, dtype=float)))


class User:
    def __init__(self, window):
        self.window = window

    @property
    def document(self):
        """The work, without the record of what has been seen, which Undo leaves as it is."""
        document = self.window.workspace.document
        if getattr(self, "_latest", None) is not document:
            self._latest, self._work = document, put(document, "usage", Usage())
        return self._work

    @property
    def page(self):
        return self.window.page

    def start_from(self, document):
        self.window.workspace.load(document)
        settle()

    def find(self, name):
        """The one visible widget with this object name."""
        found = [widget for widget in self.window.findChildren(QWidget, name) if widget.isVisible()]
        assert len(found) == 1, f"{len(found)} visible widgets are called {name}"
        return found[0]

    def sees(self, name):
        return any(widget.isVisible() for widget in self.window.findChildren(QWidget, name))

    def text(self, within=None):
        """All the visible labels."""
        labels = (within or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible()).replace("\u00a0", " ")

    def click(self, target):
        if isinstance(target, str) and target.startswith("learner="):
            (learners,) = (each for each in self.window.findChildren(LearnerList) if each.isVisible())
            self.choose(learners, target.removeprefix("learner="))
            return
        if isinstance(target, str) and target.startswith("classify.activity=") and not self.sees(target):
            self.choose_mode(target.removeprefix("classify.activity="))
            return
        widget = self.find(target) if isinstance(target, str) else target
        assert widget.isVisible() and widget.isEnabled()
        place = QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center()
        QTest.mouseClick(widget, LEFT, pos=place)
        settle()

    def choose_mode(self, value):
        """Go to an activity that has no button of its own: click its group, then pick it from the list."""
        group = next(each.group for each in ACTIVITIES.values() if each.value == value)
        button = self.page.activity_bar.buttons[group]
        if not button.isChecked():
            self.click(button)
        self.choose("activity_mode", value)

    def enter(self, widget):
        """Bring the pointer onto a widget."""
        centre = QPointF(widget.rect().center())
        QApplication.sendEvent(widget, QEnterEvent(centre, centre, widget.mapToGlobal(centre)))

    def unfold(self):
        """Open every More."""
        for button in self.window.findChildren(QWidget, "more"):
            if button.isVisible() and "More" in button.text():
                self.click(button)

    def keys(self, *keys, on=None):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = on or QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            settle()

    def choose(self, target, value):
        """Pick from a drop-down list."""
        combo = self.find(target) if isinstance(target, str) else target
        index = combo.findData(value)
        assert index >= 0, f"{value!r} is not offered"
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(index, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.window.activateWindow()
        settle()

    def slide(self, target, value):
        """Drag a slider to one of its stops."""
        slider = self.find(target) if isinstance(target, str) else target
        track = slider.track
        ends = [
            7 + index / track.maximum() * (track.width() - 14) for index in (track.value(), slider.stops.index(value))
        ]
        self.drag_pixels(track, [QPointF(x, track.height() / 2) for x in ends])

    def drag_pixels(self, widget, pixels, button=LEFT, release=True):
        send_mouse(widget, QEvent.Type.MouseButtonPress, pixels[0], button, button)
        for pixel in pixels[1:]:
            send_mouse(widget, QEvent.Type.MouseMove, pixel, held=button)
            QApplication.processEvents()
        if release:
            send_mouse(widget, QEvent.Type.MouseButtonRelease, pixels[-1], button)
        settle()
        if release:
            catch_up(self.window)

    def drag(self, canvas, *places, button=LEFT, release=True):
        """Through places in data units. With one place it is a click."""
        self.drag_pixels(canvas, [pixel_of(canvas, place) for place in places], button, release)

    def move(self, canvas, place, held=NO_BUTTON):
        send_mouse(canvas, QEvent.Type.MouseMove, pixel_of(canvas, place), held=held)
        settle()

    def release(self, canvas, place, button=LEFT):
        send_mouse(canvas, QEvent.Type.MouseButtonRelease, pixel_of(canvas, place), button)
        settle()

    def wheel(self, widget, pixel, notches):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        modifiers, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        turn = QPoint(0, 120 * notches)
        QApplication.sendEvent(
            target, QWheelEvent(pixel, target.mapToGlobal(pixel), QPoint(), turn, NO_BUTTON, modifiers, phase, False)
        )
        settle()
