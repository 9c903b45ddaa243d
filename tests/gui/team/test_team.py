import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from hazop_annotator.errors import UserError
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.team.team_dialogs import AssignDialog, RenameDialog
from hazop_annotator.gui.team.team_folder import FolderSync
from hazop_annotator.study.team.team_folder import TeamFolder
from tests.gui.driving import choose_path, click, dialog, until
from tests.gui.reviewing import LEFT, from_menu
from tests.teamwork import F0, F1, F2, GLARE, MIRROR, copy_of, said, statuses


def test_a_figure_leads_to_its_findings_and_a_yes_raises_only_the_final_one(review, study):
    study.desk("Ann").mark_reviewed(None, None)
    study.desk("Ann").tag(None, F0, GLARE)
    study.desk("Ben").tag(None, [F0, F1, F2], GLARE)
    ann = review(study)
    ann.choose_queue("For you to confirm")
    ann.press("C")
    page = ann.space.agreement
    ann.turn_to(page)
    assert [each.figure.text() for each in page.headlines.values()] == ["50%", "80%"]
    model = page.entries.model()
    titles = [
        model.headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
        for column in range(model.columnCount())
    ]
    cell = page.entries.visualRect(model.index(0, titles.index("One yes"))).center()
    QTest.mouseClick(page.entries.viewport(), LEFT, pos=cell)
    QTest.mouseDClick(page.entries.viewport(), LEFT, pos=cell)
    ann.wait()
    listed = ann.page.worklist
    assert ann.page.isVisible() and [listed.shown(at).frame for at in range(len(listed))] == [
        F1,
        F2,
    ]


def test_assigning_joining_names_and_settling_a_conflict(review, study, qtbot, window):
    study.desk("ann").mark_searched(None, MIRROR)
    with copy_of(study, "laptop") as laptop:
        for where, note in ((study, "here"), (laptop, "there")):
            where.desk("Ben").tag(None, F0, GLARE, note=note)
        study.merge(laptop.path)
    ann = review(study)
    outvoted = study.table("conflicts").loc[0, "outvoted"]
    ann.turn_to(ann.space.conflicts)
    assert ann.space.conflicts.table.model().rowCount() == 0
    ann.click("Show 1 more, on colleagues' tags…")
    click(dialog(qtbot, window, QMessageBox), "Lift the blind")
    ann.wait()
    ann.click("Keep the other version")
    assert study.desk("Ben").opinions(None, F0)[0].note in outvoted
    assert not ann.space.conflicts.isVisible()

    ann.turn_to(ann.space.team)
    ann.click("Assign frames…")
    dealing = dialog(qtbot, window, AssignDialog)
    QTest.keyClicks(dealing.others, "Cy")
    ann.wait()
    assert "Ann 2, Ben 2, Cy 1, ann 1" in dealing.outcome.text()
    click(dealing, "Assign")
    ann.wait()
    ann.click("Rename or join…")
    renaming = dialog(qtbot, window, RenameDialog)
    renaming.old.setCurrentText("ann")
    QTest.keyClicks(renaming.new, "Ann")
    click(renaming, "Join")
    ann.wait()
    assert ann.space.team.assigned.figure.text() == "3 frames"


def test_the_team_folder_is_synced_in_the_background_and_on_closing(
    review, study, qtbot, window, tmp_path
):
    (shared := tmp_path / "shared").mkdir()
    ann = review(study)
    from_menu(window, "team.folder")
    click(dialog(qtbot, window, Dialog), "Choose a folder…")
    choose_path(qtbot, window, shared)
    ann.wait()
    syncing = ann.context.extension(FolderSync)
    assert syncing.status.isVisible() and "Synced" in syncing.status.text()
    with copy_of(study, "ben") as ben:
        ben.desk("Ben").tag(None, F0, GLARE)
        folder = TeamFolder(ben, shared)
        folder.join()
        syncing.timer.start(0)
        until(qtbot, lambda: said(study) == said(ben))
        ann.wait()
        ann.context.desk.reject(None, F0, GLARE)
        window.close_study()
        folder.sync()
        assert statuses(ben) == {(F0, GLARE): "disputed"}


@pytest.mark.parametrize("name", ["agreement", "team", "conflicts"])
def test_a_page_that_cannot_be_read_says_why(review, study, qtbot, window, monkeypatch, name):
    def fail(*_):
        raise UserError("The study's drive has gone.")

    monkeypatch.setattr("hazop_annotator.gui.team.agreement_page.Agreement", fail)
    monkeypatch.setattr("hazop_annotator.study.team.waiting.still_assigned", fail)
    monkeypatch.setattr("hazop_annotator.study.team.conflicts.visible", fail)
    space = review(study).space
    space.tabs.setCurrentWidget(getattr(space, name))
    assert dialog(qtbot, window, QMessageBox).text() == "The study's drive has gone."
