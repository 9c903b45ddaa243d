from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from hazop_annotator.analysis.review import queues
from hazop_annotator.analysis.team import agreement, coefficients
from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.regions import Box, Mask, Polygon
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.study import Desk, Study
from hazop_annotator.study.review import rulings
from tests.builders import huge_dataset, kitti_id, sequence_dataset
from tests.teamwork import F0, F1, F2, F3


def checklist_of(*hids):
    return Checklist("small", "stereo", tuple(Entry(hid, title=f"Entry {hid}") for hid in hids))


@pytest.fixture
def make(tmp_path):
    with ExitStack() as stack:

        def make(frames=4, hids=(1, 2, 3), datasets=("road",)):
            checklist = hids and checklist_of(*hids)
            study = stack.enter_context(Study.create(tmp_path / "s.hazop", checklist))
            for shift, name in enumerate(datasets, 5):
                study.add(huge_dataset(tmp_path / name, frames, shift=shift, distinct=1))
            return study

        yield make


def row_of(study, analysts="all", hid="all", dataset="all", mode="blind"):
    table = study.table("agreement").set_index(["dataset", "hid", "analysts", "mode"], drop=False)
    return table.iloc[table.index.tolist().index((dataset, hid, analysts, mode))]


def desks(study, *names):
    return [Desk(study.store, name, measures=False) for name in names]


def test_every_row_equals_independent_libraries_on_random_opinions_with_gaps(make):
    random = np.random.default_rng(0)
    names, datasets, hids, frames = ["a", "b", "c"], ["x", "y"], [1, 2, 3], 25
    study = make(frames, hids, datasets)
    blind = np.full((3, 2, frames, 3), np.nan)  # analyst, dataset, frame, entry
    final = blind.copy()
    with study.store.writing():
        for who, where, frame in np.ndindex(blind.shape[:3]):
            desk, place = desks(study, names[who])[0], (datasets[where], kitti_id(frame))
            if random.random() < 0.6:
                desk.mark_reviewed(*place)
                blind[who, where, frame] = final[who, where, frame] = 0
            for entry, hid in enumerate(hids):
                for is_prompted, chance in ((False, 0.35), (True, 0.1)):
                    if random.random() < chance:
                        if is_prompted:
                            desk.blind.note_prompt(*place, hid)
                        yes = random.random() < 0.7
                        (desk.tag if yes else desk.reject)(*place, hid)
                        for matrix in [final] if is_prompted else [blind, final]:
                            matrix[who, where, frame, entry] = yes
    table = study.table("agreement")
    assert len(table) == 2 * 3 * 4 * 4
    assert not np.array_equal(blind, final, equal_nan=True)
    for row in table.itertuples():
        raters = names if row.analysts == "all" else row.analysts.split("+")
        data = {"blind": blind, "final": final}[row.mode][[names.index(each) for each in raters]]
        data = data if row.dataset == "all" else data[:, [datasets.index(row.dataset)]]
        data = data if row.hid == "all" else data[..., hids.index(row.hid)]
        data = data.reshape(len(raters), -1)
        data = data[:, np.isfinite(data).sum(axis=0) > 1]
        both = sum(np.sum(a + b == 2) for a, b in combinations(data, 2))
        one = sum(np.sum(a + b == 1) for a, b in combinations(data, 2))
        assert (row.units, row.both_yes, row.one_yes) == (data.shape[1], both, one)
        assert row.positive_agreement == pytest.approx(2 * both / (2 * both + one), abs=1e-9)
        alpha = krippendorff.alpha(data, level_of_measurement="nominal")
        assert row.alpha == pytest.approx(alpha, abs=1e-9)
        kappa = cohen_kappa_score(*data) if len(raters) == 2 else np.nan
        assert row.kappa == pytest.approx(kappa, abs=1e-9, nan_ok=True)


def rate(study, **ratings):
    for desk, values in zip(desks(study, *ratings), ratings.values(), strict=True):
        desk.mark_reviewed(None, None)
        desk.tag(None, [kitti_id(frame) for frame, yes in enumerate(values) if yes == "1"], 1)


def test_krippendorffs_binary_example(make):
    """Example A of "Computing Krippendorff's Alpha-Reliability" (2011)."""
    study = make(10, [1])
    rate(study, Meg="0100000010", Owen="1110010000")
    assert row_of(study).alpha == pytest.approx(0.095, abs=5e-4)


