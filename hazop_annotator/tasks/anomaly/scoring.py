"""Frame-wise AUC-ROC, and each frame's share in what it falls short of 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import Frame
from hazop_annotator.datasets.model import LABEL
from hazop_annotator.errors import counted
from hazop_annotator.tasks.base import Columns, Scored

FIGURES = ("misranked", "anomalous", "score", "raw_score")
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def score_frames(frames: Sequence[Frame], numbers: Floats) -> Floats:
    """From scores that are higher where a frame seems anomalous."""
    is_anomalous = np.array([frame.details[LABEL] for frame in frames], bool)
    scaled = np.zeros(len(numbers))
    for rows in rows_by_video([frame.sequence for frame in frames]).values():
        halves = numbers[rows] / 2  # so that their span cannot overflow
        if span := np.ptp(halves):
            scaled[rows] = (halves - halves.min()) / span
    shares = misranked(scaled, is_anomalous) if _is_mixed(is_anomalous) else scaled - is_anomalous
    return np.column_stack([100 * np.abs(shares), is_anomalous, scaled, numbers])


def misranked(scores: Floats, is_anomalous: Flags) -> Floats:
    """For each frame, the share of the other class that it is on the wrong side of."""
    shares = np.empty(len(scores))
    for own, signed in ((~is_anomalous, scores), (is_anomalous, -scores)):
        others = np.sort(signed[~own])
        below = np.searchsorted(others, signed[own], "left")
        not_above = np.searchsorted(others, signed[own], "right")
        shares[own] = (below + not_above) / (2 * len(others))  # a tie counts half
    return shares


def auc(scores: Floats, is_anomalous: Flags) -> float:
    """The chance that an anomalous frame outscores a normal one. NaN with only one class."""
    if not _is_mixed(is_anomalous):
        return np.nan
    return float(1 - misranked(scores, is_anomalous)[is_anomalous].mean())


def rows_by_video(videos: Sequence[str] | NDArray[Any]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, video in enumerate(videos):
        rows.setdefault(video, []).append(row)
    return rows


def metrics(scored: Scored) -> dict[str, float]:
    own = video_table(scored)["auc"]
    known = own[~np.isnan(own)]
    return {
        "auc": auc(scored["score"], scored["anomalous"] > 0),
        "macro_auc": float(known.mean()) if known.size else np.nan,
    }


def metric_notes(scored: Scored) -> dict[str, str]:
    own = video_table(scored)["auc"]
    mixed = np.count_nonzero(~np.isnan(own))
    return {
        "auc": _lack(scored["anomalous"] > 0) or "micro: the frames of all videos pooled",
        "macro_auc": f"mean over the {mixed:,} of {counted(len(own), 'video')} with both classes"
        if mixed
        else "undefined: no video has both classes",
    }


def video_table(scored: Scored) -> Columns:
    videos = rows_by_video(scored["sequence"])
    parts = [(scored["raw_score"][rows], scored["anomalous"][rows] > 0) for rows in videos.values()]
    return {
        "video": list(videos),
        "frames": [len(labels) for _, labels in parts],
        "anomalous_frames": [int(labels.sum()) for _, labels in parts],
        "auc": np.array([auc(*part) for part in parts]),
        "note": [
            _lack(labels) or ("all its scores are equal" if scores.min() == scores.max() else "")
            for scores, labels in parts
        ],
    }


def roc_table(scored: Scored) -> Columns:
    """A point for each distinct score, from the highest down, after one for calling nothing."""
    is_anomalous = scored["anomalous"] > 0
    thresholds = np.zeros(0)
    if _is_mixed(is_anomalous):
        thresholds = np.r_[np.nan, np.unique(scored["score"])[::-1]]

    def rate(members: Flags) -> Floats:
        ordered = np.sort(scored["score"][members])
        return 1 - np.searchsorted(ordered, thresholds) / max(len(ordered), 1)  # NaN sorts last

    return {
        "threshold": thresholds,
        "false_positive_rate": rate(~is_anomalous),
        "true_positive_rate": rate(is_anomalous),
    }


def _is_mixed(is_anomalous: Flags) -> bool:
    return bool(is_anomalous.any() and not is_anomalous.all())


def _lack(is_anomalous: Flags) -> str:
    if _is_mixed(is_anomalous):
        return ""
    return f"undefined: every frame is {'anomalous' if is_anomalous.any() else 'normal'}"
