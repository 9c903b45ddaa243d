"""Files as COCO's tools, labelme and CVAT write them."""

import base64
import json

import numpy as np
import pytest

from hazop_annotator.datasets.decoding.png import encode_png
from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box, Polygon, paint

FRAME = "000001_10"


def regions(study):
    return {each.hid: each.regions for each in study.desk("Ann").opinions(None, FRAME)}


def coco(*annotations, width=96):
    ids = {"image_id": 7, "category_id": 1}
    return json.dumps(
        {
            "images": [{"id": 7, "file_name": f"images/{FRAME}.jpg", "width": width, "height": 64}],
            "categories": [{"id": 1, "name": "HID 444"}, {"id": 2, "name": "unused"}],
            "annotations": [{"id": n, **ids, **each} for n, each in enumerate(annotations, 1)],
        }
    )


def test_cocos_boxes_polygons_and_plain_runs(study, take):
    text = coco(
        {"bbox": [1, 2, 30, 40], "segmentation": []},
        {"bbox": [0, 0, 9, 9], "segmentation": [[0, 0, 9, 0, 9, 9], [20, 20, 30, 20, 30, 30]]},
        {"segmentation": {"size": [64, 96], "counts": [66, 3, 64 * 96 - 69]}, "iscrowd": 1},
    )
    take(text, "coco.json")
    box, first, _, mask = regions(study)[444]
    assert (box, first) == (Box(1, 2, 30, 40), Polygon([(0, 0), (9, 0), (9, 9)]))
    assert np.argwhere(mask.pixels()).tolist() == [[2, 1], [3, 1], [4, 1]]


def test_regions_drawn_at_another_size_are_refused(take):
    with pytest.raises(UserError, match="annotation 1: It was drawn on an image of 192x64"):
        take(coco({"bbox": [1, 2, 30, 40]}, width=192), "coco.json")


def test_labelmes_shapes_and_flags(study, take):
    shapes = [
        {"label": "444", "shape_type": "rectangle", "points": [[30, 40], [10, 5]]},
        {"label": "5", "shape_type": "circle", "points": [[40, 30], [52, 46]]},
        {"label": "6", "shape_type": "point", "points": [[1, 1]]},
    ]
    flags = {"No light": True, "12": False}
    text = json.dumps({"imagePath": f"..\\image_2\\{FRAME}.png", "shapes": shapes, "flags": flags})
    assert take(text, "one.json").remarks == ["1 shape left out, for want of an area: point."]
    found = regions(study)
    assert (found.keys(), found[0], found[444]) == ({0, 5, 444}, (), (Box(10, 5, 20, 35),))
    assert paint(found[5], 96, 64).sum() == pytest.approx(np.pi * 20**2, rel=0.01)


def test_cvats_shapes_and_attributes(study, take):
    take(
        f"""<annotations><version>1.1</version><image name="{FRAME}.png" width="96" height="64">
        <tag label="0"><attribute name="Severity">high</attribute></tag>
        <box label="5" xtl="10.00" ytl="20.00" xbr="50.00" ybr="30.00" rotation="90.00"/>
        <polygon label="6" points="1.50,2.00;30.00,2.00;30.00,40.00"/>
        <mask label="12" rle="1, 3, 2" left="10" top="20" width="3" height="2"/>
        </image></annotations>""",
        "annotations.xml",
    )
    found = regions(study)
    assert found[5] == (Polygon([(35, 5), (35, 45), (25, 45), (25, 5)]),)
    assert found[6] == (Polygon([(1.5, 2), (30, 2), (30, 40)]),)
    assert np.argwhere(found[12][0].pixels()).tolist() == [[20, 11], [20, 12], [21, 10]]
    assert study.table("tags")["severity"].iloc[0] == 3


def test_cocos_empty_flat_and_rotated_shapes(study, take):
    text = coco(
        {"bbox": [1, 2, 30, 40], "segmentation": [[]]},
        {"bbox": [10, 20, 40, 10], "attributes": {"rotation": 90}},
        {"bbox": [5, 5, 0, 9]},
        {"bbox": [5, 5, 4, 4], "segmentation": [[5, 5, 7, 7, 9, 9]]},
        {"segmentation": {"size": [64, 96], "counts": [64 * 96]}},
    )
    assert take(text, "coco.json").remarks[0].startswith("3 shapes left out")
    assert regions(study)[444] == (
        Box(1, 2, 30, 40),
        Polygon([(35, 5), (35, 45), (25, 45), (25, 5)]),
    )


