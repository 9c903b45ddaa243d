"""Which weights the networks need, where they lie, and fetching them from their makers."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np

from hazop_annotator.disk.os_errors import explained
from hazop_annotator.errors import UserError
from hazop_annotator.locations import user_folder
from hazop_annotator.networks.worker import Worker
from hazop_annotator.progress import Progress

_FILE = "model.safetensors"
_LOOK_SECONDS = 0.1
_COMMAND = "`hazop-annotator models --download`"


class NoWeights(UserError):
    """They are missing or wrong, which a download puts right."""


@dataclass(frozen=True)
class Weights:
    repository: str  # on Hugging Face
    revision: str
    sha256: str
    size: int  # bytes
    purpose: str

    @property
    def path(self) -> Path:
        return folder() / self.repository.partition("/")[2] / _FILE

    @property
    def is_there(self) -> bool:
        """Quick, since it does not read the file."""
        return self.path.is_file()

    def state(self) -> Literal["ready", "missing", "wrong"]:
        if not self.is_there:
            return "missing"
        return "ready" if _sha256(self.path) == self.sha256 else "wrong"

    def read(self, *parts: str) -> dict[str, np.ndarray]:
        """The tensors whose names start with one of those parts, or else all."""
        from safetensors import safe_open

        match self.state():
            case "missing":
                raise NoWeights(
                    f"“{self.purpose}” needs {self.path}, which is not there. Fetch it with "
                    f"{_COMMAND} ({megabytes([self])}), or copy it from a machine that has it."
                )
            case "wrong":
                raise NoWeights(
                    f"{self.path} is damaged, or is not the weights of {self.repository}. "
                    f"Fetch it again with {_COMMAND}."
                )
        with safe_open(self.path, "numpy") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names if name.startswith(parts or "")}


SAM = Weights(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    155_908_064,
    "Click to outline",
)
DINO = Weights(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    88_249_960,
    "More like this",
)
ALL = (SAM, DINO)


def folder() -> Path:
    return Path(os.environ.get("HAZOP_MODELS") or user_folder("data") / "models")


def megabytes(wanted: Sequence[Weights]) -> str:
    return f"{sum(each.size for each in wanted) / 1e6:.0f} MB"


def download(wanted: Sequence[Weights], progress: Progress = lambda done, total: None) -> None:
    """Those that are not ready. Progress counts megabytes. A file appears whole and checked."""
    lacking = [each for each in wanted if each.state() != "ready"]
    total, before = sum(each.size for each in lacking), 0
    for weights in lacking:
        with explained(weights.path, "written"):
            weights.path.parent.mkdir(parents=True, exist_ok=True)
            # In a process, since the client cannot be stopped while it waits for the server.
            with (
                TemporaryDirectory(".draft", ".", folder(), ignore_cleanup_errors=True) as draft,
                closing(Worker("The download")) as worker,
            ):
                fetching = worker.start(_fetch, weights, draft)
                while wait([fetching], _LOOK_SECONDS).not_done:
                    done = before + min(_bytes_in(Path(draft)), weights.size)
                    progress(round(done / 1e6), round(total / 1e6))
                worker.result(fetching).replace(weights.path)
        before += weights.size


def _fetch(weights: Weights, draft: str) -> Path:
    os.environ.update(  # read at import
        HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_PROGRESS_BARS="1", HF_HUB_VERBOSITY="critical"
    )
    from huggingface_hub import hf_hub_download

    remedy = f"Try again, or copy the file from another machine to {weights.path}."
    try:
        path = hf_hub_download(
            weights.repository, _FILE, revision=weights.revision, local_dir=draft, token=False
        )
    except Exception as error:  # those of its transports have no common base
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise UserError(
            f"{weights.repository} could not be downloaded from Hugging Face: {cause}. {remedy}"
        ) from None
    if _sha256(Path(path)) != weights.sha256:
        raise UserError(f"What arrived is not the weights of {weights.repository}. {remedy}")
    return Path(path)


def _sha256(path: Path) -> str:
    with explained(path, "read"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _bytes_in(draft: Path) -> int:
    with suppress(OSError):  # the client is moving its file
        return sum(path.stat().st_size for path in draft.rglob("*"))
    return 0
