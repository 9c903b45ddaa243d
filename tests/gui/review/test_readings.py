from hazop_annotator.gui.viewer.entry_chooser import EntryChooser
from hazop_annotator.regions import Box
from hazop_annotator.study.review.worklist import Worklist
from tests.builders import kitti_id
from tests.gui.driving import dialog


def test_a_relabel_reads_the_queue_once(review, study, qtbot, window, monkeypatch):
    frames, readings, usual = [kitti_id(0), kitti_id(1)], [], Worklist.reread
    study.desk("Ann").tag(None, frames, 444, [Box(0, 0, 30, 30)])
    study.desk("Ben").tag(None, frames, 457, [Box(0, 0, 30, 30)])
    study.desk("Ann").mark_reviewed(None, frames)
    ann = review(study)
    ann.choose_queue("Different entries")
    ann.press("Shift+L")
    dialog(qtbot, window, EntryChooser)
    monkeypatch.setattr(ann.context.study, "measure", lambda progress: None)
    monkeypatch.setattr(Worklist, "reread", lambda each: readings.append(each) or usual(each))
    ann.press("Return")
    assert len(readings) == 1 and len(ann.listed) == 4
