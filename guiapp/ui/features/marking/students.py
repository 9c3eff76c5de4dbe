"""This page has a row for each student, with the hardest steps and the files that were not marked below."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from guiapp.lessons.marking.grades import ClassQuestion, Grades, Student, rounded
from guiapp.lessons.marking.marking_file import MOST_ADJUSTMENT
from guiapp.ui.features.marking.table import EditableTable, typed_number
from guiapp.ui.widgets.basic import column

_MOST_LESSON_COLUMNS = 6
"""With more, they share one column, so that the comments stay in sight."""


class StudentsPage(QWidget):
    help = "Type an adjustment, such as −1, or a comment. Enter keeps it and moves down."

    def __init__(self, grades: Grades) -> None:
        super().__init__()
        self._grades = grades
        self.table = EditableTable("student_marks", "Marks")
        self._remarks = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._remarks.setObjectName("remarks")
        self._remarks.setAccessibleName("Files that were not marked, and the hardest steps")
        self._remarks.setPlaceholderText("Every file was marked, and no step gave trouble.")
        self.setLayout(column((self.table, 3), (self._remarks, 1)))

    def chosen(self) -> tuple[Student, ClassQuestion | None] | None:
        return (self._grades.students[self.table.currentRow()], None) if self._grades.students else None

    def refresh(self) -> None:
        grades, lessons = self._grades, self._grades.lessons
        apart = len(lessons) <= _MOST_LESSON_COLUMNS
        scores = [(f"{each.id}\n(of {len(each.steps)})", 55) for each in lessons] if apart else [("Lessons", 0)]
        first = [("Student", 150), (f"Marks\n(of {grades.out_of})", 55), ("Adjustment", 60), ("Comment", 0)]
        self.table.set_columns([*first, *scores, ("Notes", 0)], {2: self._adjust, 3: self._comment})
        rows = []
        for student in grades.students:
            correction = grades.correction(student)
            adjustment = f"{rounded(correction.adjustment):+}".replace("-", "−") if correction.adjustment else ""
            own = {each.id: grades.score(student, each) for each in lessons if each.id in student.marks.passed}
            cells = [own.get(each.id, "–") for each in lessons]
            if not apart:
                cells = [", ".join(f"{key}\u00a0{score}" for key, score in own.items())]
            notes = " ".join(grades.notes(student))
            rows.append([student.label, grades.total(student), adjustment, correction.comment, *cells, notes])
        self.table.show_rows(rows)
        hardest = [each.text for each in grades.hardest()]
        parts = {"Lessons": grades.lesson_notes, "Not marked": grades.problems, "Hardest steps": hardest}
        text = "\n\n".join("\n  ".join([f"{title}:", *lines]) for title, lines in parts.items() if lines)
        self._remarks.setPlainText(text)

    def _adjust(self, row: int, text: str) -> None:
        adjustment = typed_number(text or "0", -MOST_ADJUSTMENT, MOST_ADJUSTMENT)
        self._grades.corrections.correct(self._grades.students[row].key, adjustment=adjustment)

    def _comment(self, row: int, text: str) -> None:
        self._grades.corrections.correct(self._grades.students[row].key, comment=text)
