"""Layouts that are described by the paths of their files."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import (
    Details,
    Layout,
    LayoutInfo,
    Part,
    add_paired,
    files_by_key,
)


@dataclass(frozen=True)
class Template:
    """A folder for each scene, some levels below the root."""

    # A scene's possible paths from the root, the longest first, with a pattern for each level.
    scenes: tuple[str, ...]
    files: Mapping[str, str]  # layer -> path in a scene without the suffix; * is the frame's name
    details: Details | Callable[[Folder], Details]  # or a function of the scene
    own_folders: str = Layout.own_folders
    marker: str = ""  # the end of a name that only this layout's scenes hold

    def layout(self, name: str, info: LayoutInfo) -> Layout:
        def scan(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
            part = Part(root)
            for scene in self._scenes(root, options.get("within", "")):
                path = scene.prefix(root)
                details = self.details(scene) if callable(self.details) else self.details
                sequence = path[:-1] if info.shots == "sequences" else ""
                add_paired(part, named_files(root, scene, self.files), details, path, sequence)
            yield part

        return Layout(name, info, self._root_of, scan, self.own_folders)

    def _root_of(self, scene: Folder) -> Folder | None:
        for pattern in self.scenes:
            root, levels = scene, pattern.split("/")
            while levels and re.fullmatch(levels[-1], root.name, re.IGNORECASE):
                root, levels = root.parent, levels[:-1]
            if not levels:
                return root if self._is_scene(scene) else None
        return None

    def _is_scene(self, scene: Folder) -> bool:
        if self.marker and not any(name.lower().endswith(self.marker) for name in scene.names):
            return False
        folders = [self.files[view].rpartition("/")[0] for view in ("left", "right")]
        tops = [folder.partition("/")[0] for folder in folders if folder]
        return scene.has(*tops) and all((scene / folder).names for folder in folders)

    def _scenes(self, root: Folder, within: str) -> Iterator[Folder]:
        def enter(folder: Folder) -> bool:
            path, picked = folder.prefix(root), f"{within}/"
            return not within or path.startswith(picked) or picked.startswith(path)

        for folder in root.walk(self.scenes[0].count("/") + 1, enter):
            if (found := self._root_of(folder)) and found.path == root.path:
                yield folder


def named_files(root: Folder, scene: Folder, files: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Layer -> what the * of its template stands for -> path from the root."""
    layers = {}
    for layer, template in files.items():
        folder, _, name = template.rpartition("/")
        start, _, end = name.partition("*")
        layers[layer] = {
            stem[len(start) : len(stem) - len(end)]: path
            for stem, path in files_by_key(root, scene / folder, layer).items()
            if stem.lower().startswith(start) and stem.lower().endswith(end)
        }
    return layers
