"""The frame in view as it is, and with the chosen entry's effect."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from hazop_annotator.checklist import Entry
from hazop_annotator.errors import UserError
from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.viewer import Canvas, Viewport
from hazop_annotator.gui.viewer.picture import Picture, to_qimage
from hazop_annotator.gui.widgets import label, row, tooltip
from hazop_annotator.injection import Effect
from hazop_annotator.study.injection.illustration import Illustration, effect_of, illustrate

_SMALL, _LARGE = 320, 960  # the widths at which the effect is made
_HEIGHT, _CAPTION, _GAP = 96, 16, 4
_REST_MS = 250  # so that stepping through frames or entries makes no pictures


class BeforeAfter(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(accessibleName="Before and after")
        self._context = context
        self._entry: Entry | None = None
        self._effect: Effect | None = None
        self.images: list[QImage] = []
        self.captions: list[str] = []
        self._focus = (0, 0)
        self.setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip("A simulation on the frame in view. Click to see it larger."))
        self.reloader = Reloader(self, context, self._job, self._present, on_error=self._refuse)
        context.current.frame_changed.connect(self._look_again)

    def show_entry(self, entry: Entry | None) -> None:
        self._entry, self.images, self.captions = entry, [], []
        self._effect = effect_of(self._context.study, entry.hid) if entry else None
        self.setVisible(self._effect is not None)
        self.update()
        self._look_again()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.images and self._entry and self._effect:
            show = partial(_enlarge, self._context, self._entry)
            self._context.in_background(self._making(self._effect, _LARGE), show, key=self)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, width = self._context.theme, (self.width() - _GAP) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(QColor(theme.muted))
            if not self.images:
                painter.fillRect(self.rect(), QColor(theme.canvas))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(8, 0, -8, 0), flags, "".join(self.captions))
            for number, image in enumerate(self.images):
                box = QRectF(number * (width + _GAP), 0, width, _HEIGHT - _CAPTION)
                painter.drawImage(box, image, self._part(image, box))
                below = QRectF(box.left(), box.bottom(), width, _CAPTION)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self.captions[number])

    def _part(self, image: QImage, box: QRectF) -> QRectF:
        """What fills the box, around the change: all of a wide frame would be a sliver."""
        size = box.size().scaled(image.size(), Qt.AspectRatioMode.KeepAspectRatio)
        x, y = self._focus
        left = min(max(x - size.width() / 2, 0), image.width() - size.width())
        top = min(max(y - size.height() / 2, 0), image.height() - size.height())
        return QRectF(left, top, size.width(), size.height())

    def _look_again(self) -> None:
        if self._effect is not None:
            self.reloader.reload_after(_REST_MS)

    def _making(self, effect: Effect, width: int) -> Callable[[], Illustration]:
        study, current = self._context.study, self._context.current
        return partial(illustrate, study, current.dataset, current.frame, effect, width)

    def _job(self) -> Callable[[], Illustration | None]:
        if self._effect is None or not self._context.current.frame:
            return lambda: None
        return self._making(self._effect, _SMALL)

    def _present(self, made: Illustration | None) -> None:
        if made is not None and not self.reloader.is_due:
            view, self._focus = made.changed_view, made.focus
            self.images = [to_qimage(pictures.toned(pair[view])) for pair in made]
            self.captions = ["Right image" if view else "This frame", "Simulated"]
            self.update()

    def _refuse(self, error: UserError) -> None:
        if not self.reloader.is_due:
            self.images, self.captions = [], [str(error)]
            self.update()


class BeforeAfterDialog(Dialog):
    def __init__(self, context: Context, entry: Entry, made: Illustration) -> None:
        super().__init__(context.window, f"What “{entry.title}” looks like")
        self.fill(label(entry.criterion, wrap=True))
        viewport = Viewport(self)
        self.views: list[Canvas] = []
        for pair, state in zip(made, ("as it is", "simulated"), strict=True):
            canvases = [Canvas(context.theme, viewport) for _ in pair]
            for canvas, image, side in zip(canvases, pair, ("Left", "Right"), strict=True):
                canvas.set_picture(Picture(pictures.toned(image)), f"{side}, {state}")
            self.body.addLayout(row(*canvases), 1)
            self.views += canvases
        self.add_buttons("Close", "")
        self.resize(context.window.size() * 0.85)


def _enlarge(context: Context, entry: Entry, made: Illustration) -> None:
    BeforeAfterDialog(context, entry, made).open()
