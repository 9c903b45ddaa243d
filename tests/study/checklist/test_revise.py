import re
from base64 import b64decode
from dataclasses import replace

import pytest

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.checklist.draft import DUPLICATE, NOT_RELEVANT, RELEVANT, Draft, DraftRow
from hazop_annotator.checklist.draft_files import write_draft
from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box
from hazop_annotator.study.checklist import revise
from hazop_annotator.study.review import rulings
from hazop_annotator.study.tables import offered
from hazop_annotator.study.tagging.frame_marks import Overview
from hazop_annotator.study.team.team_folder import TeamFolder
from tests.fake_scores import put_scores
from tests.teamwork import (
    F0,
    F1,
    F2,
    F3,
    copy_of,
    new_study,
    reviewed_and_searched,
    said,
    statuses,
    tables,
)

GLARE, SHINE, FOG, RAIN, SNOW = 1, 2, 3, 4, 5
OLD = Checklist(
    "old",
    "stereo",
    (
        Entry(GLARE, "Light", title="Glare", criterion="Glare.", cue="glare"),
        Entry(SHINE, "Light", title="Shine", criterion="Shine."),
        Entry(FOG, "Air", title="Fog", criterion="Fog."),
        Entry(RAIN, "Water", title="Rain", criterion="Rain."),
    ),
)
NEW = Draft.of(
    replace(OLD, name="new"),
    [
        DraftRow(replace(OLD[GLARE], cue=""), RELEVANT),
        DraftRow(OLD[SHINE], DUPLICATE, GLARE),
        DraftRow(OLD[FOG], NOT_RELEVANT),
        DraftRow(replace(OLD[RAIN], criterion="Heavy rain."), RELEVANT),
        DraftRow(Entry(SNOW, "Water", title="Snow", criterion="Snow."), RELEVANT),
    ],
)
LEFT, RIGHT = Box(0, 0, 20, 20), Box(25, 5, 20, 20)


@pytest.fixture
def study(tmp_path, kept):
    return kept(new_study(tmp_path / "ann.hazop", tmp_path / "road", checklist=OLD))


def work(study, analyst="Ann"):
    desk = study.desk(analyst)
    desk.tag(None, F0, GLARE, [LEFT], note="sun", severity=1)
    desk.tag(None, F0, SHINE, [RIGHT], note="bonnet", severity=3)
    desk.tag(None, F1, SHINE, [RIGHT])
    desk.tag(None, F2, FOG, [LEFT])
    desk.tag(None, F3, RAIN)
    desk.mark_reviewed(None, F2)
    return desk


def changes(study):
    tags = study.table("tags").query("entry_change != ''")
    return set(tags[["frame", "entry_change"]].itertuples(index=False, name=None))


def test_tags_follow_stay_or_are_flagged_and_undo_brings_all_back(study):
    ann = work(study)
    before = tables(study, ("tags", "findings", "checklist"))
    difference = study.revise_checklist(NEW, by="Ann")
    assert [(each.kind, each.hid, each.tags) for each in difference.changes] == [
        ("merged", SHINE, 2),
        ("removed", FOG, 1),
        ("reworded", RAIN, 1),
        ("added", SNOW, 0),
    ]
    assert study.checklist[GLARE].cue == "glare"
    (joined,) = ann.opinions(None, F0)
    assert (joined.regions, joined.note, joined.severity) == ((LEFT, RIGHT), "sun\nbonnet", 3)
    assert statuses(study) == dict.fromkeys([(F0, GLARE), (F1, GLARE), (F3, RAIN)], "single")
    assert study.table("findings")["truth_share"].notna().all()
    assert +Overview(ann, "road").found == {GLARE: 2, RAIN: 1}
    assert (F2, "Ann", FOG, "yes") in said(study)
    assert changes(study) == {(F2, "removed"), (F2, "before 5"), (F3, "reworded")}
    assert study.revise_checklist(NEW, by="Ann").is_empty
    assert ann.undo().label == "Take the checklist “new”"
    assert tables(study, before) == before


