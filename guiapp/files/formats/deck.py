"""The .deck file: the scenes of a lecture as versioned JSON. docs/presenting.md describes it."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, field, structs

from guiapp.files.formats.envelope import Envelope
from guiapp.files.formats.lab import MOST_BYTES
from guiapp.files.formats.panel_titles import LAYER_IDS, panel_id
from guiapp.files.formats.records import encode, rehearse
from guiapp.files.formats.upgrading import upgraded_document
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.model.geometry import Rect
from guiapp.session.document import Document
from guiapp.session.paths import put, setting_at

SUFFIX = ".deck"
MOST_SCENES, LONGEST_TITLE, LONGEST_CAPTION = 200, 80, 600
MOST_VALUES = 1000
SHORT_RUN, HANDFUL = 12, 6
"""A run of more steps than the first of these is given in as many stops as the second."""

Stop = TypeVar("Stop")


def usual_stops(steps: Sequence[Stop]) -> tuple[Stop, ...]:
    """Return every step of a short run, or a handful of a long one, which ends with its last step.

    The gaps between the stops grow, because most runs change fastest at the start.
    """
    if len(steps) <= SHORT_RUN:
        return tuple(steps)
    places = {math.ceil(len(steps) * stop**2 / HANDFUL**2) - 1 for stop in range(1, HANDFUL + 1)}
    return tuple(steps[place] for place in sorted(places))


def _upgrade(saved: dict[str, Any], version: int, name: str) -> None:
    """Convert a deck of format 1, whose documents are sessions of format 2."""
    scenes = saved.get("scenes")
    for scene in scenes if isinstance(scenes, list) else ():
        if isinstance(scene, dict) and "document" in scene:
            scene["document"] = upgraded_document(scene["document"], 2, name)


_ENVELOPE = Envelope("deck", SUFFIX, "overfit-lab-deck", 2, _upgrade)

Share = Annotated[float, Meta(ge=0, le=1)]


class DeckRecord(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class TreeZoom(DeckRecord, frozen=True, kw_only=True):
    zoom: Annotated[float, Meta(ge=1, le=1e6)] = 1.0
    corner: tuple[Share, Share] = (0.0, 0.0)
    """The top left of what is in view, as shares of the whole diagram."""
    folded: tuple[str, ...] = ()


class Layout(DeckRecord, frozen=True, kw_only=True):
    """What a page shows that is no part of the document. Panels and layers go by their ids."""

    panels: Annotated[tuple[str, ...], Meta(max_length=2)] = ()
    """The panels that fill the window. With none, the whole page is on show."""
    shares: tuple[tuple[Share, ...], ...] = ()
    """How each of the page's splitters divides its room."""
    zooms: dict[str, Rect] = field(default_factory=dict)
    trees: dict[str, TreeZoom] = field(default_factory=dict)
    layers_off: tuple[str, ...] = ()
    picks: dict[str, Annotated[int, Meta(ge=0, le=10**6)]] = field(default_factory=dict)


class Scene(DeckRecord, frozen=True, kw_only=True):
    title: Annotated[str, Meta(max_length=LONGEST_TITLE)] = ""
    caption: Annotated[str, Meta(max_length=LONGEST_CAPTION)] = ""
    """It may have the marks of a lesson's text."""
    text_only: bool = False
    """The title and the caption fill the screen, and the document is not shown."""
    document: Document
    layout: Layout = field(default_factory=Layout)
    vary: str = ""
    """The path of a setting that Page Down takes through `values`. With none, it takes the stepper's usual stops."""
    values: Annotated[tuple[Any, ...], Meta(max_length=MOST_VALUES)] = ()
    still: bool = False
    """Page Down goes straight on to the next scene."""
    thumbnail: bytes = b""
    """The bytes of a PNG picture."""

    def __post_init__(self) -> None:
        try:
            for value in self.values:
                setting_at(self.document, self.vary).check(self.vary, value)
        except LookupError:
            raise ValueError(f"there is no setting {self.vary[:80]!r} to vary") from None

    def after(self, steps: int) -> Document:
        """Return the document after that many of `values`."""
        return put(self.document, self.vary, self.values[steps - 1]) if steps else self.document


Deck = tuple[Scene, ...]


class _Deck(DeckRecord, frozen=True, kw_only=True):
    format: str
    version: int
    scenes: Annotated[Deck, Meta(max_length=MOST_SCENES)]


def save_deck(path: Path, deck: Deck) -> None:
    saved = _Deck(format=_ENVELOPE.format, version=_ENVELOPE.version, scenes=deck)
    try:
        rehearse(saved, "the deck")  # a file that would not open must never replace one that does
        if len(data := encode(saved) + b"\n") > MOST_BYTES:
            raise FileProblem(f"it would be larger than {MOST_BYTES // 10**6} MB")
    except (FileProblem, UnicodeError) as error:
        raise FileProblem(f"{quoted(path.name)} cannot be saved: {str(error).rstrip('.')}.") from None
    write_atomically(path, data)


def load_deck(path: Path) -> Deck:
    saved = _ENVELOPE.load(path, _Deck, MOST_BYTES)
    return tuple(map(_converted, saved.scenes)) if saved.version == 1 else saved.scenes


def _converted(scene: Scene) -> Scene:
    """Convert a scene of format 1, whose panels and layers went by their titles, and whose caption had no marks."""
    old, document = scene.layout, scene.document
    layout = structs.replace(
        old,
        panels=tuple(panel_id(title, document) for title in old.panels),
        zooms={panel_id(title, document): zoom for title, zoom in old.zooms.items()},
        trees={panel_id(title, document): zoom for title, zoom in old.trees.items()},
        layers_off=tuple(LAYER_IDS[title] for title in old.layers_off if title in LAYER_IDS),
    )
    return structs.replace(scene, layout=layout, caption=re.sub(r"[*$`]", r"\\\g<0>", scene.caption))
