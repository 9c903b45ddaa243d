"""The demo's two datasets, scene by scene, and random scenes of the same kinds."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from .hazards import BLACK_OBJECT, MIRROR, NO_TEXTURE, REPEATING_TEXTURE
from .render.pair import Pair, render
from .render.shapes import Light, Material, Scene
from .render.solids import Place
from .rooms import BACK, DAY, USES, room
from .streets import ASPHALT, DAYLIGHTS, EVENING, KERB, MORNING, NOON, OVERCAST, street

_PARK_LEFT, _PARK_RIGHT = ("park", "houses"), ("houses", "park")


def _fog(rng: Generator) -> Scene:
    grey = "#bcc3ca"
    light = replace(OVERCAST, sun_power=0, zenith=grey, horizon=grey, clouds=-1)
    return street(rng, replace(light, fog_bank=0.0006, noise=1.4), heading=10, parked_from=3.5)


def _night(rng: Generator) -> Scene:
    light = Light(NOON.sun, "#101624", 0, "#141d3c", "#30304a", "#232a44", "#1c1a20", noise=3.0)
    return street(rng, replace(light, exposure=0.2), lamps_on=True)


def _low_sun(rng: Generator) -> Scene:
    light = replace(EVENING, sun=(0.03, 0.24, 1), sun_power=2.4, clouds=0.35)
    return street(rng, light, ("park", "park"), road=replace(ASPHALT, gloss=5))


def _wet_road(rng: Generator) -> Scene:
    wet = replace(ASPHALT, colour="#6c6c72", shows=MIRROR)
    scene = street(rng, replace(EVENING, clouds=0.65), road=wet)
    scene.mirror, scene.reflectance = Place(scene).patch((0, -0.005, 0), 1, 1, wet), 0.45
    return scene


def _warehouse(rng: Generator) -> Scene:
    scene = street(rng, MORNING, ("houses", "bare"), heading=14)
    wall = Material("#ded5c2", grain=0, shows=NO_TEXTURE)
    hall = Place(scene, 15.6, 22)
    hall.box((0, 0, 0), (18, 6.4, 20), wall)
    hall.box((0, 0, 0), (18.1, 0.7, 20.1), Material("#b4705a", "bricks", (2, 2)))
    hall.box((0, 6.4, 0), (18.6, 0.4, 20.6), Material("#56707f"))
    door = hall.beside(-9.06, 2, 90)
    door.card((0, 0.1, 0), 5, 3.6, Material("#56707f", "planks", (10, 5)))
    hall.footprint(18, 20)
    return scene


def _fence(rng: Generator) -> Scene:
    scene = street(rng, NOON, _PARK_RIGHT, heading=3, parked_from=14)
    boards = Material("#5fa39a", "slats", (0.16, 1), grain=0, shows=REPEATING_TEXTURE)
    works = Place(scene, KERB / 2 + 2, 7.5, 3)
    works.card((0, 0.05, 0), 9.2, 2.5, boards)
    works.footprint(9.2, 0.3)
    for x in -3.9, -2.3, -0.7:
        works.box((x, 0, -0.9), (0.4, 0.04, 0.4), Material("#2e2e30"))
        works.post((x, 0, -0.9), 0.7, 0.16, Material("#f26a21"), top=0.025)
        works.post((x, 0.36, -0.9), 0.14, 0.094, Material("#f4f2ec"), top=0.067)
    return scene


def _bare_wall(rng: Generator) -> Scene:
    return room(rng, "lounge", wall=Material("#c9d6d0", grain=0, shows=NO_TEXTURE))


def _wallpaper(rng: Generator) -> Scene:
    paper = Material("#6f9497", "stripes", (0.11, 1), grain=0, shows=REPEATING_TEXTURE)
    return room(rng, "bedroom", wall=paper)


def _mirror(rng: Generator) -> Scene:
    scene = room(rng, "dining", wall=Material("#c98d72", "bricks", (1.9, 1.7)))
    glass = Material("#cfdad8", grain=0, shows=MIRROR)
    wall = Place(scene, 0.3 * np.sign(scene.light.sun[0]), BACK - 0.001, y=0.35)
    wall.box((0, 0, 0), (2.5, 2.1, 0.04), Material("#a8843e"))
    scene.mirror, scene.reflectance = wall.card((0, 0.06, -0.05), 2.38, 1.98, glass), 0.93
    return scene


def _unlit(rng: Generator) -> Scene:
    light = replace(DAY, sunlight="#8fa6e0", sun_power=0.5, zenith="#1c2850", horizon="#39436b")
    dim = replace(light, ambient="#8590b8", ambient_power=0.2, exposure=0.16, noise=3.0)
    return room(rng, "library", dim)


def _overexposed(rng: Generator) -> Scene:
    wall = Material("#e4dccf", "plaster", (2.3, 2.3))
    return room(rng, "library", replace(DAY, exposure=4.0), wall)


def _television(rng: Generator) -> Scene:
    scene = room(rng, "library", wall=Material("#ece4d6", "bricks", (1.9, 1.7)))
    screen = Material("#08080a", grain=0, shows=BLACK_OBJECT)
    Place(scene, 0, BACK - 0.08).box((0, 1.1, 0), (1.75, 1.0, 0.05), screen)
    return scene


DATASETS: dict[str, dict[str, Callable[[Generator], Scene]]] = {
    "Streets": {
        "Avenue": partial(street, light=MORNING, sides=_PARK_RIGHT, heading=-6),
        "Bakery": partial(street, light=EVENING, heading=-15),
        "Boulevard": partial(street, light=NOON, sides=_PARK_LEFT, heading=8),
        "Corner": partial(street, light=MORNING, heading=20),
        "Fence": _fence,
        "Fog": _fog,
        "HighStreet": partial(street, light=NOON),
        "LowSun": _low_sun,
        "Market": partial(street, light=OVERCAST, heading=12),
        "Night": _night,
        "OldTown": partial(street, light=EVENING, heading=4),
        "Parkway": partial(street, light=MORNING, sides=("park", "park"), heading=-4),
        "Terrace": partial(street, light=NOON, sides=_PARK_RIGHT, heading=-22),
        "Warehouse": _warehouse,
        "WetRoad": _wet_road,
    },
    "Rooms": {
        "BareWall": _bare_wall,
        "Bedroom": partial(room, use="bedroom"),
        "Breakfast": partial(room, use="dining"),
        "Dining": partial(room, use="dining"),
        "GuestRoom": partial(room, use="bedroom"),
        "Library": partial(room, use="library"),
        "Loft": partial(room, use="lounge"),
        "Lounge": partial(room, use="lounge"),
        "Mirror": _mirror,
        "Overexposed": _overexposed,
        "Parlour": partial(room, use="lounge"),
        "Reading": partial(room, use="library"),
        "Television": _television,
        "Unlit": _unlit,
        "Wallpaper": _wallpaper,
    },
}


def compose(dataset: str, frame: str) -> Scene:
    return DATASETS[dataset][frame](np.random.default_rng(seed_of(frame)))


def seed_of(frame: str) -> int:
    return zlib.crc32(frame.encode())


def random_pair(seed: int) -> Pair:
    """A 640x360 street (even seeds) or room (odd seeds) that is in neither dataset.

    Disparities stay below 96.
    """
    rng = np.random.default_rng([1, seed])
    if seed % 2:
        scene = room(rng, rng.choice(USES))
    else:
        left, right = rng.choice(["houses", "houses", "park"], 2)
        light = DAYLIGHTS[rng.integers(len(DAYLIGHTS))]
        scene = street(rng, light, (left, right), rng.uniform(-25, 25))
    scene.baseline *= rng.uniform(0.5, 1.2)
    return render(scene, seed)
