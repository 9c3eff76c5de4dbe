"""Lesson files that were written for version 2.0.0 name panels by their titles, which become ids on loading."""

from msgspec.structs import replace

from guiapp.files.formats.panel_titles import panel_id
from guiapp.lessons.definition.lesson import Lesson, Step
from guiapp.lessons.exercises.exercise import Exercise


def with_panel_ids(lesson: Lesson) -> Lesson:
    """Return a checked lesson with an id in the place of each title. Its edition depends on none of these names."""
    return replace(lesson, steps=tuple(_converted(lesson, step) for step in lesson.steps))


def _converted(lesson: Lesson, step: Step) -> Step:
    scene = Exercise(lesson, step, 0).scene

    def ids(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(panel_id(name, scene) for name in names)

    if step.predict:
        step = replace(step, predict=replace(step.predict, cover=ids(step.predict.cover)))
    return replace(step, point=panel_id(step.point, scene), cover=ids(step.cover), shows=ids(step.shows))
