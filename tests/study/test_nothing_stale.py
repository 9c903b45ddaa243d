"""Whatever happens to the files, a study equals a fresh one of what is true now.

The model knows each picture by the seed that it was drawn from, and reads no study to know what
should count. HAZOP_TEST_EXAMPLES=20 makes it run for minutes.
"""

import os
import shutil
import tempfile
from collections import defaultdict
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from hazop_annotator import Study
from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box
from tests.builders import kitti_id, stereo_pair, write_image, write_kitti_disparity

SIZE, FRAMES, ANALYSTS, REVIEW = (32, 16), 5, ("Ann", "Bob"), -1
REGIONS = ((), (Box(0, 0, 16, 8),), (Box(8, 8, 20, 8),), (Box(1, 1, 2, 2),))
EXAMPLES = int(os.environ.get("HAZOP_TEST_EXAMPLES", "0"))
LAYERS = ("image_2", "image_3", "disp_occ_0")
places, analysts = st.integers(0, FRAMES - 1), st.sampled_from(ANALYSTS)


def rows(study, table, *columns):
    return sorted(study.table(table)[list(columns)].astype(str).itertuples(index=False, name=None))


class Team(RuleBasedStateMachine):
    """Each analyst has a copy of the study, and they share the dataset and the results."""

    def __init__(self):
        super().__init__()
        self.root, self.seeds = Path(tempfile.mkdtemp()), count()
        self.data, self.results = self.root / "road" / "training", self.root / "net"
        self.results.mkdir()
        self.pictures = {}  # by frame: the seeds of its two views
        for frame in map(kitti_id, range(FRAMES)):
            self.draw(frame, 0), self.draw(frame, 1)
            self.write_truth(frame, "dense"), self.write_result(frame, 1, ".npy")
        first = Study.create(self.root / "Ann.hazop")
        self.empty, self.in_use = shutil.copyfile(first.path, self.root / "empty.hazop"), "Ann"
        first.add(self.data.parent)
        first.add_results(self.results, "net", jobs=0, insist=True)
        shutil.copyfile(first.path, self.root / "Bob.hazop")
        self.studies = {"Ann": first, "Bob": Study.open(self.root / "Bob.hazop")}
        # By copy and analyst: (frame, hid) -> (what was said, the pictures that it holds for).
        self.known = {copy: {name: {} for name in ANALYSTS} for copy in ANALYSTS}
        self.undoable = defaultdict(list)
        self.is_evaluated = dict.fromkeys(ANALYSTS, True)

    def teardown(self):
        for study in self.studies.values():
            study.store.close()
        shutil.rmtree(self.root)

    def frame(self, place):
        return sorted(self.pictures)[place % len(self.pictures)]

    def draw(self, frame, view):
        seeds = list(self.pictures.get(frame, (0, 0)))
        seeds[view] = next(self.seeds)
        self.pictures[frame] = tuple(seeds)
        write_image(self.data / LAYERS[view] / f"{frame}.png", stereo_pair(SIZE, 2, seeds[view])[0])

    def write_truth(self, frame, kind):
        truth, path = np.full(SIZE[::-1], np.nan), self.data / LAYERS[2] / f"{frame}.png"
        truth[
            {"dense": np.s_[:], "low": np.s_[8:], "sparse": np.s_[0, :8]}.get(kind, np.s_[:0])
        ] = 5
        write_kitti_disparity(path, truth)
        if kind == "deleted":
            path.unlink()

    def write_result(self, frame, error, suffix):
        for path in self.results.glob(f"{frame}.*"):
            path.unlink()
        result = np.full(SIZE[::-1], 5, np.float32)
        result[:, : 4 * error] += 6
        if suffix:
            save = np.save if suffix == ".npy" else write_kitti_disparity
            save(self.results / f"{frame}{suffix}", result)

    def files_changed(self):
        self.is_evaluated = dict.fromkeys(ANALYSTS, False)

    @rule(place=places, view=st.integers(0, 1))
    def replace_image(self, place, view):
        self.draw(self.frame(place), view)
        self.files_changed()

    @rule(place=places, level=st.integers(0, 9))
    def save_again(self, place, level):
        path = str(self.data / LAYERS[0] / f"{self.frame(place)}.png")
        cv2.imwrite(path, cv2.imread(path), [cv2.IMWRITE_PNG_COMPRESSION, level])
        self.files_changed()

    @rule(place=places, kind=st.sampled_from(["dense", "low", "sparse", "empty", "deleted"]))
    def change_truth(self, place, kind):
        self.write_truth(self.frame(place), kind)
        self.files_changed()

    @rule(place=places, error=st.integers(0, 5), suffix=st.sampled_from([".npy", ".png", ""]))
    def change_result(self, place, error, suffix):
        self.write_result(self.frame(place), error, suffix)
        self.files_changed()

    @precondition(lambda self: len(self.pictures) > 2)
    @rule(place=places, renumber=st.booleans())
    def delete_frame(self, place, renumber):
        frames = sorted(self.pictures)[place % len(self.pictures) :]
        self.rename({frames[0]: None} | dict(zip(frames[1:] * renumber, frames, strict=False)))

    @rule(one=places, other=places, with_results=st.booleans())
    def swap_frames(self, one, other, with_results):
        one, other = self.frame(one), self.frame(other)
        self.rename({one: other, other: one}, with_results)

    def rename(self, names, with_results=True):
        folders = [self.data / layer for layer in LAYERS] + [self.results] * with_results
        paths = [path for each in folders for path in each.iterdir() if path.stem in names]
        for path, parked in [(path, path.rename(f"{path}.parked")) for path in paths]:
            parked.rename(path.with_stem(names[path.stem])) if names[path.stem] else parked.unlink()
        moved = {new: self.pictures.pop(old) for old, new in names.items()}
        self.pictures |= {frame: picture for frame, picture in moved.items() if frame}
        self.files_changed()

    def act(self, name, change, after):
        """One action of that analyst, which leaves everyone's work in their copy as `after`."""
        before, self.in_use = self.known[name], name
        change(self.studies[name].desk(name))
        if after != before:
            self.undoable[name].append(before)
        self.known[name] = after

    def say(self, name, frame, hid, said, change):
        own, now = dict(self.known[name][name]), self.pictures[frame]
        held, pictures = own.pop((frame, hid), (None, frozenset()))
        if said is not None:
            is_again = said == held and (hid != REVIEW or now in pictures)
            own[frame, hid] = said, (pictures if is_again else frozenset()) | {now}
        self.act(name, change, self.known[name] | {name: own})

    @rule(name=analysts, place=places, hid=st.sampled_from([0, 5]), said=st.sampled_from(REGIONS))
    def tag(self, name, place, hid, said):
        frame = self.frame(place)
        self.say(name, frame, hid, said, lambda desk: desk.tag(None, frame, hid, said))

    @initialize(said=st.permutations(REGIONS))
    def begin_with_some_work(self, said):
        for place, regions in enumerate(said):
            self.tag("Bob", place + 1, 0, regions)
            self.tag("Ann", place, 0, regions)
            self.review(ANALYSTS[place % 2], place)

    @rule(name=analysts, place=places)
    def reject(self, name, place):
        frame = self.frame(place)
        self.say(name, frame, 0, "no", lambda desk: desk.reject(None, frame, 0))

    @rule(name=analysts, place=places)
    def withdraw(self, name, place):
        frame = self.frame(place)
        self.say(name, frame, 0, None, lambda desk: desk.withdraw(None, frame, 0))

    @rule(name=analysts, place=places)
    def review(self, name, place):
        frame = self.frame(place)
        self.say(name, frame, REVIEW, True, lambda desk: desk.mark_reviewed(None, frame))

    @rule(name=analysts)
    def undo(self, name):
        self.in_use = name
        if self.undoable[name]:
            assert self.studies[name].desk(name).undo().skipped == 0
            self.known[name] = self.known[name] | {name: self.undoable[name].pop()[name]}

    @rule(name=analysts)
    def merge(self, name):
        self.in_use = name
        (other,) = set(ANALYSTS) - {name}
        assert self.studies[name].merge(self.studies[other].path).conflicts == 0
        self.known[name] = self.known[name] | {other: self.known[other][other]}

    @rule(name=analysts)
    def evaluate(self, name):
        self.in_use = name
        self.studies[name].refresh()
        self.studies[name].evaluate("net", jobs=0)
        self.is_evaluated[name] = True

    @rule(name=analysts)
    def reopen(self, name):
        self.in_use = name
        self.studies[name].store.close()
        self.studies[name] = Study.open(self.studies[name].path)

    @rule(name=analysts)
    def move_and_keep_in_a_copy(self, name):
        """In a copy, since they rewrite both analysts' work, which the model keeps apart."""
        path = shutil.copyfile(self.studies[name].path, self.root / f"{next(self.seeds)}.hazop")
        where = {picture: frame for frame, picture in self.pictures.items()}
        with Study.open(path) as study:
            before = study.table("tags")
            steps = bool(study.move_tags(by="Cy"))
            tags = study.table("tags").query("earlier_picture == ''")
            hids = tags["hid"].fillna(REVIEW)
            found = set(zip(tags["analyst"], tags["frame"], hids, strict=True))
            assert {each for each in found if each[1] in self.pictures} <= {
                (analyst, where[picture], hid)
                for analyst, work in self.known[name].items()
                for (_, hid), (_, pictures) in work.items()
                for picture in pictures & where.keys()
            }
            for analyst, work in self.known[name].items():
                for (_, hid), (_, pictures) in work.items():
                    options = {(analyst, where[each], hid) for each in pictures & where.keys()}
                    assert not options or options & found
            steps += bool(study.keep_tags(by="Cy"))
            for _ in range(steps):
                study.desk("Cy").undo()
            pd.testing.assert_frame_equal(study.table("tags"), before)

    @invariant()
    def the_copy_in_use_equals_a_fresh_study(self):
        """The other one meets the changed files only when it is next worked in."""
        study, known = self.studies[self.in_use], self.known[self.in_use]
        study.refresh()
        tags = study.table("tags")
        held = zip(tags["analyst"], tags["frame"], tags["hid"].fillna(REVIEW), strict=True)
        assert set(held) == {(name, *key) for name, own in known.items() for key in own}
        fresh = Study.open(shutil.copyfile(self.empty, self.root / f"{next(self.seeds)}.hazop"))
        with closing(fresh.store):
            self.compare(self.in_use, study, fresh, self.fill(fresh, known))

    def fill(self, fresh, known):
        """Give it the work that is on its own picture. Returns where other opinions are."""
        fresh.add(self.data.parent)
        changed, desk = set(), fresh.desk("Cy")
        with desk.action("All"):
            for name, work in known.items():
                own = fresh.desk(name)
                for (frame, hid), (said, pictures) in work.items():
                    if self.pictures.get(frame) not in pictures:
                        changed.add((frame, hid))
                    elif hid == REVIEW:
                        own.mark_reviewed(None, frame)
                    elif said == "no":
                        own.reject(None, frame, hid)
                    else:
                        own.tag(None, frame, hid, said)
        fresh.measure()
        return changed

    def compare(self, name, study, fresh, changed):
        assert rows(study, "frames", "frame", "has_gt") == rows(fresh, "frames", "frame", "has_gt")
        ours, theirs = (
            {(row.frame, row.hid): (row.status, row.area) for row in table.itertuples()}
            for table in (study.table("findings"), fresh.table("findings"))
        )
        for key in ours.keys() & changed:
            status, _ = ours.pop(key)
            is_gone = key[0] not in self.pictures
            assert status in (("no-gt", "too-small", "disputed") if is_gone else ("image-changed",))
        assert ours == {key: value for key, value in theirs.items() if key not in changed}
        scorable = {path.stem for path in (self.data / LAYERS[2]).iterdir()}
        if any(path.stem in scorable for path in self.results.iterdir()):
            with suppress(UserError):  # none of them has a pixel of truth
                fresh.add_results(self.results, "net", jobs=0, insist=True)
        ours, theirs = (rows(each, "scores", "frame", "bad4", "bin") for each in (study, fresh))
        assert ours == theirs if self.is_evaluated[name] else set(ours) <= set(theirs)
        if changed:
            return
        tables = ["tags", "coverage", "missing", "agreement"]
        for table in tables + ["bins", "correlation"] * bool(self.is_evaluated[name] and ours):
            assert study.table(table).to_csv() == fresh.table(table).to_csv(), table


TestTeam = Team.TestCase
TestTeam.settings = settings(
    max_examples=EXAMPLES or 2,
    stateful_step_count=30 if EXAMPLES else 10,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # shrinking would take minutes
)
