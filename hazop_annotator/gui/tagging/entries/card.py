"""All about the chosen entry: its criterion, what it looks like, and where it has been seen."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.checklist.everyday import everyday
from hazop_annotator.checklist.glossary import CASES, origin, terms_explained
from hazop_annotator.errors import counted, share
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import Scroller, panel
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.chips import Chip, Chips
from hazop_annotator.gui.tagging.entries.before_after import BeforeAfter
from hazop_annotator.gui.tagging.entries.diagram import Diagram
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer.thumbnails import ThumbnailRow
from hazop_annotator.gui.widgets import STRETCH, column, label, row, set_text, timer, tooltip
from hazop_annotator.study.tagging.examples import Example, examples

_SCOPES = {"region": "Outline the affected area.", "frame": "Tag the whole frame."}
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
        self.example = label(role="muted", wrap=True)
        self.diagram = Diagram(context)
        self.before_after = BeforeAfter(context)
        self.source = label(role="muted", wrap=True)
        self.state = label(wrap=True)
        self.note = label(role="muted", wrap=True)
        self.look_alikes = Chips(context, columns=2)
        self.look_alikes.clicked.connect(tagger.choose)
        self._like = label("Look-alikes", "section")
        self._tagged = label("Tagged examples", "section")
        self.examples = ThumbnailRow(context, "Examples")
        self.examples.clicked.connect(lambda number: browser.show(*self.examples.frames[number]))
        about = (self.title, self.criterion, self.example, self.diagram, self.before_after)
        in_study = (candidates, self.state, self._tagged, self.examples)
        more = (self._like, self.look_alikes, self.kind, self.source, self.note)
        self._scroller = Scroller(panel(column(*about, *in_study, *more, STRETCH, spacing=5)))
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tag = context.button("tag.add", "Tag ({tag.add})")
        absent = context.button("entry.absent", "Found none ({entry.absent})")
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

    def explain(self) -> None:
        """The entry's terms, how to tag it under the study's size rule, and its kind of case."""
        if not isinstance(entry := self._shown, Entry):
            return
        lines = [*terms_explained(entry), _SCOPES.get(entry.scope, "")]
        if least := self._context.study.settings.min_area:
            lines.append(f"Large, and so counted, means at least {share(least)} of the image.")
        if entry.test_case in CASES:
            lines.append("{}: {}.".format(*CASES[entry.test_case]))
        self.kind.setText(" ".join(filter(None, lines)))

    def look_up_examples(self) -> None:
        if (hid := self._tagger.hid) is not None:
            desk, dataset = self._context.desk, self._browser.dataset
            job = partial(examples, desk, hid, dataset, self.examples.MOST)
            self._context.in_background(job, self._show_examples, key=self)

    def _show_examples(self, found: Sequence[Example]) -> None:
        self.examples.show_frames(found)
        for widget in (self._tagged, self.examples):
            widget.setVisible(bool(found))

    def _show_entry(self) -> None:
        tagger, checklist = self._tagger, self._tagger.checklist
        entry = None if tagger.hid is None else checklist[tagger.hid]
        if (entry or checklist) is self._shown:
            return
        self._shown = entry or checklist
        self.title.setText(tagger.title_of(entry.hid) if entry else checklist.name)
        self.note.setText(checklist.note)
        self.note.setVisible(entry is None)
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
            self.explain()
            self.source.setToolTip(tooltip(f"{origin(entry)}\n{checklist.note}".strip()))
            self.source.setText(f"Source: {checklist.sources.get(entry.source, entry.source)}")
            self.source.setVisible(bool(entry.source))
        self._show_looks(entry)
        self._scroller.verticalScrollBar().setValue(0)
        self._show_examples(())
        self._resting.start()
        self._show_state()

    def _show_looks(self, entry: Entry | None) -> None:
        known = everyday(self._tagger.checklist.task, entry) if entry else None
        self.example.setText(f"Example: {known.example}" if known and known.example else "")
        self.example.setVisible(bool(self.example.text()))
        self.diagram.show_file(known.diagram if known else None)
        self.before_after.show_entry(entry)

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
