import os
import time

import pytest

from hazop_annotator.errors import UserError
from hazop_annotator.networks import weights
from hazop_annotator.networks.worker import Worker
from tests.networks.hub import CONTENT, SMALL, serving


@pytest.fixture
def hub(kept, monkeypatch, tmp_path):
    return kept(serving(monkeypatch, tmp_path))


def files():
    return [path for path in weights.folder().rglob("*") if path.is_file()]


def test_listing_downloads_nothing_and_says_how(cli):
    code, out, err = cli("models")
    assert code == 0
    assert [line.split(",")[2:4] for line in out.splitlines()[1:]] == [
        ["156", "missing"],
        ["88", "missing"],
    ]
    assert "models --download" in err and "244 MB" in err
    assert not weights.folder().exists()


def test_wrong_weights_are_refused_and_a_download_replaces_them(cli, hub):
    SMALL.path.parent.mkdir(parents=True)
    SMALL.path.write_bytes(CONTENT[::-1])
    with pytest.raises(weights.NoWeights, match=r"model\.safetensors is damaged.*--download"):
        SMALL.read()
    assert ",wrong," in cli("models").out
    assert ",ready," in cli("models", "--download").out
    assert files() == [SMALL.path] and SMALL.path.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "value", "words"),
    [("status", 403, "could not be downloaded"), ("content", CONTENT[::-1], "is not the weights")],
    ids=["refused", "other bytes"],
)
def test_a_failed_download_gives_one_message_and_leaves_no_file(cli, hub, fault, value, words):
    setattr(hub, fault, value)
    code, _, err = cli("models", "--download")
    _announcement, message = err.splitlines()
    assert code == 1 and words in message and str(SMALL.path) in message
    assert not files()


def test_a_stalled_download_can_be_stopped(hub):
    def progress(done, total):
        assert (done, total) == (0, 2)
        if hub.asked.is_set():
            raise KeyboardInterrupt

    hub.stalls = True
    with pytest.raises(KeyboardInterrupt):
        weights.download([SMALL], progress)
    assert not files()


def test_the_real_weights_have_their_pinned_hashes(real_weights):
    assert [each.state() for each in weights.ALL] == ["ready", "ready"]


def test_a_worker_that_dies_gives_one_message_and_starts_again():
    worker = Worker("Outlining")
    with pytest.raises(UserError, match="Outlining has stopped"):
        worker.run(os._exit, 1)
    assert worker.run(os.getpid) != os.getpid()
    under_way = worker.start(time.sleep, 60)
    worker.close()
    with pytest.raises(UserError):
        worker.result(under_way)
