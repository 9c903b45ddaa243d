import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from hazop_annotator.gui import parts
from hazop_annotator.gui.keys.rebinding import KeysDialog
from hazop_annotator.gui.keys.sheet import ShortcutSheet
from hazop_annotator.gui.preferences import chosen_keys
from hazop_annotator.regions import Box
from tests.gui.driving import click, dialog, press, until
from tests.gui.reviewing import Reviewer
from tests.gui.tagging.conftest import Analyst
from tests.teamwork import F0, F1, GLARE

LOOKING = ("mode.", "view.", "tone.", "algorithm.", "sequence.", "select.", "tool.", "brush.")
ALSO_LOOKING = (
    "sweep.regions",
    "sweep.more",
    "sweep.back",
    "next",
    "previous",
    "first",
    "last",
    "play",
    "search",
    "missing",
    "find",
    "work",
)
PREPARING = ("tag.note", "review.reason", "review.show", "blind.tags")  # neither looks nor decides


def go_to(qtbot, window, name):
    window.view.show_workspace(name)
    until(qtbot, lambda: name in window.view.workspaces)


@pytest.fixture
def disputed(study):
    study.desk("Ann").tag(None, [F0, F1], GLARE, [Box(5, 20, 30, 25)])
    study.desk("Ben").reject(None, [F0, F1], GLARE)
    return study


def test_no_key_that_looks_in_one_workspace_decides_in_another(qtbot, window, show, disputed):
    show(disputed, "tag")
    looks, may_decide = {}, {}
    for name in parts.WORKSPACES:
        go_to(qtbot, window, name)
        for command in window.action_table.active():
            is_look = command.id.startswith(LOOKING) or command.id.endswith(ALSO_LOOKING)
            for key in command.keys if command.id not in PREPARING else ():
                (looks if is_look else may_decide)[QKeySequence(key).toString()] = command.id
    assert {"A", "R", "W"} <= looks.keys() and {"C", "X", "Del"} <= may_decide.keys()
    assert {key: (looks[key], may_decide[key]) for key in looks.keys() & may_decide.keys()} == {}

    before = [disputed.table(name).to_csv() for name in ("tags", "rulings")]
    go_to(qtbot, window, "review")
    ann = Reviewer(qtbot, window)
    assert ann.page.case is not None
    press(window, *(key for key in looks if not key.startswith("Ctrl")))
    assert [disputed.table(name).to_csv() for name in ("tags", "rulings")] == before


def rebind(qtbot, window, words, key):
    """Returns what the dialog said of the key."""
    press(window, "F1")
    sheet = dialog(qtbot, window, ShortcutSheet)
    click(sheet, "Change keys…")
    keys = dialog(qtbot, window, KeysDialog)
    QTest.keyClicks(keys.field, words)
    place = keys.list.visualItemRect(keys.list.topLevelItem(0)).center()
    QTest.mouseClick(keys.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    QTest.keySequence(keys.key, QKeySequence(key))
    until(qtbot, lambda: "Looking up" not in keys.remark.text())
    remark = keys.remark.text()
    click(keys, "Use this key")
    click(keys, "Close")
    assert key in {each.text() for each in sheet.findChildren(QLabel)}
    click(sheet, "Close")
    return remark


def test_a_key_is_rebound_with_its_conflict_named_and_is_kept_and_shown(
    qtbot, window, show, disputed
):
    assert "Open a study" in rebind(qtbot, window, "open a study", "F6")
    show(disputed, "review")  # no other workspace has been opened
    ann = Reviewer(qtbot, window)
    assert "another workspace P means “Draw: Polygon”" in rebind(qtbot, window, "withdraw", "P")
    assert "taken from “View: Hide the regions”" in rebind(qtbot, window, "say no", "H")
    assert "taken from “Draw: Box”" in rebind(qtbot, window, "next finding", "B")
    assert "Reject (H)" in {each.text() for each in ann.page.findChildren(QAbstractButton)}
    ann.press("X", "B", "H")
    assert disputed.table("rulings")["frame"].tolist() == [F1]

    ann = Analyst(qtbot, show(disputed, "tag"))
    ann.press("D", "B", "H")
    assert ann.where[1] == F1 and ann.space.regions.is_hidden
    assert rebind(qtbot, window, "search the checklist", "F7") == "F7 is free."
    assert ann.space.panel.field.placeholderText() == "What do you see? (F7)"
    ann.run("keys")
    click(dialog(qtbot, window, KeysDialog), "Usual keys for all commands")
    assert not chosen_keys() and ann.space.panel.field.placeholderText().endswith("(/)")


def test_the_buttons_of_tag_show_the_keys_that_were_chosen(window, show, study):
    show(study, "tag")
    chosen = {"tag.add": "F7", "entry.absent": "F8", "candidate.next": "F9", "tag.delete": "F10"}
    for command, key in chosen.items():
        window.view.context.actions.rebind(command, [key])
    shown = {each.text() for each in window.findChildren(QAbstractButton)}
    assert {"Tag (F7)", "Accept (F7)", "Found none (F8)", "Next (F9)", "Dismiss (F10)"} <= shown


def test_the_sheet_fits_a_small_screen(qtbot, window, show, study):
    show(study, "tag")
    press(window, "F1")
    sheet = dialog(qtbot, window, ShortcutSheet)
    QApplication.processEvents()
    view = sheet.scroller.viewport()
    assert sheet.width() <= 1366 and sheet.scroller.widget().width() <= view.width()
    labels = sheet.scroller.findChildren(QLabel)
    assert "1 to 9" in {each.text() for each in labels}
    for each in labels:
        assert each.width() >= each.minimumSizeHint().width()
        assert each.height() >= each.heightForWidth(each.width())
