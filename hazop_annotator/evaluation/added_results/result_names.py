"""Which result file belongs to which frame, going by their names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

from hazop_annotator.datasets import Frame
from hazop_annotator.errors import UserError, listing
from hazop_annotator.evaluation.added_results.result_sources import parts_of

_WORD = r"(?:disp(?:arity)?|pred(?:iction)?|est(?:imate)?|result|out(?:put)?|left)"
_AFFIX = re.compile(rf"^(?:{_WORD}[-_. ])+|(?:[-_. ]{_WORD})+$")
_SEPARATORS = re.compile(r"[-_. /]+")
# What lies in a Middlebury scene's folder without being a result for the left view.
_NO_RESULT = re.compile(r"(?:im|view)\d.*|mask.*|disp0(?:gt|y|-.*)|disp1.*")
_OWN_OUTPUTS = {"disp_0", "left"}
_OTHER_OUTPUTS = {"disp_1", "flow", "right"}  # KITTI's next moment and flow; the other view


def pair(
    source: Path,
    names: Sequence[str],
    frames: Mapping[int, Frame],
    folder: Path,
    algorithm: str,
    suffixes: Sequence[str],
) -> dict[int, str]:
    """For each frame key that has one, the name of its file. `folder` is the dataset's."""
    whole, endings = defaultdict(list), defaultdict(list)
    for key, frame in frames.items():
        parts = _plain(frame.id).split("/")
        whole[_joined(parts)].append(key)
        for start in range(1, len(parts)):
            endings[_joined(parts[start:])].append(key)
    around = _plain_parts((source.parent if source.is_file() else source).as_posix())
    above = [part for part in around if part not in _OWN_OUTPUTS][-4:]
    root, own_root = f"{source.resolve().as_posix()}/", f"{folder.resolve().as_posix()}/"
    candidates = defaultdict(list)
    for name in names:
        *folders, file = _plain_parts(name)
        if _OTHER_OUTPUTS.intersection(folders):
            continue
        below = [part for part in folders if part not in _OWN_OUTPUTS]
        stem = file.rpartition(".")[0]
        owners = next(_owners([*above, *below], len(below), stem, whole, endings), [])
        own_name = (root + name).removeprefix(own_root)
        if len(owners) == 1 and not _is_input(frames[owners[0]], own_name, bool(folders)):
            candidates[owners[0]].append(name)
    if len(names) == len(frames) == 1 and source.is_file():
        return {next(iter(frames)): names[0]}
    return {
        key: _choose(source, frames[key], found, _plain(folder.name), _plain(algorithm), suffixes)
        for key, found in candidates.items()
    }


def _owners(
    path: list[str],
    depth: int,
    stem: str,
    whole: Mapping[str, list[int]],
    endings: Mapping[str, list[int]],
) -> Iterator[list[int]]:
    """The frames that a file may be for, the surest reading of its name first."""
    stems = [stem, _AFFIX.sub("", stem)]
    readings = [[*path, each] for each in stems]
    if not _NO_RESULT.fullmatch(stem):
        readings.append(path)
    for parts in readings:
        for start in range(len(parts)):
            if owners := whole.get(_joined(parts[start:])):
                yield owners
    # A name may leave out the start of an id, such as Sintel's pass. All of its own folders must
    # then fit, or the result of one pass or sequence could go to another.
    for each in stems:
        for start in (len(path) - depth - 1, len(path) - depth):
            if owners := endings.get(_joined([*path[start:], each])):
                yield owners


def _is_input(frame: Frame, name: str, is_below: bool) -> bool:
    """Whether it is one of the frame's own files. Its truth counts only if picked on purpose."""
    layers = [layer for layer, file in frame.files.items() if file == name]
    return bool(layers) and (is_below or "left" in layers or "right" in layers)


def _choose(
    source: Path,
    frame: Frame,
    found: list[str],
    split: str,
    algorithm: str,
    suffixes: Sequence[str],
) -> str:
    def stem(name: str) -> str:
        return _plain_parts(name)[-1].rpartition(".")[0]

    preferences: list[Callable[[str], bool]] = [
        lambda name: stem(name) == f"disp0{algorithm}",
        lambda name: stem(name).endswith("_s") == algorithm.endswith("_s"),  # Middlebury's sparse
        lambda name: split in _plain_parts(name),
        lambda name: "disp_0" in _plain_parts(name),
    ]
    for is_preferred in preferences:
        if len(found) > 1:
            found = [name for name in found if is_preferred(name)] or found
    if len({name.rpartition(".")[0] for name in found}) > 1:
        raise UserError(
            f"{source} has several files for the frame {frame.id}: {listing(found, 4)}. "
            "Choose a folder with one for each frame, or say which with a pattern (--files)."
        )
    # One map in several formats: a PNG beside a PFM is mostly a picture of it.
    return min(found, key=lambda name: suffixes.index(f".{name.rpartition('.')[2].lower()}"))


def _plain(text: str) -> str:
    return normalize("NFC", text.casefold())


def _plain_parts(name: str) -> list[str]:
    return parts_of(_plain(name))


def _joined(parts: Sequence[str]) -> str:
    """So that final/alley_1/frame_0001 may also be spelled final_alley_1_frame_0001."""
    return _SEPARATORS.sub("/", "/".join(parts))
