import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from hazop_annotator.regions import Box, Polygon, editing, to_data


@pytest.fixture
def drawer(ann):
    ann.space.tagger.choose(444)
    return ann


def regions(analyst, frame=0):
    return analyst.tags()[frame, 444].regions


def test_boxes_are_drawn_moved_reshaped_and_deleted(drawer):
    drawer.drag((40.2, 30.3), (10.3, 9.8))
    drawer.drag((60, 40), (200, 50))
    assert regions(drawer) == (Box(10, 10, 30, 20), Box(60, 40, 36, 10))
    drawer.press("V")
    drawer.drag((20, 20), (25, 12), (25, -30))
    drawer.drag((45, 20), (50, 25))
    assert regions(drawer)[0] == Box(15, 0, 35, 25)
    drawer.press("Del")
    assert regions(drawer) == (Box(60, 40, 36, 10),)
    drawer.drag((70, 45))
    drawer.press("Del")
    assert drawer.tags() == {}  # rather than a tag of the whole frame
    drawer.press("Ctrl+Z")
    assert regions(drawer) == (Box(60, 40, 36, 10),)


def test_a_click_or_a_cancelled_drag_draws_nothing(drawer):
    drawer.drag((20, 20))
    drawer.drag((20, 20), (50, 50), release=False)
    drawer.press("Esc")
    QTest.mouseRelease(drawer.canvas, Qt.MouseButton.LeftButton)
    assert drawer.tags() == {}


def test_polygons_are_drawn_and_their_corners_changed(drawer):
    drawer.press("P")
    for point in ((10, 10), (50, 10), (90, 60), (50, 40)):
        drawer.drag(point)
        if point == (90, 60):
            drawer.press("Backspace")
    drawer.press("Return", "V")
    assert regions(drawer) == (Polygon([(10, 10), (50, 10), (50, 40)]),)
    QTest.mouseDClick(drawer.canvas, Qt.MouseButton.LeftButton, pos=drawer.at(30, 25))
    QTest.mouseRelease(drawer.canvas, Qt.MouseButton.LeftButton, pos=drawer.at(30, 25))
    drawer.drag((30, 25), (10, 40))
    QTest.mouseDClick(drawer.canvas, Qt.MouseButton.LeftButton, pos=drawer.at(50, 10))
    assert regions(drawer) == (Polygon([(10, 10), (50, 40), (10, 40)]),)


def test_an_open_polygon_stays_on_its_frame_when_the_analyst_moves_on(drawer):
    drawer.press("P")
    for point in ((10, 10), (50, 10), (50, 40)):
        drawer.drag(point)
    drawer.press("D")
    assert set(drawer.tags()) == {(0, 444)}


def test_changing_the_entry_in_mid_polygon_takes_no_other_region_along(drawer):
    drawer.drag((60, 40), (90, 60))
    drawer.press("P")
    for point in ((10, 10), (50, 10), (50, 40)):
        drawer.drag(point)
    drawer.press("Down", "Return")
    assert [len(tag.regions) for tag in drawer.tags().values()] == [1, 1]


def test_the_brush_paints_and_the_eraser_rubs_out(drawer):
    drawer.press("M", "[", "[", "[")
    drawer.drag((20.5, 30.5), (70.5, 30.5))
    (mask,) = regions(drawer)
    assert mask.pixels()[26:35, 20:71].all() and not mask.pixels()[:24].any()
    drawer.press("Shift+M")
    drawer.drag((45.5, 10.5), (45.5, 50.5))
    assert regions(drawer)[0].pixels()[30, [30, 45, 60]].tolist() == [True, False, True]


def test_a_region_may_come_before_its_entry(ann):
    ann.drag((10, 10), (50, 40))
    assert ann.space.panel.field.hasFocus() and ann.tags() == {}
    ann.type("444")
    ann.press("Return")
    assert regions(ann) == (Box(10, 10, 40, 30),)


def test_a_region_belongs_to_the_view_that_it_was_drawn_on(drawer):
    drawer.press("E")
    left, right = drawer.space.view.canvases
    drawer.drag((10, 10), (50, 40), canvas=right)
    assert regions(drawer) == (Box(10, 10, 40, 30, "right"),)
    assert (len(left.overlays), len(right.overlays)) == (0, 1)


def test_a_new_region_says_which_entry_it_got_and_how_to_change_that(ann):
    ann.press("Shift+L")
    assert "First click the tag" in ann.answer("OK")
    ann.search("457")
    ann.drag((10, 10), (50, 40))
    said = ann.window.statusBar().currentMessage()
    assert said == "Outlined as 457 Repeating texture. Shift+L moves it to another entry."


def test_each_tools_hint_is_whole_on_a_small_screen(ann):
    editor = ann.space.editor
    gauge = editor.meters.gauge
    wide = gauge.width()
    ann.window.resize(1257, 707)  # as it opens on a screen of 1366 x 768
    ann.until(lambda: gauge.width() < wide)
    for name in editor.tools:
        editor.choose_tool(name)
        hint = ann.space.context.actions.spell(editor.tool.hint)
        assert 0 < gauge.fontMetrics().horizontalAdvance(hint) <= gauge.width(), hint


def test_the_gauge_tells_while_drawing_whether_it_will_count(drawer):
    gauge = drawer.space.editor.meters.gauge
    drawer.drag((10, 10), (19, 20), release=False)
    drawer.until(lambda: "Area 1.46%: too small, needs 1.56%" in gauge.text())
    QTest.mouseMove(drawer.canvas, drawer.at(22, 18))
    drawer.until(lambda: gauge.text() == "Will count  Area 1.56%  Ground truth 100%")
    assert drawer.tags() == {}


def test_stored_pixels_are_the_same_at_any_zoom(drawer):
    expected = editing.brushed(
        [Box(40, 25, 15, 12), Polygon([(38, 24), (58, 26), (47, 40)])],
        [(42, 30), (54, 35)],
        31,
        (96, 64),
        "left",
    )
    for frame, factor in enumerate((1, 0.41, 2.3)):
        drawer.canvas.fit()
        drawer.space.view.viewport.look(drawer.canvas.zoom * factor, drawer.canvas.viewport.centre)
        drawer.press("B")
        drawer.drag((40, 25), (55, 37))
        drawer.press("P")
        for point in (*expected[1].points, expected[1].points[0]):
            drawer.drag(point)
        drawer.press("M")
        drawer.drag((42.5, 30.5), (54.5, 35.5))
        assert [*map(to_data, regions(drawer, frame))] == [*map(to_data, expected)]
        drawer.press("D")


def test_stored_pixels_are_the_same_at_another_screen_scale(request, tmp_path):
    """Qt fixes the scale when it starts, so the test above runs again in a new process."""
    test = f"{request.path}::test_stored_pixels_are_the_same_at_any_zoom"
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "--basetemp",
            tmp_path,
            test,
        ],
        env={**os.environ, "QT_SCALE_FACTOR": "1.75"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
