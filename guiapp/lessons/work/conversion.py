"""Converts the hand-ins and progress of Overfit Lab 1.0.2 and 2.0.0. No other module knows of those versions."""

import itertools
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from guiapp.lessons.catalogue.library import lessons_in, shipped
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.coding import CODE
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.work.outlines import digest, edition, outline_of, solution_digest
from guiapp.lessons.work.repeating import passes_on_facts, repeats_data, repeats_results
from guiapp.model.outside.learner_file import nothing_allowed

Saved = dict[str, Any]
"""This is a part of a hand-in, as JSON holds it."""

_FOLDER = files("guiapp_resources") / "lessons"
_FIRST_RELEASE = "--1-0-2"
"""Version 2.0.0 put this after the id of a lesson of 1.0.2. Now it follows the ids of that lesson's steps."""


@cache
def _first_lessons() -> dict[str, Lesson]:
    return {lesson.id: lesson for lesson in lessons_in(_FOLDER / "1.0.2")}


@cache
def _releases() -> dict[str, dict[str, Saved]]:
    """Return the edition and the outline of each lesson of those releases, which their hand-ins lack."""
    first = {
        key: {"edition": edition(lesson), "steps": msgspec.to_builtins(outline_of(lesson))}
        for key, lesson in _first_lessons().items()
    }
    return {"1.0.2": first, "2.0.0": msgspec.json.decode((_FOLDER / "outlines-2.0.0.json").read_bytes())}


@cache
def _reference_work() -> dict[str, Saved]:
    """Return one student's solution of each lesson of 1.0.2, with the data and results that it had then."""
    lessons: dict[str, Saved] = msgspec.json.decode((_FOLDER / "reference-1.0.2.json").read_bytes())["lessons"]
    return lessons


def converted(hand_in: Saved) -> Saved:
    """Return a hand-in of format 1 or 2 in the present format."""
    lessons: dict[str, Saved] = {}
    releases = set()
    # Sorting puts a lesson before its edition of 1.0.2, whose steps then join it.
    for key, work in sorted(hand_in["lessons"].items(), key=lambda item: item[0].endswith(_FIRST_RELEASE)):
        lesson_id = key.removesuffix(_FIRST_RELEASE)
        for step in work["steps"].values():
            if hand_in["version"] == 1:
                step["changed"], step["written"] = hand_in["saved"], hand_in["saved"] if step["words"] else None
                if step["passed"]:
                    _add_evidence(step, work)
            _add_code_and_run_length(step)
        _check_first_release(lesson_id, work)
        releases.add(_add_outline(lesson_id, work))
        if joined := lessons.get(lesson_id):
            joined["steps"] |= work["steps"]
            joined["outlines"] |= work["outlines"]
        else:
            lessons[lesson_id] = work
    release = "1.0.2" if hand_in["version"] == 1 or releases - {None} == {"1.0.2"} else "2.0.0"
    course = {lesson_id: len(lesson["steps"]) for lesson_id, lesson in _releases()[release].items()}
    return hand_in | {"lessons": lessons, "course": course}


@nothing_allowed()
def _check_first_release(lesson_id: str, work: Saved) -> None:
    """Check work on a lesson of 1.0.2 by the rules of that version. Only a step with evidence then earns a mark."""
    lesson = _first_lessons().get(lesson_id)
    if lesson is None or edition(lesson) != work["edition"]:
        return
    for step in lesson.steps:
        if not (saved := work["steps"].get(step.id)):
            continue
        evidence = saved["evidence"] if saved["passed"] else None
        exercise = Exercise(lesson, step, evidence["seed"] if evidence else work["seed"], saved["draw"])
        if _passes(exercise, saved):
            if not evidence:  # Right work earned its mark even if Check was not pressed.
                saved["passed"] = True
                _add_evidence(saved, work)
        elif evidence and not _may_have_passed_elsewhere(exercise, saved):
            saved["evidence"] = None


