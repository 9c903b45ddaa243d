"""Colours that tell the regions of one frame apart."""

from collections.abc import Iterable, Mapping

# All are light enough to be seen on a shadow.
_REGIONS = ("#56b4e9", "#e69f00", "#ff8fd8", "#2ee6a8", "#f7f04a", "#b79cff", "#ff6b6b", "#c9f7ff")


def region_colours(hids: Iterable[int], before: Mapping[int, str]) -> dict[int, str]:
    """One for each entry of a frame. An entry keeps the colour that it had, if it can."""
    dealt: dict[int, str] = {}
    for hid in sorted(dict.fromkeys(hids), key=lambda each: each not in before):
        first = _REGIONS.index(before[hid]) if hid in before else hid % len(_REGIONS)
        uses = list(dealt.values())
        dealt[hid] = min(_REGIONS[first:] + _REGIONS[:first], key=uses.count)
    return dealt
