import pytest

from guiapp.session import history
from guiapp.session.document import first_scene
from guiapp.session.history import History
from guiapp.session.paths import get, put


def with_seed(past, seed, **options):
    past.edit(put(past.document, "data.seed", seed), "Seed", **options)


def test_a_gesture_is_one_entry_and_can_be_cancelled():
    past = History(start := first_scene())
    past.begin("Drag")
    for seed in (1, 2, 3):
        with_seed(past, seed)
    past.commit()
    past.begin("Drag")
    with_seed(past, 4)
    past.cancel()
    assert (past.document.data.seed, len(past.done)) == (3, 1)
    past.undo()
    assert past.document is start
    past.redo()
    assert past.document.data.seed == 3


def test_a_gesture_that_changes_nothing_keeps_redo():
    past = History(first_scene())
    with_seed(past, 1)
    past.undo()
    past.begin("Click")
    past.commit()
    assert (len(past.done), len(past.undone)) == (0, 1)


def test_a_run_of_key_presses_is_one_entry():
    past = History(first_scene())
    for seed in (1, 2, 3):
        with_seed(past, seed, merge=True)
    assert len(past.done) == 1


def test_memory_is_bounded(monkeypatch):
    past = History(first_scene())
    monkeypatch.setattr(history, "MOST_BYTES", 10 * past.document.data.points.nbytes)
    for seed in range(20):
        with_seed(past, seed)
    assert (len(past.done), past.position) == (5, 20)
    assert past.done[-1].after is past.document


def test_paths_refuse_what_is_not_a_field_or_not_in_range():
    with pytest.raises(LookupError):
        get(first_scene(), "data.__class__")
    with pytest.raises(ValueError, match="noise must be a number from 0 to"):
        put(first_scene(), "data.noise", 0.9)
