"""The decks that ship are TOML files in `resources/decks`, whose scenes are written as those of lessons are."""

from functools import cache
from importlib.resources import files

import msgspec
from msgspec import field

from guiapp.files.formats.deck import Deck, DeckRecord, Layout, Scene
from guiapp.lessons.definition.lesson import Changes
from guiapp.lessons.definition.scenes import NONE, applied, flattened, seeded


class WrittenScene(DeckRecord, frozen=True, kw_only=True):
    title: str
    caption: str
    text_only: bool = False
    set: Changes = field(default_factory=dict)
    """These are applied after the deck's own."""
    layout: Layout = field(default_factory=Layout)
    vary: str = ""
    values: tuple[bool | int | float | str, ...] = ()
    still: bool = False
    claims: dict[str, str] = field(default_factory=dict)
    """Each key quotes the title or the caption, and its condition states those words. The tests check them."""
    defines: tuple[str, ...] = ()
    """These quoted words only say what a term means, so they need no claim."""
    along: tuple[str, int, int] | None = None
    """A claim with `previous.` holds at each stop, or else from this path's first value to its last."""
    what_if: dict[str, Changes] = field(default_factory=dict)
    """A claim may name these variants of the scene, as a lesson's may."""


class WrittenDeck(DeckRecord, frozen=True, kw_only=True):
    title: str
    seed: int = 0
    set: Changes = field(default_factory=dict)
    scene: tuple[WrittenScene, ...]

    def built(self) -> Deck:
        start = applied(seeded(self.seed), flattened(self.set))
        return tuple(
            Scene(
                title=each.title,
                caption=each.caption.strip(),
                text_only=each.text_only,
                document=applied(start, flattened(each.set)),
                layout=each.layout,
                vary=each.vary,
                values=tuple(None if value == NONE else value for value in each.values),
                still=each.still,
            )
            for each in self.scene
        )


@cache
def shipped_decks() -> list[WrittenDeck]:
    """Return the decks in the order of their files' names."""
    entries = sorted((files("guiapp_resources") / "decks").iterdir(), key=lambda entry: entry.name)
    return [msgspec.toml.decode(each.read_bytes(), type=WrittenDeck) for each in entries if each.name.endswith(".toml")]
