"""Taking other algorithms' results into a study, and keeping up with their files."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.evaluation.added_results import result_names, result_sources, submissions
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.evaluation.algorithms import check_name
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.evaluation import algorithms, result_files
from hazop_annotator.store.evaluation.algorithms import RESULTS, StoredAlgorithm
from hazop_annotator.tasks import ResultOptions, ScoresNumbers, ScoresPixels, TakesSubmissions

_TRIED_FILES = 8


class Pairing(NamedTuple):
    """The files that a source has for one dataset."""

    dataset: StoredDataset
    files: Mapping[int, ResultFile]  # by frame key
    missing: list[str]  # the ids of frames with ground truth and no file
    # In place of files, where a result is one number for each frame:
    numbers: Mapping[int, float] = {}
    source: Path = Path()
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
    for name, value in options.items():
        if value is not None and name not in task.result_options:
            option = name.replace("_", "-")
            raise UserError(f"--{option} does not apply to {task.wording.title}. Leave it out.")
    scale, pattern = options.get("scale"), options.get("files")
    known = references.all_datasets(store)
    asked = known if dataset is None and known else [references.dataset(store, dataset)]
    if isinstance(task, ScoresNumbers):
        offered = {each.name: frames.frames(store, each.key) for each in asked}
        name, numbers, remarks = task.read_numbers(source, offered, options)
        return [Pairing(references.dataset(store, name), {}, [], numbers, source, remarks)]
    assert isinstance(task, ScoresPixels)
    names = result_sources.list_files(source, task.result_suffixes)
    if pattern:
        names = [name for name in names if fnmatch(f"/{name}", f"*/{pattern}")]
    if not names:
        wanted = f"that matches {pattern}" if pattern else f"({', '.join(task.result_suffixes)})"
        raise UserError(f"{source} holds no result file {wanted}. Name a folder or zip of them.")
    pairings = []
    for stored in asked:
        its_frames = frames.frames(store, stored.key)
        folder = stored.folder or Path(stored.name)
        if isinstance(task, TakesSubmissions):
            found = task.pair_submission(source, names, its_frames)
            pairs = {key: "\n".join(parts) for key, parts in found.items()}
        else:
            pairs = result_names.pair(
                source, names, its_frames, folder, algorithm, task.result_suffixes
            )
        if pairs:
            files = {
                key: ResultFile(source, pairs[key], scale) for key in its_frames if key in pairs
            }
            missing = [
                each.id for key, each in its_frames.items() if each.has_truth and key not in pairs
            ]
            pairings.append(Pairing(stored, files, missing))
    if not pairings:
        examples = [frame for each in asked for frame in frames.index(store, each.key).ids[:1]]
        raise UserError(
            f"No file in {source} is named after a frame. It has {listing(names, 3)}, and the "
            f"frames have ids like {listing(examples, 3)}. Name each result after its frame."
        )
    taken = [file for pairing in pairings for file in pairing.files.values()]
    if len(set(taken)) < len(taken):
        choices = listing(pairing.dataset.name for pairing in pairings)
        raise UserError(
            f"The files in {source} fit several datasets. Name one (--dataset): {choices}."
        )
    for pairing in pairings:
        _require_readable(store, task, pairing)
    return pairings


def add(store: Store, algorithm: str, pairings: list[Pairing], progress: Progress | None) -> None:
    """Make these the algorithm's results. Scores of files that are the same as before stay."""
    stored = StoredAlgorithm(algorithm, RESULTS)
    if pairings[0].numbers:
        ((dataset, _, _, numbers, source, _),) = pairings
        submissions.add_numbers(store, stored, dataset, source, numbers)
        return
    made: submissions.Scored = {}
    for each in pairings if isinstance(study_task(store), TakesSubmissions) else []:
        made |= submissions.score_files(store, stored, each.dataset, each.files, progress)
    for dataset, files, *_ in pairings:
        source, _, scale = next(iter(files.values()))
        stamps, outdated = freshness.compare_results(store, stored, files, {}, progress)
        others = set(frames.index(store, dataset.key).keys) - files.keys()
        with store.writing():
            algorithms.put(store, stored)
            names = {key: file.name for key, file in files.items()}
            result_files.replace(store, algorithm, dataset.key, source, scale, names)
            freshness.note_results(store, stored, stamps, outdated | others)
    if made:
        submissions.keep(store, algorithm, made)


def refresh(store: Store, progress: Progress | None = None) -> None:
    """Drop the scores of changed files. Those of files that cannot be reached stay."""
    if not store.read_only and isinstance(study_task(store), ScoresNumbers):
        submissions.follow_labels(store)
    for (name, dataset), source in ({} if store.read_only else result_files.sources(store)).items():
        if (path := source.path) is None:
            continue
        stored, rows = algorithms.algorithm(store, name), result_files.files(store, name, dataset)
        files = {key: ResultFile(path, file, source.scale) for key, file, _ in rows}
        was_stamped = {key: stamp for key, _, stamp in rows}
        stamps, outdated = freshness.compare_results(store, stored, files, was_stamped, progress)
        if stamps:
            freshness.note_results(store, stored, stamps, outdated)
    result_sources.close_archives()


def _require_readable(store: Store, task: ScoresPixels, pairing: Pairing) -> None:
    """Refuse results of which none of the first few can be used, such as for want of a scale."""
    folder = pairing.dataset.require_folder()
    errors = []
    for key, file in islice(pairing.files.items(), _TRIED_FILES):
        try:
            layers = open_frame(folder, frames.frame(store, key))
            width, height = layers.size
            task.read_result(file.read(), file.scale, (height, width))
            return
        except UserError as error:
            errors.append(error)
    raise errors[0]
