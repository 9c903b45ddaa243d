"""Renders the datasets, has them tagged and evaluates them."""

from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import closing, contextmanager
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.pools import Processes
from hazop_annotator.locations import user_folder
from hazop_annotator.matchers import DEFAULT_ALGORITHMS, match
from hazop_annotator.progress import Progress
from hazop_annotator.study import Study

from . import files, script
from .analysts import Areas, simulate
from .hazards import affected
from .render.pair import render
from .scenes import DATASETS, compose, seed_of

_FRAMES = [(dataset, frame) for dataset, frames in DATASETS.items() for frame in frames]
_STEPS = 2 * len(_FRAMES)  # each frame is rendered, then scored


def default_folder() -> Path:
    return user_folder("data") / "demo"


def build_demo(folder: str | PathLike[str], progress: Progress | None = None) -> Path:
    """Make whatever the demo in that folder lacks, and return its study's path.

    A study that is there already keeps all its work. `progress` may raise to stop; the next
    call goes on from there.
    """
    folder = Path(folder).absolute()
    path = folder / files.STUDY_NAME
    report = progress or (lambda done, total: None)
    try:
        files.claim(folder)
        if path.exists():
            _render(folder, report, with_areas=False)
        else:
            with _compiling_matchers(report):
                _create_study(path, _render(folder, report, with_areas=True))
    except OSError as error:
        raise UserError(
            f"The demo cannot be written to {folder}: {error.strerror}. Choose another folder."
        ) from error
    with Study.open(path) as study:
        _evaluate(study, report)
    report(_STEPS, _STEPS)
    return path


@contextmanager
def _compiling_matchers(progress: Progress) -> Iterator[None]:
    """Meanwhile and once, or each worker of a first evaluation would begin with it.

    A failure is left for the evaluation to meet and report.
    """
    image = np.zeros((48, 64, 3), np.uint8)
    on_a_small_pair = partial(match, image, image, max_disparity=16)
    with closing(Processes(1)) as pool:
        runs = [pool.call(on_a_small_pair, name) for name in DEFAULT_ALGORITHMS]
        yield
        while wait(runs, timeout=0.1).not_done:
            progress(len(_FRAMES), _STEPS)


def _render(folder: Path, progress: Progress, *, with_areas: bool) -> Areas:
    areas: dict[tuple[str, str, int], np.ndarray] = {}
    for done, (dataset, frame) in enumerate(_FRAMES):
        progress(done, _STEPS)
        hids = [key[2] for key in script.OPINIONS if with_areas and key[:2] == (dataset, frame)]
        if hids or not files.has_frame(folder / dataset, frame):
            scene = compose(dataset, frame)
            pair = render(scene, seed_of(frame))
            files.write_frame(folder / dataset, frame, scene, pair)
            areas |= {(dataset, frame, hid): affected(hid, scene, pair) for hid in hids}
    return areas


def _create_study(path: Path, areas: Areas) -> None:
    """The study gets its name once it is complete, so that a half-tagged one never stays."""
    draft = path.with_name(f".{path.stem}.partial{path.suffix}")
    for study_file in draft, path:
        for ending in "-wal", "-shm", "-journal":  # SQLite would apply these to the new file
            Path(f"{study_file}{ending}").unlink(missing_ok=True)
    draft.unlink(missing_ok=True)
    with Study.create(draft) as study:
        for dataset in DATASETS:
            study.add(path.with_name(dataset))
        simulate(study, areas)
    draft.rename(path)


def _evaluate(study: Study, progress: Progress) -> None:
    """Score the demo's own frames. A dataset that the user has added may take hours."""
    folders = {study.path.with_name(dataset).resolve() for dataset in DATASETS}
    names = [
        each.name for each in study.datasets if each.folder and each.folder.resolve() in folders
    ]

    def advance(done: int, total: int) -> None:
        progress(len(_FRAMES) + len(_FRAMES) * done // max(total, 1), _STEPS)

    if names:
        study.evaluate(DEFAULT_ALGORITHMS, names, progress=advance)
