import re
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QMarginsF, QPoint, QRectF
from PySide6.QtGui import QColor

from hazop_annotator.figures import catalogue, files
from hazop_annotator.figures.cloud import Cloud, Dots
from hazop_annotator.figures.palette import (
    BIN_COLOURS,
    DARK,
    LIGHT,
    algorithm_colours,
    location_colours,
)
from hazop_annotator.figures.plot import Plot
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from hazop_annotator.study.results.links import Link
from tests.big_study import big_study
from tests.fake_scores import put_scores
from tests.figures.reading import spots_of, texts_of
from tests.result_studies import (
    BAD4,
    BLANK,
    BOX,
    FOG,
    GLARE,
    add_errors,
    ids,
    plain_study,
    score,
    scored_study,
    thorough_study,
)
from tests.result_studies import DARK as DARK_FRAME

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
        assert "from the background (protocol “filled”)" in texts
        assert "with ground truth (mask “all”)" in texts
    assert not re.search(r"(?<!\()(bad|wrong)-?4", texts, re.I)  # only after what it means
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
    hue = image.pixelColor(int(cell.area.left()), int(cell.area.top()) + 2).name()
    assert hue == location_colours(study.checklist)["Object"]
    assert image.pixelColor(1, 1).name() == theme.surface


@pytest.mark.parametrize(
    "width", [catalogue.NARROWEST, pytest.param(catalogue.DEFAULT_WIDTH, marks=pytest.mark.slow)]
)
def test_ten_datasets_and_nine_algorithms_fit_at_any_width(tmp_path, width):
    with Study.open(big_study(tmp_path, frames=80, tags=200, datasets=10)) as study:
        for name in OF_REAL_FRAMES:
            figure = catalogue.draw(study, name, width=width)
            assert {"big1", "big10"} <= set(texts_of(figure))
            areas = [spot.area for spot in spots_of(figure)]
            assert max(area.right() for area in areas) < width
            assert max(area.bottom() for area in areas) < figure.height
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


@pytest.mark.parametrize("name", ["hazards", "impact"])
def test_a_figure_takes_in_regions_that_were_drawn_after_the_scoring(tmp_path, name):
    with plain_study(tmp_path, frames=2) as study:
        add_errors(study, tmp_path, "one", np.ones((2, 64, 96), bool))
        study.desk("Ann").tag(None, ids(0, 1), BLANK, [BOX])
        first = texts_of(catalogue.draw(study, name))
        study.score_regions()
        assert first == texts_of(catalogue.draw(study, name))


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


def test_a_cell_counts_its_frames_and_marks_what_is_not_outlined(study):
    figure = catalogue.draw(study, "coverage", hids=frozenset({BLANK, DARK_FRAME, FOG, GLARE}))
    texts, image = texts_of(figure), files.to_image(figure, 4)
    assert texts[:2] == [
        "2 of 4 entries covered",
        f"in {NAME} †; 1 seen, but not counted; 1 not searched for",
    ]
    assert [text for text in texts if text in ("1", "2", "5")] == ["5", "1"]
    cells = {spot.link.hid: spot for spot in spots_of(figure) if spot.link}
    corners = {
        hid: image.pixelColor((4 * cell.area.topRight()).toPoint() + QPoint(-5, 5)).name()
        for hid, cell in cells.items()
    }
    assert [hid for hid, colour in corners.items() if colour == LIGHT.surface] == [DARK_FRAME]
    assert cells[DARK_FRAME].tip.endswith("1 frame, 1 counted, of which 1 not outlined")


def test_each_dot_stands_at_its_frames_load_and_difficulty(study):
    parts = list(catalogue.draw(study, "load").parts())
    (plot,) = (part for part in parts if isinstance(part, Plot))
    dots = {spot.link.frame: spot.area.center().toTuple() for spot in plot.all_spots()}
    loads = [30 * 30 / (96 * 64)] * 6 + [0] * 8  # the dark frame has the usual area
    assert np.allclose([dots[frame] for frame in ids(*range(14))], np.transpose([loads, BAD4]))
    for part in parts:
        shiboken6.delete(part)


