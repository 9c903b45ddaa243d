"""Boxes, balls and posts, placed relative to the thing that they are part of."""

from dataclasses import dataclass

import numpy as np

from .shapes import Material, Point, Quad, Quadric, Scene


@dataclass
class Place:
    """A spot on the ground and a heading. A thing built here has its front towards -z."""

    scene: Scene
    x: float = 0.0
    z: float = 0.0
    turn: float = 0.0  # degrees; at 90 the front faces -x
    y: float = 0.0

    def __post_init__(self) -> None:
        cosine, sine = np.cos(np.radians(self.turn)), np.sin(np.radians(self.turn))
        self._axes = np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]])

    def point(self, local: Point) -> np.ndarray:
        return np.dot(local, self._axes) + np.array([self.x, self.y, self.z])

    def beside(self, x: float, z: float, turn: float = 0.0, y: float = 0.0) -> "Place":
        world = self.point((x, y, z))
        return Place(self.scene, world[0], world[2], self.turn + turn, world[1])

    def quad(
        self,
        origin: Point,
        across: Point,
        up: Point,
        material: Material,
        cutout: np.ndarray | None = None,
        two_sided: bool = False,
    ) -> Quad:
        across, up = np.dot(across, self._axes), np.dot(up, self._axes)
        two_sided = two_sided or cutout is not None
        quad = Quad(self.point(origin), across, up, material, cutout, two_sided)
        self.scene.shapes.append(quad)
        return quad

    def card(
        self,
        foot: Point,
        width: float,
        height: float,
        material: Material,
        cutout: np.ndarray | None = None,
    ) -> Quad:
        """An upright rectangle, from the middle of its lower edge."""
        x, y, z = foot
        return self.quad((x - width / 2, y, z), (width, 0, 0), (0, height, 0), material, cutout)

    def patch(self, middle: Point, width: float, depth: float, material: Material) -> Quad:
        """A level rectangle."""
        x, y, z = middle
        return self.quad((x - width / 2, y, z - depth / 2), (width, 0, 0), (0, 0, depth), material)

    def box(
        self, foot: Point, size: Point, material: Material, front: Material | None = None
    ) -> None:
        """A box, from the middle of its underside."""
        width, height, depth = size
        x, y, z = foot[0] - width / 2, foot[1], foot[2] - depth / 2
        up = 0, height, 0
        self.quad((x, y, z), (width, 0, 0), up, front or material)
        self.quad((x + width, y, z), (0, 0, depth), up, material)
        self.quad((x + width, y, z + depth), (-width, 0, 0), up, material)
        self.quad((x, y, z + depth), (0, 0, -depth), up, material)
        self.quad((x, y + height, z), (width, 0, 0), (0, 0, depth), material)
        if y + self.y > 1:
            self.quad((x, y, z + depth), (width, 0, 0), (0, 0, -depth), material)

    def ball(self, centre: Point, radii: Point, material: Material) -> None:
        """An ellipsoid. Its axes stay the world's, so it turns in quarters only."""
        middle = self.point(centre)
        size = np.array(radii[::-1] if round(self.turn / 90) % 2 else radii)
        shape = Quadric(middle, 1 / size**2, 1, middle - size, middle + size, material)
        self.scene.shapes.append(shape)

    def post(
        self,
        foot: Point,
        height: float,
        radius: float,
        material: Material,
        top: float | None = None,
    ) -> None:
        """An upright cylinder or, with another radius at the top, a cone. Its ends are open."""
        base = self.point(foot)
        widest = max(radius, top or 0)
        low, high = np.add(base, [(-widest, 0, -widest), (widest, height, widest)])
        if top is None:
            shape = Quadric(base, (1, 0, 1), radius**2, low, high, material)
        else:
            slope = (top - radius) / height
            apex = np.subtract(base, (0, radius / slope, 0))
            shape = Quadric(apex, (1, -(slope**2), 1), 0, low, high, material)
        self.scene.shapes.append(shape)

    def footprint(self, width: float, depth: float, z: float = 0.0) -> None:
        corners = np.array([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)])
        outline = self.point(corners * (width / 2, 0, depth / 2) + (0, 0, z))
        self.scene.footprints.append(outline[:, ::2])
