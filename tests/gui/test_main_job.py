import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from tests.gui.driving import choose_path, click, press, settle

MINUTES = 180_000


def test_from_opening_a_real_folder_to_reading_the_correlation(qtbot, window, real_data):
    qtbot.mouseClick(window.start_page.tiles["open.dataset"], Qt.MouseButton.LeftButton)
    choose_path(qtbot, window, real_data / "stereo" / "middlebury2006_third")
    qtbot.waitUntil(lambda: bool(window.view and window.view.workspaces), timeout=MINUTES)
    context = window.view.context
    click(window.statusBar(), "Evaluate")

    for frame in context.study.frames().ids:
        qtbot.waitUntil(lambda frame=frame: context.current.frame == frame)
        if frame == "Lampshade1":
            press(window, "/")
            qtbot.keyClicks(QApplication.focusWidget(), "444")
            press(window, "Return")
        elif frame in ("Midd1", "Plastic"):
            press(window, "1")
        press(window, "Space")
    click(window.view, "Results")

    def verdicts():
        labels = [each.text() for each in window.view.findChildren(QLabel) if each.isVisible()]
        return [
            text for text in labels if "rsgm" in text and "AUC" in text and "scored" not in text
        ]

    qtbot.waitUntil(lambda: bool(verdicts()), timeout=MINUTES)
    settle(qtbot, context)
    row = context.study.table("correlation").query("algorithm == 'rsgm' and against == 'others'")
    assert row[["hazard_frames", "other_frames"]].to_numpy().tolist() == [[3, 11]]
    assert row["auc"].item() >= 0.9
    assert f"{row['auc'].item():.2f}" in re.findall(r"\d\.\d\d", " ".join(verdicts()))
