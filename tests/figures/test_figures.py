from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from hazop_annotator.figures import catalogue, files
from hazop_annotator.figures.drawing import Link
from hazop_annotator.figures.palette import DARK, LIGHT, location_colours
from hazop_annotator.study import Study
from tests.big_study import big_study
from tests.fake_scores import put_scores
from tests.result_studies import BLANK, BOX, FOG, ids, plain_study, scored_study

pytestmark = pytest.mark.usefixtures("qapp")
NAME, ALGORITHM = "<script>50%_&", "=1+1"
OF_REAL_FRAMES = [name for name in catalogue.FIGURES if name != "breaking"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with scored_study(tmp_path_factory.mktemp("figures"), NAME, ALGORITHM) as made:
        yield made


@pytest.mark.parametrize("name", OF_REAL_FRAMES)
def test_every_format_and_names_stay_text(study, name):
    drawing = catalogue.draw(study, name)
    svg = ElementTree.fromstring(files.to_svg(drawing))
    texts = " ".join("".join(each.itertext()) for each in svg.iterfind(".//{*}text"))
    assert NAME in texts
    assert svg.find(".//{*}script") is None
    assert "nly one analyst" in texts
    if name != "coverage":
        assert ALGORITHM in texts
        assert "“filled”" in texts
    image = cv2.imdecode(np.frombuffer(files.to_png(drawing, 1), np.uint8), cv2.IMREAD_COLOR)
    assert image.shape[:2] == (drawing.height, drawing.width)
    assert 0.01 < (image != 255).any(axis=2).mean() < 0.7
    assert files.to_pdf(drawing).count(b"/Type /Page\n") == 1


def test_breaking_points_fit_and_keep_names_as_text(tmp_path):
    with scored_study(tmp_path, NAME, ALGORITHM) as study:
        for hid in (FOG, BLANK, 1217):
            (synthetic,) = study.inject(hid, frames=1, levels=2).datasets
        made = study.table("synthetic")
        put_scores(study, synthetic, ALGORITHM, made.set_index("frame")["strength"].to_dict())
        drawing = catalogue.draw(study, "breaking", width=catalogue.NARROWEST)
    svg = ElementTree.fromstring(files.to_svg(drawing))
    texts = ["".join(each.itertext()) for each in svg.iterfind(".//{*}text")]
    assert {f"{NAME} (synthetic)", ALGORITHM} <= set(texts)
    assert [spot.link.hid for spot in drawing.spots] == [FOG, BLANK, 1217]
    assert max(spot.area.right() for spot in drawing.spots) < drawing.width


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_counted_cell_has_its_locations_hue(study, theme):
    drawing = catalogue.draw(study, "coverage", theme=theme)
    (cell,) = (spot for spot in drawing.spots if spot.link == Link(NAME, BLANK))
    image = files.to_image(drawing, 1)
    hue = image.pixelColor(int(cell.area.left()) + 2, int(cell.area.top()) + 2).name()
    assert hue == location_colours(study.checklist)["Object"]
    assert image.pixelColor(1, 1).name() == theme.surface


def test_ten_datasets_and_nine_algorithms_fit_at_any_width(tmp_path):
    with Study.open(big_study(tmp_path, frames=80, tags=200, datasets=10)) as study:
        for width in (catalogue.NARROWEST, catalogue.DEFAULT_WIDTH):
            for name in OF_REAL_FRAMES:
                drawing = catalogue.draw(study, name, width=width)
                assert {"big1", "big10"} <= set(drawing.texts)
                assert max(spot.area.right() for spot in drawing.spots) < width
                assert max(spot.area.bottom() for spot in drawing.spots) < drawing.height
        texts = catalogue.draw(study, "coverage").texts
        assert all(texts.count(str(entry.hid)) == 1 for entry in study.checklist)
        assert {entry.title for entry in study.checklist} <= set(texts)


@pytest.mark.parametrize("scored", [1, 14])
def test_an_evaluation_that_has_just_begun_or_finds_no_error_is_drawn(tmp_path, scored):
    with plain_study(tmp_path, "road", "unscored") as study:
        study.desk("Ann").tag("road", ids(0), BLANK)
        study.desk("Ann").tag("road", ids(1), FOG, [BOX])
        put_scores(study, "road", "one", dict.fromkeys(ids(*range(scored)), 0), in_progress=True)
        put_scores(study, "unscored", "two", dict.fromkeys(ids(0), 100))
        for name in catalogue.FIGURES:
            texts = " ".join(catalogue.draw(study, name).texts)
            assert "nan" not in texts
            if name in ("bins", "correlation", "subsets"):
                assert (texts.count("1 of 14 scored") > (name != "subsets")) == (scored == 1)


def test_without_scores_a_figure_says_why_it_is_empty(tmp_path):
    with plain_study(tmp_path, frames=1) as study:
        drawings = {name: catalogue.draw(study, name) for name in catalogue.FIGURES}
    assert [name for name, each in drawings.items() if not each.is_empty] == ["coverage"]
    assert drawings["bins"].texts == ["No frame has a score yet."]
