"""From a scene to a rectified pair, its ground truth and the outlines of its hazards."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from . import textures
from .raster import SKY, rasterise, rays
from .shading import Shader
from .shapes import Camera, Quad, Scene, linear, unit

_OFFSETS = (0.0, -0.5)  # pixel centres, and the corners that smooth an edge
_BATCH = 8192  # rays shaded at once: few enough to stay in the processor's cache
_GLARE = 1.5  # a highlight this strong is clipped to white


@dataclass(frozen=True, eq=False)
class Pair:
    left: np.ndarray  # uint8 RGB
    right: np.ndarray
    disparity: np.ndarray  # float32, exact at the left image's pixel centres; NaN in the sky
    visible: np.ndarray  # where the right camera sees the left pixel's surface point too
    glare: np.ndarray  # where a highlight hides the surface in the left image
    surfaces: dict[int, np.ndarray]  # by HID, where the left image shows a material marked with it


@dataclass(frozen=True, eq=False)
class _View:
    colour: np.ndarray  # linear light, (height, width, 3)
    numbers: np.ndarray
    nearness: np.ndarray
    highlight: np.ndarray


def render(scene: Scene, seed: int = 0) -> Pair:
    """Photograph a scene with both cameras. The seed decides the clouds and the sensor noise."""
    rng = np.random.default_rng(seed)
    shader, camera = Shader(scene), scene.camera
    cloud_shift = float(rng.uniform(0, 256))
    second = replace(camera, position=camera.position + camera.axes[0] * scene.baseline)
    sky = _sky(scene, camera, cloud_shift)
    left, right = (_view(shader, eye, sky) for eye in (camera, second))
    if scene.mirror:
        for eye, view in (camera, left), (second, right):
            _add_reflection(shader, scene.mirror, eye, view, cloud_shift)

    scale = np.float32(camera.focal * scene.baseline)
    disparity = np.where(left.numbers == SKY, np.float32("nan"), left.nearness * scale)
    columns, rows = np.meshgrid(*(np.arange(n, dtype="f4") for n in (camera.width, camera.height)))
    columns -= left.nearness * scale
    there = cv2.remap(right.nearness * scale, columns, rows, cv2.INTER_NEAREST)
    shows = np.array([None, *(shape.material.shows for shape in scene.shapes)])  # the sky first
    return Pair(
        _develop(left.colour, scene, rng),
        _develop(right.colour, scene, rng),
        disparity,
        (columns >= 0) & (np.abs(there - disparity) < 0.5),
        left.highlight > _GLARE,
        {hid: (shows == hid)[left.numbers] for hid in sorted(set(shows) - {None})},
    )


def _view(
    shader: Shader,
    camera: Camera,
    sky: np.ndarray,
    hulls: np.ndarray | None = None,
    wanted: np.ndarray | None = None,
) -> _View:
    """Shade every pixel's centre, and its corners too where an edge crosses it."""
    numbers, nearness = rasterise(
        shader.scene.shapes, shader.hulls if hulls is None else hulls, camera, _OFFSETS
    )
    centres, corners = numbers[0, :-1, :-1], numbers[1]
    square = np.ones((2, 2), np.uint8)
    edge = cv2.dilate(corners, square)[1:, 1:] != centres
    edge |= cv2.erode(corners, square)[1:, 1:] != centres
    needed = np.zeros(numbers.shape, bool)
    needed[0, :-1, :-1] = True if wanted is None else wanted
    needed[1, :-1, :-1] = edge & needed[0, :-1, :-1]
    needed[1] = cv2.dilate(needed[1].view(np.uint8), square)
    needed &= numbers != SKY

    light = np.empty((3, *numbers.shape), np.float32)
    light[:] = sky[:, None]
    highlight = np.zeros(numbers.shape, np.float32)
    grids = [np.meshgrid(*rays(camera, offset), copy=False) for offset in _OFFSETS]
    x, y = (np.stack(slopes)[needed] for slopes in zip(*grids, strict=True))
    seen, depth = numbers[needed].astype(np.intp), 1 / nearness[needed]
    shaded = np.empty((4, len(seen)), np.float32)
    for start in range(0, len(seen), _BATCH):
        part = slice(start, start + _BATCH)
        shaded[:3, part], shaded[3, part] = shader.shade(
            camera, seen[part], x[part], y[part], depth[part]
        )
    for plane, values in zip((*light, highlight), shaded, strict=True):
        plane[needed] = values

    for plane in light:
        around = cv2.blur(plane[1], (2, 2))[1:, 1:]
        centre = plane[0, :-1, :-1]
        np.copyto(centre, 0.4 * centre + 0.6 * around, where=edge)
    colour = cv2.merge([plane[0, :-1, :-1] for plane in light])
    return _View(colour, centres, nearness[0, :-1, :-1], highlight[0, :-1, :-1])


