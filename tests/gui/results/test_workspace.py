import shutil
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
import shiboken6
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QMessageBox, QToolTip

from hazop_annotator.figures import catalogue, files
from hazop_annotator.figures.figure import Panel
from hazop_annotator.figures.files import to_image
from hazop_annotator.figures.plot import Plot
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.results.section import Card
from hazop_annotator.regions import Box
from hazop_annotator.store.evaluation import signatures
from hazop_annotator.study import Study
from hazop_annotator.study.results.links import Link
from tests.fake_scores import MADE_UP
from tests.figures.reading import spots_of, texts_of
from tests.gui.driving import (
    choose_path,
    click,
    dialog,
    press,
    settle,
    turn_wheel,
    until,
)
from tests.gui.results.pages import turn_page
from tests.result_studies import BLANK, DARK, FOG, ids, plain_study, score, scored_study
from tests.study_templates import template


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return template(tmp_path_factory, lambda folder: scored_study(folder, analyst="Bob"))


@pytest.fixture
def tagged_by_bob(original, tmp_path):
    with Study.open(shutil.copy(original, tmp_path), refresh=False) as made:
        yield made


@pytest.fixture
def results(show, qtbot, tagged_by_bob):
    workspace = show(tagged_by_bob, "results")
    workspace.opened = []
    workspace.context.show_frames = workspace.opened.append
    return workspace


def filled(qtbot, workspace):
    until(qtbot, lambda: workspace.is_up_to_date)
    return workspace.page.sections


def turn_to(qtbot, workspace, title):
    return turn_page(qtbot, workspace, title)[0]


def click_link(card, link):
    (spot,) = (spot for spot in spots_of(card.figure.figure) if spot.link == link)
    QTest.mouseClick(
        card.figure.viewport(), Qt.MouseButton.LeftButton, pos=spot.area.center().toPoint()
    )


def drag(view, start, end):
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(view.viewport(), point)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=end)


def plots_of(card):
    return [part for part in card.figure.parts if isinstance(part, Plot)]


def answer(qtbot, window, words, button="Lift the blind"):
    box = dialog(qtbot, window, QMessageBox)
    assert words in box.text()
    click(box, button)


def visible_advice(qtbot, workspace, title):
    sections = turn_page(qtbot, workspace, title)
    return [each.advice.title for each in sections if each.advice and each.isVisible()]


def test_empty_pages_say_once_what_to_do_and_fill_as_the_study_does(show, qtbot, study):
    workspace = show(study, "results")
    answers, load, matrix = filled(qtbot, workspace)
    assert answers.trend.headline.text() == "Not evaluated yet"
    assert matrix.figure.isVisible()
    expected = {
        **dict.fromkeys(["Overview", "Trend"], "Not evaluated yet"),
        **dict.fromkeys(["Bins and AUC", "Subsets", "Unexplained", "Ranking"], "No scores yet"),
        "Compact set": "No tags yet",
    }
    for title, advice in expected.items():
        assert visible_advice(qtbot, workspace, title) == [advice]

    turn_to(qtbot, workspace, "Overview")
    study.desk("Bob").tag(None, ids(0), DARK)
    score(study, "one", [60, 1, 2, 3, 4])
    until(qtbot, load.figure.isVisible)
    score(study, "two", [60, 1, 2, 3, 4])
    until(qtbot, lambda: "one, two" in " ".join(texts_of(load.figure.figure)))
    assert answers.covered.headline.text() == "1 of 117 entries covered"


def test_without_an_answer_a_button_leads_to_the_next_step(show, qtbot, window, study):
    workspace = show(study, "results")
    click(filled(qtbot, workspace)[0], "Evaluate")
    assert window.view.current_name == "evaluate"


def test_a_study_without_datasets_shows_every_page(show, qtbot, window, tmp_path):
    with Study.create(tmp_path / "empty.hazop") as study:
        workspace = show(study, "results")
    for title in ("Matrix", "Compact set", "Bins and AUC", "Subsets", "Unexplained", "Impact"):
        assert visible_advice(qtbot, workspace, title) == ["No dataset yet"]
    click(turn_to(qtbot, workspace, "Trend"), "Add a dataset…")
    dialog(qtbot, window, QFileDialog).reject()


def test_when_every_frame_has_a_hazard_the_auc_leads_to_the_trend(show, qtbot, tmp_path):
    with plain_study(tmp_path) as study:
        for number in range(14):
            study.desk("Ann").tag(None, ids(number), BLANK, [Box(0, 0, 20 + number, 30)])
        score(study, "one", range(14))
        workspace = show(study, "results")
    answers = filled(qtbot, workspace)[0]
    assert answers.trend.headline.text() == "Frames with more hazard are harder"
    assert not answers.trend.step.isVisible()
    assert visible_advice(qtbot, workspace, "Bins and AUC") == ["Too few frames in a group"]
    click(workspace.page.sections[1], "See the trend")
    texts = texts_of(filled(qtbot, workspace)[0].figure.figure)
    assert any(text.startswith("1.00 (") for text in texts)