def passes_in_first_release(lesson_id: str, step_id: str, seed: int, work: Saved) -> bool:
    """Return whether this is a step of 1.0.2, and the work passes that step's checks here."""
    lesson = _first_lessons().get(lesson_id)
    steps = [step for step in lesson.steps if step.id + _FIRST_RELEASE == step_id] if lesson else []
    if lesson is None or not steps:
        return False
    return _passes(Exercise(lesson, steps[0], seed, work["draw"]), work)


def _passes(exercise: Exercise, saved: Saved) -> bool:
    if not (saved["changes"] if exercise.step.task else saved["answer"]):
        return False
    try:
        return exercise.check(saved["changes"], saved["answer"]).passed
    except ValueError:
        return False


def _may_have_passed_elsewhere(exercise: Exercise, saved: Saved) -> bool:
    """Return whether a step may fail here only because this computer has other data or results than the student's."""
    if saved["evidence"].get("streams"):
        facts = saved["evidence"]["facts"]
        return not _is_repeated(exercise, saved) and passes_on_facts(exercise, saved["changes"], saved["answer"], facts)
    # Version 1.0.2 recorded no data or results, so the reference student's are compared in their place.
    lesson = exercise.lesson
    reference = _reference_work()[lesson.id]
    exercises = (Exercise(lesson, step, reference["seed"]) for step in lesson.steps)
    return not all(_is_repeated(each, reference["steps"][each.step.id]) for each in exercises)


def _is_repeated(exercise: Exercise, saved: Saved) -> bool:
    evidence = saved["evidence"]
    same_data = repeats_data(exercise, evidence["streams"], evidence["points"])
    return same_data and repeats_results(exercise, saved["changes"], evidence["facts"])


def _add_evidence(step: Saved, work: Saved) -> None:
    solution = solution_digest(work["seed"], step["changes"], step["answer"], step["draw"])
    step["evidence"] = {"seed": work["seed"], "edition": work["edition"], "work": solution}


def _add_code_and_run_length(step: Saved) -> None:
    if isinstance(step["changes"].get(CODE), str):
        step["code"] = step["changes"][CODE]
    if step["passed"]:
        step["run_length"] = len(step["streak"])


def _add_outline(lesson_id: str, work: Saved) -> str | None:
    """Give the work its outline, and return the release that shipped its lesson. An author's own lesson has none."""
    for release, lessons in _releases().items():
        if lesson_id not in lessons or lessons[lesson_id]["edition"] != work["edition"]:
            continue
        outline = lessons[lesson_id]["steps"]
        is_shipped = lesson_id in shipped() and edition(shipped()[lesson_id]) == work["edition"]
        if release == "1.0.2" and not is_shipped:  # Later lessons use the same ids for other questions.
            outline = [step | {"id": step["id"] + _FIRST_RELEASE} for step in outline]
            work["steps"] = {step_id + _FIRST_RELEASE: step for step_id, step in work["steps"].items()}
        work["outlines"] = {work["edition"]: outline}
        return release
    return None


def converted_place(place: str) -> str:
    """Return the present name of a "lesson/step" in a marking file of 2.0.0."""
    lesson_id, _, step_id = place.partition("/")
    if lesson_id.endswith(_FIRST_RELEASE):
        return f"{lesson_id.removesuffix(_FIRST_RELEASE)}/{step_id}{_FIRST_RELEASE}"
    return place


def old_picture_names(work_digest: str, facts: dict[str, float | None]) -> Iterator[str]:
    """Yield the names that 2.0.0 may have given to a step's picture.

    The name held a digest of the facts. A count went into it as 3, but was read back from the file as 3.0.
    """
    spellings = [(int(value), value) if value is not None and value % 1 == 0 else (value,) for value in facts.values()]
    for values in itertools.islice(itertools.product(*spellings), 4096):
        yield f"{work_digest}{digest(dict(zip(facts, values, strict=True)))}.jpg"
