"""A file means what its author saw, or is refused."""

import json

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator import Study
from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.checklist.files import read_checklist
from hazop_annotator.datasets.calibration import read_calibration
from hazop_annotator.errors import UserError
from hazop_annotator.exchange.labels import EntryFinder
from hazop_annotator.regions import Box
from tests.builders import kitti_dataset, kitti_id

FIRST = kitti_id(0)
TITLES = {
    1: "Rain",
    4: "Snow",
    7: "1/4 of the image is dark",
    8: "Rain and snow",
    9: "Glare; flare, or 2 suns?",
    12: "3",
    183: "Fog or haze",
    444: "No texture",
    1020: "Hard shadows",
}
CHECKLIST = Checklist(
    name="mine", task="stereo", entries=tuple(Entry(h, title=t) for h, t in TITLES.items())
)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("Åsa", "Jürgen", "François", "Søren", "Zoë", "Éric")),
        *(("cp1251", "Ольга"), ("cp932", "山田太郎"), ("gb18030", "王伟"), ("cp949", "김민수")),
        *((each, "Åsa 王") for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
    ],
)
def test_a_short_file_is_read_and_a_guess_is_told(study, tmp_path, encoding, name):
    (tmp_path / "t.csv").write_bytes(
        f"frame,hid,analyst\r\n{FIRST},444,{name}\r\n".encode(encoding)
    )
    done = study.import_tags(tmp_path / "t.csv")
    assert study.analysts == [name]
    told = [f"read as {encoding}" in each and f"“{name}”" in each for each in done.remarks]
    assert told == ([] if encoding.startswith("utf") else [True])


def test_a_calibration_is_read_as_powershell_saves_it(tmp_path):
    (tmp_path / "calib.txt").write_text("cam0=[700 0 0; 0 700 0; 0 0 1]\nndisp=96\n", "utf-16")
    assert read_calibration(tmp_path / "calib.txt").ndisp == 96


def test_an_encoding_can_be_given_for_tags_and_checklists(study, cli, tmp_path):
    tags, entries = tmp_path / "t.csv", tmp_path / "list.csv"
    tags.write_bytes(f"frame,hid,analyst\n{FIRST},444,Łukasz\n".encode("cp1250"))
    entries.write_bytes("hid,title\n444,Mgła\n".encode("cp1250"))
    assert "is no encoding" in cli("import", study.path, tags, "--encoding", "zip").err
    assert "is not utf-8 text" in cli("import", study.path, tags, "--encoding", "utf-8").err
    assert "Analysts: Łukasz" in cli("import", study.path, tags, "--encoding", "cp1250").err
    guessed = cli("revise-checklist", study.path, entries, "--dry-run").err
    assert guessed.count("list.csv is not Unicode") == 1
    assert "Mgła" in cli("revise-checklist", study.path, entries, "--encoding", "cp1250").out
    assert read_checklist(entries, encoding="cp1250")[444].title == "Mgła"


@pytest.mark.parametrize(
    ("label", "hids"),
    [
        ("444 No texture; Fog or haze", [444, 183]),
        ("HID 444: no texture, 183 (fog or haze) and 1", [444, 183, 1]),
        ("7 1/4 of the image is dark", [7]),
        ("1/4 of the image is dark / Snow", [7, 4]),
        ("1/4", [1, 4]),
        ("Rain and snow", [8]),
        ("Rain; snow", [1, 4]),
        ("1 4 #7; Rain", [1, 4, 7]),
        ("444,00", [444]),
    ],
)
def test_a_label_means_all_that_it_says(label, hids):
    assert EntryFinder(CHECKLIST).find(label) == hids


@pytest.mark.parametrize(
    "label",
    [
        *("444 Fog or haze", "444 Hard shadows", "444 (not present)", "444 texture", "not 444"),
        *("444?", "-444", "No texture?", "444 No texture (maybe)", "444 No texture 183"),
        *("444 1/4 of the image is dark", "14 of the image is dark", "1,020", "1,020; 4", "444,0"),
        "444;" * 300 + "Hail",
    ],
    ids=lambda label: label[:30],
)
def test_a_label_that_says_something_else_is_refused(label):
    with pytest.raises(UserError):
        EntryFinder(CHECKLIST).find(label)


