import base64
import re
import shutil
from html.parser import HTMLParser

import cv2
import numpy as np
import pytest

from hazop_annotator.errors import UserError, share
from hazop_annotator.regions import Box
from hazop_annotator.report import write_report
from hazop_annotator.report.examples import crop, gallery
from hazop_annotator.report.provenance import revisions
from hazop_annotator.report.trend import hazards
from hazop_annotator.store.evaluation import result_files
from hazop_annotator.study import Study
from tests.builders import kitti_dataset, kitti_id
from tests.comparisons import add_maps, exact, tagged_study
from tests.exchange.work import do_work
from tests.fake_scores import put_scores
from tests.report.pages import pdf_pages
from tests.result_studies import BLANK, BOX, FOG, add_errors, ids, plain_study

NAME = "<script>50%_&"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def embedded(self, kind):
        start = f"data:image/{kind};base64,"
        return [base64.b64decode(x.removeprefix(start)) for x in self.links if x.startswith(start)]


@pytest.fixture
def study(tmp_path):
    kitti_dataset(tmp_path / "road", frames=8)
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(tmp_path / "road", NAME)
        yield made


def page(study):
    write_report(study, study.path.with_suffix(".html"))
    return Page(study.path.with_suffix(".html"))


def work_and_score(study):
    do_work(study)
    study.desk("Cy").tag(None, kitti_id(3), 457, [Box(10, 10, 40, 30)], note="<b>=1+1</b>")
    study.desk("Cy").tag(None, kitti_id(4), 457)
    put_scores(
        study, NAME, "<i>", {kitti_id(n): 40.0 if n in (0, 1, 3, 4) else 2.0 for n in range(8)}
    )


def test_it_leads_with_the_answers_and_stands_alone(study, tmp_path):
    work_and_score(study)
    shown = page(study)
    order = [
        "The frames to compare show 6 scenes. A test needs 8",
        "4 of 117 entries covered",
        "2 entries missing",
        "A good test set",
    ]
    assert shown.text.count("A test needs") == 1
    assert sorted(order, key=shown.text.index) == order
    assert all(link.startswith(("data:", "#")) for link in shown.links)
    assert (len(shown.embedded("jpeg")), len(shown.embedded("svg+xml"))) == (4, 6)
    assert "Counted: 6 of 8 findings." in shown.text
    assert not shown.tags & {"script", "b", "link"}
    assert all(text in shown.text for text in (NAME, "<b>=1+1</b>", "<i>"))
    drawn = b"".join(shown.embedded("svg+xml")).decode()
    assert "<script" not in drawn
    assert tmp_path.name not in shown.text + drawn


def test_without_tags_scores_or_datasets_it_says_so(study, tmp_path):
    text = page(study).text
    assert all(each in text for each in ("No finding is counted", "No frame has a score", "Nobody"))
    assert not re.search(r"\b(nan|None of|Examples)\b", text)
    with Study.create(tmp_path / "bare.hazop") as bare:
        assert "no dataset yet" in page(bare).text


def test_a_missing_picture_is_a_note_without_a_path(study, tmp_path):
    study.desk("Ann").tag(None, kitti_id(0), 444)
    study.layers(None, kitti_id(0)).path("left").write_bytes(b"damaged")
    (example,) = gallery(study)[-1].examples
    assert example.lack == "No picture: the frame's image could not be read."
    shutil.rmtree(tmp_path / "road")
    text = page(study).text
    assert "No picture: the dataset was not plugged in." in text
    assert "1 of 117 entries covered" in text
    assert tmp_path.name not in text


def test_a_parameters_folder_stays_private(study):
    put_scores(study, NAME, "mine", {kitti_id(0): 1.0})
    study.store.execute(
        "UPDATE algorithms SET parameters = ?", [r'{"weights": "C:\\Users\\zoe\\w.npz"}']
    )
    text = page(study).text
    assert "weights=…/w.npz" in text
    assert "zoe" not in text


