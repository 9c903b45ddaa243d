"""A study's worth of every kind of work, with texts that other programs would act on."""

import numpy as np

from hazop_annotator.regions import Box, Mask, Polygon
from hazop_annotator.study.review.rulings import rule
from tests.builders import kitti_id

ANN, BEN = "=1+1", "<script>50%_&"
NOTE = ' @SUM(A1), "quoted"\r\nZoë’s second line; _x0041_ '
SPOTS = np.zeros((64, 96), bool)
SPOTS[13:40, 0:30] = SPOTS[50:60, 70:96] = True


def do_work(study):
    ann, ben = study.desk(ANN), study.desk(BEN)
    first, second, third, _ = map(kitti_id, range(4))
    boxes = [Box(0.1 + 0.2, 10.2, 40.7, 30), Box(-5, 50, 20, 30), Box(3, 4, 20, 20, "right")]
    ann.tag(None, first, 444, boxes, severity=2, note=NOTE)
    ann.tag(None, first, 0, note="'=already quoted")
    ann.tag(None, second, 5, [Polygon([(-2.5, 3), (60, 1.125), (31.3, 50)])], origin="suggested")
    ann.tag(None, third, 12, [Mask.from_pixels(SPOTS)], note="-1-2")
    ben.tag(None, first, 444, [Box(5, 12, 40, 30)])
    ben.reject(None, second, 5, note="007")
    ben.tag(None, third, 6)
    ben.tag(None, third, 12)
    for desk in (ann, ben):
        desk.mark_reviewed(None, [first, second, third])
    ben.blind.see_tags(None, third)
    ben.reject(None, third, 12)
    ben.withdraw(None, third, 6)
    ann.blind.see_errors(None, second)
    ann.tag(None, second, 444)
    ann.mark_searched(None, 244)
    rule(ann, None, second, 5, "accept", reason="+ agreed", regions=[Box(1, 1, 50, 50)])
    rule(ben, None, first, 0, "relabel", new_hid=142)
