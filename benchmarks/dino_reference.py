"""Our DINOv2 beside the one in `transformers`, on the same input.

Give it a Python that has torch and transformers. That one runs this file too, for the reference.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

MOST_DIFFERENCE = 0.01  # of values that span about ±20
PICTURES = ("kitti2015/training/image_2/000001_10.png", "middeval3/trainingQ/PianoL/im0.png")


def reference(folder: Path, repository: str, revision: str) -> None:
    import torch
    from transformers import Dinov2Model

    model = Dinov2Model.from_pretrained(repository, revision=revision).eval()
    for number in range(len(PICTURES)):
        pixels = np.load(folder / f"{number}.npy")
        image = (pixels / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        with torch.no_grad():
            tokens = model(torch.from_numpy(image).permute(2, 0, 1)[None].float()).last_hidden_state
        np.save(folder / f"theirs{number}.npy", tokens[0, 1:])


def compare(python: str, folder: Path) -> None:
    import cv2

    from hazop_annotator.networks import dino
    from hazop_annotator.networks.weights import DINO

    data = Path(os.environ["HAZOP_TEST_DATA"]) / "stereo"
    fitted = [dino.fitted(cv2.imread(str(data / each), cv2.IMREAD_COLOR_RGB)) for each in PICTURES]
    for number, pixels in enumerate(fitted):
        np.save(folder / f"{number}.npy", pixels)
    subprocess.run([python, __file__, folder, DINO.repository, DINO.revision], check=True)
    apart = []
    for number, pixels in enumerate(fitted):
        theirs = np.load(folder / f"theirs{number}.npy")
        apart.append(abs(dino.describe(pixels).reshape(theirs.shape) - theirs).max())
        print(f"{PICTURES[number]}: values up to {abs(theirs).max():.0f} differ by {apart[-1]:.5f}")
    sys.exit(None if np.max(apart) <= MOST_DIFFERENCE else "The outputs differ.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [python]:
            with tempfile.TemporaryDirectory() as scratch:
                compare(python, Path(scratch))
        case [folder, repository, revision]:
            reference(Path(folder), repository, revision)
        case _:
            sys.exit(__doc__)
