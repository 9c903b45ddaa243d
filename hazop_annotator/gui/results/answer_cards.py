"""The sections that speak in sentences."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel

from hazop_annotator.analysis.answers import Answer
from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results.section import Card, Section, View
from hazop_annotator.study.results import summaries

_PAGES = ("Coverage", "Missing", "Correlation")
_WIDTHS = (3, 3, 5)
_MOST_LETTERS = (260, 260, 520)


def _selectable(role: widgets.Role = "") -> QLabel:
    made = widgets.label(role=role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class Answers(Section):
    """The three questions that users come with."""

    page_wanted = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.labels = [
            (_selectable("muted"), _selectable("heading"), _selectable()) for _ in _PAGES
        ]
        cards = widgets.row(spacing=12)
        for labels, page, width in zip(self.labels, _PAGES, _WIDTHS, strict=True):
            more = widgets.button(f"{page} ›", partial(self.page_wanted.emit, page))
            cards.addWidget(widgets.card(*labels, None, widgets.row(more, None)), width)
        self.setLayout(cards)

    def job(self, view: View) -> Callable[[], tuple[Answer, ...]]:
        return partial(summaries.three_answers, self.context.study)

    def present(self, result: tuple[Answer, ...]) -> None:
        for (question, headline, details), answer, most in zip(
            self.labels, result, _MOST_LETTERS, strict=True
        ):
            question.setText(answer.question)
            headline.setText(answer.headline)
            shown = list(answer.details)
            while len(shown) > 1 and len("".join(shown)) > most:
                shown.pop()
            is_cut = len(shown) < len(answer.details)
            details.setText("\n".join(f"• {line}" for line in shown) + (" …" if is_cut else ""))
            details.setToolTip(widgets.tooltip("\n".join(answer.details)) if is_cut else "")


class SentencesCard(Card):
    """The correlation in words that can be copied into a text."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "In words")
        self.text = _selectable()
        self.fill(self.text)

    def job(self, view: View) -> Callable[[], list[str]]:
        return partial(summaries.correlation_in_words, self.context.study, view.dataset)

    def present(self, result: list[str]) -> None:
        self.setVisible(bool(result))
        self.advise(None)
        self.text.setText("\n\n".join(result))
