"""A panel shows one learner's title, plane and confusion matrix."""

import threading

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy

from guiapp.files.exports.summary import errors_text
from guiapp.model.core.hypothesis import Axes
from guiapp.model.geometry import Rect
from guiapp.model.progress import checkpoint
from guiapp.session.compare.outcomes import Outcome, PanelQuestion, counted_role, panel_question, pictured
from guiapp.session.compare.resampling import Resampled, Resampling
from guiapp.session.compare.state import FEWEST, LETTERS
from guiapp.session.compare.table import is_optimistic
from guiapp.session.document import Document
from guiapp.session.shading import Shading
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.compare.overlays import Shrinking
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.marks import Area, Lines, Mark, Wash
from guiapp.ui.plots.canvas.pixmap_cache import CachedPixmap
from guiapp.ui.plots.matrix import Matrix, lit_marks
from guiapp.ui.plots.plane.cloud import overlay_marks, shading_marks
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.theme import THEMES, theme
from guiapp.ui.widgets.basic import Button, column, row
from guiapp.ui.workspace import Workspace

PATIENCE = 50
"""New points wait this many milliseconds for the fits, so that one repaint can show them all."""

_CROWD = 2000
"""More points than this bury the regions of a small plane."""
_TURNS = threading.Semaphore(2)


def _picture_in_turn(question: PanelQuestion, view: Rect, axes: Axes) -> tuple[Outcome, Shading]:
    """Fit and shade, two panels at a time. Six would starve the brush, and with one a slow learner would block all."""
    with _TURNS:
        checkpoint()
        return pictured(question, view, axes)


def _over_a_crowd(shading: Shading) -> list[Mark]:
    """Draw the regions again, as a wash over the points."""
    washes = [Area(shading.rings, "negative_fill", 0.7, outside=True), Area(shading.rings, "positive_fill", 0.7)]
    if shading.cuts is None:
        return [*washes, Lines(shading.rings, closed=True)]
    # Thousands of cuts in full ink would black out the plane.
    return [*washes, Lines(shading.cuts, "muted", alpha=(300 / max(len(shading.cuts), 300)) ** 0.5)]


