"""Asks which lessons to practise, and shows how each has gone."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from guiapp.files.problems import FileProblem
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.drawing import closing_step
from guiapp.lessons.practice import Topic, load_topics, save_topics, weak_lessons
from guiapp.ui.features.lessons.lesson_ticks import LessonTicks
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, column, row
from guiapp.ui.widgets.dialogs import tell_problem

_ABOUT = (
    "Tick one lesson or several. You get their closing questions on new data, with worked solutions, and those that "
    "you miss come up more often. Nothing here is marked or handed in."
)


class PracticePicker(QDialog):
    chosen = Signal(list)
    """This carries the lessons that were ticked."""
    forgotten = Signal()

    def __init__(self, parent: QWidget, lessons: Iterable[Lesson], ticked: Collection[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Practice")
        self.setObjectName("practice_picker")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lessons = [lesson for lesson in lessons if closing_step(lesson)]
        self.list = LessonTicks(self._lessons, "Lessons to practise", ["Lesson", "Latest answers", ""])
        self.items = self.list.rows
        self._start = Button("Practise", "Start on the ticked lessons.", self._choose, kind="primary", name="practise")
        self._start.setDefault(True)
        self._weak = Button("Weak topics", "Tick only your weak topics.", self._tick_weak, name="tick_weak")
        every = Button("All", "Tick every lesson.", lambda: self._tick(self.items), name="tick_all")
        none = Button("None", "Tick no lesson.", lambda: self._tick(()), name="tick_none")
        tip = "The answers are kept on this computer, under no name. Forget them if they are somebody else's."
        self._forget = Button("Forget the answers", tip, self._forget_answers, kind="link", name="forget_answers")
        close = Button("Close", "Close this list.", self.reject, name="close_picker")
        ticks = row(Label("Tick", "strong"), self._weak, every, none, STRETCH)
        foot = row(self._forget, STRETCH, close, self._start)
        self.setLayout(column(Label(_ABOUT, "muted", wrap=True), ticks, self.list, foot, margin=12))
        self.resize(theme().scaled(540), min(theme().scaled(520), parent.height() - 30))
        self._show_answers()
        self._tick(ticked)
        self.list.itemChanged.connect(self._allow_start)
        self.list.setFocus()

    def _show_answers(self) -> None:
        self._topics = load_topics()
        for key, item in self.items.items():
            topic = self._topics.get(key, Topic())
            item.setText(1, f"{sum(topic.answers)} of {len(topic.answers)} right" if topic.answers else "")
            item.setText(2, "Weak topic" if topic.is_weak else "")
        self._weak.setEnabled(bool(weak_lessons(self._lessons, self._topics)))
        self._forget.setEnabled(bool(self._topics))

    def _tick(self, lesson_ids: Collection[str]) -> None:
        self.list.tick(lesson_ids)
        self._allow_start()

    def _tick_weak(self) -> None:
        self._tick([lesson.id for lesson in weak_lessons(self._lessons, self._topics)])

    def _allow_start(self) -> None:
        self._start.setEnabled(bool(self.list.ticked()))

    def _forget_answers(self) -> None:
        try:
            save_topics({})
        except FileProblem as problem:
            tell_problem(self, problem)
        self._show_answers()
        self.forgotten.emit()

    def _choose(self) -> None:
        self.accept()
        self.chosen.emit(self.list.ticked())