def test_figures_claim_no_more_than_a_study_without_controls_holds(tmp_path):
    def texts(name):
        return texts_of(catalogue.draw(study, name))

    with thorough_study(tmp_path) as study:
        score(study, "two", range(14))
        study.desk("Ann").tag(None, ids(*range(12)), DARK_FRAME)
        study.desk("Ann").tag(None, ids(0, 1), FOG)
        legend = {"hazard frame", "control", "median of similar loads"}
        assert legend & set(texts("load")) == {"hazard frame"}
        assert "wrong by more than 4 pixels" in " ".join(texts("load"))
        for name in ("bins", "subsets"):
            assert "Every frame has a hazard" in " ".join(texts(name))
        assert "keep their places" not in " ".join(texts("subsets"))
        lacks = [text.partition(" ")[2] for text in texts("hazards") if "(few" in text]
        assert sorted(lacks) == ["(few controls)", "(few scenes)"]
        assert "none tested" in " ".join(texts("impact"))


def test_many_frames_get_a_line_of_medians(tmp_path):
    with plain_study(tmp_path, frames=18) as study:
        for number in range(12):
            study.desk("Ann").tag(None, ids(number), BLANK, [Box(10, 10, 30 + number, 30)])
        study.desk("Ann").mark_reviewed(None, None)
        score(study, "one", range(18))
        texts = texts_of(catalogue.draw(study, "load"))
        assert "Every frame" not in " ".join(texts_of(catalogue.draw(study, "bins")))
    assert {"control", "median of similar loads"} <= set(texts)


def test_a_crowd_of_dots_is_thinned_until_one_zooms_in():
    x = np.random.default_rng(0).permutation(1000) / 1000
    plot = Plot(QRectF(0, 0, 300, 200), QMarginsF(), LIGHT)
    plot.show_range((0, 1), (0, 1))
    cloud = Cloud(plot, Dots(x, x, LIGHT.accent, False, lambda number, area: None), 50)
    assert cloud.getData()[0].tolist() == x[:50].tolist()
    plot.box.setXRange(0.4995, 0.5395)
    assert sorted(cloud.getData()[0]) == [number / 1000 for number in range(500, 540)]
    shiboken6.delete(plot)


@pytest.mark.parametrize("name", ["hazards", "impact"])
def test_only_a_hazard_with_evidence_has_colour(tmp_path, name):
    """Fog has the larger effect, but on one frame only."""
    with plain_study(tmp_path) as study:
        study.desk("Ann").tag("road", ids(0, 1, 2, 3, 4, 5), DARK_FRAME)
        study.desk("Ann").tag("road", ids(0), FOG)
        score(study, "one", [100, 61, 62, 63, 64, 65, 1, 2, 3, 4, 5, 6, 7, 8])
        figure = catalogue.draw(study, name)
    image = cv2.imdecode(np.frombuffer(files.to_png(figure, 1), np.uint8), cv2.IMREAD_COLOR)
    rows = {spot.link.hid: spot.area for spot in spots_of(figure) if spot.link.algorithm}
    assert list(rows) == [FOG, DARK_FRAME]
    coloured = [
        np.ptp(image[int(y) : int(y + height), int(x) : int(x + width)], axis=2).max() > 60
        for x, y, width, height in map(QRectF.getRect, rows.values())
    ]
    assert coloured == [False, True]


def test_hazard_frames_are_drawn_against_the_band_of_sorted_random_ones(study):
    table = study.table("subsets").query("order == 'random-hardest' and k == 2").iloc[0]
    tips = [spot.tip for spot in spots_of(catalogue.draw(study, "subsets"))]
    (tip,) = (tip for tip in tips if tip.startswith("Hazards, hardest first, k = 2"))
    assert tip.endswith(f"77.5 % (by chance {table.low:.1f} to {table.high:.1f})")


def test_a_name_that_looks_like_markup_is_shown_in_a_legend(tmp_path):
    with scored_study(tmp_path, "road", "<b>net</b>&amp;") as study:
        assert "<b>net</b>&amp;" in texts_of(catalogue.draw(study, "subsets"))
