"""What a frame shows, what its truth is, and how a result is scored."""

from pkgutil import resolve_name

from hazop_annotator.errors import UserError
from hazop_annotator.tasks.base import (
    Convention,
    HasCues,
    HasInjection,
    HasMatchers,
    ResultOptions,
    Scorer,
    ScoresNumbers,
    ScoresPixels,
    TakesSubmissions,
    Task,
)
from hazop_annotator.tasks.bins import BIN_EDGES, BIN_RANGES, BINS, bin_numbers, bin_of

__all__ = [
    "BINS",
    "BIN_EDGES",
    "BIN_RANGES",
    "TASK_NAMES",
    "Convention",
    "HasCues",
    "HasInjection",
    "HasMatchers",
    "ResultOptions",
    "Scorer",
    "ScoresNumbers",
    "ScoresPixels",
    "TakesSubmissions",
    "Task",
    "bin_numbers",
    "bin_of",
    "get_task",
]

TASKS = {
    "stereo": "hazop_annotator.tasks.stereo:STEREO",
    "segmentation": "hazop_annotator.tasks.segmentation:SEGMENTATION",
    "anomaly": "hazop_annotator.tasks.anomaly:ANOMALY",
}
TASK_NAMES = tuple(TASKS)


def get_task(name: str) -> Task:
    if name not in TASKS:
        raise UserError(f"This version of HAZOP Annotator has no task “{name}”. Update it.")
    return resolve_name(TASKS[name])
