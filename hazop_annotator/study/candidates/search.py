"""Candidates for an entry: frames that its cue points at, or that look like its regions."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING

import numpy as np

from hazop_annotator import cues
from hazop_annotator.analysis.candidates.ranking import Candidate, Ranking, ranking
from hazop_annotator.checklist import Entry
from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.candidates import cue_scan
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.networks.weights import DINO
from hazop_annotator.progress import Progress
from hazop_annotator.regions import Region
from hazop_annotator.store import Store, settings
from hazop_annotator.store.candidates import cue_scores, indexed_views
from hazop_annotator.store.candidates.indexed_views import View
from hazop_annotator.store.checklist.checklist_versions import listed_entry
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.frames import keys_of
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import ABSENT, Key, Kind
from hazop_annotator.store.pictures.values import picture_of, with_picture
from hazop_annotator.store.tagging import opinions
from hazop_annotator.study.candidates import index, indexing, similar
from hazop_annotator.study.tagging.desk import Desk
from hazop_annotator.tasks import HasCues, Task

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study

_GET_WEIGHTS = "`hazop-annotator models --download` fetches the network that"
_ALIKE = 0.5  # from here on, an outline of what is alike is preferred to the cue's


def cue_of(task: Task, entry: Entry) -> cues.Cue | None:
    return cues.cue_for(entry.cue) if isinstance(task, HasCues) else None


def find(
    study: "Study",
    hid: int,
    dataset: str | None = None,
    *,
    scan: bool = True,
    progress: Progress | None = None,
) -> Ranking:
    """The entry's candidates in one dataset, or with None in all. It measures what it lacks.

    It learns from all analysts' work, so a window uses `open_candidates`.
    """
    store = study.store
    cue, searched = _cue(store, hid), _searched(store, dataset)
    taught = similar.lesson(store, hid, None)
    if cue is None and not (taught.outlined and DINO.is_there):
        raise _nothing_to_go_by(store, hid, taught)
    if scan and cue:
        cue_scan.scan(store, searched, progress)
    if scan and taught.outlined:
        indexing.build(store, searched, lambda: taught.views, progress, threads=0)
    return ranking(store, cue, searched, similar.likeness(store, taught))


def scan_all(study: "Study", first: str, progress: Progress) -> int:
    """For a window: in other processes, and that dataset first. It counts the troubled frames."""
    store, task = study.store, study.task
    searched = _starting_with(store, first)
    if any(cue_of(task, entry) for entry in study.checklist):
        cue_scan.scan(store, searched, progress, apart=True)
    return sum(len(cue_scores.problems(store, cues.EDITION, each.key)) for each in searched)


def index_all(
    study: "Study", dataset: str | None, first: Callable[[], Iterable[View]], progress: Progress
) -> None:
    """For a window: the views that `first` names, then that dataset, then the others.

    With None for the dataset, it is only those views.
    """
    searched = [] if dataset is None else _starting_with(study.store, dataset)
    indexing.build(study.store, searched, first, progress)


def remarks(study: "Study", hid: int, dataset: str | None) -> list[str]:
    """What a ranking by `find` lacks, and why."""
    store = study.store
    cue, searched = _cue(store, hid), _searched(store, dataset)
    if not searched:
        return ["There are no real frames to rank. Synthetic ones are left out."]
    said = _cue_remarks(store, cue, searched) if cue else []
    if not similar.lesson(store, hid, None).outlined:
        return said
    if not DINO.is_there:
        return [*said, f"Only the scan was used. {_GET_WEIGHTS} learns from the entry's regions."]
    known = indexed_views.digests(store)
    for each in searched:
        problems = dict(indexed_views.problems(store, each.key))
        said += [
            f"“{each.name}”, frame {id_}, is not indexed: {why}" for id_, why in problems.items()
        ]
        waiting = sum(key not in known for key in keys_of(store, each, None)) - len(problems)
        if waiting > 0:
            is_full = len(known) >= index.user_index().room
            why = "the index is full; raise HAZOP_CACHE_MB" if is_full else _why_not(store, each)
            said.append(f"“{each.name}” has {counted(waiting, 'frame')} not indexed: {why}.")
    return said


def open_candidates(
    desk: Desk, hid: int, dataset: str | None, most: int, leading: Sequence[int] = ()
) -> list[Candidate]:
    """The best that show anything, without those that the analyst has decided on.

    It learns only from what the analyst may see. The frames with the keys in `leading` come
    first, in that order, so that a list is not reordered under someone who is going through it.
    """
    store = desk.store
    likeness = similar.likeness(store, similar.lesson(store, hid, desk))
    with store.reading():
        ranked = ranking(store, _cue(store, hid), _searched(store, dataset), likeness)
        decided = _frames_with(desk, (Kind.OPINION, Kind.DISMISSAL), hid, dataset)
    ahead = ranked.of_frames([key for key in leading if key not in decided])
    passed = {*decided, *leading}
    showing = takewhile(lambda each: each.score > 0, ranked)
    others = (each for each in showing if each.frame_key not in passed)
    return list(islice(chain(ahead, others), most))


def proposal(
    study: "Study", dataset: str, frame: str, hid: int, desk: Desk | None = None
) -> tuple[Region, ...]:
    """The regions to suggest. None, for an entry about the whole frame.

    They are the cue's, unless a desk is given and the frame looks like the regions that it sees.
    """
    if study.checklist[hid].scope == "frame":
        return ()
    store, layers = study.store, study.layers(dataset, frame)
    learned: tuple[Region, ...] = ()
    if desk and (probe := similar.probe(store, similar.lesson(store, hid, desk))[0]):
        description = index.user_index().description(index.digest_of(index.pixels_of(layers)))
        if description is not None:
            learned, likeness = probe.outline(description)
            if likeness >= _ALIKE:
                return learned
    if cue := _cue(store, hid):
        return cues.propose(cue, *cue_scan.arrays_of(layers)[0]) or learned
    return learned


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


def _cue(store: Store, hid: int) -> cues.Cue | None:
    return cue_of(study_task(store), listed_entry(store, hid))


def _nothing_to_go_by(store: Store, hid: int, taught: similar.Lesson) -> UserError:
    entry = listed_entry(store, hid)
    unknown = f" (there is none called “{entry.cue}” for this task)" if entry.cue else ""
    remedy = f"{_GET_WEIGHTS} learns from its regions."
    if not taught.outlined:
        remedy = "Outline it in one frame, and frames like that one are found."
        remedy += "" if DINO.is_there else f" {_GET_WEIGHTS} does so."
    return UserError(
        f"HID {hid} ({entry.title}) has no cue{unknown}, so frames cannot be ranked for it yet. "
        f"{remedy}"
    )


def _cue_remarks(store: Store, cue: cues.Cue, searched: Sequence[StoredDataset]) -> list[str]:
    said, lacking = [], 0
    known = cue_scores.stamps(store, cues.EDITION)
    measured, scores = cue_scores.scores(store, cues.EDITION, cues.CUES.index(cue))
    for each in searched:
        problems = cue_scores.problems(store, cues.EDITION, each.key)
        said += [
            f"“{each.name}”, frame {frame}, is not fully measured: {why}" for frame, why in problems
        ]
        keys = keys_of(store, each, None)
        if waiting := sum(key not in known for key in keys):
            why = _why_not(store, each)
            said.append(f"“{each.name}” has {counted(waiting, 'frame')} not measured: {why}.")
        lacking += int(np.isin(keys, measured[~np.isfinite(scores)]).sum())
    if lacking:
        needed = "ground truth" if cue.needs_truth else "colour"
        said.append(f"Left out by the scan for lack of {needed}: {counted(lacking, 'frame')}.")
    return said


def _why_not(store: Store, dataset: StoredDataset) -> str:
    if dataset.folder is None:
        return "it is not where it was; `relink` it"
    return "the study is read-only" if store.read_only else "they have no image"


def _starting_with(store: Store, first: str) -> list[StoredDataset]:
    return sorted(references.real_datasets(store), key=lambda each: each.name != first)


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
