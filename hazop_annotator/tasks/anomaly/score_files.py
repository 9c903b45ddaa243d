"""A detector's scores as people save them, joined to the frames by video and frame index."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hazop_annotator.datasets import Frame
from hazop_annotator.datasets.decoding.frame_labels import (
    FRAME,
    NAMES,
    VIDEO,
    VideoNames,
    whole_number,
)
from hazop_annotator.datasets.model import INDEX
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.tasks.anomaly import windows
from hazop_annotator.tasks.anomaly.scoring import auc, score_frames
from hazop_annotator.tasks.anomaly.windows import END, START, WINDOW, Entries
from hazop_annotator.tasks.base import ResultOptions

_HIGHER, _LOWER = "score", "psnr"  # which way a column's scores are anomalous
_NAMES = {
    VIDEO: NAMES[VIDEO],
    FRAME: NAMES[FRAME],
    WINDOW: ("window index", "window idx", "window id", "window number", "snippet", "segment"),
    START: ("start frame", "window start", "first frame", "frame start", "start index"),
    END: ("end frame", "window end", "last frame", "frame end", "end index", "stop"),
    _HIGHER: ("scores", "anomaly score", "abnormality", "error", "mse", "loss", "probability"),
    _LOWER: ("psnr score", "regularity", "regularity score", "normality", "normality score"),
}
_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "null", "none"}
_NO_THOUSANDS = re.compile(r"^-?0,|,\d+[eE]")  # where a comma can only be the decimal mark
_POINT_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_DROP = "or leave those out (--drop-unscored)"


class _File(NamedTuple):
    path: Path
    place_column: str
    videos: dict[str, Entries]
    is_negated: bool


class _Joined(NamedTuple):
    scores: dict[int, float]
    remarks: list[str]
    faults: list[str]
    videos: int  # of the dataset that the file names


def read_scores(
    source: Path, datasets: Mapping[str, Mapping[int, Frame]], options: ResultOptions
) -> tuple[str, dict[int, float], list[str]]:
    file = _read(source, options)
    joins = {name: _join(file, frames, options) for name, frames in datasets.items()}
    joins = {name: join for name, join in joins.items() if join.videos}
    if not joins:
        known = dict.fromkeys(f.sequence for frames in datasets.values() for f in frames.values())
        raise UserError(
            f"{source} names no video of the study. It has {listing(file.videos, 3)}, and the "
            f"videos have names like {listing(known, 3)}. Use those names."
        )
    fitting = [name for name, join in joins.items() if not join.faults] or list(joins)
    if len(fitting) > 1 and (options.get("drop_unscored") or not joins[fitting[0]].faults):
        raise UserError(
            f"The scores in {source} may be for several datasets. "
            f"Name one (--dataset): {listing(fitting)}."
        )
    name = max(fitting, key=lambda name: len(joins[name].scores) / len(datasets[name]))
    scores, remarks, faults, _ = joins[name]
    if not scores or (faults and not options.get("drop_unscored")):
        remedy = f"Correct the file, {_DROP}." if scores else "Correct the file."
        raise UserError(
            f"{source} does not fit “{name}”, so nothing was added. {remedy}\n"
            + "\n".join(f"  {fault}" for fault in faults)
        )
    remarks += [f"Dropped: {fault}" for fault in faults]
    return name, scores, remarks + _warnings(file, datasets[name], scores)


def _read(path: Path, options: ResultOptions) -> _File:
    from hazop_annotator.tabular.reading import read_sheet, refuse_rows

    if path.is_dir():
        raise UserError(f"{path} is a folder. Name the CSV file that holds the scores.")
    sheet = read_sheet(path, _NAMES, [VIDEO], decimals=(_HIGHER, _LOWER))
    places = [name for name in (START, FRAME, WINDOW) if name in sheet.columns]
    values = [name for name in (_HIGHER, _LOWER) if name in sheet.columns]
    if not places or not values:
        lacking = "score or psnr" if places else "frame_index, window or start"
        raise UserError(
            f"{path} has no column {lacking}. "
            "Give its columns the headers video, frame_index and score."
        )
    if len(values) > 1:
        raise UserError(
            f"{path} has both a column of anomaly scores and one of PSNR or regularity. "
            "Remove or rename the one that is not to be scored."
        )
    is_lower = options.get("lower_is_anomalous")
    is_lower = values[0] == _LOWER if is_lower is None else is_lower
    texts = (row.cells.get(values[0], "") for row in sheet.rows)
    mark = sheet.decimal_mark or ("," if any(map(_NO_THOUSANDS.search, texts)) else ".")
    videos: dict[str, Entries] = {}
    problems = []
    for place, cells, problem in sheet.rows:
        try:
            if problem or VIDEO not in cells:
                raise ValueError(problem or "It names no video.")
            at = whole_number(cells.get(places[0], ""), places[0])
            if places[0] == START and END in cells:
                windows.check_length(at, whole_number(cells[END], END), options)
            score = _score(cells.get(values[0], ""), mark)
            videos.setdefault(cells[VIDEO], []).append((at, -score if is_lower else score))
        except ValueError as error:
            problems.append((place, str(error)))
    if problems:
        refuse_rows(path, problems)
    if not videos:
        raise UserError(f"{path} has a header but no scores. Check that it is the right file.")
    geometry = options.get("window"), options.get("overlap")
    is_windowed = places[0] == FRAME and geometry != (None, None)
    return _File(path, START if is_windowed else places[0], videos, is_lower)


def _score(text: str, decimal_mark: str) -> float:
    if text.casefold() in _NO_VALUE:
        return math.nan
    if decimal_mark == "," and type(text) is str and _POINT_THOUSANDS.fullmatch(text):
        raise ValueError(f"The score “{text}” can be read in two ways. Write it with a comma.")
    try:
        return float((text.replace(",", ".") if decimal_mark == "," else text).replace("−", "-"))
    except ValueError:
        raise ValueError(f"The score “{text}” is no plain number, such as 0.25.") from None


def _join(file: _File, frames: Mapping[int, Frame], options: ResultOptions) -> _Joined:
    keys: dict[str, dict[int, int]] = {}
    for key, frame in frames.items():
        keys.setdefault(frame.sequence, {})[frame.details[INDEX]] = key
    names, lengths = VideoNames(keys), {video: max(own) + 1 for video, own in keys.items()}
    given, unknown = _by_video(file, names)
    if file.place_column == FRAME and windows.are_starts(given, lengths, options):
        file = file._replace(place_column=START)
    is_from_one = _counts_from_one(file.place_column, given, lengths)
    scores, remarks = {}, [f"Its {file.place_column} counts from 1."] if is_from_one else []
    faults = [f"The dataset has no video {listing(unknown)}."] if unknown else []
    unscored, misfits = [], []
    for video, own in keys.items():
        entries = [(at - is_from_one, score) for at, score in given.get(video, [])]
        if file.place_column == FRAME:
            by_index, misfit = _once_each(entries), _beyond(entries, lengths[video])
        else:
            is_numbered = file.place_column == WINDOW
            by_index, misfit = windows.spread(
                _once_each(entries), lengths[video], is_numbered, options
            )
        labelled = {index: key for index, key in own.items() if frames[key].has_truth}
        if misfit and labelled:
            misfits.append(f"{video} {misfit}")
        for index, key in labelled.items():
            if math.isfinite(score := by_index.get(index, math.nan)):
                scores[key] = score
            else:
                unscored.append(f"{video} frame_index {index + is_from_one}")
    if misfits:
        faults.append(f"{counted(len(misfits), 'video')} of another length: {listing(misfits, 4)}.")
    if unscored:
        faults.append(
            f"{counted(len(unscored), 'frame')} with a missing, NaN, infinite or duplicate score: "
            f"{listing(unscored, 6)}."
        )
    if file.place_column != FRAME:
        size, step = windows.geometry(options)
        remarks.append(
            f"Each score is of a window of {size} frames; they overlap by {size - step}."
        )
    return _Joined(scores, remarks, faults, len(given))


def _by_video(file: _File, names: VideoNames) -> tuple[dict[str, Entries], list[str]]:
    """The entries under the dataset's names, and the names that it lacks."""
    given: dict[str, Entries] = {}
    unknown = []
    for name, entries in file.videos.items():
        if video := names.find(name):
            given.setdefault(video, []).extend(entries)
        else:
            unknown.append(name)
    return given, unknown


