"""Procedural textures. Each is RGB and a weight that says where the material's colour applies."""

from collections.abc import Callable
from functools import cache, partial

import cv2
import numpy as np
from numpy.random import Generator

SIZE = 256
PALETTE = ("#b5483a", "#d9a441", "#2f6f73", "#e8dcc2", "#35496b", "#7d9a62", "#c97b52", "#5b3f52")


def noise(rng: Generator, smoothness: float, stretch: float = 1.0) -> np.ndarray:
    """A seamless random field of unit variance, stretched along the rows."""
    frequency = np.hypot(np.fft.fftfreq(SIZE)[:, None], np.fft.rfftfreq(SIZE) * stretch)
    spectrum = np.fft.rfft2(rng.standard_normal((SIZE, SIZE))) / (frequency + 0.008) ** smoothness
    spectrum[0, 0] = 0
    field = np.fft.irfft2(spectrum)
    return (field / field.std()).astype(np.float32)


def _grey(shade: np.ndarray) -> np.ndarray:
    value = np.clip(shade * 235, 0, 255).astype(np.uint8)
    return cv2.merge([value, value, value, np.full_like(value, 255)])


def _ink(colour: str, shade: float = 1.0) -> tuple[float, ...]:
    return *(channel * shade for channel in bytes.fromhex(colour[1:])), 0


def _fill(image: np.ndarray, box: tuple[int, int, int, int], ink: tuple[float, ...]) -> None:
    cv2.rectangle(image, box[:2], box[2:], ink, cv2.FILLED)


def _rough(rng: Generator, amount: float, smoothness: float, stretch: float = 1.0) -> np.ndarray:
    return _grey(1 + amount * noise(rng, smoothness, stretch))


