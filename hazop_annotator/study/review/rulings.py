"""A reviewer's decisions on findings. They never alter the analysts' own tags."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from hazop_annotator.errors import UserError, listing
from hazop_annotator.regions import VIEWS, Box, Mask, Region, bounds, paint
from hazop_annotator.store import settings
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.frames import keys_of
from hazop_annotator.store.log.objects import Key, Kind, State
from hazop_annotator.store.review import rulings
from hazop_annotator.store.review.rulings import ACCEPT, REJECT, RELABEL, VERDICTS, Ruling
from hazop_annotator.store.tagging import extents, opinions
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.desk import Desk

__all__ = ["REJECT"]
UNION, INTERSECTION = "union", "intersection"


def rule(
    desk: Desk,
    dataset: str | None,
    frame: str,
    hid: int,
    verdict: str,
    *,
    reason: str = "",
    regions: Iterable[Region] | str = UNION,
    new_hid: int | None = None,
) -> None:
    """Accept, reject or relabel a finding. `regions` may be a choice for `chosen_regions`."""
    if isinstance(regions, str):
        regions = chosen_regions(desk, dataset, frame, hid, regions)
    if verdict not in VERDICTS:
        raise UserError(f"A verdict is accept, reject or relabel, not {verdict!r}.")
    if (verdict == RELABEL) != (new_hid is not None) or new_hid == hid:
        raise UserError("A relabel, and no other verdict, needs another HID to give the finding.")
    key = _key(desk, dataset, frame, hid)
    everyone = opinions.on_frame(desk.store, key.dataset, key.frame)
    tags = [each for each in everyone if each.says == opinions.YES]
    if not any(tag.hid == hid for tag in tags) and rulings.ruling(desk.store, key) is None:
        raise UserError(f"Nobody has tagged HID {hid} on {frame}, so there is nothing to rule on.")
    if len(reason) > opinions.LONGEST_NOTE:
        raise UserError(f"A reason can have {opinions.LONGEST_NOTE:,} characters. Shorten it.")
    picked = tuple(regions)
    with desk.action(f"{verdict.capitalize()} {hid} on {frame}") as action:
        _drop_relabelled(desk, key)
        picture = desk.pictures(references.dataset(desk.store, dataset), [key.frame])[key.frame]
        ruled = partial(Ruling, reviewer=desk.analyst, reason=reason, picture=picture)
        if new_hid is None:
            rulings.write(desk.store, action, key, ruled(verdict, regions=picked))
        else:
            new_hid = settings.checklist(desk.store)[new_hid].hid
            drawn = (each for tag in tags if tag.hid in (hid, new_hid) for each in tag.regions)
            picked = picked or tuple(dict.fromkeys(drawn))
            rulings.write(desk.store, action, key, ruled(RELABEL, new_hid=new_hid))
            accepted = ruled(ACCEPT, regions=picked)
            rulings.write(desk.store, action, key._replace(hid=new_hid), accepted)
        desk.measure_later(key.dataset, key.frame)


def withdraw_ruling(desk: Desk, dataset: str | None, frame: str, hid: int) -> bool:
    """Leave the finding to the opinions again, whoever ruled on it."""
    key = _key(desk, dataset, frame, hid)
    with desk.action(f"Withdraw the ruling on {hid} on {frame}") as action:
        _drop_relabelled(desk, key)
        return action.delete(key)


def chosen_regions(
    desk: Desk, dataset: str | None, frame: str, hid: int, choice: str
) -> tuple[Region, ...]:
    """The regions for `rule`: the union (as none), the intersection, or one analyst's."""
    if choice == UNION:
        return ()
    key = _key(desk, dataset, frame, hid)
    drawn = {
        each.analyst: each.regions
        for each in opinions.on_frame(desk.store, key.dataset, key.frame)
        if each.hid == hid and each.says == opinions.YES and each.regions
    }
    if choice == INTERSECTION:
        return intersection(list(drawn.values()), extents.image_size(desk.store, key.frame))
    if (name := analysts.current_name(desk.store, choice)) not in drawn:
        raise UserError(
            f"{choice} drew no region for HID {hid} on {frame}. "
            f"Choose one of: {listing([UNION, INTERSECTION, *drawn])}."
        )
    return drawn[name]


def intersection(
    drawn: Sequence[Sequence[Region]], size: tuple[int, int] | None
) -> tuple[Region, ...]:
    """What all those outlines share, on each view. Boxes give a box, and others a mask."""
    shared: list[Region] = []
    for view in VIEWS if drawn else ():
        parts = [[region for region in each if region.view == view] for each in drawn]
        if not all(parts):
            continue
        corners = np.array([bounds(part) for part in parts])
        left, top = corners[:, :2].max(axis=0).tolist()
        right, bottom = corners[:, 2:].min(axis=0).tolist()
        if right <= max(left, 0) or bottom <= max(top, 0):
            continue
        if all(len(part) == 1 and isinstance(part[0], Box) for part in parts):
            shared.append(Box(left, top, right - left, bottom - top, view))
            continue
        if size is None:
            raise UserError("The frame's size is not known yet. Plug its dataset in, or relink it.")
        if (pixels := np.logical_and.reduce([paint(part, *size) for part in parts])).any():
            shared.append(Mask.from_pixels(pixels, view))
    if drawn and not shared:
        raise UserError("The regions have no pixel in common. Choose one of them, or their union.")
    return tuple(shared)


def settle_conflict(desk: Desk, key: Key, state: State) -> None:
    """Keep that version of something that was changed in two places at once."""
    with desk.action("Settle a conflict") as action:
        action.write_as_given(key, state)
        if key.kind == Kind.OPINION:  # the other version may be under a joined spelling
            for spelling in analysts.spellings(desk.store, key.name):
                if action.stored_name(spelling) != key.name:
                    action.delete(key._replace(name=spelling))


def _key(desk: Desk, dataset: str | None, frame: str, hid: int) -> Key:
    stored = references.dataset(desk.store, dataset)
    (frame_key,) = keys_of(desk.store, stored, frame)
    return Key(Kind.RULING, stored.key, frame_key, hid=settings.checklist(desk.store)[hid].hid)


def _drop_relabelled(desk: Desk, key: Key) -> None:
    """If the ruling is a relabel, remove the acceptance that came with it."""
    old = rulings.ruling(desk.store, key)
    if old is None or old.new_hid is None:
        return
    other = key._replace(hid=old.new_hid)
    came = rulings.ruling(desk.store, other)
    if came and (came.verdict, came.reviewer, came.reason) == (ACCEPT, old.reviewer, old.reason):
        with desk.action("") as action:
            action.delete(other)
