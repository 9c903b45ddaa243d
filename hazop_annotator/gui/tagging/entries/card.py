"""All about the chosen entry: its criterion, source, look-alikes and examples."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.errors import counted
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import Scroller, panel
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.chips import Chip, Chips
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer.thumbnails import ThumbnailRow
from hazop_annotator.gui.widgets import STRETCH, column, label, row, set_text, timer, tooltip
from hazop_annotator.study.tagging.examples import Example, examples

_SCOPES = {"region": "Outline the affected area.", "frame": "Tag the whole frame."}
_CASES = {"bad": "Border case", "ugly": "Negative case"}
_REST_MS = 150  # after the last change, before the examples are looked up again


class EntryCard(QWidget):
    def __init__(
        self, context: Context, browser: Browser, tagger: Tagger, candidates: QWidget
    ) -> None:
        super().__init__()
        self._context, self._browser, self._tagger = context, browser, tagger
        self.title = label(role="heading", wrap=True)
        self.kind = label(role="muted", wrap=True)
        self.criterion = label(wrap=True)
        self.source = label(role="muted", wrap=True)
        self.state = label(wrap=True)
        self.note = label(role="muted", wrap=True)
        self.look_alikes = Chips(context, columns=2)
        self.look_alikes.clicked.connect(tagger.choose)
        self._like = label("Look-alikes", "section")
        self.examples = ThumbnailRow(context, "Examples")
        self.examples.clicked.connect(lambda number: browser.show(*self.examples.frames[number]))
        about = (self.title, self.criterion, self.kind, self.source, candidates)
        in_study = (self.state, self.examples, self._like, self.look_alikes, self.note)
        self._scroller = Scroller(panel(column(*about, *in_study, STRETCH, spacing=5)))
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tag = context.button("tag.add", "Tag (Enter)")
        absent = context.button("entry.absent", "Found none (X)")
        self.setLayout(column(self._scroller, row(tag, STRETCH, absent), spacing=4, margin=8))
        self._shown: Entry | Checklist | None = None
        self._resting = timer(self, _REST_MS, self.look_up_examples)
        tagger.changed.connect(self._show_entry)
        browser.marked.connect(self._show_state)
        browser.listed.connect(self._show_state)
        self._show_entry()

    def look_again(self) -> None:
        """Tags have come, gone or come into sight."""
        self._resting.start()

    def look_up_examples(self) -> None:
        if (hid := self._tagger.hid) is not None:
            desk, dataset = self._context.desk, self._browser.dataset
            job = partial(examples, desk, hid, dataset, self.examples.MOST)
            self._context.in_background(job, self._show_examples, key=self)

    def _show_examples(self, found: Sequence[Example]) -> None:
        self.examples.show_frames(found)
        self.examples.setVisible(bool(found))

    def _show_entry(self) -> None:
        tagger, checklist = self._tagger, self._tagger.checklist
        entry = None if tagger.hid is None else checklist[tagger.hid]
        if (entry or checklist) is self._shown:
            return
        self._shown = entry or checklist
        self.title.setText(tagger.title_of(entry.hid) if entry else checklist.name)
        self.note.setText(checklist.note)
        self.note.setVisible(entry is None)
        self.source.setToolTip(tooltip(checklist.note))
        self.criterion.setText(
            entry.criterion if entry else "Choose an entry to read its criterion."
        )
        similar = [checklist[hid] for hid in (entry.see_also if entry else ()) if hid in checklist]
        self.look_alikes.show_chips([self._chip(each) for each in similar])
        for widget in (self._like, self.look_alikes):
            widget.setVisible(bool(similar))
        for widget in (self.kind, self.source, self.state):
            widget.setVisible(entry is not None)
        if entry is not None:
            kind = (entry.location, entry.parameter, entry.guide_word, _CASES.get(entry.test_case))
            self.kind.setText(f"{' · '.join(filter(None, kind))}. {_SCOPES.get(entry.scope, '')}")
            self.source.setText(f"Source: {checklist.sources.get(entry.source, entry.source)}")
            self.source.setVisible(bool(entry.source))
        self._scroller.verticalScrollBar().setValue(0)
        self._show_examples(())
        self._resting.start()
        self._show_state()

    def _chip(self, entry: Entry) -> Chip:
        tip = f"{self._tagger.title_of(entry.hid)}\n{entry.criterion}"
        return Chip(entry.hid, entry.title, self._tagger.colour_of(entry.hid), tip)

    def _show_state(self) -> None:
        overview, hid = self._browser.overview, self._tagger.hid
        found = overview.found[hid] if overview and hid is not None else 0
        if overview is None or hid is None or self._browser.is_synthetic:
            text = ""
        elif found:
            text = f"Tagged on {counted(found, 'frame')} of this dataset"
        elif hid in overview.searched:
            text = "You searched this dataset and found none"
        else:
            text = "Still to look for in this dataset"
        set_text(self.state, text, "good" if text and found else "")
