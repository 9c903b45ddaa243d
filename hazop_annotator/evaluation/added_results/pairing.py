"""Which of a source's files are a dataset's results."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.added_results import result_names, result_sources
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.tasks import ResultOptions, ScoresPixels, TakesSubmissions


class Listing(NamedTuple):
    """The files of a source that may be results."""

    task: ScoresPixels
    source: Path
    options: ResultOptions
    names: Sequence[str]
    suffixes: Sequence[str]  # where a map is there in several formats, the first counts

    def digest(self, store: Store, dataset: StoredDataset) -> str:
        """The same for as long as `pairs` would be."""
        lines = (*self.suffixes, *self.names, *frames.index(store, dataset.key).ids)
        return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]

    def pairs(self, store: Store, dataset: StoredDataset, algorithm: str) -> dict[int, str]:
        """The names of the frames' files, by key."""
        own = frames.frames(store, dataset.key)
        if isinstance(self.task, TakesSubmissions):
            found = self.task.pair_submission(self.source, self.names, own)
            return {key: "\n".join(parts) for key, parts in found.items()}
        folder = dataset.folder or Path(dataset.name)
        return result_names.pair(self.source, self.names, own, folder, algorithm, self.suffixes)

    def successors(self, before: Mapping[int, str]) -> dict[int, str]:
        """Those names, each in the format that counts now."""
        ranked = sorted(self.names, key=lambda name: -self.suffixes.index(_suffix(name)))
        by_stem = {_stem(name): name for name in ranked}
        return {key: by_stem.get(_stem(name), name) for key, name in before.items()}


def list_results(task: ScoresPixels, source: Path, options: ResultOptions) -> Listing:
    names = result_sources.list_files(source, task.result_suffixes)
    if pattern := options.get("files"):
        names = [name for name in names if fnmatch(f"/{name}", f"*/{pattern}")]
    listing = Listing(task, source, options, names, task.result_suffixes)
    later = _later_format(listing) if source.is_dir() else None
    return listing._replace(suffixes=(later, *task.result_suffixes)) if later else listing


def _later_format(listing: Listing) -> str | None:
    """Of maps that are there twice: the format of a later run, as against a picture of each."""
    counts = Counter(map(_stem, listing.names))
    times: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name in listing.names if len(counts) < len(listing.names) else ():
        if counts[_stem(name)] > 1:
            try:
                written = os.stat(f"{listing.source}/{name}").st_mtime_ns  # noqa: PTH116 - speed
            except OSError:
                continue
            times[_suffix(name)].append((written, name))
    for suffix in sorted(times, key=lambda each: min(times[each]), reverse=True):
        start, name = min(times.pop(suffix))
        if _is_map(listing, name):
            is_later = times and all(max(others)[0] < start for others in times.values())
            return suffix if is_later else None
    return None


def _is_map(listing: Listing, name: str) -> bool:
    try:
        listing.task.require_result(ResultFile(listing.source, name).read(), listing.options)
    except UserError:
        return False
    return True


def _stem(name: str) -> str:
    return name.rpartition(".")[0]


def _suffix(name: str) -> str:
    return f".{name.rpartition('.')[2].lower()}"
