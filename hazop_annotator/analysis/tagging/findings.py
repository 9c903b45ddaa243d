"""What all opinions on one frame and entry add up to."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.records import first_that_applies, rows_in
from hazop_annotator.regions import drawn_pixels
from hazop_annotator.store import Store, derived
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.store.review.rulings import ACCEPT, RELABEL
from hazop_annotator.store.settings import settings
from hazop_annotator.store.tagging import outlines
from hazop_annotator.store.tagging.extents import least_truth
from hazop_annotator.store.tagging.opinions import YES
from hazop_annotator.store.team import analysts

IMAGE_CHANGED, RULED_OUT, DISPUTED, TOO_SMALL, NO_GT, CONFIRMED, SINGLE = (
    "image-changed",
    "ruled-out",
    "disputed",
    "too-small",
    "no-gt",
    "confirmed",
    "single",
)
FINDING = ["frame_key", "hid"]
_Table = dict[str, Any]  # arrays by column; pandas would take milliseconds for each step


class Work(NamedTuple):
    """What findings are made of: tables like `records.opinions` and `records.rulings`."""

    opinions: pd.DataFrame
    rulings: pd.DataFrame
    tags: pd.DataFrame  # like `supporting_opinions`


@derived
def findings(store: Store) -> pd.DataFrame:
    """One row per finding, in frame order.

    Besides dataset, frame, frame_key, hid and status:
    yes, no       how many analysts say so
    counted       whether it makes its frame a hazard frame
    unassisted    whether some yes was given without a look at the frame's errors
    unscorable    whether it would count, but that its frame has no ground truth
    severity      the highest given
    region        the id of its region (see `finding_outlines`); 0 for the whole frame
    area          the share of the image that the too-small rule looked at
    truth_share   of its region; for several outlines, pooled unless that could mislead
    verdict       of its ruling, or ""
    ruling_stale  whether the opinions have changed since that ruling
    note          what a reader should know about the row
    """
    return add_up(store, _work(store))


def add_up(store: Store, work: Work) -> pd.DataFrame:
    """The `findings` of any work."""
    table = _votes(store, work)
    ruling = rows_in(work.rulings, table, FINDING)
    table["verdict"] = _cells(work.rulings["verdict"], ruling, "")
    picked = _cells(work.rulings["outline"], ruling, WHOLE_FRAME)
    table["region"] = np.where(picked != WHOLE_FRAME, picked, table["region"])
    _add_shares(store, table, picked != WHOLE_FRAME)
    _add_likely_areas(store, table, work)
    _add_status(store, table, work)
    columns = {name: pd.Series(cells, dtype=cells.dtype) for name, cells in table.items()}
    return records.named(store, pd.DataFrame(columns, copy=False), "hid")


@derived
def finding_outlines(store: Store) -> pd.DataFrame:
    """frame_key, hid, outline: a finding's region is the union of its rows. None: the frame."""
    return outlines_of(_work(store))


def outlines_of(work: Work) -> pd.DataFrame:
    picked, drawn = (
        each.loc[each["outline"] != WHOLE_FRAME, [*FINDING, "outline"]]
        for each in (work.rulings, work.tags)
    )
    if len(picked):
        overruled = rows_in(picked, drawn, FINDING) >= 0
        stands = rows_in(work.tags, picked, FINDING) >= 0
        drawn = pd.concat([drawn[~overruled], picked[stands]])
    return drawn.drop_duplicates(ignore_index=True)


@derived
def supporting_opinions(store: Store) -> pd.DataFrame:
    """The yes opinions, and again under their new HID those that a ruling relabelled."""
    opinions, removed = records.opinions(store), checklist_versions.in_force(store).removed
    if removed:
        return supporting(
            opinions, records.kept_opinions(store), records.rulings(store, True), removed
        )
    return supporting(opinions, opinions, records.rulings(store), removed)


def supporting(
    opinions: pd.DataFrame, kept: pd.DataFrame, rulings: pd.DataFrame, removed: Collection[int]
) -> pd.DataFrame:
    """`kept` and `rulings` include removed entries: a relabelled tag outlives its first entry."""
    tags = opinions[opinions["says"].to_numpy() == YES]
    if not (is_relabelled := rulings["verdict"].to_numpy() == RELABEL).any():
        return tags
    relabelled = rulings.loc[is_relabelled, [*FINDING, "new_hid"]]
    lent = kept.loc[kept["says"] == YES, opinions.columns]
    lent = lent.merge(relabelled, on=FINDING).sort_values("hid")
    lent["hid"] = lent.pop("new_hid").astype(np.int64)
    lent = lent[~lent["hid"].isin(removed)]
    return pd.concat([tags, lent]).drop_duplicates([*FINDING, "analyst"], ignore_index=True)


