"""Files of arrays: NumPy's .npy and .npz, and HDF5."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, BinaryIO, NamedTuple

import numpy as np

from hazop_annotator.datasets.decoding.files import damaged, require_size
from hazop_annotator.errors import UserError, listing

_NPY, _NPZ, _HDF5 = b"\x93NUMPY", b"PK\3\4", b"\x89HDF"
MAGIC = (_NPY, _NPZ, _HDF5)
_USUAL_NAMES = ("disparity", "disp", "depth")


class Header(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype


def read_header(stream: BinaryIO, name: object) -> Header:
    with _opened(stream, name) as (header, _):
        return header


def decode_array(data: bytes, name: object) -> np.ndarray:
    with _opened(io.BytesIO(data), name) as (header, read):
        array = read().reshape(header.shape)
    array = array[..., :3] if array.ndim == 3 else array
    return np.ascontiguousarray(array, array.dtype.newbyteorder("="))


@contextmanager
def _opened(stream: BinaryIO, name: object) -> Iterator[tuple[Header, Any]]:
    """The header, which has been checked, and a function that reads the values."""
    start = stream.read(len(_NPY))
    stream.seek(0)
    try:
        if start.startswith(_HDF5):
            import h5py

            with h5py.File(stream) as file:
                key = _chosen(list(file), name)
                is_inside = isinstance(file.get(key, getlink=True), h5py.HardLink)
                if not is_inside or file[key].external or file[key].is_virtual:
                    raise damaged(name, "its values are in another file")
                yield _checked(file[key].shape, file[key].dtype, name), lambda: file[key][()]
        elif start.startswith(_NPZ):
            with zipfile.ZipFile(stream) as archive:
                keys = [member.removesuffix(".npy") for member in archive.namelist()]
                with archive.open(f"{_chosen(keys, name)}.npy") as member:
                    yield _npy(member, name)
        else:
            yield _npy(stream, name)
    except UserError:
        raise
    except Exception as error:  # none of the libraries says what a bad file raises
        raise damaged(name, "it is cut short or damaged") from error


def _npy(stream: IO[bytes], name: object) -> tuple[Header, Any]:
    npy = np.lib.format
    is_first_version = npy.read_magic(stream) == (1, 0)
    read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read(stream)
    stream.seek(0)
    return _checked(shape, dtype, name), lambda: npy.read_array(stream, allow_pickle=False)


def _chosen(keys: Sequence[str], name: object) -> str:
    usual = [key for wanted in _USUAL_NAMES for key in keys if key.lower() == wanted]
    if len(keys) == 1 or usual:
        return (usual or keys)[0]
    raise UserError(
        f"{name} holds the arrays {listing(keys)}, and does not say which is the map. "
        "Save that one alone, or name it disparity."
    )


def _checked(shape: tuple[int, ...], dtype: np.dtype, name: object) -> Header:
    # Networks save one map as (1, 1, height, width) or (height, width, 1).
    while len(shape) > 2 and shape[0] == 1:
        shape = shape[1:]
    shape = shape[:2] if shape[2:] == (1,) else shape
    if dtype.kind not in "buif" or len(shape) < 2 or shape[2:] not in ((), (3,), (4,)):
        raise damaged(name, "its array is neither an image nor a map of numbers")
    require_size(name, shape[1], shape[0])
    return Header(shape, dtype)
