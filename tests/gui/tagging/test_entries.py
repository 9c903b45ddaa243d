import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtSvg import QSvgRenderer

from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.figures.palette import DARK
from hazop_annotator.gui.tagging.entries.before_after import BeforeAfterDialog
from hazop_annotator.gui.tagging.entries.card import EntryCard
from hazop_annotator.gui.tagging.entries.diagram import themed
from hazop_annotator.gui.viewer.thumbnails import ThumbnailRow
from hazop_annotator.locations import shipped
from tests.gui.driving import click, dialog


@pytest.fixture
def ann(sit_down, study, monkeypatch):
    for module in "before_after", "card":
        monkeypatch.setattr(f"hazop_annotator.gui.tagging.entries.{module}._REST_MS", 10)
    return sit_down(study)


@pytest.fixture
def card(ann):
    return ann.space.findChild(EntryCard)


def look_up(ann, words):
    ann.press("Escape", "/")
    ann.type(words)
    ann.wait()


def brightness(image):
    return np.mean([image.pixelColor(x, x).value() for x in range(image.height())])


def colours(widget):
    image = widget.grab().toImage()
    return {image.pixel(x, y) for x in range(image.width()) for y in range(0, image.height(), 3)}


def test_everyday_words_tag_the_frame(ann):
    ann.tag("a blank wall")
    ann.tag("puddels")
    assert set(ann.tags()) == {(0, 444), (0, 705)}


def test_the_card_speaks_plainly_and_follows_the_size_rule(ann, card):
    look_up(ann, "periodic")
    assert card.title.text().endswith("Repeating texture")
    assert card.example.isVisible() and "wallpaper" in card.example.text()
    said = card.kind.text()
    assert "epipolar line is a row" in said and "1/64" in said and "Border case: hard" in said
    assert "Spatial periodic" not in said
    ann.space.context.act(lambda: ann.space.context.study.change_settings("Ann", min_area=0.03))
    assert "at least 3 % of the image" in card.kind.text()


def test_the_effect_shows_on_the_frame_in_view_and_a_click_enlarges_it(ann, card, qtbot):
    shown = card.before_after
    look_up(ann, "too dark")
    ann.until(lambda: shown.images)
    first, darkened = shown.images
    assert brightness(darkened) < brightness(first) / 2
    ann.press("Escape", "D")
    ann.until(lambda: shown.images and shown.images[0] != first)
    ann.click(shown)
    larger = dialog(qtbot, ann.window, BeforeAfterDialog)
    assert len(larger.views) == 4
    click(larger, "Close")
    look_up(ann, "unequal exposure")
    ann.until(lambda: shown.images)
    assert shown.captions[0] == "Right image" and shown.images[0] != shown.images[1]
    look_up(ann, "mirror surface")
    assert not shown.isVisible() and not ann.tags()


def test_a_diagram_shows_and_follows_the_theme(ann, card):
    for hid in (310, 551, 595, 1091, 631):
        look_up(ann, str(hid))
        assert card.diagram.isVisible() and card.diagram.path.stem == str(hid)
    assert QColor(DARK.good).rgb() not in colours(card.diagram)
    ann.space.context.theme = DARK
    ann.space.context.theme_changed.emit()
    assert QColor(DARK.good).rgb() in colours(card.diagram)
    look_up(ann, "fog")
    assert not card.diagram.isVisible()


def test_every_diagram_is_of_an_entry_and_can_be_drawn(qapp):
    paths = list(shipped("resources", "diagrams").glob("*/*"))
    assert len(paths) > 30
    for path in paths:
        assert int(path.stem) in builtin_checklist(path.parent.name)
        assert QSvgRenderer(themed(path, DARK)).isValid()


def test_candidates_are_marked_and_examples_are_not(ann, card):
    ann.tag("no texture")
    ann.until(lambda: card.examples.frames)
    (guesses,) = (each for each in card.findChildren(ThumbnailRow) if each is not card.examples)
    guesses.show_frames(card.examples.frames)
    mark = QColor(ann.space.context.theme.warning).rgb()
    assert mark in colours(guesses) and mark not in colours(card.examples)
