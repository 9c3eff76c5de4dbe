"""A document that uses every page. Run this to write the newest format's sample, until that format is released."""

from pathlib import Path

import numpy as np

from guiapp.files.formats.lab import VERSION, save_lab
from guiapp.files.importing.opening import dataset_of
from guiapp.files.tables import Choice, labelled, read_text
from guiapp.model.geometry import Rect
from guiapp.session.classify import state as classify
from guiapp.session.data.points import PINNED
from guiapp.session.document import Document
from guiapp.session.paths import put

SPLITS = ["train", "validation", "test"] * 2 + ["train"] * 3
TABLE = "width,height,mass,ripe,split\n" + "".join(
    f"{row}.5,{row * row or ''},{100 + row},{'yes' if row % 2 else 'no'},{split}\n" for row, split in enumerate(SPLITS)
)


def sample_document():
    choice = Choice("width", "mass", "ripe", "yes")
    data = dataset_of(labelled(read_text(TABLE), choice), "fruit.csv", seed=7)
    data = data.but(points=data.points.added(np.array([[0.125, 33.5]]), True, PINNED))
    document = Document(data=data)
    for path, value in {
        "classify.learner": document.classify.learner_called("polynomial").with_size(4),
        "classify.box": Rect(0.25, 0.75, 50.0, 150.0),
    }.items():
        document = put(document, path, value)
    for path, value in {
        "classify.learner": document.classify.learner_called("tree").with_size(5),
        "classify.activity": "build",
        "classify.tests": (classify.Test("", 1.0, 0.0, 0.5), classify.Test("L", 0.0, 1.0, 80.0)),
        "compare.preset": "all",
        "compare.folds": 4,
        "regression.examples": 12,
        "regression.degree": 9,
        "bias_variance.task": "classifier",
        "bias_variance.repeats": 50,
        "bounds.experiment": "hoeffding",
        "bounds.delta": 0.1,
        "truth_hidden": True,
        "page": "compare",
    }.items():
        document = put(document, path, value)
    pruning = document.classify.changing("activity", "prune").answering(0, False).changing("prune_step", 1)
    return document.but(classify=pruning.toggling("L"))


if __name__ == "__main__":
    save_lab(Path(__file__).with_name(f"format-{VERSION}.lab"), sample_document())
