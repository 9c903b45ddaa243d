"""One finding as a reviewer sees it, and when an analyst may be shown it."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from hazop_annotator.errors import UserError
from hazop_annotator.store import Store
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current, revisions
from hazop_annotator.store.log.history import Event, describe, history
from hazop_annotator.store.log.objects import NO_HID, Key, Kind
from hazop_annotator.store.pictures.values import picture_of
from hazop_annotator.store.review import rulings
from hazop_annotator.store.review.rulings import Ruling
from hazop_annotator.store.tagging import opinions
from hazop_annotator.store.tagging.opinions import Opinion
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.desk import Desk


class Finding(NamedTuple):
    dataset: str
    frame: str
    frame_key: int
    hid: int
    other_hid: int = NO_HID  # which a colleague gave to the same region

    @property
    def hids(self) -> tuple[int, ...]:
        return (self.hid,) if self.other_hid == NO_HID else (self.hid, self.other_hid)


@dataclass(frozen=True)
class Case:
    finding: Finding
    opinions: list[Opinion]  # those on the finding's own entry first
    passed: list[str]
    ruling: Ruling | None
    history: list[Event]  # of its rulings

    @property
    def drawers(self) -> list[str]:
        """The analysts whose region a ruling can pick."""
        own = (each for each in self.opinions if each.hid == self.finding.hid)
        return [each.analyst for each in own if each.says == opinions.YES and each.regions]


def describe_ruling(desk: Desk, event: Event) -> str:
    text = describe(desk.store, Kind.RULING, event.state)
    return text[0].upper() + text[1:]


def is_seen(desk: Desk, finding: Finding) -> bool:
    if desk.store.read_only:  # nothing can be said in it, so nothing can be prompted
        return True
    seen = desk.blind.tags_seen(finding.dataset)
    return all(seen.covers(finding.frame_key, hid) for hid in finding.hids)


def has_judged(desk: Desk, finding: Finding) -> bool:
    """Whether the analyst has reviewed the frame, or has an opinion on the finding."""
    dataset = references.dataset(desk.store, finding.dataset).key
    names = desk.spellings
    own = current.records(
        desk.store, Kind.REVIEW, Kind.OPINION, dataset=dataset, frame=finding.frame_key, names=names
    )
    return any(each.hid in (NO_HID, finding.hid) for each in _on_its_picture(desk.store, own))


def may_skip_judging(desk: Desk) -> bool:
    """A study that keeps analysts blind still needs a reviewer: someone who does not tag in it."""
    return desk.blind.may_lift or desk.analyst not in analysts.names(desk.store)


def reveal(desk: Desk, findings: list[Finding]) -> None:
    """Record that these findings are about to be shown."""
    unseen = [each for each in findings if not is_seen(desk, each)]
    if not unseen:
        return
    if not may_skip_judging(desk) and not all(has_judged(desk, each) for each in unseen):
        raise UserError(
            "This study keeps analysts blind to others' tags on frames that they have not judged. "
            "Mark the frame reviewed first."
        )
    with revisions.action(desk.store, desk.analyst, "Lift the blind", undoable=False):
        for finding in unseen:
            for hid in finding.hids:
                desk.blind.note_prompt(finding.dataset, finding.frame, hid)


def open_case(desk: Desk, finding: Finding) -> Case:
    """It records the look first, so that the analyst's later opinion counts as prompted."""
    reveal(desk, [finding])
    store = desk.store
    with store.reading():
        dataset = references.dataset(store, finding.dataset).key
        everyone = opinions.on_frame(store, dataset, finding.frame_key)
        given = [each for hid in finding.hids for each in everyone if each.hid == hid]
        checklists = checklist_versions.checklists(store)
        reviews = current.records(store, Kind.REVIEW, dataset=dataset, frame=finding.frame_key)
        looked = {
            analysts.current_name(store, each.name)
            for each in _on_its_picture(store, reviews)
            if finding.hid in checklists[json.loads(each.value)["checklist"]]
        }
        key = Key(Kind.RULING, dataset, finding.frame_key, hid=finding.hid)
        passed = sorted(looked - {each.analyst for each in given})
        return Case(finding, given, passed, rulings.ruling(store, key), history(store, key))


def _on_its_picture(store: Store, work: list[current.Record]) -> list[current.Record]:
    named = {each: (each.frame, picture_of(each.value)) for each in work}
    changed = pictures.changed(store, named.values())
    return [each for each in work if named[each] not in changed]


def answer(desk: Desk, finding: Finding, yes: bool, note: str) -> None:
    """A yes draws no region, since a copy of the colleague's would pass for agreement."""
    dataset, frame, _, hid, _ = finding
    if yes:
        desk.tag(dataset, frame, hid, note=note, origin=opinions.PROMPTED)
    else:
        desk.reject(dataset, frame, hid, note)
