"""Statuses and severities as the window says them. Tables keep the short codes."""

import re

_WORDS = {
    "no-gt": "too little ground truth",
    "too-small": "too small",
    "ruled-out": "ruled out",
    "image-changed": "image changed",
}
# Not digits, since the keys 1 to 9 tag an entry.
SEVERITY_WORDS = {1: "low", 2: "medium", 3: "high"}


def in_plain_words(text: str) -> str:
    """A status, or a list such as "no-gt in road; too-small in hall"."""
    return re.sub(rf"(?:^|(?<=; ))(?:{'|'.join(_WORDS)})\b", lambda code: _WORDS[code[0]], text)
