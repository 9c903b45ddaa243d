"""Taking other algorithms' results into a study."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.evaluation.added_results import checking, following, submissions
from hazop_annotator.evaluation.added_results.pairing import list_results
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.evaluation.algorithms import check_name
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.evaluation import algorithms, result_files
from hazop_annotator.store.evaluation.algorithms import RESULTS, StoredAlgorithm
from hazop_annotator.tasks import ResultOptions, ScoresNumbers, ScoresPixels, TakesSubmissions


class Pairing(NamedTuple):
    """The files that a source has for one dataset."""

    dataset: StoredDataset
    source: Path
    options: ResultOptions
    digest: str  # of what the source holds
    files: Mapping[int, ResultFile]  # by frame key
    missing: list[str]  # the ids of frames with ground truth and no file
    # In place of files, where a result is one number for each frame:
    numbers: Mapping[int, float] = {}
    remarks: Sequence[str] = ()

    def lines(self, most_listed: int) -> list[str]:
        if self.numbers:
            found = counted(len(self.numbers), "frame")
            return [f"“{self.dataset.name}” has scores for {found}.", *self.remarks]
        found = counted(len(self.files), "result")
        example = next(iter(self.files.values())).parts[0].name
        lines = [f"“{self.dataset.name}” has {found}, such as {example}."]
        if self.missing:
            missing = counted(len(self.missing), "frame")
            lines.append(f"Missing for {missing}: {listing(self.missing, most_listed)}.")
        return lines


def find(
    store: Store, source: Path, algorithm: str, dataset: str | None, options: ResultOptions
) -> list[Pairing]:
    """What `add` would take. Without a dataset's name, it is those whose frames the files name."""
    check_name(store, algorithm, RESULTS)
    task, source = study_task(store), source.absolute()
    options = cast(
        ResultOptions, {name: value for name, value in options.items() if value is not None}
    )
    for name in options:
        if name not in task.result_options:
            option = name.replace("_", "-")
            raise UserError(f"--{option} does not apply to {task.wording.title}. Leave it out.")
    known = references.all_datasets(store)
    asked = known if dataset is None and known else [references.dataset(store, dataset)]
    if isinstance(task, ScoresNumbers):
        offered = {each.name: frames.frames(store, each.key) for each in asked}
        held = submissions.file_digest(source)
        name, numbers, remarks = task.read_numbers(source, offered, options)
        return [
            Pairing(
                references.dataset(store, name), source, options, held, {}, [], numbers, remarks
            )
        ]
    assert isinstance(task, ScoresPixels)
    insists = options.pop("insist", False)
    options = task.checked_options(options)
    listed = list_results(task, source, options)
    names = listed.names
    if not names:
        pattern = options.get("files")
        wanted = f"that matches {pattern}" if pattern else f"({', '.join(task.result_suffixes)})"
        raise UserError(f"{source} holds no result file {wanted}. Name a folder or zip of them.")
    pairings = []
    for stored in asked:
        if pairs := listed.pairs(store, stored, algorithm):
            its_frames = frames.frames(store, stored.key)
            files = {
                key: ResultFile(source, pairs[key], options) for key in its_frames if key in pairs
            }
            missing = [
                each.id for key, each in its_frames.items() if each.has_truth and key not in pairs
            ]
            pairings.append(
                Pairing(stored, source, options, listed.digest(store, stored), files, missing)
            )
    if not pairings:
        examples = [frame for each in asked for frame in frames.index(store, each.key).ids[:1]]
        raise UserError(
            f"No file in {source} is named after a frame. It has {listing(names, 3)}, and the "
            f"frames have ids like {listing(examples, 3)}. Name each result after its frame."
        )
    taken = [file.name for pairing in pairings for file in pairing.files.values()]
    if len(set(taken)) < len(taken):
        choices = listing(pairing.dataset.name for pairing in pairings)
        raise UserError(
            f"The files in {source} fit several datasets. Name one (--dataset): {choices}."
        )
    for pairing in pairings:
        folder, index = pairing.dataset.require_folder(), frames.index(store, pairing.dataset.key)
        scored = {
            key: file
            for key, file in pairing.files.items()
            if index.has_truth[index.row_of_key[key]]
        }
        if scored and not insists:
            checking.require_convention(store, task, folder, scored)
        checking.require_readable(store, task, folder, pairing.files)
    return pairings


def add(store: Store, algorithm: str, pairings: list[Pairing], progress: Progress | None) -> None:
    """Make these the algorithm's results. Scores of files that are the same as before stay."""
    stored = StoredAlgorithm(algorithm, RESULTS)
    if pairings[0].numbers:
        (only,) = pairings
        submissions.add_numbers(store, stored, only.dataset, only.source, only.digest, only.numbers)
        return
    made: submissions.Scored = {}
    for each in pairings if isinstance(study_task(store), TakesSubmissions) else []:
        made |= submissions.score_files(store, stored, each.dataset, each.files, progress)
    for dataset, source, options, digest, files, *_ in pairings:
        names = {key: file.name for key, file in files.items()}
        stamps, outdated = following.compare(store, stored, source, options, names, {}, progress)
        others = set(frames.keys_by_id(store, dataset.key).values()) - files.keys()
        with store.writing():
            algorithms.put(store, stored)
            result_files.put_source(store, algorithm, dataset.key, source, options, digest)
            result_files.change(store, algorithm, names, others)
            freshness.note_results(store, stored, stamps, outdated | others)
    if made:
        submissions.keep(store, algorithm, made)
