"""Running ONNX files: the one place that sets onnxruntime up."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from hazop_annotator.errors import UserError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; by default it reports to its makers

import onnxruntime

# Named, since a build also offers providers that call web services or lower the precision.
_GPUS = (
    "CUDAExecutionProvider",
    "MIGraphXExecutionProvider",
    "ROCMExecutionProvider",
    "DmlExecutionProvider",
)
_USABLE_MEMORY = 0.8
_ONLY_FATAL = 4  # what it would log, it also raises
_NO_MEMORY = re.compile(
    "available memory of|failed to allocate|bad.alloc|out of memory|would require more than"
    "|bytes, which exceeds",
    re.IGNORECASE,
)


class TooLarge(UserError):
    """A network needs more memory than there is."""


class Session:
    """A loaded network. It runs on a GPU if the installed build of onnxruntime has one."""

    def __init__(self, path: Path, threads: int | None = None, *, lean: bool = False) -> None:
        """With 0 threads it takes every core, and by default as many as OMP_NUM_THREADS allows."""
        _set_up()
        allowed = os.environ.get("OMP_NUM_THREADS", "")
        if threads is None:
            threads = int(allowed) if allowed.isdecimal() else 0
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = _ONLY_FATAL
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if lean:  # as measured on our own transformers
            options.enable_mem_pattern = False  # it takes more memory, and is no faster
            slow = "SkipLayerNormFusion"  # than the two operators that it replaces
            options.add_session_config_entry("optimization.disable_specified_optimizers", slow)
        self.path = path
        with _explained(path, "loaded"):
            self._session = onnxruntime.InferenceSession(
                path, options, [*gpu_providers(), "CPUExecutionProvider"]
            )
        self.inputs, self.outputs = self._session.get_inputs(), self._session.get_outputs()
        self.uses_gpu = self._session.get_providers()[0] in _GPUS

    def run(self, feeds: Mapping[str, np.ndarray], outputs: Sequence[str] = ()) -> list[Any]:
        """Those outputs, or all."""
        with _explained(self.path, "run"):
            return self._session.run(list(outputs), feeds)


def gpu_providers() -> list[str]:
    return [each for each in _GPUS if each in onnxruntime.get_available_providers()]


@cache
def usable_memory() -> int:
    """The bytes that this process's networks may take together."""
    return int(_USABLE_MEMORY * psutil.virtual_memory().available)


def too_large(path: Path) -> TooLarge:
    return TooLarge(
        f"{path} needs more memory than is free here ({usable_memory() / 1e9:.1f} GB, or the "
        "GPU's). Run it on smaller images, or on a larger machine."
    )


@cache
def _set_up() -> None:
    """With a limit, a network that is too large fails, and does not take the machine down."""
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(_ONLY_FATAL)
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    limit = onnxruntime.OrtArenaCfg({"max_mem": usable_memory()})
    onnxruntime.create_and_register_allocator(memory, limit)


@contextmanager
def _explained(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # its errors have no base class of their own
        if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
            raise too_large(path) from error
        cause = " ".join(str(error).split(" : ", 3)[-1].split()).rstrip(".")
        raise UserError(
            f"{path} cannot be {verb} by onnxruntime {onnxruntime.__version__}: {cause[:400]}. "
            "Export it again, with standard operators only."
        ) from error
