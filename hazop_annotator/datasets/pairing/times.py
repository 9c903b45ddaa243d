"""Pairs names by the timestamps in them."""

import math
import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from statistics import median

_SECOND = 10**9  # times are in nanoseconds
_FARTHEST = _SECOND // 20  # however slow the frames: the scene has moved by then
_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)[-_T. ]?(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
    r"(?:[-_.,s]?(\d{1,9}))?(?!\d)"
)
_SINCE_1970 = re.compile(r"(?<!\d)(1\d{9})(?:[.,](\d{1,9})|[-_]?((?:\d{3}){1,3}))(?!\d)")
_SINCE_START = re.compile(r"(?<!\d)(\d{1,10})[.,](\d{3,9})(?!\d)")
_TICKS = re.compile(r"[1-9]\d{4,19}(?!\d)")


def nearest(left: Collection[str], others: Collection[str]) -> dict[str, str]:
    """Other -> left name, where each is the other's nearest and they are clearly one moment."""
    for read, farthest in ((_clock, _FARTHEST), (_ticks, math.inf)):
        ours, theirs = (
            {time: name for name in names if (time := read(name)) is not None}
            for names in (left, others)
        )
        if not (ours and theirs):
            continue
        times, other_times = sorted(ours), sorted(theirs)
        periods = [_period(each) for each in (times, other_times) if len(each) > 1]
        tolerance = min([farthest, *(period * 0.4 for period in periods)])
        if tolerance == math.inf:  # two lone numbers: only nanoseconds have so many digits
            tolerance = _FARTHEST if times[0] >= 10**16 else 0
        pairs = ((time, _closest(times, time)) for time in other_times)
        return {
            theirs[time]: ours[partner]
            for time, partner in pairs
            if abs(time - partner) <= tolerance and _closest(other_times, partner) == time
        }
    return {}


def _period(times: Sequence[int]) -> float:
    return median(later - earlier for earlier, later in pairwise(times))


def _closest(times: Sequence[int], time: int) -> int:
    at = bisect_left(times, time)
    return min(times[max(at - 1, 0) : at + 1], key=lambda each: abs(each - time))


def _clock(name: str) -> int | None:
    """From a date and time, or from seconds since 1970 or since the start, with their fraction."""
    if date := _DATE.search(name):
        year, month, day, hour, minute, second = map(int, date.groups()[:6])
        try:
            moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
        except ValueError:
            pass
        else:
            return _time(str(int(moment.timestamp())), date[7] or "")
    if found := _SINCE_1970.search(name) or _SINCE_START.search(name):
        return _time(*(group for group in found.groups() if group is not None))
    return None


def _time(seconds: str, fraction: str) -> int:
    return int(seconds) * _SECOND + int(fraction.ljust(9, "0"))


def _ticks(name: str) -> int | None:
    """The longest number, if it is too long to be a frame's."""
    return int(max(found, key=len)) if (found := _TICKS.findall(name)) else None
