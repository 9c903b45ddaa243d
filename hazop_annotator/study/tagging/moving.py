"""Giving a region, or a whole tag, to another entry."""

from hazop_annotator.errors import UserError
from hazop_annotator.regions import Region
from hazop_annotator.study.tagging import LONGEST_NOTE
from hazop_annotator.study.tagging.desk import Desk


def move(
    desk: Desk, dataset: str | None, frame: str, hid: int, new_hid: int, region: Region | None
) -> None:
    """As one action. With its last region, a tag's severity and note go along."""
    with desk.action(f"Move {hid} to {new_hid} on {frame}"):
        own = {each.hid: each for each in desk.tags(dataset, frame) if each.analyst == desk.analyst}
        old, there = own.get(hid), own.get(new_hid)
        if old is None or (region is not None and region not in old.regions):
            raise UserError(f"Your tag of HID {hid} on {frame} has changed. Choose it again.")
        if new_hid == hid:
            return
        moved = old.regions if region is None else (region,)
        regions = dict.fromkeys((*(there.regions if there else ()), *moved))
        severity, note = (there.severity, there.note) if there else (None, "")
        if rest := [each for each in old.regions if each not in moved]:
            desk.tag(dataset, frame, hid, rest)
        else:
            desk.withdraw(dataset, frame, hid)
            severity = severity or old.severity
            note = "; ".join(filter(None, dict.fromkeys((note, old.note))))
        if len(note) > LONGEST_NOTE:
            raise UserError(
                f"The notes of HID {hid} and {new_hid} are too long to join. Shorten one."
            )
        desk.tag(
            dataset,
            frame,
            new_hid,
            regions,
            severity=severity,
            note=note,
            origin=old.origin,
            assisted=old.assisted,
        )