def findings_table(store: Store) -> pd.DataFrame:
    shown = ["status", "counted", "yes", "no", "area", "truth_share", "verdict", "note"]
    return findings(store)[["dataset", "frame", "hid", *shown]]


def _cells(column: pd.Series, rows: np.ndarray, otherwise: Any) -> np.ndarray:
    """Row -1 gives `otherwise`."""
    return np.append(column.to_numpy(), otherwise)[rows]


def _work(store: Store) -> Work:
    return Work(records.opinions(store), records.rulings(store), supporting_opinions(store))


def _extents(store: Store, frames: np.ndarray, shapes: np.ndarray) -> list[np.ndarray]:
    """Each outline's share of its image, its pixels and those with truth; NaN until measured."""
    known = records.extents(store)
    rows = rows_in(known, {"frame_key": frames, "outline": shapes}, ("frame_key", "outline"))
    drawn, width, height, pixels, truth = (
        _cells(known[name], rows, np.nan)
        for name in ("drawn", "width", "height", "pixels", "truth_pixels")
    )
    return [drawn / (width * height), pixels, truth]


def _votes(store: Store, work: Work) -> _Table:
    """Per finding: the counts, and the extents of its distinct outlines, pooled."""
    frame, hid, outline = (work.tags[name].to_numpy(np.int64) for name in (*FINDING, "outline"))
    order = np.lexsort((outline, hid, frame))
    frame, hid, outline = frame[order], hid[order], outline[order]
    is_first = (np.diff(frame, prepend=-1) != 0) | (np.diff(hid, prepend=-1) != 0)
    starts = np.flatnonzero(is_first)
    is_part = (outline != WHOLE_FRAME) & (is_first | (outline != np.roll(outline, 1)))

    def over_parts(combine: np.ufunc, values: np.ndarray) -> np.ndarray:
        return combine.reduceat(np.where(is_part, values, 0), starts)

    area, pixels, truth = _extents(store, frame, outline)
    severities = work.tags["severity"].to_numpy(np.int64, na_value=0)
    severity = np.maximum.reduceat(severities[order], starts)
    table = {
        "frame_key": frame[starts],
        "hid": hid[starts],
        "yes": np.diff(starts, append=len(frame)),
        "unassisted": np.logical_or.reduceat(~work.tags["assisted"].to_numpy()[order], starts),
        "severity": pd.arrays.IntegerArray(severity, severity == 0),
        "region": over_parts(np.bitwise_xor, outline),
        "area": over_parts(np.maximum, area),
        "truth_share": over_parts(np.add, truth) / np.maximum(over_parts(np.add, pixels), 1),
    }
    rejected = rows_in(
        table, _keys(work.opinions, work.opinions["says"].to_numpy() != YES), FINDING
    )
    table["no"] = np.bincount(rejected[rejected >= 0], minlength=len(starts))
    return table


def _keys(work: records.Columns, chosen: np.ndarray) -> _Table:
    return {name: np.asarray(work[name])[chosen] for name in FINDING}


def _add_shares(store: Store, table: _Table, is_picked: np.ndarray) -> None:
    """Put the region's own extent in place of the pooled one, where it has been measured."""
    area, pixels, truth = _extents(store, table["frame_key"], table["region"])
    is_frame, share = table["region"] == WHOLE_FRAME, truth / np.maximum(pixels, 1)
    table["area"] = np.select([is_frame, is_picked], [1.0, area], table["area"])
    is_pooled = np.isnan(share) & ~is_picked & ~is_frame
    table["truth_share"] = np.where(is_pooled, table["truth_share"], share)


def _add_likely_areas(store: Store, table: _Table, work: Work) -> None:
    """So that a speck is known as one even before it can be measured."""
    if (rows := np.flatnonzero(np.isnan(table["area"]))).size:
        lacking = pd.DataFrame({"row": rows, **_keys(table, rows)})
        drawn = lacking.merge(outlines_of(work), on=FINDING)
        largest = _likely_areas(store, drawn).groupby(drawn["row"]).max()
        table["area"][largest.index] = largest


