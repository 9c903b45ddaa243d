"""What the rest of the product knows about a matcher."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from pkgutil import resolve_name
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.errors import UserError, listing

Image: TypeAlias = NDArray[Any]
Disparity: TypeAlias = NDArray[np.float32]
Value: TypeAlias = bool | int | float | str


@dataclass(frozen=True)
class Parameter:
    """One setting of a matcher. Its type is that of its default, and its limits are inclusive."""

    name: str
    default: Value
    help: str
    minimum: float = 0
    maximum: float = math.inf
    odd: bool = False
    choices: tuple[Value, ...] = ()

    @property
    def allowed(self) -> str:
        """The values it takes, in words."""
        if self.choices:
            return f"one of {listing(self.choices)}"
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return "text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        kind = "an odd number" if self.odd else kind
        if self.maximum == math.inf:
            return f"{kind} of {self.minimum:,} or more"
        return f"{kind} from {self.minimum:,} to {self.maximum:,}"

    def accepts(self, value: Any) -> bool:
        if isinstance(self.default, bool):
            return isinstance(value, bool | np.bool_)
        if isinstance(self.default, str):
            return isinstance(value, str) and (not self.choices or value in self.choices)
        if isinstance(value, bool) or not isinstance(value, Real):
            return False
        if not isinstance(value, Integral) and not math.isfinite(value):
            return False
        if (isinstance(self.default, int) and value % 1) or (self.odd and value % 2 != 1):
            return False
        if self.choices:
            return value in self.choices
        return value <= self.maximum and not value < self.minimum


@dataclass(frozen=True)
class Matcher:
    """A matcher's description. `function` is a callable, or `module:name` to import on first use.

    It is called as `function(left, right, max_disparity, **parameters)`, with two C-contiguous
    uint8 images of one shape, grey or RGB, a range of 1 up to their width, and every parameter.
    A cell is one disparity at one pixel; the four rates say what a pair costs on one core.
    """

    name: str
    function: str | Callable[..., Any]
    title: str = ""
    description: str = ""
    version: str = ""  # change it when results change; a function with none is always scored anew
    parameters: tuple[Parameter, ...] = ()
    trained_on: tuple[str, ...] = ()  # scene names, as they end a frame's id
    bytes_per_pixel: float = 100
    bytes_per_cell: float = 4
    nanoseconds_per_pixel: float = 100
    nanoseconds_per_cell: float = 10
    most_cell_bytes: float = math.inf  # where a matcher works in strips to stay below a limit
    base_bytes: int = 0  # whatever the size, such as a network's weights

    @property
    def defaults(self) -> dict[str, Value]:
        return {parameter.name: parameter.default for parameter in self.parameters}

    def merged(self, changes: Mapping[str, Any] | None = None) -> dict[str, Value]:
        """Every parameter's value after the changes. Equal settings give equal JSON."""
        known = {parameter.name: parameter for parameter in self.parameters}
        values = self.defaults
        for name, value in (changes or {}).items():
            if name not in known:
                remedy = f"Use one of: {listing(known, 30)}." if known else "It takes none."
                raise UserError(f"The matcher {self.name} has no parameter {name!r}. {remedy}")
            parameter = known[name]
            if not parameter.accepts(value):
                raise UserError(
                    f"The parameter {name} of {self.name} cannot be {value!r}. "
                    f"Give {parameter.allowed}."
                )
            values[name] = type(parameter.default)(value)
        return values

    def peak_memory(self, width: int, height: int, disparities: int) -> int:
        """Estimated bytes that one call holds, beyond those of the process itself."""
        pixels = width * height
        cells = min(self.bytes_per_cell * pixels * disparities, self.most_cell_bytes)
        return round(self.base_bytes + self.bytes_per_pixel * pixels + cells)

    def seconds(self, width: int, height: int, disparities: int) -> float:
        """Estimated time of one warm call."""
        per_pixel = self.nanoseconds_per_pixel + self.nanoseconds_per_cell * disparities
        return width * height * per_pixel / 1e9

    def resolve(self) -> Callable[..., Any]:
        """The function itself. `match` calls it, after checking the input."""
        return resolve_name(self.function) if isinstance(self.function, str) else self.function
