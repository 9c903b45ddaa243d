"""Faults of the sensor, and of what reads it out."""

import numpy as np

from hazop_annotator.injection.scene import LEFT, RIGHT, Change, Dice, Scene


def noise(scene: Scene, percent: float, dice: Dice) -> Change:
    """New in each frame, camera and channel."""
    return Change.of_both(
        view + dice.frame.standard_normal(view.shape, np.float32) * (percent / 100)
        for view in scene.views
    )


def fixed_noise(scene: Scene, percent: float, dice: Dice) -> Change:
    """Each camera's own offsets per pixel and per column, the same in every frame."""

    def pattern() -> np.ndarray:
        pixels = dice.camera.standard_normal((scene.height, scene.width, 1), np.float32)
        columns = dice.camera.standard_normal((1, scene.width, 1), np.float32)
        return (0.8 * pixels + 0.6 * columns) * (percent / 100)

    return Change.of_both(view + pattern() for view in scene.views)


def banding(scene: Scene, percent: float, dice: Dice) -> Change:
    """The columns are read through eight amplifiers that do not match."""
    return Change.of_both(
        view + np.sin((scene.x + phase) * (np.pi / 4))[..., None] * (percent / 100)
        for view, phase in zip(scene.views, dice.camera.integers(8, size=2).tolist(), strict=True)
    )


def quantisation(scene: Scene, bits_lost: float, dice: Dice) -> Change:
    steps = round(2 ** (8 - bits_lost)) - 1
    return Change.of_both(np.rint(view * steps) / steps for view in scene.views)


def negative(scene: Scene, percent: float, dice: Dice) -> Change:
    return _in_rows(scene, percent, 1 - scene.views[RIGHT])


def swapped_channels(scene: Scene, percent: float, dice: Dice) -> Change:
    return _in_rows(scene, percent, scene.views[RIGHT][..., ::-1])


def identical(scene: Scene, percent: float, dice: Dice) -> Change:
    left, right = scene.views[LEFT], scene.views[RIGHT]
    return _in_rows(scene, percent, left if left.shape == right.shape else left[..., :1])


def _in_rows(scene: Scene, percent: float, faulty: np.ndarray) -> Change:
    """A fault that has no degrees grows by the rows of the right image that it takes."""
    rows = scene.y >= scene.height * (1 - percent / 100)
    right = np.where(rows[..., None], faulty, scene.views[RIGHT])
    return Change(None, right, None if rows.all() else np.broadcast_to(rows, scene.truth.shape))
