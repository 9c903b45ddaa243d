import h5py
import numpy as np
import pytest

from hazop_annotator.datasets import image_size, read_disparity
from hazop_annotator.errors import UserError

MAP = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.mark.parametrize("arrays", [{"any": MAP}, {"mask": MAP > 1, "Disp": MAP[None, None]}])
def test_an_archive_gives_its_only_array_or_the_disparity(tmp_path, arrays):
    np.savez_compressed(tmp_path / "a.npz", **arrays)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.update(arrays)
    for path in (tmp_path / "a.npz", tmp_path / "a.h5"):
        assert image_size(path) == (3, 2)
        np.testing.assert_array_equal(read_disparity(path), MAP)
        with pytest.raises(UserError, match="cut short"):
            read_disparity(path.read_bytes()[:-30], "a")


def test_an_unclear_or_huge_archive_is_refused(tmp_path):
    np.savez(tmp_path / "a.npz", one=MAP, two=MAP)
    with pytest.raises(UserError, match=r"a\.npz holds the arrays one.*two"):
        read_disparity(tmp_path / "a.npz")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("disparity", (30_000, 30_000), "f4", chunks=True)
    with pytest.raises(UserError, match="too large"):
        read_disparity(tmp_path / "a.h5")
