import contextlib
import io
import struct
import tracemalloc
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from hazop_annotator.datasets import image_size, read_disparity, read_image
from hazop_annotator.datasets.decoding.images import decode
from hazop_annotator.datasets.decoding.pfm import encode_pfm
from hazop_annotator.disk.reading import MOST_BYTES
from hazop_annotator.errors import UserError
from tests.builders import stereo_pair, tiff_bytes, write_image

IMAGE = stereo_pair((40, 24))[0]
with_capture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def encoded(suffix, array=IMAGE):
    if suffix == ".npy":
        np.save(stream := io.BytesIO(), array)
        return stream.getvalue()
    return (
        encode_pfm(array[..., 0]) if suffix == ".pfm" else cv2.imencode(suffix, array)[1].tobytes()
    )


def png(width, height, rows, depth=8, colour=0, interlace=0, extra=()):
    header = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlace)
    chunks = [(b"IHDR", header), *extra, (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
        for kind, data in chunks
    )


@pytest.mark.parametrize("suffix", [".png", ".tif", ".ppm"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_images_keep_their_bits_and_come_in_rgb_order(tmp_path, suffix, dtype):
    image = IMAGE.astype(dtype) * dtype(np.iinfo(dtype).max // 255) // dtype(2)
    path = write_image(tmp_path / f"снимок{suffix}", image)
    assert image_size(path) == (40, 24)
    np.testing.assert_array_equal(read_image(path), image, strict=True)


def test_jpeg_rotation_is_ignored(tmp_path):
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x0112, 3, 1, 6, 0)
    plain, path = encoded(".jpg"), tmp_path / "turned.jpg"
    path.write_bytes(plain[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + plain[2:])
    assert cv2.imread(str(path)).shape == (40, 24, 3)
    assert image_size(path) == (40, 24)
    expected = cv2.imdecode(np.frombuffer(plain, np.uint8), cv2.IMREAD_COLOR)[..., ::-1]
    np.testing.assert_allclose(read_image(path), expected, atol=2)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(("order", "big"), [("<", False), (">", False), ("<", True)])
def test_tiff_orientation_is_ignored(tmp_path, orientation, order, big):
    (path := tmp_path / "a.tif").write_bytes(tiff_bytes(IMAGE[..., 0], orientation, order, big))
    assert image_size(path) == (40, 24)
    np.testing.assert_array_equal(read_image(path), IMAGE[..., 0])


def test_a_text_pgm_keeps_its_values():
    assert decode(b"P2\n# a map\n3 1\n60\n0 15 60\n", "").tolist() == [[0, 15, 60]]


def test_padding_in_a_jpeg_is_harmless_but_hides_no_cut():
    plain = encoded(".jpg")
    padded = plain[:-2] + bytes(10) + plain[-2:]
    np.testing.assert_array_equal(decode(padded, ""), decode(plain, ""))
    with pytest.raises(UserError, match="cut short"):
        decode(padded[:-40], "")


@given(
    st.sampled_from([np.uint8, np.uint16]),
    st.sampled_from([(), (3,), (4,)]),
    array_shapes(min_dims=2, max_dims=2, max_side=200),
)
def test_png_agrees_with_opencv(dtype, channels, shape):
    array = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape + channels, dtype)
    expected = array[..., 2::-1] if channels else array
    np.testing.assert_array_equal(decode(encoded(".png", array), ""), expected, strict=True)


def test_interlaced_palette_and_badly_tagged_pngs_decode_silently(capfd):
    interlaced = png(2, 2, bytes([0, 1, 0, 2, 0, 3, 4]), interlace=1)
    assert decode(interlaced, "").tolist() == [[1, 2], [3, 4]]
    palette = png(2, 1, b"\0\x40", 1, 3, extra=[(b"PLTE", bytes([9] * 3 + [80] * 3))])
    assert read_disparity(palette, "map.png", scale=2).tolist() == [[4.5, 40]]
    assert decode(png(1, 1, b"\0\7", extra=[(b"iCCP", b"broken")]), "").tolist() == [[7]]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("header", "order"),
    [(b"Pf\n2 2\n-1.0\n", "<"), (b"Pf \r\n2 2 \r\n-0.0039 \r\n", "<"), (b"Pf\n2\n2\n255\n", ">")],
)
def test_pfm_rows_run_upwards_and_the_scale_gives_only_the_byte_order(header, order):
    data = header + struct.pack(f"{order}4f", 0, np.inf, 1.5, 2)
    np.testing.assert_array_equal(read_disparity(data, "a.pfm"), [[1.5, 2], [0, np.nan]])


@given(
    arrays(
        np.float32,
        array_shapes(min_dims=2, max_dims=2),
        elements=st.floats(0, 1024, width=32) | st.just(np.nan),
    )
)
def test_pfm_round_trip(disparity):
    np.testing.assert_array_equal(read_disparity(encode_pfm(disparity)), disparity, strict=True)


@pytest.mark.parametrize(
    ("name", "stored", "scale", "expected"),
    [
        ("a.PNG", np.uint16([[0, 384]]), None, [[np.nan, 1.5]]),
        ("a.png", np.uint8([[0, 6]]), 4, [[np.nan, 1.5]]),
        ("a.tif", np.float32([[-1, 0, 1.5]]), None, [[np.nan, 0, 1.5]]),
        ("a.npy", np.float64([[[[np.inf, 3], [1, 2]]]]), 2, [[np.nan, 1.5], [0.5, 1]]),
    ],
)
def test_result_maps(name, stored, scale, expected):
    disparity = read_disparity(encoded(name[1:].lower(), stored), name, scale=scale)
    np.testing.assert_array_equal(disparity, np.float32(expected), strict=True)


@pytest.mark.parametrize(
    ("name", "stored", "cause"),
    [
        ("a.png", np.uint8([[1, 2]]), "8-bit whole numbers"),
        ("a.npy", np.int32([[1, 2]]), "32-bit whole numbers"),
        ("a.png", IMAGE, "colour picture"),
        ("a.npy", np.float32([[-1, -2]]), "negative"),
        ("a.npy", np.array([[None]]), "cannot be read"),
    ],
)
def test_ambiguous_result_maps_are_refused(name, stored, cause):
    with pytest.raises(UserError, match=f"{name} .*{cause}"):
        read_disparity(encoded(name[1:], stored), name)


BAD_FILES = {
    "empty.png": (b"", "empty"),
    "text.png": (b"version https://git-lfs", "not a whole PNG"),
    "cut.png": (encoded(".png")[:-40], "cut short"),
    "cut.jpg": (encoded(".jpg")[:-40], "cut short"),
    "cut.ppm": (encoded(".ppm")[:-40], "cut short"),
    "cut.npy": (encoded(".npy")[:-40], "cut short"),
    "huge.png": (png(30_000, 30_000, b""), "too large"),
    "huge.pgm": (b"P5\n30000 30000\n255\n", "too large"),
    "huge.pfm": (b"Pf\n99999 99999\n-1\n", "too large"),
    "flipped.png": (encoded(".png")[:99] + b"flip" + encoded(".png")[103:], "checksum"),
    "few.pfm": (b"Pf\n7000 7000\n-1\n" + bytes(16), "16 follow"),
    "many.pfm": (b"Pf\n1 2\n-1\n" + bytes(16), "16 follow"),
    "order.pfm": (b"Pf\n2 2\n0\n" + bytes(16), "byte order"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_silently_and_in_little_memory(tmp_path, capfd, name):
    data, cause = BAD_FILES[name]
    (tmp_path / name).write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=f"{name} .*{cause}"):
            read_image(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "data",
    [png(50, 50, bytes(51)), png(1, 1, b"\x09\0"), png(1, 1, b"\0\0", 3), png(1, 1, b"\0\0", 8, 3)],
    ids=["too few pixels", "unknown filter", "unknown depth", "no palette"],
)
def test_a_png_that_was_written_wrongly_is_refused(data):
    with pytest.raises(UserError, match=r"a\.png cannot be read: it is cut short or damaged"):
        decode(data, "a.png")


def test_a_png_is_no_larger_than_its_header_says():
    assert decode(png(2, 2, bytes(20_000_000)), "").shape == (2, 2)


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "big.png").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(UserError, match=r"big\.png is too large"):
        read_image(tmp_path / "big.png")


@pytest.mark.parametrize("suffix", [".png", ".pfm", ".jpg", ".tif", ".ppm", ".npy", ".webp"])
@with_capture
@given(
    place=st.integers(0, 200) | st.integers(0, 9000), patch=st.binary(max_size=4), cut=st.booleans()
)
def test_any_damage_gives_an_array_or_a_message(capfd, suffix, place, patch, cut):
    data = encoded(suffix)
    place %= len(data)
    damaged = data[:place] + patch + (b"" if cut else data[place + len(patch) :])
    with contextlib.suppress(UserError):
        array = decode(damaged, "name")
        assert array.ndim in (2, 3)
        if suffix == ".png":  # its checksums leave no room for other pixels
            np.testing.assert_array_equal(array, IMAGE[..., ::-1])
    assert capfd.readouterr() == ("", "")
