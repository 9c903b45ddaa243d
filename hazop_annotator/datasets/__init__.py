"""Datasets on disk: discovering them, decoding their files and checking them."""

from hazop_annotator.datasets.calibration import Calibration
from hazop_annotator.datasets.checking import Problem, check, quick_check
from hazop_annotator.datasets.decoding.disparity import read_disparity
from hazop_annotator.datasets.decoding.images import image_size, read_image
from hazop_annotator.datasets.decoding.pfm import write_pfm
from hazop_annotator.datasets.discovery import find_datasets, layout_info, scan_again
from hazop_annotator.datasets.fingerprints import fingerprint, same_data
from hazop_annotator.datasets.folders import is_stray, natural_order
from hazop_annotator.datasets.layers import FrameLayers
from hazop_annotator.datasets.model import TRUTH, Dataset, Frame
from hazop_annotator.datasets.opening import open_layers
from hazop_annotator.datasets.own_data import OwnData
from hazop_annotator.datasets.pairing.guessing import guess_own_data
from hazop_annotator.datasets.writing import write_dataset

__all__ = [
    "TRUTH",
    "Calibration",
    "Dataset",
    "Frame",
    "FrameLayers",
    "OwnData",
    "Problem",
    "check",
    "find_datasets",
    "fingerprint",
    "guess_own_data",
    "image_size",
    "is_stray",
    "layout_info",
    "natural_order",
    "open_layers",
    "quick_check",
    "read_disparity",
    "read_image",
    "same_data",
    "scan_again",
    "write_dataset",
    "write_pfm",
]
