import io
import re
import shutil
import struct
import zlib

import numpy as np
import pandas as pd
import pytest

from hazop_annotator import Box, Study, UserError
from hazop_annotator.datasets.decoding.labels import decode_classes
from tests.builders import kitti_dataset
from tests.tasks.samples import metrics_of, night_dataset, night_id, save


@pytest.fixture
def arrays(tmp_path):
    return night_dataset(tmp_path)


@pytest.fixture
def study(tmp_path, arrays):
    with Study.create(tmp_path / "work.hazop", task="segmentation") as made:
        made.add(tmp_path / "night")
        yield made


def mean_uiou(truth, invalid, labels):
    """Straight from the definition."""
    ratios = []
    for each in range(19):
        is_true, is_said = truth == each, (labels == each) & (truth != 255)
        right = is_true & (is_said | (labels == 255) & invalid)
        if (is_true | is_said).any():
            ratios.append(right.sum() / (is_true | is_said).sum())
    return np.mean(ratios)


def test_the_expected_figures_through_the_command_line(cli, real_data, tmp_path):
    data, study = real_data / "segmentation", tmp_path / "s.hazop"
    assert cli("add", study, data / "dataset").code == 0
    assert cli("add-results", study, data / "submission.zip", "--algorithm", "net").code == 0

    def table(name):
        return pd.read_csv(io.StringIO(cli("export", study, name).out))

    found = table("metrics").set_index("metric")["value"].to_dict()
    wanted = {"iou": 0.602082386, "uiou": 0.650419895, "average_uiou": 0.583148130}
    assert found == pytest.approx(wanted, abs=1e-8)
    for name, file in (("classes", "per_class"), ("uiou_curve", "curve")):
        expected = pd.read_csv(data / f"expected_{file}.csv").rename(columns={"name": "class"})
        pd.testing.assert_frame_equal(table(name)[expected.columns], expected, atol=1e-8, rtol=0)
    assert table("scores")["uiou"].tolist() == pytest.approx([0.623876, 0.743724, 0.761726], 1e-5)


def test_one_histogram_equals_101_passes(study, arrays, tmp_path):
    study.add_results(tmp_path / "submission", "net")
    truth, invalid, labels, confidence, with_invalid = map(np.array, zip(*arrays, strict=True))
    curve = [
        mean_uiou(truth, invalid, np.where(confidence / 65535 < threshold, 255, labels))
        for threshold in np.linspace(1 / 19, 1, 101)
    ]
    assert metrics_of(study) == pytest.approx(
        {
            "iou": mean_uiou(truth, invalid, labels),
            "uiou": mean_uiou(truth, invalid, with_invalid),
            "average_uiou": np.mean(curve),
        }
    )
    wrong = 100 * (labels != truth)[0][truth[0] != 255].mean()
    assert study.table("scores")["wrong_pixels"][0] == pytest.approx(wrong)


def test_without_invalid_predictions_uiou_is_iou(study, tmp_path):
    folder = tmp_path / "submission"
    shutil.copytree(folder / "labelTrainIds", folder / "labelTrainIds_invalid", dirs_exist_ok=True)
    for path in (folder / "confidence").iterdir():
        save(path, np.full((64, 96), 65535, np.uint16))
    study.add_results(folder, "sure")
    found = metrics_of(study)
    assert found["uiou"] == found["iou"] == pytest.approx(found["average_uiou"])
    assert 0.3 < found["iou"] < 0.8


def test_no_match_and_several_are_listed(study, tmp_path):
    folder = tmp_path / "submission"
    (folder / "confidence" / f"{night_id(1)}_rgb_anon.png").unlink()
    save(folder / "labelTrainIds" / "old" / f"{night_id(2)}.png", np.zeros((64, 96), np.uint8))
    with pytest.raises(UserError, match="2 faults") as refusal:
        study.add_results(folder, "net")
    assert f"confidence/{night_id(1)}*.png: no file" in str(refusal.value)
    assert f"old/{night_id(2)}.png, labelTrainIds/{night_id(2)}_rgb" in str(refusal.value)


