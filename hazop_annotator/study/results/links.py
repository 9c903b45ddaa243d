"""From a part of a figure to its frames, and to what showing them would reveal."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.difficulty.bins import frames_of_bin
from hazop_annotator.analysis.difficulty.instances import frames_of_entry
from hazop_annotator.analysis.difficulty.samples import by_dataset, frame_ids
from hazop_annotator.analysis.difficulty.units import units_table
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.frames import keys_of
from hazop_annotator.store.log.objects import NO_HID
from hazop_annotator.study import Desk, Study
from hazop_annotator.study.tagging import lifts
from hazop_annotator.tasks import BINS

NeededLift = Callable[[], lifts.Lift | None]  # asked when its turn comes


class Link(NamedTuple):
    """The frames that a part of a figure stands for: an entry's, a bin's, or the like."""

    dataset: str
    hid: int | None = None
    algorithm: str | None = None
    bin: str | None = None  # None is any
    hazard_only: bool = False
    has_region: bool = False  # of an entry under an algorithm: which of its findings
    sequence: str | None = None
    frame: str | None = None  # a dot, placed by its errors and its load
    unit: str | None = None


def first_tagged(study: Study, hid: int) -> Link | None:
    """To the entry's frames in the first dataset that has any."""
    with study.reading():
        cells = statuses.cells(study.store)
    datasets = cells.loc[(cells["hid"] == hid) & (cells["frames"] > 0), "dataset"]
    return Link(datasets.iat[0], hid) if len(datasets) else None


def frames_of(study: Study, link: Link) -> Sequence[str]:
    """The hardest first, if it names an algorithm. Show them only after `needed_lifts`."""
    store, dataset, algorithm = study.store, link.dataset, link.algorithm
    with study.reading():
        if link.frame is not None:
            return [link.frame] if link.frame in study.frames(dataset).row_of_id else []
        if link.unit is not None:
            units = units_table(store)
            return units["frame"][
                (units["dataset"] == dataset) & (units["unit"] == link.unit)
            ].tolist()
        if link.sequence is not None:
            index = study.frames(dataset)
            pairs = zip(index.ids, index.sequences, strict=True)
            return [frame for frame, sequence in pairs if sequence == link.sequence]
        if link.hid is not None and algorithm is not None:
            return frames_of_entry(store, dataset, algorithm, link.hid, link.has_region)
        if link.hid is not None:
            return statuses.frames_of_cell(store, dataset, link.hid)
        if algorithm is not None:
            of_bin = partial(frames_of_bin, store, dataset, algorithm, hazard_only=link.hazard_only)
            return [frame for letter in link.bin or BINS[::-1] for frame in of_bin(letter)]
        found = [each.keys[each.is_hazard] for each in by_dataset(store).get(dataset, [])]
        return frame_ids(store, max(found, key=len)) if found else []


def title_of(study: Study, link: Link) -> str:
    if name := link.frame or link.unit or link.sequence:
        title = name
    elif link.hid is not None:
        title = f"{link.hid} {study.checklist[link.hid].title}"
    else:
        title = "Hazard frames" if link.hazard_only else "Frames"
    if link.bin:
        title += f" in bin {link.bin}"
    return f"{title}, {link.algorithm}" if link.algorithm else title


def needed_lifts(desk: Desk, link: Link, frames: Sequence[str]) -> list[NeededLift]:
    """Frames that were chosen by errors or by tags give those away."""
    needed: list[NeededLift] = []
    if link.algorithm is not None:
        needed.append(partial(lifts.for_errors, desk, link.dataset, frames))
    if link.hid is not None or link.hazard_only or link.frame is not None:
        hid = NO_HID if link.hid is None else link.hid
        needed.append(partial(lifts.for_tags, desk, link.dataset, frames, hid))
    return needed


def hides_frame(desk: Desk, dataset: str, frame: str) -> bool:
    """Whether naming a dot would give away errors, or through its load others' tags."""
    if desk.blind.hides_errors(dataset, frame):
        return True
    (key,) = keys_of(desk.store, references.dataset(desk.store, dataset), [frame])
    return not (desk.is_alone or desk.blind.tags_seen(dataset).covers(key))


def hides_any_frame(desk: Desk) -> bool:
    return desk.blind.may_lift and lifts.for_study(desk, tags=True, errors=True) is not None
