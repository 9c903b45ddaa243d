"""A study takes a revised checklist, and its analysts look again at what was reworded."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hazop_annotator.checklist import Checklist
from hazop_annotator.checklist.difference import Difference, changes_between
from hazop_annotator.checklist.draft import DUPLICATE, NOT_RELEVANT, RELEVANT, Draft, DraftRow
from hazop_annotator.disk.names import AnyPath
from hazop_annotator.errors import UserError
from hazop_annotator.store import Store, settings
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.tagging import tags
from hazop_annotator.store.team import analysts
from hazop_annotator.store.team.analysts import system_user
from hazop_annotator.study.tagging.desk import Desk

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study


class Reworded(NamedTuple):
    """One analyst's tags of one entry in one dataset, which wait for another look."""

    dataset: str
    hid: int
    frames: list[str]
    before: str  # the criterion that the first of them was judged by, if the study knows it


def read_revised(study: "Study", path: Path) -> Draft:
    from hazop_annotator.checklist.draft_files import read_draft

    draft = read_draft(path, study.task.name)
    if not draft.funnel.distinct:
        raise UserError(
            f"{path} is a generic list, with no criteria. Specialise it in the checklist editor."
        )
    return draft


def draft_of(study: "Study") -> Draft:
    """The study's list, with the entries that it has merged or removed, to be revised."""
    now = checklist_versions.in_force(study.store)
    rows = [
        DraftRow(entry, DUPLICATE, now.merged[entry.hid])
        if entry.hid in now.merged
        else DraftRow(entry, NOT_RELEVANT if entry.hid in now.removed else RELEVANT)
        for entry in checklist_versions.every_entry(study.store)
    ]
    return Draft.of(now.checklist, rows)


def compare(store: Store, draft: Draft) -> Difference:
    with store.reading():
        now, (checklist, merged) = checklist_versions.in_force(store), _revised(store, draft)
        carried = {hid: merged.get(into, into) for hid, into in now.merged.items()}
        newly = {hid: into for hid, into in merged.items() if carried.get(hid) != into}
        changes = changes_between(now.checklist, checklist, newly, tags.counts(store))
        return Difference(changes, not changes and checklist == now.checklist)


def revise_checklist(
    study: "Study", source: AnyPath | Draft, *, by: str | None = None, dry_run: bool = False
) -> Difference:
    """Take a revised checklist, as one action. A dry run only gives the difference."""
    store = study.store
    draft = source if isinstance(source, Draft) else read_revised(study, Path(source))
    if dry_run:
        return compare(store, draft)
    author = analysts.tidy_name(by or system_user())
    with revisions.action(store, author, f"Take the checklist “{draft.name}”") as action:
        difference = compare(store, draft)
        if not difference.is_empty:
            checklist, merged = _revised(store, draft)
            checklist_versions.keep(store, checklist)
            action.put(Key(Kind.CHECKLIST), checklist_versions.to_value(checklist, merged))
    study.measure()  # joined regions are new
    return difference


def reworded_tags(desk: Desk) -> list[Reworded]:
    store = desk.store
    with store.reading():
        digests = checklist_versions.checklists(store)
        hids = frozenset().union(
            *(checklist_versions.reworded_since(store, each) for each in digests)
        )
        if not hids:
            return []
        groups: dict[tuple[int, int], dict[str, str | None]] = defaultdict(dict)
        for dataset, hid, frame, digest in tags.of_analyst(store, desk.spellings, hids):
            if hid in checklist_versions.reworded_since(store, digest):
                groups[dataset, hid][frame] = digest
        names = {each.key: each.name for each in references.datasets(store)}
        found = []
        for (dataset, hid), frames in groups.items():
            then = checklist_versions.earlier_list(store, next(iter(frames.values())))
            before = then[hid].criterion if then and hid in then else ""
            found.append(Reworded(names[dataset], hid, list(frames), before))
        return found


def confirm(desk: Desk, dataset: str | None, frame: str, hid: int) -> bool:
    """Say that one's tag also meets the reworded criterion. False if there is no such tag."""
    if not desk.has_tag(dataset, frame, hid):
        return False
    with desk.action(f"Confirm {hid} on {frame}"):
        return bool(desk.tag(dataset, frame, hid))


def _revised(store: Store, draft: Draft) -> tuple[Checklist, dict[int, int]]:
    """The list as the study will have it, and all merges so far."""
    if draft.task != (task := settings.task_name(store)):
        raise UserError(f"“{draft.name}” is for the task “{draft.task}”. Choose a list for {task}.")
    checklist, known = draft.checklist(), checklist_versions.every_entry(store)
    entries = (
        replace(entry, cue=known[entry.hid].cue) if entry.hid in known and not entry.cue else entry
        for entry in checklist
    )
    given = {hid: into for hid, into in draft.merged.items() if hid in known}
    merged = {
        hid: given.get(into, into)
        for hid, into in checklist_versions.in_force(store).merged.items()
        if hid not in checklist
    }
    return replace(checklist, entries=tuple(entries)), merged | given
