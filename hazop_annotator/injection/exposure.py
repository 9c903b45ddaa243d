"""Too much or too little light, of the wrong colour, or through the wrong curve."""

import numpy as np

from hazop_annotator.injection.paint import colour, gain
from hazop_annotator.injection.scene import RIGHT, Change, Dice, Scene

_BLACK_LEVEL, _READ_NOISE = 4 / 255, 2 / 255


def overexposure(scene: Scene, stops: float, dice: Dice) -> Change:
    return Change.of_both(view * gain(stops) for view in scene.views)


def underexposure(scene: Scene, stops: float, dice: Dice) -> Change:
    return overexposure(scene, -stops, dice)


def darkness(scene: Scene, stops: float, dice: Dice) -> Change:
    """As the scene fades, the sensor's own noise is all that is left."""
    return Change.of_both(
        view * gain(-stops)
        + (dice.frame.standard_normal(view.shape, np.float32) * _READ_NOISE + _BLACK_LEVEL)
        * (1 - gain(-stops))
        for view in scene.views
    )


def unequal(scene: Scene, stops: float, dice: Dice) -> Change:
    """Darker and not brighter, so that nothing clips."""
    return Change(right=scene.views[RIGHT] * gain(-stops))


def white_balance(scene: Scene, stops: float, dice: Dice) -> Change:
    return Change(right=scene.views[RIGHT] * gain(np.array([0.25, -0.25, -0.75]) * stops))


def one_colour(scene: Scene, percent: float, dice: Dice) -> Change:
    """Under sodium light a surface shows only how much orange it reflects."""

    def lit(view: np.ndarray) -> np.ndarray:
        reflected = 0.6 * view[..., :1] + 0.4 * view[..., 1:2]
        return view + (reflected * colour(view, 1, 0.62, 0.08) - view) * (percent / 100)

    return Change.of_both(map(lit, scene.views))


def gamma(scene: Scene, added: float, dice: Dice) -> Change:
    return Change(right=scene.views[RIGHT] ** np.float32(1 / (1 + added)))
