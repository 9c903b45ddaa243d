"""The checks of `self-test`. Each imports what it needs, so that a broken library is named."""

import os
import pkgutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import hazop_annotator
from hazop_annotator.errors import UserError

_WIDTH, _HEIGHT, _SHIFT = 160, 96, 9
_FRAME = "000000_10"
_MOST_BAD4 = 25  # a matcher that works gets nearly all of so plain a pair right


def checks(
    folder: Path, algorithms: list[str] | None
) -> Iterator[tuple[str, Callable[[], str | None]]]:
    """In order: each may use the files that the earlier ones have left in the folder."""
    yield "Qt", _qt
    yield "modules", _modules
    yield "decoding", partial(_decoding, folder)
    yield "video", partial(_video, folder)
    yield "networks", partial(_networks, folder)
    yield "outlining", _outlining
    yield "study", partial(_study, folder)
    yield "tables", partial(_tables, folder)
    try:
        from hazop_annotator import matchers

        names = algorithms or [*matchers.available(), *matchers.broken_plugins()]
    except ImportError:  # "modules" has reported it
        names = []
    for name in names:
        yield f"matcher {name}", partial(_matcher, folder, name)
    yield "report", partial(_report, folder)


def _expect(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise UserError(otherwise)


def _qt() -> str:
    import qtawesome
    from PySide6.QtCore import qVersion
    from PySide6.QtGui import QGuiApplication, QIcon

    from hazop_annotator.figures.files import ensure_application
    from hazop_annotator.gui import has_display
    from hazop_annotator.locations import shipped

    ensure_application()
    platform = QGuiApplication.platformName()
    _expect(
        platform != "offscreen" or "QT_QPA_PLATFORM" in os.environ or not has_display(),
        "Qt cannot use the display. On Linux it needs libxcb-cursor0 and libxkbcommon-x11-0.",
    )
    for icon in QIcon(str(shipped("resources", "icon.svg"))), qtawesome.icon("mdi6.check"):
        _expect(not icon.pixmap(32).isNull(), "Icons cannot be drawn.")
    return f"{qVersion()}, {platform}"


def _modules() -> None:
    for module in pkgutil.walk_packages(hazop_annotator.__path__, "hazop_annotator."):
        try:
            import_module(module.name)
        except ModuleNotFoundError as error:
            if error.name != "distributed":  # Dask is an extra
                raise


def _decoding(folder: Path) -> None:
    """It leaves one frame in KITTI's layout: a texture, and the same a few pixels to the left."""
    import cv2
    import numpy as np

    from hazop_annotator.datasets import read_disparity, read_image, write_pfm

    def write(name: str, pixels: np.ndarray) -> Path:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, pixels)[1].tobytes())
        return path

    noise = np.random.default_rng(0).integers(0, 256, (_HEIGHT, _WIDTH + _SHIFT, 3), np.uint8)
    texture = cv2.GaussianBlur(noise, (0, 0), 0.8)
    left, truth = texture[:, :_WIDTH], np.full((_HEIGHT, _WIDTH), _SHIFT, np.uint16)
    write(f"kitti/image_3/{_FRAME}.png", texture[:, _SHIFT:])
    png = read_image(write(f"kitti/image_2/{_FRAME}.png", left))
    _expect(np.array_equal(png, left[..., ::-1]), "A PNG image is read wrongly.")
    jpeg = read_image(write("grey.jpg", np.full_like(left, 120)))
    _expect(np.allclose(jpeg, 120, atol=2), "A JPEG image is read wrongly.")
    write_pfm(folder / "truth.pfm", truth.astype(np.float32))
    for path in write(f"kitti/disp_occ_0/{_FRAME}.png", truth * 256), folder / "truth.pfm":
        _expect(np.array_equal(read_disparity(path), truth), f"{path.name} is read wrongly.")


def _video(folder: Path) -> None:
    import cv2
    import numpy as np

    from hazop_annotator.datasets.decoding.video import VideoFile

    path = folder / "fade.avi"
    codec = cv2.VideoWriter.fourcc(*"MJPG")
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, 25, (_WIDTH, _HEIGHT))
    for level in (50, 100, 150):
        writer.write(np.full((_HEIGHT, _WIDTH, 3), level, np.uint8))
    writer.release()
    _expect(np.allclose(VideoFile(path).frame(2), 150, atol=5), "A video is read wrongly.")


def _networks(folder: Path) -> str:
    import numpy as np
    import onnx.parser

    from hazop_annotator.inference import Session
    from hazop_annotator.matchers.onnx import files

    graph = '<ir_version: 8, opset_import: ["": 13]> g (float[1] x) => (float[1] y) { y = Neg(x) }'
    onnx.save(onnx.parser.parse_model(graph), folder / "test.onnx")
    session = Session(files.read(folder / "test.onnx").path)
    _expect(session.run({"x": np.ones(1, np.float32)})[0] == -1, "A network computes wrongly.")
    for needed in "huggingface_hub:hf_hub_download", "safetensors:safe_open":
        resolve_name(needed)  # for the networks that assist tagging, whose weights may be missing
    return "on the GPU" if session.uses_gpu else "on the processor"


def _outlining() -> str:
    import numpy as np

    from hazop_annotator.networks.weights import SAM

    if not SAM.is_there:
        return "not tried, since `models --download` has not been run"
    image = np.full((240, 320), 40, np.uint8)
    image[80:160, 100:220] = 220
    mask = hazop_annotator.Outliner(image).mask(inside=[(160, 120)])
    _expect(np.mean(mask != (image > 100)) < 0.02, "A click did not outline a plain box.")
    return ""


def _study(folder: Path) -> None:
    with hazop_annotator.Study.create(folder / "test.hazop") as study:
        study.add(folder / "kitti")
        box = hazop_annotator.Box(20, 20, 60, 40)
        study.desk("Zoë").tag(None, _FRAME, 0, [box], note="Glänzend")
    with hazop_annotator.Study.open(folder / "test.hazop") as study:
        _expect(list(study.table("findings").status) == ["single"], "A tag was not kept.")


def _tables(folder: Path) -> None:
    for name in "tags.csv", "tags.xlsx":
        with (
            hazop_annotator.Study.open(folder / "test.hazop") as study,
            hazop_annotator.Study.create(folder / f"{name}.hazop") as other,
        ):
            study.export("tags", folder / name)
            other.add(folder / "kitti")
            other.import_tags(folder / name)
            _expect(list(other.table("tags").note) == ["Glänzend"], f"{name} is read wrongly.")


def _matcher(folder: Path, name: str) -> str:
    with hazop_annotator.Study.open(folder / "test.hazop") as study:
        outcome = study.evaluate(name, jobs=1)
        _expect(not outcome.failed, " ".join(each.message for each in outcome.failures))
        _expect(outcome.scored, "The frame was not scored.")
        scores = study.table("scores")
    (bad4,) = scores.bad4[scores.algorithm == name]
    _expect(bad4 < _MOST_BAD4, f"It gets {bad4:.0f} % of an easy pair wrong.")
    return f"in a worker, bad-4 {bad4:.1f} %"


def _report(folder: Path) -> None:
    from hazop_annotator.report import write_report

    with hazop_annotator.Study.open(folder / "test.hazop") as study:
        for name, part in ("report.html", b"</html>"), ("report.pdf", b"%%EOF"):
            write_report(study, folder / name)
            _expect(part in (folder / name).read_bytes(), f"{name} is not complete.")
