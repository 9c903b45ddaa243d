import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from hazop_annotator.figures.drawing import Link
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.review.relabel_dialog import RelabelDialog
from hazop_annotator.gui.team.extension import MergeDialog, Team
from hazop_annotator.gui.team.team_dialogs import AssignDialog, RenameDialog
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from hazop_annotator.study.team.team_folder import TeamFolder
from tests.gui.driving import PATIENCE_MS, choose_path, click, dialog, press, settle
from tests.gui.tagging.conftest import Analyst
from tests.teamwork import F0, F1, F2, F3, GLARE, MIRROR, copy_of, said, statuses

LEFT = Qt.MouseButton.LeftButton


class Reviewer:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        qtbot.waitUntil(lambda: "review" in window.view.workspaces, timeout=PATIENCE_MS)
        self.context, self.space = window.view.context, window.view.workspaces["review"]
        self.page = self.space.findings
        self.wait()

    def wait(self):
        QApplication.processEvents()
        settle(self.qtbot, self.context)

    def press(self, *keys):
        for key in keys:
            press(self.window, key)
            self.wait()

    def click(self, text):
        click(self.space, text)
        self.wait()

    def choose_queue(self, title):
        chooser = self.page.chooser
        (item,) = chooser.findItems(title, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(chooser.viewport(), LEFT, pos=chooser.visualItemRect(item).center())
        self.wait()

    def turn_to(self, page):
        bar = self.space.tabs.tabBar()
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(self.space.tabs.indexOf(page)).center())
        self.wait()

    @property
    def listed(self):
        rows = self.page.list.rows
        return [rows.index(row, 0).data().split()[0] for row in range(rows.rowCount())]

    @property
    def details(self):
        return "\n".join(each.text() for each in self.page.details.findChildren(QLabel))

    @property
    def seen(self):
        query = "SELECT id, hid FROM revisions JOIN frames ON key = frame WHERE kind = 'saw-tags'"
        return set(self.context.study.store.rows(query))


@pytest.fixture
def review(qtbot, window, show):
    def review(study):
        show(study, "review")
        return Reviewer(qtbot, window)

    return review


def from_menu(window, command):
    window.view.context.action(command).trigger()


def test_two_analysts_from_blind_tagging_to_the_changed_coverage(qtbot, window, show, study):
    texture, repeats = 444, 457
    bens_copy = study.path.with_name("ben.hazop")
    ann = Analyst(qtbot, show(study, "tag"))
    ann.tag(str(texture))
    ann.press("Space")
    ann.tag(str(repeats))
    ann.drag((10, 10), (50, 40))
    ann.press("Space")
    from_menu(window, "team.hand-out")
    choose_path(qtbot, window, bens_copy)
    ann.wait()

    preferences().setValue("analyst", "Ben")
    with Study.open(bens_copy) as copy:
        ben = Analyst(qtbot, show(copy, "tag"))
    ben.run("team.second-opinions")
    assert window.view.context.desk.opinions(None, F0) == []
    ben.press("Space")  # he passes over her first tag
    ben.tag(str(repeats))
    ben.drag((30, 10), (70, 40))
    assert set(ben.tags()) == {(1, repeats)}
    ben.press("Space", "Ctrl+2")
    ben = Reviewer(qtbot, window)
    ben.choose_queue("For you to confirm")
    assert ben.page.case.finding.hid == texture
    ben.press("N")

    preferences().setValue("analyst", "Ann")
    results = show(study, "results")
    from_menu(window, "team.merge")
    choose_path(qtbot, window, bens_copy)
    preview = dialog(qtbot, window, MergeDialog)
    assert "From Ben: 2 tags and rejections, 2 reviewed frames" in preview.preview.toPlainText()
    assert study.analysts == ["Ann"]
    click(preview, "Merge")

    def cells():
        settle(qtbot, results.context)
        qtbot.waitUntil(lambda: results.is_up_to_date, timeout=PATIENCE_MS)
        tips = {spot.link: spot.tip for spot in results.page.sections[1].figure.drawing.spots}
        return [tips[Link("road", hid)].split("\n", 1)[1] for hid in (texture, repeats)]

    assert ["disputed" in cell.lower() for cell in cells()] == [True, False]
    agreement = study.table("agreement")
    press(window, "Ctrl+2")
    ann = Reviewer(qtbot, window)
    assert "No · prompted" in ann.details and study.checklist[texture].criterion in ann.details
    ann.press("E")
    QTest.keyClicks(QApplication.focusWidget(), "a bare wall")
    ann.press("Return", "A")
    assert "Accept, “a bare wall”" in ann.details
    ann.press("Ctrl+4")
    assert ["confirmed" in cell.lower() for cell in cells()] == [True, True]
    assert study.table("agreement").equals(agreement)
    assert agreement.loc[0, ["both_yes", "one_yes", "region_iou"]].tolist() == [1, 1, 1 / 3]