def test_the_pdf_has_the_same_answers_with_figures_as_vectors(study, tmp_path):
    work_and_score(study)
    write_report(study, tmp_path / "report.pdf", title="W" * 150)
    pages = pdf_pages((tmp_path / "report.pdf").read_bytes())
    assert 4 <= len(pages) <= 10
    assert all(page.keeps_its_margins for page in pages)
    assert sum(page.pictures for page in pages) == 4  # the examples alone
    text = " ".join(page.text for page in pages)
    in_a_figure = "Hazards, hardest first"
    assert all(each in text for each in ("2 entries missing", NAME, "<b>=1+1</b>", in_a_figure))
    assert tmp_path.name not in text


def test_the_fingerprint_follows_the_log_and_not_the_file(tmp_path):
    for seed, name in enumerate(("road", "city")):
        kitti_dataset(tmp_path / name, frames=2 + seed, seed=seed)
    with Study.create(tmp_path / "a.hazop") as a, Study.create(tmp_path / "b.hazop") as b:
        for own, names, hid in ((a, ("road", "city"), 444), (b, ("city", "road"), 5)):
            for name in names:
                own.add(tmp_path / name)
                own.desk("Ann").tag(name, kitti_id(1), hid)
        a.merge(b.path)
        assert revisions(a.store) != revisions(b.store)
        b.merge(a.path)
        assert revisions(a.store) == revisions(b.store)
        assert revisions(a.store).number == 4


def test_a_crop_shows_the_region_in_its_middle():
    image = np.zeros((600, 2000, 3), np.uint8)
    image[200:300, 1500:1600] = (0, 200, 0)
    picture = crop(image, [Box(1500, 200, 100, 100)])
    assert picture[200, 300].tolist() == [0, 200, 0]
    assert 0.1 < np.mean(cv2.inRange(picture, (0, 190, 0), (5, 210, 5)) > 0) < 0.3


