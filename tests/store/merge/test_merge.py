import multiprocessing
import os
import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box
from hazop_annotator.store.log.revisions import conflicts
from hazop_annotator.study import Desk, Study
from hazop_annotator.study.review import rulings
from hazop_annotator.study.team import analyst_names
from tests.builders import huge_dataset, kitti_dataset, kitti_id
from tests.fake_scores import put_scores
from tests.store.killing import merge_and_die
from tests.teamwork import (
    F0,
    F1,
    F3,
    GLARE,
    MIRROR,
    copy_of,
    new_study,
    reviewed_and_searched,
    said,
    statuses,
    tables,
)

BOX = Box(10, 10, 30, 30)


@pytest.fixture
def ours(tmp_path, kept):
    return kept(new_study(tmp_path / "ours.hazop", tmp_path / "road"))


@pytest.fixture
def theirs(ours, kept):
    study = kept(copy_of(ours, "theirs"))
    study.desk("Ben").tag(None, F0, GLARE, [BOX], note="low sun")
    study.desk("Ben").mark_reviewed(None, F0)
    return study


def test_a_copy_handed_out_comes_back_from_another_path(ours, tmp_path, kept):
    ours.desk("Ann").tag(None, F0, GLARE, [BOX])
    (tmp_path / "far").mkdir()
    ours.hand_out(tmp_path / "far" / "ben.hazop")
    with pytest.raises(UserError, match="exists already"):
        ours.hand_out(tmp_path / "far" / "ben.hazop")
    shutil.copytree(tmp_path / "road", tmp_path / "far" / "data")
    with Study.open(tmp_path / "far" / "ben.hazop") as far:
        far.relink(None, tmp_path / "far" / "data")
        assert far.desk("Ann").undo() is None
        far.desk("Ben").tag(None, F0, GLARE, [Box(12, 10, 30, 30)])
        put_scores(far, "road", "sad", {F0: 12.5}, real_content=True)
    before = {path: path.read_bytes() for path in (tmp_path / "far").glob("*.*")}
    assert ours.merge(far.path, preview=True).news == ["From Ben: 1 tag or rejection.", "1 score."]
    assert statuses(ours) == {(F0, GLARE): "single"}
    ours.merge(far.path)
    assert statuses(ours) == {(F0, GLARE): "confirmed"}
    assert ours.table("scores")["bad4"].tolist() == [12.5]
    assert ours.dataset().folder == tmp_path / "road" / "training"
    assert {path: path.read_bytes() for path in (tmp_path / "far").glob("*.*")} == before
    versions = ours.store.versions()
    assert ours.merge(far.path, ours.path).lines == ["No new work."]
    assert ours.store.versions() == versions
    assert ours.desk("Ann").undo().label == f"Tag {GLARE} on {F0}"


def test_studies_started_separately_merge_by_data_not_by_name_or_key(ours, tmp_path, kept):
    other = kept(new_study(tmp_path / "other.hazop", tmp_path / "indoor", name="indoor", seed=1))
    other.add(kitti_dataset(tmp_path / "same", frames=5), "Straße")
    other.desk("Ben").tag("Straße", [F1, kitti_id(4)], GLARE, [BOX])
    other.desk("Ben").tag("indoor", F0, MIRROR, [Box(0, 0, 2, 2)])
    shutil.rmtree(tmp_path / "indoor")
    kitti_dataset(tmp_path / "indoor", seed=2)  # other data lies there now
    notes = " ".join(ours.merge(other.path).notes)
    assert ours.table("findings")[["dataset", "frame", "status"]].to_numpy().tolist() == [
        ["road", F1, "single"],
        ["road", kitti_id(4), "no-gt"],
        ["indoor", F0, "too-small"],
    ]
    assert len(ours.frames("road")) == 4 and ours.dataset("indoor").folder is None
    assert "lacks 1 frame" in notes and "“indoor” is not on this machine" in notes


