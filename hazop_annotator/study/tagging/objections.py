"""Why a finding will not count, as far as the work in sight tells.

These are the rules of `analysis.tagging.findings` for one frame, quick enough for every key.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from hazop_annotator.store.freshness import Extent
from hazop_annotator.store.log.objects import WHOLE_FRAME, Kind
from hazop_annotator.store.review.rulings import ACCEPT, RELABEL, outcome
from hazop_annotator.store.settings import Settings
from hazop_annotator.store.tagging.extents import least_truth
from hazop_annotator.store.tagging.opinions import NO, YES
from hazop_annotator.store.tagging.outlines import union_id
from hazop_annotator.store.tagging.tags import Mark

IMAGE_CHANGED, DISPUTED, TOO_SMALL = "the image has changed", "disputed", "too small"
LITTLE_TRUTH, NO_TRUTH = "too little ground truth", "the frame has no ground truth"
OF_REGIONS = (TOO_SMALL, LITTLE_TRUTH, NO_TRUTH)
_least_truth = lru_cache(least_truth)  # numpy is slow on single numbers


def objections(
    work: Sequence[Mark], extents: Mapping[int, Extent], has_truth: bool, rules: Settings
) -> dict[int, str]:
    """By the HID of each finding that the opinions make, and empty for one that counts.

    `work` is a frame's opinions in sight and all its rulings. `extents` may lack what is in order.
    """
    rulings = {each.hid: each for each in work if each.kind == Kind.RULING}
    tags: dict[int, dict[str, Mark]] = {}
    for each in work:
        if each.says == YES:
            tags.setdefault(each.hid, {})[each.name] = each
    for hid in sorted(tags.keys() & rulings.keys()):
        if rulings[hid].says == RELABEL and (new_hid := rulings[hid].new_hid) is not None:
            lent = {name: each for name, each in tags[hid].items() if each.hid == hid}
            tags[new_hid] = lent | tags.get(new_hid, {})

    def objection(hid: int) -> str:
        own, ruling = [each for each in work if each.hid == hid], rulings.get(hid)
        if any(each.is_of_other_picture for each in (*own, *tags[hid].values())):
            return IMAGE_CHANGED
        if ruling and ruling.says != ACCEPT:
            return outcome(ruling.says, ruling.new_hid)
        if not ruling and any(each.says == NO for each in own):
            return DISPUTED
        drawn = {each.outline for each in tags[hid].values()} - {WHOLE_FRAME}
        if ruling and ruling.outline != WHOLE_FRAME:
            drawn = {ruling.outline}
        return _of_region(drawn, extents, has_truth, rules)

    return {hid: objection(hid) for hid in tags}


def _of_region(
    drawn: set[int], extents: Mapping[int, Extent], has_truth: bool, rules: Settings
) -> str:
    parts = [extents[each] for each in drawn or (WHOLE_FRAME,) if each in extents]
    areas = [each.drawn / (each.width * each.height) for each in parts]
    if drawn and len(areas) == len(drawn) and max(areas) < rules.min_area:
        return TOO_SMALL
    if not has_truth:
        return NO_TRUTH
    if not parts:
        return ""
    union, whole = extents.get(union_id(drawn)), extents.get(WHOLE_FRAME)
    needed = _least_truth(rules.min_truth, _truth_share([whole]) if whole else 0)
    return LITTLE_TRUTH if _truth_share([union] if union else parts) < needed else ""


def _truth_share(parts: Sequence[Extent]) -> float:
    return sum(each.truth_pixels for each in parts) / max(sum(each.pixels for each in parts), 1)
