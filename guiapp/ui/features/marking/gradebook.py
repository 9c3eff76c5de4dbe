"""Shows what would go into a gradebook, and who is missing, unmatched or ambiguous."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QInputDialog, QWidget

from guiapp.files.problems import FileProblem, Unclear
from guiapp.lessons.marking.gradebook import MOST_POINTS, Gradebook, read_gradebook
from guiapp.lessons.marking.grades import ClassQuestion, Grades, Student
from guiapp.lessons.marking.matching import Filling, Match, fill
from guiapp.ui.features.marking.table import EditableTable
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, boxed, column, describe, row
from guiapp.ui.widgets.dialogs import ask_open, tell_problem

CSV_TABLES = {"CSV table": [".csv"]}
_INTRODUCTION = "Open a CSV gradebook from Canvas or Moodle, or Moodle's grading worksheet, to fill in the marks."
_HOW_TO_ANSWER = {"assigned": "Press Choose lessons.", "points": "Type the number beside Points."}


class GradebookPage(QWidget):
    help = "To settle a doubt, type the student's id or email in the last column. For a group, put ; between the ids."
    changed = Signal()
    lessons_needed = Signal()

    def __init__(self, grades: Grades) -> None:
        super().__init__()
        self._grades = grades
        self._book: Gradebook | None = None
        self.filling: Filling | None = None
        self._matches: list[Match] = []
        self._typed_points: float | None = None
        self._column = QComboBox(placeholderText="Choose a column")
        self._column.setObjectName("gradebook_column")
        self._column.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self._column, "Column", "The column that takes the marks.")
        self._column.activated.connect(self._choose_column)
        self._points = QDoubleSpinBox(maximum=MOST_POINTS)
        self._points.setMinimumWidth(theme().scaled(110))
        self._points.setObjectName("gradebook_points")
        describe(self._points, "Points", "What full marks are worth in that column.")
        self._points.valueChanged.connect(self._type_points)
        self._add = Button("New column…", "Add a column for the marks.", self._add_column, name="new_column")
        self._settings = boxed(row(Label("Column"), (self._column, 1), self._add, Label("Points"), self._points))
        self._summary = Label(wrap=True)
        self.table = EditableTable("gradebook", "Gradebook")
        columns = [("Result", 120), ("Hand-in", 150), ("Row in the gradebook", 180), ("Mark", 55), ("Note", 0)]
        self.table.set_columns([*columns, ("This student is", 140)], {5: self._identify})
        choose = Button("Open a gradebook…", _INTRODUCTION, self._open, name="open_gradebook")
        top = row(choose, (self._settings, 100), STRETCH)
        self.setLayout(column(top, self._summary, (self.table, 1000), STRETCH))

    def chosen(self) -> tuple[Student, ClassQuestion | None] | None:
        student = self._matches[self.table.currentRow()].student if self._matches else None
        return (student, None) if student else None

    def refresh(self) -> None:
        book, at = self._book, self._column.currentData()
        self.filling = None
        if book is None:
            self._summary.setText(_INTRODUCTION)
        elif at is None:
            self._summary.setText("Choose the column that takes the marks.")
        else:
            try:
                self.filling = fill(self._grades, book, at, self._typed_points)
                self._summary.setText(self.filling.summary)
            except Unclear as doubt:
                self._summary.setText(f"{doubt} {_HOW_TO_ANSWER[doubt.topic]}")
        self._matches = self.filling.matches if self.filling else []
        self._add.setVisible(book is not None and book.is_plain_list)
        self._settings.setVisible(book is not None)
        self.table.setVisible(self.filling is not None)
        self.table.show_rows([self._cells(match) for match in self._matches])

    def _cells(self, match: Match) -> list[str]:
        student = match.student
        name, identity = (student.label, self._grades.correction(student).identity) if student else ("–", "")
        return [match.outcome.value, name, match.row.label if match.row else "–", match.mark, match.reason, identity]

    def _open(self) -> None:
        self.table.finish_editing()
        if not (path := ask_open(self, "Open a gradebook", CSV_TABLES)):
            return
        try:
            self._show_book(read_gradebook(path))
        except FileProblem as problem:
            tell_problem(self, problem)
            return
        if not self._grades.assigned:
            self.lessons_needed.emit()

    def _add_column(self) -> None:
        self.table.finish_editing()
        name, accepted = QInputDialog.getText(self, "New column", "What is the column called?")
        if self._book and accepted and name.strip():
            try:
                self._show_book(self._book.including(name), name)
            except FileProblem as problem:
                tell_problem(self, problem)

    def _show_book(self, book: Gradebook, wanted: str = "") -> None:
        self._book = book
        self._column.clear()
        for at in book.mark_columns():
            self._column.addItem(book.header[at], at)
        try:
            self._column.setCurrentIndex(self._column.findData(book.column(wanted)))
        except Unclear:
            self._column.setCurrentIndex(-1)
        self._choose_column()
        (self.table if self.filling else self._column).setFocus()

    def _choose_column(self) -> None:
        at = self._column.currentData()
        points = self._book.points(at) if self._book and at is not None else None
        with QSignalBlocker(self._points):
            self._points.setSpecialValueText("" if points else "not given")
            self._points.setMinimum(0.01 if points else 0)
            self._points.setValue(points or 0)
        self._type_points(None)

    def _type_points(self, points: float | None) -> None:
        self._typed_points = points
        self.changed.emit()

    def _identify(self, row: int, text: str) -> None:
        if not (student := self._matches[row].student):
            raise ValueError("This row has no hand-in. Type in the row of the hand-in.")
        self._grades.corrections.correct(student.key, identity=text)
