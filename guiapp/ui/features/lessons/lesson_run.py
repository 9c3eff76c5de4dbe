"""Moves one student between a lesson's steps, and between predicting, trying and explaining."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.definition.scenes import ASK
from guiapp.lessons.exercises.coding import learner_with
from guiapp.lessons.lesson_run import Checked, Opened, check_step, code_of, has_spent_test_set, open_step
from guiapp.lessons.work.closing import after_try, standing
from guiapp.lessons.work.hand_in import Attempt, LessonWork, StepWork, new_typist
from guiapp.model.outside.learner_file import allow
from guiapp.session.document import Document
from guiapp.session.paths import put
from guiapp.ui.features.lessons.cards import LessonCard, PredictCard, TryCard
from guiapp.ui.features.lessons.code_card import CodeCard
from guiapp.ui.features.lessons.outcome_cards import ExplainCard, OutcomeCard
from guiapp.ui.features.lessons.panel import LessonPanel
from guiapp.ui.features.lessons.pictures import keep_picture
from guiapp.ui.features.lessons.step_overlay import StepOverlay
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.basic import remeasure
from guiapp.ui.widgets.dialogs import tell_problem

_DRAWING_TIME = 900
"""A page has usually drawn a new scene within this many milliseconds."""


class LessonRun(QObject):
    changed = Signal()
    """There is progress to save."""
    spent = Signal()
    """A try or its data has been used up, which must be saved at once."""
    left = Signal()
    ended = Signal()
    """The student has gone on from the last step."""

    def __init__(self, window: MainWindow, lesson: Lesson, student: str, work: LessonWork, reviewing: bool) -> None:
        """Open the first unfinished step. While `reviewing`, the work is somebody's hand-in."""
        super().__init__(window)
        self.window, self.workspace = window, window.workspace
        self.lesson, self.reviewing, self._work = lesson, reviewing, work
        self._between_tries, self._activity = False, ""
        self._typist = new_typist()
        self._most_asked: Document | None = None
        self.opened: Opened | None = None
        self.overlay = StepOverlay(window)
        self.panel = LessonPanel(lesson, f"Hand-in of {student}" if reviewing else student)
        self.panel.left.connect(self.left)
        self.panel.step_chosen.connect(self.go)
        self._runner = JobRunner(self, lambda then: then(), failed=self._fail, doing="Checking")
        self.workspace.changed.connect(self._scene_changed)
        window.set_companion(self.panel)
        # Until the first scene arrives, the student's own work must not be in reach of this lesson's Undo.
        self.workspace.load(self.workspace.document)
        steps = [work.step(step.id) for step in lesson.steps]
        unfinished = (at for at, step in enumerate(steps) if not (step.passed and step.explained))
        self.go(0 if reviewing else next(unfinished, 0))

    @property
    def finished(self) -> bool:
        return self._work.done(self.lesson) == len(self.lesson.steps)

    def close(self) -> None:
        self._runner.forget()
        self.workspace.changed.disconnect(self._scene_changed)
        self.overlay.close()
        self.window.set_companion(None)
        self.panel.deleteLater()
        self.deleteLater()

    def gather(self) -> LessonWork:
        """Return the work, with the scene as it stands. A step that is passed keeps the state that passed it."""
        if self.opened and not (self.reviewing or self._step.passed or self._between_tries or self._coding):
            with suppress(ValueError):  # There are too many points to keep, which Check will say.
                changes = self.opened.exercise.work_in(self.workspace.document)
                if changes != self._step.changes:
                    self._put(changes=changes)
        return self._work

    def go(self, index: int, new_data: bool = False) -> None:
        exercise = self.gather().exercises(self.lesson)[index]
        work = self._work.step(exercise.step.id)
        is_undrawn = exercise.step.closing and not (work.draw or work.passed)
        new_data = new_data or (not self.reviewing and (is_undrawn or has_spent_test_set(work)))
        self._runner.forget()
        self._runner.request(lambda: partial(self._open, open_step(exercise, work, new_data)))

    def finish(self, card: LessonCard) -> None:
        self.gather()
        self._runner.forget()
        self.opened = None
        self._put_up(card, -1)

    @property
    def _coding(self) -> bool:
        return bool(self.opened and self.opened.exercise.step.code)

    @property
    def _index(self) -> int:
        assert self.opened
        return self.lesson.steps.index(self.opened.exercise.step)

    def _fail(self, problem: BaseException) -> None:
        if not isinstance(problem, ValueError):
            raise problem
        tell_problem(self.window, f"{problem}.", "This step of the lesson does not work.")

    @property
    def _step(self) -> StepWork:
        assert self.opened
        return self._work.step(self.opened.exercise.step.id)

    def _put(self, **fields: Any) -> None:
        self._replace(self._step.edited(**fields))

    def _replace(self, work: StepWork) -> None:
        assert self.opened
        self._work = self._work.but(steps=self._work.steps | {self.opened.exercise.step.id: work})

    def _note(self, **fields: Any) -> None:
        self._put(**fields)
        self.changed.emit()

    def _keep_text(self, field: str, text: str) -> None:
        self._replace(self._step.typed(field, text, self._typist))
        self.changed.emit()

    def _open(self, opened: Opened) -> None:
        self.gather()
        self.opened = None
        self.overlay.clear()
        self.panel.clear()
        self.workspace.load(opened.state)
        self.opened, self._between_tries, self._most_asked = opened, False, opened.state
        if opened.exercise.draw != self._step.draw:
            self._note(draw=opened.exercise.draw, changes={}, answer="")
            self.spent.emit()
        self._allow()
        self._show()

    def _allow(self) -> None:
        if self.opened:
            self.overlay.allow(self.opened.exercise.step.free)

    def _show(self) -> None:
        assert self.opened
        opened, work = self.opened, self._step
        step, index = opened.exercise.step, self._index
        last = index + 1 == len(self.lesson.steps)
        card: LessonCard
        if work.passed or self.reviewing:
            card = ExplainCard(self.workspace, opened, work, last, self.reviewing)
            card.typed.connect(self._keep_text)
            card.ran.connect(self._draw)
            card.explained.connect(self._explain)
            card.proceeded.connect(self.ended if last else partial(self.go, index + 1))
            self.overlay.show()
            if not (work.explained or opened.explanation[0]):
                self._note(explained=True)
        elif step.predict and not work.prediction:
            card = PredictCard(opened)
            card.predicted.connect(self._predict)
            covered = (*step.predict.cover, *step.cover)
            self.overlay.show(cover=("page",) if "page" in covered else covered, words="Predict first")
        elif step.code:
            card = CodeCard(opened, work)
            card.typed.connect(self._keep_text)
            card.checked.connect(self._check)
            self.overlay.show_question(step)
        else:
            card = TryCard(self.workspace, opened, work, standing(step, work) if step.closing else "")
            card.answered.connect(lambda answer: self._note(answer=answer))
            card.checked.connect(self._check)
            card.reset.connect(self._reset)
            self.overlay.show_question(step)
        self._put_up(card, index)
        for name in self.overlay.lost:
            field = "point" if name == step.point else "shows"
            place = f"Lesson {self.lesson.id}, step {index + 1}, field `{field}`"
            self.workspace.said.emit(f"{place}: nothing in the window is called {name}.")

    def _put_up(self, card: LessonCard, index: int) -> None:
        if self._coding:
            remeasure(self.window)  # Some tools have just been hidden.
        self.panel.widen(self._coding)
        self.panel.show_step(card, index, [self._work.step(each.id).passed for each in self.lesson.steps])

    def _predict(self, number: int) -> None:
        self._note(prediction=number)
        self._show()

    def _explain(self) -> None:
        self._note(explained=True, kept=datetime.now(UTC))
        self.spent.emit()
        self._show()

    def _reset(self) -> None:
        assert self.opened
        self.gather()
        if has_spent_test_set(self._step):
            self.go(self._index)
        elif self.workspace.document.data.questions <= self.opened.exercise.scene.data.questions:
            self.workspace.edit(self.opened.exercise.scene, "Reset scene")
        elif self.opened.exercise.step.closing:
            self.workspace.said.emit("A question that has been answered cannot be taken back.")
        else:  # The answers so far would make the same game easy.
            self.go(self._index, new_data=True)

    def _scene_changed(self, document: Document) -> None:
        activity, self._activity = self._activity, document.classify.activity_name
        if activity != self._activity:  # The page then brings out other tools.
            QTimer.singleShot(0, self, self._allow)
        if not self.opened or self._step.passed or self._between_tries or self.reviewing:
            return
        if ASK in self.opened.exercise.step.free and self._most_asked:
            if document.data.questions < self._most_asked.data.questions:
                self.workspace.load(self._most_asked)
                self.workspace.said.emit("A question cannot be taken back. Reset scene starts a new game.")
                return
            self._most_asked = document
        self.changed.emit()
        if isinstance(self.panel.card, TryCard):
            self.panel.card.age_hint()

    def _draw(self, text: str) -> None:
        """Run the code in the student's editor, as they have asked, and draw its plane."""
        assert self.opened and self.opened.exercise.step.code
        scene = self.opened.exercise.scene
        learner = learner_with(self.opened.exercise.step.code, text, scene)
        allow(learner.code or "")
        self.workspace.edit(put(scene, "classify.learner", learner), "Run my code")

    def _check(self) -> None:
        assert self.opened
        if code := self.opened.exercise.step.code:
            self._draw(code_of(code, self._step))
        self.workspace.commit()
        job = partial(check_step, self.opened.exercise, self.workspace.document, self._step)
        self._runner.forget()
        self._runner.request(lambda: partial(self._judge, job()))

    def _judge(self, checked: Checked) -> None:
        assert self.opened and self.panel.card
        exercise, verdict, evidence = self.opened.exercise, checked.verdict, checked.evidence
        if exercise.step.closing and verdict.is_try:
            given = partial(Attempt, draw=exercise.draw, changes=checked.changes, answer=checked.answer)
            attempt = given(evidence=evidence) if evidence else None
            self._replace(after_try(exercise.step, self._step, attempt))
            self._between_tries = not self._step.passed
            self.changed.emit()
            self.spent.emit()
        elif verdict.passed:
            self._note(changes=checked.changes, answer=checked.answer, passed=True, evidence=evidence)
        else:
            if verdict.is_try:
                self._note(wrong_tries=self._step.wrong_tries + 1)
            self.panel.card.say(verdict.hint)
            return
        self._reveal(checked)
        if self._step.passed:
            self.opened = self.opened._replace(explanation=checked.explanation)
            self._show()
            self._keep_picture()
        else:
            note = standing(exercise.step, self._step)
            card = OutcomeCard(self.workspace, self.opened, checked, note, "Try on new data")
            card.proceeded.connect(partial(self.go, self._index))
            self.overlay.show()
            self._put_up(card, self._index)

    def _reveal(self, checked: Checked) -> None:
        """Show the solved scene. The controls go where the answer was right, since the explanation tells of that."""
        assert self.opened
        exercise, document = self.opened.exercise, self.workspace.document
        with suppress(ValueError):
            if not self._coding and exercise.work_in(document) != checked.changes:
                document = exercise.state(checked.changes)
        if (document := exercise.revealed(document)) != self.workspace.document:
            self.workspace.load(document)

    def _keep_picture(self) -> None:
        """Take the picture now, and again once the page has caught up, unless the student has moved on."""
        document, step_id, work = self.workspace.document, self.lesson.steps[self._index].id, self._step

        def take() -> None:
            if self.workspace.document is document:
                keep_picture(self.window.page, step_id, work)

        take()
        QTimer.singleShot(_DRAWING_TIME, self, take)
