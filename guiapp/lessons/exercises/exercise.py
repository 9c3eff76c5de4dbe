"""An exercise is one step as it was assigned to one student, with its scene, its checks and its solution."""

import hashlib
import itertools
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from guiapp.lessons.definition.facts import QUOTE, Facts, shown
from guiapp.lessons.definition.lesson import Changes, Fault, Lesson, Number, Question, Step
from guiapp.lessons.definition.markup import joined
from guiapp.lessons.definition.numbers import numbers_of, picked
from guiapp.lessons.definition.scenes import (
    OPENING_TEST,
    applied,
    changes_between,
    first_difference,
    flattened,
    is_allowed,
    plain,
    seeded,
)
from guiapp.lessons.exercises import coding
from guiapp.lessons.exercises.answers import (
    CheckResult,
    answer_formula,
    answer_kind,
    is_right,
    judge_choice,
    judge_number,
)
from guiapp.model.progress import checkpoint
from guiapp.session.document import Document
from guiapp.session.facts import SHARE
from guiapp.session.fairness.looks import was_seen_again
from guiapp.session.paths import setting_at

MOST_DRAWS = 400
MOST_REPEATS = 10
"""A question may have only one answer, so no more than this many draws are passed over for repeating one."""
_PRINTED_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_TEST_SET_SPENT = (
    "You changed the model after you opened the test set, so the test error is no longer fair. Press Reset scene for"
    " new points, and choose before you look."
)
_NAMES = {"model": "learner", "tests": "splits", "toggled": "tree by clicking a node", "entries": "panels"}


class Solution(NamedTuple):
    changes: Changes
    answer: str
    """This is what to type, or the number of the choice from 1."""


