import re

import pytest

from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box
from tests.builders import kitti_dataset, kitti_id, stereo_pair, write_image

FIRST, SECOND = kitti_id(0), kitti_id(1)


def tags(study, *columns):
    return study.table("tags")[list(columns)].to_numpy().tolist()


def test_frame_and_hid_are_enough(study, take):
    take(f"frame,hid\n{FIRST},444\n")
    columns = ("dataset", "frame", "analyst", "hid", "opinion", "origin", "assisted")
    assert tags(study, *columns) == [["road", FIRST, "Ann", 444, "yes", "blind", False]]


def test_a_sheet_as_people_keep_it(study, take):
    study.desk("Ben").mark_reviewed(None, SECOND)
    done = take(
        "Hazards, March\n\nImage;Hazard IDs;Annotator;X (px);Y;W;H;Comment;Date\n"
        f"D:\\data\\image_3\\{FIRST}.PNG; HID 444, 5 ;ben;1,5;2;30;20;glare;1.3.\n;;;\n"
    )
    assert tags(study, "frame", "hid", "analyst", "view", "x", "note")[:2] == [
        [FIRST, 5, "Ben", "right", 1.5, "glare"],
        [FIRST, 444, "Ben", "right", 1.5, "glare"],
    ]
    assert "“Date”" in done.remarks[0]


@pytest.mark.parametrize(
    ("cell", "hids"),
    [
        ("444.0", [444]),
        ("hid-0", [0]),
        ("5 6 and 12", [5, 6, 12]),
        ("5, 0", [0, 5]),
        ("Hard Shadows", [5]),
        ("5: hard shadows; HID 6", [5, 6]),
    ],
)
def test_spellings_of_hids(study, take, cell, hids):
    take(f'frame,hid\n{FIRST},"{cell}"\n')
    assert study.table("tags")["hid"].tolist() == hids


def test_gaps_of_r_and_corners_beside_the_images_size(study, take):
    take(
        "filename,width,height,class,xmin,ymin,xmax,ymax,note\n"
        f"{FIRST}.png,96,64,444,10,20,40,30, cafe\u0301\u00a0wall \n"
        f"{SECOND}.png,NA,NA,5,NA,NA,NA,NA,NA\n"
    )
    assert tags(study, "x", "width", "height", "note")[0] == [10, 30, 10, "café wall"]
    assert tags(study, "view", "note")[1] == ["", "NA"]
    with pytest.raises(UserError, match="Give pixels"):
        take(f"frame,hid,x,y,w,h\n{FIRST},6,0.1,0.2,0.5,0.5\n")


def test_numbers_that_excel_made_of_ids_count_only_where_unambiguous(study, take, tmp_path):
    for name in ("0007", "012", "0012"):
        for view, image in zip(("left", "right"), stereo_pair((96, 64), 5, 0), strict=False):
            write_image(tmp_path / "own" / view / f"{name}.png", image)
    (tmp_path / "own" / "dataset.yaml").write_text("left: left\nright: right\n")
    study.add(tmp_path / "own")
    take("frame,hid\n7,444\n", dataset="own")
    assert tags(study, "frame") == [["0007"]]
    with pytest.raises(UserError, match="fits several frames: 0012, 012"):
        take("frame,hid\n12,444\n", dataset="own")


def test_bad_rows_are_listed_by_line_and_change_nothing(study, take):
    rows = [
        f'{FIRST},444,,,,,,"two\nlines"',
        "000099_10,444",
        f"{FIRST},99999",
        f"{FIRST},5,perhaps",
        f"{FIRST},5,,1,2,3",
        f"{FIRST},5,,100,0,5,5",
        f"{FIRST},444,no",
        f"{FIRST},444,reviewed",
        f"{FIRST},6,,,,,,a note, with a comma",
        f'{FIRST},6,,"1,234",0,5,5',
        f"{FIRST},5-6",
        f"{FIRST},5,,nan,0,5,5",
    ]
    with pytest.raises(UserError, match=r"tags\.csv has 11 bad rows") as refusal:
        take("frame,hid,opinion,x,y,width,height,note\n" + "\n".join(rows))
    assert re.findall(r"line (\d+):", str(refusal.value)) == [str(n) for n in range(4, 15)]
    assert study.table("tags").empty
    assert study.desk("Ann").next_label() is None


