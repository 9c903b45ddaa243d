"""How far two analysts' regions overlap, in the pixels of the image."""

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.team import ratings
from hazop_annotator.regions import overlaps
from hazop_annotator.store import Store, derived
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.store.tagging import outlines

SAME_REGION = 0.5  # the IoU from which two regions are taken to outline the same thing
_BOUNDS = ["x0", "y0", "x1", "y1"]
_UNKNOWN_SIZE = 8192  # until the frame has been measured


@derived
def of_same_entry(store: Store, mode: str) -> pd.DataFrame:
    """Each two tags with regions on one finding: unit, rater, other_rater, iou.

    Regions that share no view cannot be compared, and are left out.
    """
    tags = _drawn(store, mode)
    places = tags[["unit", "rater"]].reset_index(names="place")
    pairs = places.merge(places, on="unit", suffixes=("", "_other"))
    pairs = pairs[pairs["rater"] < pairs["rater_other"]]
    found = pd.DataFrame(
        {"unit": pairs["unit"], "rater": pairs["rater"], "other_rater": pairs["rater_other"]}
    )
    found["iou"] = _iou(store, tags, pairs["place"].to_numpy(), pairs["place_other"].to_numpy())
    return found.dropna(ignore_index=True)


@derived
def of_different_entries(store: Store, mode: str) -> pd.DataFrame:
    """Where two analysts gave one region different HIDs, and neither gave it the other's too.

    frame_key, hid, other_hid (the higher), iou: one row for each such pair of findings.
    """
    tags = _drawn(store, mode).sort_values(["frame_key", "x0"], ignore_index=True)
    yes = ratings.ratings(store, mode).yes
    frame, unit, rater, hid = (
        tags[name].to_numpy() for name in ("frame_key", "unit", "rater", "hid")
    )
    x0, y0, x1, y1 = (tags[name].to_numpy() for name in _BOUNDS)
    # Only a box is known to fill its bounds.
    least = SAME_REGION * (x1 - x0) * (y1 - y0) * tags["is_box"].to_numpy()
    # A sweep from left to right: each tag meets the next ones while they start inside it.
    first, step, candidates = np.arange(len(tags)), 0, [np.empty((2, 0), np.int64)]
    while len(first):
        step += 1
        first = first[first + step < len(tags)]
        first = first[(frame[first + step] == frame[first]) & (x0[first + step] < x1[first])]
        second = first + step
        height = np.minimum(y1[first], y1[second]) - np.maximum(y0[first], y0[second])
        shared = height * (np.minimum(x1[first], x1[second]) - x0[second])
        one = first[(shared > 0) & (shared >= np.maximum(least[first], least[second]))]
        two = one + step
        apart = ~yes[unit[one], rater[two]] & ~yes[unit[two], rater[one]]
        candidates.append(np.array([one[apart], two[apart]]))
    one, two = np.concatenate(candidates, axis=1)
    found = pd.DataFrame(
        {
            "frame_key": frame[one],
            "hid": np.minimum(hid[one], hid[two]),
            "other_hid": np.maximum(hid[one], hid[two]),
            "iou": _iou(store, tags, one, two),
        }
    )
    found = found[found["iou"] >= SAME_REGION]
    return found.groupby(["frame_key", "hid", "other_hid"], as_index=False).max()


@derived
def _shapes(store: Store) -> pd.DataFrame:
    return pd.DataFrame(outlines.shapes(store))


@derived
def _drawn(store: Store, mode: str) -> pd.DataFrame:
    """The tags that have regions, with their image's size and their bounds inside it."""
    tags = ratings.ratings(store, mode).opinions
    tags = tags.loc[
        tags["is_yes"] & (tags["outline"] != WHOLE_FRAME),
        ["frame_key", "hid", "outline", "unit", "rater"],
    ]
    sizes = records.extents(store)[["frame_key", "width", "height"]].drop_duplicates("frame_key")
    tags = tags.merge(_shapes(store), on="outline").merge(sizes, how="left", on="frame_key")
    for size, edges in (("width", ("x0", "x1")), ("height", ("y0", "y1"))):
        tags[size] = tags[size].fillna(_UNKNOWN_SIZE).astype(np.int64)
        for edge in edges:
            tags[edge] = np.clip(tags[edge].to_numpy(), 0, tags[size].to_numpy())
    return tags


def _iou(store: Store, tags: pd.DataFrame, one: np.ndarray, two: np.ndarray) -> np.ndarray:
    corners = tags[_BOUNDS].to_numpy()
    a, b = corners[one], corners[two]
    inner = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])
    shared = inner.clip(min=0).prod(axis=1)
    union = (a[:, 2:] - a[:, :2]).prod(axis=1) + (b[:, 2:] - b[:, :2]).prod(axis=1) - shared
    views, is_box, outline = (tags[name].to_numpy() for name in ("views", "is_box", "outline"))
    comparable = ((views[one] & views[two]) != 0) & (union > 0)
    iou = np.where(comparable, shared / np.maximum(union, 1), np.nan)
    by_pixel = comparable & (shared > 0) & ((is_box[one] & is_box[two]) == 0)
    by_pixel &= outline[one] != outline[two]
    sizes = tags[["width", "height"]].to_numpy()[one]
    asked = np.column_stack([outline[one], outline[two], sizes])[by_pixel]
    iou[by_pixel] = _pixel_ious(store, list(map(tuple, asked.tolist())))
    return iou


@derived
def _known_ious(store: Store) -> dict[tuple[int, ...], float]:
    """By two outlines, a width and a height. It only grows, since an outline never changes."""
    return {}


def _pixel_ious(store: Store, asked: list[tuple[int, ...]]) -> list[float]:
    known = _known_ious(store)
    new = [each for each in dict.fromkeys(asked) if each not in known]
    for start in range(0, len(new), overlaps.MOST_PAIRS):
        batch = new[start : start + overlaps.MOST_PAIRS]
        regions = outlines.load_data(store, {outline for each in batch for outline in each[:2]})
        pairs = [(regions[one], regions[two], width, height) for one, two, width, height in batch]
        known.update(zip(batch, overlaps.ious(pairs).tolist(), strict=True))
    return [known[each] for each in asked]
