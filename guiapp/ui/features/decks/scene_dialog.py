"""The dialog for a scene's words, and for the stops that Page Down takes it through."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import structs
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from guiapp.files.formats.deck import HANDFUL, LONGEST_CAPTION, LONGEST_TITLE, MOST_VALUES, Scene, usual_stops
from guiapp.model.settings import Setting
from guiapp.session.paths import setting_at
from guiapp.ui.features.export.slides import caption_of
from guiapp.ui.features.lessons.cards import Paragraph
from guiapp.ui.pages.layouts import sliders_of, stepper_of
from guiapp.ui.pages.page import Page
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import Label, describe
from guiapp.ui.widgets.controls import Combo, value_from, value_text

_MARKS = "Write *emphasis*, **bold** and $x_1^2$. A backslash keeps a sign as it is: \\$5."


class _Run(NamedTuple):
    """A run is one thing that Page Down can do in a scene."""

    text: str
    vary: str = ""
    setting: Setting | None = None
    values: Sequence[Any] = ()
    still: bool = False


def _runs(scene: Scene, page: Page) -> list[_Run]:
    """Return what Page Down could do. The scene's own run, if it varies a setting, is the third."""
    runs = [
        _Run("Takes the activity's usual stops, if it has steps"),
        _Run("Goes straight to the next scene", still=True),
    ]
    if scene.values:
        setting = setting_at(scene.document, scene.vary)
        runs.append(_Run(f"Sets “{setting.label}” as it does now", scene.vary, setting, scene.values))
    if not page.workspace.document.is_same_work(scene.document):
        return runs
    if (stepper := stepper_of(page)) and (last := stepper.track.maximum()):
        path, label = stepper.objectName(), stepper.track.accessibleName()
        steps, ahead = Setting(label, "", 0, last), range(stepper.step + 1, last + 1)
        runs.append(_Run(f"Takes “{label}” to the stops below", path, steps, usual_stops(ahead)))
        if 0 < len(ahead) <= MOST_VALUES:
            runs.append(_Run(f"Takes “{label}” through every step", path, steps, ahead))
    for slider in sliders_of(page):
        text = f"Sets “{slider.setting.label}” to the stops below"
        runs.append(_Run(text, slider.objectName(), slider.setting, slider.values_ahead(HANDFUL)))
    return runs


def _stops_text(run: _Run) -> str:
    if run.setting is None:
        return ""
    if run.setting.choices or run.setting.switch:
        return ", ".join(map(str, run.values))
    # Thousands get no comma here, since commas part the stops.
    return ", ".join(value_text(run.setting, value).replace(",", "") for value in run.values)


class SceneDialog(QDialog):
    """The dialog edits the words and the stops of the scene that the page shows."""

    def __init__(self, parent: QWidget, scene: Scene, page: Page) -> None:
        super().__init__(parent)
        self.setWindowTitle("Title, caption and stops")
        self.scene, self._runs = scene, _runs(scene, page)
        self.title = QLineEdit(scene.title, maxLength=LONGEST_TITLE)
        self.caption = QPlainTextEdit(scene.caption, tabChangesFocus=True, placeholderText=_MARKS)
        self.caption.setFixedHeight(theme().scaled(90))
        describe(self.caption, "Caption", _MARKS)
        self.preview, self.problem = Paragraph(), Label(tone="true", wrap=True)
        self.text_only = QCheckBox("Show the text &alone, with no page")
        self.text_only.setChecked(scene.text_only)
        self.run = Combo("Page Down", "What the clicker does.", list(enumerate(run.text for run in self._runs)))
        self.run.setCurrentIndex(2 if scene.values else int(scene.still))
        self.stops = QLineEdit(placeholderText="Values, with commas between them")
        for name in ("title", "caption", "text_only", "run", "stops", "problem"):
            getattr(self, name).setObjectName(f"scene_{name}")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self._take)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for text, widget in (
            ("&Title", self.title),
            ("&Caption", self.caption),
            ("It reads", self.preview),
            ("", self.text_only),
            ("&Page Down", self.run),
            ("&Stops", self.stops),
        ):
            form.addRow(text, widget)
        form.addRow(self.problem)
        form.addRow(buttons)
        self.caption.textChanged.connect(self._show_caption)
        self.run.currentIndexChanged.connect(self._offer_stops)
        self.text_only.toggled.connect(self._enable)
        self._show_caption()
        self._offer_stops()
        self.title.selectAll()
        self.setMinimumWidth(theme().scaled(560))

    @property
    def _chosen(self) -> _Run:
        return self._runs[self.run.currentIndex()]

    def _show_caption(self) -> None:
        self.preview.setText(caption_of(self.caption.toPlainText().strip()[:LONGEST_CAPTION]))

    def _offer_stops(self) -> None:
        self.stops.setText(_stops_text(self._chosen))
        self._enable()

    def _enable(self) -> None:
        setting, has_page = self._chosen.setting, not self.text_only.isChecked()
        self.run.setEnabled(has_page)
        self.stops.setEnabled(has_page and setting is not None and not (setting.choices or setting.switch))

    def _typed_stops(self) -> tuple[Any, ...]:
        """Return the stops, or raise a ValueError that says what to type."""
        run = self._chosen
        if run.setting is None or self.stops.text() == _stops_text(run):  # The text rounds the values.
            return tuple(run.values)
        values = []
        for text in filter(str.strip, re.split("[,;]", self.stops.text())):
            try:
                values.append(value_from(text, run.setting))
            except ValueError as error:
                raise ValueError(f"“{text.strip()[:20]}” cannot be a stop. {error}") from None
        return tuple(values)

    def _typed_scene(self) -> Scene:
        """Return the scene as it has been edited, or raise a ValueError that says what to change."""
        caption, text_only = self.caption.toPlainText().strip(), self.text_only.isChecked()
        if len(caption) > LONGEST_CAPTION:
            raise ValueError(f"The caption has {len(caption):,} characters, and the limit is {LONGEST_CAPTION}.")
        run, values = (self._runs[0], ()) if text_only else (self._chosen, self._typed_stops())
        if run.vary and not 0 < len(values) <= MOST_VALUES:
            raise ValueError(f"Type from 1 to {MOST_VALUES:,} stops, with commas between them.")
        words = {"title": self.title.text().strip(), "caption": caption, "text_only": text_only}
        return structs.replace(self.scene, **words, vary=run.vary, values=values, still=run.still)

    def _take(self) -> None:
        try:
            self.scene = self._typed_scene()
        except ValueError as error:
            self.problem.setText(str(error))
        else:
            self.accept()
