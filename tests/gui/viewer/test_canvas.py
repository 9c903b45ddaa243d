import threading
from typing import NamedTuple

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from hazop_annotator.errors import UserError
from hazop_annotator.figures.palette import DARK
from hazop_annotator.gui.viewer import Canvas, Failure, Loader, Overlay, Viewport
from hazop_annotator.gui.viewer.overlays import rings_of
from hazop_annotator.regions import Box, Mask, paint
from tests.gui.driving import until

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def canvases(qtbot):
    pixels = np.zeros((50, 100, 3), np.uint8)
    pixels[20:30, 70:80] = (255, 0, 0)
    viewport = Viewport()
    made = [Canvas(DARK, viewport) for _ in range(2)]
    for canvas in made:
        qtbot.addWidget(canvas)
        canvas.resize(400, 300)
        canvas.set_picture(pixels)
        canvas.show()
    return made


def colour_at(canvas, x, y):
    point = canvas.to_screen().map(QPointF(x, y)).toPoint()
    return canvas.grab().toImage().pixelColor(point).name()


def test_the_wheel_zooms_about_the_cursor_and_a_drag_pans_both_views(canvases, qtbot):
    first, second = canvases
    cursor, zoom = QPointF(290, 150), first.zoom
    under = first.to_image(cursor)
    turn = (QPoint(), QPoint(0, 480), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase)
    QApplication.sendEvent(first, QWheelEvent(cursor, cursor, *turn, False))
    assert second.zoom == first.zoom > 2 * zoom
    assert (first.to_image(cursor) - under).manhattanLength() < 0.2
    qtbot.mousePress(first, LEFT, pos=QPoint(290, 150))
    qtbot.mouseMove(first, QPoint(200, 130))
    qtbot.mouseRelease(first, LEFT, pos=QPoint(200, 130))
    assert (second.to_image(QPointF(200, 130)) - under).manhattanLength() < 0.2
    assert (colour_at(second, 70.3, 25), colour_at(second, 69.7, 25)) == ("#ff0000", "#000000")


def test_an_overlay_is_painted_where_its_pixels_are(canvases):
    canvas = canvases[0]
    canvas.set_overlays([Overlay(Box(10, 10, 20, 20), "#00ff00")])
    assert colour_at(canvas, 20, 20) != colour_at(canvas, 35, 20) == "#000000"


def test_a_masks_outline_runs_along_its_pixels_edges():
    (ring,) = rings_of(Mask.from_pixels(paint([Box(3, 4, 5, 6)], 20, 20)))
    assert ring.boundingRect().getRect() == (3, 4, 5, 6)


class Thing(NamedTuple):
    nbytes: int = 10


def test_the_loader_skips_what_was_passed_over(qtbot):
    made, started, gate = [], threading.Event(), threading.Event()

    def make(key):
        made.append(key)
        started.set()
        gate.wait(10)
        return Thing()

    loader = Loader(make, budget=100, threads=1)
    loader.want([0, 1])
    started.wait(10)
    for key in range(2, 50):
        loader.want([key, 0])
    gate.set()
    until(qtbot, lambda: loader.get(49) is not None)
    loader.close()
    assert made == [0, 49]


def test_the_loader_keeps_to_its_budget_and_reports_failures(qtbot):
    def make(key):
        if key == "bad":
            raise UserError("It is damaged.")
        return Thing()

    loader = Loader(make, budget=25, threads=1)
    with qtbot.waitSignal(loader.loaded, check_params_cb=lambda key: key == 5):
        loader.want(range(6))
    assert [key for key in range(6) if loader.get(key)] == [0, 1]
    with qtbot.waitSignal(loader.loaded):
        loader.want(["bad"])
    assert loader.get("bad") == Failure("It is damaged.")
    loader.close()
