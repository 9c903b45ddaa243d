"""What is done after a look at the errors changes coverage, and no comparison."""

import shutil

import pandas as pd
import pytest

from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from hazop_annotator.study.review.rulings import rule, withdraw_ruling
from tests.result_studies import BLANK, BOX, DARK, FOG, GLARE, ids, scored_study
from tests.study_templates import template

COMPARISONS = ("trend", "correlation", "impact", "shares", "bins", "subsets", "ranking")
CHANGES = {
    "tag": lambda desk: desk.tag(None, ids(11, 13), GLARE),
    "withdraw": lambda desk: desk.withdraw(None, ids(5), DARK),
    "undo": lambda desk: desk.undo(),
    "redraw": lambda desk: desk.tag(None, ids(2), BLANK, [Box(0, 0, 90, 60)]),
    "enlarge a speck": lambda desk: desk.tag(None, ids(13), FOG, [BOX]),
    "reverse": lambda desk: desk.reject(None, ids(3), BLANK),
    "dispute": lambda desk: desk.reject(None, ids(8), GLARE),
    "rule out": lambda desk: rule(desk, None, ids(4)[0], BLANK, "reject"),
    "accept": lambda desk: rule(desk, None, ids(9)[0], GLARE, "accept"),
    "relabel": lambda desk: rule(desk, None, ids(1)[0], BLANK, "relabel", new_hid=GLARE),
    "withdraw a ruling": lambda desk: withdraw_ruling(desk, None, ids(10)[0], GLARE),
    "review": lambda desk: desk.mark_reviewed(None, ids(10, 11)),
    "unreview": lambda desk: desk.mark_reviewed(None, ids(6), False),
}
# When all changes are made together, one of these could hide a fault in another.
OVERLAPPING = ("tag", "withdraw", "undo", "review")


def team_study(folder):
    study = scored_study(folder)
    ann = study.desk("Ann")
    study.desk("Bob").tag(None, ids(8, 9, 10), GLARE)
    ann.reject(None, ids(9), GLARE)
    rule(ann, None, ids(10)[0], GLARE, "reject")
    ann.mark_reviewed(None, ids(*range(9)))
    ann.tag(None, ids(7), DARK)
    return study


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return template(tmp_path_factory, team_study)


@pytest.fixture(scope="module")
def before(original):
    with Study.open(original, read_only=True) as study:
        return {name: comparison(study, name) for name in COMPARISONS}


@pytest.fixture
def study(original, tmp_path):
    with Study.open(shutil.copy(original, tmp_path)) as copy:
        yield copy


def comparison(study, name):
    return study.table(name).drop(columns="note")


def assert_as_before(study, before):
    for name in COMPARISONS:
        pd.testing.assert_frame_equal(comparison(study, name), before[name], obj=name)


@pytest.mark.parametrize(
    "change",
    [
        name if name in OVERLAPPING else pytest.param(name, marks=pytest.mark.slow)
        for name in CHANGES
    ],
)
def test_a_change_counts_only_before_a_look(study, original, before, tmp_path, change):
    desk = study.desk("Ann")
    with Study.open(shutil.copy(original, tmp_path / "blind.hazop")) as blind:
        CHANGES[change](blind.desk("Ann"))
        desk.blind.see_errors(None, None)
        CHANGES[change](desk)
        assert_as_before(study, before)
        assert study.table("findings")["status"].equals(blind.table("findings")["status"])
        blind.desk("Ann").blind.see_errors(None, None)
        assert not all(comparison(blind, name).equals(before[name]) for name in COMPARISONS)


def test_all_changes_together_outlast_a_merge_and_spare_other_analysts(study, before, tmp_path):
    desk = study.desk("Ann")
    desk.blind.see_errors(None, ids(*range(1, 14)))
    for change in CHANGES.values():
        change(desk)
    with Study.create(tmp_path / "other.hazop") as other:
        other.merge(study.path)
        assert other.table("findings")["load"].equals(study.table("findings")["load"])
    assert_as_before(study, before)
    study.desk("Bob").withdraw(None, ids(8), GLARE)
    desk.withdraw(None, ids(0), BLANK)
    assert (
        study.table("correlation")["hazard_frames"][0]
        == before["correlation"]["hazard_frames"][0] - 2
    )
