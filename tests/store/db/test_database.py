"""What is derived from a study is kept for as long as it is right, and no longer."""

from contextlib import suppress
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pandas as pd
import pytest

from hazop_annotator import Box, Polygon, Study
from hazop_annotator.analysis.team.overlap import _known_ious
from hazop_annotator.checklist.draft import DUPLICATE, NOT_RELEVANT, Draft
from hazop_annotator.errors import UserError
from hazop_annotator.store import Store, Topic, derived, settings
from hazop_annotator.store.candidates.indexed_views import View
from hazop_annotator.store.db import topics
from hazop_annotator.store.evaluation import scores
from hazop_annotator.store.freshness import indexed
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.tagging import tags
from hazop_annotator.store.team import analysts, packets
from hazop_annotator.study import Desk, tables
from hazop_annotator.study.candidates.search import dismiss, open_candidates
from hazop_annotator.study.checklist.revise import draft_of
from hazop_annotator.study.review.rulings import rule
from hazop_annotator.study.tagging.blind import Seen
from hazop_annotator.study.team.analyst_names import rename_analyst
from hazop_annotator.study.team.assignments import assign
from tests.builders import kitti_dataset, kitti_id, write_kitti_disparity
from tests.fake_scores import put_scores

FRAMES = [kitti_id(number) for number in range(4)]
BLANK, STRIPES, FOG, GLARE = 444, 457, 183, 26
BOX, TRIANGLE = Box(8, 8, 40, 30), Polygon([(10, 10), (60, 12), (30, 50)])


@pytest.fixture
def study(tmp_path, kept):
    study = kept(Study.create(tmp_path / "study.hazop"))
    study.add(kitti_dataset(tmp_path / "road", frames=4))
    return study


class Audit:
    """Compares all that a store would give from its cache with a fresh computation."""

    def __init__(self, study, monkeypatch, read):
        self.store, self.read, self.computations = study.store, read, {}

        def remembered(key, compute):
            if key[0] is not _known_ious.__wrapped__:  # a memo that its caller fills
                self.computations[key] = compute
            return Store.remembered(self.store, key, compute)

        monkeypatch.setattr(self.store, "remembered", remembered)

    def stale(self):
        served = {}
        with self.store.reading():
            for key in self.computations:
                with suppress(ZeroDivisionError):  # the store knows that it is outdated
                    served[key] = Store.remembered(self.store, key, lambda: 1 / 0)
            self.store._derived.clear()
            self.read()
            return [key for key, value in served.items() if not same(value, self.fresh(key))]

    def fresh(self, key):
        try:
            return Store.remembered(self.store, key, self.computations[key])
        except UserError as error:
            return error


def same(one, other):
    if type(one) is not type(other):
        return False
    if isinstance(one, pd.DataFrame | pd.Series | pd.Index):
        return one.equals(other)
    if isinstance(one, np.ndarray):
        is_plain = one.dtype != object
        return one.tobytes() == other.tobytes() if is_plain else same(list(one), list(other))
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple):
        return len(one) == len(other) and all(map(same, one, other))
    if is_dataclass(one):
        return all(same(getattr(one, each.name), getattr(other, each.name)) for each in fields(one))
    if isinstance(one, Seen):
        return vars(one) == vars(other)
    return one == other or (one != one and other != other)


def read_all(study):
    store, desk = study.store, study.desk("Ben")
    for name in set(tables.offered(store)) - {"truth"}:
        tables.table(store, name)
    open_candidates(desk, BLANK, None, 5)
    desk.blind.tags_seen("road"), desk.blind.errors_seen("road")
    packets.action_ids(store), packets.frame_lists(store), tags.tagged_frames(store)


def revised(study, hid, decision, into=None):
    rows = draft_of(study).rows
    rows[hid] = replace(rows[hid], decision=decision, duplicate_of=into)
    return Draft.of(study.checklist, rows.values())


def write_result(folder, frame, wrong_rows):
    guess = np.full((64, 96), 5.0)
    guess[:wrong_rows] = 20
    write_kitti_disparity(folder / f"{frame}.png", guess)


