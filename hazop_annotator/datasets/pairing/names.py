"""What a name says of its layer, and what is left of it then."""

import re
from collections.abc import Collection


def _whole(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])", re.IGNORECASE)


_TRUTH, _VISIBLE = r"disp(?:arity)?|depth|gt|truth", r"mask|noc+|nonocc|visible"
_PLAIN_WORDS = _whole(rf"{_TRUTH}|{_VISIBLE}|left|l|cam0|right|r|cam1|image|img|im|rgb")
# Words that people join to a side, as in imgL or lcam.
_FILLER = (
    r"im(?:g|age)?s?|rgb|cam(?:era)?|frames?|views?|pic(?:ture)?s?|photos?|eye|rect(?:ified)?|raw"
    r"|colou?r|gr[ae]y|mono|ir|stereo"
)
_MAP = rf"{_TRUTH}|disparities|depths|groundtruth"
_LAYERS = {
    "truth": _whole(rf"(?:left|right|l|r)?(?:{_MAP})(?:map|left|right|l|r)?"),
    "visible": _whole(_VISIBLE),
}
_SIDES = {
    side: _whole(rf"(?:{_FILLER}|{_MAP})?(?:{words})(?:{_FILLER}|{_MAP})?")
    for side, words in (("left", "left|l"), ("right", "right|r"))
}
_CAMERA = re.compile(r"(?:cam(?:era)?[-_ ]?0?|infra|fisheye)(\d)(?!\d)", re.IGNORECASE)
_WORDS = (_CAMERA, *_LAYERS.values(), *_SIDES.values(), _whole(f"{_FILLER}|ground|maps?"))
_OTHER_LAYER = _whole(
    r"seg(?:mentation)?|semantic|instance|labels?|cs|is|normals?|flow|conf(?:idence)?|occ\w*"
    r"|vi[sz]|preview|thumb(?:nail)?"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SEPARATORS = re.compile(r"[-_. ]+")
_TOKENS = re.compile(r"\d+|[^\W\d_]+")


def plain(stem: str) -> str:
    """Without the commonest words for a layer, where they stand alone."""
    return _SEPARATORS.sub(" ", _PLAIN_WORDS.sub(" ", stem)).strip().casefold()


def bare(stem: str) -> tuple[str, ...]:
    """Its words and numbers, without any word for a layer or a camera, and without padding."""
    stem = _HUMP.sub(" ", stem)
    for words in _WORDS:
        stem = words.sub(" ", stem)
    stem = re.sub("left|right", " ", stem.casefold())
    return tuple(token.lstrip("0") or "0" for token in _TOKENS.findall(stem))


def kind_of(stem: str) -> str:
    """One of truth, visible and image."""
    spaced = _HUMP.sub(" ", stem)
    return next((kind for kind, words in _LAYERS.items() if words.search(spaced)), "image")


def sides_of(stems: Collection[str]) -> dict[str, str]:
    """Those that name their view. Of numbered cameras the lowest is left, and the next right."""
    sides = {stem: side for stem in stems if (side := _side(stem))}
    cameras = {s: found[1] for s in stems if s not in sides and (found := _CAMERA.search(s))}
    numbers = sorted(set(cameras.values()))
    named = dict(zip(numbers, ("left", "right"), strict=False)) if len(numbers) > 1 else {}
    return sides | {stem: named[number] for stem, number in cameras.items() if number in named}


def _side(stem: str) -> str | None:
    spaced = _HUMP.sub(" ", stem)
    said = [side for side, words in _SIDES.items() if words.search(spaced)]
    if len(said) == 2:  # as in left_turn_0001_right
        return max(said, key=lambda side: [*_SIDES[side].finditer(spaced)][-1].start())
    joined = re.search(r"left|(?<!b)right", stem, re.IGNORECASE)
    return said[0] if said else joined[0].lower() if joined else None


def of_other_layers(stems: Collection[str]) -> set[str]:
    """Those like 1.left.seg beside 1.left."""
    marked = {stem for stem in stems if _OTHER_LAYER.search(stem)}
    unmarked = {bare(stem) for stem in stems if stem not in marked} if marked else set()
    return {stem for stem in marked if bare(_OTHER_LAYER.sub(" ", stem)) in unmarked}
