from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from hazop_annotator.figures.catalogue import draw
from hazop_annotator.gui.shell.name_dialog import NameDialog
from hazop_annotator.gui.team.extension import MergeDialog
from hazop_annotator.gui.viewer.entry_chooser import EntryChooser
from hazop_annotator.regions import Box
from hazop_annotator.report import examples, trust
from hazop_annotator.study.results.links import Link
from tests.figures.reading import spots_of
from tests.gui.driving import PATIENCE_MS, choose_path, click, dialog, press, settle, until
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

    def sit_down(path, workspace, offered, typed):
        """At the same computer. Nobody's tags show before the name is given."""
        window.open_path(path, workspace)
        question = dialog(qtbot, window, NameDialog)
        assert (window.view, question.name.text()) == (None, offered)
        QTest.keyClicks(question.name, typed)
        click(question, "Continue")
        until(qtbot, lambda: workspace in window.view.workspaces)
        assert window.context.desk.analyst == offered + typed
        return window.view.workspaces[workspace]

    ben = Analyst(qtbot, sit_down(bens_copy, "tag", "", "Ben"))
    ben.run("team.second-opinions")
    assert window.view.context.desk.opinions(None, F0) == []
    ben.press("Space")  # he passes over her first tag
    ben.tag(str(repeats))
    ben.drag((30, 10), (70, 40))
    assert set(ben.tags()) == {(1, repeats)}
    ben.press("Space", "Ctrl+2")
    ben = Reviewer(qtbot, window)
    until(qtbot, lambda: ben.page.is_up_to_date)  # the queues are counted unasked
    ben.choose_queue("For you to confirm")
    assert ben.page.case.finding.hid == texture
    ben.press("X")

    results = sit_down(study.path, "results", "Ann", "")
    from_menu(window, "team.merge")
    choose_path(qtbot, window, bens_copy)
    preview = dialog(qtbot, window, MergeDialog)
    assert "From Ben: 2 tags and rejections, 2 reviewed frames" in preview.preview.toPlainText()
    assert study.analysts == ["Ann"]
    click(preview, "Merge")

    def cells():
        settle(qtbot, results.context)
        until(qtbot, lambda: results.is_up_to_date)
        tips = {spot.link: spot.tip for spot in spots_of(results.page.sections[2].figure.figure)}
        return [tips[Link("road", hid)].split("\n", 1)[1] for hid in (texture, repeats)]

    assert ["disputed" in cell.lower() for cell in cells()] == [True, False]
    agreement = study.table("agreement")
    press(window, "Ctrl+2")
    ann = Reviewer(qtbot, window)
    assert "No · after seeing a colleague's tag" in ann.details
    assert study.checklist[texture].criterion in ann.details
    ann.press("N")
    QTest.keyClicks(QApplication.focusWidget(), "a bare wall")
    ann.press("Return", "C", "Up")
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
    ann.press("C", "Down", "X")
    for page in (ann.space.agreement, ann.space.team, ann.page):
        ann.turn_to(page)
    assert ann.seen == {(F2, GLARE)} and study.table("rulings").empty
    ann.press("Shift+T")
    assert ann.seen == {(F1, GLARE), (F2, GLARE)} and ann.page.case.finding.frame == F1
    ann.press("Up")
    ann.click("Show all in this queue")
    assert ann.listed == [str(GLARE)] * 3 and (F0, GLARE) in ann.seen


def test_a_hidden_finding_leads_to_frames_tagged_but_not_reviewed(review, study, qtbot, window):
    study.desk("Ben").tag(None, F1, MIRROR)
    study.desk("Ann").tag(None, [F1, F2, F3], GLARE)
    study.desk("Ann").mark_reviewed(None, [F0, F3])
    ann = review(study)
    ann.choose_queue("For you to confirm")
    with qtbot.waitSignal(window.context.workspace_wanted, timeout=PATIENCE_MS) as wanted:
        ann.click("Give blind second opinions first")
    assert wanted.args[1].frames == [F1, F2]  # F2 too, or the list would betray Ben's tag
    assert ann.seen == set()


