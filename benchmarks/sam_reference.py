"""Our SAM beside the one in `transformers`, on the same input.

Give it a Python that has torch and transformers. That one runs this file too, for the reference.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

MOST_DIFFERENCE = 0.01  # of logits that span about ±20
# Points as shares of the sides, and their labels: a click, two clicks, and a box.
PROMPTS = [
    ([(0.12, 0.65)], [1]),
    ([(0.12, 0.65), (0.13, 0.57)], [1, 0]),
    ([(0.04, 0.52), (0.2, 0.79)], [2, 3]),
]


def reference(folder: Path, repository: str, revision: str) -> None:
    import torch
    from transformers import Sam2Config, Sam2Model

    image = torch.from_numpy(np.load(folder / "image.npy"))
    side = image.shape[-1]
    config = Sam2Config.from_pretrained(repository, revision=revision)
    config.prompt_encoder_config.image_size = side
    config.vision_config.backbone_feature_sizes = [[side // each] * 2 for each in (4, 8, 16)]
    config.mask_decoder_config.dynamic_multimask_via_stability = False
    model = Sam2Model.from_pretrained(repository, revision=revision, config=config).eval()
    with torch.no_grad():
        features = model.get_image_embeddings(image)
        for number, (points, labels) in enumerate(PROMPTS):
            pixels = torch.tensor([[points]]) * side - 0.5
            prompt = {"input_points": pixels, "input_labels": torch.tensor([[labels]])}
            if labels == [2, 3]:
                prompt = {"input_boxes": pixels.reshape(1, 1, 4)}
            answers = [
                model(image_embeddings=features, multimask_output=several, **prompt)
                for several in (False, True)
            ]
            maps = np.concatenate([each.pred_masks[0, 0] for each in answers])
            expected = np.concatenate([each.iou_scores[0, 0] for each in answers])
            np.savez(folder / f"{number}.npz", maps=maps, expected=expected)


def compare(python: str, folder: Path) -> None:
    import cv2

    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from hazop_annotator.networks.sam import SIDE, Sam
    from hazop_annotator.networks.weights import SAM

    path = Path(os.environ["HAZOP_TEST_DATA"]) / "stereo/kitti2015/training/image_2/000001_10.png"
    square = cv2.resize(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), (SIDE, SIDE))
    image = (square / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    np.save(folder / "image.npy", image.transpose(2, 0, 1)[None].astype(np.float32))
    subprocess.run([python, __file__, folder, SAM.repository, SAM.revision], check=True)
    sam, worst = Sam(), 0.0
    features = sam.encode(square)
    for number, (points, labels) in enumerate(PROMPTS):
        with np.load(folder / f"{number}.npz") as theirs:
            maps, expected = sam.decode(features, np.array(points), labels)
            apart = abs(maps - theirs["maps"]).max(), abs(expected - theirs["expected"]).max()
        print(f"labels {labels}: logits differ by {apart[0]:.5f}, expected IoU by {apart[1]:.6f}")
        worst = max(worst, *apart)
    sys.exit(None if worst <= MOST_DIFFERENCE else "The outputs differ.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [python]:
            with tempfile.TemporaryDirectory() as scratch:
                compare(python, Path(scratch))
        case [folder, repository, revision]:
            reference(Path(folder), repository, revision)
        case _:
            sys.exit(__doc__)
