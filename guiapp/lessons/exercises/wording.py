"""Fills a step's texts with one student's numbers, for the window, the report and the printed answers."""

import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from guiapp.lessons.definition.lesson import Changes
from guiapp.lessons.definition.markup import joined
from guiapp.lessons.exercises.coding import CODE
from guiapp.lessons.exercises.exercise import Exercise, Solution
from guiapp.lessons.exercises.student_seeds import Assignment
from guiapp.session.paths import setting_at
from guiapp.session.text.phrases import number, percent

_LISTS = {"add": "add the points", "ask": "ask at", "tests": "place the splits", "box": "draw the box"}


class StepTexts(NamedTuple):
    """These are a step's texts. A part that the step lacks is empty."""

    text: str
    predict: str
    predictions: list[str]
    task: str
    question: str
    choices: list[str]
    in_percent: bool

    def answer_text(self, answer: str) -> str:
        if self.choices:
            return dict(zip("123456", self.choices, strict=False)).get(answer, "")
        is_fraction = answer.startswith(("0.", ".")) or "/" in answer
        if self.in_percent and answer[-1:].isdigit() and not is_fraction:
            return f"{answer}\u00a0%"
        return answer

    def prediction_text(self, prediction: int) -> str:
        return dict(enumerate(self.predictions, 1)).get(prediction, "")

    def prediction_outcome(self, prediction: int, answer: int) -> str:
        guess, right = self.prediction_text(prediction), self.prediction_text(answer)
        if guess == right:
            return joined("“", guess, "”, as you predicted.", between="")
        return joined("You predicted “", guess, "”. In fact: “", right, "”.", between="")


def wording(exercise: Exercise) -> StepTexts:
    step, fill = exercise.step, exercise.facts({}).fill
    predict, question = step.predict, step.question
    return StepTexts(
        fill(step.text),
        fill(predict.ask) if predict else "",
        [fill(choice) for choice in predict.choices] if predict else [],
        fill(step.task.text) if step.task else "",
        fill(question.ask) if question else "",
        [fill(choice.text) for choice in question.choices] if question else [],
        exercise.in_percent,
    )


def explanation(exercise: Exercise, changes: Changes) -> tuple[str, str]:
    """Return what the student is asked to explain, and our explanation, for the state that they reached."""
    explain, fill = exercise.step.explain, exercise.facts(changes).fill
    return (fill(explain.ask), fill(explain.text)) if explain else ("", "")


class WorkedSolution(NamedTuple):
    answer: str
    """This is the right answer in words or, for a task, one way to do it."""
    lines: list[str]


def worked_solution(exercise: Exercise, solution: Solution) -> WorkedSolution:
    """Return a closing question's answer and its working. A step that has no working gives its explanation."""
    step, facts = exercise.step, exercise.facts(solution.changes)
    answer = joined(work_text(exercise, solution.changes), wording(exercise).answer_text(solution.answer), between="; ")
    working = list(step.working)
    if step.question and step.question.choices:
        working.append(step.question.choices[int(solution.answer) - 1].working)
    lines = [facts.fill_working(line) for line in working if line]
    if not lines and step.explain:
        lines = [facts.fill(step.explain.text)]
    return WorkedSolution(answer, lines)


def work_text(exercise: Exercise, changes: Changes) -> str:
    """Return a student's changes in words, such as "Maximum depth: 4"."""
    if exercise.step.code:
        return str(changes.get(CODE, ""))
    document, parts = exercise.state(changes), []
    for path, value in changes.items():
        name = path.rpartition(".")[2]
        try:
            setting = setting_at(document, path)
        except LookupError:
            parts.append(_listed(name, value))
            continue
        if isinstance(value, str):
            value = dict(setting.choices).get(value, setting.none)
        parts.append(f"{setting.label}: {percent(value, 0) if setting.percent else value}")
    return "; ".join(filter(None, parts))


def saved_work_text(changes: Changes) -> str:
    """Return a student's changes in words, where there is no scene to check them against or to name its settings."""
    parts = []
    for path, value in changes.items():
        try:
            parts.append(_listed(path.rpartition(".")[2], value))
        except (TypeError, ValueError):  # The file has been edited by hand.
            parts.append(f"{path}: {value}")
    return "; ".join(filter(None, parts))


def _listed(name: str, value: Any) -> str:
    if name in ("training", "validation"):
        return f"{len(value)} {name} points" if value else ""
    if name == "answers":
        return "verdicts: " + ", ".join("prune" if prune else "keep" for _, prune in sorted(value))
    if name == "test_open":
        return "open the test set"
    if name == "tests":
        return "splits: " + ", ".join(_split_text(*test) for test in value)
    return f"{_LISTS.get(name, name.replace('_', ' ') + ':')} {_rounded(value)}"


def _split_text(path: str, across: float, up: float, threshold: float) -> str:
    terms = [f"{number(weight)}·{name}".removeprefix("1·") for weight, name in ((across, "x"), (up, "y")) if weight]
    place = "-".join("yes" if turn == "L" else "no" for turn in path) or "root"
    return f"{' + '.join(terms)} ≤ {number(threshold)} ({place})"


def _rounded(value: Any) -> str:
    if isinstance(value, list):
        inside = ", ".join(map(_rounded, value))
        return inside if value and isinstance(value[0], list) else f"({inside})"
    return number(value) if isinstance(value, float) else str(value)


def answer_lines(assigned: Assignment) -> Iterator[str]:
    """Yield the lines that print one way to solve each step."""
    for index, (exercise, solution) in enumerate(zip(assigned.exercises, assigned.solutions, strict=True), 1):
        step, words = exercise.step, wording(exercise)
        if step.closing:
            yield f"  {index}. {step.title} (an example: every try has new data)"
            yield from _labelled("Asked", f"{words.text} {words.task or words.question}")
        else:
            yield f"  {index}. {step.title}"
        if step.predict:
            yield from _labelled("Predict", words.prediction_text(step.predict.answer))
        if step.code:
            yield from textwrap.indent(work_text(exercise, solution.changes), " " * 5).splitlines()
        else:
            yield from _labelled("Try", work_text(exercise, solution.changes))
        yield from _labelled("Answer", words.answer_text(solution.answer))
        yield from _labelled("Explain", explanation(exercise, solution.changes)[1])


def _labelled(label: str, text: str) -> list[str]:
    return textwrap.wrap(text, 110, initial_indent=f"     {label:9}", subsequent_indent=" " * 14)
