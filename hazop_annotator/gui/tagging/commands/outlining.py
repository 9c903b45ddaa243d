"""Commands for the outlines that the machine draws."""

from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.tagging.outlining.carrier import Carrier
from hazop_annotator.gui.tagging.outlining.clicker import Clicker
from hazop_annotator.gui.tagging.tagger import Tagger


def assisting(tagger: Tagger, clicker: Clicker, carrier: Carrier) -> list[Command]:
    def may_carry() -> bool:
        return tagger.may_act and bool(carrier.is_open or (tagger.tag and tagger.tag.regions))

    return [
        Command(
            "outline.step",
            "Part or whole",
            clicker.step,
            ["Tab"],
            "Draw",
            enabled=lambda: clicker.can_step,
            group=20,
            repeats=False,
        ),
        Command(
            "tag.carry",
            "Carry the tag to the next frame, and outline it anew",
            carrier.carry,
            ["Shift+C"],
            "Tag",
            enabled=may_carry,
            group=20,
            repeats=False,
        ),
    ]
