"""JSON in one spelling, so that equal values are equal text and have equal hashes."""

import hashlib
import json
from collections.abc import Mapping, Sequence

to_json = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


def each_to_json(flat: Sequence[Mapping[str, str]]) -> list[str]:
    """`to_json` of each, in half the time. A line break cannot be inside a JSON string."""
    text = json.dumps(flat, sort_keys=True, separators=("\n", ":"))[1:-1]
    return text.replace("}\n{", "}\r{").replace("\n", ",").split("\r") if flat else []


def digest(data: bytes) -> int:
    """A hash that fits one of SQLite's integers."""
    return int.from_bytes(hashlib.sha256(data).digest()[:8]) >> 1
