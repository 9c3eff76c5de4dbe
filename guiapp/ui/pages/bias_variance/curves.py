"""For regression, these views show the fits, their mean and the truth, and where on x the bias and the variance lie."""

import numpy as np
from PySide6.QtWidgets import QWidget

from guiapp.model.evaluation.regression_bias_variance import KEPT, PLACES, CurveStudy
from guiapp.model.geometry import Rect
from guiapp.model.worlds.functions import CurveWorld
from guiapp.session.regression.state import frame_for
from guiapp.ui.pages.bias_variance.keys import PART_KEYS
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.pages.regression.marks import TRUTH_KEY, dots, truth_line
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key, Legend
from guiapp.ui.plots.canvas.marks import Lines
from guiapp.ui.widgets.basic import boxed, column


class CurveViews(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.fits = Canvas("The fits", "The latest fits, the mean of all of them, and the truth.")
        self.fits.set_titles("x", "t")
        self.along = Chart("Where the error lies", "x", "squared error")
        self.along.keys = [PART_KEYS["bias2"], PART_KEYS["variance"]]
        self._legend = Legend()
        fits_box = boxed(column((self.fits, 1), self._legend, spacing=3))
        along = Panel("error_by_x_plot", self.along)
        self.panels: list[AnyPanel] = [Panel("fits", self.fits, box=fits_box, legend=self._legend), along]
        self.setLayout(column((fits_box, 5), (along.under_heading((Legend(self.along.keys), 1)), 3), spacing=3))

    def show_world(self, world: CurveWorld) -> None:
        self.fits.set_view(frame_for(world.noise))
        self.fits.set_marks("truth", [truth_line(world)], depth=2)

    def show_study(self, study: CurveStudy | None, at: int, rescale: bool = True) -> None:
        earlier = f"latest {KEPT} fits" if study and study.repeats > KEPT else "fits"
        self.fits.keys = [Key(earlier, "faint"), Key("last set and its fit", "training", "dot")]
        self.fits.keys += [Key("mean of all fits", "text"), TRUTH_KEY]
        self._legend.set_keys(self.fits.keys)
        if study is None:
            self.fits.set_marks("fits", [])
            self.along.show_series([], self.fits.view._replace(bottom=0, top=1))
            return
        *others, last, mean = (np.column_stack([PLACES, t]) for t in (*study.fits[:, at], study.mean[at]))
        marks = [
            Lines(others, "muted", alpha=0.7 if len(others) < 9 else 0.4),
            Lines([last], "training", 1.5),
            *dots(study.latest),
        ]
        self.fits.set_marks("fits", [*marks, Lines([mean], "text", 2.5)])
        parts = {"bias2": study.bias2_along[at], "variance": study.variance_along[at]}
        self.along.show_series([Series(PART_KEYS[part], PLACES, values) for part, values in parts.items()])
        if rescale:
            frame, top = self.fits.view, max(float(values.max()) for values in parts.values())
            self.along.set_view(Rect(frame.left, frame.right, 0, max(top * 1.08, 0.01)))
