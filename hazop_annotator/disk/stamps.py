"""What tells, without reading a file, that it has changed."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

Stamp = tuple[int, int, int, int]  # size, modification time, change time, inode

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

    _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _FILE_BASIC_INFO = 0x80, 7, 3, 0
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.argtypes = [LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE]
    _kernel.CreateFileW.restype = HANDLE
    _kernel.GetFileInformationByHandleEx.argtypes = [HANDLE, ctypes.c_int, LPVOID, DWORD]
    _kernel.CloseHandle.argtypes = [HANDLE]

    def _change_time(path: str, status: os.stat_result) -> int:
        """Python's `st_ctime` is the creation time here. 0 if Windows does not tell."""
        handle = _kernel.CreateFileW(
            path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, 0, None
        )
        if handle == HANDLE(-1).value:
            return 0
        info = (ctypes.c_int64 * 5)()  # created, read, written, changed; attributes
        _kernel.GetFileInformationByHandleEx(handle, _FILE_BASIC_INFO, info, ctypes.sizeof(info))
        _kernel.CloseHandle(handle)
        return info[3]

else:

    def _change_time(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns


def stamp_of(path: str | os.PathLike[str]) -> Stamp:
    """A copy can keep the size and the modification time, but not the rest. Raises OSError."""
    status = os.stat(path)  # noqa: PTH116 - a Path for each file is slow
    changed = _change_time(os.fspath(path), status)
    return status.st_size, status.st_mtime_ns, changed, status.st_ino


def stamp_if_there(path: str) -> Stamp | None:
    try:
        return stamp_of(path)
    except OSError:
        return None


def stamps_in(folder: Path, names: Sequence[str]) -> list[Stamp | None]:
    """`stamp_if_there` of each. Asking an open folder takes half the time, but Windows cannot."""
    if sys.platform != "win32":
        stamp = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")
        with suppress(OSError):
            opened = os.open(folder, os.O_RDONLY)
            try:
                return [stamp(os.stat(name, dir_fd=opened)) for name in names]
            finally:
                os.close(opened)
    return [stamp_if_there(f"{folder}/{name}") for name in names]
