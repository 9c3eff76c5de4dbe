"""A lecturer makes an exam paper in the window."""

import re

from guiapp.lessons.papers import new_seed
from guiapp.ui.features.export import Exporting
from tests.lessons.student import Student


def test_a_lecturer_ticks_lessons_and_gets_a_paper_and_its_key(user, qtbot, tmp_path):
    lecturer = Student(user)
    own = lecturer.document
    lecturer.lesson_menu("Make an exam paper…")
    dialog = lecturer.find("paper_dialog")
    assert not lecturer.find("save_paper").isEnabled()
    for key in ("errors", "pruning"):
        dialog.list.setCurrentItem(dialog.list.rows[key])
        lecturer.keys("Space", on=dialog.list)
    lecturer.keys("Up", on=dialog.versions)
    lecturer.type("paper_seed", "42")
    assert "could guess" in lecturer.text(dialog) and not lecturer.find("save_paper").isEnabled()
    lecturer.type("paper_seed", str(new_seed()))
    with lecturer.answering(tmp_path / "exam.pdf"):
        lecturer.click("save_paper")
    qtbot.waitUntil(lambda: not lecturer.window.findChild(Exporting).exporter.busy, timeout=60_000)
    pages = [
        len(re.findall(rb"/Type /Page\s", (tmp_path / name).read_bytes())) for name in ("exam.pdf", "exam-key.pdf")
    ]
    assert pages == [6, 3] and lecturer.document == own
