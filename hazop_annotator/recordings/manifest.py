"""recording.json: what an unpacked folder was made from, so that only that work goes on in it."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES
from hazop_annotator.datasets.description import DESCRIPTION_NAME
from hazop_annotator.datasets.fingerprints import content_hash
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.disk.writing import appearing
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.planning import Plan, SourcePlan

MANIFEST_NAME = "recording.json"


def is_unpacked(folder: Path) -> bool:
    return bool(_read(folder))


def is_of(folder: Path, plan: Plan) -> bool:
    """Whether the folder has this recording, however it was rectified."""
    return _agrees(folder, plan, "content")


def continues(folder: Path, plan: Plan) -> bool:
    """Whether the frames that the folder has are the very ones that the plan gives."""
    return _agrees(folder, plan, "content", "making")


def begin(folder: Path, plan: Plan) -> None:
    options, before = plan.recording.options, _read(folder)
    choice = [options.every, options.start, options.end]
    if before and before.get("choice") != choice and not (folder / DESCRIPTION_NAME).exists():
        shutil.rmtree(folder)  # unfinished, and of frames that are no longer wanted
        before = {}
    folder.mkdir(parents=True, exist_ok=True)
    sequences = before.get("sequences", {}) | _sequences(plan)
    with appearing(folder / MANIFEST_NAME) as draft:
        draft.write_text(json.dumps({"choice": choice, "sequences": sequences}), "utf-8")


def _read(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(read_bytes(folder / MANIFEST_NAME, 64 * MAX_TEXT_BYTES))
        is_ours = all("making" in each.keys() for each in manifest["sequences"].values())  # noqa: SIM118
    except (UserError, ValueError, LookupError, TypeError, AttributeError):
        return {}
    return manifest if is_ours else {}


def _agrees(folder: Path, plan: Plan, *keys: str) -> bool:
    if not (theirs := _read(folder).get("sequences")):
        return False
    ours = _sequences(plan)
    shared = theirs.keys() & ours.keys()
    return bool(shared) and all(
        theirs[name].get(key) == ours[name][key] for name in shared for key in keys
    )


def _sequences(plan: Plan) -> dict[str, dict[str, Any]]:
    return {
        each.source.name: {
            "content": [content_hash(camera.file) for camera in each.source.cameras],
            "making": _making(each, plan.recording.options.swap),
        }
        for each in plan.sources
    }


def _making(plan: SourcePlan, swap: bool) -> dict[str, Any]:
    matrices = [plan.lidar.to_camera] if plan.lidar else []
    if rectification := plan.alignment.rectification:
        for view in rectification.views:
            matrices += [view.lens.matrix, view.lens.distortion, view.rotation, view.projection]
    return {
        "streams": [camera.stream for camera in plan.source.cameras],
        "packing": plan.source.packing,
        "swapped": [swap, plan.alignment.is_swapped],
        "remapped": plan.alignment.remaps,
        "matrices": [np.round(matrix, 6).ravel().tolist() for matrix in matrices],
    }
