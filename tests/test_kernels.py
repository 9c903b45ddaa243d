import os
import runpy
import subprocess
import sys

import pytest

from hazop_annotator.kernels import BOUNDS_CHECKED, kernel, source_key

SCRIPT = """
import numpy as np
from hazop_annotator.kernels import kernel
from hazop_annotator.matchers.stages import vectors as v

@kernel
def least(values):
    return v.smallest(v.load(values, 0, 4))

print(least(np.arange(3, 9)), least.stats.cache_hits.total())
try:
    least(np.arange(3, 9)[:3])
except IndexError:
    print("out of bounds")
"""


def output(hits, checked):
    return f"3 {hits}\n" + "out of bounds\n" * checked


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "script.py"
    path.write_text(SCRIPT, encoding="utf-8")
    return path


def in_a_new_process(script, checked):
    variables = {"NUMBA_BOUNDSCHECK": str(int(checked)), "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.check_output([sys.executable, script], env=os.environ | variables, text=True)


def test_the_cache_is_used_again_but_not_across_bounds_checking(script, monkeypatch, capsys):
    cache = script.with_name("cache")
    monkeypatch.setenv("HAZOP_KERNEL_CACHE", str(cache))
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out == output(0, BOUNDS_CHECKED)
    assert in_a_new_process(script, BOUNDS_CHECKED) == output(1, BOUNDS_CHECKED)
    assert in_a_new_process(script, not BOUNDS_CHECKED) == output(0, not BOUNDS_CHECKED)
    assert sorted(script.parent.iterdir()) == [cache, script]


def test_kernels_run_where_nothing_can_be_written(script, monkeypatch, capsys):
    monkeypatch.setenv("HAZOP_KERNEL_CACHE", str(script / "below a file"))
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out == output(0, BOUNDS_CHECKED)


def test_two_workers_that_save_at_once_keep_their_own_code(tmp_path, monkeypatch):
    def halve(number):
        return number // 2

    monkeypatch.setenv("HAZOP_KERNEL_CACHE", str(tmp_path))
    assert kernel(halve)(7) == 3
    (index,) = tmp_path.rglob("*.nbi")
    first = index.rename(tmp_path / "first")  # the second worker looks before it is written
    assert kernel(halve)(7.0) == 3
    first.replace(index)  # and the first writes last
    later = kernel(halve)
    assert repr(later(7)) == "3"
    assert later.stats.cache_hits.total() == 1


def test_the_key_follows_imports_and_nothing_else(tmp_path):
    package = tmp_path / "hazop_annotator"
    package.mkdir()
    sources = {
        "top": "from hazop_annotator import middle",
        "middle": "from hazop_annotator.bottom import SIZE\nimport hazop_annotator.top",
        "bottom": "SIZE = 1",
        "unrelated": "from hazop_annotator import top",
    }

    def key(**changes):
        for name, text in (sources | changes).items():
            (package / f"{name}.py").write_text(text, encoding="utf-8")
        return source_key(package / "top.py", tmp_path)

    assert key(bottom="SIZE = 2") != key()
    assert key(unrelated="") == key()
