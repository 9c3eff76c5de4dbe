"""Opens and checks steps as a student works through a lesson. All of it runs off the interface thread."""

from collections.abc import Iterable
from typing import NamedTuple

from guiapp.lessons.definition.lesson import Changes, Code, Lesson
from guiapp.lessons.definition.markup import joined
from guiapp.lessons.definition.scenes import OPENING_TEST
from guiapp.lessons.exercises import coding
from guiapp.lessons.exercises.answers import CheckResult
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import assign_seed, seeds_of
from guiapp.lessons.exercises.wording import StepTexts, WorkedSolution, explanation, wording, worked_solution
from guiapp.lessons.work.closing import completed, next_question
from guiapp.lessons.work.evidence import record
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import Evidence, HandIn, LessonWork, StepWork
from guiapp.lessons.work.outlines import edition, outline_of
from guiapp.model.outside.process import CodeFailed
from guiapp.model.outside.starters import starter_source
from guiapp.session.document import Document


def begin(lesson: Lesson, student: str, earlier: LessonWork | None) -> LessonWork:
    """Return the work to carry on with. Unsolved steps get new data if they cannot be solved on the old."""
    outlines = {edition(lesson): outline_of(lesson)}
    if earlier is None or earlier.seed not in seeds_of(student, lesson.id):
        return LessonWork(seed=assign_seed(lesson, student).seed, edition=edition(lesson), outlines=outlines)
    work = earlier
    if work.edition != edition(lesson):
        marks = mark(HandIn(student=student, lessons={lesson.id: work}), {lesson.id: lesson})
        work = with_marks(lesson, work, marks.solved[lesson.id])
    # A run may have been begun under a rule that asked for more.
    runs = {step.id: completed(step, work.steps[step.id]) for step in lesson.steps if work.step(step.id).streak}
    work = work.but(edition=edition(lesson), outlines=work.outlines | outlines, steps=work.steps | runs)
    try:
        for exercise in work.exercises(lesson):
            if not (work.step(exercise.step.id).passed or exercise.step.closing):
                exercise.solve()
    except ValueError:
        return work.but(seed=assign_seed(lesson, student).seed)
    return work


def with_marks(lesson: Lesson, work: LessonWork, solved: set[str]) -> LessonWork:
    """Return the work with the steps that grading found solved, in place of those that the file says are."""
    steps = dict(work.steps)
    for step in lesson.steps:
        done, passed = steps.get(step.id), step.id in solved
        if done and done.passed != passed:
            steps[step.id] = done.edited(passed=passed)
            if step.closing and not passed:
                steps[step.id] = steps[step.id].but(streak=(), draw=0, changes={}, answer="")
    return work.but(steps=steps)


def code_of(code: Code, work: StepWork) -> str:
    """Return the text for a coding step's editor."""
    if work.code is None:
        return str(work.changes.get(coding.CODE, code.gap))
    return work.code


def starter_for_student(starter: str, lessons: Iterable[Lesson], progress: HandIn) -> str:
    """Return a starter's text without the functions that the student has still to write, in lessons that are begun."""
    source = starter_source(starter)
    for lesson in lessons:
        if work := progress.lessons.get(lesson.id):
            for step in lesson.steps:
                if step.code and step.code.starter == starter and not work.step(step.id).passed:
                    source = coding.with_function_hidden(step.code, source, lesson.title)
    return source


class Opened(NamedTuple):
    exercise: Exercise
    words: StepTexts
    state: Document
    explanation: tuple[str, str]


def has_spent_test_set(work: StepWork) -> bool:
    """Return whether unfinished work has opened its test set. Its looks are not saved, so it cannot carry on."""
    return not work.passed and bool(OPENING_TEST & set(work.changes))


def open_step(exercise: Exercise, work: StepWork, new_data: bool = False) -> Opened:
    if new_data:
        exercise, work = next_question(exercise, work.streak), work.but(changes={})
    try:
        state, changes = exercise.state(work.changes), work.changes
    except ValueError:  # The work is from another edition of the lesson.
        state, changes = exercise.scene, {}
    if not work.passed:
        return Opened(exercise, wording(exercise), state, ("", ""))
    return Opened(exercise, wording(exercise), exercise.revealed(state), explanation(exercise, changes))


class Checked(NamedTuple):
    changes: Changes
    answer: str
    verdict: CheckResult
    explanation: tuple[str, str] = ("", "")
    evidence: Evidence | None = None
    worked: WorkedSolution | None = None
    """This is given after a miss at a closing question, since its data will not come again."""


def _run_code(exercise: Exercise, work: StepWork) -> tuple[Changes, CheckResult]:
    code = exercise.step.code
    assert code
    try:
        changes = coding.run(code, code_of(code, work), exercise.scene)
    except CodeFailed as failure:
        problem = str(failure).removeprefix(f"{coding.file_name(code)}: ")
        return work.changes, CheckResult(False, f"{problem}\nThe line is: {failure.code}" if failure.code else problem)
    return changes, exercise.check(changes, "")


def check_step(exercise: Exercise, document: Document, work: StepWork) -> Checked:
    answer = work.answer
    changes, verdict = _run_code(exercise, work) if exercise.step.code else exercise.check_live(document, answer)
    if verdict.passed:
        evidence = record(exercise, StepWork(changes=changes, answer=answer, draw=exercise.draw))
        return Checked(changes, answer, verdict, explanation(exercise, changes), evidence)
    if not verdict.is_try:
        return Checked(changes, answer, verdict)
    hint = joined(verdict.hint, exercise.further_hint(changes, work.wrong_tries + 1), between="\n\n")
    checked = Checked(changes, answer, verdict._replace(hint=hint))
    if not exercise.step.closing:
        return checked
    return checked._replace(worked=worked_solution(exercise, exercise.solve()))