def test_kappa_worked_on_paper(make):
    """They agree on 35 of 50 frames, and would by chance on 25: (35 - 25) / (50 - 25)."""
    study = make(50, [1])
    rate(study, A="1" * 25 + "0" * 25, B="1" * 20 + "0" * 5 + "1" * 10 + "0" * 15)
    assert row_of(study, "A+B").kappa == pytest.approx(0.4, abs=1e-12)


def test_analysts_who_share_no_tag_are_told_that_they_do_not_agree(make):
    study = make(200, None)
    hids = [entry.hid for entry in study.checklist]
    for start, desk in zip((0, 15), desks(study, "Ann", "Ben"), strict=True):
        with desk.action("All"):
            desk.mark_reviewed(None, None)
            for frame in range(start, start + 15):
                desk.tag(None, kitti_id(frame), hids[frame])
    row = agreement.headline(study.store)
    assert (row.units, row.both_yes, row.one_yes) == (200 * 117, 0, 30)
    assert row.positive_agreement == 0
    assert row.kappa < 0 and row.alpha < 0 and row.positive_high < 0.25
    assert agreement.plain_reading(row).startswith("The analysts do not agree.")


def test_degenerate_cases_are_empty_with_a_reason(make):
    study = make(2, [1])
    figures = ["positive_agreement", "kappa", "alpha", "region_iou", "kappa_low", "alpha_high"]
    ann, ben = desks(study, "Ann", "Ben")
    assert row_of(study)[figures].isna().all()
    ann.mark_reviewed(None, None)
    assert row_of(study).units == 0
    assert "no two analysts" in agreement.plain_reading(row_of(study))
    ben.mark_reviewed(None, None)
    assert row_of(study).units == 2 and row_of(study)[figures].isna().all()
    assert "nobody said yes" in row_of(study).note
    for desk in ann, ben:
        desk.tag(None, None, 1)
    assert row_of(study).positive_agreement == 1 and row_of(study)[figures[1:]].isna().all()


def test_in_a_large_table_a_pair_has_no_row_for_an_entry_that_neither_saw(make, monkeypatch):
    monkeypatch.setattr(agreement, "_MOST_ROWS_IN_FULL", 17)  # this one would have 18
    study = make(2, [1, 2], ["x", "y"])
    ann, ben = desks(study, "Ann", "Ben")
    for desk in ann, ben:
        for dataset in "xy":
            desk.mark_reviewed(dataset, None)
    ann.tag("y", F0, 2)
    table = study.table("agreement").query("mode == 'blind'")
    pair = table.loc[table["analysts"] == "Ann+Ben", ["dataset", "hid", "units", "one_yes"]]
    assert pair.to_numpy().tolist() == [
        ["all", "all", 8, 1],
        ["all", 2, 4, 1],
        ["x", "all", 4, 0],
        ["y", "all", 4, 1],
        ["y", 2, 2, 1],
    ]
    assert (table["analysts"] == "all").sum() == 3 * 3


def test_a_pass_covers_only_the_entries_of_its_own_checklist(make):
    study = make(4, [1, 2])
    ann, ben = desks(study, "Ann", "Ben")
    ann.mark_reviewed(None, None)
    longer = replace(study.checklist, entries=(*study.checklist.entries, Entry(3)))
    checklist_versions.keep(study.store, longer)
    study.store.execute("UPDATE study SET value = ? WHERE key = 'checklist'", [longer.digest])
    ben.mark_reviewed(None, None)
    ben.tag(None, F0, 3)
    assert (row_of(study).units, row_of(study).one_yes) == (8, 0)
    assert queues.queue(study.store, "passed-over").empty


def test_a_ruling_does_not_raise_agreement_and_a_prompt_only_the_final_one(make):
    study = make()
    ann, ben, lead = desks(study, "Ann", "Ben", "Lead")
    ann.tag(None, [F0, F1], 1)
    ben.reject(None, [F0, F1], 1)
    before = study.table("agreement")
    rulings.rule(lead, None, F0, 1, "accept")
    rulings.rule(lead, None, F1, 1, "relabel", new_hid=2)
    assert study.table("agreement").equals(before)
    ben.blind.note_prompt(None, None)
    ben.tag(None, F0, 1)
    ben.withdraw(None, F1, 1)
    assert (row_of(study).both_yes, row_of(study).one_yes) == (0, 2)
    assert (row_of(study, mode="final").both_yes, row_of(study, mode="final").one_yes) == (1, 0)


