import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from hazop_annotator.gui.datasets import own_data_dialog
from hazop_annotator.gui.datasets.discovery import ChooseDatasets
from hazop_annotator.gui.datasets.extension import ProblemsDialog
from hazop_annotator.gui.datasets.own_data_dialog import OwnDataDialog
from tests.builders import kitti_dataset, kitti_id, stereo_pair, write_image
from tests.gui.driving import choose_path, click, dialog, until


def test_a_folder_of_several_datasets_offers_them_all(qtbot, window, tmp_path):
    for seed, name in enumerate(["lane", "road", "track"]):
        kitti_dataset(tmp_path / "all" / name, seed=seed)
    window.open_path(tmp_path / "all")
    choice = dialog(qtbot, window, ChooseDatasets)
    choice.choices.setCurrentRow(1)
    qtbot.keyClick(choice.choices, Qt.Key.Key_Space)
    click(choice, "Open")
    until(qtbot, lambda: window.view is not None)
    assert [dataset.name for dataset in window.view.context.study.datasets] == ["lane", "track"]


def test_own_data_is_previewed_and_a_wrong_scale_is_pointed_out(
    qtbot, window, tmp_path, monkeypatch
):
    monkeypatch.setattr(own_data_dialog, "_TYPING_PAUSE_MS", 1)
    rig = tmp_path / "rig"
    for seed in range(2):
        left, right = stereo_pair((256, 160), 12, seed)
        write_image(rig / "left" / f"{seed}.png", left)
        write_image(rig / "right" / f"{seed}.png", right)
        write_image(rig / "disp" / f"{seed}.png", np.full((160, 256), 1200, np.uint16))
    window.open_path(rig)
    click(dialog(qtbot, window, QMessageBox), "Describe my own data…")
    own = dialog(qtbot, window, OwnDataDialog)
    until(qtbot, lambda: "whole numbers" in own.verdict.text())
    assert not own.add.isEnabled()
    for scale, verdict in (("200", "warning"), ("100", "good")):
        own.fields["scale"].selectAll()
        qtbot.keyClicks(own.fields["scale"], scale)
        until(qtbot, own.add.isEnabled)
        assert own.verdict.property("role") == verdict
    click(own, "Add")
    until(qtbot, lambda: window.view is not None)
    assert list(window.view.context.study.table("truth")["mean_disparity"]) == [12, 12]


def test_a_study_whose_dataset_has_moved_asks_for_the_new_place(
    qtbot, window, study, show, tmp_path
):
    study.desk("Ann").tag(None, kitti_id(0), 444)
    moved = (tmp_path / "road").rename(tmp_path / "moved")
    show(study, "tag")
    click(window.view.notices, "Find it…")
    choose_path(qtbot, window, moved)
    until(qtbot, lambda: study.dataset().folder == moved / "training")
    assert list(study.table("findings")["status"]) == ["single"]


def test_the_check_lists_a_damaged_frame_and_opens_it(qtbot, window, study, show, tmp_path):
    (tmp_path / "road" / "training" / "image_3" / f"{kitti_id(3)}.png").write_bytes(b"")
    context = show(study, "tag").context
    context.action("dataset.check").trigger()
    click(dialog(qtbot, window, ProblemsDialog), "Show 1 frame")
    until(qtbot, lambda: (context.current.dataset, context.current.frame) == ("road", kitti_id(3)))
