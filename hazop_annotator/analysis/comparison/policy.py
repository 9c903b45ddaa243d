"""What a gate demands, and reading that from a user's YAML."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import NoReturn

import yaml

from hazop_annotator.disk.yaml_nodes import yaml_nodes
from hazop_annotator.errors import UserError

_REMEDY = "Correct it; the manual's page on gating has an example."


@dataclass(frozen=True)
class Limit:
    """The most that the candidate's mean may be; of density, the least."""

    metric: str
    value: float
    hid: int | None = None  # none: all frames
    dataset: str | None = None  # none: each


@dataclass(frozen=True)
class Policy:
    require: tuple[int, ...] = ()  # entries that must be covered
    limits: tuple[Limit, ...] = ()
    breaking: Mapping[int, float] = field(default_factory=dict)  # HID -> the least strength
    margin: float | None = None  # in points, in place of the default margins
    hids: tuple[int, ...] = ()  # compare only on these entries
    datasets: tuple[str, ...] = ()  # look only at these

    def as_json(self) -> str:
        """Which `parse_policy` reads back."""
        limits = [_stated(asdict(limit)) for limit in self.limits]
        return json.dumps(_stated(asdict(self) | {"limits": limits}), ensure_ascii=False)


def parse_policy(text: str, source: object) -> Policy:
    """Whatever is not understood is refused, since a check that is skipped would pass."""
    reader, top = _Reader(source), yaml_nodes(text, source, _REMEDY)
    given = {} if top is None else reader.fields(top, tuple(Policy.__dataclass_fields__))
    return Policy(
        require=tuple(map(reader.hid, _items(given.get("require")))),
        limits=tuple(map(reader.limit, _items(given.get("limits")))),
        breaking=reader.strengths(given["breaking"]) if "breaking" in given else {},
        margin=reader.number(given["margin"], 100) if "margin" in given else None,
        hids=tuple(map(reader.hid, _items(given.get("hids")))),
        datasets=tuple(map(reader.text, _items(given.get("datasets")))),
    )


def _stated(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    """One item needs no brackets."""
    if node is None:
        return []
    return node.value if isinstance(node, yaml.SequenceNode) else [node]


@dataclass(frozen=True)
class _Reader:
    source: object

    def refuse(self, node: yaml.Node, cause: str) -> NoReturn:
        raise UserError(f"{self.source}, line {node.start_mark.line + 1}: {cause}. {_REMEDY}")

    def pairs(self, node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode):
            self.refuse(node, "lines of the form “name: value” are needed here")
        seen = set()
        for key, _ in node.value:
            if self.text(key) in seen:
                self.refuse(key, f"“{key.value}” is given twice")
            seen.add(key.value)
        return node.value

    def fields(self, node: yaml.Node, known: tuple[str, ...]) -> dict[str, yaml.Node]:
        for key, _ in self.pairs(node):
            if key.value not in known:
                self.refuse(key, f"“{key.value}” is none of {', '.join(known)}")
        return {key.value: value for key, value in node.value}

    def text(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode) or not node.value:
            self.refuse(node, "one value is needed here")
        return node.value

    def hid(self, node: yaml.Node) -> int:
        if not self.text(node).isdecimal() or len(node.value) > 9:
            self.refuse(node, f"“{node.value}” is no HID")
        return int(node.value)

    def number(self, node: yaml.Node, most: float = math.inf) -> float:
        try:
            value = float(self.text(node))
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and 0 <= value <= most):
            span = f"from 0 to {most}" if math.isfinite(most) else "of 0 or more"
            self.refuse(node, f"“{node.value}” is no number {span}")
        return value

    def strengths(self, node: yaml.Node) -> dict[int, float]:
        return {self.hid(hid): self.number(least, 100) for hid, least in self.pairs(node)}

    def limit(self, node: yaml.Node) -> Limit:
        given = self.fields(node, tuple(Limit.__dataclass_fields__))
        if not {"metric", "value"} <= given.keys():
            self.refuse(node, "a limit needs a metric and a value")
        is_of_entry = "hid" in given and self.text(given["hid"]) != "all"
        return Limit(
            self.text(given["metric"]),
            self.number(given["value"]),
            self.hid(given["hid"]) if is_of_entry else None,
            self.text(given["dataset"]) if "dataset" in given else None,
        )
