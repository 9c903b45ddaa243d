"""Streets: a road between houses or parks, with trees, lamps and cars."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from .hazards import BOLD_PATTERN, FOLIAGE, LIGHT_IN_VIEW
from .render.painting import PALETTE, SHOPS, STOREYS, crown
from .render.shapes import Camera, Lamp, Light, Material, Scene
from .render.solids import Place

NOON = Light((0.55, 0.8, -0.45), "#fff3dc", 1.35, "#4f8fe0", "#d5e6f5", "#a9bad8", "#a3998c")
MORNING = Light((-0.5, 0.55, -0.7), "#ffe9c4", 1.5, "#5c98dd", "#ece8e0", "#a6b4d4", "#a79a8a")
EVENING = Light((0.35, 0.36, -0.9), "#ffcb8e", 1.8, "#6587cc", "#fbd9b8", "#a2a6cc", "#a89088")
OVERCAST = Light(
    (-0.3, 0.9, -0.3), "#f4f2ee", 0.35, "#9db2cf", "#dde3ea", "#d2d9e6", "#a8a6a2", clouds=0.8
)
DAYLIGHTS = NOON, MORNING, EVENING, OVERCAST

KERB = 4.6  # from the middle of the road
FRONTAGE = 8.0
_WALLS = "#ecd3a4", "#dc9f7c", "#f0e6d4", "#b4c6c4", "#e6b866", "#c5cfdc", "#d8a8a0"
_PAINTS = "#c4322a", "#e9e9e6", "#2c5a9a", "#e2ac30", "#4a8078", "#9aa3ad"
_LEAVES = "#8dba52", "#6fa552", "#a6c256", "#e8ac40", "#de7f3a"
ASPHALT = Material("#85858a", "asphalt", (3.1, 3.7), 0.2)
_IRON = Material("#3b4248")
# The outline of a car from its tail to its nose, as (length, height).
_PROFILE = (0, 0.22), (0, 0.92), (0.7, 1.45), (2.35, 1.45), (3.1, 0.95), (4.1, 0.78), (4.1, 0.22)


def street(
    rng: Generator,
    light: Light = NOON,
    sides: tuple[str, str] = ("houses", "houses"),
    heading: float = 0.0,
    lamps_on: bool = False,
    road: Material = ASPHALT,
    parked_from: float = 8.0,
) -> Scene:
    """Each side is "houses", "park" or "bare". The heading is in degrees right of the road's."""
    x = rng.uniform(-1.2, 1.2)
    target = x + 20 * np.tan(np.radians(heading)), rng.uniform(2.4, 3.2), 20
    scene = Scene(Camera.looking((x, 1.6, 0), target, 520), 0.45, light, (0, 0, 26), 32)
    ground = Place(scene)
    ground.patch((0, 0, 50), 2 * KERB, 110, road)
    marking, crossing = replace(road, colour="#f4f1e6"), rng.uniform(8, 24)
    for z in np.arange(rng.uniform(2, 5), 70, 6):
        if abs(z - crossing) > 3.2:
            ground.patch((0, 0.004, z), 0.15, 2.6, marking)
    zebra = replace(marking, shows=road.shows or BOLD_PATTERN)
    for stripe in np.arange(-3.85, 4, 1.1):
        ground.patch((stripe, 0.004, crossing), 0.55, 2.8, zebra)

    leaves = _LEAVES[2:] if rng.random() < 0.35 else _LEAVES[:3]
    for sign, side in zip((-1, 1), sides, strict=True):
        middle = sign * (KERB + FRONTAGE) / 2
        paving = Material("#c9c0b2", "paving", (3.4, 3.4))
        ground.box((middle, 0, 50), (FRONTAGE - KERB, 0.12, 110), paving)
        ground.box((sign * KERB, 0, 50), (0.24, 0.14, 110), replace(paving, colour="#dcd8d0"))
        if side == "houses":
            _terrace(scene, rng, sign)
        else:
            _park(scene, rng, sign, leaves)
        if side != "bare":
            _kerbside(scene, rng, sign, leaves, lamps_on)
            for z in np.arange(parked_from + rng.uniform(2, 6), 40, 9):
                if rng.random() < 0.6:
                    car(Place(scene, sign * (KERB - 1.1), z, 90 - 90 * sign), rng)
    _skyline(scene, rng, town="houses" in sides)
    lane = rng.choice([-1.3, 1.3])
    car(Place(scene, lane, rng.uniform(17, 30), 0 if lane > 0 else 180), rng)
    return scene


