"""The keys and buttons with which a finding is decided."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from hazop_annotator.checklist import Checklist
from hazop_annotator.checklist.search import search
from hazop_annotator.figures.palette import analyst_colours
from hazop_annotator.gui.chooser import Chooser, Option
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.widgets import STRETCH, button, column, icon, label, no_mnemonic, row
from hazop_annotator.study.review import cases, rulings
from hazop_annotator.study.review.cases import Case, Finding
from hazop_annotator.study.review.rulings import ACCEPT, INTERSECTION, REJECT, RELABEL, UNION
from hazop_annotator.study.tagging import LONGEST_NOTE

MENU = "Review"
_MOST_DRAWERS = 9


def deciding(
    name: str, title: str, run: Callable[[], object], key: str, enabled: Callable[[], bool]
) -> Command:
    menu = "" if key.isdigit() else MENU
    return Command(f"review.{name}", title, run, [key], menu, "", enabled, group=10, repeats=False)


class Decisions(QWidget):
    """It shows only while a case is open."""

    decided = Signal()
    typing_ended = Signal()
    _case: Case

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._is_own_opinion = False
        self._shown: Finding | None = None
        self._drafts: dict[Finding | None, str] = {}
        self.reason = QLineEdit(maxLength=LONGEST_NOTE)
        self.reason.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.reason.returnPressed.connect(self.typing_ended)
        leave = QShortcut(Qt.Key.Key_Escape, self.reason, context=Qt.ShortcutContext.WidgetShortcut)
        leave.activated.connect(self.typing_ended)
        self._withdraw = self._button("withdraw", "Withdraw (W)")
        self._ruling = _bar(
            self._button("accept", "Accept (A)", primary=True),
            self._button("reject", "Reject (R)"),
            self._button("relabel", "Relabel… (L)"),
            self._withdraw,
        )
        self._own = _bar(
            self._button("yes", "Yes, I see it (Y)", primary=True), self._button("no", "No (N)")
        )
        self._drawers = [self._button(f"region-{place + 1}", "") for place in range(_MOST_DRAWERS)]
        self._regions = _bar(
            label("Accept only", "muted"),
            *self._drawers,
            self._button("intersection", "The intersection (I)"),
        )
        tools = (f"review.{name}" for name in ("regions", "fit", "tag", "previous", "next"))
        top = row(self.reason, row(*map(context.button, tools), spacing=0))
        self.setLayout(column(top, self._ruling, self._own, self._regions, margin=10))

    def commands(self) -> list[Command]:
        def may_rule(drawers: int = 0) -> bool:
            return (
                self.isVisible() and not self._is_own_opinion and len(self._case.drawers) >= drawers
            )

        def may_say() -> bool:
            return self.isVisible() and self._is_own_opinion

        return [
            deciding("accept", "Accept", partial(self._rule, ACCEPT), "A", may_rule),
            deciding(
                "intersection",
                "Accept the regions' intersection",
                partial(self._rule, ACCEPT, INTERSECTION),
                "I",
                partial(may_rule, 2),
            ),
            *(
                deciding(
                    f"region-{number}",
                    f"Accept analyst {number}'s region",
                    partial(self._accept_drawers, number - 1),
                    str(number),
                    partial(may_rule, number),
                )
                for number in range(1, _MOST_DRAWERS + 1)
            ),
            deciding("reject", "Reject", partial(self._rule, REJECT), "R", may_rule),
            deciding("relabel", "Relabel…", self._relabel, "L", may_rule),
            deciding(
                "withdraw",
                "Withdraw the ruling",
                self._withdraw_ruling,
                "W",
                lambda: may_rule() and self._case.ruling is not None,
            ),
            deciding("yes", "Yes, I see it too", partial(self._say, True), "Y", may_say),
            deciding("no", "No, it is not there", partial(self._say, False), "N", may_say),
            deciding("reason", "Give a reason", self.reason.setFocus, "E", self.isVisible),
        ]

    def show_case(self, case: Case, *, is_own_opinion: bool) -> None:
        self._case, self._is_own_opinion = case, is_own_opinion
        if case.finding != self._shown:
            self._drafts[self._shown], self._shown = self.reason.text(), case.finding
            self.reason.setText(self._drafts.pop(case.finding, ""))
        what = "Your note" if is_own_opinion else "The reason for your ruling"
        self.reason.setPlaceholderText(f"{what} (E to type, Enter when done)")
        self._own.setVisible(is_own_opinion)
        self._ruling.setVisible(not is_own_opinion)
        self._withdraw.setVisible(case.ruling is not None)
        self._regions.setVisible(not is_own_opinion and len(case.drawers) > 1)
        colours = analyst_colours(self._context.study.analysts)
        for place, each in enumerate(self._drawers):
            each.setVisible(place < len(case.drawers))
            for name in case.drawers[place : place + 1]:
                room = 240 // len(case.drawers)
                short = each.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
                each.setText(f"{no_mnemonic(short)} ({place + 1})")
                each.setIcon(icon("square-rounded", colours[name]))

    def _button(self, command: str, text: str, *, primary: bool = False) -> QPushButton:
        made = button(text, self._context.action(f"review.{command}").trigger, primary=primary)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return made

    def _rule(
        self,
        verdict: str,
        region: str = UNION,
        finding: Finding | None = None,
        new_hid: int | None = None,
    ) -> None:
        dataset, frame, _, hid, _ = finding or self._case.finding
        desk, reason = self._context.desk, self.reason.text().strip()

        rule = partial(rulings.rule, desk, dataset, frame, hid, verdict, reason=reason)
        self._decide(partial(rule, regions=region, new_hid=new_hid))

    def _accept_drawers(self, place: int) -> None:
        self._rule(ACCEPT, self._case.drawers[place])

    def _relabel(self) -> None:
        finding = self._case.finding
        RelabelDialog(
            self,
            self._context.study.checklist,
            finding,
            lambda hid: self._rule(RELABEL, finding=finding, new_hid=hid),
        ).open()

    def _withdraw_ruling(self) -> None:
        dataset, frame, _, hid, _ = self._case.finding
        self._context.act(lambda: rulings.withdraw_ruling(self._context.desk, dataset, frame, hid))

    def _say(self, yes: bool) -> None:
        note = self.reason.text().strip()
        self._decide(partial(cases.answer, self._context.desk, self._case.finding, yes, note))

    def _decide(self, change: Callable[[], object]) -> None:
        if self._context.attempt(change):
            self.reason.clear()
            self._context.say(f"{self._context.desk.next_label()}. Undo takes it back.")
            self.decided.emit()


def _bar(*items: QWidget) -> QWidget:
    made = panel(row(*items, STRETCH, spacing=6))
    made.setMinimumWidth(1)  # so that many buttons shrink, and do not widen the window
    return made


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