def test_nothing_is_shown_of_frames_not_judged_until_asked(review, study):
    study.desk("Ben").tag(None, [F0, F1, F2], GLARE)
    study.desk("Ben").tag(None, F2, MIRROR)
    study.desk("Cy").reject(None, [F0, F1, F2], GLARE)
    study.desk("Ann").mark_reviewed(None, F2)
    ann = review(study)
    assert ann.listed == ["Hidden", "Hidden", str(GLARE)] and ann.page.gate.isVisible()
    ann.press("A", "Down", "R")
    for page in (ann.space.agreement, ann.space.team, ann.page):
        ann.turn_to(page)
    assert ann.seen == {(F2, GLARE)} and study.table("rulings").empty
    ann.press("S")
    assert ann.seen == {(F1, GLARE), (F2, GLARE)} and ann.page.case.finding.frame == F1
    ann.press("Up")
    ann.click("Show all in this queue")
    assert ann.listed == [str(GLARE)] * 3 and (F0, GLARE) in ann.seen


def test_each_ruling_takes_one_key_and_can_be_undone(review, study, qtbot, window):
    frames = [F0, F1, F2, F3]
    study.desk("Ann").tag(None, frames, GLARE, [Box(0, 0, 30, 30)], note="<b>sun</b>")
    study.desk("Ben").tag(None, frames, GLARE, [Box(25, 25, 30, 30)])
    tags = said(study)
    ann = review(study)
    ann.choose_queue("Regions apart")
    assert len({each.colour for each in ann.page.picture.overlays}) == 2
    assert "“<b>sun</b>”" in ann.details
    ann.press("2", "I", "R", "L")
    relabel = dialog(qtbot, window, RelabelDialog)
    QTest.keyClicks(relabel.field, "444")
    ann.press("Return")
    ruled = ["confirmed", "too-small", "ruled-out", "ruled-out", "confirmed"]
    qtbot.waitUntil(lambda: list(statuses(study).values()) == ruled, timeout=PATIENCE_MS)
    ann.wait()
    assert statuses(study)[F3, 444] == "confirmed" and len(ann.listed) == 4
    ann.press("Ctrl+Z", "Ctrl+Z")
    assert ann.page.case.finding.frame == F2 and "undo" in ann.details
    ann.press("Up", "W", "Up")
    assert ann.page.case.ruling.regions == (Box(25, 25, 30, 30),)
    assert len(study.table("rulings")) == 1 and said(study) == tags


def test_a_figure_leads_to_its_findings_and_a_yes_raises_only_the_final_one(review, study):
    study.desk("Ann").mark_reviewed(None, None)
    study.desk("Ann").tag(None, F0, GLARE)
    study.desk("Ben").tag(None, [F0, F1, F2], GLARE)
    ann = review(study)
    ann.choose_queue("For you to confirm")
    ann.press("Y")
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
    assert ann.page.isVisible() and ann.page.list.rows.table["frame"].tolist() == [F1, F2]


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
    assert ann.space.team.assigned.count.text() == "3 frames"


def test_the_team_folder_is_synced_in_the_background_and_on_closing(
    review, study, qtbot, window, tmp_path
):
    (shared := tmp_path / "shared").mkdir()
    ann = review(study)
    from_menu(window, "team.folder")
    click(dialog(qtbot, window, Dialog), "Choose a folder…")
    choose_path(qtbot, window, shared)
    ann.wait()
    syncing = ann.context.extension(Team).syncing
    assert syncing.status.isVisible() and "Synced" in syncing.status.text()
    with copy_of(study, "ben") as ben:
        ben.desk("Ben").tag(None, F0, GLARE)
        folder = TeamFolder(ben.store, shared)
        folder.join()
        syncing.timer.start(0)
        qtbot.waitUntil(lambda: said(study) == said(ben), timeout=PATIENCE_MS)
        ann.wait()
        ann.context.desk.reject(None, F0, GLARE)
        window.close_study()
        folder.sync()
        assert statuses(ben) == {(F0, GLARE): "disputed"}
