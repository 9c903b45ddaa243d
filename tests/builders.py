"""Small datasets for tests. The right image is the left one moved by `shift` pixels.

The same seed gives the same files; another seed gives other data under the same frame ids.
"""

import os
import struct
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

LINKS_PER_FILE = 1000  # NTFS allows 1,024


def stereo_pair(size=(96, 64), shift=5, seed=0):
    """Textured RGB images (left, right) of size (width, height)."""
    width, height = size
    noise = np.random.default_rng(seed).random((height, width + shift, 3), np.float32)
    scene = cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 0.8), None, 0, 255, cv2.NORM_MINMAX)
    scene = scene.astype(np.uint8)
    return scene[:, :width].copy(), scene[:, shift:].copy()


def write_image(path, image):
    """Write a grey or RGB array in the format of the suffix, and make its folder."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_encoded(image, path.suffix.lower()))
    return path


def _encoded(image, suffix=".png"):
    return cv2.imencode(suffix, image[..., ::-1] if image.ndim == 3 else image)[1].tobytes()


def write_kitti_disparity(path, disparity):
    """Write a map in pixels, with NaN for none, as KITTI's 16-bit PNG."""
    return write_image(path, _as_kitti(disparity))


def _as_kitti(disparity):
    return np.rint(np.nan_to_num(disparity) * 256).astype(np.uint16)


def kitti_id(number):
    return f"{number:06d}_10"


def kitti_dataset(folder, frames=3, size=(96, 64), shift=5, truth="dense", seed=0):
    """Write KITTI 2015's layout, with ids 000000_10 and up, and return `folder`.

    truth: "dense", "sparse" (every second row of the lower half) or None. The `noc` files lack
    the first `shift` columns.
    """
    split = Path(folder) / "training"
    for number in range(frames):
        for layer, content in _kitti_files(tuple(size), shift, truth, seed, number):
            if number == 0:
                (split / layer).mkdir(parents=True, exist_ok=True)
            (split / layer / f"{kitti_id(number)}.png").write_bytes(content)
    return Path(folder)


@lru_cache(64)  # most tests ask for the same few frames
def _kitti_files(size, shift, truth, seed, number):
    left, right = stereo_pair(size, shift, [seed, number])
    images = {"image_2": left, "image_3": right}
    if truth:
        disparity = np.full(left.shape[:2], float(shift))
        if truth == "sparse":
            disparity[: size[1] // 2] = disparity[1::2] = np.nan
        images["disp_occ_0"] = _as_kitti(disparity)
        disparity[:, :shift] = np.nan
        images["disp_noc_0"] = _as_kitti(disparity)
    return tuple((layer, _encoded(image)) for layer, image in images.items())


def sequence_dataset(folder, sequences=2, frames=3, size=(96, 64), shift=5, seed=0):
    """Write Sintel's layout with dense truth, and return `folder`.

    Sequences are scene_1 and up, each with `frames` frames: final/scene_1/frame_0001 and up.
    """
    split = Path(folder) / "training"
    truth = np.full((size[1], size[0], 3), (shift // 4, shift % 4 * 64, 0), np.uint8)
    for sequence in range(1, sequences + 1):
        for number in range(1, frames + 1):
            name = f"scene_{sequence}/frame_{number:04d}.png"
            left, right = stereo_pair(size, shift, [seed, sequence, number])
            write_image(split / "final_left" / name, left)
            write_image(split / "final_right" / name, right)
            write_image(split / "disparities" / name, truth)
    return Path(folder)


def huge_dataset(folder, frames=35_000, size=(96, 64), shift=5, truth="dense", distinct=8):
    """Like `kitti_dataset` without `noc` files, but hard links to a few distinct frames."""
    distinct = min(frames, max(distinct, -(-frames // LINKS_PER_FILE)))
    split = kitti_dataset(folder, distinct, size, shift, truth) / "training"
    for path in split.glob("disp_noc_0/*"):
        path.unlink()
    for layer in ("image_2", "image_3", "disp_occ_0")[: 3 if truth else 2]:
        prefix = f"{split / layer}{os.sep}"
        for number in range(distinct, frames):
            os.link(f"{prefix}{kitti_id(number % distinct)}.png", f"{prefix}{kitti_id(number)}.png")
    return Path(folder)


def tiff_bytes(grey, orientation, order="<", big=False):
    """An uncompressed TIFF or BigTIFF of an 8-bit grey image."""
    word, size = ("Q", 8) if big else ("I", 4)
    start = struct.pack(f"{order}HHHQ", 43, 8, 0, 16) if big else struct.pack(f"{order}HI", 42, 8)
    height, width = grey.shape
    fields = {256: width, 257: height, 258: 8, 259: 1, 262: 1, 273: 256, 274: orientation}
    fields |= {277: 1, 278: height, 279: grey.size}
    head = (b"II" if order == "<" else b"MM") + start
    head += struct.pack(order + ("Q" if big else "H"), len(fields))
    for tag, value in fields.items():
        head += struct.pack(f"{order}HH{word}H{size - 2}x", tag, 3, 1, value)
    return head.ljust(256, b"\0") + grey.tobytes()