def test_a_key_goes_to_a_question_and_then_through_its_pages(results, window):
    assert list(results.questions)[:4] == ["Overview", "Coverage", "Difficulty", "Hazards"]
    shown = []
    for key in "22223":
        press(window, key)
        shown.append(results.page_tabs.tabText(results.page_tabs.currentIndex()))
    assert shown == ["Matrix", "Missing", "Compact set", "Matrix", "Trend"]


def point_at_dot(card, load, difficulty):
    (plot,) = plots_of(card)
    point = plot.box.mapViewToScene(QPointF(load, difficulty)).toPoint()
    QTest.mouseMove(card.figure.viewport(), point + QPoint(1, 1))
    QTest.mouseMove(card.figure.viewport(), point)
    return point


def test_a_dot_is_named_and_opened_only_past_the_blind(results, qtbot, window):
    card = filled(qtbot, results)[1]
    point = point_at_dot(card, 0.146, 5)  # the dark frame
    assert card.preview.isVisible()
    assert "behind the blind" in card.caption.text()
    assert card.picture.wanted is None
    QTest.mouseClick(card.figure.viewport(), Qt.MouseButton.LeftButton, pos=point)
    answer(qtbot, window, "errors and bins of 1 frame")
    answer(qtbot, window, "other analysts' tags", "Cancel")
    filled(qtbot, results)
    point_at_dot(card, 0.146, 5)
    assert "behind the blind" in card.caption.text()
    QTest.mouseClick(card.figure.viewport(), Qt.MouseButton.LeftButton, pos=point)
    answer(qtbot, window, "other analysts' tags")
    assert (results.opened[0].frames, results.opened[0].algorithm) == (ids(5), "one")
    filled(qtbot, results)
    point_at_dot(card, 0.146, 5)
    assert card.caption.text() == f"{ids(5)[0]}\nload 0.15, difficulty 5.0 %"
    until(qtbot, lambda: card.picture.loader.nbytes > 1000)

    point_at_dot(card, 0, 60)
    assert not card.picture.isVisible()
    click(card, "Name the frames…")
    answer(qtbot, window, "on every frame")
    filled(qtbot, results)
    point_at_dot(card, 0, 60)
    assert card.caption.text().startswith(ids(13)[0])
    point_at_dot(card, 0.07, 60)
    assert not card.preview.isVisible()


def test_a_study_that_keeps_the_blind_draws_no_dots(results, qtbot, tagged_by_bob):
    tagged_by_bob.change_settings(allow_unblinding=False)
    results.context.announce_changes()
    assert visible_advice(qtbot, results, "Overview") == ["This study keeps analysts blind"]


def test_the_dots_follow_the_chosen_algorithm(results, qtbot, tagged_by_bob):
    score(tagged_by_bob, "two", [1] * 14)
    results.context.announce_changes()
    card = filled(qtbot, results)[1]

    def highest():
        return max(cloud.getData()[1].max() for cloud in plots_of(card)[0].clouds)

    assert highest() == 50.5
    QTest.keyClick(card.findChild(QComboBox), Qt.Key.Key_End)
    filled(qtbot, results)
    assert highest() == 1


def test_frames_that_count_as_one_are_listed_and_opened(show, qtbot, window, tmp_path):
    with scored_study(tmp_path) as study:
        keys, random = study.frames("road").keys, np.random.default_rng(0)
        pictures = [random.bytes(64) for _ in keys]
        pictures[7:10] = [pictures[7]] * 3
        signatures.save(
            study.store, [(key, MADE_UP, each) for key, each in zip(keys, pictures, strict=True)]
        )
        workspace, opened = show(study, "results"), []
    workspace.context.show_frames = opened.append
    *_, units, joined = turn_page(qtbot, workspace, "Trend")
    assert units.rows.record(0)[["frames", "units", "largest"]].tolist() == [14, 12, 3]
    joined.rows.setFocus()
    joined.rows.selectRow(0)
    press(window, "Return")
    settle(qtbot, workspace.context)
    assert opened[0].frames == ids(7, 8, 9)


def test_the_missing_are_apart_from_the_unsearched_and_have_criteria(results, qtbot):
    card = turn_to(qtbot, results, "Missing")
    model, fog = card.missing.model(), results.context.study.checklist[FOG]
    assert (model.rowCount(), card.unsearched.model().rowCount()) == (1, 114)
    cells = [model.index(0, column).data() for column in range(model.columnCount())]
    assert cells[-2:] == ["too small in road", fog.criterion]


