"""Click to outline and Carry on KITTI 2015's cars: clicks, IoU, and CPU time on one thread.

The cars are the dense parts of the ground truth. Each simulated click goes to the point deepest
inside the larger error.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from matchers import mode_hh

from hazop_annotator import Mask, match
from hazop_annotator.networks.sam import Sam
from hazop_annotator.regions.filling import deepest, iou
from hazop_annotator.study.outlining.carrying import moved_on, outlined_anew
from hazop_annotator.study.outlining.outliner import Encoded, Prompt

KITTI = Path(os.environ["HAZOP_TEST_DATA"]) / "stereo" / "kitti2015" / "training"
GOOD, MOST_CLICKS = 0.85, 10
# By eye: a pixel of each piece whose truth ends at a pole, a sign or a gap, and not with the car.
BROKEN = {
    "000006_10": [(300, 240), (200, 330)],
    "000008_10": [(215, 205), (270, 205)],
    "000009_10": [(450, 205), (677, 188)],
    "000010_10": [(375, 215)],
    "000012_10": [(250, 250)],
    "000013_10": [(871, 182)],
    "000020_10": [(850, 260), (1086, 320)],
}


def read(layer: str, frame: str) -> np.ndarray:
    flags = cv2.IMREAD_UNCHANGED if "disp" in layer else cv2.IMREAD_COLOR_RGB
    return cv2.imread(str(KITTI / layer / f"{frame}.png"), flags)


def cars(frame: str) -> Iterator[np.ndarray]:
    valid = (read("disp_noc_0", frame) > 0).view(np.uint8)
    dense = cv2.morphologyEx(valid, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    for contour in cv2.findContours(dense, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        car = cv2.fillPoly(np.zeros_like(dense), [contour], 1) > 0
        if car.sum() > 1500:
            yield car


def clicks(outline: Callable[[Prompt], np.ndarray], car: np.ndarray) -> int:
    prompt, mask = Prompt(), np.zeros_like(car)
    for count in range(1, MOST_CLICKS):
        missed, extra = car & ~mask, mask & ~car
        if missed.sum() >= extra.sum():
            prompt = prompt._replace(inside=(*prompt.inside, deepest(missed)))
        else:
            prompt = prompt._replace(outside=(*prompt.outside, deepest(extra)))
        if iou(mask := outline(prompt), car) >= GOOD:
            return count
    return MOST_CLICKS


def at_its_depth(encoded: Encoded, disparity: np.ndarray, prompt: Prompt) -> np.ndarray:
    """The mask without what lies well before or behind most of it."""
    mask = encoded.mask(prompt)
    usual = np.nanmedian(disparity[mask])
    return mask & ~(abs(disparity - usual) > max(3, 0.2 * usual))


def in_the_right_view(frame: str, car: np.ndarray) -> np.ndarray:
    disparity = read("disp_noc_0", frame) / 256
    ys, xs = np.nonzero(car & (disparity > 0))
    there = np.zeros(car.shape, np.uint8)
    there[ys, np.rint(xs - disparity[ys, xs]).astype(int).clip(0)] = 1
    return cv2.morphologyEx(there, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) > 0


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def count_clicks(sam: Sam) -> None:
    whole, broken, with_disparity, carried = [], [], [], []
    for frame in sorted(path.stem for path in (KITTI / "disp_noc_0").iterdir()):
        left, right = read("image_2", frame), read("image_3", frame)
        encoded, disparity = Encoded.of(sam, left), match(left, right, "rsgm", 128)
        for car in cars(frame):
            if any(car[y, x] for x, y in BROKEN.get(frame, ())):
                broken.append(clicks(encoded.mask, car))
                continue
            whole.append(clicks(encoded.mask, car))
            with_disparity.append(clicks(partial(at_its_depth, encoded, disparity), car))
            # The right view stands in for the frame before, since the truth says where the car is.
            before = Mask.from_pixels(in_the_right_view(frame, car))
            (moved,) = moved_on([before], right, left)
            regions = before, moved, outlined_anew(moved, encoded)
            carried.append([iou(each.pixels(), car) for each in regions])
    for title, counts in ("whole", whole), ("with disparity", with_disparity), ("broken", broken):
        print(f"{title}: {np.mean(counts):.2f} clicks on {len(counts)} cars {counts}")
    print("IoU when copied, moved, and outlined anew:", np.mean(carried, axis=0).round(3))


def time_it(sam: Sam) -> None:
    left, right = read("image_2", "000001_10"), read("image_3", "000001_10")
    greys = [cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (left, right)]
    peer = partial(mode_hh(128, checks=True).compute, *greys)
    encoded = Encoded.of(sam, left)
    turns = [(seconds(partial(sam.encode, left)), seconds(peer)) for _ in range(3)]
    own, other = np.min(turns, axis=0)
    print(f"encoding: {own:.2f} s, which is {own / other:.1f} times MODE_HH's {other:.2f} s")
    hovers = [seconds(partial(encoded.mask, Prompt(((x, 240),)))) for x in range(50, 1200, 50)]
    print(f"a mask: {1000 * statistics.median(hovers):.0f} ms")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    time_it(Sam(threads=1))
    count_clicks(Sam(threads=1))
