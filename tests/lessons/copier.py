"""A student who understands nothing: they copy visible numbers, go to stars and slider ends, and try each choice.

Each habit is tried on one closing question for each of many names. Then `STUDENTS` students with that habit take
`TRIES` questions each from those, under the real rule for how many must be right.
"""

import random
import re
from collections import defaultdict
from contextlib import suppress

from guiapp.lessons.definition.facts import shown
from guiapp.lessons.exercises.exercise import MOST_REPEATS, Exercise
from guiapp.lessons.exercises.student_seeds import seeds_of
from guiapp.lessons.exercises.wording import wording
from guiapp.lessons.work.closing import miss_ends_run, needed, next_choice
from guiapp.session.paths import get, setting_at

TRIES = 30
STUDENTS = 4000
_ERRORS = ["training_error", "validation_error", "true_error"]
_STARRED = ["best_size", "least_validation_error", "best_strength"]
# What can be read off a part of the page. Any part that is not listed is taken to print every error and star.
_PRINTED = {
    "plane": [],
    "diagram": [],
    "figure=training": ["training_error"],
    "figure=validation": ["validation_error"],
    "figure=true": ["true_error"],
    "comparison": [f"{panel}.{name}" for panel in "ABCDEF" for name in (*_ERRORS, "leaves")],
}


def _settings(exercise, stars):
    """Where the controls are left, by habit."""
    habits = {"touch nothing": {}}
    for path in exercise.step.free:
        values = {}
        with suppress(LookupError):
            setting = setting_at(exercise.scene, path)
            values = {"its low end": setting.low, "its high end": "none" if setting.none else setting.high} | stars
            if setting.choices:
                values = {value: value for value, _ in setting.choices}
        with suppress(LookupError):
            if isinstance(get(exercise.scene, path), bool):
                values = {"on": True, "off": False}
        for name, value in values.items():
            habits[f"{path} to {name}"] = {path: value}
            habits.setdefault(f"every control to {name}", {})[path] = value
    return habits


def _plays(exercise, last):
    """The changes and the answer, by habit. `last` is the solution of the question before, which a miss reveals."""
    step, facts, words = exercise.step, exercise.facts({}), wording(exercise)
    printed = {}
    for name in (name for part in step.shows for name in _PRINTED.get(part, [*_ERRORS, *_STARRED])):
        with suppress(ValueError):
            if facts.value(name) is not None:
                printed[name] = facts.value(name)
    answers = {"": ""}
    if words.choices:
        answers = {f"choice {at}": str(at) for at in range(1, len(words.choices) + 1)}
    elif words.question:
        numbers = re.findall(r"\d[\d,]*(?:\.\d+)?", f"{words.text} {words.task} {words.question}")
        answers = {f"number {at} of the text": number for at, number in enumerate(numbers, 1)}
        answers |= {f"copy {name}": shown(value, facts.kind(name)) for name, value in printed.items()}
        answers |= {f"always {number}": str(number) for number in (*range(11), 50, 100)}
        answers["repeat the last answer"] = last.answer
    stars = {f"the star ({name})": printed[name] for name in ("best_size", "best_strength") if name in printed}
    settings = _settings(exercise, stars) | ({"repeat the last solution": last.changes} if step.task else {})
    return {
        f"{how}, {what}": (changes, answer) for how, changes in settings.items() for what, answer in answers.items()
    }


def _passes(step, draws, is_fixed, rng):
    """Return whether one student passes. Each draw is its case, its answer, and whether the habit is right on it."""
    is_choice = bool(step.question and step.question.choices)
    run = []
    for _ in range(TRIES):
        # As in `Exercise.fresh`, a run does not meet a case twice, and a right number or setting is passed over.
        unmet = draws if is_choice or not run else [draw for draw in draws if draw[0] not in dict(run)] or draws
        if is_choice:
            wanted = str(next_choice(step, [answer for _, answer in run], rng) + 1)
            unmet = [draw for draw in draws if draw[1] == wanted]
        case, answer, right = rng.choice(unmet)
        if run and is_fixed and not is_choice:
            right = right and all(rng.choice(unmet)[2] for _ in range(MOST_REPEATS))
        if right:
            run.append((case, answer))
        elif miss_ends_run(step):
            run = []
        if len(run) >= needed(step):
            return True
    return False


def pass_rates(lesson, names):
    """For each habit, the share of students whom it takes past the lesson's last step."""
    step, dealt = lesson.steps[-1], []
    for at in range(names):  # Each is dealt as it would be after a right answer to the one before.
        exercise = Exercise(lesson, step, next(seeds_of(f"student {at}", lesson.id)))
        dealt.append(exercise.fresh(at + 1, previous=[solution for _, solution in dealt[-1:]], marked=True))
    rights, plays = defaultdict(lambda: [False] * names), defaultdict(set)
    for at, (exercise, _) in enumerate(dealt):
        states = {}
        for habit, (changes, answer) in _plays(exercise, dealt[at - 1][1]).items():
            plays[habit].add(repr((changes, answer)))
            with suppress(ValueError):
                facts = states.get(repr(changes)) or states.setdefault(repr(changes), exercise.facts(changes))
                rights[habit][at] = exercise.verdict(facts, answer).passed
    cases, rng = [repr(exercise._case) for exercise, _ in dealt], random.Random(0)
    answers = [solution.answer for _, solution in dealt]

    def rate(habit):
        if not any(rights[habit]):
            return 0
        draws = list(zip(cases, answers, rights[habit], strict=True))
        return sum(_passes(step, draws, len(plays[habit]) == 1, rng) for _ in range(STUDENTS)) / STUDENTS

    return {f"{habit} (right {sum(right)} times in {names})": rate(habit) for habit, right in rights.items()}