@dataclass(frozen=True, eq=False)
class Exercise:
    lesson: Lesson
    step: Step
    seed: int
    draw: int = 0
    """Any draw but 0 gives other data, which is still this student's own."""

    @cached_property
    def _data_seed(self) -> int:
        if not self.draw:
            return self.seed
        return int.from_bytes(hashlib.sha256(f"{self.seed} {self.step.id} {self.draw}".encode()).digest()[:4]) >> 1

    @cached_property
    def numbers(self) -> dict[str, Number]:
        try:
            return numbers_of(self.step, self._data_seed)
        except ValueError as error:
            raise Fault("numbers", error) from None

    @property
    def _case(self) -> Changes:
        return picked(self.step.cases, self._data_seed, "cases") if self.step.cases else {}

    @cached_property
    def scene(self) -> Document:
        document, lesson, step = seeded(self._data_seed), self.lesson, self.step
        for owner, field, changes in (
            (lesson, "scene", lesson.scene),
            (lesson, "vary", self._varied(lesson.vary)),
            (step, "scene", step.scene),
            (step, "vary", self._varied(step.vary)),
            (step, "cases", self._case),
        ):
            try:
                document = applied(document, self.with_numbers(changes, document))
            except ValueError as error:
                raise Fault(field, f"{error} (in the lesson's own `{field}`)" if owner is lesson else error) from None
        return document

    def with_numbers(self, changes: Changes, document: Document) -> Changes:
        """Return the changes with the step's own number in the place of each "{name}"."""
        facts = Facts(document, document, {}, self.numbers)

        def filled(value: Any) -> Any:
            if isinstance(value, list):
                return [filled(each) for each in value]
            if isinstance(value, str) and (quote := QUOTE.fullmatch(value)) and quote[1] in self.numbers:
                return facts.value(quote[1])
            return value

        return {path: filled(value) for path, value in flattened(changes).items()}

    def _varied(self, table: Changes) -> Changes:
        chosen = {}
        for path, values in flattened(table).items():
            if not (isinstance(values, list) and values):
                raise Fault("vary", f"`{path}` needs a list of values to choose from")
            chosen[path] = picked(values, self._data_seed, path)
        return chosen

    def facts(self, changes: Changes) -> Facts:
        what_if = {name: self.with_numbers(each, self.scene) for name, each in self.step.what_if.items()}
        numbers = self.numbers
        if self.step.code:
            ours = self._our_code[coding.OUTPUTS]
            counts = {"places": len(ours), "disagreements": coding.disagreements(changes.get(coding.OUTPUTS), ours)}
            numbers = numbers | {name: Number(values=(count,), kind="count") for name, count in counts.items()}
        return Facts(self.state(changes), self.scene, what_if, numbers, marked_up=self.lesson.format > 1)

    @cached_property
    def _our_code(self) -> Changes:
        assert self.step.code
        try:
            return coding.solution(self.step.code, self.scene)
        except ValueError as error:
            raise Fault("code", error) from None

    def revealed(self, document: Document) -> Document:
        """Return the document as it is shown once the step is solved."""
        usual = {"truth_hidden": False, "regression.truth_hidden": False} if self.lesson.format > 1 else {}
        return applied(document, usual if self.step.reveal is None else self.with_numbers(self.step.reveal, self.scene))

    def fresh(
        self, start: int, answered: Sequence[int] = (), previous: Sequence[Solution] = (), marked: bool = False
    ) -> tuple["Exercise", Solution]:
        """Return the step on the first draw from `start` that works. Each choice is right for as many starts.

        `previous` were right on earlier draws. Unless they are choices, a draw on which one is right again is passed
        over, so that repeating one guess does not make a run. If the try is `marked`, so is a draw that prints its own
        answer. If no better draw is found, one of those serves.
        """
        choices = self.step.question.choices if self.step.question else ()
        wanted = str(start % len(choices) + 1) if self.step.closing and choices else None
        fault: ValueError = Fault("question.choices", f"choice {wanted} was not right in any of {MOST_DRAWS} draws")
        # The case of a draw that was just answered must not come again. For a choice, that would rule one out.
        used = [replace(self, draw=draw)._case for draw in answered] if not choices else []
        used = used if len(used) < len(self.step.cases) else []
        solvable, passed_over = False, list[tuple[Exercise, Solution]]()
        for count in range(MOST_DRAWS):
            checkpoint()
            exercise = replace(self, draw=start * MOST_DRAWS + count)
            if exercise._case in used:
                continue
            try:
                solution = exercise.solve()
            except ValueError as error:
                last = error
                continue
            guesses = [*previous, *exercise._printed_numbers()] if marked else previous
            if not choices and len(passed_over) < MOST_REPEATS and exercise._is_solved_by_any(guesses):
                passed_over.append((exercise, solution))
            elif wanted in (None, solution.answer):
                return exercise, solution
            solvable = True
        if passed_over:
            return passed_over[-1]
        raise fault if solvable else last

    def _printed_numbers(self) -> list[Solution]:
        """Return the answers of a student who copies a number from the question."""
        question = self.step.question
        text = self.facts({}).fill(f"{self.step.text} {question.ask}") if question else ""
        return [Solution({}, number) for number in _PRINTED_NUMBER.findall(text)]

    def _is_solved_by_any(self, guesses: Sequence[Solution]) -> bool:
        untouched = self.facts({})
        for changes, answer in guesses:
            with suppress(ValueError):  # It may set something that this draw's scene lacks.
                if self.verdict(self.facts(changes) if changes else untouched, answer).passed:
                    return True
        return False

    def state(self, changes: Changes) -> Document:
        """Return the scene with a student's work. It is a ValueError to change what the step does not allow."""
        if self.step.code:  # The code is never part of a state, so nothing that reads a state can run it.
            changes = {key: value for key, value in changes.items() if key not in (coding.CODE, coding.OUTPUTS)}
        if barred := [key for key in changes if not is_allowed(key, self.step.free)]:
            raise ValueError(f"it changes `{barred[0][:80]}`, which is not among the step's controls or uses")
        return applied(self.scene, changes)

    def work_in(self, document: Document) -> Changes:
        """Return what the student has changed, of all that they may."""
        return changes_between(self.scene, document, self.step.free)

    def check_live(self, document: Document, answer: str) -> tuple[Changes, CheckResult]:
        """Return the work to save, and the verdict that grading will give on it."""
        try:
            changes = self.work_in(document)
        except ValueError:
            return {}, CheckResult(
                False, "That is more points than a lesson can keep. Press Reset scene.", is_try=False
            )
        if strayed := first_difference(self.state(changes), document):
            what = self._title_of(strayed)
            hint = f"You have changed {what}, which this step keeps fixed. Undo that, or press Reset scene."
            return changes, CheckResult(False, hint, is_try=False)
        if OPENING_TEST & set(self.step.uses) and was_seen_again(document, document.page):
            return changes, CheckResult(False, _TEST_SET_SPENT)
        verdict, question = self.check(changes, answer), self.step.question
        if verdict.passed or self.step.closing or not question or question.choices or self.step.uses:
            return changes, verdict
        return self._judged_on_solution(question, answer) or (changes, verdict)

    def _judged_on_solution(self, question: Question, answer: str) -> tuple[Changes, CheckResult] | None:
        """Judge a number on the declared solution, since a student who found it may have moved a slider since."""
        with suppress(ValueError):
            solved = self._solved_task()
            if self.check(solved, answer).passed:
                # A number that is right on the untouched scene too shows nothing of the task.
                if solved and judge_number(question, self.facts({}), answer).passed:
                    return {}, CheckResult(False, joined("That number is right. Now do the task:", self._task), False)
                return solved, CheckResult(True)
        return None

    @property
    def _task(self) -> str:
        return self.facts({}).fill(self.step.task.text) if self.step.task else ""

    def further_hint(self, changes: Changes, wrong_tries: int) -> str:
        """Return the further hint that is due. The first comes with the second wrong try."""
        hints = self.step.hints[: max(wrong_tries - 1, 0)]
        return self.facts(changes).fill(hints[-1]) if hints else ""

    def _title_of(self, path: str) -> str:
        try:
            return f"“{setting_at(self.scene, path).label}”"
        except LookupError:
            name = path.rpartition(".")[2]
            return "the " + _NAMES.get(name, name.replace("_", " "))

    def check(self, changes: Changes, answer: str) -> CheckResult:
        return self.verdict(self.facts(changes), answer)

    def verdict(self, facts: Facts, answer: str) -> CheckResult:
        if hint := self._unmet(facts):
            return CheckResult(False, hint)
        question = self.step.question
        if question is None:
            return CheckResult(True)
        return judge_choice(question, facts, answer) if question.choices else judge_number(question, facts, answer)

    def _unmet(self, facts: Facts) -> str:
        goals = self.step.task.goals if self.step.task else ()
        return next((facts.fill(goal.hint) or "Not yet." for goal in goals if not facts.holds(goal.need)), "")

    @property
    def in_percent(self) -> bool:
        """Return whether the question's number is typed as a percentage."""
        question = self.step.question
        return question is not None and not question.choices and answer_kind(question, self.facts({})) == SHARE

    def solve(self) -> Solution:
        """Return the declared solution. Raise a Fault if it is not clear-cut, or if the text would be untrue."""
        step, changes = self.step, self._solved_task()
        facts = self.facts(changes)
        for claim in step.claims:
            if not facts.holds(claim):
                raise Fault("claims", f"“{claim}” is false")
        question = step.question
        if question is None:
            return Solution(changes, "")
        if question.choices:
            right = [str(at) for at in range(1, len(question.choices) + 1) if is_right(question, at, facts)]
            if len(right) != 1:
                raise Fault("question.choices", f"{len(right)} choices are right, and exactly one must be")
            return Solution(changes, right[0])
        value, kind = facts.measure(answer_formula(question)), answer_kind(question, facts)
        if value is None or not math.isfinite(value):
            raise Fault("question.answer", f"“{question.answer}” has no value in this scene")
        for typed in (shown(value, kind).replace(",", ""), f"{value * (100 if kind == SHARE else 1):.10g}"):
            if judge_number(question, facts, typed).passed:
                return Solution(changes, typed)
        raise Fault("question.within", "no typed number comes that close")

    def _solved_task(self) -> Changes:
        task = self.step.task
        if task is None:
            return {}
        if not self._unmet(self.facts({})):
            raise Fault("try.goals", "the untouched scene already meets them")
        if self.step.code:
            return self._our_code
        changes: Changes = {}
        try:
            for path, value in self.with_numbers(task.solution, self.scene).items():
                quote = QUOTE.fullmatch(value) if isinstance(value, str) else None
                found: Any = self.facts(changes).value(quote[1]) if quote else value
                changes[path] = plain(found)
            for values in itertools.product(*task.search.values()):
                attempt = changes | dict(zip(task.search, values, strict=True))
                if not (hint := self._unmet(self.facts(attempt))):
                    return attempt
        except ValueError as error:
            raise Fault("try.solution", error) from None
        raise Fault("try.search" if task.search else "try.solution", f"it does not meet the goals: “{hint}”")
