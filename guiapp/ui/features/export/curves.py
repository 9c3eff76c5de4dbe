"""The numbers behind a chart or a histogram, as CSV."""

from PySide6.QtWidgets import QWidget

from guiapp.files.exports.numbers import curves_file
from guiapp.ui.pages.experiments.histogram import HistogramView
from guiapp.ui.plots.canvas.chart import Chart


def has_curves(view: QWidget) -> bool:
    return bool(view.series if isinstance(view, Chart) else isinstance(view, HistogramView) and view.histogram)


def curves_of(view: QWidget) -> bytes:
    """Return the numbers of a view that `has_curves`, as CSV."""
    if isinstance(view, Chart):
        return curves_file(view.x_name or view.across.title, [(key.text, x, y) for key, x, y in view.series])
    assert isinstance(view, HistogramView) and view.histogram
    edges, name = view.histogram.edges, view.across.title
    columns = [(f"{name}, to", edges[:-1], edges[1:]), (view.up.title, edges[:-1], view.histogram.shares)]
    return curves_file(f"{name}, from", columns)
