"""An outside learner's column shows what it printed, what went wrong, and its check against ours."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from guiapp.model.core.learner import CannotFit, Learner
from guiapp.model.geometry import Rect
from guiapp.model.outside.learner_file import NotAllowed, outline
from guiapp.model.outside.process import CodeFailed
from guiapp.model.outside.starters import checkable
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.outside import Agreement, OutsideStage, check_against
from guiapp.ui.jobs.runner import JobRunner, workers
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import Button, Label, boxed, column, row
from guiapp.ui.widgets.code_view import CodeView
from guiapp.ui.widgets.controls import Combo, Watch
from guiapp.ui.widgets.learner_list import review_button

_MOST_LIT = 2000


class OutsideActivity(Activity):
    def build(self) -> None:
        self._key, self._hint, self._failed = "", "", False
        self._analysis: Analysis | None = None
        self._last_good: Sequence[Mark] = ()
        self.notice = Label(wrap=True)
        self._notice = boxed(column(self.notice, margin=6), "notice")
        self.output = CodeView("What the learner printed")
        self.output.setObjectName("output")
        self.output.setMinimumHeight(theme().scaled(64))
        tip = "Light the places where your learner and the built-in one give different labels."
        self._check = Button("Check against ours", tip, self._run_check, name="check")
        self._check.setCheckable(True)
        twins = [(name, starter.title) for name, starter in checkable().items()]
        self._twin = Combo("Check against", "The built-in algorithm to check against.", twins)
        self._twin.setObjectName("check_against")
        self._twin.activated.connect(self._run_check)
        self._checking = boxed(row(self._check, (self._twin, 1)))
        self._review = review_button(self.workspace, "classify.learner")
        self._review.hide()
        self.setLayout(column(self._checking, self._review, self._notice, (self.output, 1), spacing=4))
        self._say("")
        self._checker = JobRunner(self, self._show_check, background=True, doing="Checking")
        workers().refused.connect(self._refused)
        workers().overdue.connect(self._overdue)
        self.workspace.replaced.connect(self._forget_fit)
        Watch(self, self.workspace, "classify.learner", self._follow)

    def _follow(self, learner: Learner) -> None:
        hint = outline(learner.code or "").check_against
        if (learner.key(), hint) != (self._key, self._hint) and self._twin.findData(hint) >= 0:
            self._twin.show_value(hint)
        if learner.key() != self._key:
            self._check.setChecked(False)
            self._forget_fit()
        self._key, self._hint = learner.key(), hint or self._hint
        self._show_buttons()

    def _show_buttons(self) -> None:
        learner = self.state.learner
        self._checking.setVisible(learner.code is not None and learner.allowed)
        self._review.setVisible(not learner.allowed)
        self.output.setPlaceholderText("What your code prints appears here." if learner.code is not None else "")

    def _forget_fit(self) -> None:
        self._analysis, self._last_good = None, ()
        self.output.clear()
        self._say("")
        self._clear_marks()

    def _clear_marks(self) -> None:
        self._checker.forget()
        for layer in ("last_good", "disagreements"):
            self.plane.set_marks(layer, [])

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # Another activity has the plane now.
            self._clear_marks()

    def _say(self, text: str) -> None:
        self.notice.setText(text)
        self._notice.setVisible(bool(text))
        # A splitter takes no notice of wrapped text, only of minimum heights.
        self.notice.setMinimumHeight(0)
        if text:
            needed = self.notice.heightForWidth(max(self.width() - 12, 300))
            self.notice.setMinimumHeight(min(needed, theme().scaled(100)))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        assert isinstance(analysis.detail, OutsideStage)
        if analysis.document.classify.learner.key() == self._key:
            self._analysis = analysis
            QTimer.singleShot(0, self, self._keep_regions)  # The page draws them first.
        self.plane.set_marks("last_good", [])
        call = getattr(analysis.document.classify.learner, "python", "")
        self.output.setPlainText("\n".join(filter(None, [call, analysis.detail.output])))
        self._show_buttons()
        if self._failed:  # The status bar and the notice still tell of the failure.
            self._failed = False
            self._say("")
            self.workspace.said.emit("")
        self._run_check()
        return []

    def _keep_regions(self) -> None:
        if self._analysis:
            self._last_good = self.plane.marks("regions")

    def _run_check(self) -> None:
        if self._analysis and self._check.isChecked():
            self._checker.request(check_against, self._analysis.document, self._twin.currentData())
        elif self._analysis:
            self._clear_marks()
            empty = not len(self._analysis.document.data.training)
            self._say("There are no training points. Paint some, or lower the validation share." if empty else "")

    def _show_check(self, found: Agreement) -> None:
        self._say(found.verdict)
        places, points = found.places, found.points[:_MOST_LIT]
        lit = [Symbols(places, "glow", "highlight", 7), Symbols(points, "glow", "highlight", 24)]
        self.plane.set_marks("disagreements", lit, depth=3)

    def _fits_the_plane(self, runner: JobRunner) -> bool:
        page = runner.parent()
        return self.isVisible() and not runner.background and isinstance(page, Page) and page.isAncestorOf(self)

    def _overdue(self, runner: JobRunner) -> None:
        """Keep a slow model's regions, so that they trail the brush, though the page has blanked the errors."""
        if self._fits_the_plane(runner):
            self._clear_marks()
            self.plane.set_marks("last_good", self._last_good, depth=-2)
            self._say("The plane shows an earlier fit, until a new one is ready." if self._last_good else "")

    def _refused(self, runner: JobRunner, refusal: CannotFit) -> None:
        if not self._fits_the_plane(runner):
            return
        self._analysis, self._failed = None, True
        self._clear_marks()
        self.plane.set_message("")
        self.plane.set_marks("last_good", self._last_good, depth=-2)
        lines = [str(refusal)]
        if isinstance(refusal, NotAllowed):
            self.output.show_code(self.state.learner.code or "")
        else:
            code, output = (refusal.code, refusal.output) if isinstance(refusal, CodeFailed) else ("", "")
            if code:
                lines.append(f"    {code[:120]}")
            if self._last_good:
                lines.append("The plane shows the last good fit.")
            self.output.setPlainText(output)
        self._say("\n".join([lines[0][:300], *lines[1:]]))
