"""In a coding step the student writes one function of a starter. Only the labels that it gives are marked."""

import ast
from typing import Any, cast

import numpy as np

from guiapp.lessons.definition.lesson import Changes, Code
from guiapp.model.arrays import Floats
from guiapp.model.core.learner import Learner
from guiapp.model.outside.learner_file import allow, file_kind, outline
from guiapp.model.outside.own_lines import marked_as_own
from guiapp.model.outside.starters import checkable, our_decisions, our_learner, starter_source
from guiapp.session.choosing.evaluation import fitted
from guiapp.session.classify.outside import checked_grid
from guiapp.session.document import Document

CODE, OUTPUTS = "code", "outputs"
"""Among a student's changes, these hold the text that they wrote, and the labels that it gave, as + and -."""
LONGEST_CODE = 20_000


def _parts(code: Code, source: str = "") -> tuple[str, str, str]:
    """Return the starter's text before the function, the function, and the text after it.

    A source stands in for the starter's own text.
    """
    if code.starter not in checkable():
        raise ValueError(f"`starter` must be one of {', '.join(checkable())}")
    source = source or starter_source(code.starter)
    functions = {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}
    if not (node := functions.get(code.function)):
        raise ValueError(f"`function` must be one of {', '.join(functions)}")
    lines = source.splitlines(keepends=True)
    start, end = node.lineno - 1, node.end_lineno or 0
    return "".join(lines[:start]), "".join(lines[start:end]), "".join(lines[end:])


def file_name(code: Code) -> str:
    return f"my_{code.starter}.py"


def learner_with(code: Code, text: str, scene: Document) -> Learner:
    """Return the starter with this text in place of its function, and with the scene's settings."""
    before, _, after = _parts(code)
    learner: Any = file_kind(file_name(code))().but(source=f"{before}{marked_as_own(text)}\n{after}")
    names = outline(starter_source(code.starter)).keywords
    return learner.with_values(
        {name: value for name, value in scene.classify.learner.settings.items() if name in names}
    )


def with_function_hidden(code: Code, source: str, lesson_title: str) -> str:
    """Return a starter's text with a note in place of the body of the function that a student is to write."""
    before, function, after = _parts(code, source)
    note = f"You write this in “{lesson_title}”. Ours appears here once you have solved that step."
    signature = ast.unparse(cast(ast.FunctionDef, ast.parse(function).body[0]).args)
    return f"{before}def {code.function}({signature}):\n    raise NotImplementedError({note!r})\n{after}"


def _places(scene: Document) -> Floats:
    """Return the student's points, and then a grid over the plane."""
    return np.vstack([scene.data.points.X, checked_grid(scene)])


def _written(labels: Any) -> str:
    return "".join(np.where(labels, "+", "-"))


def run(code: Code, text: str, scene: Document) -> Changes:
    """Run a student's code and return its labels. This is called when they press Run, and never by grading."""
    learner = learner_with(code, text, scene)
    allow(learner.code or "")
    return {CODE: text, OUTPUTS: _written(fitted(learner, scene.data.training).decide(_places(scene)))}


def solution(code: Code, scene: Document) -> Changes:
    """Return the starter's own function, with the built-in learner's labels."""
    own, training = _parts(code)[1], scene.data.training
    twin = our_learner(code.starter, learner_with(code, own, scene).settings)
    return {CODE: own, OUTPUTS: _written(our_decisions(code.starter, twin, training.X, training.y)(_places(scene)))}


def disagreements(outputs: object, ours: str) -> int:
    """Return how many labels differ from ours. With no usable record, all of them do."""
    if not isinstance(outputs, str) or len(outputs) != len(ours):
        return len(ours)
    return sum(a != b for a, b in zip(outputs, ours, strict=True))
