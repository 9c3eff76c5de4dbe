"""The status bar: one line of news, and the progress of long work with a way to cancel it."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from guiapp.ui.jobs.runner import JobRunner, workers
from guiapp.ui.widgets.basic import Button, Label, Line, Readout, boxed, describe, row
from guiapp.ui.workspace import Workspace

LONG = 0.6
"""Seconds of work after which progress is shown."""


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self.line, self._doing, self._bar = Line(kind="muted"), Label(kind="muted"), QProgressBar(textVisible=False)
        self._workspace, self.summary = workspace, Readout()
        self._bar.setFixedWidth(140)
        describe(self._bar, "Progress")
        self.cancel = Button("Cancel", "Stop this work.", self.stop_work, kind="link", name="cancel")
        self.resume = Button("Stopped. Start again", "Do the work that was cancelled.", kind="link", name="resume")
        self.resume.clicked.connect(lambda: workspace.changed.emit(workspace.document))
        self.progress = boxed(row(self._doing, self._bar, self.cancel))
        self.addWidget(boxed(row(8, self.summary, 12, (self.line, 1), self.progress, self.resume, 8)), 1)
        self.progress.hide()
        self.resume.hide()
        self.line.setMinimumHeight(self.cancel.sizeHint().height())
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._show_progress)
        workers().started.connect(self._watch)
        workspace.said.connect(self.line.setText)
        workspace.replaced.connect(self.line.clear)
        workspace.summarised.connect(self.summary.setText)
        workspace.changed.connect(self.resume.hide)

    def _runners(self) -> list[JobRunner]:
        return [runner for runner in workers().running if runner.workspace is self._workspace]

    def stop_work(self) -> None:
        runners = self._runners()
        for runner in runners:
            runner.stop()
        self.resume.setVisible(any(runner.resumable for runner in runners))

    def _watch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _show_progress(self) -> None:
        runs = [(workers().running[runner], runner) for runner in self._runners()]
        runs = [(run, runner) for run, runner in runs if not run.cancelled and time.perf_counter() - run.started > LONG]
        self.progress.setVisible(bool(runs))
        if runs:
            run, runner = min(runs, key=lambda pair: pair[0].background)
            self._doing.setText(f"{runner.doing}…")
            self._bar.setMaximum(0 if run.done is None else 100)
            self._bar.setValue(round(100 * (run.done or 0)))
        if not workers().running:
            self._timer.stop()