def every_write(study, folder):
    """Makes each kind of change in turn, and yields after each."""
    ann, ben = study.desk("Ann"), Desk(study.store, "Ben", measures=False)
    results = folder / "results"
    for number, frame in enumerate(FRAMES):
        write_result(results, frame, 9 * number)
    (results / f"{FRAMES[3]}.png").write_bytes(b"")
    yield study.add_results(results, "net", jobs=0)
    yield ann.tag("road", FRAMES[:2], BLANK, [BOX]), ann.tag("road", FRAMES[1], STRIPES, [BOX])
    yield ben.tag("road", FRAMES[:2], BLANK, [TRIANGLE]), ben.tag("road", FRAMES[2], GLARE)
    yield study.measure()
    yield study.score_regions()
    yield ann.mark_reviewed("road", None), ann.mark_searched("road", FOG)
    yield ben.blind.see_tags("road", FRAMES[1]), ben.blind.see_errors("road", FRAMES[0])
    yield ben.reject("road", FRAMES[1], BLANK), assign(ann, "road", ["Ann", "Ben"])
    yield rule(ann, "road", FRAMES[1], BLANK, "accept", regions=[Box(5, 5, 50, 50)])
    yield study.find(BLANK), dismiss(ben, "road", FRAMES[3], BLANK)
    yield indexed.keep(study.store, [(View(study.frames("road").keys[0]), "", 1, "")])
    yield study.change_settings("Ann", min_area=0.5)
    yield study.inject(FOG, frames=1, levels=1, by="Ann")
    yield study.evaluate("sad", jobs=0)
    yield study.set_search_range("road", 32, "Ann")
    yield study.revise_checklist(revised(study, STRIPES, DUPLICATE, BLANK), by="Ann")
    yield ann.tag("road", FRAMES[1], BLANK, note="after the two were merged")
    yield study.revise_checklist(revised(study, GLARE, NOT_RELEVANT), by="Ann")
    yield ann.undo()
    yield rename_analyst(ann, "Ben", "Ann", join=True)
    study.hand_out(folder / "copy.hazop")
    with Study.open(folder / "copy.hazop") as copy:
        copy.desk("Ann").tag("road", FRAMES[0], BLANK, note="there")
        copy.change_settings("Ann", count_single=False)
    with Study.open(study.path) as other_program:
        yield other_program.desk("Ann").tag("road", FRAMES[0], BLANK, note="here")
    yield study.merge(folder / "copy.hazop")
    with Study.create(folder / "part.hazop") as part:
        part.add(kitti_dataset(folder / "part", frames=2))
        part.desk("Cy").mark_searched(None, GLARE)
    yield study.merge(part.path)
    write_result(results, FRAMES[1], 40)
    yield study.refresh()
    write_kitti_disparity(
        next((folder / "road").rglob(f"disp_occ*/{FRAMES[0]}.png")), np.eye(64, 96)
    )
    next((folder / "road").rglob(f"image_2/{FRAMES[2]}.png")).unlink()
    yield study.refresh()
    yield study.remove_injected(by="Ann")
    study.add(kitti_dataset(folder / "lane", seed=1))
    yield put_scores(study, "lane", "net", {FRAMES[0]: 3.0}), study.rename_dataset("lane", "path")
    yield study.remove_dataset("path")
    yield study.evaluate("sad", jobs=0), study.compare("net", "sad")
    yield study.table("scores")
    yield study.remove_algorithm("net")


def test_after_every_kind_of_write_each_kept_value_equals_a_fresh_one(study, tmp_path, monkeypatch):
    audit, watcher = Audit(study, monkeypatch, lambda: read_all(study)), study.watch()
    audit.read()
    for step, _ in enumerate(every_write(study, tmp_path)):
        assert audit.stale() == [], f"after step {step}"
    assert watcher.changes() == set(Topic)
    assert {kind for (kind,) in study.store.rows("SELECT kind FROM revisions")} == set(Kind)
    assert len({key[0] for key in audit.computations}) > 65


@pytest.mark.parametrize(
    "fault",
    [
        lambda patch: patch.delitem(topics.OF_TABLE, "extents"),
        lambda patch: patch.setattr("hazop_annotator.store.log.current.topics_of", lambda *_: "?"),
    ],
    ids=["a table has no topic", "a read names the wrong topic"],
)
def test_the_audit_finds_a_value_that_misses_a_change(fault, tmp_path, monkeypatch, request):
    fault(monkeypatch)
    study = request.getfixturevalue("study")
    audit = Audit(study, monkeypatch, lambda: study.table("findings"))
    audit.read()
    assert any(audit.stale() for _ in every_write(study, tmp_path))


def test_every_table_has_a_topic(study):
    names = study.store.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {name for (name,) in names} - set(topics.OF_TABLE) == {"versions", "sqlite_sequence"}


def test_a_table_that_is_only_joined_counts_as_read(study):
    joined = derived(
        lambda store: store.rows("SELECT hid FROM revisions JOIN cue_scores USING (frame)")
    )
    study.desk("Ann").tag(None, FRAMES[0], BLANK)
    assert joined(study.store) == []
    study.find(BLANK)
    assert joined(study.store) == [(BLANK,)]


def test_a_statement_is_still_followed_after_many_others(study):
    count = derived(lambda store, number: store.rows(f"SELECT count(*), {number} FROM actions"))
    for number in (*range(600), *range(599, -1, -1)):
        count.__wrapped__(study.store, number)
    kept = [count(study.store, number) for number in range(600)]
    study.desk("Ann").mark_searched(None, BLANK)
    assert all(count(study.store, number) != kept[number] for number in range(600))


def test_nothing_is_kept_of_a_write_that_is_rolled_back(study):
    with study.store.writing(trial=True):
        study.desk("Ann").tag(None, FRAMES[0], BLANK)
        assert study.analysts == ["Ann"]
    assert study.analysts == []
    study.desk("Ben").tag(None, FRAMES[0], BLANK)
    assert study.analysts == ["Ben"]


def test_a_change_outdates_only_what_it_bears_on(study):
    store = study.store
    for name in ("one", "two"):
        put_scores(study, None, name, dict.fromkeys(FRAMES[:2], 1.0))

    def kept():
        values = settings.settings(store), analysts.aliases(store), study.checklist, study.frames()
        return [id(each) for each in (*values, scores.current(store, "one")[1])]

    before, watcher = kept(), study.watch()
    study.desk("Ann").tag(None, FRAMES[3], BLANK, [BOX])
    assert watcher.changes() == {Topic.LOG, Topic.WORK, Topic.EXTENTS}
    put_scores(study, None, "two", {FRAMES[2]: 1.0})
    assert watcher.changes() == {Topic.SCORES}
    assert kept() == before
    study.refresh()
    assert watcher.changes() == set()


def test_a_table_is_the_same_inside_a_read(study, tmp_path):
    for frame in FRAMES:
        write_result(tmp_path / "results", frame, 23)
    study.add_results(tmp_path / "results", "net", jobs=0)
    study.desk("Ann").tag(None, FRAMES[0], BLANK, [BOX])
    with study.reading():
        assert study.table("impact")["bad4_inside"].tolist() == [50]  # rows 8 to 22, of 8 to 37
