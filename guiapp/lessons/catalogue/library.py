"""Reads lesson files, and says where a mistake in one is: the file, the step and the field."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import msgspec

from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.disk import read_bytes, reading
from guiapp.lessons.definition.lesson import Lesson, Track

SUFFIX = ".toml"
MOST_BYTES = 2_000_000


FOLDER = files("guiapp_resources") / "lessons"


@cache
def tracks() -> dict[str, Track]:
    data = (files("guiapp_resources") / "lessons" / "tracks.json").read_bytes()
    return {track.id: track for track in msgspec.json.decode(data, type=list[Track])}


def track_of(lesson: Lesson) -> Track:
    """Return a lesson's track. An instructor's lesson may name one of its own."""
    return tracks().get(lesson.track) or Track(id=lesson.track, title=lesson.track or "Other lessons")


def lessons_in(folder: Traversable) -> list[Lesson]:
    entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    return [parse(entry.read_bytes(), entry.name) for entry in entries if entry.name.endswith(SUFFIX)]


@cache
def shipped() -> dict[str, Lesson]:
    """Return the shipped lessons by id, in teaching order: by track, and then by the name of the file."""
    order = {key: at for at, key in enumerate(tracks())}
    return {each.id: each for each in sorted(lessons_in(FOLDER), key=lambda each: order.get(each.track, len(order)))}


def shipped_course() -> dict[str, int]:
    """Return the number of steps of each shipped lesson, by its id."""
    return {key: len(lesson.steps) for key, lesson in shipped().items()}


def parse(data: bytes, file_name: str) -> Lesson:
    """Read a lesson, checking its fields and their types. `load_lesson` also checks what they mean."""
    name = quoted(file_name)
    try:
        table = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeError:
        raise FileProblem(f"{name} is not UTF-8 text. Save it again with that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise FileProblem(f"{name} is not valid TOML: {str(error)[:200]}.") from None
    try:
        return msgspec.convert(table, Lesson)
    except msgspec.ValidationError as error:
        raise FileProblem(f"{name}, {_explained(str(error), table)}.") from None


def _explained(message: str, table: dict[str, Any]) -> str:
    """Return msgspec's message in the terms of a lesson file: the step, the field and the cause."""
    cause, _, place = message.partition(" - at `")
    place, step = place.partition("$")[2].rstrip("`").lstrip("."), ""
    if found := re.match(r"step\[(\d+)\]\.?", place):
        index, place = int(found[1]), place[found.end() :]
        known = table["step"][index]
        has_id = isinstance(known, dict) and "id" in known
        step = f"step {index + 1} ({quoted(known['id'])}), " if has_id else f"step {index + 1}, "
    if found := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", cause):
        place = f"{place}.{found[2][:60]}".lstrip(".")
        cause = "there is no such field" if "unknown" in found[1] else "it is missing"
    elif "regex" in cause:
        cause = "use up to 40 small letters, digits, - and _"
    place = re.sub(r"\[(\d+)\]", lambda index: f".{int(index[1]) + 1}", place)
    return f"{step}field `{place or 'step'}`: {cause[:1].lower()}{cause[1:]}"


def load_lesson(path: Path) -> Lesson:
    # Listing the lessons needs none of the mathematics, which is slow to import.
    from guiapp.lessons.catalogue.file_checks import check_lesson
    from guiapp.lessons.catalogue.old_titles import with_panel_ids

    lesson = parse(read_bytes(path, MOST_BYTES), path.name)
    if shipped().get(lesson.id, lesson) != lesson:
        raise FileProblem(f"{quoted(path.name)}, field `id`: a shipped lesson is called {quoted(lesson.id)} too.")
    check_lesson(lesson, path.name)
    return with_panel_ids(lesson)


def library(own: Iterable[Path] = ()) -> dict[str, Lesson]:
    """Return the shipped lessons, then those in these files and folders."""
    lessons = dict(shipped())
    sources: dict[str, str] = {}
    for place in own:
        with reading(place):
            paths = sorted(place.glob(f"[!.]*{SUFFIX}")) if place.is_dir() else [place]
        if not paths:
            raise FileProblem(f"There is no lesson ({SUFFIX}) in {quoted(place.name or place)}.")
        for path in paths:
            lesson = load_lesson(path)
            if lessons.setdefault(lesson.id, lesson) != lesson:
                raise FileProblem(f"{quoted(path.name)}, field `id`: {sources[lesson.id]} has the same one.")
            sources[lesson.id] = quoted(path.name)
    return lessons
