from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QMessageBox

from hazop_annotator.checklist.draft_files import read_draft
from hazop_annotator.checklist.journal import Journal, drafts
from hazop_annotator.checklist.search import search
from hazop_annotator.gui.checklist import row_card
from hazop_annotator.gui.checklist.difference import DifferenceDialog
from hazop_annotator.gui.checklist.editor import Editor
from hazop_annotator.gui.checklist.extension import ChecklistChanges
from hazop_annotator.gui.chooser import Chooser
from hazop_annotator.gui.context import FrameList
from hazop_annotator.study.checklist import revise
from tests.gui.driving import choose_path, click, dialog, press, settle, until
from tests.teamwork import F0, F1, F2, F3, said


def open_editor(window):
    window.action_table.action("checklist.edit").trigger()
    return window.findChild(Editor)


def type_text(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def go_to(editor, hid):
    press(editor, "/")
    type_text(str(hid))
    press(editor, "Return")
    editor.page.table.go_to(hid)


def test_twenty_generic_rows_are_specialised_used_and_revised(
    qtbot, window, generic_list, study, tmp_path
):
    editor = open_editor(window)
    press(editor, "Ctrl+I")
    choose_path(qtbot, editor, generic_list)
    until(qtbot, lambda: editor.page)
    page = editor.page
    for hid in range(20):
        assert page.table.hid == hid
        if hid in (13, 15):
            press(editor, "1")
        elif hid > 5 and hid not in (12, 14):
            press(editor, "N")
        else:
            press(editor, "T")
            type_text(f"Entry {hid}")
            press(editor, "Return")
            type_text(f"Run n/d {hid}.")  # in a field the editor's keys are letters
            press(editor, "Return")
    press(editor, "R", "Ctrl+Z")
    assert [each.text() for each in page.funnel.counts] == ["1,470", "20", "10", "8", "8"]
    assert Journal(drafts()[0]).draft == page.draft
    assert page.draft.merged == {13: 12, 15: 14}

    press(editor, "Ctrl+N")
    click(dialog(qtbot, editor, QMessageBox), "Go on")
    choose_path(qtbot, editor, tmp_path / "own.hazop")
    until(qtbot, lambda: window.view and window.view.workspaces)
    context = window.view.context
    context.act(lambda: context.study.add(study.dataset().folder, "road"))
    assert context.study.checklist[5].criterion == "Run n/d 5."
    for frame, hid in ((F0, 1), (F0, 2), (F1, 2), (F1, 3), (F2, 4), (F3, 4)):
        context.show_frames(FrameList("road", [frame], "", hid))
        press(window, "Return")
    assert len(said(context.study)) == 6

    open_editor(window)
    go_to(editor, 2)
    press(editor, "D")
    QTest.keyClicks(dialog(qtbot, editor, Chooser).field, "1\r")
    go_to(editor, 3)
    press(editor, "N")
    go_to(editor, 4)
    press(editor, "Return")
    type_text(" More.")
    press(editor, "Ctrl+U")
    click(dialog(qtbot, editor, QMessageBox), "Go on")
    difference = dialog(qtbot, editor, DifferenceDialog)
    assert difference.summary.text().splitlines() == [
        "1 entry merged: 2 tags follow.",
        "1 entry removed: 1 tag kept, but not counted.",
        "1 entry reworded: 2 tags flagged for another look.",
    ]
    click(difference, "Take this checklist")
    revisions, tagging = context.extension(ChecklistChanges), window.view.workspaces["tag"]
    until(qtbot, lambda: revisions.waiting and 2 not in tagging.panel.entries.hids)
    kept = {(F0, 1), (F1, 1), (F1, 3), (F2, 4), (F3, 4)}
    assert {(frame, hid) for frame, _, hid, _ in said(context.study)} == kept

    press(window, "Ctrl+L")
    assert (tagging.browser.frame, tagging.tagger.hid) == (F2, 4)
    press(window, "Ctrl+Return", "Ctrl+Return")
    assert revise.reworded_tags(context.desk) == []
    assert {(frame, hid) for frame, _, hid, _ in said(context.study)} == kept
    settle(qtbot, context)


def test_typing_is_kept_on_closing_and_the_draft_is_saved(qtbot, window, tmp_path):
    editor = open_editor(window)
    click(editor, "Start from the list in use")
    until(qtbot, lambda: editor.page)
    press(editor, "Shift+Down", "N", "Return")
    hid = editor.page.table.hid
    type_text(" Really.")
    press(editor, "Ctrl+W")
    again = Editor(window, lambda: None, lambda: window.theme)
    again.show()
    until(qtbot, lambda: again.page)
    assert again.page.draft.rows[hid].entry.criterion.endswith(" Really.")
    press(again, "Ctrl+S")
    choose_path(qtbot, again, tmp_path / "mine.yaml")
    until(qtbot, (tmp_path / "mine.yaml").exists)
    assert read_draft(tmp_path / "mine.yaml").funnel == (117, 117, 115, 115, 115)


def test_every_open_view_follows_another_checklist(qtbot, window, show, study, tmp_path):
    study.desk("Ann").tag(None, F0, 5)
    study.desk("Ben").reject(None, F0, 5)
    tagging = show(study, "tag")
    context = window.view.context
    context.show_frames(FrameList("road", [F0], "", 5))
    for name in ("review", "results"):
        context.show_workspace(name)
        until(qtbot, lambda name=name: name in window.view.workspaces)
    results = window.view.workspaces["results"]
    results.show_page("Matrix")
    (tmp_path / "official.csv").write_text("hid,location,title,criterion\n0,Sky,Dark,It is dark.\n")
    context.action("checklist.take").trigger()
    choose_path(qtbot, window, tmp_path / "official.csv")
    click(dialog(qtbot, window, DifferenceDialog), "Take this checklist")
    until(qtbot, lambda: any(box.findText("Sky") > 0 for box in results.findChildren(QComboBox)))
    for name in ("results", "review", "tag"):
        context.show_workspace(name)
        settle(qtbot, context)
        window.grab()
    assert (tagging.panel.entries.hids, tagging.tagger.tags) == ([0], [])
    assert context.study.checklist[0].cue == study.checklist[0].cue != ""
    press(window, "Ctrl+Z")
    until(qtbot, lambda: len(tagging.panel.entries.hids) == 117)
    assert len(tagging.tagger.tags) == 1
    settle(qtbot, context)


def test_an_author_adds_words_and_an_example(qtbot, window, tmp_path, monkeypatch):
    monkeypatch.setattr(row_card, "_PAUSE_MS", 1)
    (tmp_path / "farm.csv").write_text("hid,title,test_case\n1,Herd,border case\n2,Mud,\n")
    editor = open_editor(window)
    press(editor, "Ctrl+I")
    choose_path(qtbot, editor, tmp_path / "farm.csv")
    until(qtbot, lambda: editor.page)
    card = editor.page.card
    assert "Border case" in [each.currentText() for each in card.findChildren(QComboBox)]
    press(editor, "T")
    QTest.mouseClick(card.words, Qt.MouseButton.LeftButton)
    type_text("cows, stray sheep")
    press(editor, "Tab")
    type_text("Cows cross the lane.")
    until(qtbot, lambda: editor.page.draft.rows[1].entry.example)
    stored = Journal(drafts()[0]).draft.checklist()
    assert stored[1].example == "Cows cross the lane."
    assert search(stored, "sheep") == [stored[1]]


def test_the_words_of_a_merged_entry_find_its_successor(qtbot, window, show, study):
    drops, dirt = 938, 916
    tagging = show(study, "tag")
    draft = revise.draft_of(study)
    for edit in (
        lambda: draft.worded(drops, words="zzyzx"),
        lambda: draft.as_duplicates([drops], dirt),
    ):
        draft.rows |= {row.hid: row for row in edit()}
    queries = ("zzyzx", "938", "Drops on the glass", "raindrops on the windshield")
    assert [search(study.checklist, each)[0].hid for each in queries[1:]] == [drops] * 3
    revise.revise_checklist(study, draft)
    window.view.context.announce_changes()
    until(qtbot, lambda: drops not in tagging.panel.entries.hids)
    for query in queries:
        press(window, "/", "Ctrl+A")
        type_text(query)
        assert tagging.panel.entries.hids[0] == dirt
        press(window, "Esc")
