from PySide6.QtTest import QTest


def test_the_colours_of_disparity_can_be_set_and_reset(ann):
    ann.run("mode.truth")
    automatic, tones = ann.canvas.picture.scale, ann.space.top_bar.layers.tones
    QTest.keyClicks(tones.low, "2.5")
    QTest.keyClicks(tones.high, "x40")
    ann.wait()
    assert ann.canvas.picture.scale[:2] == (2.5, 40) != automatic[:2]
    ann.press("0")
    assert ann.canvas.picture.scale == automatic
