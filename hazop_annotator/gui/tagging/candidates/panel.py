"""The best candidates in the entry's card, and the bar above the one in view."""

from PySide6.QtWidgets import QFrame, QWidget

from hazop_annotator.errors import counted
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.candidates.suggester import Suggester
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer import Failure
from hazop_annotator.gui.viewer.text_line import Line
from hazop_annotator.gui.viewer.thumbnails import ThumbnailRow
from hazop_annotator.gui.widgets import STRETCH, column, label, row, tooltip

_DECISIONS = {
    "candidate.accept": "Accept ({tag.add})",
    "candidate.adjust": "Adjust ({candidate.adjust})",
    "candidate.dismiss": "Dismiss ({tag.delete})",
}


class CandidatesPanel(QWidget):
    def __init__(self, context: Context, browser: Browser, suggester: Suggester) -> None:
        super().__init__()
        self._current, self._browser, self._suggester = context.current, browser, suggester
        self._scanner = suggester.scanner
        self.advice = label(role="muted", wrap=True)
        self.pictures = ThumbnailRow(context, "Candidates", are_guesses=True)
        self._first = 0  # the place of the first picture
        self.pictures.clicked.connect(lambda number: suggester.go(self._first + number))
        everywhere = context.button("candidate.everywhere")
        buttons = (everywhere, context.button("candidate.next", "Next ({candidate.next})"))
        self._heading = panel(row(label("Candidates", "section"), STRETCH, *buttons, spacing=2))
        self.learn = context.button("candidate.learn", "Find more like this…")
        self.setLayout(column(self._heading, self.pictures, self.advice, self.learn, spacing=2))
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
        self._heading.setVisible(suggester.has_source)
        self._heading.setToolTip(tooltip(f"The scan looks for {cue.looks_for}." if cue else ""))
        self.advice.setText(self._advice())
        self.advice.setVisible(bool(self.advice.text()))
        self.learn.setVisible(suggester.has_regions and not self._scanner.can_learn)
        self.setHidden(self._current.hid is None or self._browser.is_synthetic)

    def _advice(self) -> str:
        suggester, scanner = self._suggester, self._scanner
        cue, candidates = suggester.cue, suggester.candidates
        is_learning = suggester.has_regions and scanner.can_learn
        if cue is None and not is_learning:
            how = "" if suggester.has_regions else " Outline it once to find more like it."
            return f"No scan finds this entry.{how}"
        for is_used, scan in ((cue, scanner.cues), (is_learning, scanner.index)):
            done, total = scan.count
            if is_used and total:
                return f"Still measuring: {done:,} of {counted(total, 'frame')}."
        if candidates is None or any(each.is_strong for each in candidates):
            return ""
        if candidates and is_learning:
            return "Faint evidence so far. Each decision teaches it."
        if candidates:
            return "Faint evidence: ordinary frames score as high."
        if scanner.is_busy:
            return "Measuring…"
        if not scanner.is_on:
            return "None yet. Turn on Dataset > Measure frames in the background."
        if cue is None:
            return "None is left."
        needs = " It needs ground truth." if cue.needs_truth else ""
        return f"None. The scan looks for {cue.looks_for}.{needs}"


class CandidateBar(QFrame):
    def __init__(self, context: Context, tagger: Tagger, suggester: Suggester) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._tagger, self._suggester = tagger, suggester
        self._spell = context.actions.spell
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
            more = self._spell("{candidate.next} goes to the next candidate")
        else:
            title = f"Candidate {suggester.place + 1} of {len(suggester.candidates or ())}"
            if isinstance(proposal, Failure):
                more = "its files cannot be read"
            elif proposal is None:
                more = "finding its region…"
            else:
                more = counted(len(proposal), "region") if proposal else "the whole frame"
            more += f", {suggester.current.evidence} evidence"
        self.line.say((title, "text"), (more, "muted"))
