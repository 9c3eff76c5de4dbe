"""These small building blocks have the window's look. All text in them is plain text."""

import html
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cmp_to_key
from types import MappingProxyType

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QFontMetricsF,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QFrame,
    QGridLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QWidget,
)

from guiapp.ui.icons import icon
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.glossary import terms_in

STRETCH = None
"""In `row` or `column`, this is space that takes up the slack."""

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
"""A part is a widget or a layout, perhaps with a stretch factor. It may also be a gap in pixels, or STRETCH."""


def _line(direction: QBoxLayout.Direction, parts: Sequence[Part], spacing: int, margin: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _line(QBoxLayout.Direction.LeftToRight, parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _line(QBoxLayout.Direction.TopToBottom, parts, spacing, margin)


def boxed(layout: QLayout, kind: str = "") -> QFrame:
    """Return a widget that holds a layout. Its kind is "panel", "inset", "notice" or, for no background, ""."""
    frame = QFrame()
    frame.setProperty("kind", kind or "clear")
    frame.setLayout(layout)
    return frame


def panel(*parts: Part, spacing: int = 6) -> QFrame:
    return boxed(column(*parts, spacing=spacing, margin=10), "panel")


def remeasure(newcomer: QWidget) -> None:
    """Forget the sizes that a widget worked out before it had the window's style. They would widen the window."""
    for layout in newcomer.findChildren(QLayout):
        layout.invalidate()
    for widget in reversed(newcomer.findChildren(QWidget)):
        widget.updateGeometry()


def _compare_places(first: QWidget, second: QWidget) -> int:
    one, other = first.geometry(), second.geometry()
    side_by_side = one.top() <= other.bottom() and other.top() <= one.bottom()
    return one.left() - other.left() if side_by_side else one.top() - other.top()


def in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    """Yield the visible widgets within this one, down the rows and along each."""
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = (child for child in children if child.isVisible() and not child.isWindow())
    for child in sorted(shown, key=cmp_to_key(_compare_places)):
        yield child
        if isinstance(child, QScrollArea) or not isinstance(child, QAbstractScrollArea):
            yield from in_reading_order(child)


def native_keys(text: str) -> str:
    """Spell each shortcut in a text as this system does. For example, Ctrl+S is ⌘S on macOS."""

    def spelt(modifiers: re.Match[str]) -> str:
        return QKeySequence(f"{modifiers[0]}A").toString(QKeySequence.SequenceFormat.NativeText).removesuffix("A")

    return re.sub(r"\b((Ctrl|Alt|Shift)\+)+", spelt, text)


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """Give a control its accessible name and its tooltip."""
    tip = native_keys(tip)
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    look_up = "<br><i>Right-click or F1 for the glossary.</i>" if tip and terms_in(name) else ""
    widget.setToolTip(f"<qt>{html.escape(tip)}{look_up}</qt>" if tip else "")


def shortcut(
    owner: QWidget, text: str, keys: Sequence[str | QKeySequence.StandardKey], act: Callable[[], object]
) -> QAction:
    """Add keys that work while the owner is visible. They appear on the shortcut sheet."""
    action = QAction(text, owner)
    action.setData(text)  # The shortcut sheet reads this, since a menu's text may change.
    # A key that is listed twice would count as ambiguous and do nothing.
    distinct = {QKeySequence(key).toString(): QKeySequence(key) for key in keys}
    action.setShortcuts([sequence for sequence in distinct.values() if not sequence.isEmpty()])
    action.triggered.connect(lambda: act())
    owner.addAction(action)
    return action


class Label(QLabel):
    """A label's kind is "heading", "muted", "small", "strong", "title" or "figure". Its tone is a colour role."""

    _whole_text = ""
    _reworded: Callable[[str], str] | None = None

    def __init__(self, text: str = "", kind: str = "", tone: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        if tone:
            self.setProperty("tone", tone)
        if wrap:
            self.setWordWrap(True)
        self.setText(text.upper() if kind == "heading" else text)

    def setText(self, text: str) -> None:
        self._whole_text = text
        self._show(self._reworded(text) if self._reworded else text)

    def reword(self, reworded: Callable[[str], str] | None) -> None:
        """Pass this text and every later one through a function. With None, they are shown as they are given."""
        self._reworded = reworded
        self.setText(self._whole_text)

    def clear(self) -> None:
        self.setText("")

    def _show(self, text: str) -> None:
        super().setText(text)


class MouseHint(Label):
    """This label says what the mouse can do. It is put away while a deck is presented."""

    def __init__(self, text: str, wrap: bool = False) -> None:
        super().__init__(text, "small", wrap=wrap)


class Line(Label):
    """This line takes the room that it is given, and ends in … if that is too little. Changing it moves nothing."""

    _text = ""
    least_scale = 1.0
    """The type may shrink to this scale before the text is cut."""
    shorter: Mapping[str, str] = MappingProxyType({})
    """A text that has too little room is written in its shorter form, if it has one here."""

    def __init__(self, text: str = "", kind: str = "", tone: str = "") -> None:
        super().__init__(text, kind, tone)
        QLabel.setText(self, " ")  # This gives it the height of a line.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def _show(self, text: str) -> None:
        # QLabel's own method would have the whole window laid out again.
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        least = round(self.font().pixelSize() * self.least_scale)
        for wording in dict.fromkeys((self._text, self.shorter.get(self._text, self._text))):
            font = self.font()
            while font.pixelSize() > least > 0 and QFontMetricsF(font).horizontalAdvance(wording) > self.width():
                font.setPixelSize(font.pixelSize() - 1)
            text = QFontMetricsF(font).elidedText(wording, Qt.TextElideMode.ElideRight, self.width())
            if text == wording:
                break
        if text != self._text and len(text) < 5:  # A stub such as "TR…" tells nothing.
            text = ""
        if (tip := "" if text == self._text else f"<qt>{html.escape(self._text)}</qt>") != self.toolTip():
            self.setToolTip(tip)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.rect(), self.alignment(), text)


class Readout(Line):
    """This muted line is as wide as its text. Its neighbours move only when that width changes."""

    def __init__(self) -> None:
        super().__init__(kind="muted")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        follow_theme(self._fit)

    def _show(self, text: str) -> None:
        super()._show(text)
        self._fit()

    def _fit(self) -> None:
        self.setFixedWidth(math.ceil(QFontMetricsF(theme().font()).horizontalAdvance(self.text())) + 1)


class Button(QPushButton):
    """A `compact` button shows only its icon, and its text is its accessible name."""

    def __init__(
        self,
        text: str,
        tip: str,
        act: Callable[[], object] | None = None,
        *,
        icon: str = "",
        kind: str = "",
        name: str = "",
        compact: bool = False,
    ) -> None:
        super().__init__()
        self._icon = icon
        self.setObjectName(name)
        self.setProperty("kind", kind)
        # Only the keyboard gives a button the focus, so a click leaves no ring and no stolen keys.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        describe(self, text, tip)
        if not compact:
            self.set_text(text)
        if act:
            self.clicked.connect(lambda: act())
        if icon:
            follow_theme(self._restyle)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if isinstance(self.window().focusWidget(), QSlider):  # Otherwise the arrow keys would go on moving it.
            self.window().setFocus()
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def set_text(self, text: str) -> None:
        self.setText(text.replace("&", "&&"))
        self.setAccessibleName(text)

    def set_icon(self, name: str) -> None:
        """Replace the icon that the button was made with."""
        self._icon = name
        self._restyle()

    def _restyle(self) -> None:
        self.setIcon(icon(self._icon, theme()))
        self.setIconSize(QSize(theme().scaled(16), theme().scaled(16)))


class Segments(QWidget):
    """This is a group of buttons, of which one is down."""

    chosen = Signal(str)

    def __init__(self, buttons: dict[str, Button], columns: int = 0) -> None:
        super().__init__()
        self.buttons = buttons
        self.value = ""
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for index, (value, button) in enumerate(buttons.items()):
            button.setCheckable(True)
            button.clicked.connect(lambda _=False, value=value: self.choose(value))
            grid.addWidget(button, *divmod(index, columns or len(buttons)))

    def choose(self, value: str) -> None:
        self.show_value(value)
        self.chosen.emit(value)

    def show_value(self, value: str) -> None:
        self.value = value
        for each, button in self.buttons.items():
            button.setChecked(each == value)


class Figure(QWidget):
    """This shows a large number under its caption."""

    def __init__(self, caption: str, tip: str, tone: str = "") -> None:
        super().__init__()
        self.caption, self.value = Line(caption, "small"), Line("–", "figure", tone)
        self.caption.least_scale, self.value.least_scale = 0.8, 0.4  # A number that is cut would be untrue.
        self.setLayout(column(self.caption, self.value, spacing=0))
        describe(self, caption, tip)


class Message(QFrame):
    """This grey box shows a bold line and a sentence or two. It keeps room for `lines`, so that little jumps."""

    def __init__(self, lines: int = 2) -> None:
        super().__init__()
        self.setProperty("kind", "inset")
        self._lines = lines
        self.title, self.body = Line("", "strong"), Label(wrap=True)
        self.body.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.title, self.body, spacing=2, margin=8))
        follow_theme(self._make_room)

    def say(self, title: str, body: str) -> None:
        self.title.setText(title)
        self.body.setText(body)
        self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        if is_collapsed(self):  # With no width it would ask for a great height, which a splitter would keep.
            return
        # A splitter takes no notice of wrapped text, only of minimum heights.
        room = QRect(0, 0, max(self.width() - 16, 150), 10_000)
        needed = self.body.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, self.body.text()).height()
        self.body.setMinimumHeight(max(needed if self.isVisible() else 0, theme().scaled(14.5 * self._lines)))


