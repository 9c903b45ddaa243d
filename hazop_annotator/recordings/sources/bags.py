"""ROS 1 and ROS 2 bags and MCAP files, read without ROS."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, permutations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.recordings.calibrations import ros
from hazop_annotator.recordings.calibrations.fields import Fields
from hazop_annotator.recordings.calibrations.model import Rig
from hazop_annotator.recordings.model import SECOND, Camera, NotStereo, Options, Shot, Source, Warn
from hazop_annotator.recordings.pairs import usual_period
from hazop_annotator.recordings.sources.packing import find_packing, packing_choices
from hazop_annotator.recordings.sources.ros_images import to_image
from hazop_annotator.recordings.sources.sides import partners

if TYPE_CHECKING:
    from rosbags.highlevel import AnyReader

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_INFO_TYPE = "sensor_msgs/msg/CameraInfo"
_NO_CAMERA = re.compile(r"depth(?!ai)|disparity|confidence|mask|segment", re.IGNORECASE)
_TIMED_MESSAGES = 12
_MOST_LISTED = 30
_REPAIR = "Repair it with `rosbag reindex`, `ros2 bag reindex` or `mcap recover`."


def is_bag_folder(folder: Folder) -> bool:
    """ROS 2 keeps a bag as a folder."""
    parts = (name for name in folder.names if name.endswith((".db3", ".mcap", ".zstd")))
    return "metadata.yaml" in folder.names and any(parts)


@contextmanager
def _reading(path: Path) -> Iterator["AnyReader"]:
    from rosbags.highlevel import AnyReader
    from rosbags.typesys import Stores, get_typestore

    try:
        # Bags from before ROS 2 Iron do not define their types.
        types = None if path.suffix == ".bag" else get_typestore(Stores.ROS2_HUMBLE)
        with AnyReader([path], default_typestore=types) as reader:
            yield reader
    except UserError:
        raise
    except Exception as error:  # each storage and each compression raises its own
        cause = str(error).rstrip(".") or type(error).__name__
        raise UserError(f"{path} is cut off, damaged or no bag ({cause}). {_REPAIR}") from error


def _messages(reader: "AnyReader", topic: str) -> Iterator[tuple[Any, int]]:
    connections = [each for each in reader.connections if each.topic == topic]
    for connection, time, data in reader.messages(connections):
        yield reader.deserialize(data, connection.msgtype), time


@dataclass
class _Message(Shot):
    message: Any
    title: str

    def image(self) -> np.ndarray:
        return to_image(self.message, self.title)


class Topic(Camera):
    def __init__(self, path: Path, topic: str, count: int) -> None:
        self._path, self.stream, self.count = path, topic, count
        self.title = f"{topic} in {path}"
        self.file = min(path.glob("*.[dm][bc]*"), default=path) if path.is_dir() else path

    @cached_property
    def period(self) -> int:  # type: ignore[override]
        with closing(self.shots(lambda warning: None)) as shots:
            return usual_period([shot.time for shot in islice(shots, _TIMED_MESSAGES)])

    def shots(self, warn: Warn) -> Generator[Shot, None, None]:
        """By the camera's own stamps, or where it gives none by the times of arrival."""
        number, latest, stale = 0, -1, 0
        try:
            with _reading(self._path) as reader:
                for message, arrival in _messages(reader, self.stream):
                    stamp = message.header.stamp
                    time = stamp.sec * SECOND + stamp.nanosec or arrival
                    number += 1
                    if time == latest:
                        stale += 1
                        continue
                    latest = time
                    yield _Message(f"{time:019d}", time, message, self.title)
        except UserError as error:
            warn(f"Only {number:,} of the {self.count:,} frames of {self.stream} are read. {error}")
        if stale:
            warn(f"Left out {counted(stale, 'frame')} of {self.title} that repeat a time.")