def test_a_small_part_of_a_dataset_is_recognised(tmp_path, kept):
    whole = kept(new_study(tmp_path / "whole.hazop", huge_dataset(tmp_path / "road", 60)))
    frame = next(each for each in whole.frames().ids if each not in whole.dataset().fingerprint)
    shutil.copytree(
        tmp_path / "road",
        tmp_path / "part",
        ignore=lambda _, files: [each for each in files if ".png" in each and frame not in each],
    )
    part = kept(new_study(tmp_path / "part.hazop", tmp_path / "part"))
    part.desk("Ben").tag(None, frame, GLARE)
    whole.merge(part.path)
    assert statuses(whole) == {(frame, GLARE): "single"}


def test_a_new_dataset_is_linked_where_its_data_is(theirs, tmp_path, kept):
    (tmp_path / "elsewhere").mkdir()
    empty = kept(Study.create(tmp_path / "elsewhere" / "empty.hazop"))
    empty.merge(theirs.path)
    assert empty.dataset().folder == theirs.dataset().folder
    assert tables(empty) == tables(theirs)


def test_other_data_or_another_checklist_is_explained_and_nothing_changes(
    ours, theirs, tmp_path, kept
):
    entries = ours.checklist.entries
    changed = (replace(entries[0], criterion="Other"), *entries[2:], Entry(9999))
    checklist = replace(ours.checklist, entries=changed)
    reworded = kept(new_study(tmp_path / "reworded.hazop", tmp_path / "road", checklist=checklist))
    unlike = kept(new_study(tmp_path / "unlike.hazop", tmp_path / "unlike", seed=1))
    with pytest.raises(
        UserError, match=r"reworded.*only there: 9999.*only here: 5.*differently: 0"
    ):
        ours.merge(theirs.path, reworded.path)
    with pytest.raises(UserError, match=r"unlike.hazop has other data under the name “road”"):
        ours.merge(theirs.path, unlike.path)
    assert said(ours) == set()


def test_a_study_that_is_open_for_reading_is_not_merged_into(ours, theirs, kept):
    with pytest.raises(UserError, match="read-only"):
        kept(Study.open(ours.path, read_only=True)).merge(theirs.path)


def test_more_studies_than_sqlite_can_attach(ours, kept):
    copies = [kept(copy_of(ours, f"copy{number}")) for number in range(12)]
    for number, copy in enumerate(copies):
        Desk(copy.store, f"Analyst {number}", measures=False).tag(None, F0, GLARE)
    ours.merge(*(copy.path for copy in copies))
    assert len(said(ours)) == 12


