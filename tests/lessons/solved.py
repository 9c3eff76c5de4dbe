"""Hand-ins as a student who solved everything would have made them. Run this file to write the kept sample."""

from datetime import UTC, datetime
from pathlib import Path

from guiapp.files.formats.records import encode
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.lessons.work.closing import after_try
from guiapp.lessons.work.evidence import record
from guiapp.lessons.work.hand_in import VERSION, Attempt, HandIn, LessonWork, StepWork, new_typist
from guiapp.lessons.work.outlines import edition, outline_of

SAMPLES = Path(__file__).parent / "samples"
WHEN = datetime(2027, 1, 1, tzinfo=UTC)

OWN_LESSON = """
id = "own"
title = "<b>Mine</b>"

[[step]]
id = "shallow"
title = "Shallow"
text = "It has {leaves} leaves. <img src='x.png'>"
scene.data.world_name = "disc"
controls = ["classify.learner.max_depth"]
point = "classify.learner.max_depth"

[step.try]
text = "Use at most 4 leaves."
goals = [{ need = "leaves <= 4", hint = "It has {leaves}." }]
solution.classify.learner.max_depth = 2

[step.question]
ask = "What is the training error?"
answer = "training_error"
"""


_assigned = {}


def dealt(key, student):
    lesson = shipped()[key]
    if (place := (key, edition(lesson), student)) not in _assigned:
        _assigned[place] = assign(lesson, student)
    return _assigned[place]


def attempt(exercise, start):
    fresh, solution = exercise.fresh(start)
    work = StepWork(changes=fresh.work_in(fresh.state(solution.changes)), answer=solution.answer, draw=fresh.draw)
    return Attempt(draw=work.draw, changes=work.changes, answer=work.answer, evidence=record(fresh, work))


def closed(exercise, work=None):
    work = work or StepWork()
    while not work.passed:
        work = after_try(exercise.step, work, attempt(exercise, work.tries + 1))
    return work


def solved_lesson(done):
    steps = {}
    for exercise, solution in zip(done.exercises, done.solutions, strict=True):
        changes = solution.changes if exercise.step.code else exercise.work_in(exercise.state(solution.changes))
        work = StepWork(changes=changes, prediction=1, answer=solution.answer, words="Because.", explained=True)
        if exercise.step.closing:
            steps[exercise.step.id] = closed(exercise).but(words="Because.", explained=True, changed=WHEN, written=WHEN)
            continue
        steps[exercise.step.id] = work.but(passed=True, evidence=record(exercise, work), changed=WHEN, written=WHEN)
    lesson = done.exercises[0].lesson
    return LessonWork(
        seed=done.seed, edition=edition(lesson), steps=steps, outlines={edition(lesson): outline_of(lesson)}
    )


def solved(student, *keys):
    return HandIn(student=student, lessons={key: solved_lesson(dealt(key, student)) for key in keys or shipped()})


def reworded(hand_in, key, step_id, words):
    step = hand_in.lessons[key].steps[step_id].typed("words", words, new_typist())
    return with_step(hand_in, key, step_id, words=words, written=step.written, stamps=step.stamps)


def with_step(hand_in, key, step_id, **fields):
    work = hand_in.lessons[key]
    steps = work.steps | {step_id: work.steps[step_id].but(**fields)}
    return hand_in.but(lessons=hand_in.lessons | {key: work.but(steps=steps)})


if __name__ == "__main__":
    # Once a version is released, its sample must never be written again.
    sample = solved("Zoë O'Neil", "errors", "pruning", "perceptron", "rare-classes", "code-gain").but(saved=WHEN)
    (SAMPLES / "outlined").mkdir(exist_ok=True)
    (SAMPLES / "outlined" / f"version-{VERSION}.handin").write_bytes(encode(sample) + b"\n")
