"""This dialog shows a table's rows and a scatter plot, and asks for what the table leaves unclear."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout

from guiapp.files.importing.opening import has_test_rows, ids_of
from guiapp.files.importing.previewing import (
    Preview,
    completed,
    position_of,
    positions_in_use,
    with_all_columns,
    with_answer,
    with_pair,
    with_ticks,
)
from guiapp.files.problems import Unclear, quoted
from guiapp.files.tables import ENCODINGS, ColumnPair, Labelled, Pair, offered_columns, skipped_summary, words_of
from guiapp.session.data.dataset import ClassNames
from guiapp.session.data.frames import frame_around
from guiapp.session.data.identity import NO_ROWS, RowSet, shared_count, union
from guiapp.session.fairness.recording import COLUMNS_IN_USE
from guiapp.session.text.phrases import counted, shortened
from guiapp.ui.features.files.best_pairs import BestPairs
from guiapp.ui.features.files.rows import Rows
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.cloud import Cloud, class_keys
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Line, column, describe, panel, row
from guiapp.ui.widgets.column_ticks import ColumnTicks, Offer

_QUESTIONS = {
    "sheet": ("Sheet", "The sheet of the workbook that holds the table."),
    "label": ("Class column", "The column that holds each row's class."),
    "positive": ("+ class", "This class is +, and all others are −."),
    "test": ("Test rows", "Seal these rows before you choose columns, so that they can judge the final model fairly."),
    "x": ("x axis", "The column on the horizontal axis."),
    "y": ("y axis", "The column on the vertical axis."),
    "decimal": ("Decimal mark", "Whether 1,234 is a little over one or over a thousand."),
    "encoding": ("Encoding", "Try another if letters look wrong."),
    "header": ("First row", "Whether the first row names the columns or is an example."),
}
_DECIMALS = (("Point: 1,234.5", "."), ("Comma: 1.234,5", ","))
_HEADERS = (("Names the columns", "yes"), ("Is an example", "no"))
_TEST_SHARES = (("Seal 20 %", 0.2), ("Seal 30 %", 0.3), ("Seal 10 %", 0.1), ("None", 0.0))
_ASK_FIRST = "Choose the test rows before the columns. The best pairs of columns are then found without them."
_TOO_LATE = "Some of these test rows have already helped to choose the columns, so their error will not be fair."
_MOST_DOTS = 20_000


class PreviewDialog(QDialog):
    def __init__(
        self,
        window: MainWindow,
        start: Preview,
        then: Callable[[Preview], object],
        classes: bool = True,
        like: Labelled | None = None,
        sealed: bool = False,
        seed: int = 0,
    ) -> None:
        """Without `classes`, it asks for two columns of numbers alone. A second file must be `like` the first.

        With `sealed`, any of the rows may be a test row, so none is plotted and no columns are suggested.
        `seed` draws the test rows.
        """
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Open a second file" if like else "Open a table")
        self.preview, self._classes, self._sealed = start, classes, sealed
        self._workspace, self._seed = window.workspace, seed
        self._like = like
        self._test_share: float | None = None
        self._choosing_columns = False
        self._used: dict[bytes, RowSet] = {}
        """For each way of dividing the table into two classes, these rows have helped to choose the columns."""
        self._used_now = NO_ROWS
        self.accepted.connect(lambda: then(self.preview))
        self.finished.connect(self._record_use)
        self._runner = JobRunner(self, self._show, doing="Reading")
        self.finished.connect(self._runner.forget)

        self._form = QFormLayout()
        self.answers = {topic: self._question(topic, *words) for topic, words in _QUESTIONS.items()}
        self.rows, self.plot, self._legend = Rows(), Canvas("Scatter plot of the chosen columns"), Legend()
        self._pairs, self._suggests = BestPairs(), like is None and not sealed
        self._pairs.taken.connect(self._take)
        self._ticks = ColumnTicks()
        self._ticks.ticked.connect(self._tick)
        self._ticks.all_wanted.connect(self._tick_all)
        self._ticks_panel = panel(self._ticks)
        self._ticks_panel.setFixedWidth(theme().scaled(200))
        self._ticks_panel.hide()
        self._test_advice = Label(kind="muted", wrap=True)
        self._caution = Label(kind="strong", wrap=True)
        self._caution.hide()
        self._count, self._notes = Label(kind="strong", wrap=True), Label(kind="muted", wrap=True)
        self._notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._open = Button("Open", "Open the table with these choices.", self.accept, kind="primary", name="accept")
        self._open.setDefault(True)
        cancel = Button("Cancel", "Leave the open work as it is.", self.reject, name="reject")
        questions = panel(self._form, 4, self._count, (self._notes, 1))
        questions.setFixedWidth(theme().scaled(330))
        self.setLayout(
            column(
                Line(start.origin.title, "title"),
                Label(_instruction(classes, like), "muted", wrap=True),
                self._caution,
                (row(questions, self._ticks_panel, (panel((self.plot, 1), self._legend), 1), spacing=8), 5),
                self._test_advice,
                self._pairs,
                (self.rows, 3),
                row(STRETCH, cancel, self._open),
                spacing=8,
                margin=12,
            )
        )
        self.resize(min(theme().scaled(1000), self.screen().availableSize().width() - 40), 640)
        self.setFocus()  # or the plot would wear the focus ring
        self._request(start)

    def _question(self, topic: str, label: str, tip: str) -> QComboBox:
        combo = QComboBox(maxVisibleItems=16, minimumContentsLength=12)
        combo.setObjectName(topic)
        combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        combo.setPlaceholderText("Choose…")
        describe(combo, label, tip)
        combo.activated.connect(partial(self._answer, topic))
        self._form.addRow(label, combo)
        self._form.setRowVisible(combo, False)
        return combo

    def _answer(self, topic: str, index: int) -> None:
        answer = self.answers[topic].itemData(index)
        self._choosing_columns = topic in ("x", "y")
        if topic == "test":
            self._test_share = answer
            self._request(self.preview)
        else:
            self._request(with_answer(self.preview, topic, answer))

    def _take(self, pair: ColumnPair) -> None:
        self._request(with_pair(self.preview, pair))

    def _tick(self, positions: tuple[int, ...]) -> None:
        self._choosing_columns = True
        self._request(with_ticks(self.preview, positions))

    def _tick_all(self) -> None:
        self._choosing_columns = False  # No row has a say in taking every column.
        self._request(with_all_columns(self.preview))

    def _record_use(self) -> None:
        """Record the rows that helped to choose the columns. Cancel cannot make the user forget them either."""
        self._workspace.adjust("usage", self._workspace.document.usage.choosing(COLUMNS_IN_USE, self._used_now))

    def _request(self, preview: Preview) -> None:
        self.preview = preview
        self._open.setEnabled(False)
        self._count.setText("Reading…")
        self._runner.forget()
        self._runner.request(completed, preview, self._classes, self._test_share, self._seed, self._like)

    def _offer(self, topic: str, options: Iterable[tuple[str, object]], chosen: object) -> None:
        combo = self.answers[topic]
        combo.clear()
        for text, value in options:
            combo.addItem(" ".join(text.split())[:80], value)
        combo.setCurrentIndex(combo.findData(chosen))
        self._form.setRowVisible(combo, combo.count() > 0)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        self._show_questions(preview)
        self._show_ticks(preview)
        used = {*positions_in_use(preview), position_of(preview, "label")}
        self.rows.show_table(preview.table, used, preview.result.skipped if preview.result else ())
        self._show_result(preview.result)
        self._show_test_rows(preview)
        self._pairs.show_pairs(preview.pairs if self._suggests else (), {position_of(preview, axis) for axis in "xy"})
        self._caution.setText(" ".join(doubt.question for doubt in preview.cautions))
        self._caution.setVisible(bool(preview.cautions))
        self._open.setEnabled(preview.result is not None)
        if problem := preview.problem:
            self._count.setText(problem.question if isinstance(problem, Unclear) else str(problem))

    def _show_ticks(self, preview: Preview) -> None:
        table, label, in_use = preview.table, position_of(preview, "label"), positions_in_use(preview)
        offers = []
        if table and self._classes and not self._like:
            offered = set(offered_columns(table, table.columns[label - 1] if label else None))
            columns = [each for each in table.columns if each in offered or each.position in in_use]
            offers = [Offer(each.position, each.name, words_of(each)) for each in columns]
        self._ticks.show_columns(offers, in_use)
        self._ticks_panel.setVisible(len(offers) > 2 or any(offer.words for offer in offers))

    def _show_test_rows(self, preview: Preview) -> None:
        result, advice = preview.result, ""
        asks = self._suggests and not (result and has_test_rows(result))
        self._offer("test", _TEST_SHARES if asks else (), self._test_share)
        if result and self._suggests:
            classes = _classes_key(result)
            self._used_now = self._used.get(classes, NO_ROWS)
            if preview.pairs or self._choosing_columns:
                self._used_now = self._used[classes] = union(self._used_now, preview.other_rows)
            if shared_count(self._used_now, preview.test_rows):
                advice = _TOO_LATE
            elif preview.test_share is None and isinstance(result, Labelled) and result.columns:
                advice = _ASK_FIRST
        self._test_advice.setText(advice)
        self._test_advice.setVisible(bool(advice))

    def _show_questions(self, preview: Preview) -> None:
        table, choice, origin = preview.table, preview.choice, preview.origin
        doubt = preview.problem.topic if isinstance(preview.problem, Unclear) else ""
        # A second file's columns are chosen by hand only if they are two of numbers.
        columns = table.columns if table and (not self._like or self._like.is_plain_pair) else ()
        in_use = set(positions_in_use(preview))
        for topic in ("x", "y", "label"):
            if topic == "label":
                fitting = [each for each in columns if self._classes and each.classes]
            else:
                fitting = [each for each in columns if each.numeric or each.position in in_use]
            self._offer(topic, [(each.name, each.position) for each in fitting], position_of(preview, topic))
        label = position_of(preview, "label") if columns else None
        found = table.column(label).classes if table and label and self._classes else ()
        options = {name: f"{name[:50]} ({count:,})" for name, count in found}
        if choice.positive and found:
            options.setdefault(choice.positive, f"{choice.positive[:50]} (0)")
        self._offer("positive", [(text, name) for name, text in options.items()], choice.positive)
        self._offer("decimal", _DECIMALS if choice.decimal or doubt == "decimal" else (), choice.decimal)
        if table:  # otherwise the lists stay, since they are the way back from a sheet that cannot be read
            self._offer("sheet", [(name, name) for name in table.sheets if len(table.sheets) > 1], table.sheet)
        asks_header = origin.header is not None or bool(table and table.unclear_line)
        self._offer("header", _HEADERS if asks_header else (), "no" if origin.header is False else "yes")
        if origin.path and (table.encoding if table else doubt == "encoding" or origin.encoding):
            encoding = origin.encoding or (table.encoding if table else None)
            names = dict.fromkeys(filter(None, (*ENCODINGS, encoding)))
            has_no_choice = table and table.is_ascii and not origin.encoding
            self._offer("encoding", [] if has_no_choice else [(name, name) for name in names], encoding)

    def _show_result(self, result: Labelled | Pair | None) -> None:
        self.plot.set_message("Test points stay hidden." if self._sealed else "" if result else "Nothing to plot yet.")
        self._legend.set_keys(class_keys(ClassNames(*result.class_names)) if isinstance(result, Labelled) else ())
        axes = result.axes if isinstance(result, Labelled) else (0, 1)
        self.plot.set_titles(*((result.names[axes[0]], result.names[axes[1]]) if result else ("", "")))
        if result is None:
            self._notes.clear()
            self.plot.set_marks("points", [])
            return
        count = counted(len(result.y), "point")
        shown = slice(0) if self._sealed else ~self.preview.test_rows.holds(ids_of(result))
        if isinstance(result, Labelled):
            X, plus = result.X.take(axes, axis=1)[shown], np.count_nonzero(result.y)
            self.plot.set_marks("points", [Cloud(X, result.y[shown], np.zeros(len(X), dtype=bool))])
            if len(result.names) > 2:
                count = f"{count} with {len(result.names):,} features"
            self._count.setText(f"{count}: {plus:,} are + and {len(result.y) - plus:,} are −.")
        else:
            X = np.column_stack([result.x, result.y])[shown]
            self.plot.set_marks("points", [Symbols(X[:: len(X) // _MOST_DOTS + 1], "dot", "training", 6)])
            self._count.setText(f"{count}.")
        self.plot.set_view(frame_around(X))
        notes = " ".join(filter(None, (skipped_summary(result.skipped, 2), *result.notes)))
        self._notes.setText(shortened(notes, 400))


def _classes_key(result: Labelled | Pair) -> bytes:
    """Tell one way of dividing a table into two classes from another. Swapping + and − makes no other way."""
    if isinstance(result, Pair):
        return b""
    y = result.columns.y if result.columns else result.y
    return (y != y[:1]).tobytes()


def _instruction(classes: bool, like: Labelled | None) -> str:
    if like and not like.is_plain_pair:
        return "The file needs the same columns as the open data."
    if like:
        across, up, plus = map(quoted, (*like.names, like.class_names[0]))
        return f"Choose what matches the open data: {across} on the x axis, {up} on the y axis and {plus} as +."
    if not classes:
        return "Choose two columns of numbers: the input on the x axis, and the target to predict on the y axis."
    return "Choose the class that counts as +, the columns that the model sees, and the two to plot."
