"""The light that leaves a surface point: texture, sun and shadow, ambient light, lamps, haze."""

import cv2
import numpy as np

from . import textures
from .raster import rasterise
from .shapes import Camera, Quad, Scene, Shape, hulls, linear, unit

_SHADOW_MAP = 640
_FLOOR_MAP = 384
_SUN_DISTANCE = 8  # in units of the scene's reach


class Shader:
    """Shades flat lists of points, as (3, n) arrays, for any camera."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.hulls = hulls(scene.shapes)
        rows = [_describe(shape) for shape in scene.shapes]
        self._table = np.array([rows[0], *rows], np.float32).T.copy()  # column 0 is the sky's
        self._sun = unit(scene.light.sun).astype(np.float32)
        self._floor = _floor_map(scene)
        if scene.light.sun_power:
            self._cast_shadows()

    def shade(
        self, camera: Camera, numbers: np.ndarray, x: np.ndarray, y: np.ndarray, depth: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The light along the rays (x, y, 1), and the part of it that is a highlight."""
        light = self.scene.light
        surface = self._table.take(numbers, axis=1)
        axes = camera.axes.astype(np.float32)
        ray = axes[0, :, None] * x + axes[1, :, None] * y + axes[2, :, None]
        point = ray * depth + camera.position.astype(np.float32)[:, None]
        normal = surface[0:3] + surface[3:6] * point
        normal /= np.sqrt(_dot(normal, normal)) + 1e-9
        slant = _dot(normal, ray)
        normal *= -np.sign(slant)
        slant = np.maximum(np.abs(slant), 1e-3)
        tilt = axes @ normal / slant
        albedo = self._albedo(surface, point, ray, tilt, axes, depth / camera.focal)

        upward = 0.5 + 0.5 * normal[1]
        ambient = _column(light.ambient) * upward + _column(light.bounce) * (1 - upward)
        fill = 1 + 0.22 * (self._sun @ normal)
        received = ambient * (light.ambient_power * fill * self._openness(point, normal))
        for lamp in self.scene.lamps:
            towards = np.array(lamp.position, np.float32)[:, None] - point
            square = _dot(towards, towards) + 0.15
            cosine = np.maximum(_dot(towards, normal) / np.sqrt(square), 0.05)
            received += _column(lamp.colour) * (lamp.power * cosine / square)
        gloss, glow = surface[21:23]
        highlight = np.zeros_like(depth)
        if light.sun_power:
            cosine = self._sun @ normal
            lit = self._sunlit(point, normal) * (cosine > 0) * np.float32(light.sun_power)
            received += _column(light.sunlight) * (lit * cosine)
            mirrored = (self._sun @ ray + 2 * slant * cosine) / np.sqrt(_dot(ray, ray))
            highlight = lit * gloss * np.exp(np.maximum(70 * (mirrored - 1), -30))
        colour = albedo * (received + glow) + _column(light.sunlight) * highlight
        haze = 1 - light.transmission(depth)
        return colour + (_column(light.horizon) - colour) * haze, highlight

    def _albedo(
        self,
        surface: np.ndarray,
        point: np.ndarray,
        ray: np.ndarray,
        tilt: np.ndarray,
        axes: np.ndarray,
        pixel: np.ndarray,
    ) -> np.ndarray:
        """The surface colour, filtered over the patch that one pixel covers."""
        places, blurs = [], []
        for mapping in surface[6:10], surface[10:14]:
            places.append(_dot(mapping[:3], point) + mapping[3])
            change = np.abs(axes[:2] @ mapping[:3] + _dot(mapping[:3], ray) * tilt[:2])
            blurs.append(np.maximum(change[0], 0.7 * change[1]) * pixel)
        texel = textures.sample(surface[17], *places, *blurs)
        density = np.float32(600 / self.scene.reach)
        marks = textures.grain(places[0] * surface[18] * density, places[1] * surface[19] * density)
        fade = 1 + 0.25 * density * np.maximum(blurs[0] * surface[18], blurs[1] * surface[19])
        tint = 1 + (surface[14:17] - 1) * texel[3]
        return texel[:3] * texel[:3] * tint * (1 + marks * surface[20] / fade)

    def _cast_shadows(self) -> None:
        """Make a variance shadow map, whose blur gives soft shadows for one look-up."""
        scene = self.scene
        self._sun_camera = Camera.looking(
            scene.middle + self._sun * _SUN_DISTANCE * scene.reach,
            scene.middle,
            _SHADOW_MAP * _SUN_DISTANCE / 2,
            (_SHADOW_MAP, _SHADOW_MAP),
        )
        nearness = rasterise(scene.shapes, self.hulls, self._sun_camera)[1][0]
        depth = 1 / np.maximum(nearness * scene.reach, 1 / (2 * _SUN_DISTANCE)) - _SUN_DISTANCE
        self._moments = [cv2.GaussianBlur(moment, (3, 3), 0) for moment in (depth, depth * depth)]

    def _sunlit(self, point: np.ndarray, normal: np.ndarray) -> np.ndarray:
        camera, reach = self._sun_camera, self.scene.reach
        lifted = point + normal * (3 * reach / _SHADOW_MAP)
        local = camera.axes.astype(np.float32) @ (lifted - camera.position.astype("f4")[:, None])
        x, y = local[:2] * (camera.focal / np.maximum(local[2], 1)) + camera.centre[0]
        mean, square = (_look_up(moment, x, y, 100.0) for moment in self._moments)
        behind = np.maximum(local[2] / reach - _SUN_DISTANCE - mean, 0)
        variance = np.maximum(square - mean * mean, 2e-6)
        return np.clip(variance / (variance + behind * behind) * 1.35 - 0.35, 0, 1)

    def _openness(self, point: np.ndarray, normal: np.ndarray) -> np.ndarray:
        """The share of ambient light that nearby things leave: less in corners and under cars."""
        scene = self.scene
        scale = _FLOOR_MAP / 2 / scene.reach
        x = (point[0] - float(scene.middle[0])) * scale + _FLOOR_MAP / 2
        z = (point[2] - float(scene.middle[2])) * scale + _FLOOR_MAP / 2
        height = np.abs(point[1]) * (4 / scene.reach**0.5) * (1 + np.abs(normal[1]))
        return 1 - 0.8 * _look_up(self._floor, x, z, 0.0) / (1 + height * height)


