"""The entries that a label or a `hid` cell names. It means all that it says, or is refused."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.errors import UserError, listing

_HID = r"(?:(?:hid|h)[\s\-_:#.]{0,3}|#\s?)?(\d{1,9})(?:\.0{1,2}|,00)?"
_HID_ALONE = re.compile(_HID, re.IGNORECASE)
_HID_AND_TEXT = re.compile(rf"{_HID}(?!\d)(.+)", re.IGNORECASE | re.DOTALL)
_SPACED_HIDS = re.compile(rf"{_HID}(?:\s+{_HID})*", re.IGNORECASE)
_SEPARATOR = re.compile(r"(,(?!00\b)|[;/|+&\n]|\band\b)", re.IGNORECASE)
_ONE_OR_TWO = re.compile(r"(?<![\d,])(?:([1-9])[, ](\d{3})|(\d+),0)(?![\d,])")
# Signs such as ? and ! change what a title says, and so does any sign between two digits.
_IDLE = r"[\s_\-–—:.,/()\[\]'\"‘’“”]"
_IDLE_SIGNS = re.compile(rf"(\d{_IDLE}+(?=\d))|{_IDLE}+")
_LONGEST_LABEL = 6000


class EntryFinder:
    """By HID, by title or by both, and several to a cell."""

    def __init__(self, checklist: Checklist, earlier: Iterable[Entry] = ()) -> None:
        """A HID may also stand before the title that it has in `earlier`."""
        self._checklist = checklist
        self._by_title = defaultdict(list)
        for entry in checklist:
            self._by_title[_spelling(entry.title)].append(entry.hid)
        known = (*checklist, *earlier)
        self._titled = {(entry.hid, _spelling(entry.title)) for entry in known}
        # A title may hold separators, and one more may stand between it and its HID.
        self._most_pieces = (
            max((len(_SEPARATOR.split(each.title)) for each in known), default=1) + 2
        )

    def find(self, text: str) -> list[int]:
        if len(text) > _LONGEST_LABEL:
            raise UserError(f"A label can have {_LONGEST_LABEL:,} characters. Shorten it.")
        pieces = _SEPARATOR.split(text)  # the separators are at the odd places
        hids: list[int] = []
        start, untitled = 0, ""
        while start < len(pieces):
            end, hid = self._longest_titled(pieces, start)
            hids += self._bare(pieces[start].strip()) if hid is None else [hid]
            untitled += "".join(pieces[start : end + 1]) if hid is None else ";"
            start = end + 1
        self._require_one_reading(untitled)
        if not hids:
            raise _no_entry(text)
        return list(dict.fromkeys(self._checklist[hid].hid for hid in hids))

    def _longest_titled(self, pieces: list[str], start: int) -> tuple[int, int | None]:
        """Where the longest title from that piece on ends, and its entry."""
        for end in range(min(len(pieces), start + self._most_pieces), start, -2):
            text = "".join(pieces[start:end]).strip()
            both = _HID_AND_TEXT.fullmatch(text)
            if both and (int(both[1]), _spelling(both[2])) in self._titled:
                return end, int(both[1])
            titled = self._by_title.get(_spelling(text), []) if text and not text.isdigit() else []
            if len(titled) > 1:
                raise UserError(f"“{text[:200]}” is the title of {listing(titled)}. Give its HID.")
            if titled:
                return end, titled[0]
        return start + 1, None

    def _bare(self, text: str) -> list[int]:
        if not text or _SPACED_HIDS.fullmatch(text):
            return [int(hid) for hid in _HID_ALONE.findall(text)]
        if both := _HID_AND_TEXT.fullmatch(text):
            entry = self._checklist[int(both[1])]
            raise UserError(
                f"“{text[:200]}” says more than HID {entry.hid}, which is “{entry.title}”. "
                "Give the HID alone or with that title, and put ; between entries."
            )
        raise _no_entry(text)

    def _require_one_reading(self, text: str) -> None:
        """A spreadsheet may show one number as 1,020 or as 444,0."""
        for found in _ONE_OR_TWO.finditer(text):
            first, second = (found[3], "0") if found[3] else (found[1], found[2])
            whole = first if found[3] else first + second
            if int(whole) in self._checklist or second.startswith("0"):
                raise UserError(
                    f"“{found[0]}” can be one HID or two. Write {whole} or {first}; {second}."
                )


def _spelling(title: str) -> str:
    """Equal for titles that differ only in case, spacing and idle punctuation."""
    return _IDLE_SIGNS.sub(r"\1", unicodedata.normalize("NFC", title).casefold())


def _no_entry(text: str) -> UserError:
    return UserError(f"“{text[:200]}” is no HID and no entry's title. Give a HID's number.")
