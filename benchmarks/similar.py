"""More like this: how well it ranks real frames, what indexing costs, and how fast it re-ranks.

It needs the networks' weights. A model made similar_labels.csv by looking at the KITTI frames,
before any was ranked, and left out those that it was unsure of. Tune only with --tuning.
"""

import argparse
import csv
import os
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from cues import auc, cpu_seconds
from matchers import mode_hh

from hazop_annotator import Study, cues
from hazop_annotator.analysis.candidates.descriptions import DESCRIPTION
from hazop_annotator.datasets import Frame
from hazop_annotator.networks import weights
from hazop_annotator.regions import Box, paint
from hazop_annotator.store import freshness
from hazop_annotator.store.candidates.indexed_views import View
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.freshness import indexed
from hazop_annotator.study.candidates import index, search

LABELS = Path(__file__).with_name("similar_labels.csv")
NO_CUE = 695
HIDS = {"car glass": 698, "fences": 622, "tree shadows": 673}
DRAWS = 20


class Label(NamedTuple):
    dataset: str
    frame: str
    box: Box | None


def labels(part: str) -> dict[str, list[Label]]:
    found = defaultdict(list)
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["part"] == part:
                sides = (int(row[name]) for name in ("x", "y", "width", "height"))
                box = Box(*sides) if row["shows"] == "yes" else None
                found[row["target"]].append(Label(row["dataset"], row["frame"], box))
    return found


def trial(study: Study, hid: int, taught: list[Label], rest: list[Label]) -> dict[str, float]:
    """One analyst's candidates, judged on the frames that they have not decided on."""
    desk = study.desk("Simulated")
    with desk.action("Teach"):
        for dataset, frame, box in taught:
            if box:
                desk.tag(dataset, frame, hid, [box])
            else:
                search.dismiss(desk, dataset, frame, hid)
    ranked = {each[:2]: each for each in search.open_candidates(desk, hid, None, 1000)}
    overlaps = []
    for dataset, frame, box in (each for each in rest if each.box and hid == NO_CUE):
        size = study.layers(dataset, frame).size
        proposed = paint(search.proposal(study, dataset, frame, hid, desk), *size)
        overlaps.append((proposed & paint([box], *size)).sum() / paint([box], *size).sum())
    if taught:
        desk.undo()
    shown, lacking = (
        [ranked.get(each[:2]) for each in rest if bool(each.box) == wanted]
        for wanted in (True, False)
    )
    return {
        "auc": auc(*([each.score if each else 0 for each in side] for side in (shown, lacking))),
        "strong": np.mean([bool(each and each.is_strong) for each in shown]),
        "wrongly strong": np.mean([bool(each and each.is_strong) for each in lacking]),
        "covered": np.mean(np.array(overlaps) > 0.5) if overlaps else np.nan,
    }


def quality(data: Path, part: str, count: int) -> None:
    print(f"AUC on the {part} frames; mean of {DRAWS} draws of {count} regions and dismissals")
    with tempfile.TemporaryDirectory() as folder, Study.create(Path(folder, "a.hazop")) as study:
        for name in ("kitti2012", "kitti2015"):
            study.add(data / name)
        study.find(HIDS["fences"])
        search.index_all(study, "", tuple, lambda done, total: None)
        means = []
        for target, given in labels(part).items():
            shown, lacking = ([e for e in given if bool(e.box) == each] for each in (True, False))
            found, hid = defaultdict(list), HIDS.get(target, NO_CUE)
            for draw in range(DRAWS):
                chance = np.random.default_rng(draw)
                taught = [
                    side[at]
                    for side in (shown, lacking)
                    for at in chance.permutation(len(side))[:count]
                ]
                rest = [each for each in given if each not in taught]
                found["one region"].append(trial(study, NO_CUE, taught[:1], rest))
                found["learned"].append(trial(study, NO_CUE, taught, rest))
                found["with the cue"].append(trial(study, hid, taught, rest))
            found["cue alone"].append(trial(study, hid, [], given))
            print(f"{target}: {len(shown)} frames with it, {len(lacking)} without")
            for way, trials in found.items():
                figures = (f"{n} {np.mean([each[n] for each in trials]):.3f}" for n in trials[0])
                print(f"  {way:13}", ", ".join(each for each in figures if "nan" not in each))
            means.append(
                [np.mean([e["auc"] for e in found[w]]) for w in ("learned", "with the cue")]
            )
    print("Mean: learned {:.3f}, with the cue {:.3f} (target: 0.9)".format(*np.mean(means, axis=0)))


