"""A calibration file as named values, be it YAML, JSON, XML, INI or KITTI's lines."""

import configparser
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import yaml

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES
from hazop_annotator.disk.reading import read_text
from hazop_annotator.disk.yaml_nodes import yaml_nodes
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.calibrations.model import Size

_REMEDY = "Use the file as the calibration tool wrote it."
# OpenCV's first line is not YAML, and `rostopic echo` ends each message with dashes.
_MARKERS = re.compile(r"^[ \t]*%YAML.*|^---[ \t]*$", re.MULTILINE)
_SECTION = re.compile(r"^[ \t]*\[[A-Za-z][\w ]*\][ \t]*$", re.MULTILINE)
_ROTATION_TOLERANCE = 0.01
_MOST_ROWS = 100


@dataclass(frozen=True)
class Fields:
    """Keys are in lower case, with letters and digits only: `T_cn_cnm1` is `tcncnm1`."""

    path: Path
    values: Mapping[str, Any]

    def __contains__(self, key: str) -> bool:
        return plain_key(key) in self.values

    def first(self, keys: Iterable[str]) -> str | None:
        return next((key for key in keys if key in self), None)

    def section(self, key: str) -> "Fields":
        value = self.values.get(plain_key(key))
        return Fields(self.path, value if isinstance(value, dict) else {})

    def text(self, key: str) -> str:
        value = self.values.get(plain_key(key))
        return value.strip().lower() if isinstance(value, str) else ""

    def numbers(self, key: str, *counts: int) -> np.ndarray:
        """A flat array with one of these lengths."""
        if key not in self:
            raise self.fault(f"it has no {key}")
        value = self.values[plain_key(key)]
        value = value.get("data", "") if isinstance(value, dict) else value
        if isinstance(value, str):
            value = value.strip("\"'").replace(",", ".").split()  # in the locale's decimal sign
        try:
            numbers = np.array([float(item) for item in _flat(value)])
        except (TypeError, ValueError):
            numbers = np.array([np.nan])
        if not np.all(np.abs(numbers) < 1e12):
            raise self.fault(f"{key} holds something other than numbers")
        if numbers.size not in counts:
            expected = " or ".join(map(str, counts))
            raise self.fault(f"{key} has {numbers.size} numbers instead of {expected}")
        return numbers

    def number(self, key: str, default: float | None = None) -> float:
        if default is not None and key not in self:
            return default
        return float(self.numbers(key, 1)[0])

    def size(self, key: str) -> Size:
        width, height = self.numbers(key, 2)
        return round(width), round(height)

    def camera_matrix(self, key: str) -> np.ndarray:
        matrix = self.numbers(key, 9).reshape(3, 3)
        if matrix[0, 2] == matrix[1, 2] == 0:  # as MATLAB has it
            matrix = matrix.T.copy()
        if min(matrix[0, 0], matrix[1, 1]) <= 0:
            raise self.fault(f"{key} has no focal length")
        return matrix

    def projection(self, key: str) -> np.ndarray:
        projection = self.numbers(key, 12).reshape(3, 4)
        if min(projection[0, 0], projection[1, 1]) <= 0:
            raise self.fault(f"{key} has no focal length")
        return projection

    def rotation(self, key: str) -> np.ndarray:
        """From a matrix or a rotation vector."""
        import cv2

        numbers = self.numbers(key, 9, 3)
        rotation = cv2.Rodrigues(numbers)[0] if numbers.size == 3 else numbers.reshape(3, 3)
        self._require_rotation(key, rotation)
        return rotation

    def motion(self, key: str) -> np.ndarray:
        motion = np.eye(4)
        motion[:3] = self.numbers(key, 16, 12)[:12].reshape(3, 4)
        self._require_rotation(key, motion[:3, :3])
        return motion

    def fault(self, cause: str) -> UserError:
        return _fault(self.path, cause)

    def _require_rotation(self, key: str, matrix: np.ndarray) -> None:
        if not np.allclose(matrix @ matrix.T, np.eye(3), atol=_ROTATION_TOLERANCE):
            raise self.fault(f"{key} holds no rotation")


def plain_key(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def read_fields(path: Path) -> Fields:
    text = "\n".join(read_text(path, MAX_TEXT_BYTES).splitlines()).lstrip("\ufeff")
    text = text.replace("\xa0", " ").replace("\u2212", "-").rstrip("\x1a\0 \n")
    try:
        if text.lstrip().startswith("<"):
            values = _from_xml(ElementTree.fromstring(text.lstrip()))
        elif _SECTION.search(text):
            values = _from_ini(text)
        else:
            values = _from_yaml(_MARKERS.sub("", text).expandtabs(4), path)
    except (ElementTree.ParseError, configparser.Error, RecursionError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise _fault(path, f"it is not well-formed ({cause})") from error
    return Fields(path, values if isinstance(values, dict) else {})


def _fault(path: Path, cause: str) -> UserError:
    return UserError(f"{path} cannot be read as a calibration: {cause}. {_REMEDY}")


def _flat(rows: list[Any]) -> list[Any]:
    return [item for row in rows[:_MOST_ROWS] for item in (row if isinstance(row, list) else [row])]


def _from_xml(element: ElementTree.Element) -> Any:
    if len(element) == 0:
        return element.text or ""
    if element[0].tag == "_":  # OpenCV's sequence
        return [_from_xml(child) for child in element]
    return {plain_key(child.tag): _from_xml(child) for child in element}


def _from_ini(text: str) -> dict[str, Any]:
    parser = configparser.ConfigParser(
        strict=False, interpolation=None, inline_comment_prefixes=("#", ";")
    )
    parser.read_string("\n".join(line.strip() for line in text.splitlines()))
    return {
        plain_key(name): {plain_key(key): value for key, value in section.items()}
        for name, section in parser.items()
    }


def _from_yaml(text: str, path: Path) -> Any:
    @cache  # an alias is converted once
    def plain(node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):
            pairs = (pair for pair in node.value if isinstance(pair[0], yaml.ScalarNode))
            return {plain_key(key.value): plain(value) for key, value in pairs}
        return list(map(plain, node.value)) if isinstance(node, yaml.SequenceNode) else node.value

    top = yaml_nodes(text, path, _REMEDY)
    return plain(top) if top else {}
