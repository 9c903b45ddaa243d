"""The commands that inject hazards, and that export and remove synthetic frames."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hazop_annotator.errors import counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import FrameList
from hazop_annotator.gui.parts import Extension
from hazop_annotator.tasks import HasInjection

if TYPE_CHECKING:
    from hazop_annotator.study.injection.series import Injection, InjectionRecipe


class Injector(Extension):
    def commands(self) -> list[Command]:
        study, command = self.context.study, partial(Command, menu="Dataset", group=70)
        if not isinstance(study.task, HasInjection):
            return []

        def may_inject() -> bool:
            return bool(study.datasets) and not self.context.desk.is_read_only

        def has_series() -> bool:
            return any(each.source for each in study.all_datasets)

        return [
            command(
                "injection.open",
                "Inject a hazard…",
                self.open_dialog,
                ("Ctrl+J",),
                icon="flask-outline",
                enabled=may_inject,
            ),
            command(
                "injection.missing", "Inject the missing hazards", self.missing, enabled=may_inject
            ),
            command(
                "injection.export", "Export synthetic frames…", self._export, enabled=has_series
            ),
            command(
                "injection.remove",
                "Remove synthetic frames…",
                self._remove,
                enabled=lambda: may_inject() and has_series(),
            ),
        ]

    def open_dialog(self) -> None:
        from hazop_annotator.gui.injection.dialog import InjectionDialog
        from hazop_annotator.study.injection.preview import Preview

        context, current = self.context, self.context.current
        if preview := context.act(partial(Preview, context.study, current.dataset, current.frame)):
            InjectionDialog(context, preview, self._show).open()

    def missing(self) -> None:
        study, by = self.context.study, self.context.desk.analyst
        self.context.with_progress(
            "Injecting the missing hazards…",
            lambda progress: study.inject_missing(by=by, progress=progress),
            self._announce,
        )

    def show_series(self, dataset: str, hid: int) -> None:
        from hazop_annotator.study.injection.series import of_entry

        if shown := of_entry(self.context.study, dataset, hid):
            self._open(dataset, shown)

    def _announce(self, done: "Injection") -> None:
        evaluate = self.context.action("evaluation.start").trigger
        self.context.report(" ".join([done.summary, *done.notes[:2]]), "Evaluate", evaluate)

    def _show(self, done: "Injection") -> None:
        self._announce(done)
        self._open(done.datasets[0], done.series)

    def _open(self, dataset: str, shown: Sequence["InjectionRecipe"]) -> None:
        from hazop_annotator.study.injection.series import entry_of

        ids = [each.frame_id(strength) for each in shown for strength in each.strengths]
        hid = entry_of(self.context.study, shown[0])
        self.context.show_frames(FrameList(dataset, ids, f"{hid} {shown[0].effect}", hid))

    def _synthetic_dataset(self) -> str:
        """The one made from the dataset in view, or else the first."""
        study, shown = self.context.study, self.context.current.dataset
        source = study.dataset(shown).real_key if shown else None
        made = (each for each in study.all_datasets if each.source)
        return min(made, key=lambda each: each.source != source).name

    def _export(self) -> None:
        context, name = self.context, self._synthetic_dataset()

        def write(folder: Path) -> None:
            context.with_progress(
                f"Writing {name}…",
                lambda progress: context.study.export_injected(folder, name, progress=progress),
                lambda count: context.report(f"Wrote {counted(count, 'frame')} to {folder}"),
            )

        dialogs.choose_empty_folder(context.window, f"An empty folder for {name}", write)

    def _remove(self) -> None:
        context, name = self.context, self._synthetic_dataset()
        remove = partial(context.study.remove_injected, None, name, by=context.desk.analyst)
        text = f"Remove every series of “{name}”? Undo brings them back, with their scores."
        dialogs.confirm(context.window, text, "Remove", lambda: context.act(remove))
