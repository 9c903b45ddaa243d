"""Each layout, built from its format's description with a true disparity of 6 px."""

import h5py
import numpy as np
import pytest

from hazop_annotator.datasets import (
    FrameLayers,
    check,
    find_datasets,
    layout_info,
    scan_again,
    write_pfm,
)
from hazop_annotator.datasets.layouts import LAYOUTS
from tests.builders import stereo_pair, write_image

LEFT, RIGHT = stereo_pair(shift=6)


def full(value, dtype):
    return np.full((64, 96, *np.shape(value)), value, dtype)


FLOAT, KITTI = full(6, np.float32), full(6 * 256, np.uint16)

# layout, the views' path, their names, the truth's path and content, frame id, sequence
CASES = [
    ("kitti2012", "training/colored_{}/000007_10.png", "0 1",
     "training/disp_noc/000007_10.png", KITTI, "000007_10", "000007_10"),
    ("kitti2015", "testing/image_{}/000007_10.png", "2 3", None, None, "000007_10", "000007_10"),
    ("middlebury2001", "map/im{}.pgm", "0 1", "map/disp0.pgm", full(48, np.uint8), "map", "map"),
    ("middlebury2003", "conesH/im{}.png", "2 6",
     "conesH/disp2.png", full(12, np.uint8), "conesH", "conesH"),
    ("middlebury_v2", "teddy/im{}.png", "L R",
     "teddy/groundtruth.png", full(24, np.uint8), "teddy", "teddy"),
    ("middlebury2006", "Aloe/Illum2/Exp0/view{}.png", "1 5",
     "Aloe/disp1.png", full(18, np.uint8), "Aloe/Illum2/Exp0", "Aloe"),
    ("middlebury2014", "Piano-imperfect/im{}.png", "0 1",
     "Piano-imperfect/disp0.pfm", FLOAT, "Piano-imperfect", "Piano"),
    ("middlebury2021", "data/chess1/im{}.png", "0 1",
     "data/chess1/disp0.pfm", FLOAT, "chess1", "chess1"),
    ("middeval3", "trainingH/PianoL/im{}.png", "0 1",
     "trainingH/PianoL/disp0GT.pfm", FLOAT, "PianoL", "Piano"),
    ("eth3d", "two_view_training/forest_2s/im{}.png", "0 1",
     "two_view_training/forest_2s/disp0GT.pfm", FLOAT, "forest_2s", "forest_2s"),
    ("sintel", "training/final_{}/alley_1/frame_0001.png", "left right",
     "training/disparities/alley_1/frame_0001.png", full((1, 128, 0), np.uint8),
     "final/alley_1/frame_0001", "alley_1"),
    ("freiburg", "frames_finalpass/funnyworld_x2/{}/0003.png", "left right",
     "disparity/funnyworld_x2/left/0003.pfm", FLOAT, "funnyworld_x2/0003", "funnyworld_x2"),
    ("freiburg", "frames_cleanpass_webp/15mm_focallength/scene_forwards/fast/{}/0001.webp",
     "left right", "disparity/15mm_focallength/scene_forwards/fast/left/0001.pfm", FLOAT,
     "15mm_focallength/scene_forwards/fast/0001", "scene_forwards"),
    ("flyingthings_subset", "val/image_clean/{}/0000012.png", "left right",
     "val/disparity/left/0000012.pfm", -FLOAT, "0000012", "0000010"),
    ("hci", "hd1k_input/image_{}/000003_0011.png", "2 3",
     "hd1k_stereo_gt/disp_occ_0/000003_0011.png", KITTI, "000003_0011", "000003"),
    ("cityscapes", "{0}Img8bit/val/ulm/ulm_000001_000019_{0}Img8bit.png", "left right",
     None, None, "val/ulm/ulm_000001_000019", "ulm_000001"),
    ("virtual_kitti2", "Scene01/fog/frames/rgb/Camera_{}/rgb_00004.jpg", "0 1",
     "Scene01/fog/frames/depth/Camera_0/depth_00004.png", full(6437, np.uint16),
     "Scene01/fog/00004", "Scene01"),
    ("new_tsukuba", "illumination/lamps/{}_00009.png", "left/tsukuba_lamps_L right/tsukuba_lamps_R",
     "groundtruth/disparity_maps/left/tsukuba_disparity_L_00009.png", full(6, np.uint8),
     "lamps/00009", "tsukuba"),
    ("driving_stereo", "train-{}-image/drive/drive_1.jpg", "left right",
     "train-disparity-map/drive/drive_1.png", KITTI, "drive/drive_1", "drive"),
    ("driving_stereo", "rainy/{}-image-full-size/drive_1.png", "left right",
     "rainy/disparity-map-full-size/drive_1.png", full(6 * 128, np.uint16), "drive_1", "drive"),
    ("instereo2k", "test/000040/{}.png", "left right",
     "test/000040/left_disp.png", full(600, np.uint16), "000040", "000040"),
    ("booster", "train/balanced/Mirror/camera_{}/im1.png", "00 02",
     "train/balanced/Mirror/disp_00.npy", FLOAT, "Mirror/im1", "Mirror"),
    ("instereo2k", "train/part3/000040/{}.png", "left right",
     "train/part3/000040/left_disp.png", full(600, np.uint16), "000040", "000040"),
    ("kitti_odometry", "dataset/sequences/03/image_{}/000007.png", "0 1",
     None, None, "03/000007", "03"),
    ("spring", "train/0001/frame_{0}/frame_{0}_0002.png", "left right",
     "train/0001/disp1_left/disp1_left_0002.dsp5", np.kron(FLOAT, np.float16([[1, 9], [9, 9]])),
     "0001/0002", "0001"),
    ("crestereo", "tree/a1f_{}.jpg", "left right",
     "tree/a1f_left.disp.png", full(6 * 32, np.uint16), "tree/a1f", "tree/a1f"),
    ("crestereo", "hole/3/a1f_{}.jpg", "left right",
     "hole/3/a1f_left.disp.png", full(6 * 32, np.uint16), "hole/3/a1f", "hole/3/a1f"),
    ("falling_things", "fat/single/can/kitchen_0/000003.{}.jpg", "left right",
     "fat/single/can/kitchen_0/000003.left.depth.png", full(500 * 600 / 6, np.uint16),
     "single/can/kitchen_0/000003", "single/can/kitchen_0"),
    ("fsd", "amr_5/dataset/data/{}/rgb/0007.jpg", "left right",
     "amr_5/dataset/data/left/disparity/0007.png", full((0, 23, 135), np.uint8),
     "amr_5/0007", "amr_5"),
    ("argoverse", "rectified_stereo_images_v1.1/val/log/{}.jpg",
     "stereo_front_left_rect/stereo_front_left_rect_315969629022515560 "
     "stereo_front_right_rect/stereo_front_right_rect_315969629022519104",
     "disparity_maps_v1.1/val/log/stereo_front_left_rect_disparity/"
     "disparity_315969629022515560.png", KITTI, "val/log/315969629022515560", "log"),
    ("tartanair", "office/Easy/P001/image_{0}/000004_{0}.png", "left right",
     "office/Easy/P001/depth_left/000004_left_depth.npy", full(80 / 6, np.float32),
     "office/Easy/P001/000004", "office/Easy/P001"),
    ("dsec", "zurich_city_00_a/images/{}/rectified/000002.png", "left right",
     "zurich_city_00_a/disparity/image/000002.png", KITTI,
     "zurich_city_00_a/000002", "zurich_city_00_a"),
    ("unrealstereo4k", "00003/Image{}/00012.png", "0 1",
     "00003/Disp0/00012.npy", FLOAT, "00003/00012", "00003"),
]  # fmt: skip


