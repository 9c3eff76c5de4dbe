"""From a table's examples to the document's data, the same in the window and on the command line."""

import re
from collections.abc import Sequence

import numpy as np

from guiapp.files.examples import EXAMPLES
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.tables import Labelled, Skipped
from guiapp.model.progress import checkpoint
from guiapp.session.dataset import ClassNames, Dataset, frame_around
from guiapp.session.phrases import counted
from guiapp.session.points import MOST_POINTS, PINNED

MOST_REASONS = 1000
"""Skipped rows past this many are listed by line number alone."""


def storable(text: str) -> str:
    """A file's name may hold bytes that are not text, which JSON cannot keep."""
    return text.encode(errors="replace").decode()


def remarks_on(notes: Sequence[str], skipped: Sequence[Skipped]) -> tuple[str, ...]:
    """The reader's notes, then the count of the skipped rows and a line for each."""
    remarks = [*notes, f"Skipped {counted(len(skipped), 'row')}:"] if skipped else [*notes]
    remarks += [f"Line {line}: {reason}." for line, reason in skipped[:MOST_REASONS]]
    for start in range(MOST_REASONS, len(skipped), 100):
        checkpoint()
        remarks.append(f"Also lines {', '.join(str(line) for line, _ in skipped[start : start + 100])}.")
    return tuple(map(storable, remarks))


def skipped_count(remarks: Sequence[str]) -> int:
    """How many skipped rows these remarks tell of."""
    headings = filter(None, map(re.compile(r"Skipped ([0-9][0-9,]{0,12}) rows?:").fullmatch, remarks))
    return sum(int(heading[1].replace(",", "")) for heading in headings)


def dataset_of(labelled: Labelled, title: str, share: float = 0.3, seed: int = 0) -> Dataset:
    """A table that gives its rows' roles keeps them, whatever the share."""
    return Dataset.of_table(
        labelled.X,
        labelled.y,
        share if labelled.roles is None else 0.0,
        seed,
        labelled.roles,
        title=storable(title) or "Table",
        remarks=remarks_on(labelled.notes, labelled.skipped),
        features=labelled.names,
        classes=ClassNames(*labelled.class_names),
    )


def with_validation(dataset: Dataset, labelled: Labelled, title: str = "") -> Dataset:
    """With a second file's rows as the only validation points. Read them with `tables.matching`."""
    name = quoted(storable(title)) if title else "a second file"
    if not len(labelled.y):
        raise FileProblem("The validation file has no rows.")
    earlier = dataset.points.tickets == PINNED
    kept = dataset.points.without(earlier)
    if len(kept) + len(labelled.y) > MOST_POINTS:
        raise FileProblem(f"Together the files have more than {MOST_POINTS:,} rows, which is the limit.")
    points = kept.added(labelled.X, labelled.y, PINNED)
    remarks = [f"Validation: {counted(len(labelled.y), 'point')} from {name}."]
    if earlier.any():
        remarks.append(f"They replace the {counted(int(earlier.sum()), 'validation point')} given before.")
    return dataset.but(
        points=points,
        validation_share=0.0,
        frame=dataset.frame if dataset.frame.contains(labelled.X).all() else frame_around(points.X),
        remarks=(*dataset.remarks, *remarks, *remarks_on(labelled.notes, labelled.skipped)),
    )


def names_of(dataset: Dataset) -> Labelled:
    """What `tables.matching` needs of a first file, for data whose file is no longer at hand."""
    return Labelled(np.empty((0, 2)), np.empty(0, bool), dataset.features, dataset.classes, classes=dataset.classes)


def credited(dataset: Dataset, credit: str) -> Dataset:
    return dataset.but(remarks=(f"Source: {credit}", *dataset.remarks)) if credit else dataset


def example_dataset(key: str, share: float = 0.3, seed: int = 0) -> Dataset:
    example = EXAMPLES[key]
    return credited(dataset_of(example.load(), example.title, share, seed), example.credit)
