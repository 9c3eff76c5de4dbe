"""From a mouse event to the picture on screen, in the whole window."""

import gc
import time
from functools import partial
from itertools import product

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication

from guiapp.model.registry import LEARNERS
from guiapp.model.settings import settings_of
from guiapp.model.trees import AxisTree, ObliqueTree
from guiapp.session.document import PAGE, first_scene
from guiapp.session.paths import put
from guiapp.ui.application import open_window
from guiapp.ui.feed import workers
from tests.benchmarks.measure import CASES, ms, row, seconds, table, verdict
from tests.journeys.user import LEFT, User, pixel_of, send_mouse

FRAME = 1 / 60
AIMING = 0.15
"""Seconds from the pointer's reaching a button to the end of the click."""
COLUMNS = "Action", "Median", "95th percentile", "Slowest scene's median", "Target", ""


def scene(seed, **changes):
    document = put(first_scene(), "data.seed", seed)
    for path, value in changes.items():
        document = put(document, path.replace("__", "."), value)
    return document


def wait_for(shown):
    """Run the event loop, asleep whenever it is idle, until this holds and has been painted."""
    while not shown():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)


def pause(time_to_wait):
    loop = QEventLoop()
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(int(time_to_wait * 1000))
    loop.exec()


def quiet():
    wait_for(lambda: not workers().running)


def fitted():
    """Everything but the slow curves."""
    return all(run.slow for run in workers().running.values())


def timed(act, shown=fitted):
    start = time.perf_counter()
    act()
    wait_for(shown)
    return time.perf_counter() - start


class Bench(User):
    def __init__(self):
        super().__init__(open_window())
        self.window.close_guards.clear()
        self.window.resize(1366, 740)
        pause(0.3)
        gc.freeze()

    def load(self, document):
        self.window.workspace.load(document)
        pause(0.05)
        quiet()

    def paced(self, acts, shown=fitted):
        """The time of each act, given no more than one a frame. The slow curves run meanwhile, as they do in use."""
        times, late = [], 0.0
        for act in acts:
            taken = timed(act, shown)
            times.append(late + taken)
            # If the window is still painting something else when the next event is due, that counts against it.
            spare = max(FRAME - taken, 0)
            late = max(seconds(partial(pause, spare)) - spare, 0)
        return times

    def dragged(self, widget, pixels, shown=fitted):
        send_mouse(widget, QEvent.Type.MouseButtonPress, pixels[0], LEFT, LEFT)
        moves = (
            lambda pixel=pixel: send_mouse(widget, QEvent.Type.MouseMove, pixel, held=LEFT) for pixel in pixels[1:]
        )
        times = self.paced(moves, shown)
        send_mouse(widget, QEvent.Type.MouseButtonRelease, pixels[-1], LEFT)
        return times

    def stroke(self, plane, moves=60, shown=fitted):
        """Round a circle, far enough each move to paint at least one point."""
        turns = np.arange(moves + 1) * 11 / (0.35 * min(plane.area.width(), plane.area.height()))
        places = plane.view.low + plane.view.span * (0.5 + 0.35 * np.column_stack([np.cos(turns), np.sin(turns)]))
        return self.dragged(plane, [pixel_of(plane, place) for place in places], shown)

    def point_at(self, name):
        """The button, once the pointer has been on it for as long as it is before a quick click."""
        button = self.find(name)
        self.enter(button)
        pause(AIMING)
        return button

    def tour(self, pointing=False):
        """The time of a change to each of the other pages. With `pointing`, a click that is kept waiting counts."""
        times = []
        for key, _ in PAGE.choices[::-1]:
            reach = self.point_at if pointing else self.find
            times.append(timed(lambda: reach(f"page={key}").click(), lambda: True) - pointing * AIMING)  # noqa: B023
            quiet()
        return times[:-1]

    def sweep(self, name, least=None, most=None):
        """Up a slider a stop at a time, and back."""
        slider = self.find(name)
        track, first, last = slider.track, *(slider.stops.index(end) if end else None for end in (least, most))
        stops = list(range(track.maximum() + 1))[first : last and last + 1]
        stops += stops[-2::-1]
        return self.dragged(track, [QPointF(7 + stop / track.maximum() * (track.width() - 14), 8) for stop in stops])


def report(title, cases, median_target, tail_target=None):
    """`cases` holds a list of times for each scene."""
    middle, tail = np.percentile(np.concatenate(cases), [50, 95])
    met = middle * 1000 <= median_target and tail * 1000 <= (tail_target or np.inf)
    slowest = ms(max(map(np.median, cases))) if len(cases) > 1 else ""
    target = f"{median_target}" + (f" / {tail_target}" if tail_target else "") + " ms"
    row(title, ms(middle), ms(tail), slowest, target, verdict(met))


def opening(seed):
    """In a process of its own, since a page is imported only once."""
    bench = Bench()
    bench.load(scene(seed))
    table("Opening the pages", *COLUMNS)
    report("A page's first opening, by mouse", [bench.tour(pointing=True)], 100, 100)
    bench.window.close()


