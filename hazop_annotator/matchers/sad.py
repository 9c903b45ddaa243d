from hazop_annotator.matchers import parameters
from hazop_annotator.matchers.model import Matcher, Parameter

MATCHER = Matcher(
    name="sad",
    function="hazop_annotator.matchers.opencv:block_matching",
    title="Block matching",
    description="Sum of absolute differences with a texture threshold and a connected-component "
    "filter (Konolige 1998), by OpenCV's StereoBM.",
    version="1",
    parameters=(
        Parameter("block", 11, "Side of the matching window, in pixels.", 5, 255, odd=True),
        Parameter("prefilter_cap", 31, "Limit of the horizontal gradient that is matched.", 1, 63),
        Parameter("texture_threshold", 10, "Least sum of gradients in a window.", 0, 1_000_000),
        parameters.uniqueness(15),
        parameters.left_right_tolerance(-1),
        *parameters.speckles(100, 2),
    ),
    bytes_per_pixel=25,
    bytes_per_cell=0.02,
    nanoseconds_per_pixel=20,
    nanoseconds_per_cell=0.5,
)
