"""Pictures from elsewhere: those of another study in a merge, and those of work in format 1."""

from collections.abc import Mapping
from pathlib import Path

from hazop_annotator.datasets import Dataset, fingerprint, same_data
from hazop_annotator.datasets.model import Frame
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.freshness.stamps import content, old_stamp
from hazop_annotator.store.log.objects import OF_PICTURE, topics_of

_OldFiles = Mapping[int, tuple[str | None, str | None, str | None]]  # stamp, content, sample


def is_waiting(store: Store) -> bool:
    """Whether it comes from format 1, and has not met its files since."""
    query = "SELECT EXISTS (SELECT 1 FROM old_files), EXISTS (SELECT 1 FROM frame_pictures)"
    return store.rows(query) == [(1, 0)]


def from_format_1(store: Store, dataset: int, folder: Path, progress: Progress | None) -> None:
    """Work in format 1 was done on the present picture, unless the files say otherwise."""
    waiting = store.rows(
        "SELECT frame FROM frame_pictures JOIN frames ON key = frame "
        "WHERE dataset = ? AND first IS NULL AND NOT gone",
        [dataset],
    )
    if not waiting:
        return
    query = (
        "SELECT frame, old.stamp, old.content, sample FROM old_files AS old "
        "JOIN frames ON key = frame WHERE dataset = ? AND NOT gone"
    )
    old: _OldFiles = {key: tuple(rest) for key, *rest in store.rows(query, [dataset])}
    found = frames.some(store, old.keys())
    sampled = {found[key].id: sample for key, (_, _, sample) in old.items() if sample}
    now = fingerprint(Dataset("", folder, "", "", [f for f in found.values() if f.id in sampled]))
    # A dataset that was copied as a whole has new times throughout, and those tell nothing.
    is_copy = same_data(sampled, now) and not any(
        was == old_stamp(folder, found[key]) for key, (was, _, _) in old.items() if was
    )

    def has_changed(key: int) -> bool:
        (was_stamped, held, sample), frame = old[key], found[key]
        if was_stamped == old_stamp(folder, frame):
            return False
        if held:
            return held != content(folder, frame)
        return _differs(sample, now, frame) or bool(was_stamped and not is_copy)

    keys = [key for (key,) in waiting if key in old]
    verdicts = dict(zip(keys, in_threads(has_changed, keys, progress), strict=True))
    lost = {key: next(filter(None, old[key])) for key in keys if verdicts[key]}
    with store.writing():
        pictures.name_pixels(store, lost.values())
        store.execute_many(
            "UPDATE frame_pictures SET first = coalesce(?, stamp) "
            "WHERE frame = ? AND first IS NULL",
            [(lost.get(key), key) for (key,) in waiting],
        )


def _differs(sample: str | None, now: Mapping[str, str], frame: Frame) -> bool:
    return sample is not None and now.get(frame.id, sample) != sample


def from_study(store: Store, schema: str, before: int) -> None:
    """In a merge, after the revisions that followed `before` have been taken.

    Where we have not seen a frame, the other's picture stands until our files are looked at.
    """
    store.execute(
        f"INSERT INTO main.pictures SELECT * FROM {schema}.pictures WHERE 1 {pictures.UNLESS_KNOWN}"
    )
    theirs = f"{schema}.frame_pictures AS other CROSS JOIN frame_keys ON theirs = other.frame"
    store.execute(
        "INSERT OR IGNORE INTO main.frame_pictures SELECT ours, stamp, CASE WHEN ours NOT IN "
        "(SELECT frame FROM main.old_files) AND first IN (SELECT stamp FROM main.pictures) "
        f"THEN first END FROM {theirs} WHERE stamp IN (SELECT stamp FROM main.pictures) "
        "AND ours IN (SELECT frame FROM main.revisions WHERE arrival > ?)",
        [before],
    )
    # Work that names no picture is of their first one. That has to be said unless it is ours too.
    differing = store.rows(
        f"SELECT other.first, ours FROM {theirs} "
        "JOIN main.pictures AS was ON was.stamp = other.first "
        "LEFT JOIN main.frame_pictures AS own ON own.frame = ours "
        "LEFT JOIN main.pictures AS here ON here.stamp = own.first "
        "WHERE was.pixels IS NOT here.pixels AND NOT EXISTS "
        "(SELECT 1 FROM main.old_files WHERE frame = ours AND stamp = other.first)"
    )
    kinds = ", ".join(f"'{kind}'" for kind in OF_PICTURE)
    store.execute_many(
        "UPDATE main.revisions SET value = json_set(iif(value = 'true', '{}', value), "
        f"'$.picture', ?1) WHERE kind IN ({kinds}) AND frame = ?2 AND +arrival > {before:d} "
        "AND dataset = (SELECT dataset FROM main.frames WHERE key = ?2) "
        "AND value IS NOT NULL AND value ->> 'picture' IS NULL",
        differing,
        topics_of(*OF_PICTURE),
    )
