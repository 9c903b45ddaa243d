"""Choosing the entry that a finding really shows."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hazop_annotator.checklist import Checklist
from hazop_annotator.checklist.search import search
from hazop_annotator.gui.chooser import Chooser, Option
from hazop_annotator.gui.widgets import label
from hazop_annotator.study.review.cases import Finding


class RelabelDialog(Chooser):
    def __init__(
        self, parent: QWidget, checklist: Checklist, finding: Finding, then: Callable[[int], object]
    ) -> None:
        akin = checklist[finding.hid].see_also if finding.hid in checklist else ()
        likely = [checklist[hid] for hid in (*finding.hids, *akin) if hid in checklist]

        def options(text: str) -> list[Option]:
            everything = dict.fromkeys([*likely, *checklist])
            found = search(checklist, text) if text.strip() else everything
            others = (entry for entry in found if entry.hid != finding.hid)
            return [Option(f"{entry.hid}  {entry.title}", entry.hid) for entry in others]

        def describe() -> None:
            criterion.setText("" if self.chosen is None else checklist[self.chosen].criterion)

        super().__init__(parent, "Relabel", "Relabel", options, then)
        self.resize(540, 460)
        self.field.setPlaceholderText("Search by HID or words")
        criterion = label(role="muted", wrap=True)
        criterion.setMinimumHeight(3 * self.fontMetrics().height())
        heading = label(f"Which entry does this show, in place of {finding.hid}?", "heading")
        self.body.insertWidget(0, heading)
        self.body.insertWidget(self.body.indexOf(self.list) + 1, criterion)
        self.list.currentItemChanged.connect(describe)
        describe()