def test_each_ruling_takes_one_key_and_can_be_undone(review, study, qtbot, window):
    frames = [F0, F1, F2, F3]
    study.desk("Ann").tag(None, frames, GLARE, [Box(0, 0, 30, 30)], note="<b>sun</b>")
    study.desk("Ben").tag(None, frames, GLARE, [Box(25, 25, 30, 30)])
    tags = said(study)
    ann = review(study)
    ann.choose_queue("Regions apart")
    assert len({each.colour for each in ann.page.picture.regions.overlays("left")}) == 2
    assert "“<b>sun</b>”" in ann.details
    ann.press("2", "Shift+C", "X", "Shift+L")
    relabel = dialog(qtbot, window, EntryChooser)
    QTest.keyClicks(relabel.field, "444")
    ann.press("Return")
    ruled = ["confirmed", "too-small", "ruled-out", "ruled-out", "confirmed"]
    until(qtbot, lambda: list(statuses(study).values()) == ruled)
    ann.wait()
    assert statuses(study)[F3, 444] == "confirmed" and len(ann.listed) == 4
    ann.press("Ctrl+Z", "Ctrl+Z")
    assert ann.page.case.finding.frame == F2 and "undo" in ann.details
    ann.press("Up", "Del", "Up")
    assert ann.page.case.ruling.regions == (Box(25, 25, 30, 30),)
    assert len(study.table("rulings")) == 1 and said(study) == tags


def test_reject_stays_under_the_mouse_and_the_union_has_a_button(review, study):
    def place_of_reject():
        buttons = ann.space.findChildren(QPushButton)
        (reject,) = (each for each in buttons if each.text() == "Reject (X)")
        return reject.mapTo(ann.window, reject.rect().center())

    study.desk("Ann").tag(None, [F0, F1], GLARE, [Box(0, 0, 20, 20)])
    study.desk("Ben").tag(None, F0, GLARE, [Box(30, 30, 20, 20)])
    study.desk("Ben").mark_reviewed(None, [F1])
    ann = review(study)
    ann.choose_queue("Passed over")
    place = place_of_reject()
    ann.choose_queue("Regions apart")
    assert place_of_reject() == place
    ann.click("The union (C)")
    assert study.table("rulings")["frame"].tolist() == [F0]


def test_it_opens_on_the_first_queue_that_has_work(review, study):
    study.desk("Ben").tag(None, [F0, F1], GLARE)
    study.desk("Ann").mark_reviewed(None, [F0, F1, F2])
    ann = review(study)
    assert ann.page.chooser.current == "Passed over" and ann.page.case.finding.frame == F0
    ann.choose_queue("Disputes")
    assert ann.page.chooser.current == "Disputes" and ann.page.case is None
    assert ann.counts() == {"Passed over": 2, "For you to confirm": 2}
    ann.press("PgDown", "C", "C", "Ctrl+1")
    study.desk("Ben").tag(None, F2, MIRROR)
    study.desk("Ann").reject(None, F2, MIRROR)
    ann.context.announce_changes()
    ann.press("Ctrl+2")
    assert ann.page.chooser.current == "Disputes" and ann.page.case.finding.hid == MIRROR


def test_one_region_with_two_entries_is_shown_as_that(review, study, qtbot, window):
    for name, hid in (("Ann", 444), ("Ben", 449)):
        study.desk(name).tag(None, F0, hid, [Box(0, 0, 30, 30)])
        study.desk(name).mark_reviewed(None, [F0, F1])
    study.desk("Ann").tag(None, F1, GLARE)
    ann = review(study)
    assert ann.page.chooser.current == "Different entries"
    ann.choose_queue("Passed over")
    assert ann.page.case.finding.hids == (444, 449)
    assert "same region was also tagged" in ann.details.lower() and "Yes to 449" in ann.details
    ann.press("Shift+L")
    assert dialog(qtbot, window, EntryChooser).chosen == 449
    ann.press("Return")
    assert ann.page.case.finding.hids == (GLARE,) and "Passed over it" in ann.details


