"""The test set's line under a page's errors: sealed until the user opens it, and counting the looks from then on."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from guiapp.model.evaluation.judging import Judgement
from guiapp.session.data.sealing import Looks, error_text, fairness_text, interval_text, looks_at, opening, with_looks
from guiapp.session.text.phrases import counted
from guiapp.ui.widgets.basic import Button, Figure, Line, boxed, column, row
from guiapp.ui.workspace import Workspace

_TIP = (
    "The error on the test points, which no fit uses. It is fair for the model that you had when you opened them,"
    " unless they helped choose its size before they were sealed. Each other model that you see it for is one more"
    " look."
)


class LookCounter(QObject):
    """Writes the looks into the document, with no undo entry. A whole drag is one look."""

    def __init__(self, parent: QObject, workspace: Workspace, owner: str, path: str, page: str) -> None:
        """`owner` holds the test points, and `path` the looks."""
        super().__init__(parent)
        self._workspace, self._owner, self.path, self._page = workspace, owner, path, page
        self._unwritten: list[str] = []
        self._source = ""
        workspace.changed.connect(self._write)
        workspace.replaced.connect(self._unwritten.clear)

    @property
    def looks(self) -> Looks | None:
        """None until the test set has been opened on this page."""
        data = self._workspace.get(self._owner)
        looks = looks_at(self._workspace.get(self.path), data.test_name)
        if not (looks and len(data.test) and self._page in looks.pages):
            return None
        return looks.seeing(self._unwritten)

    def open_button(self) -> Button:
        tip = "Show the test points and the test error. Choose your model first: Undo does not seal them again."
        return Button("Open the test set", tip, self._open, kind="primary", name="open_test")

    def _open(self) -> None:
        source = self._workspace.get(self._owner).test_name
        self._workspace.adjust(self.path, opening(self._workspace.get(self.path), source, self._page))

    def see(self, judgements: Sequence[Judgement]) -> None:
        self._source = self._workspace.get(self._owner).test_name
        self._unwritten.extend(each.model for each in judgements)
        self._write()

    def _write(self) -> None:
        if self._unwritten and not self._workspace.history.in_gesture:
            QTimer.singleShot(0, self, self._flush)  # not while the others are hearing of a change

    def _flush(self) -> None:
        if self._unwritten and not self._workspace.history.in_gesture:
            looks, models = looks_at(self._workspace.get(self.path), self._source), self._unwritten.copy()
            self._unwritten.clear()
            if looks:
                self._workspace.adjust(self.path, with_looks(self._workspace.get(self.path), looks.seeing(models)))


class JudgingLine(QWidget):
    def __init__(self, workspace: Workspace, owner: str, path: str, page: str, share: bool) -> None:
        super().__init__()
        self._workspace, self._owner, self._share = workspace, owner, share
        self.counter = LookCounter(self, workspace, owner, path, page)
        self.figure, self.button = Figure("Test error", _TIP, "test"), self.counter.open_button()
        self.figure.setObjectName("figure=test")
        self.remark, self.detail = Line(kind="small"), Line(kind="small")
        self.remark.least_scale = self.detail.least_scale = 0.7
        self._details = boxed(column(None, self.remark, self.detail, 4, spacing=0))
        self.setLayout(row((self.figure, 4), (self._details, 5), self.button))
        self._judgement: Judgement | None = None
        self._name, self._fold = "", 0
        self.hide()

    def follow(self, fold: int) -> None:
        """`fold` is the one that is held out on the plane, or 0."""
        self._fold = fold
        data, looks = self._workspace.get(self._owner), self.counter.looks
        judgement = self._judgement if looks and self._name == data.test_name else None
        self.setVisible(len(data.test) > 0)
        self.button.setVisible(not (looks or fold))
        points = counted(len(data.test), "point")
        if looks and judgement:
            interval = interval_text(judgement, self._share)
            chosen = judgement.helped_choose
            fairness = "not fair" if chosen else fairness_text(looks)
            texts = f"Test error, {fairness}", error_text(judgement.error, self._share)
            remark = f"Its points helped choose {chosen}" if chosen else points
            detail = f"95\u00a0% interval {interval}" * bool(interval)
        else:
            seen = looks_at(self._workspace.get(self.counter.path), data.test_name)
            state = "" if looks else ", opened on another page" if seen else f", sealed: {points}"
            texts, remark, detail = (f"Test error{state}", "–"), "", "A fold's fit is not judged." * bool(fold)
        self.figure.caption.setText(texts[0])
        self.figure.value.setText(texts[1])
        self.detail.setText(detail)
        self.remark.setText(remark)
        self._details.setVisible(bool(looks))

    def show_judgement(self, judgement: Judgement | None, name: str = "") -> None:
        """`name` is that of the test set that it was measured on, which may be a moment behind the document."""
        self._judgement, self._name = judgement, name
        if judgement and self.counter.looks and name == self._workspace.get(self._owner).test_name:
            self.counter.see([judgement])
        self.follow(self._fold)
