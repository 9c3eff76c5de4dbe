"""Writes the scene on show as a lesson step for an instructor to fill in."""

import itertools
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import tomli_w

from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.disk import read_bytes
from guiapp.lessons.catalogue.library import MOST_BYTES, parse, shipped
from guiapp.lessons.definition.lesson import Changes
from guiapp.lessons.definition.scenes import applied, changes_between, flattened, page_paths, seeded
from guiapp.session.document import Document

_SEED_NOTE = "  # delete this line to give each student their own"


def _toml(value: Any) -> str:
    """Return a value as TOML, on one line or with a line for each row of a table."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    if not isinstance(value, list):
        return tomli_w.dumps({"v": value}).removeprefix("v = ").strip()
    if value and isinstance(value[0], list | dict):
        return "[\n" + "".join(f"  {_toml(row)},\n" for row in value) + "]"
    return f"[{', '.join(map(_toml, value))}]"


def _scene_line(path: str, value: Any) -> str:
    line = f'"{path}" = {_toml(value)}'
    return line + _SEED_NOTE if path.endswith((".seed", ".shuffles")) else line


def scene_of(document: Document, shared: Changes) -> Changes:
    """Return the changes that set this document's page up, after the lesson's own scene."""
    # No document has this seed by chance, so every seed that matters is written down.
    start = applied(seeded(2**31), shared)
    return {"page": document.page} | changes_between(start, document, page_paths(document.page))


def save_step(path: Path, document: Document, new: bool, uses: Sequence[str] = ()) -> int:
    """Add a step to the end of a lesson, or start a lesson, and return the step's number."""
    if not new:
        old = read_bytes(path, MOST_BYTES)
        lesson = parse(old, path.name)
        taken, shared = [step.id for step in lesson.steps], flattened(lesson.scene)
    else:
        key = re.sub(r"[^a-z0-9]+", "-", path.stem.lower()).strip("-")[:36] or "lesson"
        title = "".join(filter(str.isprintable, path.stem))[:80] or "Lesson"
        head = {
            "format": 2,
            "id": f"my-{key}" if key in shipped() else key,
            "title": title,
            "summary": "",
            "minutes": 5,
        }
        old, taken, shared = tomli_w.dumps(head).encode(), [], {}
    try:
        scene = scene_of(document, shared)
    except ValueError as error:
        raise FileProblem(f"This scene cannot be a step of {quoted(path.name)}: {error}.") from None
    lines = [_scene_line(key, value) for key, value in scene.items()]
    step_id = next(name for count in itertools.count(len(taken) + 1) if (name := f"step-{count}") not in taken)
    template = Template((files("guiapp_resources") / "lessons" / "step.template").read_text(encoding="utf-8"))
    data = old + template.substitute(id=step_id, uses=_toml(list(uses)), scene="\n".join(lines)).encode()
    parse(data, path.name)
    write_atomically(path, data)
    return len(taken) + 1
