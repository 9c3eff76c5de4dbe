"""A list of lessons to tick, each under its track."""

from collections.abc import Collection, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from guiapp.lessons.catalogue.library import track_of
from guiapp.lessons.definition.lesson import Lesson


class LessonTicks(QTreeWidget):
    def __init__(self, lessons: Iterable[Lesson], name: str, headings: Sequence[str]) -> None:
        super().__init__()
        self.lessons = list(lessons)
        self.setObjectName("topic_list")
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setStyleSheet("QTreeView::item { padding: 2px 4px; }")
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.rows = self._list_lessons()
        self.tick(())

    def _list_lessons(self) -> dict[str, QTreeWidgetItem]:
        """Fill the list, and return the lessons' items by id."""
        tracks: dict[str, QTreeWidgetItem] = {}
        items = {}
        for lesson in self.lessons:
            title = track_of(lesson).title
            if title not in tracks:
                tracks[title] = track = QTreeWidgetItem(self, [title])
                track.setFlags(track.flags() | Qt.ItemFlag.ItemIsAutoTristate)
                track.setExpanded(True)
                font = track.font(0)
                font.setBold(True)
                track.setFont(0, font)
            items[lesson.id] = QTreeWidgetItem(tracks[title], [lesson.title])
        return items

    def tick(self, lesson_ids: Collection[str]) -> None:
        """Tick these lessons and no others."""
        for key, item in self.rows.items():
            item.setCheckState(0, Qt.CheckState.Checked if key in lesson_ids else Qt.CheckState.Unchecked)
        if ticked := self.ticked():
            self.setCurrentItem(self.rows[ticked[0].id])

    def ticked(self) -> list[Lesson]:
        return [each for each in self.lessons if self.rows[each.id].checkState(0) == Qt.CheckState.Checked]
