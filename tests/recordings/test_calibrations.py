import cv2
import numpy as np
import pytest
import yaml

from hazop_annotator.errors import UserError
from hazop_annotator.recordings.calibrations.reading import read_given
from hazop_annotator.recordings.rectifying import rectification
from tests.recordings import rigs
from tests.recordings.rigs import DISTORTION, MATRIX, ROTATION, SIZE, TRANSLATION, write_opencv

MOTION = np.vstack([np.column_stack([ROTATION, TRANSLATION]), [0, 0, 0, 1]])
INTRINSICS = [220.0, 222.0, 121.0, 78.0]


def dump(path, values):
    path.parent.mkdir(exist_ok=True)
    path.write_text(yaml.safe_dump(values, default_flow_style=None), "utf-8")
    return path


def opencv_in_two(folder):
    write_opencv(folder / "extrinsics.yml", M1=None, D1=None, M2=None, D2=None)
    return write_opencv(folder / "intrinsics.yml", R=None, T=None)


def opencv_by_other_names(folder):
    renamed = {"cameraMatrixL": MATRIX, "distL": DISTORTION, "right_K": MATRIX.T.copy()}
    renamed |= {"D_r": DISTORTION, "R": rigs.TURN}
    return write_opencv(folder / "a.yml", M1=None, D1=None, M2=None, D2=None, **renamed)


def ros(folder):
    keys = ("camera_matrix", "distortion_coefficients", "rectification_matrix", "projection_matrix")
    for name, matrices in zip(("b.yaml", "a.yaml"), rigs.camera_infos(), strict=True):
        values = {k: {"data": m.ravel().tolist()} for k, m in zip(keys, matrices, strict=True)}
        dump(folder / name, values | {"image_width": SIZE[0], "image_height": SIZE[1]})
    return folder / "a.yaml"


def kalibr(folder, model="pinhole"):
    camera = {"camera_model": model, "intrinsics": INTRINSICS, "resolution": list(SIZE)}
    camera |= {"distortion_model": "radtan", "distortion_coeffs": DISTORTION[:4].tolist()}
    chain = {"cam0": camera, "cam1": camera | {"T_cn_cnm1": MOTION.tolist()}}
    return dump(folder / "camchain.yaml", chain)


def euroc(folder):
    body = np.array([[0, -1, 0, 0.3], [1, 0, 0, 0.1], [0, 0, 1, 0], [0, 0, 0, 1]])
    for name, pose in (("cam1", body @ np.linalg.inv(MOTION)), ("cam0", body)):
        values = {"T_BS": {"data": pose.ravel().tolist()}, "intrinsics": INTRINSICS}
        values |= {"resolution": list(SIZE), "distortion_model": "radial-tangential"}
        values["distortion_coefficients"] = DISTORTION[:4].tolist()
        path = dump(folder / name / "sensor.yaml", values)
    return path


def zed(folder):
    lens = "fx=220\nfy=222\ncx=121\ncy=78\nk1=-0.2\nk2=0.05\np1=0.001\np2=-0.001\n"
    x, y, z = TRANSLATION * 1000
    stereo = f"Baseline={-x}\nTY={y}\nTZ={z}\nRX_VGA=0.03\nCV_VGA=-0.01\nRZ_VGA=0.02\n"
    text = f"[LEFT_CAM_VGA]\n{lens}\n[RIGHT_CAM_VGA]\n{lens}\n[STEREO]\n{stereo}"
    (folder / "SN1.conf").write_text(text)
    return folder / "SN1.conf"


WRITERS = {
    "opencv-yaml": lambda folder: write_opencv(folder / "stereo.yml"),
    "opencv-xml": lambda folder: write_opencv(folder / "stereo.xml"),
    "opencv-json": lambda folder: write_opencv(folder / "stereo.json"),
    **{f.__name__: f for f in (opencv_in_two, opencv_by_other_names, ros, kalibr, euroc, zed)},
}
SAVINGS = {
    "as written": lambda text: text.encode(),
    "notepad": lambda text: text.replace("\n", " \r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank lines": lambda text: f"\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_puts_a_point_on_one_row_at_its_true_depth(tmp_path, kind, saving):
    given = WRITERS[kind](tmp_path)
    for path in tmp_path.rglob("*.*"):
        path.write_bytes(SAVINGS[saving](path.read_text("utf-8")))
    made = rectification(read_given([given])[0], SIZE)
    points = np.random.default_rng(0).uniform((-0.5, -0.4, 2), (0.5, 0.4, 5), (20, 3))
    poses = ((np.zeros(3), np.zeros(3)), (rigs.TURN, TRANSLATION))
    left, right = (
        view.points(cv2.projectPoints(points, *pose, MATRIX, DISTORTION)[0])
        for view, pose in zip(made.views, poses, strict=True)
    )
    assert left[:, 1] == pytest.approx(right[:, 1], abs=0.01)
    depth = made.calibration.focal_length * made.calibration.baseline / (left - right)[:, 0]
    assert depth == pytest.approx(points[:, 2], rel=0.002)


def test_a_zeds_file_may_have_decimal_commas(tmp_path):
    path = zed(tmp_path)
    path.write_text(path.read_text().replace(".", ","))
    assert read_given([path])[0].left.distortion == pytest.approx(DISTORTION)


def test_a_length_in_an_unknown_unit_gives_no_baseline(tmp_path):
    (rig,) = read_given([write_opencv(tmp_path / "a.yml", T=TRANSLATION * 1000)])
    assert rectification(rig, SIZE).calibration.baseline is None


def text_file(text):
    def write(folder):
        (folder / "a.yaml").write_text(text)
        return folder / "a.yaml"

    return write


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda folder: write_opencv(folder / "a.yml", T=None), "R and T"),
        (lambda folder: write_opencv(folder / "a.yml", R=2 * ROTATION), "R holds no rotation"),
        (lambda folder: write_opencv(folder / "a.yml", D2=np.ones(3)), "D2 has 3 numbers"),
        (lambda folder: write_opencv(folder / "a.yml", M1=0 * MATRIX), "no focal length"),
        (lambda folder: write_opencv(folder / "a.yml", T=np.nan * TRANSLATION), "other than num"),
        (lambda folder: kalibr(folder, "omni"), "omni-radtan"),
        (lambda folder: ros(folder).unlink() or folder / "b.yaml", "calibrates one camera"),
        (text_file("name: holiday"), "no stereo calibration"),
        (text_file("M1: [1, 2"), "not well-formed"),
        (text_file("<opencv_storage><M1>"), "not well-formed"),
        (text_file("M1: &a [*a]"), "not well-formed"),
        (lambda folder: folder / "missing.yaml", "cannot be read"),
    ],
)
def test_a_faulty_calibration_is_refused_by_name(tmp_path, write, cause):
    path = write(tmp_path)
    with pytest.raises(UserError, match=cause) as caught:
        read_given([path])
    assert str(path) in str(caught.value)
