"""Where the analyst was in a study, and how they had laid the workspace out."""

import hashlib
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter

from hazop_annotator.gui.preferences import preferences
from hazop_annotator.study.tagging.recent_entries import Recents

if TYPE_CHECKING:
    from hazop_annotator.gui.tagging.workspace import TagWorkspace


def save(workspace: "TagWorkspace") -> None:
    settings, browser, recents = preferences(), workspace.browser, workspace.tagger.recents
    for name, splitter in _splitters(workspace).items():
        settings.setValue(name, splitter.saveState())
    settings.setValue("tagging/tool", workspace.tool_name)
    settings.setValue("tagging/strip", workspace.shows_strip)
    settings.beginGroup(_group(workspace))
    settings.setValue("dataset", browser.dataset)
    settings.setValue("frame", browser.frame or "")
    settings.setValue("keys", " ".join(map(str, recents.on_keys)))
    settings.setValue("ages", " ".join(map(str, recents.by_age)))


def restore(workspace: "TagWorkspace") -> None:
    settings, tagger = preferences(), workspace.tagger
    for name, splitter in _splitters(workspace).items():
        if isinstance(state := settings.value(name), QByteArray):
            splitter.restoreState(state)
    if (tool := str(settings.value("tagging/tool"))) in workspace.tools:
        workspace.choose_tool(tool)
    workspace.shows_strip = bool(settings.value("tagging/strip", True, bool))
    settings.beginGroup(_group(workspace))
    tagger.recents = Recents(_numbers(settings, "keys"), _numbers(settings, "ages"))
    dataset = str(settings.value("dataset", ""))
    names = [each.name for each in workspace.context.study.all_datasets]
    if dataset in names:
        workspace.browser.open(dataset, str(settings.value("frame", "")))
    elif names:  # now, so that its first frame is decoded while the rest is being built
        workspace.browser.open(names[0])


def _group(workspace: "TagWorkspace") -> str:
    whose = f"{workspace.context.study.path}\n{workspace.tagger.analyst}"
    return f"tagging/{hashlib.sha256(whose.encode(errors='replace')).hexdigest()[:16]}"


def _splitters(workspace: "TagWorkspace") -> dict[str, QSplitter]:
    return {"tagging/columns": workspace.splitter, "tagging/panel": workspace.panel.splitter}


def _numbers(settings: QSettings, name: str) -> list[int]:
    return [int(word) for word in str(settings.value(name, "")).split() if word.isdecimal()]
