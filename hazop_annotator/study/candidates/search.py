"""Candidates for an entry: frames that its cue points at, until an analyst has decided on them."""

from collections.abc import Iterable, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING

import numpy as np

from hazop_annotator import cues
from hazop_annotator.analysis.candidates.ranking import Candidate, Ranking, ranking
from hazop_annotator.checklist import Entry
from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.candidates import cue_scan
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress
from hazop_annotator.regions import Region
from hazop_annotator.store import Store, settings
from hazop_annotator.store.candidates import cue_scores
from hazop_annotator.store.checklist.checklist_versions import listed_entry
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.frames import keys_of
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import ABSENT, Key, Kind
from hazop_annotator.store.pictures.values import picture_of, with_picture
from hazop_annotator.store.tagging import opinions
from hazop_annotator.study.tagging.desk import Desk
from hazop_annotator.tasks import HasCues, Task

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study


def cue_of(task: Task, entry: Entry) -> cues.Cue | None:
    return cues.cue_for(entry.cue) if isinstance(task, HasCues) else None


def require_cue(store: Store, hid: int) -> cues.Cue:
    task, entry = study_task(store), listed_entry(store, hid)
    if cue := cue_of(task, entry):
        return cue
    if not isinstance(task, HasCues):
        raise UserError(f"No entry of {task.wording.title} has a cue. Look for HID {hid} by eye.")
    unknown = f" (there is none called “{entry.cue}” for this task)" if entry.cue else ""
    raise UserError(
        f"HID {hid} ({entry.title}) has no cue{unknown}, so frames cannot be ranked for it. "
        "Look for it by eye. The table `checklist` shows which entries have one."
    )


def find(
    study: "Study",
    hid: int,
    dataset: str | None = None,
    *,
    scan: bool = True,
    progress: Progress | None = None,
) -> Ranking:
    """The entry's candidates in one dataset, or with None in all. It measures what it lacks."""
    cue, searched = require_cue(study.store, hid), _searched(study.store, dataset)
    if scan:
        cue_scan.scan(study.store, searched, progress)
    return ranking(study.store, cue, searched)


def scan_all(study: "Study", first: str, progress: Progress) -> int:
    """For a window: in other processes, and that dataset first. It counts the troubled frames."""
    store, task = study.store, study.task
    searched = sorted(references.real_datasets(store), key=lambda each: each.name != first)
    if any(cue_of(task, entry) for entry in study.checklist):
        cue_scan.scan(store, searched, progress, apart=True)
    return sum(len(cue_scores.problems(store, cues.EDITION, each.key)) for each in searched)


def remarks(study: "Study", hid: int, dataset: str | None, ranked: Ranking) -> list[str]:
    """Why frames are missing from a ranking."""
    store = study.store
    said, lacking = [], -len(ranked)
    known = cue_scores.stamps(store, cues.EDITION)
    cue = require_cue(store, hid)
    measured = cue_scores.scores(store, cues.EDITION, cues.CUES.index(cue))[0]
    for each in _searched(store, dataset):
        problems = cue_scores.problems(store, cues.EDITION, each.key)
        said += [
            f"“{each.name}”, frame {frame}, is not fully measured: {why}" for frame, why in problems
        ]
        keys = keys_of(store, each, None)
        if waiting := sum(key not in known for key in keys):
            why = "the study is read-only" if each.folder else "it is not where it was; `relink` it"
            said.append(f"“{each.name}” has {counted(waiting, 'frame')} not measured: {why}.")
        lacking += int(np.isin(keys, measured).sum())
    if not _searched(store, dataset):
        said.append("There are no real frames to rank. Synthetic ones are left out.")
    if lacking:
        needed = "ground truth" if cue.needs_truth else "colour"
        said.append(f"Left out for lack of {needed}: {counted(lacking, 'frame')}.")
    return said


def open_candidates(desk: Desk, hid: int, dataset: str | None, most: int) -> list[Candidate]:
    """The best that show anything, without those that the analyst has decided on."""
    store = desk.store
    with store.reading():
        ranked = ranking(store, require_cue(store, hid), _searched(store, dataset))
        decided = _frames_with(desk, (Kind.OPINION, Kind.DISMISSAL), hid, dataset)
    showing = takewhile(lambda each: each.score > 0, ranked)
    return list(islice((each for each in showing if each.frame_key not in decided), most))


def proposal(study: "Study", dataset: str, frame: str, hid: int) -> tuple[Region, ...]:
    """The regions to suggest. None, for an entry about the whole frame."""
    if study.checklist[hid].scope == "frame":
        return ()
    arrays, _ = cue_scan.arrays_of(study.layers(dataset, frame))
    return cues.propose(require_cue(study.store, hid), *arrays)


def dismiss(desk: Desk, dataset: str | None, frame: str, hid: int) -> None:
    """Stop suggesting the frame to this analyst. It is no opinion, and no table counts it."""
    stored = references.dataset(desk.store, dataset)
    (key,) = keys_of(desk.store, stored, frame)
    entry = settings.checklist(desk.store)[hid]
    with desk.action(f"Dismiss {frame} for {hid}") as action:
        dismissal = Key(Kind.DISMISSAL, stored.key, key, hid=entry.hid)
        state = with_picture(opinions.SAID, desk.pictures(stored, [key])[key])
        opinions.set_own(action, dismissal, desk.spellings, state)


def restore_dismissed(desk: Desk, dataset: str | None, hid: int) -> int:
    """In that dataset, or with None in all. It returns how many frames come back."""
    with desk.action(f"Restore the dismissed candidates for {hid}") as action:
        dismissed = _frames_with(desk, [Kind.DISMISSAL], hid, dataset)
        for frame, dataset_key in dismissed.items():
            dismissal = Key(Kind.DISMISSAL, dataset_key, frame, hid=hid)
            opinions.set_own(action, dismissal, desk.spellings, ABSENT)
    return len(dismissed)


def _searched(store: Store, dataset: str | None) -> Sequence[StoredDataset]:
    if dataset is None:
        return references.real_datasets(store)
    stored = references.dataset(store, dataset)
    return [] if stored.is_synthetic else [stored]


def _frames_with(
    desk: Desk, kinds: Iterable[Kind], hid: int, dataset: str | None
) -> dict[int, int]:
    """The keys of the frames where the analyst has such an object, each with its dataset's."""
    names = desk.spellings
    found = {
        (record.frame, picture_of(record.value)): each.key
        for each in _searched(desk.store, dataset)
        for record in current.records(desk.store, *kinds, dataset=each.key, hid=hid, names=names)
    }
    changed = pictures.changed(desk.store, found)
    return {work[0]: key for work, key in found.items() if work not in changed}
