from hazop_annotator.matchers import parameters
from hazop_annotator.matchers.model import Matcher, Parameter

MATCHER = Matcher(
    name="sgbm",
    function="hazop_annotator.matchers.opencv:semi_global",
    title="Semi-global block matching",
    description="OpenCV's StereoSGBM: five paths of semi-global matching (Hirschmüller 2008) "
    "over blocks of Birchfield-Tomasi costs.",
    version="1",
    parameters=(
        Parameter("block", 5, "Side of the matching window, in pixels.", 1, 11, odd=True),
        Parameter("p1", 200, "Penalty for a disparity step of one pixel.", 1, 4000),
        Parameter("p2", 800, "Penalty for a larger step; raised to just above p1.", 1, 8000),
        parameters.uniqueness(10),
        parameters.left_right_tolerance(1),
        *parameters.speckles(100, 2),
    ),
    bytes_per_pixel=25,
    bytes_per_cell=0.02,
    nanoseconds_per_pixel=30,
    nanoseconds_per_cell=1.8,
)
