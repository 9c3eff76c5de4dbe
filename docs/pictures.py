"""Draws the manual's pictures from the real window: python -m docs.pictures"""

import io
import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer

from guiapp.lessons.definition.scenes import applied
from guiapp.session.document import first_scene
from guiapp.ui.application import open_window
from tests.journeys.user import LEFT, RIGHT, User, settle

FOLDER = Path(__file__).with_name("images")


def picture(window) -> Image.Image:
    settle()
    window.status.progress.hide()  # Its timer would do so only a moment later.
    buffer = QBuffer()
    window.grab().save(buffer, "PNG")
    return Image.open(io.BytesIO(buffer.data().data())).convert("RGB")


def story(user):
    """Act out the tour, and yield how many milliseconds to dwell on each moment."""
    plane, chart = user.page.plane, user.page.plots.by_size
    yield 1200
    user.drag(chart, (12, 0.3), release=False)
    for depth in [*range(11, 0, -1), *range(2, 13)]:
        user.move(chart, (depth, 0.3), held=LEFT)
        yield 700 if depth == 4 else 130
    user.release(chart, (12, 0.3))
    chart.leaveEvent(None)
    stroke = np.linspace((0.42, 125), (0.58, 80), 8)
    user.drag(plane, stroke[0], button=RIGHT, release=False)
    for place in stroke[1:]:
        user.move(plane, place, held=RIGHT)
        yield 130
    user.release(plane, stroke[-1], RIGHT)
    plane.leaveEvent(None)
    user.click("classify.activity=prune")
    steps = user.page.result.analysis.detail.pruning.last
    for step in [*range(3, steps, 4), steps]:
        user.window.workspace.set("classify.prune_step", step, "Pruning step")
        yield 2200 if step == steps else 260


PAGES = {
    "compare": {"page": "compare"},
    "regression": {"page": "regression", "regression.degree": 9},
    "bias-variance": {"page": "bias_variance"},
    "bounds": {"page": "bounds"},
    "capacity": {"page": "capacity"},
    "cures": {"classify.learner.model": "boosting"},
    "forests": {"classify.learner.model": "forest"},
    "choosing": {"classify.activity": "choose"},
    "beyond-accuracy": {
        "data.world_name": "overlap",
        "data.positives": 0.2,
        "classify.learner.model": "logistic",
        "classify.activity": "threshold",
    },
    "many-features": {"data.noise": 0.1, "data.useless": 8, "classify.activity": "features"},
    "search": {
        "page": "regression",
        "regression.descent.learning_rate": 0.9,
        "regression.descent.intercept": 1.0,
        "regression.descent.slope": -0.4,
        "regression.activity": "descend",
    },
}
"""These changes to the first scene give each guide its picture."""

OVERVIEW = "classify", "beyond-accuracy", "many-features", "search"


def draw_pages(user) -> None:
    pictures = {}
    for name, changes in (PAGES | {"classify": {}}).items():
        user.start_from(applied(first_scene(), changes))
        pictures[name] = picture(user.window)
    width, height = pictures["classify"].size
    pictures["overview"] = Image.new("RGB", (2 * width + 12, 2 * height + 12), "#5b6472")
    for index, name in enumerate(OVERVIEW):
        pictures["overview"].paste(pictures[name], (index % 2 * (width + 12), index // 2 * (height + 12)))
    for name, image in pictures.items():
        image.save(FOLDER / f"{name}.png", optimize=True)


def main() -> None:
    window = open_window()
    window.resize(1280, 700)
    user = User(window)
    draw_pages(user)
    frames, delays = zip(*((picture(window), delay) for delay in story(user)), strict=True)
    # One palette for all the frames keeps still parts still, and the file small.
    sample = Image.fromarray(np.vstack([frames[0], frames[-3]]))
    palette = sample.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=delays, loop=0, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["OVERFIT_LAB_HOME"] = home
        main()
