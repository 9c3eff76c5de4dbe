"""Puts a paper and its key into words, and writes both as PDFs."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import NamedTuple

from guiapp import __version__
from guiapp.lessons.definition.markup import as_html
from guiapp.lessons.papers import LETTERS, MARKS_PER_QUESTION, Paper, PaperQuestion, version_code
from guiapp.model.progress import checkpoint, part
from guiapp.ui.features.export.drawings import Drawing
from guiapp.ui.features.export.formats import pdf_of_pages
from guiapp.ui.features.export.offscreen import Script
from guiapp.ui.features.papers.figures import figures_of
from guiapp.ui.features.papers.sheets import A4, AnswerSpace, Block, PrintedFigure, RichText, Sheet, sheets_of

Figures = dict[PaperQuestion, list[Drawing]]

_INSTRUCTIONS = (
    "Each question has one mark for the answer, and one for your working or your reason. You need a calculator. "
    "Unless the question says otherwise, give counts in full, percentages to one decimal place, and other numbers to "
    "three significant figures."
)
_MARKING = (
    "Each question has one mark for an accepted answer. The other is for working or a reason that agrees in substance "
    "with ours, even after a slip in the arithmetic. Ours may quote values that the paper does not print, and the "
    "student needs none of those. Check that the code at the foot of the student's pages is the one on this key."
)


class Pdfs(NamedTuple):
    paper: bytes
    key: bytes


def paper_script(paper: Paper) -> Script[Callable[[], Pdfs]]:
    """Draw the figures on the interface thread, and return a job that writes the PDFs on any thread."""
    questions = [question for version in paper.versions for question in version]
    figures: Figures = {}
    for index, question in enumerate(questions):
        script = figures_of(question.drawn.exercise)
        try:
            while True:
                next(script)
                yield index / len(questions)
        except StopIteration as end:
            figures[question] = end.value
        finally:
            script.close()
    return partial(_pdfs, paper, figures)


def _pdfs(paper: Paper, figures: Figures) -> Pdfs:
    sheets: list[Sheet] = []
    key_sheets: list[Sheet] = []
    for version, questions in enumerate(paper.versions, 1):
        checkpoint((version - 1) / len(paper.versions) / 3)
        name = f"Version {version} · Code {version_code(questions)}"
        asked = [_question(at, question, figures[question]) for at, question in enumerate(questions, 1)]
        sheets += sheets_of([_heading(paper, version), *asked], name, even=len(paper.versions) > 1)
        answered = [_answer(at, question) for at, question in enumerate(questions, 1)]
        key_sheets += sheets_of([_key_heading(paper, version), *answered], f"Key · {name}")
    with part(1, 3):
        paper_pdf = pdf_of_pages(sheets.__getitem__, len(sheets), "Exam paper", A4)
    with part(2, 3):
        return Pdfs(paper_pdf, pdf_of_pages(key_sheets.__getitem__, len(key_sheets), "Key to an exam paper", A4))


def _sides(left: str, right: str) -> str:
    cells = f'<td>{left}</td><td align="right"><nobr>{right}</nobr></td>'
    return f'<table width="100%" cellspacing="0"><tr>{cells}</tr></table>'


def _heading(paper: Paper, version: int) -> Block:
    return [
        RichText(_sides(f"<b>Exam paper, version {version}</b>", f"{paper.total_marks} marks"), 1.6),
        RichText(f"<br>Name {'_' * 40} &nbsp; Student id {'_' * 20}"),
        RichText(f"{_INSTRUCTIONS}<br>", 1),
    ]


def _title(number: int, question: PaperQuestion) -> RichText:
    return RichText(_sides(f"<b>{number}. {escape(question.lesson.title)}</b>", f"[{MARKS_PER_QUESTION} marks]"))


def _question(number: int, question: PaperQuestion, figures: Sequence[Drawing]) -> Block:
    words = question.drawn.words
    parts: list[Drawing] = [
        _title(number, question),
        RichText(as_html(words.text)),
        *map(PrintedFigure, figures),
        RichText(as_html(words.question)),
    ]
    if not words.choices:
        return [*parts, AnswerSpace("Working", "%" if words.in_percent else "")]
    rows = [
        f'<tr><td width="28"><b>{letter}</b></td><td>{as_html(choice)}</td></tr>'
        for letter, choice in zip(LETTERS, words.choices, strict=False)
    ]
    return [*parts, RichText(f"<table>{''.join(rows)}</table>"), AnswerSpace("Reason", height=80)]


def _key_heading(paper: Paper, version: int) -> Block:
    source = (
        f"Keep this key and its seed from students. Overfit Lab {__version__} makes the same paper again from the seed "
        f"<b>{paper.seed}</b> and the lessons {', '.join(paper.lesson_ids)}."
    )
    title = RichText(_sides(f"<b>Key to version {version}</b>", f"{paper.total_marks} marks"), 1.6)
    return [title, RichText(source, 1), RichText(_MARKING, 1)] if version == 1 else [title]


def _accepted(question: PaperQuestion) -> str:
    """Return the right answer and its tolerance, as HTML."""
    answer = as_html(question.drawn.worked.answer)
    if question.letter:
        others = "".join(f" Accept {letter} too." for letter in question.also_accepted)
        return f"<b>{question.letter}.</b> {answer}{others}"
    low, high = question.accepted
    if low == high:
        return f"<b>{answer}</b>. Accept no other number."
    return f"<b>{answer}</b>. Accept from {low} to {high}."


def _answer(number: int, question: PaperQuestion) -> Block:
    rows = [
        ("Asked", as_html(question.drawn.words.question)),
        ("Answer, 1 mark", _accepted(question)),
        (
            "Reason, 1 mark" if question.letter else "Working, 1 mark",
            "<br>".join(map(as_html, question.drawn.worked.lines)) or "Accept any sound way to the answer.",
        ),
    ]
    if question.slips:
        rows.append(("Likely slips", "<br>".join(f"{slip.answer}: {as_html(slip.hint)}" for slip in question.slips)))
    cells = "".join(f'<tr><td width="120"><i>{label}</i></td><td>{text}</td></tr>' for label, text in rows)
    return [_title(number, question), RichText(f'<table cellspacing="3">{cells}</table><br>', 1)]
