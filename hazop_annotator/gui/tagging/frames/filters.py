"""Filtering and sorting the frames, asking first where that needs the blind lifted."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.widgets import no_mnemonic
from hazop_annotator.study.sweep.wall import ranked_frames
from hazop_annotator.study.tagging import lifts
from hazop_annotator.study.tagging.browsing import BEST_CANDIDATES, ORDERS, STATES, Choice
from hazop_annotator.tasks import BINS


class Filters:
    def __init__(self, context: Context, browser: Browser, tagger: Tagger) -> None:
        self._context, self._browser, self._tagger = context, browser, tagger

    def commands(self) -> list[Command]:
        def choosing(prefix: str, title: str, part: str, value: str) -> Command:
            name = value if part == "bin" else value.lower().replace(" ", "-")
            return Command(
                f"{prefix}.{name}",
                f"{title} {value}",
                partial(self.toggle, part, value),
                enabled=partial(self._is_possible, part, value),
                checked=lambda: getattr(browser.choice, part) == value,
            )

        browser = self._browser
        return [
            *(choosing("filter", "Filter:", "state", each) for each in STATES),
            *(choosing("filter.bin", "Filter: Bin", "bin", each) for each in BINS),
            *(choosing("sort", "Sort:", "order", each) for each in ORDERS),
            Command(
                "filter.entry",
                "Filter: Tagged with the chosen entry",
                lambda: self.toggle(
                    "hid", self._tagger.hid if browser.choice.hid is None else browser.choice.hid
                ),
                enabled=lambda: (self._tagger.hid, browser.choice.hid) != (None, None),
                checked=lambda: browser.choice.hid is not None,
            ),
        ]

    def toggle(self, part: str, value: Any) -> None:
        browser, context = self._browser, self._context
        is_on = getattr(browser.choice, part) == value
        choice = browser.choice._replace(**{part: getattr(Choice(), part) if is_on else value})
        if part == "order":
            choice = choice._replace(ranked_for=None, ranked=())
            if choice.order == BEST_CANDIDATES:
                self._sort_by_candidates()
                return
        needed = partial(lifts.for_choice, context.desk, browser.dataset, choice)
        context.ask_to_lift(needed, partial(browser.set_choice, choice))

    def fill_filter_menu(self, menu: QMenu) -> None:
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        menu.clear()
        for state in STATES:
            self._add(menu, state, "state", state)
        menu.addSeparator()
        for hid in dict.fromkeys((self._browser.choice.hid, self._tagger.hid)):
            if hid is not None:
                self._add(menu, f"Tagged {self._tagger.title_of(hid)}", "hid", hid)
        analysts, bins = menu.addMenu("Tagged by"), menu.addMenu("Bin")
        for analyst in self._context.study.analysts:
            self._add(analysts, analyst, "analyst", analyst)
        for letter in BINS:
            self._add(bins, letter, "bin", letter)
        analysts.setEnabled(not analysts.isEmpty())
        bins.setEnabled(self._browser.algorithm is not None)

    def fill_sort_menu(self, menu: QMenu) -> None:
        menu.clear()
        for order in ORDERS:
            self._add(menu, order, "order", order)

    def _sort_by_candidates(self) -> None:
        def take(ranked: tuple[int, ...]) -> None:
            if not ranked:
                context.say(f"This dataset has no candidates for {hid} to sort by.")
            elif browser.dataset == dataset:
                order = BEST_CANDIDATES
                browser.set_choice(
                    browser.choice._replace(order=order, ranked_for=hid, ranked=ranked)
                )

        browser, context = self._browser, self._context
        dataset, hid = browser.dataset, self._tagger.hid
        if hid is not None:
            job = partial(ranked_frames, context.desk, hid, dataset)
            context.in_background(job, take, key=self)

    def _is_possible(self, part: str, value: Any) -> bool:
        if value == BEST_CANDIDATES and self._tagger.hid is None:
            return False
        needs_scores = Choice(**{part: value}).needs_grades
        return bool(self._browser.algorithm if needs_scores else self._browser.dataset)

    def _add(self, menu: QMenu, text: str, part: str, value: Any) -> None:
        action = menu.addAction(no_mnemonic(text))
        action.setCheckable(True)
        action.setChecked(getattr(self._browser.choice, part) == value)
        action.setEnabled(self._is_possible(part, value))
        action.triggered.connect(lambda: self.toggle(part, value))