def _mask(x0, x1):
    pixels = np.zeros((64, 96), bool)
    pixels[:10, x0:x1] = True
    return Mask.from_pixels(pixels)


@pytest.mark.parametrize(
    ("first", "second", "iou"),
    [
        ([Box(0, 0, 20, 10)], [Box(10, 0, 20, 10)], 1 / 3),
        ([Box(76, 0, 500, 10)], [Box(86, -50, 10, 60)], 1 / 2),  # clipped to the image
        ([Polygon([(0, 0), (20, 0), (20, 10), (0, 10)])], [_mask(10, 30)], 1 / 3),
        ([Box(0, 0, 10, 10), Box(30, 0, 10, 10)], [Box(0, 0, 40, 10)], 1 / 2),
        ([Box(0, 0, 10, 10), Box(0, 0, 9, 9, "right")], [Box(0, 0, 20, 10)], 1 / 2),
        ([Box(0, 0, 10, 10)], [Box(50, 0, 10, 10)], 0),
        ([Box(0, 0, 10, 10)], [Box(0, 0, 10, 10, "right")], np.nan),
        ([Box(0, 0, 10, 10)], [], np.nan),
    ],
)
def test_region_iou_worked_on_paper(make, first, second, iou):
    study = make(1)
    study.desk("Ann").tag(None, F0, 1, first)
    study.desk("Ben").tag(None, F0, 1, second)
    assert row_of(study).region_iou == pytest.approx(iou, nan_ok=True)


def test_one_tag_over_a_sequence_is_not_many_agreements(tmp_path):
    with Study.create(tmp_path / "s.hazop", checklist_of(1, 2)) as study:
        study.add(sequence_dataset(tmp_path / "film", sequences=6, frames=6, size=(16, 16)))
        ids = study.frames().ids
        for desk in desks(study, "Ann", "Ben"):
            desk.tag(None, ids[:6], 1)
            desk.tag(None, ids[::6], 2)
        in_one, in_six = row_of(study, hid=1), row_of(study, hid=2)
    assert in_one.both_yes == in_six.both_yes == 6
    assert in_one.positive_low < 0.4 < 0.7 < in_six.positive_low < 1


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_the_interval_covers_the_truth_when_frames_of_a_sequence_are_alike(share):
    random = np.random.default_rng(0)
    sizes = random.integers(1, 30, (4000, 25))
    both = (sizes * (random.random(sizes.shape) < share)).sum(axis=1)
    low, high = coefficients.positive_interval(both, sizes.sum(1) - both, (sizes**2).sum(1))
    truth = 2 * share / (1 + share)
    assert 0.93 < np.mean((low <= truth) & (truth <= high)) < 0.98


def test_each_queue_holds_its_own_kind_until_it_is_ruled(make):
    study = make()
    ann, ben, lead = (study.desk(name) for name in ("Ann", "Ben", "Lead"))
    box = Box(0, 0, 30, 30)
    ann.tag(None, None, 1, [box])
    ben.reject(None, F0, 1)
    ben.mark_reviewed(None, F1)
    ben.tag(None, F2, 1, [Box(25, 25, 30, 30)])
    ben.tag(None, F3, 2, [Polygon([(2, 0), (32, 0), (32, 30), (2, 30)])])
    ben.tag(None, F3, 3, [Box(0, 0, 90, 60)])

    def waiting():
        return [tuple(row) for row in study.table("review")[["reason", "frame", "hid"]].to_numpy()]

    assert waiting() == [
        ("disputed", F0, 1),
        ("passed-over", F1, 1),
        ("low-overlap", F2, 1),
        ("other-hid", F3, 1),
        ("other-hid", F3, 2),
    ]
    assert study.table("confusions")[["hid", "other_hid", "frames"]].to_numpy().tolist() == [
        [1, 2, 1]
    ]
    assert queues.to_confirm(study.store, "Ben")["frame"].tolist() == [F1, F3]
    behind = agreement.units_behind(study.store, "road", 1, "Ann+Ben", "blind")
    assert behind[["both_yes", "one_yes"]].to_numpy().tolist() == [[0, 1], [0, 1], [1, 0]]
    for frame in (F0, F1, F2):
        rulings.rule(lead, None, frame, 1, "accept")
    rulings.rule(lead, None, F3, 2, "relabel", new_hid=1)
    assert waiting() == []
    ben.tag(None, F0, 1)
    assert waiting() == [("stale-ruling", F0, 1)]
