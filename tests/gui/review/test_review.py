from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.review.decisions import RelabelDialog
from hazop_annotator.gui.team.extension import MergeDialog
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from hazop_annotator.study.results.links import Link
from tests.figures.reading import spots_of
from tests.gui.driving import PATIENCE_MS, choose_path, click, dialog, press, settle
from tests.gui.reviewing import Reviewer, from_menu
from tests.gui.tagging.conftest import Analyst
from tests.teamwork import F0, F1, F2, F3, GLARE, MIRROR, said, statuses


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
        tips = {spot.link: spot.tip for spot in spots_of(results.page.sections[2].figure.figure)}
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
    assert ann.listed == ["Hidden", "Hidden", str(GLARE)] and ann.page.blind.isVisible()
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
    assert len({each.colour for each in ann.page.picture.regions.overlays("left")}) == 2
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