def test_no_coco_category_is_0_and_earlier_exports_are_read(new_study, tmp_path):
    old, new, file = new_study(), new_study(), tmp_path / "coco.json"
    old.desk("Ann").tag(None, FRAME, 0, [Box(1, 2, 30, 40)])
    old.export("coco", file)
    document = json.loads(file.read_text())
    ids = [each["id"] for each in document["categories"]]
    assert 0 not in ids and len(set(ids)) == len(ids)
    assert old.import_tags(file).unchanged == 1
    (category,) = (each for each in document["categories"] if each["name"] == "0 No light")
    category["id"] = document["annotations"][0]["category_id"] = 0
    file.write_text(json.dumps(document))
    new.import_tags(file)
    assert regions(new) == {0: (Box(1, 2, 30, 40),)}


def test_a_dragged_mask_and_x_anylabelings_shapes(study, take):
    mask = base64.b64encode(encode_png(np.ones((2, 2), np.uint8))).decode()
    corners = [[40, 20], [80, 30], [75, 50], [35, 40]]
    shapes = [
        {"label": "444", "shape_type": "mask", "points": [[20.8, 30.2], [22, 31]], "mask": mask},
        {"label": "5", "shape_type": "rotation", "points": corners},
        {"label": "6", "shape_type": "circle", "points": [[9, 9], [9, 9]]},
    ]
    size = {"imageWidth": 96, "imageHeight": 64}
    take(json.dumps({"imagePath": f"{FRAME}.png", "shapes": shapes, **size}), "a.json")
    found = regions(study)
    assert (found.keys(), found[5]) == ({5, 444}, (Polygon(corners),))
    assert np.argwhere(found[444][0].pixels())[0].tolist() == [30, 21]


def test_label_studios_tasks(study, take):
    def result(kind, **value):
        return {"type": kind, "original_width": 96, "original_height": 64, "value": value}

    box = {"x": 50, "y": 25, "width": 25, "height": 25}
    results = [
        result("rectanglelabels", **box, rectanglelabels=["444"]),
        result("rectanglelabels", **box, rotation=90, rectanglelabels=["5"]),
        result("polygon", points=[[0, 0], [50, 0], [50, 50]]) | {"id": "a"},
        result("labels", points=[[0, 0], [50, 0], [50, 50]], labels=["6"]) | {"id": "a"},
        {"type": "choices", "value": {"choices": ["No light"]}},
    ]
    skipped = {"was_cancelled": True, "result": [{"type": "choices", "value": {"choices": ["12"]}}]}
    task = {"data": {"image": f"{FRAME}.png"}, "annotations": [{"result": results}, skipped]}
    take(json.dumps([task]), "tasks.json")
    assert regions(study) == {
        0: (),
        5: (Polygon([(48, 16), (48, 40), (32, 40), (32, 16)]),),
        6: (Polygon([(0, 0), (48, 0), (48, 32)]),),
        444: (Box(48, 16, 24, 16),),
    }
    task["annotations"] = [{"completed_by": user, "result": results[:1]} for user in (1, 2)]
    assert len(take(json.dumps([task]), "team.json").analysts) == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", "{", "not well-formed"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"images": []}', "not a COCO file"),
        ("a.json", "7", "not a COCO file"),
        ("a.json", coco({"bbox": ["a"]}), "not numbers"),
        ("a.xml", "<annotations><track/></annotations>", "CVAT for images"),
        ("a.xml", "<a>", "not well-formed"),
        ("a.xlsx", "frame,hid", "not a workbook"),
        ("a.csv", "", "is empty"),
        ("a.csv", "a,b\n1,2", "no header with the columns frame and hid"),
        ("a.hazop", "x", "merge"),
    ],
    ids=lambda value: value[:12],
)
def test_other_files_are_refused_by_name(take, name, text, cause):
    with pytest.raises(UserError, match=rf"(?s){name}.*{cause}"):
        take(text, name)
