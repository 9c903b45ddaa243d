import random

import pytest

from hazop_annotator.regions import Box
from hazop_annotator.study.review.rulings import rule
from hazop_annotator.study.tagging import objections as why
from hazop_annotator.study.tagging.frame_marks import Overview
from hazop_annotator.study.tagging.moving import move
from tests.teamwork import F0, GLARE, MIRROR, OTHER, new_study, statuses

STATUSES = {
    "": "counts",
    "disputed": "disputed",
    why.TOO_SMALL: "too-small",
    why.LITTLE_TRUTH: "no-gt",
}


@pytest.mark.parametrize("seed", range(3))
def test_with_the_blind_lifted_tag_knows_what_the_findings_table_does(tmp_path, seed):
    dice, hids = random.Random(seed), [GLARE, MIRROR, OTHER]
    with new_study(tmp_path / "a.hazop", tmp_path / "road", frames=6) as study:
        ann, ben = study.desk("Ann"), study.desk("Ben")
        ann.blind.see_tags(None, None)
        kept, index = Overview(ann, "road"), study.frames("road")
        for _ in range(40):
            desk, frame, hid = dice.choice([ann, ben]), dice.choice(index.ids), dice.choice(hids)
            size = dice.choice([3, 14, 30])
            box = Box(dice.randrange(40), dice.choice([0, 20]), size * 2, size // 2)
            if dice.random() < 0.15:
                desk.reject(None, frame, hid)
                continue
            desk.tag(None, frame, hid, [box][: dice.random() < 0.8])
            if dice.random() < 0.25:
                verdict = dice.choice(["accept", "reject", "relabel"])
                new_hid = hids[hids.index(hid) - 1] if verdict == "relabel" else None
                rule(ben, None, frame, hid, verdict, new_hid=new_hid)
        assert kept.catch_up()
        wanted = {
            key: "counts" if status in ("single", "confirmed") else status
            for key, status in statuses(study).items()
        }
        for overview in (kept, Overview(ann, "road")):
            marks = {
                frame: overview.marks(key) for frame, key in zip(index.ids, index.keys, strict=True)
            }
            assert wanted == {
                (frame, hid): STATUSES.get(each.objection(hid), "ruled-out")
                for frame, each in marks.items()
                for hid in each.hids | dict(each.findings).keys()
            }
        assert len(set(wanted.values())) >= 3


def test_a_ruling_on_a_hidden_tag_leaves_no_trace(tmp_path):
    with new_study(tmp_path / "a.hazop", tmp_path / "road") as study:
        ann, ben = study.desk("Ann"), study.desk("Ben")
        ann.tag(None, F0, OTHER)
        ben.tag(None, F0, GLARE)
        ben.reject(None, F0, OTHER)
        rule(ben, None, F0, GLARE, "relabel", new_hid=MIRROR)
        overview = Overview(ann, "road")
        marks = overview.marks(overview.index.keys[0])
        assert (marks.found, marks.ruled, marks.has_uncounted) == ({OTHER}, set(), False)


def test_a_moved_tag_stays_assisted_and_keeps_its_origin(tmp_path):
    with new_study(tmp_path / "a.hazop", tmp_path / "road") as study:
        ann = study.desk("Ann")
        ann.tag(None, F0, GLARE, origin="suggested", assisted=True, note="sun", severity=2)
        move(ann, None, F0, GLARE, MIRROR, None)
        (tag,) = ann.tags(None, F0)
        assert (tag.hid, tag.origin, tag.assisted) == (MIRROR, "suggested", True)
        assert (tag.note, tag.severity) == ("sun", 2)
