"""How an export wants its images and gives its result, and what is known of one model."""

from typing import NamedTuple

VALUES = ("0..255", "0..1", "imagenet", "-1..1")
UNITS = {
    "input": "pixels",
    "output": "pixels of the output",
    "width": "shares of the width",
}


class Convention(NamedTuple):
    """Each field is a parameter of the matcher."""

    inputs: str = "left+right"
    values: str = "0..255"
    channels: str = "rgb"
    output: int = 0
    plane: int = 0
    negative: bool = False
    unit: str = "input"
    fit: str = "tile"
    width: int = 0  # 0 where the network takes any
    height: int = 0
    multiple: int = 32


class Recognition(NamedTuple):
    """What the known pair has shown."""

    convention: Convention
    is_stereo: bool
    assumed: list[str]  # the fields that it could not tell
    orders: list[str]  # the values that `inputs` can have
    outputs: list[str]
    fixed_width: int
    fixed_height: int
    bytes_per_pixel: float  # of one run's input
    seconds_per_pixel: float
    base_bytes: int  # of the loaded network


def in_words(recognition: Recognition, used: Convention) -> str:
    """What was found, what was assumed, and what the user has set otherwise."""
    size = f"{used.width or 'any'}x{used.height or 'any'}"
    if not used.width and not used.height:
        size = f"any size, padded to a multiple of {used.multiple}"
    plane = f", plane {used.plane}," if used.plane else ""
    sign = "negative disparity" if used.negative else "disparity"
    phrases = {
        ("inputs",): f"inputs {used.inputs}",
        ("width", "height", "multiple"): size,
        ("channels",): "grey" if used.channels == "grey" else used.channels.upper(),
        ("values",): f"values {used.values}",
        ("output", "plane", "negative", "unit"): (
            f"output “{recognition.outputs[used.output]}”{plane} as {sign} in {UNITS[used.unit]}"
        ),
    }
    groups: dict[str, list[str]] = {"Found": [], "Assumed": [], "Set by you": []}
    for fields, phrase in phrases.items():
        if any(getattr(used, each) != getattr(recognition.convention, each) for each in fields):
            groups["Set by you"].append(phrase)
        else:
            groups["Assumed" if fields[0] in recognition.assumed else "Found"].append(phrase)
    sentences = [f"{title}: {'; '.join(each)}." for title, each in groups.items() if each]
    if not recognition.is_stereo:
        sentences.append("It did not solve our known pair.")
    if used.width or used.height:
        sentences.append("Frames are resized." if used.fit == "resize" else "Frames are tiled.")
    return " ".join(sentences)
