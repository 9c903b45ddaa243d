"""Each task has its own checklist and words, in every table and in the report."""

import csv
import re

import pytest

from hazop_annotator import Box, Study
from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.report import write_report
from hazop_annotator.study import tables
from hazop_annotator.study.exchange import exports
from tests.tasks.samples import by_frame, night_dataset, video_dataset, write_rows

STEREO = re.compile(
    r"bad-?4|bad pixel|wrong-?4|disparit|stereo|matcher|protocol|search range|epipolar", re.I
)


def scored(folder, task):
    study = Study.create(folder / "work.hazop", task=task)
    if task == "segmentation":
        night_dataset(folder, 6)
        study.add(folder / "night")
        study.add_results(folder / "submission", "net")
    else:
        study.add(video_dataset(folder / "clips", {"a": [0, 0, 1, 1], "b": [0, 1, 0]}, images=True))
        rows = by_frame({"a": [1, 3, 2, 5], "b": [1, 2, 3]})
        study.add_results(write_rows(folder / "s.csv", "video,frame_index,score", rows), "net")
    for frame in study.frames().ids[:3]:
        study.desk("Ann").tag(None, frame, 0, [Box(0, 0, 40, 40)])
    return study


@pytest.mark.parametrize("task", ["segmentation", "anomaly"])
def test_no_table_and_no_report_speaks_of_stereo(tmp_path, task):
    with scored(tmp_path, task) as study:
        write_report(study, tmp_path / "report.html")
        page = re.sub(r"base64,[^\"]*", "", (tmp_path / "report.html").read_text(encoding="utf-8"))
        assert study.task.wording.definition in page
        assert "No picture" not in page
        assert not STEREO.findall(page)
        for name in tables.offered(study.store):
            table = exports.prepared(study, name)
            assert not STEREO.findall(f"{table.caption} {table.headers} {list(table.rows())}"), name


@pytest.mark.parametrize("task", ["segmentation", "anomaly"])
def test_a_starter_checklist_is_drawn_from_the_generic_list(real_data, task):
    source = real_data.parent / "checklist/cv-hazop-generic.csv"
    if not source.exists():
        pytest.skip("needs the generic list beside the real datasets")
    with source.open(encoding="utf-8-sig", newline="") as file:
        generic = {row[0]: row[1:] for row in csv.reader(file)}
    checklist = builtin_checklist(task)
    assert "model-labelled" in checklist.note
    for entry in checklist:
        location, word, parameter, *texts = map(str.strip, generic[str(entry.hid)])
        assert (entry.location, entry.guide_word) == (location, word.partition(" (")[0])
        assert parameter.startswith(entry.parameter)
        assert entry.criterion not in texts
