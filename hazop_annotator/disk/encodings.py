"""Bytes as text. Outside Unicode the encoding is a guess, which users are told and can overrule."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hazop_annotator.errors import UserError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Among all that chardet knows, a short file with one accent often fits a rare one best.
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp949": "Korean",
}
_ACCENTED_WORD = re.compile(r"\w{0,12}[^\x00-\x7f]{1,12}\w{0,12}")

# None where the user has no way to give one, and empty where they have given none.
_given: ContextVar[str | None] = ContextVar("given", default=None)
_listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


@contextmanager
def given_encoding(encoding: str | None) -> Iterator[None]:
    """A block that reads a file for which the user may name the encoding."""
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UserError(
            f"“{encoding}” is no encoding. Give one such as utf-8, cp1252, cp1250 or big5."
        ) from None
    with _set(_given, encoding or ""):
        yield


@contextmanager
def telling_guesses(tell: Callable[[str], object]) -> Iterator[None]:
    """A block in which `tell` hears, once, of each file that is read as other than Unicode."""
    told = set()

    def tell_once(remark: str) -> None:
        if remark not in told:
            told.add(remark)
            tell(remark)

    with _set(_listener, tell_once):
        yield


def decoded(data: bytes, name: object) -> str:
    import chardet

    if given := _given.get():
        try:
            return data.decode(given).removeprefix("\ufeff")
        except UnicodeError:
            raise UserError(f"{name} is not {given} text. Give another encoding.") from None
    encoding = chardet.detect(
        data, max_bytes=len(data), include_encodings=(*_UNICODE, *CODE_PAGES), compat_names=False
    )["encoding"]
    remedy = "save it as UTF-8" + ("" if given is None else ", or give its encoding (--encoding)")
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        raise UserError(f"{name} is not a text file. Choose another, or {remedy}.") from None
    if encoding in CODE_PAGES and (tell := _listener.get()) and not text.isascii():
        tell(
            f"{name} is not Unicode, and was read as {encoding} ({CODE_PAGES[encoding]}), which "
            f"gives “{next(_ACCENTED_WORD.finditer(text))[0]}”. If that is wrong, {remedy}."
        )
    return text


@contextmanager
def _set(variable: ContextVar, value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