def _skyline(scene: Scene, rng: Generator, town: bool) -> None:
    """What closes the view: tall blocks, a clock tower among low houses, or open hills."""
    tall = town and rng.random() < 0.35
    if town:
        for x in range(-30, 31, 12):
            floors = int(rng.integers(3, 7) if tall else rng.integers(1, 3))
            house(Place(scene, x, rng.uniform(84, 92)), rng, 12, floors)
    if town and not tall:
        tower = Place(scene, rng.uniform(-7, 7), 80)
        tower.box((0, 0, 0), (5, 12, 5), Material("#e2c9a0", "storey stucco", (5, 6)))
        tower.box((0, 12, 0), (5.4, 4.5, 5.4), Material("#ecdfc6", "clock"))
        tower.post((0, 16.5, 0), 7, 3.5, Material("#5f9c8c"), top=0.05)
    for x in range(-420, 421, 140):
        hill = Material(rng.choice(["#6f9a68", "#87a56a"]), "asphalt", (400, 300))
        radii = rng.uniform(130, 190), rng.uniform(60, 85), 100
        Place(scene).ball((x, -40, rng.uniform(420, 560)), radii, hill)
    Place(scene).patch((0, -0.05, 300), 1200, 400, Material("#7fa04c"))


def _terrace(scene: Scene, rng: Generator, sign: int) -> None:
    z = rng.uniform(-6, 0)
    while z < 68:
        width = 3.0 * rng.integers(3, 5)
        x = sign * (FRONTAGE + rng.uniform(0, 0.7))
        house(Place(scene, x, z + width / 2, 90 * sign), rng, width, int(rng.integers(1, 4)))
        z += width + (6 if rng.random() < 0.2 else 0)
    yard = Material("#a39c92", "paving", (4, 4))
    Place(scene).patch((sign * (FRONTAGE + 20), 0.1, 50), 40, 110, yard)


def _park(scene: Scene, rng: Generator, sign: int, leaves: tuple[str, ...]) -> None:
    lawn = Material("#7fa04c", "asphalt", (4, 4), 0.4)
    Place(scene).patch((sign * (FRONTAGE + 60), 0.1, 70), 120, 150, lawn)
    for z in np.linspace(16, 75, 9):
        x = sign * rng.uniform(FRONTAGE + 3, FRONTAGE + 0.7 * z)
        tree(Place(scene, x, z), rng, leaves, rng.uniform(6, 9))
    for x in range(20, 130, 14):
        wood = Material(rng.choice(leaves), "crown 0")
        Place(scene, sign * x, rng.uniform(80, 100)).card((0, -5, 0), 26, 17, wood, crown(0)[1])


def _kerbside(
    scene: Scene, rng: Generator, sign: int, leaves: tuple[str, ...], lamps_on: bool
) -> None:
    for z in np.arange(rng.uniform(13, 20), 62, 15):
        tree(Place(scene, sign * (KERB + 1.1), z), rng, leaves, rng.uniform(3.6, 4.6))
        post = Place(scene, sign * (KERB + 0.5), z + 6)
        post.post((0, 0, 0), 4.2, 0.09, _IRON, top=0.05)
        globe = Material("#fff0cf", glow=40 if lamps_on else 0.2, shows=LIGHT_IN_VIEW)
        post.ball((0, 4.4, 0), (0.26,) * 3, globe)
        if lamps_on and z < 45:
            scene.lamps.append(Lamp(post.point((-sign * 0.4, 4.2, 0)), "#ffcf8c", 14))


