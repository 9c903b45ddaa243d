from hazop_annotator.matchers import parameters
from hazop_annotator.matchers.model import Matcher, Parameter

MATCHER = Matcher(
    name="rsgm",
    function="hazop_annotator.matchers.rsgm.pipeline:run",
    title="Rank SGM",
    description="Semi-global matching along eight paths (Hirschmüller 2008) on a rank filter.",
    version="1",
    parameters=(
        Parameter("rank_window", 9, "Side of the rank filter, in pixels.", 3, 15, odd=True),
        Parameter("p1", 6, "Penalty for a disparity step of one pixel.", 0, 4000),
        Parameter("p2", 63, "Penalty for a larger step. Above 63 it is slower.", 0, 4000),
        Parameter("edge", 32, "Grey-level step that halves p2, down to p1; 0 is off.", 0, 255),
        parameters.uniqueness(5),
        parameters.left_right_tolerance(1),
        *parameters.speckles(100, 2),
    ),
    bytes_per_pixel=40,
    bytes_per_cell=1,
    most_cell_bytes=256e6,
    nanoseconds_per_pixel=10,
    nanoseconds_per_cell=1,
)
