"""An exam paper has one question for each lesson that was set, on data that the lecturer's seed decides."""

import hashlib
import itertools
import math
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from guiapp.files.problems import FileProblem, cause_of, listed, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.lessons.definition.facts import shown
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.answers import answer_formula, answer_kind, tolerance
from guiapp.lessons.exercises.drawing import DrawnQuestion, draw_question, paper_step
from guiapp.model.progress import part
from guiapp.session.facts import SHARE

MOST_VERSIONS = 300
MARKS_PER_QUESTION = 2
"""One mark is for the answer and one for the working or the reason, so a lucky guess does not earn both."""
LETTERS = "ABCDEF"
SEED_DIGITS = 20
_CHECK = 97
"""A seed leaves 1 when it is divided by this, as a bank number does. One wrong digit, or two swapped, breaks that."""
_MOST_REDRAWS = 10
"""A question may have few forms, so it is drawn at most this many times in search of a new one."""


class Paper(NamedTuple):
    seed: int
    versions: list[list["PaperQuestion"]]

    @property
    def total_marks(self) -> int:
        return MARKS_PER_QUESTION * len(self.versions[0])

    @property
    def lesson_ids(self) -> list[str]:
        return [question.lesson.id for question in self.versions[0]]


class SlipText(NamedTuple):
    answer: str
    hint: str


@dataclass(frozen=True, eq=False)
class PaperQuestion:
    drawn: DrawnQuestion

    @property
    def lesson(self) -> Lesson:
        return self.drawn.exercise.lesson

    @property
    def letter(self) -> str:
        """Return the letter of the right choice, or nothing if the answer is a number."""
        return LETTERS[int(self.drawn.solution.answer) - 1] if self.drawn.words.choices else ""

    @cached_property
    def accepted(self) -> tuple[str, str]:
        """Return the least and the greatest number that earn the mark. They are rounded inwards."""
        question, facts = self.drawn.exercise.step.question, self.drawn.exercise.facts({})
        assert question
        kind, value = answer_kind(question, facts), facts.measure(answer_formula(question)) or 0
        within = tolerance(question, kind, value)
        if not within:
            return self.drawn.worked.answer, self.drawn.worked.answer
        value, unit = (100 * value, "\u00a0%") if kind == SHARE else (value, "")
        places = max(1 - math.floor(math.log10(within)), 0)
        low = math.ceil((value - within) * 10**places - 1e-9) / 10**places
        high = math.floor((value + within) * 10**places + 1e-9) / 10**places
        return f"{low:.{places}f}{unit}".replace("-", "−"), f"{high:.{places}f}{unit}".replace("-", "−")

    @cached_property
    def also_accepted(self) -> list[str]:
        """Return the letters of the other choices that pass, as in a near tie."""
        exercise, letters = self.drawn.exercise, LETTERS[: len(self.drawn.words.choices)]
        passing = [letter for at, letter in enumerate(letters, 1) if exercise.check({}, str(at)).passed]
        return [letter for letter in passing if letter != self.letter]

    @cached_property
    def slips(self) -> list[SlipText]:
        """Return the likely wrong numbers. One that comes near enough to pass is left out."""
        exercise = self.drawn.exercise
        question, facts = exercise.step.question, exercise.facts({})
        assert question
        found = []
        for slip in question.slips:
            if (value := facts.measure(slip.answer)) is not None and math.isfinite(value):
                text = shown(value, answer_kind(question, facts))
                if not exercise.check({}, text.replace(",", "")).passed:
                    found.append(SlipText(text, facts.fill(slip.hint)))
        return found

    @cached_property
    def given(self) -> tuple[str, ...]:
        """Return texts that differ between two draws whose words or figures differ."""
        words, exercise = self.drawn.words, self.drawn.exercise
        working = self.drawn.worked.lines if exercise.step.shows else []  # It quotes the figure's numbers.
        return (words.text, words.question, *words.choices, *working)


def version_code(questions: Sequence[PaperQuestion]) -> str:
    """Return a short code that tells whether a key belongs to a paper. It is too short to give the seed away."""
    drawn = [(each.drawn.exercise.seed, each.drawn.exercise.draw, each.given) for each in questions]
    return hashlib.sha256(ascii(drawn).encode()).hexdigest()[:4].upper()


