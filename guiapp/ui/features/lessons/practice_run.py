"""Asks one closing question after another, for practice. It needs no name, and touches no progress."""

import random
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from guiapp.files.problems import FileProblem
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.answers import CheckResult
from guiapp.lessons.exercises.drawing import DrawnQuestion, draw_question
from guiapp.lessons.lesson_run import Checked, Opened
from guiapp.lessons.practice import Topic, load_topics, next_lesson, save_topics, weak_lessons
from guiapp.lessons.work.hand_in import StepWork
from guiapp.ui.features.lessons.cards import TryCard
from guiapp.ui.features.lessons.outcome_cards import OutcomeCard
from guiapp.ui.features.lessons.panel import CardPanel
from guiapp.ui.features.lessons.step_overlay import StepOverlay
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.basic import Button, Line, row
from guiapp.ui.widgets.dialogs import tell_problem

_MOST_WEAK_NAMED = 3


class PracticeRun(QObject):
    left = Signal()
    topics_wanted = Signal()

    def __init__(self, window: MainWindow, lessons: Sequence[Lesson]) -> None:
        super().__init__(window)
        self.window, self.workspace, self.lessons = window, window.workspace, lessons
        self.drawn: DrawnQuestion | None = None
        self._rng, self._topics = random.Random(), load_topics()
        self._answer, self._results = "", list[bool]()
        self._score = Line("", "small")
        tip = "Choose what to practise, and see your weak topics."
        topics = Button("Topics…", tip, self.topics_wanted.emit, name="topics")
        self._panel = CardPanel("Practice, with no marks", row((self._score, 1), topics))
        self._panel.left.connect(self.left)
        self._overlay = StepOverlay(window)
        self._runner = JobRunner(self, lambda then: then(), failed=self._fail, doing="Preparing a question")
        window.set_companion(self._panel)
        # Until the first scene arrives, the student's own work must not be in reach of Undo here.
        self.workspace.load(self.workspace.document)
        self._draw()

    def close(self) -> None:
        self._runner.forget()
        self._overlay.close()
        self.window.set_companion(None)
        self._panel.deleteLater()
        self.deleteLater()

    def _fail(self, problem: BaseException) -> None:
        if not isinstance(problem, ValueError):
            raise problem
        tell_problem(self.window, f"{problem}.", "This question does not work.")

    def _draw(self) -> None:
        lesson, key = next_lesson(self.lessons, self._topics, self._rng), f"practice {self._rng.getrandbits(64)}"
        self._runner.forget()
        self._runner.request(lambda: partial(self._ask, draw_question(lesson, key)))

    @property
    def _opened(self) -> Opened:
        assert self.drawn
        return Opened(self.drawn.exercise, self.drawn.words, self.drawn.exercise.scene, ("", ""))

    def _ask(self, drawn: DrawnQuestion) -> None:
        self.drawn, self._answer = drawn, ""
        exercise = drawn.exercise
        self._overlay.clear()
        self._panel.clear()
        self.workspace.load(exercise.scene)
        self._overlay.allow(exercise.step.free)
        tip = "Read the worked solution. It counts as a miss."
        give_up = Button("Show me", tip, self._give_up, name="show_me")
        card = TryCard(self.workspace, self._opened, StepWork(), f"From “{exercise.lesson.title}”.", give_up)
        card.answered.connect(self._keep_answer)
        card.checked.connect(self._check)
        card.reset.connect(lambda: self.workspace.edit(exercise.scene, "Reset scene"))
        self._overlay.show_question(exercise.step)
        self._panel.show_card(card)

    def _keep_answer(self, answer: str) -> None:
        self._answer = answer

    def _check(self) -> None:
        assert self.drawn
        self.workspace.commit()
        exercise, document, answer = self.drawn.exercise, self.workspace.document, self._answer

        def checked() -> Checked:
            changes, verdict = exercise.check_live(document, answer)
            return Checked(changes, answer, verdict)

        self._runner.forget()
        self._runner.request(lambda: partial(self._judge, checked()))

    def _give_up(self) -> None:
        assert self.drawn
        self._runner.forget()
        self.workspace.load(self.drawn.exercise.state(self.drawn.solution.changes))
        self._judge(Checked({}, "", CheckResult(False)))

    def _judge(self, checked: Checked) -> None:
        assert self.drawn and self._panel.card
        if not checked.verdict.is_try:
            self._panel.card.say(checked.verdict.hint)
            return
        exercise = self.drawn.exercise
        self._remember(exercise.lesson, checked.verdict.passed)
        self.workspace.load(exercise.revealed(self.workspace.document))
        checked = checked._replace(worked=self.drawn.worked)
        card = OutcomeCard(self.workspace, self._opened, checked, self._weak_topics(), "Next question")
        card.proceeded.connect(self._draw)
        self._overlay.show()
        self._panel.show_card(card)

    def _remember(self, lesson: Lesson, right: bool) -> None:
        self._results.append(right)
        self._score.setText(f"{sum(self._results)} of {len(self._results)} right")
        # Another window may have been practising too.
        topics = load_topics() or self._topics
        self._topics = topics | {lesson.id: topics.get(lesson.id, Topic()).after(right)}
        try:
            save_topics(self._topics)
        except FileProblem as problem:
            self.workspace.said.emit(f"Your practice results are not being saved. {problem}")

    def forget_results(self) -> None:
        self._topics = {}

    def _weak_topics(self) -> str:
        weak = weak_lessons(self.lessons, self._topics)[:_MOST_WEAK_NAMED]
        if not weak or len(self.lessons) == 1:
            return ""
        return f"Your weakest topics come up most often: {'; '.join(lesson.title for lesson in weak)}."