def _describe(shape: Shape) -> list[float]:
    """A shape's column of the shader's table.

    0-5: the normal is [0:3] + [3:6] * point. 6-13: the two texture coordinates as affine
    functions of the point. 14-16: colour. 17: texture. 18-19: tile size. 20-22: grain, gloss, glow.
    """
    material = shape.material
    if isinstance(shape, Quad):
        origin, across, up = np.array([shape.origin, shape.across, shape.up], float)
        (a, b, c), (d, e, f) = across.tolist(), up.tolist()
        normal = [b * f - c * e, c * d - a * f, a * e - b * d, 0, 0, 0]
    else:
        origin, size = np.array(shape.low, float), np.subtract(shape.high, shape.low)
        across, up = size * (1, 0, 0.5), size * (0, 1, 0.3)
        normal = [*(-np.multiply(shape.weights, shape.centre)), *shape.weights]
    lengths = (across @ across) ** 0.5, (up @ up) ** 0.5
    tile = material.tile or lengths
    u, v = across / (lengths[0] * tile[0]), up / (lengths[1] * tile[1])
    return [
        *normal,
        *u,
        -u @ origin,
        *v,
        -v @ origin,
        *linear(material.colour),
        textures.NUMBERS[material.texture],
        *tile,
        material.grain,
        material.gloss,
        material.glow,
    ]


def _floor_map(scene: Scene) -> np.ndarray:
    covered = np.zeros((_FLOOR_MAP, _FLOOR_MAP), np.float32)
    for outline in scene.footprints:
        offsets = (outline - (scene.middle[0], scene.middle[2])) / scene.reach
        cv2.fillConvexPoly(covered, np.rint((offsets + 1) * _FLOOR_MAP / 2).astype(np.int32), 1.0)
    return cv2.GaussianBlur(covered, (0, 0), 10 / scene.reach**0.5)


def _look_up(image: np.ndarray, x: np.ndarray, y: np.ndarray, outside: float) -> np.ndarray:
    return cv2.remap(image, x[None], y[None], cv2.INTER_LINEAR, borderValue=outside)[0]


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)


def _column(colour: str) -> np.ndarray:
    return linear(colour)[:, None]
