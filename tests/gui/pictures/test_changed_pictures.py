import pytest

from hazop_annotator.gui.pictures import extension
from hazop_annotator.gui.pictures.extension import ChangesDialog
from tests.gui.driving import click, dialog, press, settle, until
from tests.picture_changes import delete_and_renumber, replace_view
from tests.teamwork import F0, F1, F2, GLARE, statuses


@pytest.fixture(autouse=True)
def early_look(monkeypatch):
    monkeypatch.setattr(extension, "_LOOK_AFTER_MS", 20)


def test_a_tag_is_of_the_picture_on_screen_and_is_kept_after_a_look(
    qtbot, window, show, study, tmp_path
):
    workspace = show(study, "tag")
    until(qtbot, lambda: workspace.view.loaded is not None)
    shown = workspace.view.loaded
    replace_view(tmp_path / "road", 0)
    workspace.tagger.choose(GLARE)
    press(window, "Return")
    keep = workspace.context.action("pictures.keep")
    until(qtbot, keep.isEnabled)
    assert statuses(study) == {(F0, GLARE): "image-changed"}
    assert workspace.view.loaded.stamp != shown.stamp
    press(window, "Ctrl+Shift+K")
    settle(qtbot, workspace.context)
    assert statuses(study) == {(F0, GLARE): "single"}


def test_the_notice_leads_to_moving_and_undo_takes_it_back(qtbot, window, show, study, tmp_path):
    study.desk("Bob").tag(None, F2, GLARE)
    delete_and_renumber(tmp_path / "road", 0)
    study.refresh()
    context = show(study, "tag").context
    until(qtbot, context.action("pictures.keep").isEnabled)
    click(window, "Move or keep…")
    click(dialog(qtbot, window, ChangesDialog), "Move the tags")
    settle(qtbot, context)
    assert statuses(study) == {(F1, GLARE): "single"}
    press(window, "Ctrl+Z")
    until(qtbot, lambda: statuses(study) == {(F2, GLARE): "image-changed"})