def _add_reflection(
    shader: Shader, mirror: Quad, camera: Camera, view: _View, cloud_shift: float
) -> None:
    """Blend in what a camera behind the mirror sees. The ground truth stays the mirror's own."""
    normal = unit(np.cross(mirror.up, mirror.across))
    heights = (shader.hulls - mirror.origin) @ normal
    in_plane = np.abs(heights).max(axis=1) < 0.02
    wanted = np.append(False, in_plane)[view.numbers]
    behind = replace(
        camera,
        position=camera.position - 2 * normal * ((camera.position - mirror.origin) @ normal),
        axes=camera.axes - 2 * np.outer(camera.axes @ normal, normal),
    )
    hulls = shader.hulls.copy()
    hulls[heights.max(axis=1) < 0.02] = behind.position - behind.axes[2]  # out of its sight
    reflection = _view(shader, behind, _sky(shader.scene, behind, cloud_shift), hulls, wanted)
    share = cv2.GaussianBlur(wanted.astype(np.float32), (3, 3), 0.5) * wanted
    share *= shader.scene.reflectance
    view.colour[:] = cv2.blendLinear(reflection.colour, view.colour, share, 1 - share)


def _sky(scene: Scene, camera: Camera, cloud_shift: float) -> np.ndarray:
    """The sky as (3, height + 1, width + 1); it is smooth, so half the resolution will do."""
    light = scene.light
    columns, rows = rays(camera)
    axes = camera.axes.astype(np.float32)[..., None, None]
    ray = axes[0] * columns[::2] + axes[1] * rows[::2, None] + axes[2]
    ray /= np.sqrt((ray * ray).sum(axis=0))
    height = np.maximum(ray[1], 0)
    horizon, zenith, sunlight = (
        linear(colour)[:, None, None] for colour in (light.horizon, light.zenith, light.sunlight)
    )
    sky = horizon + (zenith - horizon) * (1 - np.exp(-5 * height))
    spread = 38 / (height + 0.12)
    density = textures.clouds(ray[0] * spread + cloud_shift, ray[2] * spread)
    cover = np.clip(0.7 * density + 2 * light.clouds - 1.1, 0, 1) * np.minimum(9 * height, 1)
    sky += ((0.6 * horizon + 0.6 * sunlight) * (1.1 - 0.3 * cover) - sky) * cover
    away = 1.0003 - np.tensordot(unit(light.sun).astype(np.float32), ray, 1)
    sky += sunlight * (light.sun_power * 0.0015 / away)
    size = camera.width + 1, camera.height + 1
    return np.array([cv2.resize(plane, size) for plane in sky])


def _develop(colour: np.ndarray, scene: Scene, rng: np.random.Generator) -> np.ndarray:
    """What a camera makes of the light: bloom, a film-like response and noise."""
    height, width = colour.shape[:2]
    colour = np.maximum(colour * np.float32(scene.light.exposure), 0)
    small = cv2.resize(colour, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    bloom = cv2.GaussianBlur(np.clip(small - 1.1, 0, 6), (0, 0), 1.6)
    colour += cv2.resize(0.4 * bloom, (width, height))
    image = 272 * np.sqrt(colour / np.sqrt(np.float32(0.8) + colour * colour))
    noise = rng.standard_normal((height, width), np.float32) * np.float32(scene.light.noise)
    return cv2.convertScaleAbs(image + cv2.merge([noise] * 3))