class Sidebar(QFrame):
    """The left column has a fixed width, and scrolls if the window is too short for it."""

    def __init__(self, *parts: Part, width: int = 236) -> None:
        super().__init__()
        self.setProperty("kind", "panel")
        self._width = width
        self.scroller = QScrollArea()
        self.scroller.setWidgetResizable(True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        contents = boxed(column(*parts, spacing=4, margin=8))
        # The contents are never wider than the column.
        contents.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.scroller.setWidget(contents)
        self.setLayout(column(self.scroller, margin=2))
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        self.setFixedWidth(theme().scaled(self._width * 0.8) + round(self._width * 0.2))


class More(QWidget):
    """This folds rare settings away. With a heading it is that heading's row, and the caller places `body`."""

    def __init__(self, *parts: Part, heading: str = "") -> None:
        super().__init__()
        self.body = boxed(column(*parts, spacing=5))
        self.body.hide()
        self.button = Button("More ▸", "Show or hide the rarer settings.", self._toggle, kind="link", name="more")
        if heading:
            self.setLayout(row(Label(heading, "heading"), STRETCH, self.button))
        else:
            self.setLayout(column(row(STRETCH, self.button), self.body, spacing=2))

    def _toggle(self) -> None:
        self.body.setVisible(self.body.isHidden())
        self.button.set_text("More ▸" if self.body.isHidden() else "Less ▴")
