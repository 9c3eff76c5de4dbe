"""Present: one scene at a time on the full screen, worked by a clicker. It never changes the deck."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget
from shiboken6 import isValid

from guiapp.files.formats.deck import Deck, Scene
from guiapp.session.decks.data_changes import data_change
from guiapp.session.document import Document
from guiapp.session.paths import get, put
from guiapp.ui.features.decks.stage import ScenePlayer
from guiapp.ui.features.export.slides import caption_of
from guiapp.ui.features.lessons.cards import Paragraph
from guiapp.ui.pages.advice import without_advice
from guiapp.ui.pages.classify.activity_bar import ActivityBar
from guiapp.ui.pages.layouts import message_of, stepper_of, stops_of, varied_text
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.matrix import Matrix
from guiapp.ui.plots.plane.paint_bar import PaintBar
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import (
    STRETCH,
    Button,
    Label,
    Line,
    Message,
    MouseHint,
    Readout,
    Segments,
    boxed,
    column,
    remeasure,
    row,
)
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.controls import Slider, Switch, Watch
from guiapp.ui.widgets.stepper import Stepper

Key = Qt.Key
_CLICKER = (Key.Key_PageDown, Key.Key_PageUp)
"""These are taken even from the control that has the focus."""
_SAME_DATA = "The data is now the same as in the scene before."


class Presenter(QObject):
    ended = Signal(int)
    """It is sent with the index of the last scene on show."""

    def __init__(self, window: MainWindow, stage: ScenePlayer, deck: Deck, index: int) -> None:
        super().__init__(window)
        self._window, self._stage, self._deck = window, stage, deck
        self.index, self._steps = index, 0
        self._before = theme().name, window.isFullScreen()
        self._bars: dict[PaintBar, str] = {}
        """The tool that each paint bar had in hand before."""
        self._reworded: set[Label] = set()
        self._over = False
        self._divided_for = 0
        """The size of type for which the whole page was last divided, or 0 while panels are enlarged."""
        self._seen: Document | None = None
        """The document that the audience saw last before this scene."""
        self._entered: Document | None = None
        """The document with which the scene came on show. A scene of text alone has none."""
        queued = self._queued
        self._keys: dict[int, Callable[[], object]] = {
            Key.Key_PageDown: queued(self._forward),
            Key.Key_Right: queued(self._forward),
            Key.Key_PageUp: queued(self._back),
            Key.Key_Left: queued(self._back),
            Key.Key_Down: queued(lambda: self._turn(1)),
            Key.Key_Up: queued(lambda: self._turn(-1)),
            Key.Key_Home: queued(lambda: self._turn(0)),
            Key.Key_Escape: self._escape,
            Key.Key_F5: lambda: None,
        }
        self._build()
        window.show_bars(False)
        window.choose_theme("projector")
        if not window.isFullScreen():
            window.toggle_full_screen()
        window.installEventFilter(self)
        QApplication.instance().focusChanged.connect(self._follow_focus)  # type: ignore[union-attr]
        stage.interrupted.connect(self.end)
        self._show(index)
        Watch(self, window.workspace, "page", lambda _: self._prepare_page())
        # The page's words come with its results, in ways that differ from page to page.
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._narrate)
        self._timer.timeout.connect(self._divide_whole_page)
        self._timer.start()

    def _queued(self, act: Callable[[], object]) -> Callable[[], None]:
        return partial(self._stage.when_ready, lambda: self._over or act())

    def _build(self) -> None:
        self.title, self.caption = Line(kind="figure"), Paragraph(kind="caption")
        self.text, self.notice = Paragraph(), Label(kind="strong", wrap=True)
        self._text_box = boxed(row(STRETCH, (self.text, 8), STRETCH, margin=12))
        self._notice_box = boxed(row(8, (self.notice, 1), margin=3), "notice")
        follow_theme(self._size_text)
        self.value, self.narration, self.place = Label(kind="caption", tone="training"), Line(kind="caption"), Readout()
        self.narration.setProperty("tone", "training")
        self._tools = Button(
            "Tools",
            "Show or hide the tools.",
            self._offer_tools,
            kind="link",
            name="show_tools",
        )
        restore = self._keys[Key.Key_Home]
        buttons = [
            Button(text, tip, act, icon=icon, kind="link", name=name, compact=True)
            for text, tip, act, icon, name in (
                ("Restore", "Put the scene back as it is in the deck. (Home)", restore, "undo", "restore_scene"),
                ("Back", "Step back. (Page Up)", self._keys[Key.Key_PageUp], "back", "scene_back"),
                ("Forward", "Step forward. (Page Down)", self._keys[Key.Key_PageDown], "forward", "scene_forward"),
                ("End", "Stop presenting. (Esc)", self.end, "close", "end_presenting"),
            )
        ]
        self._tools_shown = False
        self._top = boxed(row(8, (self.title, 1), self.value, 16, self._tools, *buttons, self.place, margin=6), "bar")
        self._bottom = boxed(row(8, (column(self.narration, self.caption, spacing=2), 1), 8, margin=8))
        self._window.around.insertWidget(0, self._top)
        self._window.around.insertWidget(1, self._notice_box)
        self._window.around.addWidget(self._text_box, 1000)
        self._window.around.addWidget(self._bottom)

    def _size_text(self) -> None:
        """Size a scene of text by the window, since the theme's type suits a page of controls."""
        size = self._window.height() // 22
        self.text.setStyleSheet(f"font-size: {size}px;")
        self.title.setStyleSheet(f"font-size: {round(1.2 * size)}px;" if self.scene.text_only else "")

    @property
    def scene(self) -> Scene:
        return self._deck[self.index]

    def _show(self, index: int, steps: int = 0) -> None:
        if index != self.index and self._entered:
            self._seen = self._window.workspace.document
        self.index, self._steps = index, steps
        scene, caption = self.scene, caption_of(self.scene.caption)
        self._entered = None if scene.text_only else scene.after(steps)
        self.title.setText(scene.title)
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))
        self.text.setText(caption)
        self._text_box.setVisible(scene.text_only)
        self._bottom.setVisible(not scene.text_only)
        self._tools.setVisible(not scene.text_only)
        self.notice.setText(data_change(self._seen, self._entered) if self._seen and self._entered else "")
        self._notice_box.setVisible(bool(self.notice.text()))
        self.place.setText(f"{index + 1} / {len(self._deck)}")
        self._window.page.show()  # A scene of text has hidden it.
        self._stage.show(scene, steps)
        self._prepare_page()
        self._size_text()
        self._window.setFocus()
        self._narrate()

    def _prepare_page(self) -> None:
        """Put the spare controls away, and take the Pan tool so that a stray click paints nothing."""
        if self._over:
            return
        page, self._tools_shown = self._window.page, False
        page.setVisible(not self.scene.text_only)
        for bar in page.findChildren(PaintBar):
            if bar not in self._bars:
                self._bars[bar] = bar.tools.value or "brush"
                bar.tool_chosen.connect(self._tool_picked)
            bar.choose("pan")
        page.enlarger.leave_out(partial(self._spare_widgets, page))

    def _spare_widgets(self, page: Page) -> list[QWidget]:
        return [widget for widget in page.splitter.findChildren(QWidget) if self._is_spare(widget)]

    def _is_spare(self, widget: QWidget) -> bool:
        """Return whether a control or an explanation gives its room to large type and to the scene's caption."""
        enlarged = self._window.page.enlarger.enlarged
        if isinstance(widget, MouseHint):
            return True
        if isinstance(widget, PaintBar | Switch | ActivityBar):
            return not self._tools_shown and (enlarged or isinstance(widget, PaintBar))
        if not (self.scene.caption and enlarged):
            return False
        if widget.objectName() == "classify.choosing.metric":  # The figures name the metric.
            return not self._tools_shown
        if widget.objectName() == "warnings_box":  # A warning that came and went between stops would move the plane.
            return bool(self.scene.vary)
        if isinstance(widget, Stepper):
            return not self._tools_shown and (self.scene.still or self.scene.vary not in ("", widget.objectName()))
        if isinstance(widget, Slider | Button):  # where the scene itself says what Page Down does
            plain = isinstance(widget, Slider) or (widget.text() and widget.property("kind") == "")
            in_group = isinstance(widget.parent(), Segments | Stepper | Matrix)
            return bool(plain and not (in_group or self._tools_shown) and (self.scene.still or self.scene.vary))
        if isinstance(widget, Message):  # a stepper's narration stays
            return not widget.parent().findChildren(Stepper)  # type: ignore[union-attr]
        if isinstance(widget, Label):
            in_panel = widget.parent().property("kind") == "panel"  # type: ignore[union-attr]
            return in_panel and (widget.wordWrap() or widget.property("kind") == "title")
        return False

    def _offer_tools(self) -> None:
        self._tools_shown = not self._tools_shown
        if self._tools_shown:
            self._window.page.enlarger.arrange()
        else:
            self._prepare_page()

    def _tool_picked(self, name: str) -> None:
        if name not in ("", "pan") and not (self._tools_shown or self._over):
            self._offer_tools()

    def _narrate(self) -> None:
        """Give the page's verdict in one line, if it is off the screen, and the value that is varied."""
        page, scene = self._window.page, self.scene
        for body in {each.body for each in page.readouts().messages} - self._reworded:
            self._reworded.add(body)
            body.reword(without_advice)
        message = message_of(page)
        said = message.title.text() if message and is_collapsed(message) else ""
        self.narration.setText(said)
        self.narration.setVisible(bool(said))
        self.value.setText(varied_text(page, scene.vary))

    def _divide_whole_page(self) -> None:
        """Divide the page afresh when Z brings it back, since its old shares were squeezed by the larger type."""
        page = self._window.page
        size = theme().type_size if self.scene.layout.panels and not page.enlarger.enlarged else 0
        if size and size != self._divided_for:
            page.divide_as_usual()
        self._divided_for = size

    def _forward(self) -> None:
        if not self._step(1):
            self._turn(1)

    def _back(self) -> None:
        if not self._step(-1) and self.index:
            self._show(self.index - 1, len(self._deck[self.index - 1].values))

    def _step(self, by: int) -> bool:
        """Take a step within the scene, or return False at either end of it."""
        scene, workspace = self.scene, self._window.workspace
        if scene.text_only:
            return False
        if scene.values:
            if not 0 <= self._steps + by <= len(scene.values):
                return False
            self._steps += by
            value = get(scene.after(self._steps), scene.vary)
            try:  # whatever else has been changed in play stays
                workspace.edit(put(workspace.document, scene.vary, value), "Step")
            except (LookupError, ValueError):
                self._show(self.index, self._steps)
            if self._seen and self.notice.text():  # The notice keeps its room, so that the plots stay in place.
                self.notice.setText(data_change(self._seen, workspace.document) or _SAME_DATA)
            return True
        stepper = None if scene.still else stepper_of(self._window.page)
        if not stepper:
            return False
        stops = stops_of(stepper, scene.document)
        if by > 0:
            ahead = [stop for stop in stops if stop > stepper.step]
        else:
            ahead = [stop for stop in reversed(stops) if stop < stepper.step]
        if ahead:
            stepper.jump(ahead[0])
        return bool(ahead)

    def _turn(self, by: int) -> None:
        if 0 <= self.index + by < len(self._deck):
            self._show(self.index + by)
        elif by > 0:
            self.place.setText("The end. Esc leaves.")

    def _escape(self) -> None:
        if self._window.workspace.history.in_gesture:
            self._window.workspace.cancel()
        else:
            self.end()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and new.window() is self._window:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._over or not isinstance(event, QKeyEvent) or event.key() not in self._keys:
            return False
        typing = isinstance(self._window.focusWidget(), QLineEdit)
        if event.key() not in _CLICKER and (typing or watched is not self._window):
            return False
        event.accept()  # which keeps the key from the stepper's own shortcuts
        if event.type() == QEvent.Type.KeyPress:
            self._keys[event.key()]()
        return True

    def end(self) -> None:
        if self._over:
            return
        self._over, window = True, self._window
        self._timer.stop()
        window.page.show()
        for bar in (self._top, self._notice_box, self._text_box, self._bottom):
            bar.hide()
            bar.deleteLater()
        for page in window.pages.values():
            page.enlarger.leave_out(None)
        for body in filter(isValid, self._reworded):
            body.reword(None)
        for paint_bar, tool in self._bars.items():
            paint_bar.choose(tool)
        window.show_bars(True)
        window.choose_theme(self._before[0])
        remeasure(window)  # What was put away still has the sizes of the large type.
        if window.isFullScreen() != self._before[1]:
            window.toggle_full_screen()
        self.ended.emit(self.index)
        self.deleteLater()
