"""Where the analyst was in a study, and how they had laid the workspace out."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter

from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.frames.pages import Pages
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.tags.editor import Editor
from hazop_annotator.study import Study
from hazop_annotator.study.tagging.number_keys import NumberKeys


@dataclass
class Memory:
    study: Study
    browser: Browser
    tagger: Tagger
    editor: Editor
    pages: Pages
    splitters: Mapping[str, QSplitter]

    def save(self) -> None:
        settings, keys = preferences(), self.tagger.keys
        for name, splitter in self.splitters.items():
            settings.setValue(f"tagging/{name}", splitter.saveState())
        settings.setValue("tagging/tool", self.editor.tool_name)
        settings.setValue("tagging/strip", self.pages.shows_strip)
        settings.beginGroup(self._group())
        settings.setValue("dataset", self.browser.dataset)
        settings.setValue("frame", self.browser.frame or "")
        settings.setValue("keys", " ".join("-" if hid is None else str(hid) for hid in keys.hids))
        settings.setValue("pinned", " ".join(map(str, sorted(keys.pinned))))

    def restore(self) -> None:
        settings = preferences()
        for name, splitter in self.splitters.items():
            if isinstance(state := settings.value(f"tagging/{name}"), QByteArray):
                splitter.restoreState(state)
        if (tool := str(settings.value("tagging/tool"))) in self.editor.tools:
            self.editor.choose_tool(tool)
        if not settings.value("tagging/strip", True, bool):
            self.pages.toggle_strip()
        settings.beginGroup(self._group())
        pinned = (hid for hid in _numbers(settings, "pinned") if hid is not None)
        self.tagger.keys = NumberKeys(_numbers(settings, "keys"), pinned)
        dataset = str(settings.value("dataset", ""))
        names = [each.name for each in self.study.all_datasets]
        if dataset in names:
            self.browser.open(dataset, str(settings.value("frame", "")))
        elif names:  # now, so that its first frame is decoded while the rest is being built
            self.browser.open(names[0])

    def _group(self) -> str:
        whose = f"{self.study.path}\n{self.tagger.analyst}"
        return f"tagging/{hashlib.sha256(whose.encode(errors='replace')).hexdigest()[:16]}"


def _numbers(settings: QSettings, name: str) -> list[int | None]:
    words = str(settings.value(name, "")).split()
    return [int(word) if word.isdecimal() else None for word in words]
