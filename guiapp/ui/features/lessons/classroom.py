"""The classroom knows whose work is open and which lessons there are, and leads into and out of one."""

import re
import textwrap
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer, Signal

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.library import SUFFIX as LESSON_SUFFIX
from guiapp.lessons.catalogue.library import load_lesson, shipped, shipped_course, track_of
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.lesson_run import begin, with_marks
from guiapp.lessons.work import progress
from guiapp.lessons.work.bookmark import Bookmark, bookmark, set_bookmark
from guiapp.lessons.work.grading import Marks, mark
from guiapp.lessons.work.hand_in import SUFFIX, HandIn, LessonWork, load_hand_in
from guiapp.lessons.work.merging import merged, replaced_texts
from guiapp.lessons.work.summaries import summaries
from guiapp.session.text.phrases import counted
from guiapp.ui.features.files import Filing
from guiapp.ui.features.lessons.lesson_run import LessonRun
from guiapp.ui.features.lessons.outcome_cards import FinishCard, FormerStepsCard
from guiapp.ui.features.lessons.picker import Picker
from guiapp.ui.features.lessons.practice_picker import PracticePicker
from guiapp.ui.features.lessons.practice_run import PracticeRun
from guiapp.ui.features.lessons.step_overlay import offer_activity_tool
from guiapp.ui.features.lessons.tour import Tour
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import Role, ask_open, ask_role, ask_save, tell_problem

HAND_INS = {"Overfit Lab hand-ins": [SUFFIX]}
LESSON_FILES = {"Overfit Lab lessons": [LESSON_SUFFIX]}
SAVE_DELAY = 1000
"""Progress is saved this many milliseconds after a change."""


def known_lessons() -> dict[str, Lesson]:
    """Return the shipped lessons, and those that were opened before and still open."""
    lessons = dict(shipped())
    for path in progress.own_lesson_paths():
        with suppress(FileProblem):
            lesson = load_lesson(path)
            lessons[lesson.id] = lesson
    return lessons


def _places_with_replaced_text(hand_in: HandIn) -> set[str]:
    return {
        f"{key}/{name}" for key, work in hand_in.lessons.items() for name, step in work.steps.items() if step.replaced
    }


