import gc
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # every core already runs tests

gc.set_threshold(100_000)  # as the command line does

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# One folder for every test, so that each kernel is compiled once.
SHARED_CACHE = Path(tempfile.gettempdir()) / "hazop-annotator-test-cache"
os.environ.setdefault("HAZOP_KERNEL_CACHE", str(SHARED_CACHE))


def pytest_configure():
    """No test can cut the power, so none waits for the disk. Child processes still do."""
    from hazop_annotator.store.db import file

    file.SYNCHRONOUS = "OFF"


def pytest_collection_finish():
    """Spare every garbage collection the walk through all modules and tests."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def homes(tmp_path_factory):
    """The folder of each test's home. Fixtures that outlast a test have theirs here too."""
    folder = tmp_path_factory.mktemp("homes")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HAZOP_HOME", str(folder / "shared"))
        yield folder


@pytest.fixture(autouse=True)
def own_home(homes, monkeypatch):
    """Keep each test away from the user's settings and caches, and from other tests'."""
    monkeypatch.setenv("HAZOP_HOME", tempfile.mkdtemp(dir=homes))  # `mktemp` lists all the others
    monkeypatch.delenv("HAZOP_MODELS", raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # random keys can agree to a download


@pytest.fixture
def real_weights(own_home, monkeypatch):
    """The networks' weights, downloaded once for every test and run. Other tests have none."""
    from filelock import FileLock

    from hazop_annotator.networks import weights

    monkeypatch.setenv("HAZOP_MODELS", str(SHARED_CACHE / "models"))
    monkeypatch.delenv("HF_HUB_OFFLINE")
    with FileLock(SHARED_CACHE / "models.lock"):
        weights.download([each for each in weights.ALL if not each.is_there])


@pytest.fixture
def link():
    """link(path, folder) links to a folder as any user may: on Windows, by a junction."""

    def link(path, folder):
        if sys.platform != "win32":
            return path.symlink_to(folder)
        import _winapi

        try:
            return _winapi.CreateJunction(str(folder), str(path))
        except OSError as error:
            pytest.skip(f"this file system has no junctions: {error}")

    return link


@pytest.fixture
def kept():
    """A function that enters a context and leaves it when the test ends."""
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture(scope="session")
def real_data():
    """The folder of real samples."""
    folder = os.environ.get("HAZOP_TEST_DATA")
    if not folder:
        pytest.skip("needs real datasets: set HAZOP_TEST_DATA to their folder")
    return Path(folder)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command in this process: cli("add", study, folder) gives its code and its output."""
    from hazop_annotator.cli import main

    def run(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def generic_list(real_data):
    """The generic CV-HAZOP list, in a folder beside the real samples."""
    path = real_data.parent / "checklist" / "cv-hazop-generic.csv"
    if not path.exists():
        pytest.skip(f"needs the generic CV-HAZOP list at {path}")
    return path
