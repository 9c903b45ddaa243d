"""A finding's frame with each analyst's regions, and beside it all that was said."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from hazop_annotator.errors import counted
from hazop_annotator.figures.frames.layers import Mode
from hazop_annotator.figures.palette import analyst_colours
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import Scroller, panel
from hazop_annotator.gui.viewer import FrameView, Overlay
from hazop_annotator.gui.widgets import STRETCH, Role, column, icon, label, row
from hazop_annotator.regions import VIEWS
from hazop_annotator.study.review.cases import Case, Event, Finding, describe_ruling
from hazop_annotator.study.tagging import BLIND, YES, Opinion

_BOTH = Mode("both", "Both", "Both views", VIEWS)
_RULED_COLOUR = "#ffffff"
_STATUS_ROLES: dict[str, Role] = {"confirmed": "good", "disputed": "danger", "single": ""}


class CasePicture(FrameView):
    """The left view, and the right one too if someone drew on it."""

    def show_case(self, case: Case, upcoming: list[Finding]) -> None:
        finding, colours = case.finding, analyst_colours(self._context.study.analysts)
        overlays = [
            Overlay(
                region,
                colours[each.analyst],
                each.analyst if each.hid == finding.hid else f"{each.analyst}: {each.hid}",
                dashed=each.hid != finding.hid,
            )
            for each in case.opinions
            for region in each.regions
        ]
        ruled = case.ruling.regions if case.ruling else ()
        overlays += [Overlay(region, _RULED_COLOUR, "Ruling", strong=True) for region in ruled]
        has_right = any(each.region.view == VIEWS[1] for each in overlays)
        frames = [(each.dataset, each.frame) for each in (finding, *upcoming)]
        if frames[:1] != self._frames[:1]:
            self.fit()
        self.regions.show(overlays)
        self.show_frames(frames)
        if has_right != (self.mode is _BOTH):
            self.set_mode(_BOTH if has_right else self.modes[0])


class CaseDetails(Scroller):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_case(self, case: Case, status: str, note: str) -> None:
        study, finding = self._context.study, case.finding
        colours = analyst_colours(study.analysts)
        parts: list[QWidget] = []
        for hid in (hid for hid in finding.hids if hid in study.checklist):
            entry, is_own = study.checklist[hid], hid == finding.hid
            if not is_own:
                parts.append(_section("The same region was also tagged"))
            parts.append(label(f"{hid}  {entry.title}", "heading" if is_own else "", wrap=True))
            parts.append(label(entry.criterion, "" if is_own else "muted", wrap=True))
        parts.append(_section("Opinions"))
        for opinion in case.opinions:
            parts.append(_voice(opinion.analyst, colours, _stance(case, opinion), opinion.note))
        parts += [_voice(name, colours, "Passed over it", "") for name in case.passed]
        if status:
            parts.append(_section("Status"))
            parts.append(label(status, _STATUS_ROLES.get(status, "warning"), wrap=True))
        if note:
            parts.append(label(f"{note.capitalize()}.", "warning", wrap=True))
        if case.history:
            parts.append(_section("Rulings, newest first"))
        for event in reversed(case.history):
            parts.append(label(describe_ruling(self._context.desk, event), wrap=True))
            parts.append(label(_signature(event), "muted", wrap=True))
        self.setWidget(panel(column(*parts, STRETCH, spacing=6, margin=12)))


def _section(title: str) -> QLabel:
    made = label(title, "section")
    made.setContentsMargins(0, 10, 0, 0)
    return made


def _stance(case: Case, opinion: Opinion) -> str:
    says = opinion.says.capitalize()
    if opinion.hid != case.finding.hid:
        says += f" to {opinion.hid}"
    parts = [says]
    if opinion.says == YES:
        parts.append(counted(len(opinion.regions), "region") if opinion.regions else "no region")
    if opinion.severity:
        parts.append(f"severity {opinion.severity}")
    if opinion.origin != BLIND:
        parts.append(opinion.origin)
    if opinion.assisted:
        parts.append("assisted")
    return " · ".join(parts)


def _voice(analyst: str, colours: dict[str, str], stance: str, note: str) -> QWidget:
    swatch = QLabel(pixmap=icon("square-rounded", colours[analyst]).pixmap(16, 16))
    swatch.setFixedWidth(16)
    texts = [label(analyst, wrap=True), label(stance, "muted", wrap=True)]
    if note:
        texts.append(label(f"“{note}”", wrap=True))
    return panel(row(column(swatch, STRETCH), column(*texts, spacing=1)))


def _signature(event: Event) -> str:
    try:
        when = f"{datetime.fromisoformat(event.made_at).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):  # a colleague's clock may have said anything
        when = event.made_at
    turned = event.label.partition(":")[0].lower()
    return " · ".join([event.author, when, *([turned] if turned in ("undo", "redo") else [])])
