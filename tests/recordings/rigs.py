"""A made-up rig whose geometry is known, and its recordings in each container."""

import cv2
import numpy as np

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.recordings.discovery import discover
from hazop_annotator.recordings.model import Options
from hazop_annotator.recordings.planning import make_plan
from hazop_annotator.recordings.unpacking import unpack
from tests.builders import write_image

SIZE = (240, 160)
SHIFT = 9
MATRIX = np.array([[220.0, 0, 121], [0, 222, 78], [0, 0, 1]])
DISTORTION = np.array([-0.2, 0.05, 0.001, -0.001, 0])
TURN = np.array([0.03, -0.01, 0.02])  # of the right camera
ROTATION = cv2.Rodrigues(TURN)[0]
TRANSLATION = ROTATION @ [-0.12, 0, 0]
START = 1_700_000_000 * 10**9


def scene(size, seed):
    noise = np.random.default_rng(seed).integers(0, 256, (size[1] // 5, size[0] // 5, 3), np.uint8)
    return cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)


def level_pair(seed=0, size=SIZE):
    wide = scene((size[0] + SHIFT, size[1]), seed)
    return wide[:, :-SHIFT].copy(), wide[:, SHIFT:].copy()


def raw_pair(seed=0):
    """A wall 2 m away, seen through the rig's lenses."""
    wall = scene((480, 360), seed)
    pixels = np.indices(SIZE[::-1], float)[::-1].reshape(2, -1).T
    rays = cv2.undistortPoints(pixels[:, None], MATRIX, DISTORTION)[:, 0]
    rays = np.column_stack([rays, np.ones(len(rays))])
    views = []
    for turned, x in ((rays, 0), (rays @ ROTATION, 0.12)):
        places = (2 * turned[:, :2] / turned[:, 2:] + [x, 0]) * 120 + [240, 180]
        places = places.reshape(*SIZE[::-1], 2).astype(np.float32)
        views.append(cv2.remap(wall, places, None, cv2.INTER_LINEAR))
    return views


def write_pairs(folder, pairs):
    for number, pair in enumerate(pairs):
        for view, image in zip(("left", "right"), pair, strict=True):
            write_image(folder / view / f"{number}.png", image)
    return folder


def write_opencv(path, **changes):
    """By OpenCV itself, in the format of the suffix."""
    values = {"M1": MATRIX, "D1": DISTORTION[None], "M2": MATRIX, "D2": DISTORTION[None]}
    values |= {"R": ROTATION, "T": TRANSLATION[:, None]} | changes
    path.parent.mkdir(parents=True, exist_ok=True)
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    for key, value in values.items():
        if value is not None:
            storage.write(key, value)
    storage.release()
    return path


def camera_infos():
    """The left and the right camera's K, D, R and P."""
    lens = (MATRIX, DISTORTION)
    found = cv2.stereoRectify(*lens, *lens, SIZE, ROTATION, TRANSLATION[:, None], alpha=0)
    return [(*lens, found[side], found[2 + side]) for side in (0, 1)]


def write_video(path, images, rate=10, codec="FFV1"):
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = None
    for image in images:
        size = image.shape[1::-1]
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), rate, size)
        writer.write(image[..., ::-1].copy())
    writer.release()
    return path


def write_videos(folder, pairs, **how):
    for view, images in zip(("left", "right"), zip(*pairs, strict=True), strict=True):
        write_video(folder / f"{view}.avi", images, **how)
    return folder


def write_bag(path, topics, infos=None, compressed=False):
    """`topics` are lists of (time, image). The path ends in .bag, or in -mcap or -db3 for ROS 2."""
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore

    is_first = path.suffix == ".bag"
    store = get_typestore(Stores.ROS1_NOETIC if is_first else Stores.ROS2_HUMBLE)

    def make(kind, *values):
        return store.types[f"sensor_msgs/msg/{kind}"](*values)

    def header(time):
        stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time, 10**9))
        return store.types["std_msgs/msg/Header"](*[0] * is_first, stamp, "camera")

    def picture(time, image):
        if compressed:
            data = cv2.imencode(".png", image[..., ::-1] if image.ndim == 3 else image)[1]
            return make("CompressedImage", header(time), "png", data.ravel())
        encoding = "rgb8" if image.ndim == 3 else "mono8"
        return make(
            "Image", header(time), *image.shape[:2], encoding, 0, image[0].size, image.ravel()
        )

    def info(size, k, d, r, p):
        whole = make("RegionOfInterest", 0, 0, 0, 0, False)
        matrices = (each.ravel() for each in (d, k, r, p))
        return make("CameraInfo", header(START), *size[::-1], "plumb_bob", *matrices, 0, 0, whole)

    path.parent.mkdir(parents=True, exist_ok=True)
    if is_first:
        writer = rosbag1.Writer(path)
    else:
        plugin = "MCAP" if path.name.endswith("mcap") else "SQLITE3"
        writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[plugin])
    serialize = store.serialize_ros1 if is_first else store.serialize_cdr
    streams = {name: [(START, info(*values))] for name, values in (infos or {}).items()}
    for name, shots in topics.items():
        streams[name] = ((time, picture(time, image)) for time, image in shots)
    with writer:
        for late, (name, messages) in enumerate(streams.items()):
            connection = None
            for time, message in messages:
                kind = message.__msgtype__
                connection = connection or writer.add_connection(name, kind, typestore=store)
                # Messages arrive later than they are stamped, and each topic's by another delay.
                writer.write(connection, time + late * 70_000_000, serialize(message, kind))
    return path


def stereo_topics(pairs, left="/stereo/left/image_raw", right="/stereo/right/image_raw"):
    return {
        name: [(START + at * 10**8 + 12_000 * side, pair[side]) for at, pair in enumerate(pairs)]
        for side, name in enumerate((left, right))
    }


def plan_of(path, **options):
    (recording,) = discover(path, Options(**options))
    return make_plan(recording)


def unpacked(path, folder, **options):
    return unpack(plan_of(path, **options), folder)


def views(dataset, place=0):
    layers = FrameLayers(dataset.folder, dataset.frames[place])
    return layers["left"], layers["right"]


def measured(left, right):
    """The median row offset and disparity, by other features than the product's."""
    greys = [each if each.ndim == 2 else each[..., 1] for each in (left, right)]
    greys = [cv2.normalize(each, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U) for each in greys]
    starts = cv2.goodFeaturesToTrack(greys[0], 400, 0.01, 5)
    ends = cv2.calcOpticalFlowPyrLK(*greys, starts, None, maxLevel=4)[0]
    back = cv2.calcOpticalFlowPyrLK(*greys[::-1], ends, None, maxLevel=4)[0]
    moves = (starts - ends)[np.abs(back - starts).max(axis=2) < 0.2]
    return np.median(np.abs(moves[:, 1])), np.median(moves[:, 0])
