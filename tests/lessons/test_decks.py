import pytest

from guiapp.files.formats.deck import load_deck, save_deck
from guiapp.lessons.catalogue.decks import shipped_decks
from guiapp.lessons.definition.facts import Facts

DECKS = pytest.mark.parametrize("written", shipped_decks(), ids=lambda deck: deck.title)


@DECKS
def test_captions_are_true(written):
    false = []
    for claimed, scene in zip(written.scene, written.built(), strict=True):
        facts = Facts(scene.after(len(scene.values)), scene.document, {})
        false += [(scene.title, claim, facts.values) for claim in claimed.claims if not facts.holds(claim)]
    assert not false


@DECKS
def test_a_shipped_deck_can_be_saved_as_ones_own(written, tmp_path):
    deck = written.built()
    save_deck(tmp_path / "own.deck", deck)
    for saved, scene in zip(load_deck(tmp_path / "own.deck"), deck, strict=True):
        assert (saved.title, saved.caption, saved.layout) == (scene.title, scene.caption, scene.layout)
        assert (saved.vary, saved.values, saved.document.classify) == (
            scene.vary,
            scene.values,
            scene.document.classify,
        )