def test_a_study_copied_with_its_journal_is_read_whole_and_left_alone(ours, theirs, tmp_path):
    (tmp_path / "stick").mkdir()
    with closing(sqlite3.connect(theirs.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM study").fetchall()  # which keeps the journal from emptying
        theirs.desk("Ben").tag(None, F1, GLARE)
        for suffix in ("", "-wal"):
            shutil.copyfile(f"{theirs.path}{suffix}", tmp_path / "stick" / f"t.hazop{suffix}")
    ours.merge(tmp_path / "stick" / "t.hazop")
    assert said(ours) == said(theirs) and len(said(ours)) == 2
    assert len(list((tmp_path / "stick").iterdir())) == 2


def _sql(statement):
    def alter(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(statement)

    return alter


def _blank_second_half(path):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))


SPOILERS = {
    "missing": Path.unlink,
    "empty": lambda path: path.write_bytes(b""),
    "text": lambda path: path.write_text("frame,hid\n" * 500),
    "half copied": lambda path: os.truncate(path, path.stat().st_size // 2),
    "not filled in": _blank_second_half,
    "foreign": _sql("PRAGMA application_id = 7"),
    "newer": _sql("PRAGMA user_version = 99"),
    "trigger": _sql("CREATE TRIGGER t AFTER INSERT ON study BEGIN SELECT 1; END"),
    "column": _sql("ALTER TABLE revisions DROP COLUMN replaces"),
    "json": _sql("UPDATE revisions SET value = '{' WHERE kind = 'opinion'"),
    "says": _sql("UPDATE revisions SET value = replace(value, 'yes', 'maybe')"),
    "kind": _sql("UPDATE revisions SET kind = 'spell' WHERE kind = 'review'"),
    "hid": _sql("UPDATE revisions SET hid = 4242 WHERE kind = 'opinion'"),
    "name": _sql("UPDATE revisions SET name = CAST(x'ff' AS TEXT)"),
    "frame": _sql("UPDATE revisions SET frame = 999"),
    "action": _sql("DELETE FROM actions"),
    "outline": _sql("UPDATE outlines SET regions = replace(regions, '30.0', '31.0')"),
    "extent": _sql("UPDATE extents SET width = 'wide'"),
    "files": _sql("UPDATE frames SET files = '[]', id = id || 'x'"),
    "checklist": _sql("UPDATE checklists SET document = replace(document, 'light', 'dark')"),
    "setting": _sql(
        "UPDATE revisions SET kind = 'setting', name = 'min_area', dataset = 0, frame = 0, "
        "value = '\"big\"' WHERE kind = 'review'"
    ),
}


def test_a_damaged_or_foreign_file_is_refused_by_name(ours, theirs, tmp_path):
    for name, spoil in SPOILERS.items():
        path = tmp_path / f"{name}.hazop"
        shutil.copyfile(theirs.path, path)
        spoil(path)
        with pytest.raises(UserError, match=f"{name}.hazop"):
            ours.merge(theirs.path, path)
    assert said(ours) == set()


def test_a_conflict_stays_in_view_until_it_is_settled_and_a_removal_wins(ours, theirs):
    ours.merge(theirs.path)
    ours.desk("Ben").tag(None, F0, GLARE, note="edited")
    theirs.desk("Ben").withdraw(None, F0, GLARE)
    assert ours.merge(theirs.path).conflicts == 1
    assert said(ours) == set()
    (conflict,) = ours.table("conflicts").itertuples()
    assert (conflict.counts, conflict.outvoted) == ("removed", "yes, 1 region, blind, “edited”")
    ((key, _, outvoted),) = conflicts(ours.store)
    rulings.settle_conflict(ours.desk("Ben"), key, outvoted)
    theirs.merge(ours.path)
    assert said(theirs) == {(F0, "Ben", GLARE, "yes")} and theirs.table("conflicts").empty


def test_work_under_an_old_name_follows_a_rename(ours, theirs):
    ours.merge(theirs.path)
    ours.desk("ben").tag(None, F3, GLARE)
    with pytest.raises(UserError, match="another analyst"):
        analyst_names.rename_analyst(ours.desk("Ann"), "Ben", "ben")
    analyst_names.rename_analyst(ours.desk("Ann"), "Ben", "ben", join=True)
    analyst_names.rename_analyst(ours.desk("Ann"), "ben", "Ben Ng")
    theirs.desk("Ben").tag(None, F1, GLARE)
    ours.merge(theirs.path)
    assert said(ours) == {(frame, "Ben Ng", GLARE, "yes") for frame in (F0, F1, F3)}
    analyst_names.rename_analyst(ours.desk("Ann"), "Ben Ng", "Ben")
    assert ours.analysts == ["Ben"]


@pytest.fixture(scope="module")
def seed_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seed")
    checklist = Checklist("two", "stereo", (Entry(1), Entry(2)))
    with new_study(folder / "seed.hazop", folder / "road", 2, checklist) as study:
        return study.path


VERBS = ["tag", "tag", "draw", "no", "remove", "undo", "redo", "review", "rule", "unrule", "merge"]
STEPS = st.tuples(
    st.integers(0, 2),
    st.sampled_from([*VERBS, "merge"]),
    st.sampled_from([F0, F0, F1]),
    st.integers(1, 2),
    st.integers(1971, 2100),
)


def act(studies, who, verb, frame, number, year):
    desk, hid = studies[who].desk("ABC"[who]), 1 + year % 3 // 2
    with mock.patch("hazop_annotator.store.log.revisions.datetime") as clock:
        clock.now.return_value = datetime(year, 1, 1, tzinfo=UTC)
        if verb == "rule" and (frame, hid) not in statuses(studies[who]):
            return
        {
            "tag": lambda: desk.tag(None, frame, hid, note=str(year)),
            "draw": lambda: desk.add_region(None, frame, hid, Box(year % 50, 5, 20, 20)),
            "no": lambda: desk.reject(None, frame, hid),
            "remove": lambda: desk.withdraw(None, frame, hid),
            "undo": desk.undo,
            "redo": desk.redo,
            "review": lambda: desk.mark_reviewed(None, frame, number == 1),
            "rule": lambda: rulings.rule(desk, None, frame, hid, ["accept", "reject"][number - 1]),
            "unrule": lambda: rulings.withdraw_ruling(desk, None, frame, hid),
            "merge": lambda: studies[who].merge(studies[(who + number) % 3].path),
        }[verb]()


def own_opinions(study, analyst):
    desk = study.desk(analyst)
    return [desk.opinions(None, frame) for frame in (F0, F1)], reviewed_and_searched(desk)


def revisions(study):
    return set(study.store.rows("SELECT kind, frame, name, hid, action, value FROM revisions"))


@pytest.mark.parametrize("examples", [4, pytest.param(20, marks=pytest.mark.slow)])
def test_any_order_and_repetition_of_merges_gives_the_same_tables(seed_study, examples):
    @settings(max_examples=examples)
    @given(
        st.lists(STEPS, min_size=20, max_size=40),
        st.permutations(range(3)),
        st.lists(st.integers(0, 2), max_size=2),
    )
    def check(steps, order, again):
        work_apart_and_merge(seed_study, steps, order, again)

    check()


def work_apart_and_merge(seed_study, steps, order, again):
    with tempfile.TemporaryDirectory(dir=seed_study.parent) as folder, ExitStack() as stack:
        paths = [shutil.copyfile(seed_study, Path(folder, f"{n}.hazop")) for n in range(4)]
        *studies, hub = (stack.enter_context(Study.open(path, refresh=False)) for path in paths)
        for step in steps:
            act(studies, *step)
        # Only an analyst changes their own opinions, so their own copy has the truth about them.
        truth = [own_opinions(study, name) for study, name in zip(studies, "ABC", strict=True)]
        everything = set().union(*map(revisions, studies))
        for place in [*order, *again]:
            hub.merge(paths[place])
        last = studies[order[-1]]
        last.merge(paths[order[1]], paths[order[0]])
        assert revisions(hub) == revisions(last) == everything
        assert [own_opinions(hub, name) for name in "ABC"] == truth
        compared = ("tags", "findings", "rulings", "conflicts")
        assert tables(hub, compared) == tables(last, compared)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs signals and cheap processes")
def test_a_killed_merge_leaves_the_study_as_before_or_as_after(ours, theirs, tmp_path, kept):
    third = kept(copy_of(ours, "third"))
    third.desk("Cy").tag(None, None, MIRROR)
    ours.desk("Ann").tag(None, F0, GLARE)
    others = [theirs.path, third.path]
    paths = [shutil.copyfile(ours.path, tmp_path / f"killed{n}.hazop") for n in range(20)]
    shares = [*np.random.default_rng(0).random(len(paths) - 5), 0.96, 0.97, 0.98, 0.99, 1]
    killer = multiprocessing.get_context("spawn").Process(
        target=merge_and_die, args=(paths, others, shares)
    )
    killer.start()
    killer.join()
    assert killer.exitcode == 0
    before = revisions(ours), said(ours)
    ours.merge(*others)
    outcomes = []
    for path in paths:
        with Study.open(path, refresh=False) as study:
            assert study.store.rows("PRAGMA integrity_check") == [("ok",)]
            outcomes.append(
                [before, (revisions(ours), said(ours))].index((revisions(study), said(study)))
            )
    assert set(outcomes) == {0, 1}
