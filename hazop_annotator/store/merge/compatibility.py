"""Whether another study fits this one: its task, its checklist, and which dataset is which."""

from functools import partial
from pathlib import Path

from hazop_annotator.checklist import Checklist
from hazop_annotator.datasets import Dataset, fingerprint, same_data
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.store import settings
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.database import Store


def require_same_rules(store: Store, other: Store, path: Path) -> None:
    """The checklists fit if one study has had the list that the other began with or has now."""
    ours, theirs = settings.task_name(store), settings.task_name(other)
    if ours != theirs:
        raise UserError(
            f"{path} is a study of {theirs}, and this one of {ours}, so they cannot be merged."
        )
    if not (_has_had(store, other) or _has_had(other, store)):
        differences = _differences(settings.checklist(store), settings.checklist(other))
        raise UserError(
            f"{path} uses another checklist ({differences}), so its HIDs may mean other things. "
            "Nothing was merged. If one list revises the other, let the study with the older one "
            "take it (`revise-checklist`). Else export its `tags`, and `import` those that apply."
        )


def _has_had(store: Store, other: Store) -> bool:
    digests = {checklist_versions.first_digest(other), checklist_versions.in_force(other).digest}
    return not digests.isdisjoint(checklist_versions.checklists(store))


def match_datasets(store: Store, other: Store, path: Path) -> dict[int, StoredDataset | None]:
    """Our dataset for each of the other's keys, or None if it is new here."""
    free, theirs = list(references.datasets(store)), references.datasets(other)
    matches: dict[int, StoredDataset | None] = dict.fromkeys(each.key for each in theirs)
    for by_name in (True, False):
        for dataset in (each for each in theirs if matches[each.key] is None):
            candidates = (each for each in free if (each.name == dataset.name) == by_name)
            for ours in sorted(candidates, key=partial(_unlikeness, dataset)):
                if _is_same(store, ours, other, dataset):
                    matches[dataset.key] = ours
                    free.remove(ours)
                    break
    _match_further_parts(store, other, matches)
    names = {each.name for each in references.datasets(store)}
    for dataset in theirs:
        if matches[dataset.key] is None and dataset.name in names:
            raise UserError(
                f"{path} has other data under the name “{dataset.name}”, so its tags would not "
                "fit the frames here. Nothing was merged. Rename the dataset in one of the "
                "studies (`rename-dataset`), and the merge will keep both."
            )
    return matches


def _match_further_parts(
    store: Store, other: Store, matches: dict[int, StoredDataset | None]
) -> None:
    """Scenes that were added one by one over there all belong to the dataset that has them here."""
    for dataset in (each for each in references.datasets(other) if matches[each.key] is None):
        for ours in references.datasets(store):
            parts = [key for key, match in matches.items() if match and match.key == ours.key]
            is_further = parts and _is_apart(other, dataset.key, parts)
            if is_further and _is_same(store, ours, other, dataset):
                matches[dataset.key] = ours
                break


def scenes_apart(
    store: Store, other: Store, matches: dict[int, StoredDataset | None]
) -> dict[int, list[int]]:
    """For each of the other's datasets, further scenes of it that were added here one by one."""
    taken = {match.key for match in matches.values() if match}
    scenes: dict[int, list[int]] = {key: [] for key in matches}
    for dataset in references.datasets(other):
        if not (match := matches[dataset.key]):
            continue
        for ours in references.datasets(store):
            if ours.key in taken or ours.layout != match.layout:
                continue
            parts = [match.key, *scenes[dataset.key]]
            if _is_apart(store, ours.key, parts) and _is_same(store, ours, other, dataset):
                scenes[dataset.key].append(ours.key)
                taken.add(ours.key)
    return scenes


def _is_apart(holder: Store, dataset: int, parts: list[int]) -> bool:
    """Whether the dataset shares no frame id with any of the parts."""
    ids = frames.index(holder, dataset).row_of_id.keys()
    return all(ids.isdisjoint(frames.index(holder, key).ids) for key in parts)


def _unlikeness(theirs: StoredDataset, ours: StoredDataset) -> int:
    """So that a whole dataset goes to the whole, and not to one of its scenes added on its own."""
    return len(theirs.fingerprint.items() ^ ours.fingerprint.items())


def _is_same(store: Store, ours: StoredDataset, other: Store, theirs: StoredDataset) -> bool:
    verdict = same_data(ours.fingerprint, theirs.fingerprint)
    # If the samples do not meet, one may be a small part of the other: read that part's sample.
    for holder, dataset, sample in (
        (store, ours, theirs.fingerprint),
        (other, theirs, ours.fingerprint),
    ):
        if verdict is None and ours.layout == theirs.layout and (folder := dataset.folder):
            rows = frames.index(holder, dataset.key)
            keys = [rows.keys[rows.row_of_id[each]] for each in sample if each in rows.row_of_id]
            shared = [frames.frame(holder, key) for key in keys]
            verdict = same_data(sample, fingerprint(Dataset("", folder, "", "", shared)))
    return bool(verdict) or (ours.name == theirs.name and _was_same(store, ours, other, theirs))


def _was_same(store: Store, ours: StoredDataset, other: Store, theirs: StoredDataset) -> bool:
    """Its files may have been renumbered or saved anew since. Each tag knows its own picture."""
    folders = ours.folder, theirs.folder
    is_alike = (ours.layout, ours.options) == (theirs.layout, theirs.options)
    if is_alike and folders[0] and folders[1] and folders[0].samefile(folders[1]):
        return True
    query = "SELECT DISTINCT action FROM revisions WHERE dataset = ? AND frame != 0"
    return not set(store.rows(query, [ours.key])).isdisjoint(other.rows(query, [theirs.key]))


def _differences(ours: Checklist, theirs: Checklist) -> str:
    groups = {
        "only there": [entry.hid for entry in theirs if entry.hid not in ours],
        "only here": [entry.hid for entry in ours if entry.hid not in theirs],
        "worded differently": [
            entry.hid for entry in theirs if entry.hid in ours and ours[entry.hid] != entry
        ],
    }
    parts = [
        f"{counted(len(hids), 'entry', 'entries')} {how}: {listing(hids, 5)}"
        for how, hids in groups.items()
        if hids
    ]
    return "; ".join(parts) or "the same entries in another order"
