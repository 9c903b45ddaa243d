"""The best candidates in the entry's card, and the bar above the one in view."""

from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from hazop_annotator.errors import counted
from hazop_annotator.gui.candidates.suggester import Suggester
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.example_row import FrameRow
from hazop_annotator.gui.tagging.painted import Line
from hazop_annotator.gui.viewer import Failure
from hazop_annotator.gui.widgets import STRETCH, column, label, row, tool_button, tooltip
from hazop_annotator.study.tagging.examples import Example

_DECISIONS = {
    "candidate.accept": "Accept (Enter)",
    "candidate.adjust": "Adjust (Shift+Enter)",
    "candidate.dismiss": "Dismiss (Del)",
}


class CandidatesPanel(QWidget):
    def __init__(self, suggester: Suggester) -> None:
        super().__init__()
        self._suggester = suggester
        context = suggester.context
        self.advice = label(role="muted", wrap=True)
        self.pictures = FrameRow(context, "Candidates")
        self._first = 0  # the place of the first picture
        self.pictures.clicked.connect(lambda number: suggester.go(self._first + number))
        self._heading = QWidget()
        self._heading.setLayout(
            row(
                label("Candidates", "section"),
                STRETCH,
                tool_button(context.action("candidate.everywhere")),
                _button(context, "candidate.next", "Next (F3)"),
                spacing=2,
            )
        )
        self.setLayout(column(self._heading, self.pictures, self.advice, spacing=2))
        suggester.changed.connect(self._show)
        suggester.scanner.progressed.connect(self._show)
        self._show()

    def _show(self) -> None:
        suggester = self._suggester
        cue, candidates = suggester.cue, suggester.candidates or []
        self._first = suggester.place - suggester.place % self.pictures.MOST
        shown = candidates[self._first :][: self.pictures.MOST]
        chosen = suggester.place - self._first if suggester.current else None
        self.pictures.show_frames([Example(*each[:2]) for each in shown], chosen)
        # Its room is kept while the ranking is read, so that the card does not jump.
        self.pictures.setVisible(bool(shown or (cue and suggester.candidates is None)))
        self._heading.setVisible(cue is not None)
        self._heading.setToolTip(tooltip(f"The cue looks for {cue.looks_for}." if cue else ""))
        self.advice.setText(self._advice())
        self.advice.setVisible(bool(self.advice.text()))
        self.setHidden(suggester.tagger.hid is None or suggester.tagger.browser.is_synthetic)

    def _advice(self) -> str:
        suggester, scanner = self._suggester, self._suggester.scanner
        done, total = scanner.count
        if suggester.cue is None:
            return "This entry has no cue, so there are no candidates."
        if total:
            return f"Still measuring: {done:,} of {counted(total, 'frame')}."
        if suggester.candidates is None or any(each.is_clear for each in suggester.candidates):
            return ""
        if suggester.candidates:
            return "The cue finds only faint evidence."
        if scanner.is_busy:
            return "Measuring…"
        if not scanner.is_on:
            return "None yet. Turn on Dataset > Measure cues in the background."
        needs = " It needs ground truth." * suggester.cue.needs_truth
        return f"None. The cue looks for {suggester.cue.looks_for}.{needs}"


class CandidateBar(QFrame):
    def __init__(self, suggester: Suggester) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._suggester = suggester
        context = suggester.context
        self.line = Line(context)
        buttons = [_button(context, *each) for each in _DECISIONS.items()]
        line = row(self.line, *buttons, tool_button(context.action("candidate.leave")), spacing=2)
        line.setContentsMargins(10, 1, 4, 1)
        self.setLayout(line)
        self.hide()
        suggester.changed.connect(self._describe)

    def _describe(self) -> None:
        suggester = self._suggester
        self.setVisible(suggester.is_active)
        proposal = suggester.proposal
        if suggester.current is None:
            title = "Tagged" if suggester.tagger.tag else "Not a candidate"
            more = "F3 goes to the next candidate"
        else:
            title = f"Candidate {suggester.place + 1} of {len(suggester.candidates or ())}"
            if isinstance(proposal, Failure):
                more = "its files cannot be read"
            elif proposal is None:
                more = "finding its region…"
            else:
                more = counted(len(proposal), "region") if proposal else "the whole frame"
            more += "" if suggester.current.is_clear else ", faint evidence"
        self.line.say((title, "text"), (more, "muted"))


def _button(context: Context, command: str, text: str) -> QToolButton:
    context.action(command).setIconText(text)
    return tool_button(context.action(command), with_text=True)
