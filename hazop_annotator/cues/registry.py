"""The cues. A new one is a function of a pair, and one line here."""

import hashlib
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hazop_annotator.regions import Region

if TYPE_CHECKING:
    from hazop_annotator.cues.maps import Evidence
    from hazop_annotator.cues.pair import Pair


class Cue(NamedTuple):
    function: str  # named, not imported, since OpenCV and numba would slow the window's start
    looks_for: str
    needs_truth: bool = False  # its function then takes the pair's depth too
    strong: float = 1 / 64  # ordinary real frames rarely score as high; see benchmarks/cues.py
    version: int = 1  # raise it when the scores change, so that stored ones are outdated

    @property
    def name(self) -> str:
        """As a checklist spells it."""
        return self.function.partition(":")[2].replace("_", "-")

    def evidence(self, pair: "Pair") -> "Evidence | None":
        if not self.needs_truth:
            return _function(self.function)(pair)
        return None if pair.depth is None else _function(self.function)(pair, pair.depth)


CUES = (
    Cue("exposure:darkness", "images in which even the brightest part is dark", strong=0.2),
    Cue("exposure:underexposure", "images that are mostly near black", strong=0.25),
    Cue("exposure:overexposure", "images that are mostly clipped, sky aside", strong=0.15),
    Cue("exposure:clipped_surface", "clipped surfaces in a well exposed image", strong=0.06),
    Cue("exposure:glare", "clipped spots that fade on every side", strong=0.012, version=2),
    Cue("exposure:bright_and_dark", "clipped and black areas in one image", strong=0.09),
    Cue("exposure:deep_shadow", "a large, dark, flat area in a well exposed image", strong=0.1),
    Cue("exposure:black_surface", "a black area without shading in a well exposed image"),
    Cue("exposure:beam", "a lit part in an image that is otherwise dark", strong=0.2),
    Cue("exposure:fall_off", "far parts that are much darker than near ones", True, strong=0.999),
    Cue("exposure:dappled_shadows", "irregular sun and shade on one surface", strong=0.06),
    Cue("exposure:haze", "lifted blacks and drained contrast", strong=0.3, version=2),
    Cue("exposure:one_colour", "one strong tint on everything", strong=0.2),
    Cue("exposure:vignetting", "corners that are much darker than the centre", strong=0.9),
    Cue("exposure:blocked_corners", "black corners", strong=0.95),
    Cue("texture:no_texture", "large surfaces without texture, sky aside", strong=0.13),
    Cue("texture:weak_texture", "large surfaces with faint texture", strong=0.28),
    Cue("texture:empty_scene", "images with hardly an edge", strong=0.25),
    Cue("texture:repeating_texture", "patterns that repeat along the rows"),
    Cue("texture:regular_shadows", "deep, repeating patterns on smooth surfaces", strong=0.025),
    Cue("sensor:noise", "grain in the calmest parts of an image", strong=2.5),
    Cue("sensor:blur", "soft edges in both images", strong=0.15),
    Cue("sensor:low_resolution", "edges that are soft in every direction", strong=0.15),
    Cue("sensor:wide_pixels", "edges that are softer one way than the other", strong=0.08),
    Cue("sensor:partial_blur", "areas whose edges are all soft", strong=0.16),
    Cue("sensor:aliasing", "edges without any blur", strong=0.3),
    Cue("sensor:stripes", "patterns that run through all rows or all columns", strong=0.5),
    Cue("sensor:quantisation", "unused levels, and compression blocks", strong=0.2),
    Cue("sensor:colour_fringes", "red and blue edges in different places", strong=0.3),
    Cue("cameras:identical", "two images that are the same", strong=0.5),
    Cue("cameras:swapped", "corners that match at negative disparities", strong=0.4),
    Cue("cameras:row_misalignment", "corners that match on other rows", strong=0.7),
    Cue("cameras:unequal_exposure", "one image that is brighter than the other", strong=0.25),
    Cue("cameras:unequal_colour", "one image with another colour cast", strong=0.18),
    Cue("cameras:unequal_focus", "one image that is sharper than the other", strong=0.3),
    Cue("cameras:wrong_response", "unequal response curves, or lifted shadows", strong=0.95),
    Cue("cameras:negative_or_mixed_channels", "reversed levels or channels", strong=0.2),
    Cue("geometry:thin_structures", "narrow things in front of a far background", strong=0.031),
    Cue(
        "geometry:near_object", "a large upright object far nearer than the rest", True, strong=0.1
    ),
    Cue("geometry:far_scene", "disparities of about a pixel or less", True, strong=0.05),
    Cue("geometry:steep_slant", "a smooth surface whose disparity changes fast", True, strong=0.02),
    Cue(
        "geometry:occlusion",
        "what the right camera cannot see behind nearer things",
        True,
        strong=0.1,
    ),
    Cue("geometry:out_of_view", "a near object outside the right camera's view", True, strong=0.03),
    Cue("geometry:wide_baseline", "much that only one camera sees", True, strong=0.3),
    Cue("geometry:depth_edges", "areas full of steps in depth", True, strong=0.1),
    Cue("geometry:hidden_depth_edge", "steps in depth where the image is flat", True, strong=0.02),
    Cue(
        "disagreement:reflection",
        "a smooth surface on which the views disagree",
        True,
        strong=0.012,
    ),
    Cue(
        "disagreement:highlight", "bright places that are brighter in one view", True, strong=0.012
    ),
    Cue(
        "disagreement:lens_patches", "patches that only one view has", True, strong=0.06, version=2
    ),
    Cue(
        "disagreement:veil", "a wide area that is lighter in one view", True, strong=0.05, version=2
    ),
    Cue("disagreement:particles", "scattered specks that only one view has", True, strong=0.07),
)

# Names the order and the versions of the scores that `measure` gives.
EDITION = hashlib.sha256(repr([(c.name, c.version) for c in CUES]).encode()).hexdigest()[:8]


def cue_for(name: str) -> Cue | None:
    wanted = name.strip().casefold().replace("_", "-").replace(" ", "-")
    return next((cue for cue in CUES if cue.name == wanted), None)


def measure(left: np.ndarray, right: np.ndarray, truth: np.ndarray | None = None) -> np.ndarray:
    """Every cue's score, in the order of CUES. NaN if it needs ground truth or colour in vain."""
    from hazop_annotator.cues.pair import Pair

    pair = Pair(left, right, truth)
    found = (cue.evidence(pair) for cue in CUES)
    return np.array([np.nan if each is None else each.score for each in found], "<f4")


def propose(
    cue: Cue, left: np.ndarray, right: np.ndarray, truth: np.ndarray | None = None
) -> tuple[Region, ...]:
    """Where in the left view the cue sees its hazard. No regions means the whole frame."""
    from hazop_annotator.cues.maps import CELL
    from hazop_annotator.cues.outline import outlines
    from hazop_annotator.cues.pair import Pair

    pair = Pair(left, right, truth)
    found = cue.evidence(pair)
    if found is None or found.cells is None:
        return ()
    return tuple(outlines(found.cells, CELL * pair.step))


@cache
def _function(name: str) -> Callable[..., "Evidence"]:
    return resolve_name(f"{__package__}.{name}")
