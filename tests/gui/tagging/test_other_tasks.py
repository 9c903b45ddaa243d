"""From a folder of data to the correlation, for segmentation and for video anomaly detection."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction

from hazop_annotator import Study
from hazop_annotator.gui.evaluation import results_dialog
from hazop_annotator.gui.evaluation.results_dialog import ResultsDialog
from hazop_annotator.study.results.links import Link, frames_of
from tests.gui.driving import choose_path, click, dialog, press, turn_wheel, until
from tests.gui.results.pages import turn_page
from tests.gui.tagging.conftest import LEFT, Analyst
from tests.tasks.samples import by_frame, night_dataset, video_dataset, write_rows


@pytest.fixture(autouse=True)
def quick_preview(monkeypatch):
    monkeypatch.setattr(results_dialog, "_TYPING_MS", 1)


@pytest.fixture
def go_to(qtbot, window):
    def go_to(key, name):
        press(window, key)
        until(qtbot, lambda: name in window.view.workspaces)
        return window.view.workspaces[name]

    return go_to


@pytest.fixture
def open_folder(qtbot, window):
    def open_folder(folder):
        qtbot.mouseClick(window.start_page.tiles["open.dataset"], LEFT)
        choose_path(qtbot, window, folder)
        until(qtbot, lambda: window.view is not None and "tag" in window.view.workspaces)
        return Analyst(qtbot, window.view.workspaces["tag"])

    return open_folder


def add_results(ann, go_to, path):
    click(go_to("Ctrl+3", "evaluate"), "Add results…")
    form = dialog(ann.qtbot, ann.window, ResultsDialog)
    ann.qtbot.keyClicks(form.path, str(path))
    ann.until(form.add.isEnabled)
    ann.click(form.add)
    return ann.answer("OK")


def page(ann, go_to, title):
    return turn_page(ann.qtbot, go_to("Ctrl+4", "results"), title)


def test_segmentation_from_its_folder_to_the_correlation(open_folder, go_to, tmp_path):
    arrays = night_dataset(tmp_path, 6, wrong=[0.7] * 3 + [0.1] * 3)
    ann = open_folder(tmp_path / "night")
    for _ in range(3):
        ann.tag("starburst")
        ann.drag((10, 10), (60, 50))
        ann.press("Space")
    assert "Stored 6 scores" in add_results(ann, go_to, tmp_path / "submission")
    rows = page(ann, go_to, "Bins and AUC")[2].rows
    ann.until(lambda: rows.model().rowCount() > 0)  # the regions may still be being measured
    assert rows.record(0)["auc"] == 1
    assert all(card.body.isVisible() for card in page(ann, go_to, "Metrics"))
    go_to("Ctrl+1", "tag")
    ann.press("W", "E", "R", "Y")
    ann.answer("Lift the blind")
    assert np.allclose(ann.canvas.picture.values, arrays[3][3] / 65535)
    ann.press("T", "U")
    assert ann.space.view.mode.id == "error"
    assert ann.space.view.loaded is not None


def test_videos_from_their_folder_to_the_correlation(open_folder, go_to, tmp_path):
    labels = {"a": [0, 0, 0, 1, 1, 1], "b": [0, 0, 1, 1]}
    ann = open_folder(video_dataset(tmp_path / "clips", labels, images=True))
    for _ in range(3):
        ann.tag("camera shake")
        ann.press("Space")
    rows = by_frame({"a": [9, 9, 9, 8, 8, 0], "b": [0, 0, 1, 1]})
    scores = write_rows(tmp_path / "net.csv", "video,frame_index,score", rows)
    assert "scores for 10 frames" in add_results(ann, go_to, scores)
    auc = ann.space.context.study.table("correlation")["auc"][0]
    assert auc > 0.5
    assert page(ann, go_to, "Bins and AUC")[2].rows.record(0)["auc"] == auc
    assert all(card.body.isVisible() for card in page(ann, go_to, "Metrics"))

    for titles in go_to("Ctrl+4", "results").questions.values():
        assert all(page(ann, go_to, title)[0].view for title in titles)
    assert frames_of(ann.space.context.study, Link("clips", sequence="b")) == [
        f"b/00{number}" for number in range(4)
    ]
    assert not [each for each in ann.window.findChildren(QAction) if "Inject" in each.text()]

    timeline = go_to("Ctrl+1", "tag").timeline
    ann.wait()
    assert timeline.track.labels[:6].tolist() == labels["a"]
    assert np.isnan(timeline.track.scores).all()
    ann.press("Shift+E")
    ann.answer("Lift the blind")
    assert timeline.track.scores[:6] == pytest.approx([1, 1, 1, 8 / 9, 8 / 9, 0])
    assert np.isnan(timeline.track.scores[6:]).all()
    ann.click(timeline.view.viewport(), QPoint(timeline.width() - 115, 20))
    ann.press("W")
    assert ann.space.browser.frame == "a/005"
    assert (ann.canvas.picture.pixels == 40).all()

    turn_wheel(timeline.view, QPoint(timeline.width() - 115, 20))
    assert timeline.view.plot.box.viewRect().left() > 1
    ann.press(*["Left"] * 5)
    ann.until(lambda: timeline.view.plot.box.viewRect().left() == 0)
    assert timeline.view.plot.is_zoomed


def test_an_empty_study_takes_its_first_datasets_task(qtbot, window, show, tmp_path):
    with Study.create(tmp_path / "new.hazop") as study:
        click(show(study, "tag"), "Add a dataset…")
        choose_path(qtbot, window, video_dataset(tmp_path / "clips", {"a": [0, 1]}))
        until(qtbot, lambda: window.view.context.current.dataset)
        until(qtbot, lambda: "tag" in window.view.workspaces)
        ann = Analyst(qtbot, window.view.workspaces["tag"])
        ann.until(lambda: ann.space.timeline.track is not None)
        ann.tag("camera shake")
        assert set(ann.tags()) == {(0, 869)}
        assert (study.task.name, study.checklist.task) == ("anomaly", "anomaly")