def test_the_coverage_workbook_lists_frames_so_it_asks_first(results, qtbot, window, tmp_path):
    click(turn_to(qtbot, results, "Matrix"), "Table…")
    choose_path(qtbot, window, tmp_path / "cover.xlsx")
    answer(qtbot, window, "other analysts' tags on every frame")
    settle(qtbot, results.context)
    assert (tmp_path / "cover.xlsx").exists()


def test_a_cell_opens_its_frames_once_the_blind_is_lifted(results, qtbot, window):
    matrix = filled(qtbot, results)[2]
    click_link(matrix, Link("road", BLANK))
    answer(qtbot, window, "other analysts' tags on 5 frames", "Cancel")
    assert not results.opened
    click_link(matrix, Link("road", BLANK))
    answer(qtbot, window, "other analysts' tags")
    (frames,) = results.opened
    assert (frames.frames, frames.hid, frames.algorithm) == (ids(0, 1, 2, 3, 4), BLANK, None)
    assert results.context.desk.blind.errors_seen(None).is_empty


def test_the_window_shows_what_the_file_holds(results, qtbot):
    view = filled(qtbot, results)[2].figure
    exported = to_image(view.figure, 1).convertToFormat(QImage.Format.Format_RGB32)
    shown = view.grab(exported.rect()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    ours, theirs = (np.array(image.constBits(), int) for image in (shown, exported))
    assert np.mean(np.abs(ours - theirs) > 100) < 0.002


def test_a_bar_reveals_bins_and_a_hazard_bar_tags_too(results, qtbot, window):
    bins = turn_to(qtbot, results, "Bins and AUC")
    click_link(bins, Link("road", None, "one", "D", hazard_only=True))
    answer(qtbot, window, "errors and bins of 2 frames")
    answer(qtbot, window, "other analysts' tags")
    assert (results.opened[0].frames, results.opened[0].algorithm) == (ids(4, 1), "one")


def test_the_keyboard_opens_a_cell_of_the_heat_map(results, qtbot, window):
    impact = turn_to(qtbot, results, "Impact")
    impact.figure.setFocus()
    press(window, "Right", "Right", "Return")
    answer(qtbot, window, "errors and bins of 5 frames")
    answer(qtbot, window, "other analysts' tags")
    assert results.opened[0].frames == ids(4, 3, 2, 1, 0)


def test_unexplained_frames_stay_hidden_until_asked_for(results, qtbot, window, tagged_by_bob):
    card = turn_to(qtbot, results, "Unexplained")
    assert card.rows.model().rowCount() == 0
    tagged_by_bob.change_settings(allow_unblinding=False)
    click(card, "Table…")
    answer(qtbot, window, "keeps analysts blind", "OK")
    tagged_by_bob.change_settings(allow_unblinding=True)
    click(card, "Show them…")
    answer(qtbot, window, "errors and bins of 1 frame")
    until(qtbot, card.rows.isVisible)
    card.rows.setFocus()
    card.rows.selectRow(0)
    press(window, "Return")
    assert results.opened[0].frames == ids(11)


def test_a_filtered_figure_and_its_table_are_exported(results, qtbot, window, tmp_path):
    matrix = turn_to(qtbot, results, "Matrix")
    QTest.keyClicks(matrix.search, "fog")
    filled(qtbot, results)
    assert "No texture" not in texts_of(matrix.figure.figure)
    told = []
    results.context.reported.connect(lambda text, *_: told.append(text))
    for button, name in (("Figure…", "fog.svg"), ("Table…", "all.csv")):
        click(matrix, button)
        choose_path(qtbot, window, tmp_path / name)
        settle(qtbot, results.context)
    svg = (tmp_path / "fog.svg").read_text("utf-8")
    assert "Fog or haze" in svg
    assert "No texture" not in svg
    assert len(pd.read_csv(tmp_path / "all.csv")) == 117
    assert ["“none” means not searched" in each for each in told] == [True]


def test_the_compact_set_is_written_as_a_folder(results, qtbot, window, tmp_path):
    card = turn_to(qtbot, results, "Compact set")
    (tmp_path / "small").mkdir()
    click(card, "Dataset folder…")
    answer(qtbot, window, "other analysts' tags on 2 frames")
    choose_path(qtbot, window, tmp_path / "small")
    settle(qtbot, results.context)
    assert len(list((tmp_path / "small" / "left").rglob("*.png"))) == 2


@pytest.mark.parametrize(("title", "place"), [("Trend", 0), ("Bins and AUC", 1)])
def test_a_forest_opens_the_hazard_frames_hardest_first(results, qtbot, window, title, place):
    forest = turn_page(qtbot, results, title)[place]
    click_link(forest, Link("road", algorithm="one", hazard_only=True))
    answer(qtbot, window, "errors and bins of 6 frames")
    answer(qtbot, window, "other analysts' tags")
    assert results.opened[0].frames == ids(2, 0, 4, 1, 3, 5)


def test_a_curve_tells_its_value_under_the_pointer(results, qtbot):
    card = turn_to(qtbot, results, "Subsets")
    point = plots_of(card)[3].box.mapViewToScene(QPointF(2, 50)).toPoint()
    viewport = card.figure.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, point, point))
    assert "k = 2\none: 77.5 %" in QToolTip.text()  # the mean of 100 and 55


