"""Tag visual hazards in a test set, and see whether they explain where algorithms fail."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hazop_annotator.errors import UserError
    from hazop_annotator.evaluation.algorithms import Variant
    from hazop_annotator.matchers import Matcher, match
    from hazop_annotator.regions import Box, Mask, Polygon
    from hazop_annotator.study import Study
    from hazop_annotator.study.outlining.outliner import Outliner

__version__ = "0.1.0"
__all__ = [
    "Box",
    "Mask",
    "Matcher",
    "Outliner",
    "Polygon",
    "Study",
    "UserError",
    "Variant",
    "match",
]

_HOMES = {
    "Box": "regions",
    "Mask": "regions",
    "Matcher": "matchers",
    "Outliner": "study.outlining.outliner",
    "Polygon": "regions",
    "Study": "study",
    "UserError": "errors",
    "Variant": "evaluation.algorithms",
    "match": "matchers",
}


def __getattr__(name: str) -> Any:
    # Resolved on first use, so that `--help` and worker processes import only what they need.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_HOMES[name]}:{name}")
