"""Results that were saved in another convention are named, and poor ones are not."""

import re

import cv2
import numpy as np
import pytest

from hazop_annotator import Study, UserError
from hazop_annotator.datasets import FrameLayers, find_datasets, write_pfm
from hazop_annotator.datasets.decoding.pfm import encode_pfm
from hazop_annotator.evaluation.added_results.checking import OtherConvention
from hazop_annotator.tasks.stereo import STEREO
from tests.builders import stereo_pair, write_image

ROWS, COLUMNS = np.mgrid[:64, :96]
TRUTH = (10 + ROWS * 0.4 + COLUMNS * 0.2 + 15 * ((ROWS < 30) & (COLUMNS < 40))).astype(np.float32)
NOISY = TRUTH + np.random.default_rng(1).normal(0, 0.3, TRUTH.shape).astype(np.float32)
IS_HOLE = (ROWS + COLUMNS) % 4 == 0


@pytest.fixture
def rig(tmp_path):
    for view, image in zip(("left", "right"), stereo_pair()[:2], strict=True):
        write_image(tmp_path / "rig" / view / "a.png", image)
    (tmp_path / "rig/truth").mkdir()
    write_pfm(tmp_path / "rig/truth/a.pfm", TRUTH)
    lines = "left: left\nright: right\ntruth: truth\nfocal_length: 700\nbaseline: 0.12\n"
    (tmp_path / "rig/dataset.yaml").write_text(lines, encoding="utf-8")
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(tmp_path / "rig")
        yield study


def saved(folder, values, suffix=None):
    path = folder / "net" / f"a{suffix or ('.png' if values.dtype.kind == 'u' else '.npy')}"
    path.parent.mkdir()
    save = {".png": cv2.imwrite, ".npy": np.save, ".npz": np.savez_compressed}[path.suffix]
    save(str(path), np.ascontiguousarray(values))
    return path.parent


CONVENTIONS = {
    "--scale 16": (NOISY * 16).astype(np.uint16),
    "--scale 256": NOISY * 256,
    "--scale 1": NOISY.round().astype(np.uint16),
    "--scale 4": (NOISY * 4).round().astype(np.uint8),
    "--scale 0.0104": NOISY / 96,
    "--scale 2": NOISY[::2, ::2],
    "--scale 16 ": np.where(IS_HOLE, -16, NOISY * 16).astype(np.int16).view(np.uint16),
    "--invalid 65280": np.where(IS_HOLE, 65280, NOISY * 256).astype(np.uint16),
    "--invalid 0 --scale 16": np.where(IS_HOLE, 0, NOISY * 16),
    "--depth": 84 / NOISY,
    "--scale 1000 --depth": (84_000 / NOISY[::2, ::2]).astype(np.uint16),
    "--focal-baseline 3": 3 / TRUTH,
    "--negative": -NOISY,
    "--negative --scale 16 --flip vertical": (NOISY[::-1] * -16).astype(np.int16),
    "--flip vertical": NOISY[::-1],
    "--flip horizontal": NOISY[:, ::-1],
    "--padded top,right": np.pad(NOISY, ((6, 0), (0, 5))),
    "--padded top,bottom,left,right": np.pad(NOISY, ((3, 4), (2, 3)), "edge"),
    "--padded bottom,right": np.pad(NOISY, ((0, 32), (0, 48))),
    "--cropped top,left,right": NOISY[3:, 1:-2],
    "--padded bottom --cropped left": np.pad(NOISY[:, 3:], ((0, 7), (0, 0))),
    "--resized": cv2.resize(NOISY, (100, 70)) * (100 / 96),
}


@pytest.mark.parametrize("option", CONVENTIONS)
def test_the_option_that_reads_them_is_named(rig, tmp_path, option):
    folder = saved(tmp_path, CONVENTIONS[option])
    with pytest.raises(OtherConvention, match=f"`{option.strip()}\\d?`") as refusal:
        rig.add_results(folder, "net")
    assert rig.algorithm_names == []
    rig.add_results(folder, "net", **refusal.value.convention.options)
    assert rig.table("scores")["wrong4"][0] < 1


def test_a_user_can_insist_and_other_options_outdate_the_scores(rig, tmp_path):
    folder = saved(tmp_path, TRUTH * 16, ".npz")
    rig.add_results(folder, "net", insist=True)
    assert rig.table("scores")["bad4"].tolist() == [100]
    with pytest.raises(UserError, match="`--scale 16`, without your --flip both"):
        rig.add_results(folder, "net", flip="both")
    rig.add_results(folder, "net", scale=16)
    assert rig.table("scores")["mae"].tolist() == [0]


@pytest.mark.parametrize(
    "options", [{"flip": "up"}, {"padded": "middle"}, {"scale": 0}, {"invalid": np.nan}]
)
def test_an_option_that_makes_no_sense_is_refused(rig, tmp_path, options):
    with pytest.raises(UserError, match=f"--{next(iter(options))} cannot be"):
        rig.add_results(saved(tmp_path, TRUTH), "net", **options)


def poor_results(truth, random):
    known = np.nan_to_num(truth, nan=np.nanmedian(truth))
    yield from (known + offset for offset in (5, 10, 40))
    yield from (np.full_like(known, value) for value in (0, 1, np.median(known), 500))
    yield known + random.normal(0, 8, known.shape)
    yield random.uniform(0, 128, known.shape)
    yield np.minimum(known, np.percentile(known, 30))  # too small a search range
    yield np.where(random.random(known.shape) < 0.5, known, 0)
    yield np.roll(known, known.shape[1] // 3, axis=1)


def is_taken_for_another(layers, data):
    return STEREO.other_convention([({"net.pfm": data}, layers)], {}) is not None


def test_a_poor_result_is_taken_as_it_is(rig):
    layers = rig.layers(None, "a")
    for number, result in enumerate(poor_results(TRUTH, np.random.default_rng(0))):
        assert not is_taken_for_another(layers, encode_pfm(result.astype(np.float32))), number


def test_published_results_are_taken_as_they_are(real_data):
    (dataset,) = find_datasets(real_data / "stereo/middeval3")
    for frame in dataset.frames:
        layers = FrameLayers(dataset.folder, frame)
        for name in ("disp0ELAS.pfm", "disp0ELAS_s.pfm"):
            data = layers.path("left").with_name(name).read_bytes()
            assert not is_taken_for_another(layers, data)


@pytest.mark.parametrize(
    ("case", "density"),
    [("x16-png", 100), ("x16-wrapped-holes", 86), ("depth", 100), ("pfm-top-down", 100)],
)
def test_the_command_names_an_option_that_gives_no_error(real_data, cli, tmp_path, case, density):
    folder, path = real_data / "cases" / f"result-{case}", tmp_path / "work.hazop"
    assert cli("add", path, folder / "rig").code == 0
    command = ("add-results", path, folder / "results", "-a", "net")
    refused = cli(*command)
    assert refused.code
    assert cli(*command, *re.findall("`(.*?)`", refused.err)[0].split()).code == 0
    with Study.open(path) as study:
        ((wrong4, found),) = study.table("scores")[["wrong4", "density"]].to_numpy()
    assert (wrong4, found) == (0, pytest.approx(density, abs=1))