def test_a_relabel_goes_on_to_the_next_open_finding_and_shows_as_a_relabel(
    review, study, qtbot, window
):
    study.desk("Ann").tag(None, [F0, F1], GLARE, [Box(0, 0, 30, 30)])
    study.desk("Ben").tag(None, [F0, F1], MIRROR, [Box(0, 0, 30, 30)])
    study.desk("Ann").mark_reviewed(None, [F0, F1])
    ann = review(study)
    ann.choose_queue("Different entries")
    ann.press("Shift+L")
    assert dialog(qtbot, window, EntryChooser).chosen == MIRROR
    ann.press("Return")
    assert ann.page.case.finding[1::2] == (F1, GLARE)
    ann.press("D", "C")
    assert ann.page.case.finding[1::2] == (F1, GLARE)  # back to the one that was skipped
    ann.press("X", "C", "C")  # the last two find nothing to overwrite
    rows = ann.page.list.rows
    assert [rows.index(row, 0).data().split("\n")[1] for row in range(4)] == [
        f"Relabelled as {MIRROR} · {F0}",
        f"Relabelled from {GLARE} · {F0}",
        f"Rejected · {F1}",
        f"Accepted · {F1}",
    ]
    report = _report(study)
    assert f">relabelled as {MIRROR}<" in report and ">rejected<" in report


def test_regions_apart_are_named_beside_confirmed_until_someone_rules(review, study):
    study.desk("Ann").tag(None, F0, GLARE, [Box(0, 0, 30, 30)])
    study.desk("Ben").tag(None, F0, GLARE, [Box(40, 10, 30, 30)])
    words = "confirmed, but the analysts outlined different things"
    ann = review(study)
    assert words in ann.details and f"{F0} · {words}" in _report(study)
    assert ann.page.list.rows.index(0, 0).data().endswith("\nOutlined different things")
    tips = [each.tip for each in spots_of(draw(study, "coverage", width=900)) if each.link]
    assert tips[0].endswith("On 1 frame the analysts outlined different things")
    ann.press("1", "A")
    assert "confirmed: accepted" in ann.details
    assert words not in ann.details and words not in _report(study)


def test_every_queue_names_the_other_entry_and_the_report_has_no_codes(review, study):
    box = Box(0, 0, 40, 40)
    study.desk("Ann").tag(None, F0, GLARE, [box])
    study.desk("Ben").reject(None, F0, GLARE)
    study.desk("Ben").tag(None, F0, MIRROR, [box])
    study.desk("Ben").tag(None, F1, MIRROR, [Box(0, 0, 2, 2)])
    ann = review(study)
    for queue, other in (("Disputes", MIRROR), ("For you to confirm", GLARE)):
        ann.choose_queue(queue)
        title = study.checklist[other].title
        assert ann.page.list.rows.index(0, 0).data().endswith(f"Also {other}  {title}")
        assert f"The same region was also tagged\n{other}  {title}" in ann.details
    report = _report(study)
    assert ">too small<" in report and "· only one analyst" in report
    assert "too-small" not in report and "· single" not in report


def test_a_finding_is_seen_in_every_layer_and_no_look_rules(review, study, qtbot, window):
    study.desk("Ann").tag(None, [F0, F1], GLARE)
    study.desk("Ben").reject(None, [F0, F1], GLARE)
    ann = review(study)
    view, seen = ann.page.picture, []
    for key in "WERTYUQ":
        ann.press(key)
        until(qtbot, lambda: view.loaded is not None and not view.is_waiting)
        seen.append(view.mode)
    assert set(seen) == {each for each in view.modes if not each.shows_result}
    ann.press("E", ".", "Z", "H", "L", "D")
    until(qtbot, lambda: view.loaded is not None and not view.is_waiting)
    assert [each.view for each in view.canvases if each.isVisible()] == ["left", "right"]
    assert view.tone.exposure == 0.5 and view.loaded.layers.frame.id == F1
    ann.press("A", "Ctrl+T")
    tag = Analyst(qtbot, _built(qtbot, window, "tag"))
    tag.press("W")
    assert tag.space.view.mode.layers == ("right",) and view.mode.layers == ("left", "right")
    assert study.table("rulings").empty


def _built(qtbot, window, name):
    until(qtbot, lambda: name in window.view.workspaces)
    return window.view.workspaces[name]


def _report(study):
    parts = [*trust.left_out(study), *trust.doubts(study), *examples.gallery(study)]
    cells = (f">{cell}<" for part in parts for row in getattr(part, "rows", ()) for cell in row)
    return " ".join([*cells, *map(str, parts)])
