"""Each of these controls is named after a path in the document. It edits that path undoably, and follows it."""

import html
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QSlider, QToolTip, QWidget

from guiapp.model.settings import Setting, settings_of
from guiapp.session.document import Document
from guiapp.session.paths import get, put, setting_at
from guiapp.session.text.phrases import number
from guiapp.session.text.typed_numbers import typed_value
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import Button, Line, More, Readout, Segments, column, describe, row
from guiapp.ui.workspace import Workspace

MOVING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End)


def claims_moving_key(event: QEvent) -> bool:
    """Keep an arrow key for the focused control, though a stepper has it as a shortcut. Call this from `event`."""
    claimed = (
        isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in MOVING_KEYS
    )
    if claimed:
        event.accept()
    return claimed


class Watch(QObject):
    """A watch calls `show` with the value at a path, or of a function of the document, now and when it changes."""

    def __init__(
        self, owner: QObject, workspace: Workspace, what: str | Callable[[Document], Any], show: Callable[[Any], object]
    ) -> None:
        super().__init__(owner)
        self._read, self._show = partial(get, path=what) if isinstance(what, str) else what, show
        self._value: Any = self
        (workspace.part_with(what) if isinstance(what, str) else workspace).changed.connect(self._follow)
        self._follow(workspace.document)

    def _follow(self, document: Document) -> None:
        try:
            value = self._read(document)
        except LookupError:  # The path names a setting of a learner that is no longer chosen.
            return
        if value is not self._value and value != self._value:
            self._value = value
            self._show(value)

    def show_again(self) -> None:
        """Show the value once more, because something else has changed the widget."""
        if self._value is not self:
            self._show(self._value)


def shown_when(widget: QWidget, workspace: Workspace, applies: Callable[[Document], bool]) -> QWidget:
    """Hide a widget whenever it does not apply, and return it."""

    def show(shown: bool) -> None:
        if widget.parent() or not shown:  # Showing a widget that has no parent yet would open a window.
            widget.setVisible(shown)

    Watch(widget, workspace, applies, show)
    return widget


class SliderTrack(QSlider):
    """This slider jumps to a click. A drag is one undo entry, and so is a run of key presses."""

    moved = Signal(int)
    """This is sent only when the user moves the handle."""

    def __init__(self, workspace: Workspace, label: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._workspace, self._label = workspace, label
        self._dragging = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.actionTriggered.connect(lambda: self.moved.emit(self.sliderPosition()))
        workspace.interrupted.connect(self._let_go)

    def _let_go(self) -> None:
        self._dragging = False

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the column must not change a setting.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._workspace.begin(self._label)
            self._dragging = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            handle = 2 * theme().scaled(7)
            share = (event.position().x() - handle / 2) / max(self.width() - handle, 1)
            position = round(min(max(share, 0), 1) * self.maximum())
            if position != self.value():
                self.setValue(position)
                self.moved.emit(position)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = False
            self._workspace.commit()


def value_text(setting: Setting, value: float | None) -> str:
    if value is None:
        return setting.none
    if setting.percent:
        return f"{number(100 * value)}\u00a0%"
    return f"{value:,}" if isinstance(value, int) else number(value)


def value_from(text: str, setting: Setting) -> float | None:
    """Read what the user has typed beside a slider, or raise a ValueError that says what to type."""
    text = text.strip()
    if setting.none and text.casefold() == setting.none.casefold():
        return None
    with suppress(ValueError):
        return typed_value(f"{text}%" if setting.percent and "%" not in text else text, setting)
    low, high = (value_text(setting, end) for end in (setting.low, setting.high))
    kind = "whole number" if setting.whole else "number"
    advice = f"Type a {kind} of at least {low}." if setting.open_ended else f"Type a {kind} from {low} to {high}."
    if setting.none:
        advice += f" You can also type “{setting.none}”."
    raise ValueError(advice)


class ValueEntry(QLineEdit):
    """This box covers a slider's value while one is typed. Enter or a click elsewhere takes it, and Esc drops it."""

    def __init__(self, slider: "Slider") -> None:
        super().__init__(slider.readout.text(), slider, maxLength=40, alignment=Qt.AlignmentFlag.AlignRight)
        self._slider, self._first = slider, self.text()
        self.setObjectName("typed_value")
        describe(self, slider.setting.label)
        width = max(slider.width() // 2, slider.readout.width() + 12)
        self.setGeometry(slider.width() - width, 0, width, self.sizeHint().height())
        self.selectAll()
        self.show()
        self.setFocus()

    def _take(self) -> bool:
        try:
            if self.text() != self._first:
                self._slider.set_typed(value_from(self.text(), self._slider.setting))
        except ValueError as error:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), f"<qt>{html.escape(str(error))}</qt>")
            self._slider.workspace.said.emit(str(error))
            return False
        self._first = self.text()
        return True

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                if event.key() == Qt.Key.Key_Escape:
                    self.setText(self._first)
                if self._take():
                    self._slider.track.setFocus()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._take()
            self.hide()
            self.deleteLater()


