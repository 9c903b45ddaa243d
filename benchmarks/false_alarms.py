"""How often the statistics find an effect that is not there, and one that is, on real error maps.

It needs the real datasets, in the folder that HAZOP_TEST_DATA names.
"""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.analysis import taggings
from tests.analysis.taggings import SIXTHS, AfterLook, Designs, Scored, matched, real_frames

MOST_FALSE, LEAST_FOUND = 0.07, 0.9
HAZARDS = {"noise": 1217, "no texture": 444, "one view out of focus": 1094}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="per design")
    runs = parser.parse_args().runs
    folder = Path(os.environ["HAZOP_TEST_DATA"], "stereo")
    frames = [*real_frames(folder / "kitti2012"), real_frames(folder / "kitti2015")[0]]
    streets = [matched(each) for each in frames]
    rooms = [matched(each) for each in real_frames(folder / "middlebury2006_third")]
    designs = Designs(streets[:-1], rooms)

    print(f"Meaningless taggings: at most {MOST_FALSE} of those tested may be false alarms")
    print(f"{'design':20}{'statistic':20}{'tested':>8}{'test':>8}{'verdict':>9}{'interval':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HAZOP_HOME"] = scratch
        after_look = AfterLook(Path(scratch), designs.streets.difficulty)
        named = {name: getattr(designs, name) for name in Designs.NAMES}
        for name, design in (named | {"after_a_look": after_look}).items():
            for statistic, each in taggings.shares(runs, design).items():
                print(
                    f"{name.replace('_', ' '):20}{statistic:20}{each.tested:8.3f}"
                    f"{each.significant:8.3f}{each.harder + each.easier:9.3f}{each.outside:10.3f}"
                )

    print(f"\nA hazard in a sixth of half of 24 frames: at least {LEAST_FOUND} should be found")
    clear, places = Scored.of(streets), np.resize(SIXTHS, len(frames))
    for name, hid in HAZARDS.items():
        injected = Scored.of(map(taggings.with_hazard, frames, [hid] * len(frames), places))
        design = partial(taggings.half_injected, clear=clear, injected=injected, places=places)
        found = taggings.shares(runs // 4, design)
        added = injected.difficulty.mean() - clear.difficulty.mean()
        print(
            f"{name:24}adds {added:4.1f} points; trend {found['trend'].harder:.3f}, "
            f"impact {found['impact of regions'].harder:.3f}"
        )
    print(f"\n{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
