"""docs/lesson-reference.md lists every fact, and only paths and values that a lesson can set."""

import re
from pathlib import Path

import pytest

from guiapp.lessons.definition.facts import FACTS
from guiapp.lessons.definition.scenes import applied, seeded
from guiapp.session.facts import SHAPE
from guiapp.session.paths import get

TEXT = (Path(__file__).parents[2] / "docs" / "lesson-reference.md").read_text(encoding="utf-8")
KEYS_OF_SCENES = {"example": "iris", "model": "tree", "training": [], "validation": [], "add": [], "ask": []}
KEYS_OF_SCENES |= {"scatter": [[3, 0, 1, 0, 200, "+"]], "copies": 0, "true_box": [0.2, 0.5, 40, 90]}


def rows(text):
    cells = (re.split(r"(?<!\\)\|", line)[1:-1] for line in text.splitlines() if line.startswith("|"))
    return [row for row in cells if "`" in "".join(row)]


def names(cell):
    return re.findall("`([^`]+)`", cell)


@pytest.mark.parametrize("page", FACTS)
def test_each_fact_of_a_page_is_listed_once_under_that_page(page):
    listed = []
    for section in TEXT.partition("\n## Facts\n")[2].split("\n### ")[1:]:
        pages = section.partition("\n")[0].lower().replace(" and ", "_").replace(", ", ",").replace(" ", "_").split(",")
        assert set(pages) <= set(FACTS)
        if page in pages:
            listed += [name for row in rows(section) for name in re.findall("`([^`]+)`(†?)", row[0])]
    assert sorted(listed) == sorted((name, "†" if fact.kind == SHAPE else "") for name, fact in FACTS[page].items())


def test_each_path_exists_and_takes_the_values_that_are_listed_for_it():
    scene = seeded(1)
    for under, fields, values in rows(TEXT.partition("\n## Paths\n")[2].partition("\n## ")[0]):
        for owner in names(under) or [""]:
            for field in names(fields):
                path = f"{owner}.{field}".lstrip(".")
                if re.fullmatch(r" `\w+`(, `\w+`)+ ", values):
                    for value in names(values):
                        applied(scene, {path: value})
                elif field in KEYS_OF_SCENES:
                    applied(scene, {path: KEYS_OF_SCENES[field]})
                else:
                    get(scene, path)
