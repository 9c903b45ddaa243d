"""The sections that speak in sentences."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel

from hazop_annotator.analysis.answers import Answer, sentence, three_answers
from hazop_annotator.analysis.difficulty.correlation import OTHERS, correlation_table
from hazop_annotator.figures.selection import Selection
from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results.section import Card, Section, View

_PAGES = ("Coverage", "Missing", "Correlation")
_WIDTHS = (3, 3, 5)
_MOST_LETTERS = (260, 260, 520)
_MOST_SENTENCES = 30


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

    def compute(self, view: View) -> tuple[Answer, ...]:
        return three_answers(self.context.study.store)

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
            details.setText("\n".join(f"• {line}" for line in shown) + " …" * is_cut)
            details.setToolTip(widgets.tooltip("\n".join(answer.details) * is_cut))


class SentencesCard(Card):
    """The correlation in words that can be copied into a text."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "In words")
        self.text = _selectable()
        self.fill(self.text)

    def compute(self, view: View) -> list[str]:
        table = Selection(view.dataset).rows_of(correlation_table(self.context.study.store))
        table = table[table["against"] == OTHERS]
        sentences = [sentence(row) for row in table.head(_MOST_SENTENCES).itertuples()]
        return sentences + ["Choose a dataset to read the rest."] * (len(table) > len(sentences))

    def present(self, result: list[str]) -> None:
        self.setVisible(bool(result))
        self.advise(None)
        self.text.setText("\n\n".join(result))
