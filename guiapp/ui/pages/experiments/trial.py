"""One trial's examples and boxes on the plane, and the buttons that choose the trial."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.session.data.dataset import Dataset
from guiapp.session.experiments.trials import Trial
from guiapp.session.text.phrases import counted, percent
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.experiments.view import Plot
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Area, Lines, Mark, Text
from guiapp.ui.plots.plane.cloud import TRUTH_KEY, WRONG_KEY, Cloud
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.widgets.basic import Button
from guiapp.ui.workspace import Workspace

State = TypeVar("State")


def choose_trial(workspace: Workspace, trial: int, page: str) -> None:
    workspace.set(f"{page}.trial", trial % workspace.get(page).trials, "Choose a trial", merge=True)


def trial_buttons(workspace: Workspace, page: str) -> list[Button]:
    def step(by: int) -> None:
        choose_trial(workspace, workspace.get(page).shown_trial + by, page)

    return [
        Button(
            "Previous trial",
            "Show the previous trial.",
            lambda: step(-1),
            icon="back",
            name="previous_trial",
            compact=True,
        ),
        Button("Next trial", "Show the next trial.", lambda: step(1), icon="forward", name="next_trial", compact=True),
    ]


def _outlines(boxes: Sequence[Rect]) -> list[Floats]:
    return [box.corners() for box in boxes]


def _grid_lines(cells: int) -> Floats:
    """Return the two ends of each line of the grid, (lines, 2, 2)."""
    at = np.linspace(0, 1, cells + 1)
    vertical = np.stack(np.broadcast_arrays(at[:, None], np.array([0.0, 1.0])), axis=-1)
    return FRUIT_PLANE.low + np.concatenate([vertical, vertical[..., ::-1]]) * FRUIT_PLANE.span


def _strip_counts(strips: Sequence[tuple[Rect, int]]) -> list[Mark]:
    """Return the number of examples as a label beside each of the left, right, bottom and top strips."""
    marks: list[Mark] = []
    for (strip, count), (across, down) in zip(strips, ((-1, 0), (1, 0), (0, 1), (0, -1)), strict=True):
        place = strip.low + strip.span * (1 + np.array([across, -down])) / 2 + FRUIT_PLANE.span * (across, -down) / 50
        text = f"{count:,} in it" if count else "empty"
        marks.append(Text(place, text, "text" if count else "true", (across, down), bold=True))
    return marks


class TrialPlot(Plot):
    def __init__(self, workspace: Workspace, experiment: str, jump: Button, page: str) -> None:
        self.plane = Plane("The chosen trial")
        self._home = Button(
            "Reset view",
            "Show the whole plane.",
            self.plane.reset_view,
            icon="fit",
            name="reset_view",
            compact=True,
        )
        super().__init__("chosen_trial", self.plane, self._home, jump, *trial_buttons(workspace, page), captioned=True)
        self.plane.view_changed.connect(self._offer_home)
        self.plane.set_frame(FRUIT_PLANE, Dataset().axis_labels, fruit=True)
        self.trial: Trial | None = None
        self._experiment = experiment
        self._runner = JobRunner(self, self._show, doing="Drawing the trial")

    def follow(self, trial_of: Callable[[State], Trial], state: State) -> None:
        self._runner.request(trial_of, state)

    def _offer_home(self, view: Rect) -> None:
        self._home.setVisible(view != FRUIT_PLANE)

    def _show(self, trial: Trial) -> None:
        self.trial = trial
        boxes, examples = _outlines(trial.boxes), counted(len(trial.y), "example")
        marks: list[Mark] = [Area([FRUIT_PLANE.corners()], "negative_fill")]
        if self._experiment == "union":
            keys = [Key("survivor", "text"), Key("made a mistake", "faint")]
            caption = f"{len(boxes)} of {len(boxes) + len(trial.ruled_out)} survived {examples}."
            marks += [
                Area([trial.truth], "positive_fill"),
                Lines(_outlines(trial.ruled_out), "faint", 0.8, closed=True),
            ]
        elif self._experiment == "survival":
            keys = [Key("bad box", "text"), Key("where it is wrong", "highlight", "fill"), WRONG_KEY]
            if trial.mistakes:
                caption = f"Ruled out: {counted(trial.mistakes, 'mistake')} on {examples}."
            else:
                caption = f"Survived: no mistakes on {examples}."
            marks += [Area(boxes, "positive_fill"), Area([*boxes, trial.truth], "highlight", 0.6)]
        else:
            keys = [Key("learned hypothesis", "text")]
            if self._experiment in ("inconsistent", "vc"):
                keys.append(WRONG_KEY)
            caption = f"Training error {percent(trial.training_error)}, true error {percent(trial.true_error)}."
            if not boxes:
                caption += " Empty box."
            marks.append(Area(boxes, "positive_fill"))
        if trial.strips:
            keys.append(Key("strip", "highlight", "fill"))
            marks += [Area([strip.corners()], "highlight", 0.55) for strip, _ in trial.strips]
        if trial.grid:
            marks.append(Lines(_grid_lines(trial.grid), "faint", 0.6, alpha=0.4))
        if unseen := trial.unseen:
            label = Text((unseen.right, unseen.top), "never sampled", "muted", (-1, 1))
            marks += [Area([unseen.corners()], "undecided_fill", 0.7), label]
        marks += [
            Lines(boxes, "text", 1.6, closed=True),
            Lines([trial.truth], "true", 2, "dotted", closed=True),
            Cloud(trial.X, trial.y, np.zeros_like(trial.y), trial.X[trial.wrong]),
        ]
        self.plane.set_marks("trial", marks + (_strip_counts(trial.strips) if trial.strips else []))
        self.set_heading(f"Trial {trial.number + 1:,}")
        self.panel.caption = caption
        self.explain([TRUTH_KEY, *keys])
