"""The monkey in the lessons, in practice, on the tour and in the decks."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QPlainTextEdit

from guiapp.lessons.catalogue.decks import shipped_decks
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import TYPED_FIELDS
from guiapp.lessons.work.progress import load_progress
from guiapp.ui.features.lessons.cards import PredictCard, TryCard
from tests.journeys.monkey import Monkey
from tests.journeys.user import LEFT

ANSWERS = ["1", "2", "0.5", "7/4", "12 %", "-3", "1e999", "nan", "1/0", "<b>", "3,5", ""]


class CourseMonkey(Monkey):
    def __init__(self, window, folder, seed):
        super().__init__(window, None, folder, seed)
        self.student, self.classroom = f"Monkey {seed}", window.lessons.classroom
        self._own = window.workspace.document

    def moves(self):
        return {
            self.press_button: 20,
            self.press_in_lesson: 15,
            self.stroke: 12,
            self.key: 15,
            self.slide: 8,
            self.choose: 3,
            self.hover: 3,
            self.wheel: 1,
            self.turn_page: 1,
            self.type_text: 8,
            self.solve: 6,
            self.go_forward: 6,
            self.cancel: 0.6,
            self.restyle: 0.1,
        }

    def act(self, move):
        """Begin something new whenever the monkey's own work is on show, so that no move edits that work."""
        if self.window.filing.save_state.aside:
            return move()
        self._let_go()
        self._own = self.window.workspace.document
        begin = self.random.choices([self.start_lesson, self.practise, self.present, self.tour], [6, 2, 2, 0.3])[0]
        begun = begin.__name__, begin()
        assert self._settled(120)
        return begun

    def start_lesson(self):
        key = self.random.choice(list(shipped()))
        self.classroom.start(self.student, key)
        return key

    def practise(self):
        lessons = self.random.sample([each for each in shipped().values() if each.steps[-1].closing], 2)
        self.classroom.practise(lessons)
        return [lesson.id for lesson in lessons]

    def tour(self):
        self.classroom.take_tour()

    def present(self):
        editor, deck = self.window.decks.editor, self.random.choice(shipped_decks()).built()
        first = self.random.randrange(len(deck))
        editor.file.start(deck[first : first + 3])
        editor.present(0)
        return deck[first].title

    def go_forward(self):
        return self.key(["PgDown", "Ctrl+Return"])

    def press_in_lesson(self):
        """The page has many more buttons than the lesson, so chance alone would seldom finish a step."""
        self._let_go()
        if not self.classroom.run:
            return self.press_button()
        buttons = self.classroom.run.panel.findChildren(QAbstractButton)
        button = self.random.choice([each for each in buttons if each.isVisible() and each.text() != "Leave"])
        QTest.mouseClick(button, LEFT)
        return button.objectName()

    def type_text(self):
        self._let_go()
        if box := self._pick(QLineEdit, QPlainTextEdit):
            box.setFocus()
            QTest.keyClicks(box, text := self.random.choice(ANSWERS))
            return box.objectName(), text
        return None

    def solve(self):
        """Do the step as its lesson says, and press Check without waiting for the result."""
        self._let_go()
        run = self.classroom.run
        if not (run and self._settled(3)) or self.classroom.run is not run:
            return None
        if isinstance(run.panel.card, PredictCard):
            run.panel.card.predicted.emit(1)
        if not isinstance(run.panel.card, TryCard):
            return None
        exercise = run.opened.exercise
        solution = exercise.solve()
        self.window.workspace.edit(exercise.state(solution.changes), "Solve")
        run.panel.card.answered.emit(solution.answer)
        QTest.mouseClick(run.panel.card.primary, LEFT)
        return exercise.step.id

    def _typed_on_show(self):
        boxes = self.window.findChildren(QPlainTextEdit)
        typed = (box for box in boxes if box.isVisible() and box.objectName() in TYPED_FIELDS)
        return {box.toPlainText() for box in typed if box.document().isModified() and box.toPlainText().strip()}

    def check(self):
        """Leaving must give back the monkey's own work, and keep each text and each mark."""
        self._let_go()
        typed, editor = self._typed_on_show(), self.window.decks.editor
        was_aside = self.window.filing.save_state.aside
        if editor.presenter:
            editor.presenter.end()
        editor.file.start()
        self.classroom.leave()
        self.cancel()
        assert self._settled(30), "cancelled work went on"
        QApplication.processEvents()
        document, last = self.window.workspace.document, self.log[-50:]
        assert not self.window.filing.save_state.aside
        assert not was_aside or document.but(usage=self._own.usage) == self._own, f"own work changed after {last}"
        saved, problem = load_progress(self.student)
        assert not problem
        steps = [step for work in saved.lessons.values() for step in work.steps.values()]
        assert typed <= {step.text(field) for step in steps for field in TYPED_FIELDS}, f"text was lost after {last}"
        marks = mark(saved, shipped())
        assert not marks.notes, f"{marks.notes} after {last}"
        for key, work in saved.lessons.items():
            assert marks.solved[key] >= {name for name, step in work.steps.items() if step.passed}
        self.checks += 1