def bag(path: Path, options: Options) -> Source:
    with _reading(path) as reader:
        topics = reader.topics
        images = {
            name: Topic(path, name, topic.msgcount)
            for name, topic in topics.items()
            if topic.msgtype in _IMAGE_TYPES and topic.msgcount
        }
        infos = [name for name, topic in topics.items() if topic.msgtype == _INFO_TYPE]
        source = Source(path.name if path.is_dir() else path.stem, "ROS bag", path, ())
        pairs = _stereo_topics(list(images), options)
        if pairs:
            rigs = _rigs(reader, path, pairs[0], infos)
            cameras = [images[name] for name in pairs[0]]
            return replace(source, cameras=cameras, rigs=rigs, warnings=_others(path, pairs))
    cameras = [topic for name, topic in images.items() if not _NO_CAMERA.search(name)]
    if len(cameras) == 1 and not options.topics:
        packing = options.packing or find_packing(cameras[0])
        if packing:
            return replace(source, cameras=cameras, packing=packing)
    raise _not_stereo(path, options, list(images.values()), list(topics), cameras)


def _stereo_topics(images: Sequence[str], options: Options) -> list[tuple[str, str]]:
    """The best first: uncompressed, then rectified, then in colour."""
    if options.topics:
        named = {name.strip("/"): name for name in images}
        left, right = (named.get(name.strip("/")) for name in options.topics)
        return [(left, right)] if left and right and left != right else []
    # A depth camera's own name is no reason to pass over its left and right images.
    cameras = (name for name in images if not _NO_CAMERA.search(re.split("left|right", name)[-1]))
    pairs = partners(cameras)
    return sorted(
        pairs, key=lambda pair: ("compressed" in pair[0], "rect" not in pair[0], "gray" in pair[0])
    )


def _others(path: Path, pairs: Sequence[tuple[str, str]]) -> list[str]:
    taken, *others = (" ".join(pair) for pair in pairs)
    if not others:
        return []
    return [f"Of {path}, {taken} are taken. --topics takes others, such as {listing(others, 3)}."]


def _rigs(reader: "AnyReader", path: Path, pair: tuple[str, str], infos: list[str]) -> list[Rig]:
    """None for cameras that were never calibrated, or only each by itself."""

    def nearest_info(topic: str) -> str:
        def shared(info: str) -> int:
            parts = zip(info.split("/"), topic.split("/"), strict=False)
            return next((at for at, (ours, theirs) in enumerate(parts) if ours != theirs), 0)

        return max(infos, key=shared)

    cameras = []
    for name in dict.fromkeys(map(nearest_info, pair)) if infos else ():
        for message, _ in islice(_messages(reader, name), 1):
            values = {key.lower().replace("_", ""): value for key, value in vars(message).items()}
            values |= {key: np.ravel(values[key]).tolist() for key in (*"kdrp", "width", "height")}
            cameras.append(Fields(path, values))
    with suppress(UserError):
        return [replace(rig, is_applied="rect" in pair[0]) for rig in ros.rigs(cameras)]
    return []


def _not_stereo(
    path: Path, options: Options, images: list[Topic], topics: list[str], cameras: list[Topic]
) -> NotStereo:
    lack = "no left and right image topics"
    if options.topics:
        lack = f"no two image topics {' and '.join(options.topics)}"
    if images:
        counts = (f"{each.stream} ({counted(each.count, 'frame')})" for each in images)
        has = f"Its image topics are {listing(counts, _MOST_LISTED)}."
        remedy = "If two are a stereo pair, name them with --topics LEFT RIGHT."
    else:
        has = f"Its topics are {listing(topics, _MOST_LISTED) or 'none'}."
        remedy = "Record both cameras as sensor_msgs Image or CompressedImage."
    choices = packing_choices(options) if len(cameras) == 1 else {}
    for left, right in permutations((each.stream for each in cameras[:6]), 2):
        choices[f"Left {left}, right {right}"] = replace(options, topics=(left, right))
    return NotStereo(f"{path} has {lack}. {has} {remedy}", choices)