def latency(seed):
    bench = Bench()
    table("In the window", *COLUMNS)
    page = bench.page

    def in_each_world(measure, worlds=CASES, **changes):
        cases = []
        for name, noise in worlds:
            bench.load(scene(seed, data__world_name=name, data__noise=noise, **changes))
            cases.append(measure())
        return cases

    # These come first, so that every later row pays for having all five pages open.
    report("A page's first opening, by keyboard", [bench.tour()], 100, 100)
    report("Changing page", [bench.tour()], 100, 100)

    brushes = [(kind, m) for kind in LEARNERS.values() for m in (300, 2000)]
    # An oblique tree is slowest just below the size at which it starts to choose where to try slants.
    brushes.insert(brushes.index((ObliqueTree, 2000)), (ObliqueTree, 1400))
    for kind, m in brushes:
        cases = in_each_world(lambda: bench.stroke(page.plane), data__examples=m - 60, classify__learner=kind())
        report(f"Brush, {kind.title.lower()}, {m:,} points", cases, 16, 33)
    for kind in (kind for kind in LEARNERS.values() if kind.size_setting):
        setting = {"data__examples": 2000, "classify__learner": kind()}
        cases = in_each_world(partial(bench.sweep, f"classify.learner.{kind.size_setting}"), **setting)
        report(f"Size slider, {kind.title.lower()}", cases, 16, 33)
        stroke = partial(bench.stroke, page.plane, 12, lambda: fitted() and not page.plots.size_feed.busy)
        report(f"Size curve, {kind.title.lower()}", in_each_world(stroke, **setting), 100)
    for title, worlds, *sweep in (
        ("Noise slider", CASES[::2], "data.noise"),  # it passes through every noise anyway
        ("Validation slider", CASES, "data.validation_share"),
        ("Examples slider", CASES, "data.examples", 300, 2000),
    ):
        for kind in LEARNERS.values():
            cases = in_each_world(partial(bench.sweep, *sweep), worlds, data__examples=2000, classify__learner=kind())
            report(f"{title}, {kind.title.lower()}", cases, 16, 33)
    for kind, name in product((AxisTree, ObliqueTree), ("min_leaf", "max_accuracy")):
        sweep = partial(bench.sweep, f"classify.learner.{name}")
        cases = in_each_world(sweep, data__examples=2000, classify__learner=kind())
        report(f"{settings_of(kind)[name].label} slider, {kind.title.lower()}", cases, 16, 33)
    cases = in_each_world(lambda: bench.stroke(page.plane), data__examples=20_000, classify__learner=AxisTree())
    report("Brush, tree, 20,000 points", cases, 60)

    for activity in ("prune", "grow"):
        bench.load(scene(seed, data__examples=3200, classify__learner=AxisTree(), classify__activity=activity))
        leaves = AxisTree().fit(bench.document.data.training.X, bench.document.data.training.y).leaf_count
        if activity == "grow":
            bench.window.workspace.set("classify.grow_step", leaves - 70, "Step")
        report(f"A step in {activity}, {leaves} leaves", [bench.paced([bench.find("forward").click] * 60)], 16)
    hovers = [(page.diagram, page.diagram.pixel_of(node)) for node in page.result.scene.tree.nodes[:300:10]]
    hovers += [(page.plane, pixel_of(page.plane, (x, 200 * x))) for x in np.linspace(0.05, 0.95, 30)]
    acts = (lambda at=at: send_mouse(at[0], QEvent.Type.MouseMove, at[1]) for at in hovers)
    report(f"A hover, {leaves} leaves", [bench.paced(acts)], 16)

    cases = in_each_world(lambda: bench.stroke(bench.page.panels[0].plane, 40), page="compare", compare__preset="all")
    report("Brush, six panels on Compare, 300 points", cases, 50)
    bench.load(scene(seed, page="regression"))
    report("Brush on Regression", [bench.stroke(bench.page.single.plane)], 16, 33)
    bench.load(scene(seed, page="bounds", bounds__experiment="pac", bounds__trials=5000))
    report("5,000 PAC trials", [bench.paced([bench.find("new_trials").click] * 8, lambda: not workers().running)], 100)
    bench.window.close()


def endurance(seed):
    bench, process = Bench(), psutil.Process()
    table("Memory and idling", "Measure", "Result", "Target", "")
    bench.load(scene(seed))
    memory = []
    for count in range(1, 2001):
        bench.stroke(bench.page.plane, 1)
        if count % 20 == 0:
            for key, _ in PAGE.choices[::-1]:
                timed(bench.find(f"page={key}").click)
            bench.find("new_sample").click()
        if count % 1000 == 0:
            quiet()
            memory.append(process.memory_info().rss / 1e6)
    result = f"{memory[0]:.0f} MB, then {memory[1]:.0f} MB"
    row("After 1,000 and 2,000 strokes, with 500 page changes", result, "flat", verdict(memory[1] < memory[0] * 1.05))
    pause(5)  # the last autosave
    start = time.process_time()
    pause(5)
    share = (time.process_time() - start) / 5
    row("Processor use when idle", f"{100 * share:.2f} %", "none", verdict(share < 0.002))
    bench.window.close()
