"""What a scene is made of. Lengths are metres; x points right, y up and z away."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

import numpy as np

Point = Sequence[float] | np.ndarray

_CUBE = np.array(list(product((0, 1), repeat=3)), float)


@cache
def linear(colour: str) -> np.ndarray:
    """The light that a colour such as "#c08040" stands for, with a display gamma of 2."""
    return (np.frombuffer(bytes.fromhex(colour[1:]), np.uint8).astype(np.float32) / 255) ** 2


@dataclass(frozen=True)
class Material:
    colour: str = "#ffffff"
    texture: str = "plain"
    tile: tuple[float, float] | None = None  # size of one repeat; None stretches it over the shape
    grain: float = 0.12  # strength of the irregular marks that make a surface matchable
    gloss: float = 0.0
    glow: float = 0.0
    shows: int | None = None  # the HID of the hazard that this surface is


@dataclass(eq=False)
class Quad:
    """A parallelogram. Seen from its front, `across` points right and `up` points up."""

    origin: Point
    across: Point
    up: Point
    material: Material
    cutout: np.ndarray | None = None  # uint8, stretched over the quad; 0 is a hole
    two_sided: bool = False


@dataclass(eq=False)
class Quadric:
    """The points with sum(weights * (point - centre)^2) = level, inside the box low..high."""

    centre: Point
    weights: Point
    level: float
    low: Point
    high: Point
    material: Material


Shape = Quad | Quadric


@dataclass(frozen=True, eq=False)
class Camera:
    position: np.ndarray
    axes: np.ndarray  # rows: right, down, forward
    focal: float
    width: int
    height: int

    @classmethod
    def looking(
        cls, position: Point, target: Point, focal: float, size: tuple[int, int] = (640, 360)
    ) -> "Camera":
        forward = unit(np.subtract(target, position))
        right = unit((forward[2], 0, -forward[0]))
        axes = np.array([right, np.cross(right, forward), forward])
        return cls(np.array(position, float), axes, focal, *size)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.width - 1) / 2, (self.height - 1) / 2


@dataclass(frozen=True)
class Light:
    """The weather or the time of day."""

    sun: Point  # towards the sun
    sunlight: str
    sun_power: float
    zenith: str
    horizon: str
    ambient: str
    bounce: str  # ambient light from below
    ambient_power: float = 1.0
    clouds: float = 0.5
    haze: float = 0.002  # extinction per metre
    fog_bank: float = 0.0  # more extinction, growing with distance squared
    exposure: float = 1.0
    noise: float = 0.8  # of the sensor, in grey levels

    def transmission(self, depth: np.ndarray) -> np.ndarray:
        """The share of a surface's light that gets through the air."""
        return np.exp(-(self.haze + self.fog_bank * depth * depth) * depth)


@dataclass(frozen=True)
class Lamp:
    position: Point
    colour: str
    power: float


@dataclass(eq=False)
class Scene:
    camera: Camera  # the left one
    baseline: float
    light: Light
    middle: Point  # shadows are cast within `reach` of this point
    reach: float
    shapes: list[Shape] = field(default_factory=list)
    lamps: list[Lamp] = field(default_factory=list)
    footprints: list[np.ndarray] = field(default_factory=list)  # x, z; they darken the floor
    mirror: Quad | None = None  # every surface in its plane reflects
    reflectance: float = 0.0


def unit(vector: Point) -> np.ndarray:
    return np.asarray(vector, float) / np.linalg.norm(vector)


def hulls(shapes: Sequence[Shape]) -> np.ndarray:
    """Eight points around each shape."""
    frames = np.zeros((len(shapes), 4, 3))
    for frame, shape in zip(frames, shapes, strict=True):
        if isinstance(shape, Quad):
            frame[:3] = shape.origin, shape.across, shape.up
        else:
            frame[0], frame[1:] = shape.low, np.diag(np.subtract(shape.high, shape.low))
    return frames[:, :1] + _CUBE @ frames[:, 1:]
