"""The answers in sentences."""

from collections.abc import Callable
from functools import partial
from itertools import chain, repeat

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel

from hazop_annotator.analysis.answers import Answer
from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results.section import Section, StepButton, View
from hazop_annotator.study.results import summaries
from hazop_annotator.study.results.advice import from_answer

_MOST_LETTERS = 260  # of a lesser answer; what the trend rests on is never cut


def _selectable(role: widgets.Role = "") -> QLabel:
    made = widgets.label(role=role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class AnswerCard(QFrame):
    def __init__(self, context: Context, page: str, is_main: bool = False) -> None:
        super().__init__()
        self.setObjectName("card")
        self._is_main = is_main
        self.question, self._lines = _selectable("muted"), widgets.column(spacing=5)
        self.details: list[QLabel] = []
        self.headline = _selectable("title" if is_main else "heading")
        self.step = StepButton(context)
        self._more = widgets.button(
            f"{page} ›", lambda: context.action(f"results.{page.lower()}").trigger()
        )
        buttons = widgets.row(self.step, self._more, None)
        self.setLayout(
            widgets.column(self.question, self.headline, self._lines, None, buttons, margin=14)
        )

    def show_answer(self, answer: Answer) -> None:
        self.question.setText(answer.question)
        self.headline.setText(answer.headline)
        shown = list(answer.details)
        while not self._is_main and len(shown) > 1 and len("".join(shown)) > _MOST_LETTERS:
            shown.pop()
        if is_cut := len(shown) < len(answer.details):
            shown[-1] += " …"
        while len(self.details) < len(shown):
            self.details.append(_selectable())
            self._lines.addWidget(self.details[-1])
        for label, text in zip(self.details, chain(shown, repeat("")), strict=False):
            label.setText(text)
            label.setVisible(bool(text))
        self.setToolTip(widgets.tooltip("\n".join(answer.details)) if is_cut else "")
        self.step.lead_to(answer.step.leads_to if answer.step else "")
        self._more.setVisible(answer.step is None)


class Answers(Section):
    """The three questions that users come with, the main one first."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.trend = AnswerCard(context, "Trend", is_main=True)
        self.covered, self.missed = AnswerCard(context, "Matrix"), AnswerCard(context, "Missing")
        cards = widgets.row(spacing=12)
        for card, width in ((self.trend, 9), (self.covered, 4), (self.missed, 4)):
            cards.addWidget(card, width)
        self.setLayout(cards)

    def job(self, view: View) -> Callable[[], tuple[Answer, ...]]:
        return partial(summaries.three_answers, self.context.study)

    def present(self, result: tuple[Answer, ...]) -> None:
        for card, answer in zip((self.covered, self.missed, self.trend), result, strict=True):
            card.show_answer(answer)
        self.advice = from_answer(result[-1])
