"""The manual's commands and Python examples, run page by page on small made-up data."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.cli.program import COMMANDS
from hazop_annotator.datasets import find_datasets, write_pfm
from tests.builders import kitti_dataset, kitti_id, stereo_pair
from tests.onnx_graphs import stereo_model
from tests.recordings.rigs import level_pair, write_videos
from tests.tasks.samples import by_frame, night_dataset, video_dataset, write_rows

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
INJECTION = ROOT / "docs" / "injection.md"
FOG, NOISE, ROLLING_SHUTTER = 183, 1217, 933
# These need a display, a cluster or a minute, and have tests of their own.
TESTED_APART = re.compile(r"^hazop-annotator( demo| self-test| \S+\.hazop|$)|--scheduler")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def flat_results(frames, folder):
    for frame in frames:
        Path(folder).mkdir(exist_ok=True)
        write_pfm(Path(folder) / f"{frame}.pfm", np.full((64, 96), 5, np.float32))
    return Path(folder)


def zipped(folder, path):
    with zipfile.ZipFile(path, "w") as archive:
        for file in folder.rglob("*.*"):
            archive.write(file, file.relative_to(folder))


def sees_nothing_far(graph, disparity):
    return {"disp": graph("Max", disparity, 7.0)}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """All the files that the pages name."""
    home = tmp_path_factory.mktemp("manual")
    kitti_dataset(home / "data" / "kitti", frames=4)
    shutil.copytree(home / "data", home / "moved")
    results = flat_results(map(kitti_id, range(4)), home / "my-net")
    zipped(results, home / "my-net.zip")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HAZOP_HOME", str(home / "home"))
        with Study.create(home / "work.hazop") as study:
            study.add(home / "data" / "kitti")
            study.desk("Ann").tag(None, kitti_id(0), 444)
            study.desk("Ann").tag(None, kitti_id(1), 125)
            for name in ("candidate", "release"):
                study.add_results(results, name, jobs=0)
            study.export("tags", home / "tags.xlsx")
    stereo_model(home / "model.onnx", size=(48, 64))
    stereo_model(home / "old.onnx", size=(64, 96))
    stereo_model(home / "new.onnx", sees_nothing_far, size=(64, 96))
    night_dataset(home / "dark")
    (home / "dark" / "night").rename(home / "Dark_Zurich_val_anon")
    zipped(home / "dark" / "submission", home / "submission.zip")
    video_dataset(home / "UCSDped2", {"walk": [0, 0, 1, 1]})
    write_rows(home / "scores.csv", "video,frame_index,score", by_frame({"walk": [1, 2, 3, 4]}))
    write_videos(home / "rig", [level_pair()] * 2)
    return home


@pytest.fixture
def here(home, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(home, tmp_path / "here"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem
)
def test_the_examples_run(page, here, cli):
    if page == INJECTION:
        leave_few_missing()
    run_page(page, cli)


@pytest.mark.slow
def test_the_examples_run_with_every_effect(here, cli):
    run_page(INJECTION, cli)


def leave_few_missing():
    """Or `--missing` would make hundreds of frames."""
    few = {FOG, NOISE, ROLLING_SHUTTER}
    with Study.open("work.hazop") as study, study.desk("Ann").action("Cover most entries"):
        for hid in sorted(set(study.table("effects")["hid"]) - few):
            study.desk("Ann").tag(None, kitti_id(2), hid)


def run_page(page, cli):
    left, right = stereo_pair()
    names = {"left": left, "right": right, "truth": np.full((64, 96), 5, np.float32)}
    with Study.open("work.hazop") as names["study"]:
        for language, text in blocks(page):
            if language == "python" and "(pair: Pair)" not in text:
                exec(text, names)
            elif named := re.match(r"# ([\w-]+\.ya?ml)\n", text):
                Path(named[1]).write_text(text, "utf-8")
            elif language in ("csv", "yaml"):
                Path("tags.csv" if language == "csv" else "night.yaml").write_text(text, "utf-8")
            else:
                run_lines(text, cli)


def run_lines(text, cli):
    for line in text.splitlines():
        words = shlex.split(line, comments=True) if re.match("hazop-|my-", line) else []
        if words[:1] == ["my-matcher"]:
            flat_results([frame.id for frame in find_datasets(words[1])[0].frames], words[2])
        elif words and not TESTED_APART.search(" ".join(words)):
            in_this_process = ["--jobs", "0"] * (words[1] in ("evaluate", "add-results"))
            outcome = cli(*words[1:], *in_this_process)
            assert outcome.code == int(line.endswith("# exits with 1")), f"{line}\n{outcome.err}"
            assert outcome.code == 0 or "Error:" not in outcome.err, outcome.err


def test_every_command_is_listed():
    listed = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`{name}`" not in listed] == []


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https://)([^)]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
