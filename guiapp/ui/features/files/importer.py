"""This module brings a table into the document, asking only what the table leaves unclear."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from guiapp.files.importing.opening import (
    credited,
    dataset_of,
    is_as_read,
    names_of,
    with_same_test_rows,
    with_test,
    with_validation,
)
from guiapp.files.importing.previewing import Origin, Preview, first_look
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.recent import note_recent
from guiapp.files.tables import SUFFIXES, Labelled, skipped_summary
from guiapp.session.data.dataset import Dataset, set_aside
from guiapp.session.paths import put
from guiapp.session.text.phrases import counted
from guiapp.ui.features.files.details import DetailsDialog
from guiapp.ui.features.files.preview import PreviewDialog
from guiapp.ui.features.files.reader import Reader
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import ask_open, tell_problem


class TableSource(NamedTuple):
    """This is enough to read a table again, or to read a second file like it."""

    origin: Origin
    columns: Labelled  # without its rows
    names: tuple[str, ...] = ()
    """The columns with these names can be chosen without the file."""
    positions: tuple[int, ...] = ()
    """These are the places of those columns in the file."""

    def switched(self, data: Dataset) -> "TableSource":
        """Return this source with the columns that are now in use."""
        assert data.columns
        read, now, used = self.columns, names_of(data), tuple(self.positions[index] for index in data.used)
        x, y = (used[data.columns.features(data.used)[axis].column] for axis in data.axes)
        now = replace(
            now,
            choice=replace(read.choice, x=x, y=y, columns=None if now.is_plain_pair else used),
            label_name=read.label_name,
            classes=read.classes,
            positions=(*used, *read.positions[-2:]),
            has_header=read.has_header,
        )
        return self._replace(columns=now)


def _examples(preview: Preview) -> Labelled:
    assert isinstance(preview.result, Labelled)
    return preview.result


def _source(preview: Preview, data: Dataset) -> TableSource:
    empty = np.empty(0, bool)
    read = replace(_examples(preview), X=np.empty((0, 2)), y=empty, roles=None, test=None, columns=None, skipped=())
    if data.columns and (table := _examples(preview).columns):
        return TableSource(preview.origin, read, data.columns.names, table.positions)
    return TableSource(preview.origin, read)


class Importer:
    def __init__(self, window: MainWindow, reader: Reader, end_lesson: Callable[[], None]) -> None:
        self._window, self._workspace = window, window.workspace
        self._reader, self._end_lesson = reader, end_lesson
        self._sources: list[TableSource] = []

    @property
    def source(self) -> TableSource | None:
        """Find the source of the data on show. Each reading makes its own tuple of names, which edits pass on."""
        data = self._workspace.document.data
        for source in self._sources:
            if source.columns.names is data.features and source.columns.axes == data.axes:
                return source
            if data.columns and source.names is data.columns.names:
                return source.switched(data)
        return None

    def open_file(self, path: Path) -> None:
        self._look_at(Origin(path), None, self._open)

    def open_example(self, key: str) -> None:
        self._look_at(Origin(example=key), None, self._open)

    def open_text(self, text: str) -> None:
        self._look_at(Origin(text=text), None, self._open)

    def open_validation(self) -> None:
        self._open_second("Open a validation file", self._validate)

    def open_test(self) -> None:
        self._open_second("Open a test file", self._seal, sealed=True)

    def _open_second(self, title: str, then: Callable[[Preview], None], sealed: bool = False) -> None:
        def join(preview: Preview) -> None:
            self._workspace.commit()
            try:
                then(preview)
            except FileProblem as problem:
                tell_problem(self._window, problem)

        if path := ask_open(self._window, title, {"Tables": SUFFIXES}):
            self._end_lesson()
            first = self.source.columns if self.source else names_of(self._workspace.document.data)
            self._look_at(Origin(path), first, join, sealed)

    def choose_again(self) -> None:
        if source := self.source:
            data, start = self._workspace.document.data, Preview(source.origin, choice=source.columns.choice)
            then = partial(self._open, earlier=data)
            PreviewDialog(self._window, start, then, sealed=data.test_share > 0, seed=data.shuffles).open()

    def show_details(self) -> None:
        data = self._workspace.document.data_on_show
        again = self.choose_again if isinstance(data, Dataset) and self.source else None
        DetailsDialog(self._window, data, again).open()

    def _look_at(
        self, origin: Origin, first: Labelled | None, then: Callable[[Preview], None], sealed: bool = False
    ) -> None:
        def looked(preview: Preview) -> None:
            if preview.result:
                then(preview)
            else:
                PreviewDialog(self._window, preview, then, like=first, sealed=sealed).open()

        self._reader.read(partial(first_look, origin, first), looked, origin.title)

    def _open(self, preview: Preview, earlier: Dataset | None = None) -> None:
        """Open the table. `earlier` is the same table under other columns, whose split is kept."""
        origin, examples = preview.origin, _examples(preview)
        split = (earlier.validation_share, earlier.shuffles) if earlier else ()
        aside = ""
        if earlier and examples.roles is None and earlier.points.pinned.any():
            split, aside = (), "Open the validation file again for these columns."
        elif earlier and earlier.test_is_given and examples.test is None:
            aside = "Open the test file again for these columns."
        elif earlier and earlier.columns and not is_as_read(earlier):
            aside = "Your changes to the points are left behind; Undo brings them back."

        def show(data: Dataset) -> None:
            data = with_same_test_rows(data, earlier) if earlier else data
            if preview.test_share:
                data = data.with_test_share(preview.test_share)
            self._end_lesson()
            self._sources.append(_source(preview, data))
            self._workspace.commit()
            document = put(self._workspace.document, "data", credited(data, origin.credit))
            self._workspace.edit(document.but(page="classify"), "Open table")
            count = counted(len(data.points), "point")
            if data.has_many_features:
                count = f"{count} with {len(data.features):,} features"
            title, plus = quoted(origin.title), quoted(examples.class_names[0])
            if len(examples.classes) <= 2:
                news = f"Opened {title}: {count}, with {plus} as +."
            else:  # A note says which class is +.
                news = f"Opened {title}: {count}."
            self._announce(preview, news, aside, origin.credit)

        self._reader.read(partial(dataset_of, examples, origin.title, *split), show, origin.title)

    def _validate(self, preview: Preview) -> None:
        document, examples, title = self._workspace.document, _examples(preview), preview.origin.title
        data = with_validation(document.data, examples, title)
        # The frame may widen, but the units are the same, so what was built by hand stays.
        classify = document.classify.restarted()
        self._workspace.edit(
            put(document, "data", data).but(classify=classify, page="classify"), "Open validation file"
        )
        replaced = "They replace those given before." if document.data.points.pinned.any() else ""
        count = counted(len(data.validation), "point")
        self._announce(preview, f"Validating on {count} from {quoted(title)}; all others train.", replaced)

    def _seal(self, preview: Preview) -> None:
        document, title = self._workspace.document, preview.origin.title
        data = with_test(document.data, _examples(preview), title)
        page = document.page if document.spec.points == "data" else "classify"
        self._workspace.edit(put(document, "data", data).but(page=page), "Open test file")
        self._announce(preview, f"{quoted(title)} is the test set.")

    def _announce(self, preview: Preview, *news: str) -> None:
        examples = _examples(preview)
        if preview.origin.path:
            note_recent(preview.origin.path)
        test = self._workspace.document.data.test
        sentences = (
            *news,
            f"{set_aside(len(test))}." if len(test) else "",
            skipped_summary(examples.skipped, 2),
            *examples.notes,
        )
        self._workspace.said.emit(" ".join(filter(None, sentences)))
