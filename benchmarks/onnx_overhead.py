"""What we add to onnxruntime's own time when a network matches a frame, on one thread.

Ours is a whole warm `match`. The other is a plain session of onnxruntime on the same tiles, ready
made. They take turns, and times are CPU times, the best of a few. The target is under 10 %.
"""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import cv2

from hazop_annotator import match
from hazop_annotator.datasets import read_image
from hazop_annotator.inference import Session, onnxruntime


def seconds(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path, help="default: the sample HITNet")
    parser.add_argument("--data", type=Path, default=os.environ.get("HAZOP_TEST_DATA"))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.data is None:
        parser.error("give --data or set HAZOP_TEST_DATA")
    model = arguments.model or next(arguments.data.glob("rigs/hitnet_onnx/*.onnx"))
    kitti = arguments.data / "stereo" / "kitti2015" / "training"
    left, right = (read_image(kitti / view / "000001_10.png") for view in ("image_2", "image_3"))
    os.environ["OMP_NUM_THREADS"] = "1"
    cv2.setNumThreads(1)

    match(left[:32, :32], right[:32, :32], model)  # recognises and loads it
    tiles, inside, run = [], [], Session.run

    def timed(session: Session, feeds: dict, outputs: list[str]) -> list:
        start = time.process_time()
        found = run(session, feeds, outputs)
        inside.append(time.process_time() - start)
        tiles.append(feeds)
        return found

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    plain = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    ours, theirs, around = [], [], []
    for _ in range(arguments.rounds):
        tiles.clear()
        inside.clear()
        with patch.object(Session, "run", timed):
            ours.append(seconds(lambda: match(left, right, model, 128)))
        around.append(ours[-1] - sum(inside))
        plain.run(None, tiles[0])
        theirs.append(seconds(lambda: [plain.run(None, feeds) for feeds in tiles]))
    print(f"{model.name}, {left.shape[1]}x{left.shape[0]} in {len(tiles)} runs")
    print(f"onnxruntime {min(theirs):.2f} s, ours {min(ours):.2f} s")
    print(f"overhead {100 * (min(ours) / min(theirs) - 1):+.1f} %")
    print(f"outside the network: {1000 * min(around):.0f} ms, {min(around) / min(theirs):.1%}")


if __name__ == "__main__":
    main()