def test_a_followed_tag_is_edited_like_any_other(study):
    ann = work(study)
    study.revise_checklist(NEW, by="Ann")
    before = tables(study, ["tags"])
    assert ann.tag(None, F1, GLARE) == 0
    with ann.action("Edit"):
        ann.tag(None, F0, GLARE, [RIGHT])
        ann.add_region(None, F1, GLARE, LEFT)
        ann.add_region(None, F1, GLARE, Box(1, 1, 30, 30))
    assert [len(ann.opinions(None, frame)[0].regions) for frame in (F0, F1)] == [1, 3]
    ann.undo()
    ann.withdraw(None, [F0, F1], GLARE)
    assert statuses(study) == {(F3, RAIN): "single"}
    ann.undo()
    assert tables(study, before) == before


def test_a_flag_stays_until_its_own_analyst_confirms_the_tag(study):
    ann, ben = work(study), study.desk("Ben")
    study.revise_checklist(NEW, by="Cy")
    ben.tag(None, F3, RAIN)
    assert revise.reworded_tags(ben) == []
    assert revise.reworded_tags(ann) == [("road", RAIN, [F3], "Rain.")]
    assert not revise.confirm(ann, None, F0, RAIN)
    assert revise.confirm(ann, None, F3, RAIN)
    assert revise.reworded_tags(ann) == []
    ann.undo()
    assert len(revise.reworded_tags(ann)) == 1


def test_rulings_searches_and_looks_follow(study):
    ann, cy = work(study), study.desk("Cy")
    rulings.rule(cy, None, F1, SHINE, "reject")
    rulings.rule(cy, None, F0, SHINE, "relabel", new_hid=GLARE)
    rulings.rule(cy, None, F2, FOG, "relabel", new_hid=SHINE)
    rulings.rule(cy, None, F3, RAIN, "relabel", new_hid=FOG)
    cy.mark_searched(None, SHINE)
    cy.blind.see_tags(None, F1, SHINE)
    ann.reject(None, F1, GLARE)
    study.revise_checklist(NEW, by="Cy")
    found = statuses(study)
    assert [found[F0, GLARE], found[F1, GLARE], found[F3, RAIN]] == [
        "confirmed",
        *["ruled-out"] * 2,
    ]
    assert found[F2, GLARE] == "confirmed" and (F3, FOG) not in found
    assert reviewed_and_searched(cy)[1] == {GLARE}
    assert [(each.hid, each.says) for each in cy.opinions(None, F1)] == [(GLARE, "yes")]
    assert rulings.withdraw_ruling(cy, None, F1, GLARE)
    assert statuses(study)[F1, GLARE] == "single"


def test_a_pass_counts_only_for_the_entries_that_its_checklist_had(study):
    work(study)
    study.desk("Ben").mark_reviewed(None, F2)
    study.revise_checklist(NEW)
    study.desk("Ben").tag(None, F2, SNOW)
    team = study.table("agreement").query("dataset == 'all' and hid == 'all'").iloc[0]
    assert (team["units"], team["one_yes"]) == (2, 0)  # glare and rain


def test_work_under_the_older_list_follows_in_any_order(study, kept, tmp_path):
    ben, cy, dan = (kept(copy_of(study, name)) for name in ("ben", "cy", "dan"))
    work(ben, "Ben")
    study.revise_checklist(NEW, by="Ann")
    cy.merge(study.path, ben.path)
    dan.merge(ben.path)
    dan.merge(study.path)
    (tmp_path / "team").mkdir()
    for each in (study, ben, study):
        TeamFolder(each, tmp_path / "team").join()
    assert tables(study) == tables(ben) == tables(cy) == tables(dan)
    assert ben.checklist == study.checklist and ben.checklist.name == "new"
    assert study.desk("Ben").opinions(None, F0)[0].regions == (LEFT, RIGHT)
    assert (F3, "reworded") in changes(study)


