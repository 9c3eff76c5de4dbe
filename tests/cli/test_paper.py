"""`overfit-lab paper` writes a paper that gives nothing away, and its key."""

import re
from pathlib import Path

import numpy as np
import pytest

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.exercises.drawing import paper_step
from guiapp.ui.features.export.formats import image_of
from guiapp.ui.features.papers import printing
from guiapp.ui.features.papers.sheets import PrintedFigure, RichText
from guiapp.ui.plots.plane.cloud import Mistakes
from tests.lessons.solved import OWN_LESSON
from tests.lessons.test_papers import OWN_QUESTION

SEED = 49697560798397937488


@pytest.fixture
def printed(monkeypatch):
    """The sheets of each PDF, in the order of writing."""
    documents, write = [], printing.pdf_of_pages

    def watched(page, count, *rest):
        documents.append([page(index) for index in range(count)])
        return write(page, count, *rest)

    monkeypatch.setattr(printing, "pdf_of_pages", watched)
    return documents


def drawings(sheets, kind):
    return [each for sheet in sheets for each in sheet.drawings if isinstance(each, kind)]


def text(sheets):
    return " ".join([*(each.html for each in drawings(sheets, RichText)), *(sheet.footer for sheet in sheets)])


def test_a_secret_seed_is_only_on_the_key_and_makes_the_paper_again(shell, printed):
    line = "paper exam.pdf --assigned errors,iid --versions 3"
    assert shell(line).err == ""
    paper, key = printed
    (seed,) = re.findall(r"\d{20}", text(key))
    assert seed not in text(paper) and "Accept" not in text(paper) and "Accept from" in text(key)
    assert len(re.findall(rb"/Type /Page\s", Path("exam.pdf").read_bytes())) == len(paper) == 6
    assert re.findall(r"Code \w+", text(paper))[::2] == re.findall(r"Code \w+", text(key))
    shell(f"{line} --seed {seed}")
    shell(line)
    assert text(paper) == text(printed[2]) != text(printed[4])


def test_an_earlier_key_is_kept(shell):
    assert shell("paper exam.pdf --assigned errors").status == 0
    first = Path("exam-key.pdf").read_bytes()
    assert "exam-key-earlier-1.pdf" in shell("paper exam.pdf --assigned errors").out
    assert Path("exam-key-earlier-1.pdf").read_bytes() == first != Path("exam-key.pdf").read_bytes()


def test_every_shipped_figure_is_printed_in_grey_with_no_title(shell, printed):
    shown = {key: paper_step(lesson).shows for key, lesson in shipped().items() if paper_step(lesson).shows}
    assert shell(f"paper exam.pdf --assigned {','.join(shown)} --seed {SEED}").status == 0
    figures = drawings(printed[0], PrintedFigure)
    assert len(figures) == sum(map(len, shown.values()))
    assert not any(getattr(figure.body, "lines", ()) for figure in figures)
    for sheet in printed[0]:
        image = image_of(sheet, 1)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3]
        assert (pixels.min(axis=1) == pixels.max(axis=1)).all()


def test_no_square_tells_whether_the_ringed_point_is_a_mistake(shell, printed):
    shell(f"paper exam.pdf --assigned versions --versions 4 --seed {SEED}")
    marks = [mark for figure in drawings(printed[0], PrintedFigure) for mark in figure.body.body.marks]
    assert "It is a +" in text(printed[1]) or "It removes every box" in text(printed[1])
    assert [len(mark.places) for mark in marks if isinstance(mark, Mistakes)] == [0] * 4


def test_a_lecturers_text_stays_text(shell, printed):
    Path("own.toml").write_text(OWN_LESSON + OWN_QUESTION.replace("A tree", "<img src='x.png'>"), encoding="utf-8")
    assert shell("paper exam.pdf --assigned own --lessons own.toml").status == 0
    assert "&lt;b&gt;Mine" in text(printed[0]) and "&lt;img" in text(printed[0])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exam.pdf", "--assigned"),
        ("exam.pdf --assigned ,", "at least one lesson"),
        ("exam.pdf --assigned eror", "no lesson “eror”"),
        ("exam.pdf --assigned errors --versions 301", "from 1 to 300"),
        ("exam.pdf --assigned errors --seed 2027", "could guess"),
        (f"exam.pdf --assigned errors --seed {SEED + 1}", "check its digits"),
        ("fruit.csv --assigned errors", "must end in .pdf"),
        ("nowhere/exam.pdf --assigned errors", "folder does not exist"),
        ("exam.pdf --assigned errors,own --lessons own.toml", "no question for paper in “<b>Mine</b>”"),
        ("exam.pdf --assigned own --lessons part.toml", "shows “verdict”, which is no panel"),
    ],
)
def test_a_mistake_is_told_and_nothing_is_written(shell, line, message):
    Path("own.toml").write_text(OWN_LESSON, encoding="utf-8")
    Path("part.toml").write_text(f'{OWN_LESSON}{OWN_QUESTION}shows = ["verdict"]', encoding="utf-8")
    assert message in shell.refusal(f"paper {line}")
    assert not list(Path().glob("*.pdf"))
