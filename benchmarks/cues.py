"""How often the cues call real frames strong, whether they see made hazards, and what they cost.

For made hazards, the real scenes are split in two by a hash of their names. Cues are tuned with
--tuning. That they see such a hazard says little about natural ones.
"""

import argparse
import os
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike
from staged_hazards import STAGED

from hazop_annotator import cues
from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.cues.pair import Pair
from hazop_annotator.datasets import TRUTH, FrameLayers, find_datasets
from hazop_annotator.injection.registry import Effect, effects_for
from hazop_annotator.injection.scene import Scene
from hazop_annotator.store import freshness

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]
STRENGTH = 0.7
WHOLE_FAULTS = (790, 1261)  # these grow by rows, and are only the hazard at strength 1
NEED_COLOUR = (76, 955, 1204)
GOOD_AUC = 0.9
# The entries whose hazard some of the sample frames show, or may. They plainly lack the others.
IN_THE_SAMPLES = {
    *(125, 126, 299, 316, 322, 360, 370, 376, 385, 444, 449, 451, 457, 466, 476, 478, 479, 481),
    *(502, 539, 584, 608, 622, 626, 651, 673, 698, 793),
}


def real_frames(data: Path, tuning: bool, most: int) -> list[FrameLayers]:
    frames = [
        FrameLayers(dataset.folder, frame)
        for dataset in find_datasets(data)
        for frame in dataset.frames
        if frame.has_truth and zlib.crc32(frame.id.encode()) % 2 != tuning
    ]
    return [frames[int(each)] for each in np.linspace(0, len(frames) - 1, min(most, len(frames)))]


def arrays(layers: FrameLayers) -> Arrays:
    return layers["left"], layers["right"], layers[TRUTH]


def hazards(hid: int) -> Iterator[tuple[str, Callable[[Scene, int], Arrays | None]]]:
    """Each way to make the entry: its name, and a function of a scene and a seed."""
    strength = 1 if hid in WHOLE_FAULTS else STRENGTH
    for effect in effects_for(hid):

        def injected(scene: Scene, seed: int, effect: Effect = effect) -> Arrays | None:
            is_possible = scene.is_colour or not effect.needs_colour
            return effect.apply(scene, strength, seed)[:3] if is_possible else None

        yield effect.name, injected

    def staged(scene: Scene, seed: int) -> Arrays | None:
        if scene.is_colour or hid not in NEED_COLOUR:
            return STAGED[hid](*scene.images, scene.truth, np.random.default_rng([hid, seed]))
        return None

    if hid in STAGED:
        yield "staged", staged


def auc(hazard: ArrayLike, clean: ArrayLike) -> float:
    hazard, clean = np.nan_to_num(hazard)[:, None], np.nan_to_num(clean)
    return float(np.mean((hazard > clean) + 0.5 * (hazard == clean)))


def separation(frames: list[FrameLayers], hids: list[int] | None) -> None:
    clean = np.array([cues.measure(*arrays(layers)) for layers in frames])
    scenes = [Scene(*arrays(layers)) for layers in frames]
    entries = [e for e in builtin_checklist("stereo") if e.cue and (not hids or e.hid in hids)]
    good = 0
    print(f"AUC against the same {len(frames)} frames unchanged, all datasets together")
    for entry in entries:
        cue, found = cues.cue_for(entry.cue), {}
        before = clean[:, cues.CUES.index(cue)]
        for name, make in hazards(entry.hid):
            made = (make(scene, seed) for seed, scene in enumerate(scenes))
            seen = [cue.evidence(Pair(*each)) for each in made if each]
            scores = [np.nan if each is None else each.score for each in seen]
            found[name] = auc(scores, before[~np.isnan(before)])
        is_good = min(found.values()) >= GOOD_AUC
        good += is_good
        figures = ", ".join(f"{name} {value:.2f}" for name, value in found.items())
        print(f"{entry.hid:5} {entry.cue:27} {figures}{'' if is_good else '   weaker'}", flush=True)
    print(f"{good} of {len(entries)} entries reach {GOOD_AUC} in every trial (target: 30)")


