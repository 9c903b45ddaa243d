"""The quick look at a large dataset misses nothing that the full one would find."""

import os
import shutil

import pytest

from hazop_annotator import Study
from hazop_annotator.datasets import find_datasets, fingerprint, scan_again
from hazop_annotator.datasets.discovery import files_read
from hazop_annotator.store.freshness import seals
from hazop_annotator.study.datasets import refresh
from hazop_annotator.study.pictures.changes import changed_frames
from tests.builders import kitti_dataset, kitti_id
from tests.fake_scores import put_scores

FRAMES = 120  # more than any sample has


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return kitti_dataset(tmp_path_factory.mktemp("seals") / "road", FRAMES, (32, 24))


@pytest.fixture
def road(original, tmp_path):
    return shutil.copytree(original, tmp_path / "road") / "training"


@pytest.fixture
def unsampled(road):
    (found,) = find_datasets(road)
    read = set(files_read(found))
    return [frame.id for frame in found.frames if frame.files["left"] not in read]


@pytest.fixture
def scans(monkeypatch):
    made, scan = [], refresh.scan
    monkeypatch.setattr(refresh, "scan", lambda stored: made.append(stored) or scan(stored))
    return made


@pytest.fixture
def study(tmp_path, road, unsampled, scans, kept, monkeypatch):
    """Sealed, with all but the last of the unsampled frames scored."""
    monkeypatch.setattr(seals, "FEWEST_FRAMES", FRAMES // 2)
    study = kept(Study.create(tmp_path / "study.hazop"))
    study.add(road, "road")
    put_scores(study, "road", "sad", dict.fromkeys(unsampled[:-1], 1.0))
    settle(study, scans)
    return study


def settle(study, scans):
    study.refresh()
    study.refresh()
    scans.clear()
    assert study.refresh() == [refresh.Changes("road", FRAMES)]
    assert not scans


def overwrite(road, layer, frame):
    """In place, with the same size and time."""
    path = road / layer / f"{frame}.png"
    before, data = path.stat(), path.read_bytes()
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("layer", ["image_3", "disp_noc_0"])
def test_a_file_that_keeps_its_size_and_time_is_noticed(study, road, unsampled, layer):
    overwrite(road, layer, unsampled[3])
    assert study.refresh()[0].changed == 1


def test_frames_come_and_go_in_folders_that_keep_their_times(study, road, unsampled):
    for folder in road.iterdir():
        before = folder.stat()
        (folder / f"{unsampled[-1]}.png").rename(folder / f"{kitti_id(500)}.png")
        os.utime(folder, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert study.refresh() == [refresh.Changes("road", FRAMES, added=1, gone=1)]


def test_a_new_layer_is_noticed(study, road, unsampled):
    shutil.copytree(road / "disp_occ_0", road / "obj_map")
    study.refresh()
    assert "foreground" in study.layers("road", unsampled[0])


def test_a_frame_that_is_scored_later_is_watched_too(study, road, unsampled):
    put_scores(study, "road", "sad", {unsampled[-1]: 1.0})
    overwrite(road, "image_2", unsampled[-1])
    assert study.refresh()[0].changed == 1


@pytest.mark.parametrize("place", [0, -1])
def test_the_picture_under_later_work_is_watched_too(study, road, unsampled, scans, place):
    study.desk("Ada").mark_reviewed("road", [unsampled[place]])
    settle(study, scans)
    shutil.copyfile(road / f"image_2/{unsampled[1]}.png", road / f"image_2/{unsampled[place]}.png")
    study.refresh()
    assert changed_frames(study.store) == {"road": 1}


def test_a_tag_on_a_scored_frame_costs_no_scan(study, unsampled, scans):
    study.desk("Ada").tag("road", unsampled[:1], 183)
    study.refresh()
    assert not scans


def test_a_scan_opens_only_the_files_that_it_owns_up_to(road, monkeypatch):
    (found,) = find_datasets(road)
    opened, open_path = set(), type(road).open

    def spy(path, *arguments, **options):
        opened.add(path.relative_to(found.folder).as_posix())
        return open_path(path, *arguments, **options)

    monkeypatch.setattr(type(road), "open", spy)
    fingerprint(scan_again(found.folder, found.layout, found.options))
    assert opened
    assert opened <= set(files_read(found))