def test_an_import_is_one_step_to_undo_and_a_trial_is_none(study, take):
    text = f"frame,hid,opinion,analyst\n{FIRST},444,,Ben\n{SECOND},,reviewed,Cy\n"
    assert take(text, trial=True).summary == "tags.csv: 1 new tag, 1 new review. Analysts: Ben, Cy."
    assert study.table("tags").empty
    take(text)
    assert study.desk("Ann").undo().label == "Import tags.csv"
    assert study.table("tags").empty


def test_regions_and_notes_are_added_to_unless_overwriting_is_asked_for(study, take):
    study.desk("Ann").tag(None, FIRST, 444, [Box(0, 0, 30, 30)], note="mine", severity=3)
    assert not take(f"frame,hid\n{FIRST},444\n").is_news
    text = f"frame,hid,x,y,width,height,note\n{FIRST},444,40,0,20,20,theirs\n"
    assert len(take(text).remarks) == 2
    assert tags(study, "x", "note", "severity") == [[0, "mine\ntheirs", 3], [40, "mine\ntheirs", 3]]
    assert not take(text).is_news
    assert len(take(text, overwrite=True).remarks) == 2
    assert tags(study, "x", "note") == [[40, "theirs"]]


def test_an_old_export_does_not_undo_later_work(study, tmp_path):
    desk = study.desk("Ann")
    desk.tag(None, FIRST, 444, [Box(0, 0, 30, 30)], note="first")
    study.export("tags", tmp_path / "old.csv")
    desk.tag(None, FIRST, 444, [Box(5, 0, 30, 30)], note="newer")
    done = study.import_tags(tmp_path / "old.csv")
    assert tags(study, "x", "note") == [[5, "newer"]]
    assert f"newer than the file's: HID 444 on {FIRST} by Ann" in done.remarks[0]


def test_a_reversal_says_which_regions_go(study, take):
    study.desk("Ann").tag(None, FIRST, 444, [Box(0, 0, 30, 30)])
    assert "without its 1 region" in take(f"frame,hid,opinion\n{FIRST},444,no\n").remarks[0]


@pytest.mark.parametrize("files", [[slice(3)], [slice(2), slice(2, 3)]])
def test_a_prompted_opinion_keeps_the_blind_one(study, take, files):
    rows = [f"{FIRST},444,{rest}\n" for rest in ("A,yes,blind", "B,no,blind", "B,yes,prompted")]
    for part in files * 2:
        take("frame,hid,analyst,opinion,origin\n" + "".join(rows[part]))
    overall = study.table("agreement").query(
        "dataset == 'all' and hid == 'all' and analysts == 'all'"
    )
    assert dict(zip(overall["mode"], overall["both_yes"], strict=True)) == {"blind": 0, "final": 1}


def test_a_tag_made_after_seeing_errors_is_assisted(study, take):
    study.desk("Ann").blind.see_errors(None, FIRST)
    take(f"frame,hid\n{FIRST},444\n{SECOND},444\n")
    assert tags(study, "assisted") == [[True], [False]]


def test_several_datasets_need_a_name(study, take, tmp_path):
    kitti_dataset(tmp_path / "city", frames=2, seed=9)
    study.add(tmp_path / "city")
    with pytest.raises(UserError, match=r"several datasets.*--dataset"):
        take(f"frame,hid\n{FIRST},444\n")
    take(f"dataset,frame,hid\nROAD,{FIRST},5\nelsewhere,{FIRST},6\n", dataset="city")
    assert tags(study, "dataset", "hid") == [["road", 5], ["city", 6]]


@pytest.mark.parametrize("also", ["[", "[1]", '[{"kind":"setting"}]', '[{"kind":"ruling"}]'])
def test_a_garbled_also_cell_is_a_bad_row(take, also):
    quoted = also.replace('"', '""')
    with pytest.raises(UserError, match="line 2: Its cell `also`"):
        take(f'frame,hid,also\n{FIRST},444,"{quoted}"\n')