def write(path, array):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".pfm":
        write_pfm(path, array)
    elif path.suffix == ".dsp5":
        with h5py.File(path, "w") as file:
            file.create_dataset("disparity", data=array, compression="gzip")
    elif path.suffix == ".npy":
        np.save(path, array)
    else:
        write_image(path, array[..., 1] if path.suffix == ".pgm" and array.ndim == 3 else array)


def write_pair(folder, pattern, names):
    for name, image in zip(names.split(), (LEFT, RIGHT), strict=True):
        write(folder / pattern.format(name), image)
    return folder / pattern.format(names.split()[0])


def test_every_layout_has_a_case_and_a_credit():
    of_other_tasks = {"dark-zurich", "acdc", "ucsd", "shanghaitech", "videos"}  # tested with those
    assert {case[0] for case in CASES} == set(LAYOUTS) - of_other_tasks
    assert all(all(layout_info(name)) for name in LAYOUTS.keys() - {"videos"})


@pytest.mark.parametrize("case", CASES, ids=[case[0] for case in CASES])
def test_layout_opens_from_every_level(tmp_path, case):
    layout, pattern, names, truth_path, truth, frame_id, sequence = case
    left_path = write_pair(tmp_path, pattern, names)
    if truth_path:
        write(tmp_path / truth_path, truth)
    if layout == "falling_things":
        settings = '{"camera_settings": [{"intrinsic_settings": {"fx": 500}}]}'
        left_path.with_name("_camera_settings.json").write_text(settings, "utf-8")
    (dataset,) = find_datasets(tmp_path)
    (frame,) = dataset.frames
    assert (dataset.layout, frame.id, frame.sequence) == (layout, frame_id, sequence)
    assert frame.has_truth == bool(truth_path)
    if truth_path:
        np.testing.assert_allclose(FrameLayers(dataset.folder, frame)["truth"], 6, atol=1e-3)
    assert check(dataset) == []
    for level in (level for level in left_path.parents if level.is_relative_to(tmp_path)):
        (picked,) = find_datasets(level)
        assert (picked.name, picked.folder, picked.frames) == (level.name, dataset.folder, [frame])
        for place in (picked.folder, level, tmp_path):
            assert scan_again(place, layout, picked.options).frames == [frame]