def evidence(data: Path) -> None:
    names, scores = [], []
    for dataset in find_datasets(data):
        for frame in dataset.frames:
            layers = FrameLayers(dataset.folder, frame)
            names.append(f"{dataset.name} {frame.id}")
            scores.append(cues.measure(layers["left"], layers["right"], layers.get(TRUTH)))
    are_strong = np.array(scores) >= [cue.strong for cue in cues.CUES]
    shares: dict[bool, list[float]] = {False: [], True: []}
    for entry in (each for each in builtin_checklist("stereo") if each.cue):
        strong = are_strong[:, cues.CUES.index(cues.cue_for(entry.cue))]
        shares[entry.hid in IN_THE_SAMPLES].append(strong.mean())
        if strong.any():
            print(f"{entry.hid:5} {entry.cue:20}", ", ".join(np.array(names)[strong]))
    for is_there, target in ((False, " (target: under 1)"), (True, "")):
        print(
            f"{len(shares[is_there])} entries that the {len(names)} frames "
            f"{'may show' if is_there else 'lack'}: at most {100 * max(shares[is_there]):.1f} % "
            f"of frames are strong{target}"
        )


def cpu_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def cost(data: Path) -> None:
    print("CPU time of all cues over that of cv2.imdecode on the frame's files (target: 2)")
    for dataset in find_datasets(data):
        decoding = measuring = 0.0
        frames = [FrameLayers(dataset.folder, frame) for frame in dataset.frames[:4]]
        for layers in frames:
            files = [np.fromfile(layers.path(name), np.uint8) for name in layers]
            decoding += cpu_seconds(lambda f=files: [cv2.imdecode(each, -1) for each in f])
            measuring += cpu_seconds(lambda pair=arrays(layers): cues.measure(*pair))  # noqa: B008
        each = 1000 / len(frames)
        print(
            f"  {dataset.name:22} {layers.path('left').suffix} {measuring * each:5.1f} ms / "
            f"{decoding * each:5.1f} ms = {measuring / decoding:.2f}"
        )


def ranking(count: int = 35_000) -> None:
    from hazop_annotator.datasets import Frame
    from hazop_annotator.store.datasets import frames, references
    from hazop_annotator.study import Study

    with tempfile.TemporaryDirectory() as folder, Study.create(Path(folder, "a.hazop")) as study:
        key, details = references.insert(study.store, "big", "kitti2015", {}, {}), {}
        listed = [Frame(f"{n // 50}/{n}", str(n // 50), {}, details) for n in range(count)]
        frames.replace(study.store, key, listed)
        scores = np.random.default_rng(0).random((count, len(cues.CUES)), np.float32)
        rows = zip(study.frames().keys, scores, strict=True)
        freshness.keep_cues(study.store, cues.EDITION, [(k, "", s.tobytes(), "") for k, s in rows])
        with Study.open(study.path, refresh=False) as fresh:
            start, start_cpu = time.perf_counter(), time.process_time()
            ranked = fresh.find(444, scan=False)
            took = 1000 * (time.perf_counter() - start)
            cpu = 1000 * (time.process_time() - start_cpu)
    print(
        f"Ranking {len(ranked):,} frames, unprepared: {took:.0f} ms, CPU {cpu:.0f} ms (target: 200)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["evidence", "auc", "cost", "ranking"]
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--data", type=Path, default=os.environ.get("HAZOP_TEST_DATA"))
    parser.add_argument("--tuning", action="store_true", help="use the frames for tuning")
    parser.add_argument("--frames", type=int, default=24, help="at most so many real frames")
    parser.add_argument("--hid", type=int, nargs="*", help="only these entries")
    options = parser.parse_args()
    parts = [options.only] if options.only else parts
    if options.data is None and parts != ["ranking"]:
        parser.error("give --data, or set HAZOP_TEST_DATA, to a folder that has stereo/ in it")
    cv2.setNumThreads(1)
    if "evidence" in parts:
        evidence(options.data / "stereo")
    if "auc" in parts:
        separation(
            real_frames(options.data / "stereo", options.tuning, options.frames), options.hid
        )
    if "cost" in parts:
        cost(options.data / "stereo")
    if "ranking" in parts:
        ranking()


if __name__ == "__main__":
    main()
