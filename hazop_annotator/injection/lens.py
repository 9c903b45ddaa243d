"""What a lens does to the light, in each camera on its own."""

import cv2
import numpy as np

from hazop_annotator.injection.paint import colour, gain, mixed, ramp, soft
from hazop_annotator.injection.scene import LEFT, VIEWS, Change, Dice, Scene

_GHOSTS = 7
_BLADES = 6


def vignetting(scene: Scene, stops: float, dice: Dice) -> Change:
    light = gain(-stops * np.square(scene.radius))[..., None]
    return Change.of_both(view * light for view in scene.views)


def hood(scene: Scene, percent: float, dice: Dice) -> Change:
    """Too near to be sharp, and not quite centred on either lens."""

    def blocked() -> np.ndarray:
        x, y = dice.frame.uniform(0.48, 0.52, 2).tolist()
        reach = np.hypot(scene.x / scene.width - x, scene.y / scene.height - y) * 2**0.5
        return ramp((reach - (1 - percent / 100)) / 0.06 + 0.5)

    covers = [blocked() for _ in VIEWS]
    left, right = (mixed(scene.views[view], 0.02, covers[view]) for view in VIEWS)
    return Change(left, right, covers[LEFT] > 0.5)


def chromatic_aberration(scene: Scene, pixels: float, dice: Dice) -> Change:
    """Red is magnified and blue reduced. Green stays, and the truth with it."""
    growth = pixels / float(np.hypot(scene.width, scene.height) / 2)
    x, y = (scene.x - scene.width / 2) * growth, (scene.y - scene.height / 2) * growth

    def fringed(view: np.ndarray) -> np.ndarray:
        red, green, blue = cv2.split(view)
        red = scene.sampled(red, scene.x - x, scene.y - y)
        return cv2.merge([red, green, scene.sampled(blue, scene.x + x, scene.y + y)])

    return Change.of_both(map(fringed, scene.views))


def veiling_flare(scene: Scene, percent: float, dice: Dice) -> Change:
    """A lamp above the view, whose light each lens scatters in its own way."""
    lamp = dice.frame.uniform(0.35, 0.65)

    def veil(offset: float, reach: float) -> np.ndarray:
        across = np.exp(-np.square((scene.x / scene.width - lamp - offset) / reach))
        down = np.exp(-np.square((scene.y / scene.height - 0.3) / (2.2 * reach)))
        return across * down * (percent / 100)

    veils = [veil(-0.07, 0.4), veil(0.1, 0.3)]
    left, right = (
        mixed(view, colour(view, 1, 0.96, 0.88), each)
        for view, each in zip(scene.views, veils, strict=True)
    )
    return Change(left, right, veils[LEFT] > percent / 200)


def aperture_ghosts(scene: Scene, percent: float, dice: Dice) -> Change:
    """Tinted hexagons on the line from a lamp through the centre."""
    lamp = np.array([dice.frame.choice((-0.4, 0.4)) * scene.width, -0.35 * scene.height])
    sizes = dice.frame.uniform(0.04, 0.13, _GHOSTS) * scene.size
    tints = dice.frame.uniform(0.35, 1, (_GHOSTS, 3))
    turns = np.arange(_BLADES) * 2 * np.pi / _BLADES + dice.frame.uniform(0, 1)
    aperture = np.stack([np.cos(turns), np.sin(turns)], axis=1)

    def ghosts(view: np.ndarray) -> np.ndarray:
        places = np.linspace(0.8, -1, _GHOSTS) + dice.frame.normal(0, 0.06, _GHOSTS)
        light = np.zeros_like(view)
        for place, size, tint in zip(places, sizes, tints, strict=True):
            corners = np.array([scene.width, scene.height]) / 2 + lamp * place + aperture * size
            cv2.fillConvexPoly(light, corners.astype(np.int32), colour(view, *tint).tolist())
        return soft(light, 1 + scene.size / 400)

    lights = [ghosts(view) for view in scene.views]
    left, right = (scene.views[view] + lights[view] * (percent / 100) for view in VIEWS)
    return Change(left, right, lights[LEFT][..., 0] > 0.15)


def ghost_copies(scene: Scene, percent: float, dice: Dice) -> Change:
    """Two fainter copies, displaced differently in each lens."""

    def with_copies(view: np.ndarray) -> np.ndarray:
        x, y = (dice.frame.uniform((0.03, -0.03), (0.07, 0.03)) * scene.size).tolist()
        first, second = (scene.sampled(view, scene.x - x * n, scene.y - y * n) for n in (1, 2))
        return view + (0.7 * first + 0.3 * second - view) * (percent / 100)

    return Change.of_both(map(with_copies, scene.views))
