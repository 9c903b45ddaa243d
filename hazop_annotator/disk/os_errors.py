"""The system's refusals, as messages for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hazop_annotator.errors import UserError

_REMEDIES = {
    "read": "Check the path, that its drive is connected, and that you may read it.",
    "written": "Check its folder and that no other program has it open, or choose another place.",
}


@contextmanager
def explained(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise UserError(f"{path} cannot be {verb}: {cause}. {_REMEDIES[verb]}") from error
