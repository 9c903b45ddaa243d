"""The statuses of findings as the window says them. Tables keep the short codes."""

import re

_WORDS = {
    "no-gt": "too little ground truth",
    "too-small": "too small",
    "ruled-out": "ruled out",
    "image-changed": "image changed",
}


def in_plain_words(text: str) -> str:
    """A status, or a list such as "no-gt in road; too-small in hall"."""
    return re.sub(rf"(?:^|(?<=; ))(?:{'|'.join(_WORDS)})\b", lambda code: _WORDS[code[0]], text)