@pytest.mark.parametrize(
    ("folder", "pixels", "cause"),
    [
        ("confidence", np.zeros((32, 48), np.uint16), "48x32"),
        ("labelTrainIds", np.full((64, 96), 255, np.uint8), "label 255"),
        ("labelTrainIds_invalid", np.full((64, 96), 19, np.uint8), "label 19"),
    ],
)
def test_one_bad_file_refuses_all(study, tmp_path, folder, pixels, cause):
    save(tmp_path / "submission" / folder / f"{night_id(2)}_rgb_anon.png", pixels)
    with pytest.raises(UserError, match=f"{night_id(2)}.*{cause}"):
        study.add_results(tmp_path / "submission", "net")
    assert study.table("algorithms").empty


def test_a_palette_png_holds_places_not_colours():
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", 3, 1, 2, 3, 0, 0, 0),
        b"PLTE": bytes([128, 64, 128, 244, 35, 232, 70, 70, 70]),
        b"IDAT": zlib.compress(bytes([0, 0b10_00_01_00])),
        b"IEND": b"",
    }
    data = b"\x89PNG\r\n\x1a\n" + b"".join(
        len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)
        for kind, body in chunks.items()
    )
    assert decode_classes(data, "file").tolist() == [[2, 0, 1]]


def test_scores_and_impact_outlive_the_files_and_a_merge(study, arrays, tmp_path):
    study.hand_out(tmp_path / "other.hazop")
    study.desk("Ann").tag(None, night_id(0), 45, [Box(0, 0, 48, 64)])
    archive = shutil.make_archive(tmp_path / "sent", "zip", tmp_path, "submission")
    study.add_results(archive, "net")
    truth, _, labels, *_ = (each[:, :48] for each in arrays[0])
    before = metrics_of(study)
    shutil.rmtree(tmp_path / "night")
    (tmp_path / "sent.zip").unlink()
    with Study.open(tmp_path / "other.hazop") as other:
        other.merge(study.path)
        assert metrics_of(other) == before
        inside = other.table("impact")["wrong_pixels_inside"].item()
    assert inside == pytest.approx(100 * (labels != truth)[truth != 255].mean())


def test_a_changed_file_outdates_its_frame_alone(study, tmp_path):
    study.add_results(tmp_path / "submission", "net")
    path = tmp_path / "submission" / "confidence" / f"{night_id(1)}_rgb_anon.png"
    save(path, np.zeros((64, 96), np.uint16))
    study.refresh()
    assert study.table("metrics")["value"].isna().all()
    assert study.evaluate(jobs=0).scored == 1
    assert study.table("metrics")["value"].notna().all()


def test_what_belongs_to_stereo_is_refused(cli, study, tmp_path):
    for words in (
        ("add", kitti_dataset(tmp_path / "road")),
        ("evaluate",),
        ("evaluate", "-a", "sad"),
        ("settings", "--protocol", "strict"),
        ("add-results", tmp_path / "submission", "-a", "net", "--scale", "2"),
    ):
        code, _, message = cli(words[0], study.path, *words[1:])
        assert code == 1
        assert re.match("Error: .*night-time segmentation", message)


def test_an_eight_bit_confidence_map_costs_only_the_average_uiou(study, tmp_path):
    study.add_results(tmp_path / "submission", "fine")
    coarse = shutil.copytree(tmp_path / "submission", tmp_path / "coarse")
    save(coarse / "confidence" / f"{night_id(2)}_rgb_anon.png", np.full((64, 96), 200, np.uint8))
    assert "8-bit" in study.add_results(coarse, "coarse").messages[-1]
    table = study.table("metrics").set_index(["algorithm", "metric"])
    values = table["value"].unstack()
    assert values.loc["coarse", ["iou", "uiou"]].equals(values.loc["fine", ["iou", "uiou"]])
    assert values["average_uiou"].isna().to_dict() == {"coarse": True, "fine": False}
    assert "8-bit" in table.loc[("coarse", "average_uiou"), "note"]
    assert set(study.table("uiou_curve")["algorithm"]) == {"fine"}
