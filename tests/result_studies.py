"""Small studies whose results can be worked out on paper."""

from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from tests.builders import huge_dataset, kitti_id, write_kitti_disparity
from tests.fake_scores import put_region_scores, put_scores

BOX = Box(10, 10, 30, 30)
SPECK = Box(0, 0, 4, 4)  # under 1/64 of the image
BLANK, FOG, GLARE, DARK, UGLY = 444, 183, 482, 1123, 504
# Frames 0 to 5 are the hazard frames of `scored_study`.
BAD4 = [55.0, 20.0, 100.0, 10.0, 30.0, 5.0, 4.99, 0.0, 5.0, 1.0, 2.0, 25.0, 3.0, 60.0]


def ids(*numbers):
    return [kitti_id(number) for number in numbers]


def plain_study(folder, *names, frames=14):
    study = Study.create(folder / "work.hazop")
    for number, name in enumerate(names or ["road"]):
        study.add(huge_dataset(folder / f"data{number}", frames, shift=5 + number), name)
    return study


def score(study, algorithm, values, dataset=None):
    put_scores(
        study, dataset, algorithm, dict(zip(study.frames(dataset).ids, values, strict=False))
    )


def scored_study(folder, dataset="road", algorithm="one", analyst="Ann"):
    study = plain_study(folder, dataset)
    tag_and_score(study, dataset, algorithm, analyst)
    return study


def thorough_study(folder):
    """Every frame has a blank region, each larger than the last."""
    study = plain_study(folder)
    for number in range(len(BAD4)):
        study.desk("Ann").tag(None, ids(number), BLANK, [Box(10, 10, 30 + number, 30)])
    score(study, "one", BAD4)
    return study


def tag_and_score(study, dataset, algorithm="one", analyst="Ann"):
    """Frames 0 to 4 have a blank region, 5 is dark, 12 and 13 have only a speck of fog."""
    desk = study.desk(analyst)
    desk.tag(dataset, ids(0, 1, 2, 3, 4), BLANK, [BOX])
    desk.tag(dataset, ids(5), DARK)
    desk.tag(dataset, ids(12, 13), FOG, [SPECK])
    score(study, algorithm, BAD4, dataset)
    rates = {(kitti_id(number), BLANK): (40 + 10 * number, number) for number in range(5)}
    put_region_scores(study, dataset, algorithm, rates)


def add_errors(study, folder, algorithm, wrong, dataset=None):
    """Add results that are right but where `wrong`, by frame and pixel, says. The truth is 5."""
    for frame, flags in zip(study.frames(dataset).ids, wrong, strict=True):
        write_kitti_disparity(folder / algorithm / f"{frame}.png", 5.0 + 20 * flags)
    study.add_results(folder / algorithm, algorithm, dataset, jobs=0)