@pytest.mark.parametrize(("hid", "has_both"), [(1132, True), (444, False)])
def test_a_hazard_between_the_views_is_shown_in_both(tmp_path, hid, has_both):
    for path in kitti_dataset(tmp_path / "road", frames=1).glob("*/image_*/*.png"):
        cv2.imwrite(str(path), np.full((64, 96), 180 if "image_3" in str(path) else 90, np.uint8))
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(tmp_path / "road")
        study.desk("Ann").tag(None, kitti_id(0), hid)
        (example,) = gallery(study)[-1].examples
    picture = cv2.imdecode(np.frombuffer(example.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    left, right = (np.mean(abs(picture.astype(int) - grey) < 4) > 0.2 for grey in (90, 180))
    assert (left, right) == (True, has_both)


def test_an_answer_leads_to_its_figures_and_what_is_not_covered_has_criteria(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(kitti_dataset(tmp_path / "road", frames=12))
        desk = study.desk("Ann")
        for number in range(6, 12):
            desk.tag(None, kitti_id(number), 444, [Box(30, 0, 5 * number, 40)])
        desk.mark_searched(None, 1217)
        put_scores(study, "road", "net", {kitti_id(n): 1.0 + n for n in range(12)})
        text = " ".join(page(study).text.split())
        scatter = "Hazard against errors"
        assert scatter in study.path.with_suffix(".html").read_text("utf-8")
        study.change_settings(allow_unblinding=False)
        write_report(study, tmp_path / "blind.html", keep_blind=True)
        assert scatter not in (tmp_path / "blind.html").read_text("utf-8")
        noise, other = study.checklist[1217], study.checklist[1132]
    order = [
        "Frames with more hazard are harder",
        "Nobody has looked at 6 of these frames",
        "1 entry missing",
        "The answer for each dataset",
        "road 1 0 0 1 115",
        f"Missing, after a search: 1 border case 1217 {noise.title} {noise.criterion}",
        "Not searched for: ",
        other.criterion,
    ]
    assert sorted(order, key=text.index) == order


def test_the_title_and_the_scope_travel_with_the_study(cli, study, tmp_path):
    study.hand_out(tmp_path / "copy.hazop")
    words = ("--title", "<b>Release 2", "--scope", "Town by day.\nNo <i>snow.")
    assert "title: <b>Release 2" in cli("settings", tmp_path / "copy.hazop", *words).out
    study.merge(tmp_path / "copy.hazop")
    shown = page(study)
    assert all(
        each in shown.text for each in ("<b>Release 2", "Scope. Town by day.", "No <i>snow.")
    )
    for bad in ("x" * 201, 5, "\ud800"):
        with pytest.raises(UserError, match="study's title"):
            study.change_settings(title=bad)


def test_the_last_gate_is_judged_again_without_a_path(tmp_path):
    with tagged_study(tmp_path) as study:
        add_maps(study, "new", exact())
        assert "Gate" not in page(study).text
        study.gate("new", "release")
        assert page(study).text.count("Gate passed: new against release") == 2
        shutil.rmtree(result_files.sources(study.store)["new", study.dataset().key].path)
        text = page(study).text
    assert "Gate failed: new against release" in text and "out of reach" in text
    assert tmp_path.name not in text


def test_thresholds_read_as_people_say_them():
    assert [share(value) for value in (1 / 64, 0.05, 0, 0.015)] == ["1/64", "5 %", "0 %", "1.5 %"]


def test_the_command_refuses_other_names(cli, study, tmp_path):
    assert "End it with .html or .pdf" in cli("report", study.path, tmp_path / "report.doc")[2]
    with pytest.raises(UserError, match="is a study"):
        write_report(study, study.path)
    assert not list(tmp_path.glob("*.doc"))


def test_blank_surfaces_of_middlebury_have_more_errors_inside(real_data, tmp_path):
    boxes = {"Plastic": "250,170,130,200", "Lampshade1": "168,16,95,150", "Midd1": "270,0,190,180"}
    rows = "".join(f"{frame},444,{box}\n" for frame, box in boxes.items())
    (tmp_path / "tags.csv").write_text(f"frame,hid,x,y,width,height\n{rows}")
    with Study.create(tmp_path / "real.hazop") as real:
        real.add(real_data / "stereo" / "middlebury2006_third")
        real.import_tags(tmp_path / "tags.csv", "Model")
        real.evaluate(["sad"], jobs=0)
        said = re.search(r"(\d+) % of the scored pixels and (\d+) % of the errors", page(real).text)
    pixels, errors = map(int, said.groups())
    assert errors / pixels > 2 * (100 - errors) / (100 - pixels)


def test_an_example_from_16_bit_images_looks_like_the_image(tmp_path):
    for path in kitti_dataset(tmp_path / "road", frames=1).glob("*/image_*/*.png"):
        cv2.imwrite(str(path), np.full((64, 96, 3), 0x8000, np.uint16))
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(tmp_path / "road")
        study.desk("Ann").tag(None, kitti_id(0), 444)
        (example,) = gallery(study)[-1].examples
    picture = cv2.imdecode(np.frombuffer(example.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert np.median(picture) == pytest.approx(128, abs=2)


def test_it_tells_of_tags_whose_entries_were_removed_or_reworded(study, tmp_path):
    for hid in (444, 449, 316):
        study.desk("Ada").tag(None, kitti_id(0), hid)
    (tmp_path / "list.yaml").write_text(
        "name: Short\ntask: stereo\nentries:\n- {hid: 444, title: Bare, criterion: It is bare.}\n"
        "decisions:\n- {hid: 449, duplicate_of: 444}\n"
    )
    study.revise_checklist(tmp_path / "list.yaml")
    text = " ".join(page(study).text.split())
    assert "Tags of removed entries 1 " in text
    assert "1 finding was tagged under an earlier wording" in text
    with pytest.raises(UserError, match="449 has been merged into 444"):
        study.find(449)


def test_the_gap_that_is_singled_out_has_evidence(tmp_path):
    """Fog has the wider gap, but on one frame only."""
    wrong = np.zeros((14, 64, 96), bool)
    wrong[:7, 10:25, 10:40] = wrong[0, 40:60, 60:90] = True
    with plain_study(tmp_path) as study:
        study.desk("Ann").tag(None, ids(0), FOG, [Box(60, 40, 30, 20)])
        add_errors(study, tmp_path, "net", wrong)
        assert not any("widest gap" in str(block) for block in hazards(study, 720))
        study.desk("Ann").tag(None, ids(*range(7)), BLANK, [BOX])
        study.score_regions()
        (text,) = (str(block) for block in hazards(study, 720) if "widest gap" in str(block))
    assert "“No texture” (HID 444) in road: 50.0 % of the pixels are wrong inside" in text