def new_seed() -> int:
    """Return a seed that nobody can guess."""
    least: int = 10 ** (SEED_DIGITS - 1) // _CHECK + 1
    return _CHECK * (least + secrets.randbelow(8 * least)) + 1


def seed_problem(seed: int) -> str:
    """Return why a typed seed is refused, or nothing if it is one that `new_seed` could have drawn."""
    if seed < 0 or len(str(seed)) != SEED_DIGITS:
        return (
            f"A seed must be the {SEED_DIGITS} digits on an earlier key, because a student could guess any other and "
            "print the answers. For a new paper, give no seed."
        )
    if seed % _CHECK != 1:
        return "This seed is on no key, so check its digits. For a new paper, give no seed."
    return ""


def assigned_lessons(library: Mapping[str, Lesson], ids: Sequence[str]) -> list[Lesson]:
    """Return the lessons with these ids, each once and in this order."""
    if unknown := [key for key in ids if key not in library]:
        raise FileProblem(f"There is no lesson {quoted(unknown[0])}. Choose from {', '.join(library)}.")
    return [library[key] for key in dict.fromkeys(ids)]


def draw_paper(lessons: Sequence[Lesson], versions: int, seed: int) -> Paper:
    """Draw the versions. More versions, or more lessons, leave the questions of the others as they were."""
    if not lessons:
        raise FileProblem("A paper needs at least one lesson.")
    if not 1 <= versions <= MOST_VERSIONS:
        raise FileProblem(f"A paper has from 1 to {MOST_VERSIONS} versions.")
    if lacking := [lesson.title for lesson in lessons if paper_step(lesson) is None]:
        raise FileProblem(
            f"There is no question for paper in {listed(lacking)}. A lesson needs a closing question with no `try` or "
            "controls, or else a [paper] table with a question of its own."
        )
    by_lesson = []
    for index, lesson in enumerate(lessons):
        with part(index, len(lessons)):
            by_lesson.append(_draw_versions(lesson, versions, seed))
    return Paper(seed, [list(questions) for questions in zip(*by_lesson, strict=True)])


def _draw_versions(lesson: Lesson, versions: int, seed: int) -> list[PaperQuestion]:
    questions: list[PaperQuestion] = []
    for version in range(versions):
        for attempt in range(_MOST_REDRAWS):
            try:
                with part(version, versions):
                    key = f"paper {seed} {version} {attempt}"
                    question = PaperQuestion(draw_question(lesson, key, paper_step(lesson)))
            except ValueError as error:
                raise FileProblem(f"No question could be drawn for {quoted(lesson.title)}: {error}.") from None
            if not _repeats(question, questions):
                break
        questions.append(question)
    return questions


def _repeats(question: PaperQuestion, earlier: Sequence[PaperQuestion]) -> bool:
    """Return whether a question's number could be copied from the last two versions, or from an identical one."""
    drawn = question.drawn
    if drawn.words.choices:
        # A choice is left to chance. Otherwise, a neighbour's answer would rule one out.
        return False
    if any(drawn.exercise.check({}, other.drawn.solution.answer).passed for other in earlier[-2:]):
        return True
    return any(question.given == other.given for other in earlier)


def key_path(path: Path) -> Path:
    """Return where the key of the paper at this path goes."""
    return path.with_name(f"{path.stem}-key{path.suffix}")


def save_paper(path: Path, paper_pdf: bytes, key_pdf: bytes) -> Path | None:
    """Write a paper and its key. An earlier key is kept, since its paper may be in print. Return its new name."""
    key, kept = key_path(path), None
    write_atomically(path, paper_pdf)
    if key.is_file():
        names = (key.with_stem(f"{key.stem}-earlier-{count}") for count in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        try:
            key.rename(kept)
        except OSError as error:
            raise FileProblem(f"{quoted(key.name)} cannot be replaced: {cause_of(error)}.") from None
    write_atomically(key, key_pdf)
    return kept


def saved_text(path: Path, kept: Path | None) -> str:
    """Return what to tell the lecturer once a paper is saved. `kept` is the new name of an earlier key."""
    text = f"Saved {quoted(path.name)}. Keep {quoted(key_path(path).name)} from students. It alone has the seed."
    return f"{text} The earlier key is now {quoted(kept.name)}." if kept else text
