"""The best candidates in the entry's card, and the bar above the one in view."""

from PySide6.QtWidgets import QFrame, QWidget

from hazop_annotator.errors import counted
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.candidates.extension import Scanner
from hazop_annotator.gui.tagging.candidates.suggester import Suggester
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer import Failure
from hazop_annotator.gui.viewer.text_line import Line
from hazop_annotator.gui.viewer.thumbnails import ThumbnailRow
from hazop_annotator.gui.widgets import STRETCH, column, label, row, tooltip

_DECISIONS = {
    "candidate.accept": "Accept (Enter)",
    "candidate.adjust": "Adjust (Shift+Enter)",
    "candidate.dismiss": "Dismiss (Del)",
}


class CandidatesPanel(QWidget):
    def __init__(self, context: Context, browser: Browser, suggester: Suggester) -> None:
        super().__init__()
        self._current, self._browser, self._suggester = context.current, browser, suggester
        self._scanner = context.extension(Scanner)
        self.advice = label(role="muted", wrap=True)
        self.pictures = ThumbnailRow(context, "Candidates", are_guesses=True)
        self._first = 0  # the place of the first picture
        self.pictures.clicked.connect(lambda number: suggester.go(self._first + number))
        everywhere = context.button("candidate.everywhere")
        buttons = (everywhere, context.button("candidate.next", "Next (F3)"))
        self._heading = panel(row(label("Candidates", "section"), STRETCH, *buttons, spacing=2))
        self.setLayout(column(self._heading, self.pictures, self.advice, spacing=2))
        suggester.changed.connect(self._show)
        self._scanner.progressed.connect(self._show)
        self._show()

    def _show(self) -> None:
        suggester = self._suggester
        cue, candidates = suggester.cue, suggester.candidates or []
        self._first = suggester.place - suggester.place % self.pictures.MOST
        shown = candidates[self._first :][: self.pictures.MOST]
        chosen = suggester.place - self._first if suggester.current else None
        self.pictures.show_frames([(each.dataset, each.frame) for each in shown], chosen)
        # Its room is kept while the ranking is read, so that the card does not jump.
        self.pictures.setVisible(bool(shown or (cue and suggester.candidates is None)))
        self._heading.setVisible(cue is not None)
        self._heading.setToolTip(tooltip(f"The cue looks for {cue.looks_for}." if cue else ""))
        self.advice.setText(self._advice())
        self.advice.setVisible(bool(self.advice.text()))
        self.setHidden(self._current.hid is None or self._browser.is_synthetic)

    def _advice(self) -> str:
        suggester, scanner = self._suggester, self._scanner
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
        needs = " It needs ground truth." if suggester.cue.needs_truth else ""
        return f"None. The cue looks for {suggester.cue.looks_for}.{needs}"


class CandidateBar(QFrame):
    def __init__(self, context: Context, tagger: Tagger, suggester: Suggester) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._tagger, self._suggester = tagger, suggester
        self.line = Line(context)
        buttons = [context.button(*each) for each in _DECISIONS.items()]
        leave = context.button("candidate.leave")
        self.setLayout(row(self.line, *buttons, leave, spacing=2, margin=(10, 1, 4, 1)))
        self.hide()
        suggester.changed.connect(self._describe)

    def _describe(self) -> None:
        suggester = self._suggester
        self.setVisible(suggester.is_active)
        proposal = suggester.proposal
        if suggester.current is None:
            title = "Tagged" if self._tagger.tag else "Not a candidate"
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