def _has_other_picture(store: Store, table: _Table, work: Work) -> np.ndarray:
    """Whether a finding has an opinion or a ruling on another picture than its frame's."""
    strays = [_keys(each, records.is_of_other_picture(store, each)) for each in work]
    joined = {name: np.concatenate([each[name] for each in strays]) for name in FINDING}
    return rows_in(joined, table, FINDING) >= 0


def _truth_needed(store: Store, frames: np.ndarray) -> np.ndarray:
    _, pixels, truth = _extents(store, frames, np.full(len(frames), WHOLE_FRAME))
    return least_truth(settings(store).min_truth, truth / np.maximum(pixels, 1))


def _add_status(store: Store, table: _Table, work: Work) -> None:
    rules, frames = settings(store), records.frames(store)
    places = frames.index.get_indexer(table["frame_key"])
    gone, has_truth = (frames[name].to_numpy()[places] for name in ("gone", "has_gt"))
    share = table["truth_share"] = np.where(gone | ~has_truth, 0.0, table["truth_share"])
    accepted = table["verdict"] == ACCEPT
    # A tag of the whole frame is the analyst's word, but a region has to be measured.
    is_unmeasured = np.isnan(share) & (table["region"] != WHOLE_FRAME)
    statuses = {
        IMAGE_CHANGED: _has_other_picture(store, table, work) & ~gone,
        RULED_OUT: (table["verdict"] != "") & ~accepted,
        DISPUTED: (table["no"] > 0) & ~accepted,
        TOO_SMALL: table["area"] < rules.min_area,
        NO_GT: (share < _truth_needed(store, table["frame_key"])) | is_unmeasured | gone,
        CONFIRMED: (table["yes"] >= 2) | accepted,
    }
    status = table["status"] = first_that_applies(statuses, SINGLE)
    table["counted"] = (status == CONFIRMED) | ((status == SINGLE) & rules.count_single)
    table["unscorable"] = (
        (status == NO_GT) & ~(gone | has_truth) & (statuses[CONFIRMED] | rules.count_single)
    )
    table["ruling_stale"] = rows_in(_stale_rulings(store), table, FINDING) >= 0
    notes = {
        "the frame is no longer in its dataset": gone,
        "the frame shows another picture than was tagged": statuses[IMAGE_CHANGED],
        "seen, but its frame has no ground truth to score it by": table["unscorable"],
        "not measured yet, for want of the dataset's files": np.isnan(share),
        "the opinions have changed since the ruling": table["ruling_stale"],
    }
    table["note"] = first_that_applies(notes)


@derived
def _stale_rulings(store: Store) -> dict[str, list[int]]:
    rulings, opinions = records.rulings(store), records.opinions(store)
    aliases, is_ruled = analysts.aliases(store), rows_in(rulings, opinions, FINDING) >= 0
    names = (*FINDING, "analyst", "says", "outline")
    now = set(zip(*(opinions[name].to_numpy()[is_ruled].tolist() for name in names), strict=True))
    then = {
        (frame, hid, aliases.get(name, name), says, outline)
        for frame, hid, seen in zip(*(rulings[name] for name in (*FINDING, "seen")), strict=True)
        for name, says, outline in seen
    }
    stale = sorted({each[:2] for each in now ^ then})
    return {"frame_key": [frame for frame, _ in stale], "hid": [hid for _, hid in stale]}


def _likely_areas(store: Store, drawn: pd.DataFrame) -> pd.Series:
    """For rows of frame_key and outline, the share of the image; NaN where nothing tells.

    It is exact for a frame whose size the study knows. Others get their dataset's usual size.
    """
    areas = pd.Series(np.nan, drawn.index)
    owners = records.frames(store)["dataset_key"]
    sizes = records.extents(store).groupby("frame_key")[["width", "height"]].first()
    for dataset in references.datasets(store):
        known = sizes[owners.loc[sizes.index].to_numpy() == dataset.key]
        if known.empty:
            continue
        usual = known.value_counts().index[0]
        size_of = dict(zip(known.index, known.itertuples(index=False), strict=True))
        its = drawn[owners.loc[drawn["frame_key"]].to_numpy() == dataset.key]
        shares = []
        for frame, outline in zip(its["frame_key"], its["outline"], strict=True):
            width, height = map(int, size_of.get(frame, usual))
            pixels = drawn_pixels(outlines.load(store, outline), width, height)
            shares.append(pixels / (width * height))
        areas.loc[its.index] = shares
    return areas