def _courses(
    rng: Generator, rows: int, columns: int, joint: float, variety: float, stretch: float = 1.0
) -> np.ndarray:
    """Bricks, slabs or planks: staggered blocks, each of its own shade."""
    y, x = np.mgrid[:SIZE, :SIZE]
    row = y * rows // SIZE
    x = (x + (row % 2 * SIZE / columns / 2 + rng.integers(0, int(12 * stretch), rows)[row])) % SIZE
    shade = rng.normal(0.95, variety, (rows, columns))[row, (x * columns // SIZE).astype(int)]
    shade[(y * rows % SIZE < rows) | (x * columns % SIZE < columns)] = joint
    return _grey(shade + 0.04 * noise(rng, 0.7, stretch))


def _window(image: np.ndarray, rng: Generator, box: tuple[int, int, int, int], panes: int) -> None:
    left, top, right, bottom = box
    _fill(image, (left - 5, top - 5, right + 5, bottom + 5), _ink("#ece6da"))
    fade = np.linspace(0, 1, bottom - top)[:, None, None]
    glass = np.array(_ink("#86a5c2")) * (1 - fade) + np.array(_ink("#27323f")) * fade
    ripple = 1 + 0.13 * noise(rng, 1.8)[top:bottom, left:right, None]
    image[top:bottom, left:right] = np.clip(glass * ripple, 0, 255)
    _fill(image, (left, top, right, top + 5), _ink("#2b323b"))
    for x in np.linspace(left, right, panes + 1)[1:-1].astype(int).tolist():
        _fill(image, (x - 1, top, x + 1, bottom), _ink("#ece6da"))
    bar = top + (bottom - top) // 3
    _fill(image, (left, bar, right, bar + 2), _ink("#ece6da"))


def _storey(rng: Generator, style: str) -> np.ndarray:
    """One bay of one floor of a house."""
    image = _courses(rng, 32, 12, 1.1, 0.07) if style == "brick" else _rough(rng, 0.025, 1.0)
    left, right = (48, 208) if style == "wide" else (82, 174)
    if style == "shutters":
        _fill(image, (left - 42, 52, right + 42, 196), _ink("#476b5e"))
        for y in range(58, 194, 9):
            _fill(image, (left - 38, y, right + 38, y + 2), _ink("#2f4a41"))
    _window(image, rng, (left, 56, right, 192), 3 if style == "wide" else 2)
    _fill(image, (left - 12, 197, right + 12, 204), _ink("#f2eee6"))
    _fill(image, (left - 10, 205, right + 10, 210), (130, 130, 130, 255))
    _fill(image, (0, 244, SIZE, 251), (255, 255, 255, 150))
    _fill(image, (0, 252, SIZE, 255), (160, 160, 160, 255))
    return image


def _shop(rng: Generator, name: str) -> np.ndarray:
    image = _rough(rng, 0.04, 0.9)
    _fill(image, (6, 8, 249, 52), (150, 150, 150, 255))
    (width, _), _ = cv2.getTextSize(name, cv2.FONT_HERSHEY_DUPLEX, 1.0, 2)
    sign = np.zeros((SIZE, SIZE), np.uint8)
    cv2.putText(sign, name, (128 - width // 2, 41), cv2.FONT_HERSHEY_DUPLEX, 1.0, 255, 2)
    image[sign > 127] = _ink("#f6ecd0")
    _window(image, rng, (18, 72, 172, 214), 2)
    _window(image, rng, (194, 72, 238, 246), 1)
    for x in range(24, 160, 13):
        _fill(image, (x, int(rng.integers(172, 204)), x + 8, 212), _ink(rng.choice(PALETTE), 0.8))
    return image


def _books(rng: Generator) -> np.ndarray:
    image = np.full((SIZE, SIZE, 4), _ink("#33261e"), np.uint8)
    for floor in range(63, SIZE, 64):
        x = 2
        while x < SIZE - 8:
            width, top = int(rng.integers(5, 13)), floor - int(rng.integers(34, 54))
            _fill(image, (x, top, x + width, floor), _ink(rng.choice(PALETTE), rng.uniform(0.7, 1)))
            _fill(image, (x + 1, top + 7, x + width - 1, top + 9), _ink("#e6d9b8"))
            x += width + 2 + 18 * (rng.random() < 0.07)
    return image


def _landscape(rng: Generator) -> np.ndarray:
    image = np.full((SIZE, SIZE, 4), _ink("#f0dcb8"), np.uint8)
    cv2.circle(image, (int(rng.integers(60, 200)), 70), 26, _ink("#dd7a45"), cv2.FILLED)
    for index, colour in enumerate(["#a9bcb5", "#6f9a9a", "#3f6f7a", "#24414f"]):
        ridge = 105 + 36 * index + 15 * noise(rng, 1.9)[0]
        image[np.arange(SIZE)[:, None] > ridge] = _ink(colour)
    return image


def _abstract(rng: Generator) -> np.ndarray:
    image = np.full((SIZE, SIZE, 4), _ink("#efe6d2"), np.uint8)
    for colour in PALETTE * 2:
        x, y, radius, turn = rng.integers((40, 40, 20, 0), (216, 216, 62, 4)).tolist()
        cv2.ellipse(image, (x, y), (radius, radius), 90 * turn, 0, 180, _ink(colour), cv2.FILLED)
    return image


def _rug(rng: Generator) -> np.ndarray:
    y, x = np.abs(np.mgrid[:SIZE, :SIZE] - 127.5)
    image = _rough(rng, 0.07, 0.3)
    rings = (x + np.abs(y - 40)) ** 0.8 // 3.5 % 4
    image[rings == 0], image[rings == 2, :3] = _ink("#d9cbb0"), 170
    border = np.maximum(x, y)
    image[border > 104] = _ink("#39475c")
    image[(np.abs(border - 114) < 4) & ((x + y) // 5 % 2 == 0)] = _ink("#d9cbb0")
    return image


def _kilim(rng: Generator) -> np.ndarray:
    image = _rough(rng, 0.07, 0.3)
    image[..., 3] = 150
    for x in range(6, SIZE - 12, 17):
        ink = _ink(rng.choice(["#e2d6bd", "#e2d6bd", "#c79a62", "#55606e"]))
        _fill(image, (x, 0, x + int(rng.integers(2, 10)), SIZE), ink)
    return image


def _clock(rng: Generator) -> np.ndarray:
    image = _rough(rng, 0.04, 0.9)
    cv2.circle(image, (128, 128), 88, _ink("#2f3b4c"), cv2.FILLED)
    cv2.circle(image, (128, 128), 76, _ink("#fbf6e8"), cv2.FILLED)
    cv2.polylines(image, [np.array([(92, 104), (128, 128), (180, 92)])], False, _ink("#2f3b4c"), 12)
    return image


def _panel(rng: Generator) -> np.ndarray:
    image = _grey(1 + 0.04 * noise(rng, 0.8, 8).T)
    cv2.rectangle(image, (0, 0), (255, 255), (90, 90, 90, 255), 7)
    cv2.rectangle(image, (32, 28), (223, 227), (180, 180, 180, 255), 5)
    cv2.circle(image, (236, 80), 9, _ink("#d8bc78"), cv2.FILLED)
    return image


def _stripes(_: Generator) -> np.ndarray:
    image = _grey(np.ones((SIZE, SIZE)))
    image[:, SIZE // 4 : -SIZE // 4] = _ink("#f1ebdd")
    return image


def _slats(_: Generator) -> np.ndarray:
    rib = np.interp(range(SIZE), (0, 70, 100, 140, 170, 255), (0.95, 0.85, 0.45, 0.5, 1.05, 0.95))
    return _grey(np.tile(rib, (SIZE, 1)))


def _car_side(_: Generator) -> np.ndarray:
    sheen = np.interp(range(SIZE), (0, 110, 125, 255), (1, 1.08, 0.98, 0.7))
    image = _grey(np.tile(sheen, (SIZE, 1)).T)
    glass = np.array([(36, 96), (54, 20), (140, 20), (178, 96)])
    cv2.fillConvexPoly(image, glass, _ink("#2c3947"))
    for x in 56, 108, 180:
        _fill(image, (x, 98, x, 225), (110, 110, 110, 255))
    _fill(image, (105, 16, 110, 97), (200, 200, 200, 255))
    for x in 48, 206:
        cv2.ellipse(image, (x, 232), (24, 76), 0, 0, 360, _ink("#141416"), cv2.FILLED)
    return image


def _car_end(_: Generator, lights: str) -> np.ndarray:
    image = _grey(np.ones((SIZE, SIZE)))
    _fill(image, (0, 185, SIZE, SIZE), _ink("#26272b"))
    _fill(image, (96, 100, 160, 150), _ink("#eeeadc"))
    for x in 6, 196:
        _fill(image, (x, 30, x + 54, 85), _ink(lights))
    return image


def _car_glass(_: Generator) -> np.ndarray:
    image = _grey(np.ones((SIZE, SIZE)))
    for y in range(30, 222):
        inset = 32 - y // 12
        _fill(image, (inset, y, 255 - inset, y), _ink("#6485a3", 1.1 - y / 330))
    return image


@cache
def crown(kind: int) -> tuple[np.ndarray, np.ndarray]:
    """The leaves of a tree or bush, lit from above, and their cutout."""
    rng = np.random.default_rng(kind)
    image, cutout = _grey(np.full((SIZE, SIZE), 0.55)), np.zeros((SIZE, SIZE), np.uint8)
    for order in np.linspace(0, 1, 46):
        angle, distance = rng.uniform(0, 2 * np.pi), 92 * (1 - order) ** 0.45
        clump = 128 + distance * np.array([np.cos(angle), np.sin(angle)])
        for offset in np.clip(rng.normal(0, 12, (60, 2)), -26, 26):
            x, y = (clump + offset).astype(int).tolist()
            shade = 168 - 2.6 * offset[1] - 0.35 * (clump[1] - 128) + rng.normal(0, 16)
            cv2.circle(image, (x, y), 4, (shade * 1.06, shade, shade * 0.8, 255), cv2.FILLED)
            cv2.circle(cutout, (x, y), 4, 255, cv2.FILLED)
    return image, cutout


@cache
def fronds() -> tuple[np.ndarray, np.ndarray]:
    """The leaves of a house plant, and their cutout."""
    rng = np.random.default_rng(0)
    image, cutout = _grey(np.full((SIZE, SIZE), 0.6)), np.zeros((SIZE, SIZE), np.uint8)
    for order in np.linspace(0, 1, 34):
        angle, length = rng.uniform(-0.55, 0.55), 215 - 150 * order
        tip = int(128 + length * np.sin(angle) * 0.85), int(255 - length * np.cos(angle))
        turn, shade = np.degrees(angle * 2) + rng.normal(0, 14), rng.uniform(150, 255)
        for target, ink in (image, (shade, shade, shade * 0.8, 255)), (cutout, (255,)):
            cv2.line(target, (128, 255), tip, ink, 2)
            cv2.ellipse(target, tip, (14, 32), turn, 0, 360, ink, cv2.FILLED)
        cv2.ellipse(image, tip, (0, 30), turn, 0, 360, (130, 130, 100, 255), 1)
    return image, cutout


SHOPS = ("BAKERY", "BOOKS", "CAFE", "FLOWERS")
STOREYS = ("brick", "shutters", "wide", "stucco")
PAINTERS: dict[str, Callable[[Generator], np.ndarray]] = {
    "plain": lambda _: _grey(np.ones((SIZE, SIZE))),
    "asphalt": partial(_rough, amount=0.075, smoothness=0.55),
    "plaster": partial(_rough, amount=0.03, smoothness=0.7),
    "fabric": partial(_rough, amount=0.06, smoothness=0.4),
    "wood": partial(_rough, amount=0.07, smoothness=0.9, stretch=10),
    "bricks": partial(_courses, rows=24, columns=8, joint=1.12, variety=0.075),
    "paving": partial(_courses, rows=8, columns=6, joint=0.68, variety=0.05),
    "planks": partial(_courses, rows=16, columns=2, joint=0.66, variety=0.06, stretch=9),
    "books": _books,
    "landscape": _landscape,
    "abstract": _abstract,
    "rug": _rug,
    "kilim": _kilim,
    "clock": _clock,
    "panel": _panel,
    "stripes": _stripes,
    "slats": _slats,
    "car side": _car_side,
    "car glass": _car_glass,
    "car rear": partial(_car_end, lights="#d8261c"),
    "car front": partial(_car_end, lights="#fff6dc"),
    "crown 0": lambda _: crown(0)[0],
    "crown 1": lambda _: crown(1)[0],
    "fronds": lambda _: fronds()[0],
    **{f"storey {style}": partial(_storey, style=style) for style in STOREYS},
    **{f"shop {name}": partial(_shop, name=name) for name in SHOPS},
}
