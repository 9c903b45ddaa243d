import os
import subprocess
import sys

from hazop_annotator.kernels import kernel, source_key

SCRIPT = """
import numpy as np
from hazop_annotator.kernels import kernel
from hazop_annotator.matchers.stages import vectors as v

@kernel
def least(values):
    return v.smallest(v.load(values, 0, 4))

try:
    print(least(np.arange(3, 9)[:3]), sum(least.stats.cache_hits.values()))
except IndexError:
    print("out of bounds")
"""


def run(script, cache, checked="0"):
    variables = {
        "HAZOP_KERNEL_CACHE": str(cache),
        "NUMBA_BOUNDSCHECK": checked,
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    command = [sys.executable, str(script)]
    return subprocess.check_output(command, env=os.environ | variables, text=True).strip()


def test_the_cache_is_used_again_but_not_across_bounds_checking(tmp_path):
    script, cache = tmp_path / "script.py", tmp_path / "cache"
    script.write_text(SCRIPT, encoding="utf-8")
    assert run(script, cache) == "3 0"
    assert run(script, cache) == "3 1"
    assert run(script, cache, checked="1") == "out of bounds"
    assert sorted(tmp_path.iterdir()) == [cache, script]


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT, encoding="utf-8")
    assert run(script, script / "below a file") == "3 0"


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
