import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from hazop_annotator.gui.results.error_maps import ErrorMapsDialog
from hazop_annotator.study.results.links import Link
from tests.comparisons import add_maps, tagged_study, worse_in_the_box
from tests.figures.reading import spots_of
from tests.gui.driving import choose_path, click, dialog, press, settle, until
from tests.result_studies import BLANK, ids


@pytest.fixture
def open_page(show, qtbot, tmp_path):
    def open_page(has_candidate=True):
        with tagged_study(tmp_path) as study:
            if has_candidate:
                add_maps(study, "new", worse_in_the_box())
            workspace = show(study, "results")
        workspace.show_page("Compare")
        return workspace, filled(qtbot, workspace)

    return open_page


def filled(qtbot, workspace):
    settle(qtbot, workspace.context)
    until(qtbot, lambda: workspace.is_up_to_date)
    return workspace.page.sections


def verdicts(card):
    return [spot.tip.split(",")[0].split(": ")[-1] for spot in spots_of(card.figure.figure)]


def test_one_algorithm_is_not_enough(open_page):
    _, (choice, differences, breaking, worst) = open_page(has_candidate=False)
    assert differences.empty.title.text() == "Two algorithms are needed"
    assert not any(each.isVisible() for each in (choice, breaking, worst))


def test_the_pair_and_the_metric_are_chosen_exported_and_kept(open_page, qtbot, window, tmp_path):
    workspace, (choice, differences, _, worst) = open_page()
    assert verdicts(differences) == ["worse", "worse", "untested"]
    QTest.keyClick(choice.candidate, Qt.Key.Key_Up)
    filled(qtbot, workspace)
    assert differences.empty.title.text() == "Choose two algorithms"
    QTest.keyClick(choice.baseline, Qt.Key.Key_Down)
    QTest.keyClicks(choice.metric_box, "mean")
    filled(qtbot, workspace)
    assert verdicts(differences) == ["better", "better", "untested"]
    assert worst.empty.title.text() == "No frame got worse"
    click(differences, "Table…")
    choose_path(qtbot, window, tmp_path / "table.csv")
    settle(qtbot, workspace.context)
    assert pd.read_csv(tmp_path / "table.csv")["difference"][1] == pytest.approx(-6 * 12.5 / 30)
    kept = workspace.context.study.table("comparison")
    assert kept[["candidate_name", "metric"]].iloc[0].tolist() == ["release", "mae"]


def test_the_menu_exports_the_figure_of_the_differences(open_page, qtbot, window, tmp_path):
    workspace, _ = open_page()
    workspace.context.update_commands()
    export = workspace.context.action("results.figure")
    assert export.isEnabled()
    export.trigger()
    choose_path(qtbot, window, tmp_path / "figure.png")
    settle(qtbot, workspace.context)
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_the_worst_frames_open_with_their_maps_once_the_blind_is_lifted(
    open_page, qtbot, window, tmp_path
):
    workspace, (_, differences, _, worst) = open_page()
    (spot,) = (
        each for each in spots_of(differences.figure.figure) if each.link == Link("road", BLANK)
    )
    place = spot.area.center().toPoint()
    QTest.mouseClick(differences.figure.viewport(), Qt.MouseButton.LeftButton, pos=place)
    filled(qtbot, workspace)
    assert (worst.entry.currentData(), worst.rows.model().rowCount()) == (BLANK, 0)
    click(worst, "Show them…")
    click(dialog(qtbot, window, QMessageBox), "Lift the blind")
    filled(qtbot, workspace)
    assert [worst.rows.record(row)["frame"] for row in range(6)] == ids(5, 4, 3, 2, 1, 0)
    assert workspace.context.desk.blind.hides_errors("road", ids(7)[0])
    click(worst, "Table…")
    choose_path(qtbot, window, tmp_path / "worst.csv")
    filled(qtbot, workspace)
    assert pd.read_csv(tmp_path / "worst.csv")["frame"].tolist() == ids(5, 4, 3, 2, 1, 0)
    worst.rows.go_to_row(0)
    QTest.keyClick(worst.rows, Qt.Key.Key_Return)
    maps = dialog(qtbot, window, ErrorMapsDialog)
    for rows in (15, 14):
        settle(qtbot, workspace.context)
        _, theirs, ours, difference = (canvas.picture.values for canvas in maps.canvases)
        assert (theirs.sum(), ours.sum(), difference.sum()) == (0, 180 * rows, 180 * rows)
        with qtbot.waitActive(maps):
            maps.activateWindow()
        press(window, "Right")
    click(maps, "Close")  # while the next frame loads
    settle(qtbot, workspace.context)
