"""The decorator for compiled code, and its cache on disk.

numba's own cache misses a change in a function that a kernel calls from another file, and ignores
bounds checking. So each module gets a folder that is named after all the source it can reach.
"""

import ast
import hashlib
import inspect
import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba

from hazop_annotator.locations import user_folder

# numba's stubs know only some of its settings and options.
_config: Any = numba.config
_njit: Any = numba.njit

BOUNDS_CHECKED = bool(_config.BOUNDSCHECK)

_ROOT = Path(__file__).parent.parent


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile on first call, without the GIL. Options such as `fastmath` go to `numba.njit`.

    Division by zero gives inf or NaN, as in numpy: the check would stop loops from vectorising.
    """
    if function is None:
        return partial(kernel, **options)
    defaults = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = _njit(**defaults | options)(function)
    folder = _cache_folder(Path(inspect.getfile(function)))
    if folder is not None and not _config.DISABLE_JIT:
        usual, _config.CACHE_DIR = _config.CACHE_DIR, str(folder)
        try:
            compiled.enable_caching()
        finally:
            _config.CACHE_DIR = usual
        # numba numbers a kernel's files. Two workers that save different signatures at once can
        # take the same number, and one signature would then run the other's code for good.
        # Nothing public names the files, so pyproject.toml bounds numba to versions that are tried.
        compiled._cache._cache_file._data_name = lambda _: f"{secrets.token_hex(8)}.nbc"
    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """A small function that only kernels call. It is inlined, and cached as part of its callers."""
    return _njit(
        error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )(function)


def source_key(source: Path, root: Path = _ROOT) -> str:
    """A hash of a module and of those under `root` that it imports at its top, transitively."""
    reached, waiting = set(), [source]
    while waiting:
        path = waiting.pop()
        if path not in reached:
            reached.add(path)
            waiting.extend(_imported_files(path, root))
    digest = hashlib.sha256()
    for text in sorted(path.read_bytes() for path in reached):
        digest.update(text)
    return digest.hexdigest()[:16]


@cache
def _cache_folder(source: Path) -> Path | None:
    """None where nothing can be written: kernels then compile in each process."""
    base = os.environ.get("HAZOP_KERNEL_CACHE") or user_folder("cache") / "kernels"
    try:
        checked = "-checked" if BOUNDS_CHECKED else ""
        folder = Path(base) / f"{source.stem}-{source_key(source)}{checked}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _imported_files(source: Path, root: Path) -> Iterator[Path]:
    for name in _imported_names(source.read_bytes()):
        path = root.joinpath(*name.split(".")).with_suffix(".py")
        if path.is_file():
            yield path


@cache
def _imported_names(text: bytes) -> list[str]:
    names = []
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [name for name in names if name.startswith("hazop_annotator.")]
