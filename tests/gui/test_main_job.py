from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from tests.gui.driving import choose_path, click, press, settle, until

MINUTES = 180_000


def test_from_opening_a_real_folder_to_reading_the_trend(qtbot, window, real_data):
    qtbot.mouseClick(window.start_page.tiles["open.dataset"], Qt.MouseButton.LeftButton)
    choose_path(qtbot, window, real_data / "stereo" / "middlebury2006_third")
    until(qtbot, lambda: window.view and window.view.workspaces, MINUTES)
    context = window.view.context
    click(window.statusBar(), "Evaluate")

    for frame in context.study.frames().ids:
        until(qtbot, lambda frame=frame: context.current.frame == frame)
        if frame == "Lampshade1":
            press(window, "/")
            qtbot.keyClicks(QApplication.focusWidget(), "444")
            press(window, "Return", "Return")
        elif frame in ("Midd1", "Plastic"):
            press(window, "1")
        press(window, "Space")
    click(window.view, "Results")

    def shown():
        return [each.text() for each in window.view.findChildren(QLabel) if each.isVisible()]

    until(qtbot, lambda: "Frames with more hazard are harder" in shown(), MINUTES)
    settle(qtbot, context)
    row = context.study.table("correlation").query("algorithm == 'rsgm' and against == 'others'")
    assert row[["hazard_frames", "other_frames"]].to_numpy().tolist() == [[3, 11]]
    assert row["auc"].item() >= 0.9
    trend = context.study.table("trend").iloc[0]
    assert (trend["among"], trend["frames"]) == ("reviewed", 14)
    assert f"more errors in {100 * trend['concordance']:.0f} % of cases" in " ".join(shown())
