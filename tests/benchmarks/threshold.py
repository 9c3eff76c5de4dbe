"""A drag of the threshold, beside a stroke with a tree in the same run."""

from statistics import median

import numpy as np

from guiapp.model import AxisTree, Boosting, Forest, NearestNeighbours, Network, Polynomial, SupportVectors
from tests.benchmarks.bench import Bench, quiet, scene
from tests.benchmarks.measure import ms, row, table, verdict
from tests.journeys.user import pixel_of


def dragging(seed):
    bench = Bench()
    table("Dragging the threshold", "Learner", "Points", "Drag", "Stroke with a tree", "Ratio", "At most", "")
    for m in (300, 2000):
        for learner in (
            AxisTree(12),
            Forest(),
            Boosting(),
            NearestNeighbours(),
            Polynomial(),
            SupportVectors(),
            Network(),
        ):
            bench.load(scene(seed, data__examples=m - 60))
            stroke = median(bench.stroke(bench.page.plane))
            bench.load(scene(seed, data__examples=m, classify__learner=learner, classify__activity="threshold"))
            chart = bench.page.activity.histograms
            places = chart.view.left + chart.view.span[0] * np.linspace(0.2, 0.8, 61)
            drag = median(bench.dragged(chart, [pixel_of(chart, (x, 0)) for x in places]))
            quiet()
            row(learner.title, m, ms(drag), ms(stroke), f"{drag / stroke:.2f}×", "1×", verdict(drag <= stroke))