def test_a_study_that_began_with_the_new_list_is_related_once_ours_has_it(study, kept, tmp_path):
    other = kept(new_study(tmp_path / "other.hazop", tmp_path / "road", checklist=NEW.checklist()))
    other.desk("Ben").tag(None, F3, RAIN)
    with pytest.raises(UserError, match=r"another checklist.*revise-checklist"):
        study.merge(other.path)
    study.revise_checklist(NEW)
    study.merge(other.path)
    assert said(study) == {(F3, "Ben", RAIN, "yes")} and changes(study) == set()


def test_two_changes_at_once_are_a_conflict_that_both_sides_see_alike(study, kept):
    ben = kept(copy_of(study, "ben"))
    study.revise_checklist(NEW)
    ben.revise_checklist(Draft.of(replace(OLD, entries=OLD.entries[:2])))
    study.merge(ben.path)
    ben.merge(study.path)
    assert study.checklist == ben.checklist
    assert study.table("conflicts")["kind"].tolist() == ["checklist"]


def test_merges_add_up_and_an_entry_that_returns_gets_its_tags_back(study):
    work(study)
    study.revise_checklist(NEW)
    draft = revise.draft_of(study)
    draft.rows.update((row.hid, row) for row in draft.as_duplicates([GLARE], RAIN))
    del draft.rows[SHINE]
    assert [each[:2] for each in study.revise_checklist(draft).changes] == [("merged", GLARE)]
    assert set(statuses(study)) == {(F0, RAIN), (F1, RAIN), (F3, RAIN)}
    study.revise_checklist(Draft.of(OLD))
    assert len(statuses(study)) == 5 and changes(study) == set()


@pytest.mark.parametrize(
    ("name", "file"), [("tags", "t.csv"), ("coco", "t.json"), ("labelme", "t")]
)
def test_the_tags_go_out_and_come_back_whole(study, kept, tmp_path, name, file):
    work(study).mark_searched(None, FOG)
    study.revise_checklist(NEW)
    study.export(name, tmp_path / file)
    assert not study.import_tags(tmp_path / file).is_news
    fresh = kept(new_study(tmp_path / "new.hazop", tmp_path / "road", checklist=NEW.checklist()))
    fresh.import_tags(tmp_path / file)
    assert tables(fresh, ["tags", "findings"]) == tables(study, ["tags", "findings"])
    assert len(revise.reworded_tags(fresh.desk("Ann"))) == 1
    study.merge(fresh.path)


def test_no_table_or_report_counts_a_removed_entry(study, tmp_path):
    from hazop_annotator.report import write_report

    work(study)
    work(study, "Ben")
    rulings.rule(study.desk("Cy"), None, F2, FOG, "accept")
    put_scores(study, "road", "sad", dict.fromkeys((F0, F1, F2, F3), 10.0))
    study.revise_checklist(NEW)
    for name in set(offered(study.store)) - {"tags", "impact"}:
        assert {FOG, SHINE}.isdisjoint(study.table(name).get("hid", ())), name
    assert study.table("bins")["hazard_frames"].sum() == 3
    write_report(study, tmp_path / "report.html")
    page, *figures = re.split(
        r"svg\+xml;base64,([\w+/=]+)", (tmp_path / "report.html").read_text("utf-8")
    )
    texts = [page, *figures[1::2], *(b64decode(each).decode() for each in figures[::2])]
    assert figures and not any("Fog" in text for text in texts)


def test_the_command_shows_the_difference_first(study, cli, tmp_path):
    work(study)
    write_draft(NEW, tmp_path / "new.yaml")
    dry = cli("revise-checklist", study.path, tmp_path / "new.yaml", "--dry-run")
    assert "merged,2,Shine,2,Shine.,1 Glare" in dry.out and "Nothing was changed" in dry.err
    assert study.checklist.name == "old"
    assert cli("revise-checklist", study.path, tmp_path / "new.yaml").out == dry.out
    assert study.checklist.name == "new"
    assert cli("undo", study.path).code == 0 and study.checklist.name == "old"
    write_draft(replace(NEW, task="anomaly"), tmp_path / "new.yaml")
    assert "for the task" in cli("revise-checklist", study.path, tmp_path / "new.yaml").err
