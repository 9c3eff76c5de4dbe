"""The Compare page shows its panels in a grid, with the paint bar above and the table below."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.classify.judging import frame_on_show
from guiapp.session.compare.outcomes import cross_validate, panel_folds
from guiapp.session.compare.resampling import resample, resampling
from guiapp.session.compare.table import COLUMNS, NOT_FITTED, PENDING, Cell, footnote, table_row
from guiapp.session.document import Document
from guiapp.session.fairness.looks import is_open, seen_test
from guiapp.session.text.phrases import number, shortened
from guiapp.ui.pages.compare.backlog import Backlog
from guiapp.ui.pages.compare.curves import CurvesChart
from guiapp.ui.pages.compare.overlays import Shrinking
from guiapp.ui.pages.compare.panel import PATIENCE, LearnerPanel
from guiapp.ui.pages.compare.sidebar import compare_sidebar
from guiapp.ui.pages.compare.table import ScoreTable
from guiapp.ui.pages.compare.useless_plot import UselessPlot, is_shown
from guiapp.ui.pages.page import Export, Page
from guiapp.ui.pages.panels import NOTES, AnyPanel, Panel
from guiapp.ui.plots.canvas.legend import TEST_KEY, Key, Legend
from guiapp.ui.plots.canvas.pixmap_cache import CachedPixmap
from guiapp.ui.plots.plane.cloud import VALIDATION_KEY, Cloud, class_keys, true_boundary, truth_keys, unsealed
from guiapp.ui.plots.plane.paint_bar import PaintBar
from guiapp.ui.plots.plane.pictures import average_key
from guiapp.ui.widgets.basic import STRETCH, Button, boxed, column, row, shortcut
from guiapp.ui.widgets.controls import Check, Watch, shown_when
from guiapp.ui.widgets.data_controls import points_summary
from guiapp.ui.widgets.judging import LookCounter
from guiapp.ui.widgets.repaints import Repaints
from guiapp.ui.workspace import Workspace

RESAMPLED_KEY = Key("resampled fits", "muted")


class ComparePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._built: list[LearnerPanel] = []
        self.panels: list[LearnerPanel] = []
        """Return the panels that are on show."""
        self._view = workspace.document.data.frame
        self._following = False
        self._shows_slow_results = False
        self._scores = Repaints(self, self._show_results)
        self.folds = Backlog(self, cross_validate, "Cross-validating")
        self.resamples = Backlog(self, resample, "Resampling")
        for backlog in (self.folds, self.resamples):
            backlog.answered.connect(self._show_results)

        self._looks = LookCounter(self, workspace, "compare")
        sidebar = compare_sidebar(workspace)
        self.paint_bar, self.legend = PaintBar(workspace), Legend()
        bar = row(self.paint_bar, (column(self._switches(), (self.legend, 1), spacing=4), 1), spacing=12, margin=6)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.board, self.table = boxed(self._grid), ScoreTable()
        self._tools = Panel(NOTES, boxed(bar, "panel"), "Tools", is_figure=False)
        self._all_planes = Panel("all_planes", self.board, "All panels")
        self.useless = UselessPlot(workspace)
        self.curves = CurvesChart()
        curves = shown_when(self.curves.panel.box, workspace, lambda document: document.compare.curves != "none")
        plots = row((self.board, 2), (self.useless, 1), (curves, 1))
        self.arrange(sidebar, (boxed(column(self._tools.view, (plots, 1), self.table)), 1))
        # Once the page is on show, each new panel or row has the others laid out again.
        self._lay_out(count := len(workspace.document.compare.entries))
        self.table.arrange(workspace.document, count)

    def _switches(self) -> QWidget:
        workspace = self.workspace

        def toggle() -> None:
            workspace.set("compare.resample", not workspace.document.compare.resample, "Resample")

        def draw_again() -> None:
            workspace.set("compare.resample_seed", workspace.document.compare.resample_seed + 1, "Resample again")

        def reveal() -> None:
            workspace.set("truth_hidden", False, "Reveal")

        tip = "Lay the boundaries from many other samples over each other, to see the variance. (R)"
        switch = Button("Resample", tip, toggle, name="compare.resample")
        switch.setCheckable(True)
        shortcut(self, "Resample", ["R"], switch.click)
        Watch(switch, workspace, "compare.resample", switch.setChecked)
        tip = "Plot each learner's error against the number of useless features."
        by_useless = Check(workspace, "compare.by_useless", "Plot by useless features", tip)
        again = Button("New samples", "Draw other resamples.", draw_again, name="resample_again")
        revealer = Button(
            "Reveal", "Show the true errors and the true boundary.", reveal, kind="primary", name="reveal"
        )
        return boxed(
            row(
                STRETCH,
                shown_when(
                    self._looks.open_button(), workspace, lambda d: len(d.data.test) > 0 and not is_open(d, "compare")
                ),
                shown_when(
                    revealer, workspace, lambda document: bool(document.truth_hidden and document.data.world_name)
                ),
                shown_when(by_useless, workspace, lambda d: is_shown(d) or bool(d.data.world and d.data.useless)),
                shown_when(again, workspace, lambda document: document.compare.resample),
                switch,
                spacing=4,
            )
        )

    def list_panels(self) -> list[AnyPanel]:
        count = len(self.workspace.document.compare.entries)  # A hidden page may have more.
        self._all_planes.parts = [panel.declaration() for panel in self.panels[:count]]
        plots = [self.useless.panel] if is_shown(self.workspace.document) else []
        curves = [] if self.workspace.document.compare.curves == "none" else [self.curves.panel]
        return [self._all_planes, self.table.panel, *curves, *self._all_planes.parts, *plots, self._tools]

    def exports(self) -> list[Export]:
        from guiapp.ui.pages.classify.exports import POINTS

        return [POINTS]

    def follow(self, document: Document) -> None:
        drawn = document.on_plane
        data = drawn.data
        self._following = True
        self._lay_out(len(document.compare.entries))
        for panel in self._built:
            panel.plane.set_frame(frame_on_show(document), data.axis_labels, data.has_colour_axis)
        self._following = False
        self.paint_bar.offer_reset()  # The views are linked, so they moved before all had their new frames.

        test = unsealed(seen_test(drawn), data.points)
        keys = class_keys(data.classes)
        if len(data.validation):
            keys.append(VALIDATION_KEY)
        if drawn.known_world:
            keys += truth_keys(drawn.known_world)
        if document.compare.resample:
            keys.append(RESAMPLED_KEY)
        if test:
            keys.append(TEST_KEY)
        if document.data.has_many_features and any(each.learner.many_features for each in document.compare.entries):
            keys.append(average_key(len(document.data.features)))
        self.legend.set_keys(keys[2:])
        self.useless.follow(document)
        points = CachedPixmap([Shrinking(each) for each in (Cloud(data.points.X, data.points.y, data.held_out), *test)])
        truth = true_boundary(drawn.known_world) if drawn.known_world else None
        for panel in self.panels:
            panel.plane.keys = keys
            panel.follow(document, points, truth)

        dragging, indices = self.workspace.history.in_gesture, range(len(self.panels))
        self.folds.want([(panel_folds(document, index),) for index in indices], dragging)
        questions = [resampling(document, index) for index in indices if document.compare.resample]
        self.resamples.want([(question, self._view) for question in questions if question], dragging)
        # Six results would each lay out the table again. Slow results that are now out of date go at once.
        if dragging and not self._shows_slow_results:
            self._scores.hold(PATIENCE)
        self._scores.ask()
        self._say(None)

    def _panel_measured(self) -> None:
        self._scores.ask()
        if not any(panel.runner.busy for panel in self.panels):
            for repaints in (self._scores, *(panel.plane.repaints for panel in self.panels)):
                repaints.release()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        # The data may change on another page, and these results must not greet the user on their return.
        for panel in self.panels:
            panel.clear()

    def _lay_out(self, count: int) -> None:
        if count == len(self.panels):
            return
        while len(self._built) < count:
            self._add_panel()
        self.panels, columns = self._built[:count], 2 if count in (2, 4) else 3
        for index, panel in enumerate(self._built):
            self._grid.removeWidget(panel)
            if index < count:
                self._grid.addWidget(panel, *divmod(index, columns))
            else:
                panel.clear()
            panel.setVisible(index < count)

    def _add_panel(self) -> None:
        panel, data = LearnerPanel(self.workspace, len(self._built)), self.workspace.document.data
        panel.plane.set_frame(
            self._built[0].plane.frame if self._built else data.frame, data.axis_labels, data.has_colour_axis
        )
        panel.plane.set_view(self._view)
        panel.plane.view_changed.connect(self._link_views)
        panel.plane.hovered.connect(self._say)
        panel.measured.connect(self._panel_measured)
        self.paint_bar.attach(panel.plane)
        self._built.append(panel)

    def _link_views(self, view: Rect) -> None:
        if view != self._view:
            self._view = view
            for panel in self._built:
                panel.plane.set_view(view)
            if not self._following:
                self.refresh()

    def _show_results(self) -> None:
        document = self.workspace.document
        if not self.isVisible() or len(self.panels) != len(document.compare.entries):
            return
        rows, self._shows_slow_results = [], False
        for index, panel in enumerate(self.panels):
            question = resampling(document, index) if document.compare.resample else None
            panel.show_resampled(question, self.resamples.answer(question, self._view))
            folds = self.folds.answer(panel_folds(document, index))
            # Until a changed learner is fitted, its row still has the old one's name.
            renamed = panel.outcome and panel.outcome.question.entry != document.compare.entries[index]
            slow = (None, None) if renamed else (folds, panel.resampled)
            self._shows_slow_results |= folds is not None or panel.resampled is not None
            refused = [*COLUMNS][1:] if panel.refusal else []
            if self.folds.refused(panel_folds(document, index)):
                refused.append("cross")
            if self.resamples.refused(question, self._view):
                refused.append("variance")
            rows.append(table_row(document, panel.name, panel.outcome, *slow) | dict.fromkeys(refused, NOT_FITTED))
        outcomes = [panel.outcome for panel in self.panels]
        if document.compare.curves != "none":
            self.curves.follow(document, outcomes)
        test = document.data.test
        judged = [
            each
            for each in outcomes
            if each and each.test and each.question.test and each.question.test[0].rows == test.rows
        ]
        if any(panel.runner.busy for panel in self.panels) or not is_open(document, "compare"):
            # The errors that one change brings are shown together, and so are one look.
            rows = [each | {"test": Cell(PENDING)} if is_open(document, "compare") else each for each in rows]
            judged = []
        judgements = [each.test for each in judged if each.test]
        self._looks.see(test, judgements)
        with self.workspace.cache.in_use():
            self.table.show_rows(document, rows, footnote(self._looks.document, outcomes, judgements))

    def _say(self, place: Floats | None) -> None:
        """Small planes have no axes, so the status bar names the features and reads out the pointer."""
        data = self.workspace.document.data
        across, up = (shortened(name, 30) for name in data.axis_names)
        where = (
            f"{across} on the x axis, {up} on the y axis"
            if place is None
            else f"{across} {number(place[0])}, {up} {number(place[1])}"
        )
        if self.isVisible():
            summary = points_summary(data.points, data.validation_share, len(data.test))
            self.workspace.summarised.emit(f"{summary}   ·   {where}")
