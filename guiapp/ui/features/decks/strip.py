"""The strip of thumbnails under the page."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QBuffer, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QKeyEvent, QMouseEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from guiapp.session.text.phrases import one_line
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import describe
from guiapp.ui.widgets.controls import claims_moving_key

_THUMBNAIL = QSize(112, 54)


def thumbnail_of(picture: QImage) -> bytes:
    buffer = QBuffer()
    mode = Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
    picture.scaled(_THUMBNAIL * 2, *mode).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class Thumbnails(QListWidget):
    picked = Signal(int)
    moved = Signal(int, int)
    """It is sent with the scene's old place and its new one."""
    deleted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("scenes")
        describe(self, "Scenes", "Click a scene to show it, double-click to rename it, and drag it to move it.")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setWrapping(False)
        self.setMovement(QListWidget.Movement.Static)
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setIconSize(_THUMBNAIL)
        self._held = -1
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        self.setGridSize(QSize(theme().scaled(138), _THUMBNAIL.height() + theme().scaled(22)))
        self.setFixedHeight(self.gridSize().height() + 10)

    def show_scenes(self, scenes: Sequence[tuple[str, bytes]], current: int) -> None:
        while self.count() > len(scenes):
            self.takeItem(self.count() - 1)
        for index, (title, thumbnail) in enumerate(scenes):
            item = self.item(index) if index < self.count() else QListWidgetItem(self)
            picture, icon = QPixmap(), QIcon()
            if not picture.loadFromData(thumbnail, "PNG"):
                picture = QPixmap(_THUMBNAIL)
                picture.fill(theme().colour("inset"))
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
                icon.addPixmap(picture, mode)
            item.setIcon(icon)
            item.setText(f"{index + 1}. {one_line(title)}")
        self.setCurrentRow(current)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._held = self.indexAt(event.position().toPoint()).row()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Let the selection follow a drag, to show where the scene will go."""
        if self._held >= 0 and event.buttons():
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            place = (event.position().x() + self.horizontalOffset()) // self.gridSize().width()
            self.setCurrentRow(min(max(int(place), 0), self.count() - 1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, -1
        self.viewport().unsetCursor()
        self.setState(QListWidget.State.NoState)
        if held == self.currentRow() >= 0:
            self.picked.emit(held)
        elif held >= 0:
            self.moved.emit(held, self.currentRow())

    def event(self, event: Any) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Delete:
            event.accept()  # or the plane's selected points would go
            if event.type() == event.Type.KeyPress:
                self.deleted.emit()
            return True
        return claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentRow()
        super().keyPressEvent(event)
        if self.currentRow() != before:
            self.picked.emit(self.currentRow())