@given(st.lists(st.sampled_from(list(TITLES)), min_size=1, unique=True))
def test_any_list_of_exported_labels_is_read_back(hids):
    assert EntryFinder(CHECKLIST).find("; ".join(f"{hid} {TITLES[hid]}" for hid in hids)) == hids


@pytest.mark.parametrize(("way", "file"), [("coco", "out.json"), ("labelme", "out")])
def test_odd_titles_survive_an_export_and_a_new_title(tmp_path, way, file):
    kitti_dataset(tmp_path / "road", frames=1)
    with Study.create(tmp_path / "s.hazop", CHECKLIST) as study:
        study.add(tmp_path / "road")
        for hid in (7, 9, 12):
            study.desk("Ann").tag(None, FIRST, hid, [Box(0, 0, 30, 30)])
        study.export(way, tmp_path / file)
        (tmp_path / "new.csv").write_text("hid,title\n1,Rain\n4,Snow\n7,Dark\n9,Glare\n12,Three\n")
        study.revise_checklist(tmp_path / "new.csv")
        assert study.import_tags(tmp_path / file).unchanged == 3
        assert study.table("tags")["hid"].tolist() == [7, 9, 12]


@pytest.mark.parametrize(
    ("x", "y", "read"),
    [
        ("1.020", "10,5", None),
        ("1.020", 10.5, None),
        ("1,020", "10.5", None),
        ("1.020", "10.5", [1.02, 10.5]),
        ("1,020", "10,5", [1.02, 10.5]),
        (1.025, "10,5", [1.025, 10.5]),
    ],
)
def test_a_workbooks_text_is_read_like_a_csvs(study, tmp_path, x, y, read):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["frame", "hid", "x", "y", "width", "height"])
        sheet.write_row(1, 0, [FIRST, 444, x, y, 30, 30])
    if read is None:
        with pytest.raises(UserError, match=f"row 2: “{x}” can be read in two ways"):
            study.import_tags(tmp_path / "t.xlsx")
    else:
        study.import_tags(tmp_path / "t.xlsx")
        assert study.table("tags")[["x", "y"]].to_numpy().tolist() == [read]


@pytest.mark.parametrize(
    "text",
    [
        f"frame;hid;x;y;w;h\n{FIRST};5,6;1,020;1;30;30\n",  # two HIDs are no decimal
        f'frame,hid,x,y,w,h\n{FIRST},5,1.020,"10,5",30,30\n',
    ],
)
def test_only_coordinates_show_the_decimal_mark(take, text):
    with pytest.raises(UserError, match="can be read in two ways"):
        take(text)


def test_names_that_differ_in_case_get_files_of_their_own(study, tmp_path):
    kitti_dataset(tmp_path / "city", frames=1, seed=9)
    study.add(tmp_path / "city")
    study.store.execute("UPDATE datasets SET name = 'ROAD' WHERE name = 'city'")
    for name in ("road", "ROAD"):
        study.desk("Ann").tag(name, FIRST, 444, [Box(0, 0, 30, 30)])
    for way in ("labelme", "masks"):
        study.export(way, tmp_path / way)
        assert len({str(each).lower() for each in (tmp_path / way).rglob("*_10*")}) == 2
    files = (tmp_path / "labelme").rglob("*.json")
    assert {json.loads(f.read_text())["hazop_image"]["dataset"] for f in files} == {"road", "ROAD"}
    listed = pd.read_csv(tmp_path / "masks" / "masks.csv")["file"]
    assert all((tmp_path / "masks" / each).exists() for each in listed)


def test_an_old_file_brings_back_an_undone_tag_but_no_removed_one(study, take):
    text, desk = f"frame,hid\n{FIRST},444\n", study.desk("Ann")
    take(text)
    desk.undo()
    assert take(text).is_news
    desk.withdraw(None, FIRST, 444)
    assert "Not brought back" in take(text).remarks[0]
    assert study.table("tags").empty
    assert take(text, overwrite=True).is_news


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("entries:\n- {hid: 1, title: A}\nentries:\n- {hid: 2, title: B}\n", "twice"),
        ("entries:\n- hid: 1\n  title: A\n  criterion:\n    Dark: very\n", "not plain text"),
    ],
)
def test_no_part_of_a_yaml_checklist_is_dropped(tmp_path, text, cause):
    (tmp_path / "list.yaml").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_checklist(tmp_path / "list.yaml")
