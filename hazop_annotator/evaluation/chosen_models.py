"""The ONNX files that this user has chosen on this machine.

A study holds only a model's hash. The way from there to a file is kept here, in the user's own
folder, so nothing that comes with a study can make us load one.
"""

import json
import re
from collections.abc import Mapping
from concurrent.futures import wait
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hazop_annotator.disk.writing import appearing, make_folder_for
from hazop_annotator.errors import UserError
from hazop_annotator.locations import user_folder
from hazop_annotator.matchers.onnx import files
from hazop_annotator.matchers.onnx.conventions import Convention, Recognition
from hazop_annotator.matchers.onnx.files import ModelFiles
from hazop_annotator.matchers.onnx.matcher import Model, size_in
from hazop_annotator.progress import Progress

_LOOK_UP_SECONDS = 0.1


class _Record(NamedTuple):
    paths: list[str]  # the latest first
    weights: list[str]
    recognition: Recognition


def choose(path: str | Path, changes: Mapping[str, Any], progress: Progress | None = None) -> Model:
    """Only for a path that the user has just given. A model is recognised the first time."""
    found = files.read(path)
    known = _record(found.version)
    recognition = known.recognition if known else _recognised(found.path, changes, progress)
    paths = list(dict.fromkeys([str(found.path), *(known.paths if known else ())]))
    if (record := _Record(paths, list(found.weights), recognition)) != known:
        make_folder_for(_place(found.version))
        with appearing(_place(found.version)) as draft:
            draft.write_text(json.dumps(record), encoding="utf-8")
    return Model(found, recognition)


def find(name: str, version: str) -> Model:
    """The model with that hash, if it was chosen here and its file is still the same."""
    record = _record(version)
    remedy = f"Choose its file in Evaluate, or give it as -a {name}=FILE.onnx."
    if record is None:
        raise UserError(f"“{name}” is a network that you have not chosen on this machine. {remedy}")
    for path in record.paths:
        if (found := ModelFiles(Path(path), tuple(record.weights), version)).is_unchanged():
            return Model(found, record.recognition)
    raise UserError(
        f"{record.paths[0]} has changed or gone since it was chosen as “{name}”, whose scores "
        f"are those of the earlier file. {remedy}"
    )


def _place(version: str) -> Path:
    return user_folder("config") / "chosen-models" / f"{version}.json"


def _record(version: str) -> _Record | None:
    if not re.fullmatch("[0-9a-f]{64}", version):  # it may come from someone else's study
        return None
    try:
        paths, weights, (convention, *rest) = json.loads(_place(version).read_bytes())
        return _Record(paths, weights, Recognition(Convention(*convention), *rest))
    except (OSError, ValueError, TypeError):
        return None


def _recognised(path: Path, changes: Mapping[str, Any], progress: Progress | None) -> Recognition:
    """In a process of its own, which can be stopped, and whose crash or memory is not ours."""
    from hazop_annotator.evaluation.pools import Processes, WorkerDied

    with closing(Processes(1)) as pool:
        future = pool.call(partial(_recognise, size=size_in(changes)), path)
        while not wait([future], _LOOK_UP_SECONDS).done:
            if progress:
                progress(0, 0)
        try:
            return future.result()
        except WorkerDied:
            raise UserError(
                f"{path} ended the process that tried it: it is damaged, or needs more memory "
                "than is free here. Export it again, for smaller images."
            ) from None


def _recognise(path: Path, size: tuple[int, int]) -> Recognition:
    from hazop_annotator.matchers.onnx.recognition import recognise

    return recognise(path, *size)