class Classroom(QObject):
    review_over = Signal()
    """No hand-in is on the screen any more."""
    entered = Signal()

    def __init__(self, window: MainWindow, filing: Filing) -> None:
        super().__init__(window)
        self.window, self._filing = window, filing
        self.lessons = known_lessons()
        self.progress: HandIn | None = None
        self.run: LessonRun | None = None
        self.unmarked: PracticeRun | Tour | None = None
        """This stands in the place of a lesson, and belongs to no student."""
        self._unsaved = False
        self._timer = QTimer(self, singleShot=True, interval=SAVE_DELAY)
        self._timer.timeout.connect(self.save)
        failed = partial(tell_problem, window)
        self._opening = JobRunner(self, lambda then: then(), failed=failed, doing="Preparing the lesson")
        self._exporting = JobRunner(self, window.workspace.said.emit, failed=failed, doing="Exporting")
        filing.leaving.connect(self.leave)
        window.close_guards.insert(0, self._may_quit)

    def choose(self, lesson_id: str = "") -> None:
        self.save()
        if not lesson_id and self.run and not self.run.reviewing and not self.run.finished:
            lesson_id = self.run.lesson.id
        picker = Picker(self.window, self.lessons, "Lessons")
        picker.for_student(self.progress.student if self.progress else progress.last_student(), lesson_id)
        picker.offer(
            "Export my hand-in…", "Save all your work as one file, with a report.", self.export, "export_hand_in"
        )
        picker.offer_practice(self.choose_practice)
        picker.chosen.connect(self.start)
        picker.open()

    def choose_practice(self, *ticked: str) -> None:
        practice = self.unmarked if isinstance(self.unmarked, PracticeRun) else None
        if practice and not ticked:
            ticked = tuple(lesson.id for lesson in practice.lessons)
        picker = PracticePicker(self.window, self.lessons.values(), ticked)
        if practice:
            picker.forgotten.connect(practice.forget_results)
        picker.chosen.connect(self.practise)
        picker.open()

    def practise(self, lessons: list[Lesson]) -> None:
        self._make_room()
        self.unmarked = practice = PracticeRun(self.window, lessons)
        practice.left.connect(self.leave)
        practice.topics_wanted.connect(self.choose_practice)

    def take_tour(self) -> None:
        self._make_room()
        self.unmarked = Tour(self.window)
        self.unmarked.left.connect(self.leave)

    def _make_room(self) -> None:
        """Leave any lesson, and set the user's own work aside."""
        self.leave()
        self._filing.set_aside()

    def _sign_in(self, student: str) -> bool:
        """Open a student's progress. Return False if the last student's work is not safe yet."""
        same = self.progress and progress.progress_path(self.progress.student) == progress.progress_path(student)
        if not same:
            if not self._may_close():
                return False
            self.leave()
        try:
            saved, news = progress.load_progress(student)
        except FileProblem as problem:
            saved, news = HandIn(student=student), str(problem)
        self.progress = merged(self.progress, saved).but(student=student) if same and self.progress else saved
        if news:
            tell_problem(self.window, news)
        return True

    def start(self, student: str, lesson_id: str) -> None:
        self.save()
        if self._sign_in(student) and self.progress:
            lesson, earlier = self.lessons[lesson_id], self.progress.lessons.get(lesson_id)
            if self.run and not self.run.reviewing and self.run.lesson == lesson:
                return
            start = partial(self._start_run, lesson, student)
            self._opening.request(lambda: partial(start, begin(lesson, student, earlier)))

    def resume(self, place: Bookmark) -> None:
        if place.lesson_id in self.lessons:
            self.start(place.student, place.lesson_id)
        else:
            self.choose()

    def _start_run(self, lesson: Lesson, student: str, work: LessonWork, review: Marks | None = None) -> None:
        self._end_run()
        self._filing.set_aside()
        self.run = run = LessonRun(self.window, lesson, student, work, reviewing=review is not None)
        run.left.connect(self.leave)
        run.ended.connect(partial(self.review, review) if review else self._finish)
        if not review:
            run.changed.connect(self._changed)
            run.spent.connect(self.save)
            set_bookmark(Bookmark(student, lesson.id, lesson.title))
            if any(step.code for step in lesson.steps):  # The starters hide its functions once it is saved as begun.
                self._changed()
                self.save()
        self.entered.emit()

    def _finish(self) -> None:
        assert self.run and self.progress
        self.save()
        lesson, student, started = self.run.lesson, self.progress.student, self.progress.lessons
        if self.run.finished:
            set_bookmark(None)
        lessons = list(self.lessons.values())
        left = [each for each in lessons if each.id not in started or started[each.id].done(each) < len(each.steps)]
        at = lessons.index(lesson) if lesson in lessons else -1
        following = next((each for each in lessons[at + 1 :] + lessons[: max(at, 0)] if each in left), None)
        track = track_of(lesson)
        in_track = [each for each in lessons if track_of(each) == track]
        done = sum(each not in left for each in in_track)
        if left:
            news = f"In “{track.title}”, you have finished {done} of {counted(len(in_track), 'lesson')}."
        else:
            news = f"You have finished all {len(lessons)} lessons. Well done!"
        work, export = self.run.gather(), lambda: self.export(student)
        start, practise = lambda each: self.start(student, each.id), partial(self.practise, [lesson])
        self.run.finish(FinishCard(lesson, work, news, following, start, self.choose, export, practise))

    def _end_run(self) -> None:
        if self.run:
            self.save()
            self.run.close()
            self.run = None
        if self.unmarked:
            self.unmarked.close()
            self.unmarked = None

    def leave(self) -> None:
        self._opening.forget()
        if self.run or self.unmarked:
            if self.run and not self.run.reviewing:
                set_bookmark(None)
            self._end_run()
            self._filing.take_back()
            offer_activity_tool(self.window)
            self.review_over.emit()

    def _changed(self) -> None:
        self._unsaved = True
        if not self._timer.isActive():
            self._timer.start()

    def save(self) -> bool:
        self._timer.stop()
        if not (self._unsaved and self.progress):
            return True
        if self.run and not self.run.reviewing:
            lessons = {self.run.lesson.id: self.run.gather()}
            self.progress = merged(self.progress.but(lessons=lessons, course=shipped_course()), self.progress)
        try:
            saved = progress.save_progress(self.progress)
        except FileProblem as problem:
            self.window.workspace.said.emit(f"Progress is not being saved, so export your hand-in. {problem}")
            return False
        if places := replaced_texts(self.progress, saved).keys() & _places_with_replaced_text(saved):
            self.window.workspace.said.emit(
                f"Another window has other text for {', '.join(sorted(places))}. Yours is kept there as replaced text."
            )
        self._unsaved = False
        return True

    def _may_quit(self) -> bool:
        """Leave the lesson before any question about unsaved work, which would seem to be about the lesson."""
        if not self._may_close():
            return False
        if self.unmarked:
            self.leave()
        if self.run and self._filing.save_state.work.modified:
            place = bookmark()
            self.leave()
            set_bookmark(place)
            self.window.workspace.said.emit("Your lesson progress is saved. This is your own work from before.")
        return True

    def _may_close(self) -> bool:
        while self._exporting.busy:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if self.save():
            return True
        answers = {"Cancel": Role.RejectRole, "Go on without saving": Role.DestructiveRole}
        advice = "To keep it, cancel and choose Lessons ▸ Export my hand-in."
        return (
            ask_role(self.window, "Your lesson progress could not be saved.", advice, answers) == Role.DestructiveRole
        )

    def export(self, student: str = "") -> None:
        from guiapp.lessons.work.report import export

        self.save()
        student = student or (self.progress.student if self.progress else "")
        if not student and progress.last_student():  # The account may be shared, so the last name may be wrong.
            picker = Picker(self.window, self.lessons, "Export my hand-in")
            picker.for_export()
            picker.chosen.connect(lambda student, _: self.export(student))
            picker.open()
            return
        if student and not self._sign_in(student):
            return
        if not (self.progress and self.progress.lessons):
            tell_problem(self.window, "There is nothing to hand in yet. Choose a lesson first.")
            return
        stem = re.sub(r"[^\w-]+", " ", student).strip()[:60] or "Hand-in"
        if path := ask_save(self.window, "Export my hand-in", HAND_INS, stem + SUFFIX):
            self._exporting.request(partial(export, path, self.progress, dict(self.lessons)))

    def ask_for_lesson(self) -> None:
        if path := ask_open(self.window, "Open a lesson file", LESSON_FILES):
            self.open_lesson(path)

    def open_lesson(self, path: Path) -> None:
        self._opening.request(lambda: partial(self._add_lesson, path.absolute(), load_lesson(path)))

    def _add_lesson(self, path: Path, lesson: Lesson) -> None:
        progress.remember_lesson(path)
        self.lessons = self.lessons | {lesson.id: lesson}
        self.choose(lesson.id)

    def ask_for_hand_in(self) -> None:
        if path := ask_open(self.window, "Open a hand-in", HAND_INS):
            self.open_hand_in(path)

    def open_hand_in(self, path: Path) -> None:
        lessons = self.lessons
        self._opening.request(lambda: partial(self.review, mark(load_hand_in(path), lessons)))

    def review(self, marks: Marks) -> None:
        hand_in = marks.hand_in
        lessons = {key: lesson for key, lesson in self.lessons.items() if key in marks.lessons}
        note = (
            f"{counted(marks.total, 'step')} solved. Looking through it changes nothing. {' '.join(marks.notes)[:600]}"
        )
        picker = Picker(self.window, lessons, "Hand-in")
        picker.for_hand_in(marks, note)
        tip = "Add this hand-in to this computer's progress for that name."
        picker.offer("This is mine: carry on", tip, lambda student: self._carry_on(hand_in), "carry_on")
        picker.chosen.connect(lambda _, key: self.review_step(marks, key))
        if not (self.run and self.run.reviewing):
            picker.rejected.connect(self.review_over)
        picker.open()

    def review_step(self, marks: Marks, lesson_id: str, step_id: str = "") -> None:
        self._opening.forget()
        lesson = self.lessons[lesson_id]
        work = with_marks(lesson, marks.hand_in.lessons[lesson_id], marks.solved[lesson_id])
        self._start_run(lesson, marks.hand_in.student, work, marks)
        assert self.run
        present = [step.id for step in lesson.steps]
        step_id = step_id or marks.lessons[lesson_id].steps[0].id
        if step_id in present:
            self.run.go(present.index(step_id))
        else:
            former = [each for key, each in summaries(marks, lesson).items() if key not in present]
            self.run.finish(FormerStepsCard(former, partial(self.review, marks)))
            self.run.overlay.show(cover=("page",), words="These steps have no scene to show.")

    def _carry_on(self, hand_in: HandIn) -> None:
        self.leave()
        if self._sign_in(hand_in.student) and self.progress:
            copies = self.progress, hand_in
            self.progress, self._unsaved = merged(*copies), True
            self.choose()
            if older := [": ".join(text) for copy in copies for text in replaced_texts(copy, self.progress).items()]:
                texts = [textwrap.shorten(text, 300) for text in older[:6]]
                if len(older) > 6:
                    texts.append(f"There are {len(older) - 6} more.")
                heading = "The two copies had different texts for some steps. These texts were replaced:"
                tell_problem(self.window, "\n\n".join(texts), heading)
