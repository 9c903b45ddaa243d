"""Frames that a study holds twice. Whoever knows the errors of one knows those of the other."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from hazop_annotator.datasets import same_data
from hazop_annotator.datasets.own_data import OWN_LAYOUT
from hazop_annotator.datasets.writing import as_path
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.database import Store, derived

COMPACT_LIST = "hazards.csv"  # in a compact set's folder
Place = tuple[int, int]  # a dataset's key, and a frame's or 0 for all


@derived
def counterparts(store: Store) -> dict[Place, set[Place]]:
    """For a frame or a whole dataset, the other places that show the same."""
    real, pairs = references.real_datasets(store), list[list[Place]]()
    for one, other in combinations(real, 2):
        if same_data(one.fingerprint, other.fingerprint):
            pairs += _of_twins(store, one, other)
    for copy in real:
        if copy.layout == OWN_LAYOUT and len(real) > 1:
            pairs += _of_compact(store, copy, [each for each in real if each is not copy])
    found = defaultdict(set)
    for pair in pairs:
        for here, there in (pair, pair[::-1]):
            found[here].add(there)
            found[here[0], 0].add(there)
    return dict(found)


def _of_twins(store: Store, one: StoredDataset, other: StoredDataset) -> Iterator[list[Place]]:
    ours, theirs = frames.index(store, one.key), frames.index(store, other.key)
    for key, frame in zip(ours.keys, ours.ids, strict=True):
        if frame in theirs.row_of_id:
            yield [(one.key, key), (other.key, theirs.keys[theirs.row_of_id[frame]])]


def _of_compact(
    store: Store, copy: StoredDataset, others: list[StoredDataset]
) -> Iterator[list[Place]]:
    """A compact set's ids are DATASET/FRAME. After a rename, every dataset is suspected."""
    index, named = frames.index(store, copy.key), {as_path(each.name): [each] for each in others}
    suspects = others if copy.folder and (copy.folder / COMPACT_LIST).exists() else []
    for key, frame in zip(index.keys, index.ids, strict=True):
        prefix, _, rest = frame.partition("/")
        for source in named.get(prefix, suspects):
            if original := _as_copied(store, source.key).get(rest):
                yield [(copy.key, key), (source.key, original)]


@derived
def _as_copied(store: Store, dataset: int) -> dict[str, int]:
    """Frame keys, by what follows the dataset's name in a compact set."""
    index = frames.index(store, dataset)
    return {
        as_path(f"dataset/{frame}").partition("/")[2]: key
        for key, frame in zip(index.keys, index.ids, strict=True)
    }
