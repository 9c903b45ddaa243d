from hazop_annotator.matchers import parameters
from hazop_annotator.matchers.model import Matcher, Parameter

_FROM_2005 = ("Art", "Laundry", "Reindeer")
_FROM_2014 = ("Adirondack", "Jadeplant", "Motorcycle", "PianoL", "Playtable", "Vintage")
SCENES = _FROM_2005 + _FROM_2014
# Middlebury publishes the same scenes under these names too, in other light or rectification.
_OTHER_NAMES = (
    *("ArtL", "MotorcycleE", "Piano", "PlaytableP"),
    *(f"{name.rstrip('L')}-{kind}" for name in _FROM_2014 for kind in ("perfect", "imperfect")),
)

MATCHER = Matcher(
    name="mccnn",
    function="hazop_annotator.matchers.mccnn.pipeline:run",
    title="MC-CNN fast",
    description="A learned matching cost, fast architecture (Žbontar and LeCun 2016), then "
    "semi-global matching; trained on Middlebury and rendered scenes.",
    version="3",
    parameters=(
        Parameter("p1", 0.6, "Penalty for a step of one pixel; costs run from 0 to 2.", 0, 100),
        Parameter("p2", 12.0, "Penalty for a larger step.", 0, 100),
        Parameter("edge", 8, "Grey-level step from which the penalties are lowered.", 0, 255),
        Parameter("edge_divisor", 3.0, "What the penalties are divided by at an edge.", 1, 100),
        Parameter("paths", 4, "Directions of semi-global matching.", choices=(4, 8)),
        parameters.left_right_tolerance(1),
        Parameter("blur_sigma", 1.5, "Bilateral filter's width, in pixels; 0 is off.", 0, 20),
        Parameter("blur_threshold", 2, "Grey-level difference at which that filter stops.", 1, 256),
    ),
    trained_on=SCENES + _OTHER_NAMES,
    bytes_per_pixel=60,
    bytes_per_cell=3,
    most_cell_bytes=0.97e9,
    nanoseconds_per_pixel=1100,
    nanoseconds_per_cell=3,
)