def cost(data: Path, scratch: index.Index) -> list[int]:
    """Gives the digests of what it has indexed."""
    matcher = mode_hh(128, checks=True)
    scratch.add(np.zeros((64, 64), np.uint8), 1)  # loads the network
    ours, theirs, digests = [], [], []
    for path in sorted((data / "kitti2015/training/image_2").iterdir())[:6]:
        pair = [cv2.imread(str(path.parents[1] / v / path.name), 0) for v in ("image_2", "image_3")]
        theirs.append(cpu_seconds(lambda pair=pair: matcher.compute(*pair), 1))
        start = time.process_time()
        digests.append(scratch.add(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), 1))
        ours.append(time.process_time() - start)
    print(
        f"Reading and indexing a frame: {np.median(ours):.2f} s of CPU, "
        f"{np.median(ours) / np.median(theirs):.2f} times MODE_HH (target: 1.5), "
        f"{DESCRIPTION.itemsize / 1000:.0f} KB (target: 64)"
    )
    return digests


def reranking(folder: Path, real: list[int], count: int = 35_000) -> None:
    """The frames' files are links to a few real ones, but each is read and held on its own."""
    scratch, hid = index.user_index(), HIDS["fences"]
    with Study.create(folder / "big.hazop") as study:
        key, details = references.insert(study.store, "big", "kitti2015", {}, {}), {}
        listed = [Frame(f"{n // 50}/{n}", str(n // 50), {}, details) for n in range(count)]
        frames.replace(study.store, key, listed)
        keys, ids = study.frames().keys, study.frames().ids
        for key in keys:
            scratch.path(key).hardlink_to(scratch.path(real[key % len(real)]))
        indexed.keep(study.store, [(View(key), "", key, "") for key in keys])
        scores = np.random.default_rng(0).random((count, len(cues.CUES)), np.float32)
        measured = [(key, "", each.tobytes(), "") for key, each in zip(keys, scores, strict=True)]
        freshness.keep_cues(study.store, cues.EDITION, measured)
        desk = study.desk("Simulated", measures=False)
        for step, (start, end) in {"first": (0, 3), "next": (3, 4), "after 100": (4, 100)}.items():
            for number in range(start, end):
                desk.tag("big", ids[2 * number], hid, [Box(900, 200, 200, 80)])
                search.dismiss(desk, "big", ids[2 * number + 1], hid)
            began, began_cpu = time.perf_counter(), time.process_time()
            search.open_candidates(desk, hid, None, 100)
            took, cpu = time.perf_counter() - began, time.process_time() - began_cpu
            target = "reads the index" if start == 0 else "target: 1"
            print(f"Ranking {count:,} frames, {step}: {took:.2f} s, CPU {cpu:.2f} s ({target})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["auc", "speed"])
    parser.add_argument("--data", type=Path, default=os.environ.get("HAZOP_TEST_DATA"))
    parser.add_argument("--tuning", action="store_true", help="use the frames for tuning")
    options = parser.parse_args()
    if options.data is None:
        parser.error("give --data, or set HAZOP_TEST_DATA, to a folder that has stereo/ in it")
    if not weights.DINO.is_there:
        parser.error("run `hazop-annotator models --download` first")
    cv2.setNumThreads(1)
    if options.only != "speed":
        quality(options.data / "stereo", *(("tuning", 2) if options.tuning else ("scored", 3)))
    if options.only != "auc":
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(HAZOP_MODELS=str(weights.folder()), HAZOP_HOME=folder)
            reranking(Path(folder), cost(options.data / "stereo", index.user_index()))


if __name__ == "__main__":
    main()
