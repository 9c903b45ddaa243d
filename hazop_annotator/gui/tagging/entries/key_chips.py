"""The entries on the number keys, with a menu to pin and free them."""

from functools import partial

from PySide6.QtGui import QContextMenuEvent

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.chips import Chip, Chips
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer.controls import passing_menu
from hazop_annotator.gui.widgets import no_mnemonic
from hazop_annotator.study.tagging.number_keys import KEYS


class KeyChips(Chips):
    def __init__(self, context: Context, tagger: Tagger) -> None:
        super().__init__(context, columns=2)
        self._tagger = tagger
        self.clicked.connect(tagger.add)
        tagger.changed.connect(self._show_keys)
        context.actions.keys_changed.connect(self._show_keys)
        self._state: object = None

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (chip := self.chip_at(event.pos())) is None:
            return
        tagger, menu = self._tagger, passing_menu(self)
        number = tagger.keys.hids.index(chip.hid) + 1
        pin = partial(tagger.pin, number)
        if not chip.is_pinned:
            menu.addAction("Pin it", partial(pin, chip.hid))
        if tagger.hid not in (None, chip.hid):
            title = no_mnemonic(tagger.title_of(tagger.hid or 0))
            menu.addAction(f"Pin {title} here instead", partial(pin, tagger.hid))
        menu.addAction("Free this key", lambda: tagger.free_key(chip.hid))
        menu.addAction(self._context.action("number.free"))
        menu.popup(event.globalPos())

    def _show_keys(self) -> None:
        tagger, keys, actions = self._tagger, self._tagger.keys, self._context.actions
        names = [actions.key_of(f"number.{number}") for number in range(1, KEYS + 1)]
        state = names, list(keys.hids), set(keys.pinned), tagger.checklist.digest
        if state == self._state:
            return
        self._state = state
        chips = [
            Chip(
                hid,
                tagger.checklist[hid].title,
                tagger.colour_of(hid),
                f"{tagger.title_of(hid)}\n{name or 'A click'} tags the frame with it. "
                "Right-click to pin or free the key.",
                key=name,
                is_pinned=hid in keys.pinned,
            )
            for name, hid in zip(names, keys.hids, strict=True)
            if hid is not None and hid in tagger.checklist
        ]
        self.show_chips(chips, f"The entries that you use get the keys {names[0]} to {names[-1]}.")
