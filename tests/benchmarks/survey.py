"""Every page, learner and activity at its default settings, to find the waits of over a second."""

from guiapp.model.core.registry import LEARNERS
from guiapp.session.bounds.state import EXPERIMENTS as BOUNDS
from guiapp.session.capacity.state import EXPERIMENTS as CAPACITY
from guiapp.session.classify.state import activities_for
from guiapp.session.compare.state import PRESETS
from tests.benchmarks.measure import ms, row, table
from tests.benchmarks.waits import FOREST, JOBS, bias_variance
from tests.benchmarks.window import ROOT, output_of


def with_learner(key):
    """Yield the changes that lead to each thing that this learner can do."""
    activities = activities_for(LEARNERS[key]()) if key in LEARNERS else ("fit", "choose", "features", "threshold")
    for activity in activities:
        yield {"classify.learner": key, "classify.activity": activity}
    if "choose" in activities:
        yield {"classify.learner": key, "classify.activity": "choose", "classify.choosing.study": True}
    yield bias_variance(key)
    yield {"page": "capacity", "capacity.experiment": "noise", "capacity.learner": key}


def all_scenes():
    for key in (*LEARNERS, "sklearn.svm.SVC", FOREST):
        yield from with_learner(key)
    for preset in PRESETS:
        for resample in (False, True):
            yield {"page": "compare", "compare.preset": preset, "compare.resample": resample}
    for activity in ("fit", "descend", "choose"):
        yield {"page": "regression", "regression.activity": activity}
    yield {"page": "bias_variance"}
    for page, experiments in (("bounds", BOUNDS), ("capacity", CAPACITY)):
        for name, _ in experiments:
            yield {"page": page, f"{page}.experiment": name}


def survey(seed):
    scenes = list(all_scenes())
    table(f"The waits of over a second, among {len(scenes)} scenes", "Scene", "The size on show", "Everything")
    for changes, (figures, whole) in zip(scenes, output_of(JOBS, ROOT, seed, scenes), strict=True):
        if whole > 1:
            described = ", ".join(f"{path.rpartition('.')[2]} = {value}" for path, value in changes.items())
            row(described, ms(figures) if figures else "", ms(whole))
