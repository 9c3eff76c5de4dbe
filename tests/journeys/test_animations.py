import numpy as np
import pytest
from PIL import Image, ImageColor
from PySide6.QtWidgets import QProgressDialog, QPushButton

from guiapp.model.learners.boosting.learner import Boosting
from guiapp.model.learners.network.learner import Network
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.ui.features.export import animation, exporter
from guiapp.ui.features.export.offscreen import run_now
from guiapp.ui.features.export.palette import Palette
from guiapp.ui.theme import theme
from tests.journeys.test_decks import frames_of
from tests.journeys.user import settle


def test_a_palette_tells_a_rare_pale_fill_from_a_common_grey():
    grey, violet = (243, 245, 248), (241, 239, 251)
    palette = Palette([Image.new("RGB", (20, 20), grey)], ["#f1effb"])
    for colour in (grey, violet):
        assert palette.indexed(Image.new("RGB", (3, 2), colour)).convert("RGB").getcolors() == [(6, colour)]


@pytest.mark.parametrize("learner", [Boosting(rounds=6), Network(epochs=40)], ids=lambda each: each.key())
def test_a_run_keeps_the_colour_of_its_fill(new_user, learner):
    user = new_user(put(first_scene(), "classify.learner", learner))
    run = user.window.exporting.exporter.animations()[0]
    assert list(run.views) == ["plane", "run_plot"]
    frames = frames_of(run_now(animation.animation_script(run._replace(values=run.values[-3:])))())
    violet = ImageColor.getrgb(theme().colours["negative_fill"])
    assert len(frames) == 3 and all(np.all(frame == violet, axis=2).mean() > 0.05 for frame in frames)


@pytest.mark.parametrize("while_writing", [False, True])
def test_cancel_stops_a_long_sweep_and_writes_nothing(user, qtbot, monkeypatch, tmp_path, while_writing):
    path, before, exports = tmp_path / "sweep.gif", user.document, user.window.exporting.exporter
    path.write_bytes(b"earlier")
    monkeypatch.setattr(exporter, "ask_save", lambda *_: path)
    (sweep,) = (each for each in exports.animations() if "noise" in each.title)
    said = []
    user.window.workspace.said.connect(said.append)
    if while_writing:
        gif = animation._gif
        monkeypatch.setattr(animation, "_gif", lambda shots: gif(shots * 500))
        exports.animation(sweep._replace(values=sweep.values[:2]))
        qtbot.waitUntil(lambda: user.sees("cancel"), timeout=60_000)
        user.click("cancel")
    else:
        exports.animation(sweep._replace(values=list(sweep.values) * 50))
        dialog = user.window.findChild(QProgressDialog)
        qtbot.waitUntil(dialog.isVisible, timeout=60_000)
        user.click(dialog.findChild(QPushButton))
    settle()
    assert not exports.busy and said == ["The export was cancelled."]
    assert path.read_bytes() == b"earlier" and list(tmp_path.glob("*sweep*")) == [path]
    assert user.document is before
