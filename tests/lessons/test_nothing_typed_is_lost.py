"""Each explanation, note and piece of code survives, or is shown to its author as replaced."""

import itertools
import os
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.work.hand_in import HandIn, StepWork, load_hand_in, new_typist, save_hand_in
from guiapp.lessons.work.merging import merged
from guiapp.lessons.work.progress import load_progress, picture_of, progress_path, save_picture, save_progress
from guiapp.lessons.work.report import export, report
from tests.lessons.solved import SAMPLES, WHEN, solved

LAB, STEP = "code-pruning", "rule"
FIELDS = ("words", "added", "code")


@cache
def solved_lab():
    return solved("Ada", LAB).lessons[LAB]


class Window:
    """This does to the work what a window does. It holds its own copy, and merges it into the progress to save it."""

    def __init__(self, home):
        self.home, self.step, self.typist = home, StepWork(), new_typist()

    @property
    def hand_in(self):
        return HandIn(student="Ada", lessons={LAB: solved_lab().but(steps={STEP: self.step})})

    def save(self, *others):
        with patch.dict(os.environ, OVERFIT_LAB_HOME=str(self.home)):
            for copy in (self.hand_in, *others):
                save_progress(copy)
            return load_progress("Ada")[0]

    def reopen(self, *others):
        self.step, self.typist = self.save(*others).lessons[LAB].step(STEP), new_typist()


ACTIONS = st.sampled_from([*FIELDS, *FIELDS, "predict", "solve", "explain", "save", "reopen", "export", "carry on"])


@settings(max_examples=80)
@given(st.lists(st.tuples(st.integers(0, 2), ACTIONS), max_size=14))
@example([(0, "code"), (0, "export"), (2, "predict"), (2, "carry on")])
def test_edits_merges_two_windows_and_exports(actions):
    with (
        tempfile.TemporaryDirectory() as name,
        patch("os.fsync"),
        patch("guiapp.lessons.work.report.report", lambda *_: ""),
    ):
        folder, numbers = Path(name), itertools.count()
        windows, path = [Window(folder / home) for home in ("home", "home", "lab")], folder / "Ada.handin"
        owed, typed_over = set(), set()
        for at, action in actions:
            window = windows[at]
            if action in FIELDS and not (action == "words" and window.step.kept):
                typed_over.add(window.step.text(action))  # Its author has it in front of them.
                owed.add(text := f"Text {next(numbers)}.")
                window.step = window.step.typed(action, text, window.typist)
            elif action == "predict":
                window.step = window.step.edited(prediction=1)
            elif action == "solve":
                done = solved_lab().step(STEP)
                window.step = window.step.edited(passed=True, changes=done.changes, evidence=done.evidence)
            elif action == "explain":
                window.step = window.step.edited(explained=True, kept=WHEN.replace(minute=next(numbers)))
            elif action == "save":
                window.save()
            elif action == "reopen":
                window.reopen()
            elif action == "export":
                export(path, window.save(), shipped())
            elif action == "carry on" and path.exists():
                window.reopen(load_hand_in(path))
        for window in windows:
            export(path, window.save(), shipped())
        hand_in = load_hand_in(path)
    page = report(hand_in, {LAB: shipped()[LAB]})
    assert {text for text in owed - typed_over if text not in page} == set()


def test_ones_own_drafts_are_not_shown_as_replaced(home):
    here, there = Window(home), Window(home)
    for window, text in ((here, "One"), (here, "Two"), (there, "Three"), (there, "Four")):
        if text == "Three":
            there.reopen()
        window.step = window.step.typed("code", text, window.typist)
        step = window.save(here.hand_in).lessons[LAB].step(STEP)
        assert (step.code, step.replaced) == (text, ())
    for text in ("Five", "Six"):
        here.step = here.step.typed("code", text, here.typist)
        step = here.save().lessons[LAB].step(STEP)
        assert (step.code, [each.text for each in step.replaced]) == (text, ["Four"])


def test_unfinished_code_from_2_0_0_outlasts_a_later_prediction_elsewhere():
    old = load_hand_in(SAMPLES / "mixed" / "version-2.handin")
    elsewhere = old.but(lessons={LAB: old.lessons[LAB].but(steps={STEP: StepWork(tries=1).edited(prediction=2)})})
    for copies in ((old, elsewhere), (elsewhere, old)):
        assert merged(*copies).lessons[LAB].step(STEP).code == "def unfinished("


def test_every_picture_is_on_the_page_after_the_progress_has_been_read_back(tmp_path):
    hand_in = solved("Ada", "errors", "depth")
    steps = [(key, step) for work in hand_in.lessons.values() for key, step in work.steps.items()]
    for key, step in steps:
        save_picture(key, step, key.encode())
    save_hand_in(tmp_path / "a.handin", hand_in)
    assert report(load_hand_in(tmp_path / "a.handin"), shipped()).count("<img") == len(steps)


def test_a_picture_that_2_0_0_saved_is_found():
    work = load_hand_in(SAMPLES / "mixed" / "version-2.handin").lessons["errors"]
    progress_path("Mei Lin").parent.mkdir()
    progress_path("Mei Lin").with_name("712357c8c5968eca885751e4.jpg").write_bytes(b"picture")
    assert [picture_of(key, step) for key, step in work.steps.items()] == [b"picture", b"", b""]
