"""The longest waits in the window, beside version 2.0.0. Work that it lacks is timed beside one core."""

from statistics import median

from tests.benchmarks.measure import ms, row, table, verdict
from tests.benchmarks.window import ROOT, output_of, stroke_times

# These two programs run in a checkout of either version, on that checkout's own code.
JOBS = """
import json, os, sys, time
from guiapp.model.core.registry import learner_kind
from tests.benchmarks.bench import Bench, quiet, scene, wait_for

def document(changes):
    learners = {path: learner_kind(key)() for path, key in changes.items() if path.endswith("learner")}
    return scene(int(sys.argv[1]), **changes | learners)

def has_finished_figures():
    state, result = bench.document.bias_variance, bench.page.result
    return result and result.covers(state) and result.has(state.size) and result.study.repeats == state.count

bench, times = Bench(), []
for changes in json.loads(sys.argv[2]):
    # The learner has been used once, so that no job includes its imports.
    learner = next((key for path, key in changes.items() if path.endswith("learner")), "svm")
    bench.load(document({"classify.learner": learner, "data.examples": 20}))
    start, figures = time.perf_counter(), None
    bench.window.workspace.load(document(changes))
    if "bias_variance.task" in changes:
        wait_for(has_finished_figures)
        figures = time.perf_counter() - start
    quiet()
    times.append((figures, time.perf_counter() - start))
print(json.dumps(times), flush=True)
os._exit(0)
"""
PICKING = """
import json, os, sys
from PySide6.QtWidgets import QApplication
from guiapp.ui.widgets.learner_list import LearnerRequests
from tests.benchmarks.bench import Bench, pause, quiet, timed, wait_for
bench = Bench()
quiet()
LearnerRequests.of(bench.window.workspace).asked.emit("sklearn", "classify.learner")
dialog = QApplication.activeModalWidget()
wait_for(dialog.list.count)
dialog.search.setText(json.loads(sys.argv[1]))
pause(json.loads(sys.argv[2]))
shown = lambda: bench.page.result and "sklearn" in bench.page.result.analysis.document.classify.learner.key()
print(timed(dialog.main.click, shown), flush=True)
os._exit(0)
"""

FOREST = "sklearn.ensemble.RandomForestClassifier"


def bias_variance(learner, repeats=200):
    return {
        "page": "bias_variance",
        "bias_variance.task": "classifier",
        "bias_variance.repeats": repeats,
        "bias_variance.classifier.learner": learner,
    }


def choose(learner, examples=300):
    return {"data.examples": examples, "classify.learner": learner, "classify.activity": "choose"}


SIZE_ON_SHOW = {
    "Bias and variance: neighbours": bias_variance("neighbours"),
    "Bias and variance: support vectors": bias_variance("svm"),
    "Bias and variance: scikit-learn's SVC, 36 sets": bias_variance("sklearn.svm.SVC", 36),
}
OLD_JOBS = SIZE_ON_SHOW | {
    "Bias and variance: network": bias_variance("network"),
    "Folds: support vectors at 2,000 points": choose("svm", 2000),
    "Ways of choosing: polynomial": choose("polynomial") | {"classify.choosing.study": True},
    "Resample: four cures": {"page": "compare", "compare.preset": "cures", "compare.resample": True},
    "Sizes and the learning curve: scikit-learn's forest": {"classify.learner": FOREST},
}
NEW_JOBS = {
    "Useless features: forest": {"classify.learner": "forest", "data.useless": 8, "classify.activity": "features"},
    "The map of C and γ at 1,000 points": choose("svm", 1000) | {"classify.activity": "grid"},
    "Leakage": {"page": "capacity", "capacity.experiment": "leakage", "capacity.leakage_m": 100},
}


def _ratio_row(title, ours, theirs, target):
    row(title, ms(ours), ms(theirs), f"{theirs / ours:.1f}×", f"{target}×", verdict(theirs >= target * ours))


def _ratio_table(title, other):
    table(title, "Work", "Time", other, "Times as fast", "Target", "")


def long_jobs(seed, beside):
    ours, theirs = (output_of(JOBS, checkout, seed, list(OLD_JOBS.values())) for checkout in (ROOT, beside))
    _ratio_table("The finished figures for the size on show", "2.0.0")
    for title, (our_time, _), (their_time, _) in zip(SIZE_ON_SHOW, ours, theirs, strict=False):
        _ratio_row(title, our_time, their_time, 5)
    _ratio_table("Whole jobs, one after another in one window", "2.0.0")
    for title, (_, our_time), (_, their_time) in zip(OLD_JOBS, ours, theirs, strict=True):
        _ratio_row(title, our_time, their_time, 1.7)


def new_jobs(seed):
    ours, alone = (output_of(JOBS, ROOT, seed, list(NEW_JOBS.values()), OVERFIT_LAB_CORES=n) for n in ("", "1"))
    _ratio_table("Whole jobs that 2.0.0 lacks", "One core")
    for title, (_, our_time), (_, time_alone) in zip(NEW_JOBS, ours, alone, strict=True):
        _ratio_row(title, our_time, time_alone, 1.7)


def slow_strokes(seed, beside):
    cases = [("Forest", 2000), ("SupportVectors", 2000)]
    _ratio_table("A stroke's median at 2,000 points", "2.0.0")
    for (kind, _), ours, theirs in zip(cases, *stroke_times([ROOT, beside], cases, seed, 2, 25), strict=True):
        _ratio_row(kind, ours, theirs, 2)


def picking(seed, beside):
    _ratio_table("From picking a first scikit-learn model to its picture", "2.0.0")
    for seconds in (1, 0):
        turns = [[output_of(PICKING, checkout, "SVC", seconds) for checkout in (ROOT, beside)] for _ in range(2)]
        _ratio_row(f"SVC, picked {seconds} s after the list appears", *map(median, zip(*turns, strict=True)), 3)
