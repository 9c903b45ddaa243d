import os
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.disk.names import DistinctPaths, escaped, underscored
from hazop_annotator.disk.reading import read_bytes, read_text
from hazop_annotator.disk.writing import replacing
from hazop_annotator.errors import UserError


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(UserError, match="No space"), replacing(tmp_path / "t.csv") as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_is_on_disk_before_it_replaces_the_old_one(tmp_path, monkeypatch):
    path, synced = tmp_path / "t.csv", []
    path.write_text("old")
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append((os.read(file, 9), path.read_text()))
    )
    with replacing(path) as draft:
        draft.write_text("new")
    assert synced == [(b"new", "old")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_text_may_come_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(UserError, match="is not a file"):
        read_bytes(pipe)
    with ThreadPoolExecutor() as writer:
        writer.submit(pipe.write_text, "frame,hid")
        assert read_text(pipe) == "frame,hid"
        writer.submit(pipe.write_text, "frame,hid")
        with pytest.raises(UserError, match="too large"):
            read_text(pipe, 4)


@pytest.mark.parametrize(
    ("text", "with_codes", "with_underscores"),
    [
        ("a/b:c", "a%2Fb%3Ac", "a_b_c"),
        ("..", "%2E%2E", "._"),
        ("NUL.png", "%4EUL.png", "_NUL.png"),
        ("console", "console", "console"),
    ],
)
def test_names_that_windows_refuses_are_changed(text, with_codes, with_underscores):
    assert (escaped(text), underscored(text)) == (with_codes, with_underscores)


@given(st.text("%2Econ. /\\é\n", min_size=1))
def test_an_escaped_name_gives_its_text_back(text):
    assert unquote(escaped(text)) == text


def test_paths_stay_apart_on_a_disk_that_ignores_case():
    paths = DistinctPaths("list.csv")
    wanted = [
        (("d", "a"), ".json", "d/a.json"),
        (("d", "A"), ".json", "d/A~2.json"),
        (("d", "a~2"), ".json", "d/a~2~2.json"),
        (("D", "a"), ".json", "D~2/a.json"),
        (("d", "a"), ".right.json", "d/a.right.json"),
        (("d", "a.right"), ".json", "d/a.right~2.json"),
        (("List.csv", "\u00e9"), "", "List.csv~2/\u00e9"),
        (("List.csv", "e\u0301"), "", "List.csv~2/e\u0301~2"),
    ]
    for texts, ending, path in wanted * 2:
        assert str(paths.of(*texts, ending=ending)) == path
