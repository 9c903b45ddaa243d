"""How often `compare` names a difference between equally good algorithms, and finds a real one.

With HAZOP_TEST_DATA it also gates rsgm against itself on images with one grey level of noise.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.comparisons import DESIGNS, noisy_twin_study, share_with_a_difference

MOST_FALSE, LOSS = 0.07, 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="per design")
    runs, is_met = parser.parse_args().runs, True
    print(f"design: false alarms in {runs} runs; {LOSS} points lost on one entry are found")
    for design in DESIGNS if runs else ():
        false = share_with_a_difference(design, runs)
        found = share_with_a_difference(design, runs // 5, LOSS)
        print(f"{design}: {false:.1%}; {found:.0%}")
        is_met &= false <= MOST_FALSE
    data = os.environ.get("HAZOP_TEST_DATA")
    for name in ("kitti2012", "kitti2015", "middlebury2006_third") if data else ():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HAZOP_HOME"] = folder
            with noisy_twin_study(Path(folder), Path(data or "", "stereo", name)) as study:
                verdict = study.gate("noisy", "rsgm")
        checks = verdict.checks
        lost, margin = (checks[each] - checks["baseline_error"] for each in ("error", "limit"))
        print(
            f"{name}, noisy twin: {verdict.tally}; it loses up to {np.max(lost):.2f} points, "
            f"and uses up to {np.max(lost / margin):.0%} of a margin"
        )
        is_met &= verdict.passed
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