class Slider(QWidget):
    """A slider shows a declared number's label, value and track. A click on the value, or Enter, lets it be typed."""

    def __init__(self, workspace: Workspace, path: str, setting: Setting | None = None) -> None:
        super().__init__()
        self.workspace, self._path, self._typed = workspace, path, list[float | None]()
        self.setting = setting = setting or setting_at(workspace.document, path)
        self.stops = setting.stops()
        self.track, self.readout = SliderTrack(workspace, setting.label), Readout()
        self.track.setMaximum(len(self.stops) - 1)
        self.track.setPageStep(max(1, len(self.stops) // 10))
        self.track.moved.connect(self._set)
        self.readout.setCursor(Qt.CursorShape.IBeamCursor)
        self.setObjectName(path)
        self.setLayout(column(row((Line(setting.label), 1), self.readout), self.track, spacing=1))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for widget in (self, self.track):
            describe(widget, setting.label, setting.tip)
        if setting.counts_features:
            Watch(self, workspace, lambda each: (get(each, path), each.features_offered(path)), self._show_count)
        else:
            Watch(self, workspace, path, self._show)

    def set_range(self, setting: Setting) -> None:
        """Take the ends and the stops of another setting, for a number whose useful range follows the data."""
        if setting != self.setting:
            self.setting, self.stops = setting, setting.stops()
            self.track.setMaximum(len(self.stops) - 1)
            self._show(get(self.workspace.document, self._path))

    def _show_count(self, state: tuple[int | None, int]) -> None:
        """Show a number of features, with stops up to the number that there are."""
        count, features = state
        self.stops = [stop for stop in self.setting.stops() if stop is None or stop < features]
        self.track.setMaximum(len(self.stops) - 1)
        self._show(count if count and count < features else None)

    def _set(self, index: int) -> None:
        value = self._typed.pop() if self._typed else self.stops[index]
        self.workspace.set(self._path, value, self.setting.label, merge=True)

    def set_typed(self, value: float | None) -> None:
        """Set a value that may lie between the stops. The track announces it as it would a drag."""
        put(self.workspace.document, self._path, value)  # The document may refuse it, with a ValueError.
        self._typed = [value]
        self.workspace.begin(self.setting.label)
        self.track.moved.emit(self.track.value())
        self.workspace.commit()

    def values_ahead(self, most: int) -> tuple[float | None, ...]:
        """Return a few of the stops beyond the present one, up to the last."""
        ahead = self.stops[self.track.value() + 1 :]
        stride = len(ahead) // (most + 1) + 1
        return tuple(reversed(ahead[::-stride]))  # Counting from the end keeps the last stop.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_value = self.readout.geometry().adjusted(-20, 0, 0, 0).contains(event.position().toPoint())
        if on_value and event.button() == Qt.MouseButton.LeftButton:
            ValueEntry(self)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            ValueEntry(self)
        else:
            event.ignore()

    def _show(self, value: float | None) -> None:
        numbers = [stop for stop in self.stops if stop is not None]
        self.track.setValue(len(numbers) if value is None else min(bisect_left(numbers, value), len(numbers) - 1))
        self.readout.setText(value_text(self.setting, value))


class Combo(QComboBox):
    """This drop-down list of (value, text) pairs is as narrow as its column needs."""

    def __init__(self, name: str, tip: str, choices: Sequence[tuple[Any, str]] = ()) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for value, text in choices:
            self.addItem(text, value)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self.findData(value))

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Dropdown(Combo):
    """This shows a declared choice as a list."""

    def __init__(self, workspace: Workspace, path: str, setting: Setting | None = None) -> None:
        setting = setting or setting_at(workspace.document, path)
        super().__init__(setting.label, setting.tip, setting.choices)
        self.setObjectName(path)
        self.activated.connect(lambda: workspace.set(path, self.currentData(), setting.label))
        Watch(self, workspace, path, self.show_value)


class Switch(Segments):
    """This shows a declared choice as buttons. `tips` gives a choice a tooltip of its own."""

    def __init__(self, workspace: Workspace, path: str, columns: int = 0, tips: dict[str, str] | None = None) -> None:
        setting = setting_at(workspace.document, path)
        buttons = {
            value: Button(text, (tips or {}).get(value, setting.tip), name=f"{path}={value}")
            for value, text in setting.choices
        }
        super().__init__(buttons, columns)
        self.setObjectName(path)
        self.chosen.connect(lambda value: workspace.set(path, value, setting.label))
        Watch(self, workspace, path, self.show_value)


class Check(QCheckBox):
    def __init__(self, workspace: Workspace, path: str, text: str, tip: str) -> None:
        super().__init__(text)
        self.setObjectName(path)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, text, tip)
        self.clicked.connect(lambda checked: workspace.set(path, checked, text))
        Watch(self, workspace, path, self.setChecked)


def control(workspace: Workspace, path: str) -> QWidget:
    """Return the usual control for the declared setting at a path."""
    setting = setting_at(workspace.document, path)
    if setting.switch:
        return Check(workspace, path, setting.label, setting.tip)
    if not (choices := setting.choices):
        return Slider(workspace, path)
    return Switch(workspace, path) if sum(len(text) + 4 for _, text in choices) <= 32 else Dropdown(workspace, path)


def form(workspace: Workspace, path: str, leave_out: Sequence[str] = ()) -> list[QWidget]:
    """Return a control for each declared setting of the record at a path, with the rare ones folded under More."""
    settings = settings_of(workspace.get(path).__class__)
    controls = [
        (control(workspace, f"{path}.{name}"), settings[name].rare) for name in settings if name not in leave_out
    ]
    folded = [widget for widget, rare in controls if rare]
    return [widget for widget, rare in controls if not rare] + ([More(*folded)] if folded else [])
