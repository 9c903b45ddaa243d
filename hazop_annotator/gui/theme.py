"""Dressing the application in the light or the dark theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from hazop_annotator.figures.palette import DARK, LIGHT, Theme, blend
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.widgets import FAINT_ICON_INK, ICON_INK
from hazop_annotator.locations import shipped

CHOICES = ("system", "light", "dark")


def chosen() -> str:
    return str(preferences().value("theme", "system"))


def wanted_theme() -> Theme:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return {"light": LIGHT, "dark": DARK}.get(chosen(), DARK if system_is_dark else LIGHT)


def apply(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = Template(shipped("resources", "window.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme),
        chevron=shipped("resources", "chevron.svg").as_posix(),
        chevron_up=shipped("resources", "chevron-up.svg").as_posix(),
        tick=shipped("resources", "tick.svg").as_posix(),
        hover=blend(theme.text, theme.window, 0.08),
        faint=_faint(theme),
        accent_hover=blend(theme.text, theme.accent, 0.15),
        notice=blend(theme.warning, theme.surface, 0.16),
    )
    ICON_INK.setRgb(QColor(theme.text).rgb())
    FAINT_ICON_INK.setRgb(QColor(_faint(theme)).rgb())
    if sheet != app.styleSheet():
        if not app.styleSheet():
            app.setStyle("Fusion")  # the one style that takes a palette alike on every system
        app.setPalette(_palette(theme))
        app.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    colours = {
        **dict.fromkeys(texts, theme.text),
        role.Base: theme.surface,
        role.AlternateBase: blend(theme.text, theme.surface, 0.025),
        role.ToolTipBase: theme.surface,
        role.PlaceholderText: theme.muted,
        role.Highlight: theme.selection,
        role.Accent: theme.accent,
        role.Link: theme.accent,
        role.Mid: theme.border,
    }
    for each, colour in colours.items():
        palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(_faint(theme)))
    return palette


def _faint(theme: Theme) -> str:
    return blend(theme.muted, theme.window, 0.55)
