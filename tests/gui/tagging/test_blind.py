import numpy as np
import pytest

from hazop_annotator.gui.context import FrameList
from hazop_annotator.regions import Box
from hazop_annotator.study.evaluation import runs
from tests.builders import kitti_id
from tests.fake_scores import put_scores

IDS = [kitti_id(number) for number in range(5)]


def add_secrets(study):
    study.desk("Ben").tag("road", IDS[:2], 444, [Box(10, 10, 40, 30)], note="secret")
    put_scores(study, "road", "mine", dict(zip(IDS, (1.0, 60.0, 5.0, 70.0, 0.0), strict=True)))


@pytest.fixture
def blind(study, sit_down, monkeypatch):
    monkeypatch.setattr(runs, "result", lambda *args: np.full((64, 96), 7, np.float32))
    add_secrets(study)
    return sit_down(study)


def test_hidden_tags_and_bins_change_no_pixel(study, sit_down):
    def pictures():
        ann = sit_down(study)
        ann.space.tagger.choose(444)
        ann.space.panel.card.look_up_examples()
        ann.wait()
        card = ann.space.panel.card
        yield card.state.text(), card.examples.isVisible()
        yield ann.space.panel.entries.grab().toImage()
        for gallery in (ann.space.pages.strip, ann.space.pages.grid):
            ann.until(lambda g=gallery: all(g.loader.get(g._wanted(place)) for place in range(5)))
            yield ann.space.splitter.widget(0).grab().toImage()
            ann.press("G")

    before = list(pictures())
    add_secrets(study)
    assert list(pictures()) == before
    study.desk("Ann").blind.see_tags("road", IDS[0])
    assert all(now != then for now, then in zip(pictures(), before, strict=True))


def test_errors_are_shown_frame_by_frame_after_a_warning(blind):
    blind.press("O")
    assert "assisted" in blind.answer("Cancel")
    assert blind.space.view.mode.id == "left" and not blind.space.browser.grades
    blind.press("O")
    blind.answer("Lift the blind")
    assert (blind.canvas.picture.values == 2).all()
    assert [grade.bin for grade in blind.space.browser.grades.values()] == ["A"]
    blind.tag("0")
    blind.press("D", "1")
    assert blind.canvas.picture is None and "behind the blind" in blind.canvas.message
    assert [tag.assisted for tag in blind.tags().values()] == [True, False]


def test_sorting_by_difficulty_lifts_the_blind_for_the_dataset(blind):
    blind.run("sort.hardest-first")
    assert list(blind.space.browser.rows) == [0, 1, 2, 3, 4]
    assert "every frame" in blind.answer("Lift the blind")
    assert (list(blind.space.browser.rows), blind.space.browser.place) == ([3, 1, 2, 0, 4], 0)
    blind.run("filter.bin.E")
    assert list(blind.space.browser.rows) == [3, 1]


def test_others_tags_are_shown_after_a_warning_and_cannot_be_edited(blind):
    blind.press("Shift+T")
    assert "prompted" in blind.answer("Lift the blind")
    assert [overlay.label for overlay in blind.canvas.overlays] == ["444 No texture · Ben"]
    blind.press("V")
    blind.drag((20, 20), (40, 40))
    assert blind.tags() == {}
    blind.tag("444")
    blind.press("D", "1")
    assert not blind.canvas.overlays
    assert [tag.origin for tag in blind.tags().values()] == ["prompted", "blind"]
    blind.press("End")
    blind.space.filters.toggle("analyst", "Ben")
    blind.answer("Lift the blind")
    blind.until(lambda: list(blind.space.browser.rows) == [0, 1])


def test_a_study_may_forbid_lifting_it(blind, study):
    study.change_settings("Lead", allow_unblinding=False)
    for command in ("mode.error", "blind.tags", "filter.bin.E", "blind.errors.all"):
        blind.run(command)
        assert "keeps analysts blind" in blind.answer("OK")
    assert blind.space.view.mode.id == "left" and len(blind.space.browser.rows) == 5
    assert not blind.space.browser.grades and not blind.space.tagger.tags


def test_a_queue_opens_on_the_error_only_where_the_blind_is_lifted(blind):
    context = blind.space.context
    context.desk.blind.see_errors("road", IDS[3])
    context.show_frames(FrameList("road", [IDS[3], IDS[1]], "Bin E", algorithm="mine"))
    blind.wait()
    assert blind.canvas.caption == "Error · mine"
    blind.press("D")
    assert blind.canvas.picture is None
