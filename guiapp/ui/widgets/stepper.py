"""A stepper has the buttons of a media player, and moves any whole number in the document."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from guiapp.ui.widgets.basic import Button, describe, row, shortcut
from guiapp.ui.widgets.controls import SliderTrack, Watch
from guiapp.ui.workspace import Workspace

_MOST_TICKS = 750
"""This many steps play in half a minute. A longer run plays in strides that grow by 1 % each."""

# Each move has a text and keys. Presenters' clickers send Page Up and Page Down.
MOVES = {
    "first": ("First step", ["Home"]),
    "back": ("Step back", ["Left", "PgUp"]),
    "play": ("Play or pause", ["P"]),
    "forward": ("Step forward", ["Right", "PgDown"]),
    "last": ("Last step", ["End"]),
}


class Stepper(QWidget):
    """This steps the value at `path` from 0 to a given count. None in the document means the last step.

    Put it between its message and an edge that stays still. Then a longer message cannot move its buttons.
    """

    jumped = Signal(int)
    """The user has gone to this step or paused at it, and not merely played through it."""

    def __init__(self, workspace: Workspace, path: str, label: str, last_is_none: bool = False) -> None:
        super().__init__()
        self._workspace, self._path, self._label, self._last_is_none = workspace, path, label, last_is_none
        self._count = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.setObjectName(path)
        self.buttons: dict[str, Button] = {}
        acts = {
            "first": lambda: self.jump(0),
            "back": lambda: self.jump(self.step - 1),
            "play": self._toggle,
            "forward": lambda: self.jump(self.step + 1),
            "last": lambda: self.jump(self._count),
        }
        for name, (text, keys) in MOVES.items():
            self.buttons[name] = Button(text, f"{text}. ({keys[0]})", acts[name], icon=name, name=name, compact=True)
            shortcut(self, text, keys, acts[name])
        self.track = SliderTrack(workspace, label)
        describe(self.track, label, "Drag to go to any step.")
        self.track.moved.connect(lambda step: self.jump(step, merge=True))
        self.setLayout(row(*self.buttons.values(), 4, (self.track, 1), spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._expected: int | None = None
        Watch(self, workspace, path, self._show)
        Watch(self, workspace, "data", lambda _: self.pause())
        workspace.interrupted.connect(self.pause)

    @property
    def step(self) -> int:
        step = self._workspace.get(self._path)
        return self._count if step is None else min(int(step), self._count)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_count(self, count: int) -> None:
        self._count = count
        self.track.setMaximum(count)
        self.track.setValue(self.step)

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.buttons["play"].set_icon("play")

    def _show(self, step: int | None) -> None:
        self.track.setValue(self.step)
        if self.step != self._expected:
            self.pause()

    def _go(self, step: int, merge: bool) -> None:
        self._expected = step = min(max(step, 0), self._count)
        value = None if self._last_is_none and step == self._count else step
        self._workspace.set(self._path, value, self._label, merge)

    def jump(self, step: int, merge: bool = False) -> None:
        self.pause()
        self._go(step, merge)
        self.jumped.emit(self.step)

    def _toggle(self) -> None:
        if self.playing:
            self.pause()
            self.jumped.emit(self.step)
        elif self._count:
            self._go(0 if self.step == self._count else self.step + 1, merge=True)
            # Few steps play slowly enough to read, and many take about half a minute.
            self._timer.start(max(40, min(900, 30_000 // self._count)))
            self.buttons["play"].set_icon("pause")

    def _tick(self) -> None:
        stride = 1 + self.step // 100 if self._count > _MOST_TICKS else 1
        self._go(self.step + stride, merge=True)
        if self.step == self._count:
            self.pause()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
