from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from PySide6.QtGui import QColor

from hazop_annotator.figures import catalogue, files
from hazop_annotator.figures.palette import (
    BIN_COLOURS,
    DARK,
    LIGHT,
    algorithm_colours,
    location_colours,
)
from hazop_annotator.study import Study
from hazop_annotator.study.results.links import Link
from tests.big_study import big_study
from tests.fake_scores import put_scores
from tests.figures.reading import spots_of, texts_of
from tests.result_studies import BLANK, BOX, FOG, ids, plain_study, scored_study

pytestmark = pytest.mark.usefixtures("qapp")
NAME, ALGORITHM = "<script>50%_&", "=1+1"
INKS = (LIGHT.accent, LIGHT.muted)
OF_REAL_FRAMES = [name for name in catalogue.FIGURES if name != "breaking"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with scored_study(tmp_path_factory.mktemp("figures"), NAME, ALGORITHM) as made:
        yield made


@pytest.mark.parametrize("name", OF_REAL_FRAMES)
def test_every_format_and_names_stay_text(study, name):
    figure = catalogue.draw(study, name)
    svg = ElementTree.fromstring(files.to_svg(figure))
    texts = " ".join("".join(each.itertext()) for each in svg.iterfind(".//{*}text"))
    assert NAME in texts
    assert svg.find(".//{*}script") is None
    assert "nly one analyst" in texts
    if name != "coverage":
        assert ALGORITHM in texts
        assert "“filled”" in texts
    image = cv2.imdecode(np.frombuffer(files.to_png(figure, 1), np.uint8), cv2.IMREAD_COLOR)
    assert image.shape[:2] == (figure.height, figure.width)
    assert 0.01 < (image != 255).any(axis=2).mean() < 0.7
    assert files.to_pdf(figure).count(b"/Type /Page\n") == 1


def test_breaking_points_fit_and_keep_names_as_text(tmp_path):
    with scored_study(tmp_path, NAME, ALGORITHM) as study:
        for hid in (FOG, BLANK, 1217):
            (synthetic,) = study.inject(hid, frames=1, levels=2).datasets
        made = study.table("synthetic")
        put_scores(study, synthetic, ALGORITHM, made.set_index("frame")["strength"].to_dict())
        figure = catalogue.draw(study, "breaking", width=catalogue.NARROWEST)
    texts = texts_of(figure)
    assert {f"{NAME} (synthetic)", ALGORITHM} <= set(texts)
    assert [spot.link.hid for spot in spots_of(figure)] == [FOG, BLANK, 1217]
    assert max(spot.area.right() for spot in spots_of(figure)) < figure.width


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_counted_cell_has_its_locations_hue(study, theme):
    figure = catalogue.draw(study, "coverage", theme=theme)
    (cell,) = (spot for spot in spots_of(figure) if spot.link == Link(NAME, BLANK))
    image = files.to_image(figure, 1)
    hue = image.pixelColor(int(cell.area.left()) + 2, int(cell.area.top()) + 2).name()
    assert hue == location_colours(study.checklist)["Object"]
    assert image.pixelColor(1, 1).name() == theme.surface


def test_ten_datasets_and_nine_algorithms_fit_at_any_width(tmp_path):
    with Study.open(big_study(tmp_path, frames=80, tags=200, datasets=10)) as study:
        for width in (catalogue.NARROWEST, catalogue.DEFAULT_WIDTH):
            for name in OF_REAL_FRAMES:
                figure = catalogue.draw(study, name, width=width)
                assert {"big1", "big10"} <= set(texts_of(figure))
                assert max(spot.area.right() for spot in spots_of(figure)) < width
                assert max(spot.area.bottom() for spot in spots_of(figure)) < figure.height
        texts = texts_of(catalogue.draw(study, "coverage"))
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
            texts = " ".join(texts_of(catalogue.draw(study, name)))
            assert "nan" not in texts
            if name in ("bins", "correlation", "subsets"):
                assert (texts.count("1 of 14 scored") > (name != "subsets")) == (scored == 1)


def test_without_scores_a_figure_says_why_it_is_empty(tmp_path):
    with plain_study(tmp_path, frames=1) as study:
        figures = {name: catalogue.draw(study, name) for name in catalogue.FIGURES}
    assert [name for name, each in figures.items() if not each.is_empty] == ["coverage"]
    assert texts_of(figures["bins"]) == ["No frame has a score yet."]


def test_a_bar_is_as_high_as_its_share(study):
    """Of the six hazard frames, two are in bin D, and none is in bin A."""
    figure = catalogue.draw(study, "bins")
    links = {spot.link: spot.area for spot in spots_of(figure)}
    assert Link(NAME, None, ALGORITHM, "A", True) not in links
    lane, image = links[Link(NAME, None, ALGORITHM, "D", True)], files.to_image(figure, 1)
    column = [image.pixelColor(int(lane.center().x()), y).name() for y in range(figure.height)]
    in_lane = column[int(lane.top()) : int(lane.bottom()) + 1]
    assert in_lane.count(BIN_COLOURS["D"]) == pytest.approx(lane.height() / 3, abs=1.5)


def test_the_marker_of_an_auc_stands_over_its_value(study):
    figure = catalogue.draw(study, "correlation")
    row, image = spots_of(figure)[0].area, files.to_image(figure, 1)
    y = int(row.bottom()) - 10  # above the interval's line
    marked = [x for x in range(figure.width) if image.pixelColor(x, y).name() in INKS]
    marked = [x for x in marked if row.left() < x < row.right()]
    auc = study.table("correlation")["auc"][0]
    assert np.median(marked) == pytest.approx(row.left() + auc * row.width(), abs=2)


def test_lines_grow_with_the_resolution_and_stay_plain_vectors(study):
    figure = catalogue.draw(study, "subsets")
    colour = QColor(algorithm_colours([ALGORITHM])[ALGORITHM]).rgb()
    coarse, fine = (
        np.count_nonzero(np.frombuffer(bytes(image.constBits()), np.uint32) == colour)
        for image in (files.to_image(figure, 3), files.to_image(figure, 6))
    )
    assert 3.8 < fine / coarse < 5.5
    svg = files.to_svg(figure)
    assert b"non-scaling-stroke" not in svg
    assert b"<image" not in svg


def test_a_name_that_looks_like_markup_is_shown_in_a_legend(tmp_path):
    with scored_study(tmp_path, "road", "<b>net</b>&amp;") as study:
        assert "<b>net</b>&amp;" in texts_of(catalogue.draw(study, "subsets"))
