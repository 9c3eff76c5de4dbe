"""The tour rings each main part of the first scene in turn, and says what it is. The controls stay live."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from guiapp.session.document import first_scene
from guiapp.ui.features.lessons.step_overlay import StepOverlay
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, column, row

_GAP = 12


class TourStop(NamedTuple):
    parts: tuple[str, ...]
    """One ring goes round these parts of the window, which are named as in a lesson file."""
    title: str
    text: str


STOPS = (
    TourStop(
        ("plane",),
        "The examples",
        "Each + is a sweet fruit, and each − is not. The learner says + on orange and − on violet. "
        "Drag on the plane to paint more.",
    ),
    TourStop(
        ("figure=training", "figure=true"),
        "Three errors",
        "Training error is on the points that the learner saw. Validation error is on the ringed points, which it "
        "did not see. True error is on all possible fruit.",
    ),
    TourStop(
        ("diagram",),
        "The tree",
        "Each box asks a question, and yes goes left. “90+ 120−” means that 90 + and 120 − training points reach "
        "that box.",
    ),
    TourStop(
        ("zoom_in", "whole_tree"),
        "Reading a large tree",
        "These buttons zoom in, zoom out, and fit the whole tree in. Zoom in to read the lower boxes.",
    ),
    TourStop(
        ("classify.learner.max_depth",),
        "Maximum depth",
        "This limits the questions in a row. Drag it to 5: the training error rises, but the true error falls. "
        "The deep tree was overfitting.",
    ),
    TourStop(
        ("classify.learner.max_accuracy",),
        "Maximum accuracy",
        "A box is not split again once this share of its points are of one class. At 80 %, “6+ 35−” becomes a "
        "leaf, because 35 of 41 is 85 %.",
    ),
    TourStop(
        ("classify.activity",),
        "The tree's buttons",
        "Fit shows the finished tree. Grow builds it one split at a time. Prune cuts it back. "
        "Evaluate measures it, and helps you to choose its size.",
    ),
    TourStop(
        ("lessons",),
        "Where to go next",
        "Lessons teach each idea and let you practise it. Right-click any term for the glossary.",
    ),
)


class Bubble(QFrame):
    """This box holds one stop's words, and floats over the window."""

    moved_on = Signal(int)
    """This carries 1 for the next stop, and −1 for the one before."""
    left = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.setObjectName("tour_bubble")
        self.setProperty("kind", "panel")
        self.setStyleSheet(f"#tour_bubble {{ border: 2px solid {theme().colours['accent']}; }}")
        self._title, self._text, self._count = Label(kind="title"), Label(wrap=True), Label(kind="small")
        tip = "Go back to your own work. (Esc)"
        leave = Button("End the tour", tip, self.left.emit, kind="link", name="end_tour")
        self._back = Button("Back", "Go to the stop before.", lambda: self.moved_on.emit(-1), name="tour_back")
        self._next = Button("Next", "Go on. (Enter)", lambda: self.moved_on.emit(1), kind="primary", name="tour_next")
        head = row(self._title, STRETCH, self._count)
        self.setLayout(column(head, self._text, row(leave, STRETCH, self._back, self._next), margin=12))

    def show_stop(self, index: int) -> None:
        self._title.setText(STOPS[index].title)
        self._text.setText(STOPS[index].text)
        self._count.setText(f"{index + 1} of {len(STOPS)}")
        self._back.setEnabled(index > 0)
        self._next.set_text("Finish" if index + 1 == len(STOPS) else "Next")
        self.show()
        self._next.setFocus()

    def stand_beside(self, target: QRect, room: QRect) -> None:
        """Move to the first side of the target where the bubble fits in the room, or else to the room's middle."""
        width = theme().scaled(320)
        self.resize(width, self.heightForWidth(width))
        place = self.rect()
        x = max(min(target.left(), room.right() - place.width()), room.left())
        y = max(min(target.top(), room.bottom() - place.height()), room.top())
        corners = (
            QPoint(x, target.bottom() + _GAP),
            QPoint(target.right() + _GAP, y),
            QPoint(target.left() - _GAP - place.width(), y),
        )
        fitting = [corner for corner in corners if room.contains(place.translated(corner))]
        self.move(fitting[0] if fitting and not target.isEmpty() else room.center() - place.center())
        self.raise_()

    def event(self, event: QEvent) -> bool:
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:  # The window has its own use for Esc.
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (focused if isinstance(focused := self.focusWidget(), Button) else self._next).click()
        elif event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)


class Tour(QObject):
    left = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._index = window, 0
        self._overlay, self._bubble = StepOverlay(window), Bubble(window)
        self._bubble.left.connect(self.left)
        self._bubble.moved_on.connect(lambda steps: self._go(self._index + steps))
        self._timer = QTimer(self, interval=120)  # The window may be resized, and the page may be laid out again.
        self._timer.timeout.connect(self._place)
        self._timer.start()
        self._go(0)

    def close(self) -> None:
        self._timer.stop()
        self._overlay.close()
        self._bubble.hide()
        self._bubble.deleteLater()
        self.deleteLater()

    def _go(self, index: int) -> None:
        if index == len(STOPS):
            self.left.emit()
            return
        self._index = index
        self._window.workspace.load(first_scene())  # The words quote its numbers, whatever was tried at the last stop.
        self._window.page.enlarger.choose()
        self._overlay.show_ring(STOPS[index].parts)
        self._bubble.show_stop(index)
        self._place()

    def _place(self) -> None:
        room = self._window.rect().adjusted(_GAP, _GAP, -_GAP, -_GAP)
        self._bubble.stand_beside(self._overlay.area_of(STOPS[self._index].parts), room)
