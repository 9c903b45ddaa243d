"""Write the samples of today's format: studies of simulated analysts, and the tables they give.

Run it once for a new format, and never for a released one: python -m tests.store.released.make
"""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from hazop_annotator import Box, Mask, Matcher, Polygon, Study
from hazop_annotator.checklist.files import write_checklist
from hazop_annotator.cli import main as run
from hazop_annotator.store.candidates.indexed_views import View
from hazop_annotator.store.db.formats import FORMAT_VERSION
from hazop_annotator.store.freshness import indexed
from hazop_annotator.study.candidates.search import dismiss
from hazop_annotator.study.review.rulings import rule
from hazop_annotator.study.sweep.wall import mark_none
from tests.builders import kitti_dataset, kitti_id, write_kitti_disparity
from tests.tasks.samples import by_frame, night_dataset, video_dataset, write_rows

TABLES = {
    "stereo": "checklist frames tags findings rulings conflicts assignments progress coverage "
    "agreement scores trend impact failures synthetic",
    "segmentation": "tags findings scores metrics",
    "anomaly": "tags findings scores metrics",
}


def command(*words):
    try:
        run([str(word) for word in words])
    except SystemExit as stop:
        assert not stop.code, words


def stereo(study):
    frames = [kitti_id(number) for number in range(5)]
    study.add(kitti_dataset(Path("road"), frames=5))
    ada, ben = study.desk("Simulated Ada"), study.desk("simulated ben")
    ada.tag(None, frames[0], 444, [Box(8, 8, 40, 30)], severity=2, note="=1+1 <b>Ü</b>")
    ada.tag(None, frames[1], 457, [Polygon([(10, 10), (60, 12), (30, 50)], "right")])
    ada.tag(None, frames[2], 125, [Mask.from_pixels(np.tri(64, 96))], origin="suggested")
    ada.tag(None, frames[3], 45)
    ada.mark_searched(None, 6)
    ada.mark_reviewed(None, None)
    dismiss(ada, None, frames[4], 444)
    ben.tag(None, frames[:2], 444, [Box(12, 8, 40, 30)])
    ben.blind.see_tags(None, frames[1])
    ben.reject(None, frames[1], 444)
    ben.reject(None, frames[1], 457, "no pattern")
    ben.blind.see_errors(None, frames[4])
    ben.tag(None, frames[4], 0)
    rule(ada, None, frames[1], 457, "accept", reason="a fence", regions=[Box(5, 5, 50, 50)])
    rule(ada, None, frames[2], 125, "relabel", new_hid=126)
    study.hand_out("copy.hazop")
    with Study.open("copy.hazop") as copy:
        copy.desk("Simulated Ada").tag(None, frames[0], 444, note="changed elsewhere")
    ada.tag(None, frames[0], 444, severity=3)
    study.merge("copy.hazop")
    study.change_settings("Simulated Ada", min_truth=0.1)
    by = ("--by", "Simulated Ada")
    command("rename-analyst", study.path, "simulated ben", "Simulated Ben", *by)
    command("assign", study.path, "Simulated Ada", "Simulated Ben", *by)
    entries = tuple(entry for entry in study.checklist if entry.hid != 45)
    write_checklist(replace(study.checklist, entries=entries), Path("revised.yaml"))
    with Path("revised.yaml").open("a", encoding="utf-8") as file:
        file.write("decisions:\n- {hid: 45, duplicate_of: 26}\n")
    command("revise-checklist", study.path, "revised.yaml", *by)
    command("inject", study.path, 1217, "--frames", 1, "--levels", 1)
    for number, frame in enumerate(frames):
        guess = np.full((64, 96), 5.0)
        guess[: 9 * number] = 20
        write_kitti_disparity(Path(f"results/{frame}.png"), guess)
    Path(f"results/{frames[3]}.png").write_bytes(b"")
    study.add_results("results", "net", "road", jobs=0)
    study.add_results("results", "copy", "road", jobs=0)
    study.evaluate(["sad"], jobs=0)
    study.remove_algorithm("sad")  # a new version of it would rightly hide its scores
    study.evaluate(
        Matcher("flat", lambda left, *_: np.full(left.shape[:2], 5.0), version="1"), jobs=0
    )
    study.find(444)
    mark_none(ada, {("road", 12): frames[:3]})
    with Study.create("part.hazop") as part:
        part.add(kitti_dataset(Path("part"), frames=2))
        part.desk("Simulated Cy").mark_searched(None, 22)
    study.merge("part.hazop")
    command("rename-analyst", study.path, "Simulated Cy", "Simulated Cyril", *by)
    command("export", study.path, "scores", "scores.csv", "--by", "Simulated Cyril")
    study.compare("net", "copy")
    indexed.keep(study.store, [(View(study.frames("road").keys[0]), "", 1, "")])
    ada.tag(None, frames[4], 5)
    ada.undo()


def segmentation(study):
    night_dataset(Path())
    study.add("night")
    study.desk("Simulated Ada").tag(None, None, study.checklist.entries[0].hid, [Box(8, 8, 40, 30)])
    study.add_results("submission", "net", jobs=0)


def anomaly(study):
    study.add(video_dataset(Path("clips"), {"walk": [0, 0, 1, 1]}, images=True))
    study.desk("Simulated Ada").tag(None, "walk/002", study.checklist.entries[0].hid)
    rows = by_frame({"walk": [1, 3, 2, 4]})
    study.add_results(write_rows(Path("scores.csv"), "video,frame_index,score", rows), "net")


def keep(made, folder):
    """Without the paths of the machine that made it."""
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(made, isolation_level=None)) as db:
        for table in ("datasets", "result_sources"):
            db.execute(f"UPDATE {table} SET absolute_path = '/unplugged/' || relative_path")
        db.execute("UPDATE failures SET message = 'The result is empty.'")
        db.execute("VACUUM")
    with Study.open(shutil.copy(made, folder / "study.hazop"), read_only=True) as study:
        for name in TABLES[study.task.name].split():
            study.table(name).to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    samples = Path(__file__).resolve().parent
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(HAZOP_HOME=scratch, LOGNAME="Simulated Ada")
        for fill in (stereo, segmentation, anomaly):
            with Study.create(f"{fill.__name__}.hazop", task=fill.__name__) as study:
                fill(study)
            keep(study.path, samples / f"format-{FORMAT_VERSION}-{fill.__name__}")
        os.chdir(samples)
