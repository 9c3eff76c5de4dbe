"""Naive Bayes shows its bell curves along the plane's edges, and its product for the point under the pointer."""

from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.learners.naive_bayes import NormalCurves
from guiapp.session.classify.analysis import Analysis
from guiapp.session.inside.bayes import EdgeCurves, curves_between, edge_curves, point_for, product_at
from guiapp.session.many_features.picture import slice_row
from guiapp.ui.pages.classify.fit import FitActivity
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Group, Lines, Mark, Rule
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.widgets.basic import Line, boxed

_CURVES = (Key("bell curve of −", "negative", "dashed"), Key("bell curve of +", "positive"))
_STRIP_HEIGHT = 1.15
_MOST_ROWS = 5


def _places(curves: EdgeCurves, axis: int) -> Floats:
    """Return each class's places in a strip. The second strip runs up the side, so its places are swapped."""
    places = np.stack(np.broadcast_arrays(curves.values, curves.heights), axis=2)
    return places[..., ::-1] if axis else places


class BayesActivity(FitActivity):
    keys = _CURVES[::-1]

    def build(self) -> None:
        super().build()
        self._analysis: Analysis | None = None
        self._curves: list[list[Mark]] = []
        self._verdict = Line(kind="strong")
        self._rows = [(Line(), Line(), Line()) for _ in range(_MOST_ROWS)]
        grid = QGridLayout()
        grid.setContentsMargins(8, 6, 8, 6)
        grid.setVerticalSpacing(2)
        grid.addWidget(self._verdict, 0, 0, 1, 3)
        self._subject = Line(kind="muted")
        headings = self._subject, Line("for +", "strong"), Line("for −", "strong")
        for index, lines in enumerate([headings, *self._rows], 1):
            for place, line in enumerate(lines):
                grid.addWidget(line, index, place, Qt.AlignmentFlag.AlignVCenter)
                grid.setColumnStretch(place, 1 if place else 3)
        self._product = boxed(grid, "inset")
        self._product.setObjectName("bayes_product")
        cast(QBoxLayout, self.layout()).insertWidget(0, self._product)
        self.rules.setMinimumHeight(130)
        self.plane.hovered.connect(self._work_out)

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        model, self._curves = analysis.scorer, [[], []]
        self._analysis = analysis if isinstance(model, NormalCurves) else None
        self._product.setVisible(self._analysis is not None)
        for axis, feature in enumerate(analysis.document.data.axes):
            low, high = view.low[axis], view.high[axis]
            if isinstance(model, NormalCurves) and (curves := curves_between(model, feature, low, high)):
                by_class = zip(_places(curves, axis), _CURVES, strict=True)
                self._curves[axis] = [Lines([line], key.colour, 1.8, key.look) for line, key in by_class]
        self._work_out(None)
        return super().present(analysis, view)

    def refused(self, reason: str) -> None:
        super().refused(reason)
        self._analysis, self._curves = None, [[], []]
        self._product.hide()
        self._work_out(None)

    def _work_out(self, place: Floats | None) -> None:
        if self.isHidden():
            return
        strips, marks = [list(each) for each in self._curves], []
        if analysis := self._analysis:
            point = point_for(analysis, place)
            self._show_product(analysis, point)
            for axis, feature in enumerate(analysis.document.data.axes if point is not None else ()):
                assert point is not None
                marks.append(Rule(point[feature], style="dotted", level=bool(axis), width=1))
                strips[axis].append(marks[-1])
                if heights := edge_curves(cast(NormalCurves, analysis.scorer), feature, point[[feature]]):
                    by_class = zip(_places(heights, axis), _CURVES, strict=True)
                    strips[axis] += [Symbols(dot, "dot", key.colour, 7) for dot, key in by_class]
        self.plane.set_marks("hover", marks, depth=7)
        self.plane.set_strips([Group(each) for each in strips], _STRIP_HEIGHT)

    def _show_product(self, analysis: Analysis, point: Floats | None) -> None:
        rows, verdict = product_at(analysis, point)
        self._verdict.setText(verdict)
        document = analysis.document
        is_average = document.data.has_many_features and slice_row(document) is None
        self._subject.setText("At the nearest example" if is_average else "")
        for index, lines in enumerate(self._rows):
            for place, line in enumerate(lines):
                line.setVisible(index < len(rows))
                line.setText(rows[index][place] if index < len(rows) else "")
