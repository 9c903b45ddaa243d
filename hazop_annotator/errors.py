"""The failures that users can put right. Anything else that is raised is a bug."""

from collections.abc import Iterable


class UserError(Exception):
    """Its message names the file or value, the cause and the remedy, and is shown as it is."""


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join the first few items for a message, and count the rest."""
    texts = [str(item) for item in items]
    shown = ", ".join(texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 frame', '1,200 frames'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def share(value: float) -> str:
    """1/64 as a fraction, 0.05 as a percentage."""
    is_fraction = value > 0 and (1 / value).is_integer() and not (value * 1000).is_integer()
    return f"1/{1 / value:.0f}" if is_fraction else f"{value * 100:g} %"