def house(place: Place, rng: Generator, width: float, floors: int) -> None:
    """A shop with flats above it. The place is the middle of its front."""
    style = rng.choice(STOREYS)
    colour = rng.choice(["#bd6f55", "#a86450", "#c9926c"] if style == "brick" else _WALLS)
    height = 3.6 + 3 * floors
    place.box((0, 3.6, 4.5), (width, 3 * floors, 9), Material(colour, f"storey {style}", (3, 3)))
    place.box((0, 0, 4.5), (width, 3.6, 9), Material(colour, "bricks", (3, 3)))
    place.box((0, height, 4.5), (width + 0.5, 0.35, 9.7), Material("#e9e2d4"))
    for x, name in zip((-width / 4, width / 4), rng.permutation(SHOPS), strict=False):
        paint = rng.choice(PALETTE)
        place.card((x, 0.12, -0.03), width / 2 - 0.5, 3.3, Material(paint, f"shop {name}"))
        if rng.random() < 0.4:
            awning = Material(paint, "stripes", (0.6, 1))
            place.quad((x - 1.9, 2.25, -1.1), (3.8, 0, 0), (0, 0.5, 1.1), awning, two_sided=True)
            place.card((x, 2.05, -1.1), 3.8, 0.2, awning)
    if rng.random() < 0.6:
        roof = Material(rng.choice(["#9a5643", "#5d6470"]), "paving", (2, 2))
        place.quad((-width / 2, height + 0.35, 0), (width, 0, 0), (0, 2.6, 2), roof, two_sided=True)
        gable = cv2.fillConvexPoly(
            np.zeros((64, 256), np.uint8), np.array([(0, 63), (57, 0), (198, 0), (255, 63)]), 255
        )
        for x in -width / 2, width / 2:
            wall = Material(colour, "bricks", (3, 3))
            place.quad((x, height + 0.35, 0), (0, 0, 9), (0, 2.6, 0), wall, gable)
    place.footprint(width, 9, 4.5)


def tree(place: Place, rng: Generator, leaves: tuple[str, ...], size: float) -> None:
    place.post((0, 0, 0), 0.8 * size, 0.04 * size, Material("#6d5642", grain=0.5), top=0.02 * size)
    colour, translucence = rng.choice(leaves), 0.22 * place.scene.light.ambient_power
    for kind, turn in enumerate((-18, 18)):
        foliage = Material(colour, f"crown {kind}", glow=translucence, shows=FOLIAGE)
        place.beside(0, 0, turn).card((0, 0.48 * size, 0), size, size, foliage, crown(kind)[1])
    place.footprint(0.12 * size, 0.12 * size)


def car(place: Place, rng: Generator) -> None:
    """A hatchback that drives towards +z."""
    paint = Material(rng.choice(_PAINTS), gloss=0.4)
    rear, front, glass = (
        replace(paint, texture=f"car {part}") for part in ("rear", "front", "glass")
    )
    panels = rear, glass, paint, glass, paint
    for ((z0, y0), (z1, y1)), material in zip(pairwise(_PROFILE[:-1]), panels, strict=True):
        place.quad((-0.85, y0, z0 - 2), (1.7, 0, 0), (0, y1 - y0, z1 - z0), material)
    place.quad((0.85, 0.22, 2.1), (-1.7, 0, 0), (0, 0.56, 0), front)
    outline = (np.array(_PROFILE) - (0, 1.45)) / (4.1, -1.23) * 255
    cutout = cv2.fillPoly(np.zeros((256, 256), np.uint8), [np.rint(outline).astype(np.int32)], 255)
    for x in -0.85, 0.85:
        side = replace(paint, texture="car side")
        place.quad((x, 0.22, -2), (0, 0, 4.1), (0, 1.23, 0), side, cutout)
        for z in -1.23, 1.3:
            place.ball((0.93 * x, 0.32, z), (0.15, 0.33, 0.33), Material("#26262a"))
            place.ball((1.06 * x, 0.32, z), (0.05, 0.19, 0.19), Material("#c4c8cc"))
    place.footprint(1.9, 4.2)