@pytest.mark.parametrize(
    ("names", "size", "scale"),
    [
        ("view1 view5 disp1", (1390, 1110), 1),
        ("view1 view5 disp1", (620, 555), 2),
        ("view1 view5 disp1", (413, 370), 3),
        ("im2 im6 disp2", (1800, 1500), 1),
        ("im2 im6 disp2", (900, 750), 2),
        ("im2 im6 disp2", (430, 381), 8),
        ("imL imR groundtruth", (434, 383), 8),
        ("imL imR groundtruth", (450, 375), 4),
    ],
)
def test_middlebury_scale_follows_from_the_size(tmp_path, names, size, scale):
    for name in names.split():
        write_image(tmp_path / "scene" / f"{name}.png", np.full(size[::-1], 48, np.uint8))
    (dataset,) = find_datasets(tmp_path)
    assert FrameLayers(dataset.folder, dataset.frames[0])["truth"][0, 0] == 48 / scale


def test_middlebury_2014_variants_are_frames_of_the_scene(tmp_path):
    write_pair(tmp_path, "Piano-perfect/im{}.png", "0 1")
    write(tmp_path / "Piano-perfect/im1L.png", RIGHT // 2)
    (dataset,) = find_datasets(tmp_path)
    assert [(f.id, f.sequence, f.files["right"]) for f in dataset.frames] == [
        ("Piano-perfect", "Piano", "Piano-perfect/im1.png"),
        ("Piano-perfect/L", "Piano", "Piano-perfect/im1L.png"),
    ]


def test_sintel_pixels_are_visible_unless_occluded_or_out_of_frame(tmp_path):
    write_pair(tmp_path, "clean_{}/cave/frame_0001.png", "left right")
    for folder, column in (("occlusions", 3), ("outofframe", 5)):
        mask = full(0, np.uint8)
        mask[:, column] = 255
        write(tmp_path / folder / "cave/frame_0001.png", mask)
    (dataset,) = find_datasets(tmp_path)
    visible = FrameLayers(dataset.folder, dataset.frames[0])["visible"]
    assert list(np.flatnonzero(~visible[0])) == [3, 5]


def test_kitti_skips_flow_frames_and_reads_objects_and_calibration(tmp_path):
    for moment in ("10", "11"):
        write_pair(tmp_path, f"image_{{}}/000000_{moment}.png", "2 3")
    write(tmp_path / "obj_map/000000_10.png", np.eye(64, 96, dtype=np.uint8) * 3)
    (tmp_path / "calib_cam_to_cam").mkdir()
    (tmp_path / "calib_cam_to_cam/000000.txt").write_text(
        "calib_time: 09-Jan-2012 13:57:47\n"
        "P_rect_02: 7.0e+02 0 600 4.2e+01 0 700 170 0 0 0 1 0\n"
        "P_rect_03: 7.0e+02 0 600 -3.36e+02 0 700 170 0 0 0 1 0\n",
        "utf-8",
    )
    (dataset,) = find_datasets(tmp_path)
    (frame,) = dataset.frames
    layers = FrameLayers(dataset.folder, frame)
    assert (frame.id, dataset.warnings, layers["foreground"].sum()) == ("000000_10", [], 64)
    assert (layers.calibration.focal_length, layers.calibration.baseline) == (700, 0.54)


def test_kitti_2012_stays_grey_when_colour_is_unpacked_later(tmp_path):
    write_pair(tmp_path, "image_{}/000000_10.png", "0 1")
    (grey,) = find_datasets(tmp_path)
    write_pair(tmp_path, "colored_{}/000000_10.png", "0 1")
    assert scan_again(tmp_path, grey.layout, grey.options).frames == grey.frames
    assert find_datasets(tmp_path)[0].frames[0].files["left"] == "colored_0/000000_10.png"


def test_splits_sizes_and_passes_get_distinct_names(tmp_path):
    for split in ("training", "testing"):
        write_pair(tmp_path, f"kitti/{split}/image_{{}}/000000_10.png", "2 3")
    for size in "QH":
        write_pair(tmp_path, f"MiddEval3/training{size}/Teddy/im{{}}.png", "0 1")
    for name in ("clean", "final"):
        write_pair(tmp_path, f"monkaa/frames_{name}pass/a/{{}}/0000.png", "left right")
    write_pair(tmp_path, "mixed/Aloe/view{}.png", "1 5")
    write_pair(tmp_path, "mixed/cones/im{}.png", "2 6")
    datasets = find_datasets(tmp_path)
    assert {dataset.name for dataset in datasets} == {
        *("kitti-training", "kitti-testing", "MiddEval3-trainingQ", "MiddEval3-trainingH"),
        *("monkaa-cleanpass", "monkaa-finalpass", "mixed-middlebury2003", "mixed-middlebury2006"),
    }
    for dataset in datasets:
        assert scan_again(dataset.folder, dataset.layout, dataset.options).frames == dataset.frames


def test_a_scale_that_neither_size_nor_images_show_is_reported(tmp_path):
    for name in ("view1", "view5", "disp1"):
        write(tmp_path / f"wall/{name}.png", full(30, np.uint8))
    (dataset,) = find_datasets(tmp_path)
    assert "value / 3" in dataset.warnings[0]


def test_instereo2k_parts_are_one_dataset_even_where_their_names_collide(tmp_path):
    for scene in ("part1/000000", "part2/000000", "part2/000001"):
        write_pair(tmp_path, f"train/{scene}/{{}}.png", "left right")
        write(tmp_path / f"train/{scene}/left_disp.png", full(600, np.uint16))
    (dataset,) = find_datasets(tmp_path)
    assert [frame.id for frame in dataset.frames] == ["000000", "part2/000000", "000001"]


def test_each_odometry_drive_is_a_sequence_also_in_an_older_study(tmp_path):
    for name in ("00/image_{}/000000", "00/image_{}/000001", "01/image_{}/000000"):
        write_pair(tmp_path, f"sequences/{name}.png", "0 1")
    (dataset,) = find_datasets(tmp_path)
    assert [frame.sequence for frame in dataset.frames] == ["00", "00", "01"]
    older = scan_again(tmp_path / "sequences/00", "kitti2012", {"grey": True})
    assert [frame[:2] for frame in older.frames] == [("000000", "00"), ("000001", "00")]


def test_middlebury_dmin_counts_at_full_size_and_leaves_the_truth_alone(tmp_path):
    for name in ("view1", "view5", "disp1"):
        write(tmp_path / f"Aloe/{name}.png", np.full((370, 427), 48, np.uint8))
    (tmp_path / "Aloe/dmin.txt").write_text("270\r\n", "utf-8")
    (dataset,) = find_datasets(tmp_path)
    layers = FrameLayers(dataset.folder, dataset.frames[0])
    assert (layers.calibration.doffs, layers["truth"][0, 0]) == (90, 16)


def test_acdc_has_a_dataset_for_each_split_with_all_conditions(tmp_path):
    for number, place in enumerate(("fog/val", "night/val", "night/train", "night/val_ref")):
        write(tmp_path / f"rgb_anon/{place}/G{number}/G{number}_frame_1_rgb_anon.png", LEFT)
    found = {d.options["part"]: [f.id for f in d.frames] for d in find_datasets(tmp_path)}
    assert found == {"train": ["G2_frame_1"], "val": ["G0_frame_1", "G1_frame_1"]}
    assert len(scan_again(tmp_path, "dark-zurich", {"part": "night"}).frames) == 2
