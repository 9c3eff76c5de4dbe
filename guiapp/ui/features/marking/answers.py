"""This page shows everybody's answer to one question, to be read, marked and commented on from top to bottom."""

from PySide6.QtWidgets import QComboBox, QWidget

from guiapp.lessons.marking.grades import ClassQuestion, Grades, Student, StudentAnswer, asked
from guiapp.ui.features.marking.table import EditableTable, typed_number
from guiapp.ui.widgets.basic import Button, Label, column, describe, row, shortcut

_SET_BY_HAND = " (yours)"


class AnswersPage(QWidget):
    help = "Type a mark from 0 to 1, or a comment. Enter keeps it and moves down. Delete takes it back."

    def __init__(self, grades: Grades) -> None:
        super().__init__()
        self._grades = grades
        self._questions: list[ClassQuestion] = []
        self._answers: list[StudentAnswer] = []
        self._question: ClassQuestion | None = None
        self._choice = QComboBox(maxVisibleItems=20)
        self._choice.setObjectName("question")
        self._choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self._choice, "Question", "The step whose answers are shown.")
        self._choice.activated.connect(self._go)
        self._asked = Label(kind="muted", wrap=True)
        self.table = EditableTable("answers", "Answers")
        columns = [("Student", 140), ("Work", 560), ("Mark", 85), ("Comment", 0)]
        self.table.set_columns(columns, {2: self._mark, 3: self._comment})
        back = Button("Previous", "The previous question. (Ctrl+Page Up)", lambda: self._step(-1))
        on = Button("Next", "The next question. (Ctrl+Page Down)", lambda: self._step(1), name="next_question")
        shortcut(self, "Previous question", ["Ctrl+PgUp"], back.click)
        shortcut(self, "Next question", ["Ctrl+PgDown"], on.click)
        self.setLayout(column(row((self._choice, 1), back, on), self._asked, (self.table, 1)))

    def chosen(self) -> tuple[Student, ClassQuestion | None] | None:
        return (self._answers[self.table.currentRow()].student, self._question) if self._answers else None

    def refresh(self) -> None:
        if (questions := self._grades.questions) != self._questions:
            self._questions = questions
            self._choice.clear()
            self._choice.addItems([question.title for question in questions])
        self._question = questions[self._choice.currentIndex()] if questions else None
        self._answers = self._grades.answers(self._question) if self._question else []
        lines = [f"{entry.label}: {entry.asked}" for entry in asked(self._answers)]
        self._asked.setText("\n".join(lines) if self._answers else "Nobody has started this lesson.")
        self.table.show_rows([self._cells(answer) for answer in self._answers])

    @staticmethod
    def _cells(answer: StudentAnswer) -> list[str]:
        work = "\n".join(f"{entry.label}: {entry.given}" for entry in answer.summary.entries if entry.given)
        mark = str(answer.mark) if answer.correction.mark is None else f"{answer.mark}{_SET_BY_HAND}"
        return [answer.student.label, work or "No answer.", mark, answer.correction.comment]

    def _step(self, by: int) -> None:
        if 0 <= (index := self._choice.currentIndex() + by) < self._choice.count():
            self.table.finish_editing()
            self._choice.setCurrentIndex(index)
            self._go()

    def _go(self) -> None:
        self.refresh()
        self.table.setCurrentCell(0, self.table.currentColumn())

    def _mark(self, row: int, text: str) -> None:
        assert self._question
        mark = typed_number(text.removesuffix(_SET_BY_HAND), 0, 1) if text else None
        self._grades.correct_step(self._answers[row].student, self._question, mark=mark)

    def _comment(self, row: int, text: str) -> None:
        assert self._question
        self._grades.correct_step(self._answers[row].student, self._question, comment=text)
