"""What effects share: light, blur and random shapes."""

import cv2
import numpy as np

from hazop_annotator.injection.scene import Scene

GAMMA = 2.2  # images are taken to be encoded for display


def gain(stops: float | np.ndarray) -> np.ndarray:
    """What that many stops more light multiply an encoded value by."""
    return np.exp2(np.asarray(stops, np.float32) / np.float32(GAMMA))


def mixed(view: np.ndarray, other: np.ndarray | float, share: np.ndarray) -> np.ndarray:
    """`share` has one value per pixel."""
    return view + (other - view) * share[..., None]


def colour(view: np.ndarray, red: float, green: float, blue: float) -> np.ndarray:
    """That colour, or its grey if the view is grey."""
    values = np.array([red, green, blue], np.float32)
    return values if view.shape[2] == 3 else values.mean(keepdims=True)


def soft(image: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian blur, whose time does not grow with its width."""
    height, width = image.shape[:2]
    step = max(1, int(sigma / 2))
    small = resized(image, width / step, height / step, cv2.INTER_AREA)
    blurred = cv2.GaussianBlur(small, (0, 0), sigma / step)
    return resized(blurred, width, height).reshape(image.shape)


def resized(
    image: np.ndarray, width: float, height: float, how: int = cv2.INTER_LINEAR
) -> np.ndarray:
    size = max(1, round(width)), max(1, round(height))
    return cv2.resize(image, size, interpolation=how).reshape(*size[::-1], *image.shape[2:])


def clouds(
    scene: Scene, rng: np.random.Generator, cell: float, octaves: int = 3, stretch: float = 1
) -> np.ndarray:
    """Smooth noise of sigma about 1, with blobs of `cell` times the image's size."""
    total = np.zeros((1, 1), np.float32)
    for octave in range(octaves):
        side = max(cell * scene.size / 2**octave, 1.5)
        rows, columns = int(scene.height / side) + 2, int(scene.width / side / stretch) + 2
        finer = rng.standard_normal((rows, columns), np.float32) * 0.5**octave
        total = resized(total, columns, rows, cv2.INTER_CUBIC) + finer
    return resized(total, scene.width, scene.height, cv2.INTER_CUBIC)


def highest(field: np.ndarray, share: float, edge: float) -> np.ndarray:
    """1 on the highest `share` of the field and 0 elsewhere, with a ramp `edge` wide between."""
    return ramp((field - float(np.quantile(field[::4, ::4], 1 - share))) / edge + 0.5)


def ramp(values: np.ndarray) -> np.ndarray:
    """A smooth step from 0 to 1."""
    values = values.clip(0, 1).astype(np.float32, copy=False)
    return values * values * (3 - 2 * values)


def spot_with_truth(scene: Scene, rng: np.random.Generator) -> tuple[int, int]:
    """A place well inside the ground truth, so that what is put there can be scored."""
    rows, columns = np.nonzero(np.isfinite(scene.truth))
    if not rows.size:
        return scene.width // 2, scene.height // 2
    across, down = rng.uniform(0.3, 0.7, 2)
    return int(np.quantile(columns[::7], across)), int(np.quantile(rows[::7], down))
