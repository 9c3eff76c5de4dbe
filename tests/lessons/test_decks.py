import json
import re
from itertools import pairwise

import pytest
from msgspec.structs import replace

from guiapp.files.formats.deck import HANDFUL, SHORT_RUN, Scene, load_deck, save_deck, usual_stops
from guiapp.lessons.catalogue.decks import shipped_decks
from guiapp.lessons.definition.facts import Facts
from guiapp.lessons.definition.markup import MarkedText
from guiapp.lessons.definition.scenes import applied
from guiapp.session.cache import Cache
from guiapp.session.decks.data_changes import data_change
from guiapp.session.document import first_scene
from guiapp.session.paths import get, put

DECKS = pytest.mark.parametrize("written", shipped_decks(), ids=lambda deck: deck.title)
COMPARING = re.compile(
    r"\b(than|beats?|better|best|worse|worst|more|most|less|least|fewer|too|as well|as many|optimistic|pessimistic"
    r"|(larg|small|high|low|wid|narrow|simpl|deep|tight|fast|slow|rar)(er|est)|rises?|raises?|falls?|grows?|shrinks?"
    r"|lowers|peaks?|(over|under)fit\w*|close to|within|seldom"
    r"|below|above|further|nearest|same spread|turns up|estimates?)\b",
    re.IGNORECASE,
)


def false_claims(written, scene):
    """A claim is checked at the last stop. One that names `previous.` is checked at every stop after the first."""
    start = scene.document
    what_if = written.what_if | {f"stop{at}": {scene.vary: value} for at, value in enumerate(scene.values, 1)}
    if written.along:
        path, values = written.along[0], range(written.along[1], written.along[2] + 1)
    else:
        path, values = scene.vary, (get(start, scene.vary), *scene.values) if scene.values else ()
    last = [Facts(scene.after(len(scene.values)), start, what_if)]
    each = [Facts(put(start, path, now), start, what_if | {"previous": {path: then}}) for then, now in pairwise(values)]
    return [
        (scene.title, words, facts.values)
        for words, claim in written.claims.items()
        for facts in (each if "previous." in claim and each else last)
        if not facts.holds(claim)
    ]


def unchecked(written):
    """The comparing words that lie in no claim's quotation, and the quotations that are not in the text."""
    text = f"{written.title}\n{written.caption}"
    quotations = [*written.claims, *written.defines]
    spans = [found.span() for words in quotations for found in re.finditer(re.escape(words), text)]
    bare = [word[0] for word in COMPARING.finditer(text) if not any(a <= word.start() < b for a, b in spans)]
    return bare + [words for words in quotations if text.count(words) != 1]


@DECKS
def test_captions_are_true(written):
    with Cache().in_use():
        assert not [each for pair in zip(written.scene, written.built(), strict=True) for each in false_claims(*pair)]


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


@DECKS
def test_each_comparison_has_its_own_claim(written):
    assert not [(scene.title, words) for scene in written.scene for words in unchecked(scene)]


def test_a_comparison_with_no_claim_or_a_false_stop_is_found():
    written, scene = shipped_decks()[0].scene[1], shipped_decks()[0].built()[1]
    assert unchecked(replace(written, caption=f"{written.caption} A forest beats it.")) == ["beats"]
    assert "*training error* falls" in unchecked(replace(written, caption=written.caption.replace("falls.", "stays.")))
    assert false_claims(replace(written, claims={"rises": "true_error > previous.true_error"}), scene)


@DECKS
def test_no_mark_of_a_shipped_caption_is_left_as_typed(written):
    assert not [scene.title for scene in written.scene if re.search("[*$]", MarkedText.of(scene.caption))]


def test_the_forest_and_boosting_are_given_on_the_same_data():
    forest, boosting = shipped_decks()[2].built()[3:5]
    assert (forest.document.classify.learner.key(), boosting.document.classify.learner.key()) == ("forest", "boosting")
    assert forest.document.data == boosting.document.data


@DECKS
def test_the_audience_is_told_just_when_the_points_change(written):
    scenes = [scene for scene in written.built() if not scene.text_only]
    for first, second in pairwise(scenes):
        before, after = first.after(len(first.values)), second.document
        if before.page == after.page == "classify":
            assert bool(data_change(before, after)) == (before.data != after.data), second.title


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({}, {"data.noise": 0}, "The data has changed. Label noise: 15\u00a0% → 0\u00a0%."),
        ({}, {"data.examples": 100}, "Examples: 300 → 100. Validation points: 90 → 30."),
        ({}, {"data.shuffles": 5}, "other places, labels or roles"),
        ({}, {"data.useless": 3}, "Useless features: 0 → 3."),
        ({}, {"data.shift": "drift"}, "Shift: No shift → colours drift."),
        ({}, {"data.example": "iris"}, "The data is new. Source: "),
        ({}, {"page": "regression"}, "The data is new. Source: "),
        ({"page": "regression"}, {"page": "regression", "regression.noise": 0.1}, "Noise σ: 0.3 → 0.1."),
        ({"page": "bias_variance"}, {"page": "bias_variance", "bias_variance.regression.examples": 9}, "20 → 9."),
        ({"page": "bounds"}, {"page": "bounds", "bounds.experiment": "pac"}, "its own examples"),
        ({"page": "bounds"}, {"page": "bounds", "bounds.survival_m": 7}, "Examples, m: 20 → 7."),
        ({"page": "capacity"}, {"page": "capacity", "capacity.points": [[1, 1]]}, "Points: 4 → 1."),
    ],
)
def test_a_change_of_data_is_named(before, after, said):
    assert said in data_change(applied(first_scene(), before), applied(first_scene(), after))


@pytest.mark.parametrize(
    "changes",
    [
        {"classify.learner.model": "forest"},
        {"page": "compare", "regression.noise": 0.1},
        {"truth_hidden": True},
        {"page": "bounds", "bounds.experiment": "calculator"},
    ],
)
def test_the_same_data_or_none_needs_no_notice(changes):
    assert data_change(first_scene(), applied(first_scene(), changes)) == ""


def test_a_long_run_has_a_handful_of_stops_and_ends_at_its_last_step():
    for count in (*range(60), 500, 10**6):
        stops = usual_stops(range(1, count + 1))
        if count <= SHORT_RUN:
            assert stops == tuple(range(1, count + 1))
        else:
            assert len(stops) == HANDFUL and stops[-1] == count and list(stops) == sorted(set(stops))


@pytest.mark.parametrize("caption", ["It costs $5 or $6", "2 *x* 3 **y** `z`", r"\* \$a\$ \\", "<b>&amp;", "*" * 300])
def test_a_caption_of_format_1_reads_as_it_did(caption, tmp_path, request):
    saved = json.loads((request.config.rootpath / "tests/journeys/titles-2.0.0.deck").read_bytes())
    saved["scenes"][0]["caption"] = caption
    (tmp_path / "old.deck").write_text(json.dumps(saved))
    save_deck(tmp_path / "new.deck", load_deck(tmp_path / "old.deck"))
    shown = MarkedText.of(load_deck(tmp_path / "new.deck")[0].caption)
    assert shown == caption and "<" not in shown.html


def test_a_scene_of_text_is_saved_as_one(tmp_path):
    save_deck(tmp_path / "a.deck", (Scene(document=first_scene(), caption="a\n$b$", text_only=True),))
    (scene,) = load_deck(tmp_path / "a.deck")
    assert scene.text_only and scene.caption == "a\n$b$"
