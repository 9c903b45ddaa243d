import json

import pandas as pd
import pytest
from PySide6.QtTest import QTest

from hazop_annotator.gui.exchange.export_dialogs import RegionsDialog
from hazop_annotator.gui.exchange.import_dialog import ImportDialog
from hazop_annotator.regions import Box
from hazop_annotator.store.log.exposures import record_export
from tests.gui.driving import (
    choose_path,
    click,
    dialog,
    export_table,
    press,
    settle,
    until,
)


@pytest.fixture
def context(show, study, monkeypatch):
    monkeypatch.setattr("hazop_annotator.gui.exchange.import_dialog._TYPING_PAUSE_MS", 1)
    return show(study, "tag").context


def checked_import(qtbot, window, path, text):
    path.write_text(text)
    press(window, "Ctrl+I")
    choose_path(qtbot, window, path)
    shown = dialog(qtbot, window, ImportDialog)
    until(qtbot, lambda: shown.verdict.text() != "Checking…")
    return shown


def test_an_import_is_shown_first_and_can_be_undone(qtbot, window, context, study, tmp_path):
    shown = checked_import(qtbot, window, tmp_path / "tags.csv", "frame,hid\n000001_10,444\n")
    QTest.keyClicks(shown.analyst, "Ben")
    until(qtbot, lambda: shown.verdict.text() == "tags.csv: 1 new tag. Analysts: Ben.")
    assert study.analysts == []
    click(shown, "Import")
    settle(qtbot, context)
    assert study.analysts == ["Ben"]
    until(qtbot, context.action("undo").isEnabled)
    press(window, "Ctrl+Z")
    until(qtbot, lambda: study.analysts == [])


def test_bad_rows_are_shown_and_cannot_be_imported(qtbot, window, context, tmp_path):
    shown = checked_import(qtbot, window, tmp_path / "tags.csv", "frame,hid\n<b>,444\n")
    assert "line 2: The dataset “road” has no frame “<b>”" in shown.details.toPlainText()
    click(shown, "Import")
    assert shown.isVisible()
    click(shown, "Cancel")


def test_after_an_export_of_errors_the_dialog_asks(qtbot, window, context, study, tmp_path):
    record_export(study.store, "Cy", "scores", [])
    shown = checked_import(qtbot, window, tmp_path / "tags.csv", "frame,hid\n000001_10,444\n")
    click(shown, "Import")
    assert shown.blind.isVisible()
    QTest.keyClicks(shown.blind, "After")
    until(qtbot, lambda: "1 new tag" in shown.verdict.text())
    click(shown, "Import")
    settle(qtbot, context)
    assert study.table("tags")["assisted"].tolist() == [True]


def test_a_table_is_chosen_by_keys_and_written(qtbot, window, context, tmp_path):
    export_table(qtbot, window, "fr", tmp_path / "out")
    assert len(pd.read_csv(tmp_path / "out.csv")) == 5


def test_regions_and_the_report_are_written(qtbot, window, context, study, tmp_path):
    study.desk("Ann").tag(None, "000001_10", 444, [Box(0, 0, 30, 20)])
    context.action("exchange.regions").trigger()
    click(dialog(qtbot, window, RegionsDialog), "Export…")
    choose_path(qtbot, window, tmp_path / "coco.json")
    settle(qtbot, context)
    assert json.loads((tmp_path / "coco.json").read_text())["annotations"][0]["area"] == 600
    press(window, "Ctrl+P")
    choose_path(qtbot, window, tmp_path / "report.pdf")
    settle(qtbot, context)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
