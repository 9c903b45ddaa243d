"""dataset.yaml, the file form of `OwnData`."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.model import Dataset
from hazop_annotator.datasets.own_data import FOLDER_FIELDS, OwnData
from hazop_annotator.disk.reading import read_bytes, read_text
from hazop_annotator.errors import UserError, listing

DESCRIPTION_NAME = "dataset.yaml"

_KEYS = [field.name for field in fields(OwnData)]
_NUMBERS = ("scale", "invalid", "focal_length", "baseline", "max_disparity", "black", "white")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NAMES_A_VIEW = re.compile(rb"\b(left|right)[\"']?\s*:", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_FORM = "Write one `key: value` on each line, such as `left: images/left`."


def find_description(folder: Folder) -> Path | None:
    """The folder's dataset.yaml, unless it is another program's: the name is a common one."""
    name = folder.file("dataset", ("yaml", "yml"))
    try:
        data = read_bytes(folder.path / name, MAX_TEXT_BYTES) if name else b""
    except UserError:
        return None
    is_ours = _NAMES_A_VIEW.search(data.replace(b"\0", b""))  # UTF-16 too
    return folder.path / name if name and is_ours else None


def described_dataset(path: Path, earlier: Mapping[str, Any] | None = None) -> Dataset:
    options = parse_description(read_text(path, MAX_TEXT_BYTES), path)
    try:
        dataset = OwnData.from_options(path.parent, options).scan(path.parent, earlier)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    if path.anchor != dataset.folder.anchor:  # no path leads from one drive to another
        return dataset
    # So that a later scan takes up a correction to the file.
    way = Path(os.path.relpath(path, dataset.folder)).as_posix()
    return replace(dataset, options={**dataset.options, "description": way})


def parse_description(text: str, name: object) -> dict[str, Any]:
    import yaml

    from hazop_annotator.disk.yaml_nodes import yaml_nodes

    top = yaml_nodes(text, name, _FORM)
    if not isinstance(top, yaml.MappingNode):
        raise UserError(f"{name} does not describe a dataset. {_FORM}")
    options: dict[str, Any] = {}
    for key_node, node in top.value:
        place = f"{name}, line {key_node.start_mark.line + 1}"
        if not isinstance(key_node, yaml.ScalarNode):
            raise UserError(f"{place}: a key is one word. {_FORM}")
        key = _known_key(key_node.value, place)
        if not isinstance(node, yaml.ScalarNode):
            raise UserError(f"{place}: {key} takes a single value. {_FORM}")
        if key in options:
            raise UserError(f"{place}: {key} is given twice. Remove one.")
        options[key] = _value(key, node.value.strip(), place)
    for view in ("left", "right"):
        if not options.get(view):
            raise UserError(f"{name} names no {view} folder. Add a line `{view}: FOLDER`.")
    return {key: value for key, value in options.items() if value is not None}


def _known_key(text: str, place: str) -> str:
    key = re.sub(r"[-\s]+", "_", text.strip().lower())
    if key in _KEYS:
        return key
    close = get_close_matches(key, _KEYS, 1)
    remedy = f"Did you mean {close[0]}?" if close else f"Use {listing(_KEYS, len(_KEYS))}."
    raise UserError(f"{place}: {text!r} is not a key of a dataset's description. {remedy}")


def _value(key: str, text: str, place: str) -> Any:
    if text.lower() in ("", "~", "null"):
        return None
    if _CONTROL.search(text):
        raise UserError(
            f"{place}: {key} has a control character. In double quotes a backslash starts one; "
            "use forward slashes."
        )
    if key in FOLDER_FIELDS:
        return text.replace("\\", "/")
    if key in _NUMBERS:
        return _number(key, text, place)
    if key == "depth":
        if text.lower() not in _FLAGS:
            raise UserError(f"{place}: depth is {text!r}. Use true or false; its folder is truth.")
        return _FLAGS[text.lower()]
    return text.lower() if key in ("sequences", "units") else text


def _number(key: str, text: str, place: str) -> float | None:
    if key == "invalid" and text.lower().lstrip("+-.") in ("inf", "nan"):
        return -1.0  # these always mean unknown, so the line says that 0 does not
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise UserError(
            f"{place}: {key} is {text!r}. Give a plain number such as 0.54, with a point for "
            "decimals and no unit."
        )
    return math.ceil(number) if key == "max_disparity" else number