def test_a_plot_zooms_by_a_drag_keeps_that_and_is_reset(results, qtbot, tagged_by_bob):
    score(tagged_by_bob, "two", [1] * 14)
    results.context.announce_changes()
    card = turn_to(qtbot, results, "Bins and AUC")
    box = plots_of(card)[1].box
    drag(card.figure, *(box.mapViewToScene(QPointF(*xy)).toPoint() for xy in ((0, 60), (3, 10))))
    assert not results.opened

    def ranges():
        return np.array([plot.box.viewRange() for plot in plots_of(card)])

    zoomed = np.array([[[-0.5, 4.5], [10, 60]]] * 2)
    assert ranges() == pytest.approx(zoomed, abs=1)
    score(tagged_by_bob, "two", [30] * 14)
    results.context.announce_changes()
    filled(qtbot, results)
    assert plots_of(card)[1].box is not box
    assert ranges() == pytest.approx(zoomed, abs=1)
    click(card, "Reset zoom")
    assert ranges()[:, 1] == pytest.approx(np.array([[0, 100]] * 2))


def test_the_wheel_scrolls_the_page_and_with_ctrl_zooms(results, qtbot, window):
    window.resize(1366, 560)
    card = turn_to(qtbot, results, "Subsets")
    plot, bar = plots_of(card)[0], results.page.verticalScrollBar()
    middle = plot.box.sceneBoundingRect().center().toPoint()
    turn_wheel(card.figure, middle, modifiers=Qt.KeyboardModifier.ControlModifier)
    assert plot.is_zoomed
    assert bar.value() == 0
    shown = plot.box.viewRect()
    turn_wheel(card.figure, middle, -1)
    assert plot.box.viewRect() == shown
    assert bar.value() > 0


def test_a_job_has_its_items_made_on_the_windows_thread(results, qtbot):
    threads, written = [], []

    def fill(plot):
        threads.append(threading.current_thread())

    def write():
        figure = catalogue.draw(results.context.study, "bins")
        figure.plots([Panel(fill, 50)], 1, 0)
        return files.to_svg(figure)

    results.context.in_background(write, written.append)
    settle(qtbot, results.context)
    assert threads == [threading.main_thread()]
    assert b"hazard frames" in written[0]


def test_closing_does_not_wait_for_a_job_that_waits_for_the_window(window, tagged_by_bob):
    figure, background = catalogue.draw(tagged_by_bob, "bins"), Background(window)
    has_begun, written = threading.Event(), []

    def write():
        has_begun.set()
        written.append(files.to_svg(figure))

    background.start(write)
    has_begun.wait()
    background.stop()
    background.join()
    assert not written


def test_tab_leads_through_a_figure_and_out_again(results, qtbot, window):
    view = turn_to(qtbot, results, "Trend").figure
    view.setFocus()
    press(window, "Tab")
    assert not view.hasFocus()
    press(window, "Shift+Tab")
    assert view.hasFocus()


def test_a_plot_zooms_while_its_neighbour_is_being_replaced(results, qtbot):
    card = turn_to(qtbot, results, "Subsets")
    first, second, *_ = plots_of(card)
    card.figure.parts.remove(first)
    shiboken6.delete(first)
    second.box.setYRange(10, 20)
    assert second.box.viewRange()[1] == [10, 20]


def test_the_window_and_tagging_do_without_pyqtgraph():
    code = """
import pkgutil, sys
from hazop_annotator.gui import parts
from hazop_annotator.gui.shell import application, window
for name in (*parts.EXTENSIONS, parts.WORKSPACES["tag"].workspace):
    pkgutil.resolve_name(f"hazop_annotator.gui.{name}")
sys.exit("pyqtgraph" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_page_fills_from_the_top(results, qtbot, monkeypatch):
    shown = []
    settle(qtbot, results.context)
    monkeypatch.setattr(Card, "advise", lambda card, advice: shown.append(card))
    turn_to(qtbot, results, "Subsets")
    assert shown == results.page.sections