def _counts_from_one(column: str, given: Mapping[str, Entries], lengths: Mapping[str, int]) -> bool:
    if column == FRAME:
        return all(0 < min(own)[0] <= max(own)[0] == lengths[v] for v, own in given.items())
    return all(min(own)[0] == 1 for own in given.values())


def _once_each(entries: Entries) -> dict[int, float]:
    """A place that is given twice has no score."""
    scores: dict[int, float] = {}
    for at, score in entries:
        scores[at] = math.nan if at in scores else score
    return scores


def _beyond(entries: Entries, length: int) -> str:
    count = max((at + 1 for at, _ in entries), default=0)
    return f"has {counted(length, 'frame')} but scores for {count:,}" if count > length else ""


def _warnings(file: _File, frames: Mapping[int, Frame], scores: dict[int, float]) -> list[str]:
    scored = [frames[key] for key in scores]
    _, labels, scaled, _ = score_frames(scored, np.array(list(scores.values()))).T
    varied = {frame.sequence for frame, value in zip(scored, scaled, strict=True) if value}
    lines = [f"{'Lower' if file.is_negated else 'Higher'} scores are taken as more anomalous."]
    if constant := dict.fromkeys(f.sequence for f in scored if f.sequence not in varied):
        lines.append(
            f"Warning: the scores are constant within {listing(constant)}, so they are scaled to 0."
        )
    if auc(scaled, labels > 0) < 0.5:
        lines.append(
            "Warning: the AUC is under 0.5. If the scores run the other way, add them again with "
            f"--{'higher' if file.is_negated else 'lower'}-is-anomalous."
        )
    return lines