class Title(Button):
    """This button takes the room it is given. In a narrow panel it has two lines of small type."""

    _is_narrow = False

    def __init__(self, name: str) -> None:
        super().__init__("", "Show this learner's settings in the left column.", name=name)
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_text(self, text: str) -> None:
        self.setAccessibleName(text)
        metrics, room = self.fontMetrics(), self.width() - (6 if self._is_narrow else 18)
        lines = [text]
        if self._is_narrow and metrics.horizontalAdvance(text) > room:
            words = text.split(" ")
            fitting = sum(metrics.horizontalAdvance(" ".join(words[: at + 1])) <= room for at in range(len(words)))
            fitting = next((at for at, word in enumerate(words[:fitting], 1) if word.endswith(",")), fitting)
            lines = [" ".join(words[:fitting]), " ".join(words[fitting:])]
        self.setText("\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines if line))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._is_narrow, size = self.width() < theme().scaled(160), max(11, theme().scaled(9.5))
        small = f"QPushButton {{ font-size: {size}px; padding: 0; min-height: {round(2.5 * size)}px; }}"
        if (look := small if self._is_narrow else "") != self.styleSheet():
            self.setStyleSheet(look)
        self.set_text(self.accessibleName())


class LearnerPanel(QFrame):
    measured = Signal()
    """`outcome` has changed."""

    def __init__(self, workspace: Workspace, index: int) -> None:
        super().__init__()
        self.workspace, self.index, self.letter = workspace, index, LETTERS[index]
        self.outcome: Outcome | None = None
        """This is on show. The title is its own, so a name never stands over another learner's picture."""
        self._resampling: Resampling | None = None
        self.resampled: Resampled | None = None
        self._pointed = ""
        self.refusal = ""
        """This says why the learner would not fit, if it would not."""
        self.runner = JobRunner(self, self._show)
        self.runner.stopped.connect(self.clear)
        self.runner.refused.connect(self._refuse)

        self.title = Title(f"compare.selected={index}")
        self.title.clicked.connect(self._select)
        self.remove = Button(
            "Remove",
            "Remove this panel.",
            self._remove,
            icon="close",
            kind="link",
            name=f"remove={index}",
            compact=True,
        )
        self.plane = Plane(f"Plane {self.letter}")
        self._panel = Panel(f"plane_{self.letter.lower()}", self.plane, box=self)
        self.matrix = Matrix(f"matrix{index}")
        self.matrix.pressed.connect(self._light)
        self.matrix.pointed.connect(self._point_at)
        self._body = row((self.plane, 1), self.matrix, spacing=5)
        self._body.setAlignment(self.matrix, Qt.AlignmentFlag.AlignCenter)
        self.setProperty("kind", "panel")
        layout = column(row((self.title, 1), self.remove, spacing=2), (self._body, 1), spacing=4, margin=5)
        # The grid decides the size, and the matrix then goes wherever it leaves more plane.
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(layout)

    @property
    def name(self) -> str:
        title = self.outcome.title if self.outcome else self.workspace.document.compare.entries[self.index].title()
        return f"{self.letter}  {title}"

    def declaration(self) -> Panel[Plane]:
        """Return the plane's panel, with the title and the errors of what it shows now."""
        self._panel.title, self._panel.caption = self.name.replace("  ", ". "), ""
        if (outcome := self.outcome) and len(outcome.question.training):
            self._panel.caption = errors_text(
                outcome.errors, is_optimistic(self.workspace.document, outcome), outcome.question.evaluation.metric
            )
        return self._panel

    def follow(self, document: Document, points: Mark, truth: Mark | None) -> None:
        data, state = document.data, document.compare
        self.plane.repaints.hold(PATIENCE)
        self.plane.set_marks("points", [points], depth=4)
        self.plane.set_marks("truth", [truth] if truth else [], depth=7)
        if len(data.points):
            empty = "No training points: lower the validation share."
        else:
            empty = "Drag to paint + points.\nRight-drag to paint − points."
        self.plane.set_message("" if len(data.training) else empty)
        self.plane.set_marks("blank", [] if len(data.training) else [Wash("inset")], -1)
        self.title.setChecked(state.selected == self.index)
        self.remove.setVisible(len(state.entries) > FEWEST)
        self.refusal = ""
        self.runner.request(_picture_in_turn, panel_question(document, self.index), self.plane.view, data.axes)
        self._show_outcome()

    def clear(self) -> None:
        self.runner.forget()
        self.outcome = None
        self.plane.set_marks("shading", [])
        self.plane.set_marks("edges", [])
        self.show_resampled(None, None)
        if self.index < len(self.workspace.document.compare.entries):
            self._show_outcome()
            self.measured.emit()

    def _refuse(self, reason: str) -> None:
        self.refusal = reason
        self.plane.set_marks("blank", [Wash("panel", 0.85)], depth=9)
        self.plane.set_message(reason)
        self.measured.emit()

    def show_resampled(self, question: Resampling | None, resampled: Resampled | None) -> None:
        """Show the boundaries. Those that only lack the new view stay until it is ready, and others go at once."""
        if question == self._resampling and resampled in (None, self.resampled):
            return
        self._resampling, self.resampled = question, resampled
        marks: list[Mark] = [Wash("panel", 0.62)] if question else []
        if resampled:
            alpha = min(1.0, 2.3 / len(resampled.boundaries) ** 0.5)
            # Qt draws lines of up to one pixel many times faster than thicker ones.
            thin = 1 / max(each.weight for each in THEMES.values())
            marks.append(CachedPixmap([Lines(lines, "text", thin, alpha=alpha) for lines in resampled.boundaries]))
        self.plane.set_marks("resampled", marks, depth=6)

    def _show(self, result: tuple[Outcome, Shading]) -> None:
        self.outcome, shading = result
        # A small plane has room for a margin, but not for rings around points.
        margins = overlay_marks([each for each in shading.overlays if each.points is None])
        marks = [*shading_marks(shading), *margins]
        self.plane.set_marks("shading", [CachedPixmap(marks)] if len(self.outcome.question.training) else [])
        crowded = len(self.outcome.question.training) + len(self.outcome.question.validation) > _CROWD
        self.plane.set_marks("edges", [CachedPixmap(_over_a_crowd(shading))] if crowded else [], depth=5)
        self._show_outcome()
        self.measured.emit()

    def _show_outcome(self) -> None:
        document = self.workspace.document
        role, lit = counted_role(document), self._pointed or document.compare.lit
        cells = self.outcome.cells[role] if self.outcome and len(self.outcome.question.training) else {}
        if self.name != self.title.accessibleName():
            self.title.set_text(self.name)
        self.matrix.show_counts({cell: len(places) for cell, places in cells.items()}, role)
        self.matrix.show_lit(document.compare.lit)
        marks = lit_marks(lit, document.data.places(cells[lit])) if lit in cells else []
        self.plane.set_marks("lit", [Shrinking(mark) for mark in marks], depth=8)

    def _select(self) -> None:
        self.title.setChecked(True)
        self.workspace.adjust("compare.selected", self.index)

    def _remove(self) -> None:
        self.workspace.set("compare", self.workspace.document.compare.without(self.index), "Remove panel")

    def _light(self, cell: str) -> None:
        self.workspace.adjust("compare.lit", "none" if self.workspace.document.compare.lit == cell else cell)

    def _point_at(self, cell: str) -> None:
        self._pointed = cell
        if self.isVisible():
            self._show_outcome()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Put the matrix where it leaves more plane, or leave it out if it would make the plane tiny."""
        wide, tall = self.width(), self.height() - self.title.height()
        matrix = self.matrix.sizeHint()
        beside, below = min(wide - matrix.width(), tall), min(wide, tall - matrix.height())
        direction = QBoxLayout.Direction
        self._body.setDirection(direction.LeftToRight if beside >= below else direction.TopToBottom)
        side, side_alone = max(beside, below), min(wide, tall)
        has_room = side >= min(side_alone, theme().scaled(140)) and side_alone > matrix.height()
        self.matrix.setVisible(has_room and wide > matrix.width() + 10)
        self.plane.up.bare = self.plane.across.bare = (side if has_room else side_alone) < theme().scaled(215)
        self.plane.lay_out()
