"""A packet carries some actions through a team folder. It is written once and never changed.

It is a zip file with a header, and a study that holds just those actions.
"""

import hashlib
import json
import sqlite3
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hazop_annotator.disk.writing import appearing
from hazop_annotator.errors import UserError
from hazop_annotator.store import settings
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.db import damage, file
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log.objects import Kind

SUFFIX = ".hazop-packet"
MOST_BYTES = 2**31
_HEADER, _STUDY = "header.json", "study.hazop"
_UNREADABLE = (
    *(OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError),
    *(ValueError, TypeError, LookupError),
)


class Header(NamedTuple):
    origins: frozenset[str]
    actions: frozenset[str]  # their ids, in hex
    frame_lists: frozenset[str]  # of the datasets whose frames it lists in full


@derived
def action_ids(store: Store) -> frozenset[str]:
    return frozenset(each for (each,) in store.rows("SELECT hex(id) FROM actions"))


@derived
def frame_lists(store: Store) -> dict[int, str]:
    """By dataset key, a digest of its data and frames that is the same on any machine."""
    return {
        dataset.key: hashlib.sha256(
            to_json([dataset.fingerprint, frames.index(store, dataset.key).ids]).encode()
        ).hexdigest()[:16]
        for dataset in references.datasets(store)
    }


def write(store: Store, path: Path, actions: Collection[str], lists: Collection[str]) -> None:
    """Publish those actions, and all frames of the datasets with those `frame_lists`."""
    header = {
        "origins": sorted(settings.origins(store)),
        "actions": sorted(actions),
        "frame_lists": sorted(lists),
    }
    whole = [key for key, digest in frame_lists(store).items() if digest in lists]
    with TemporaryDirectory() as scratch:
        study = Path(scratch, _STUDY)
        file.create(study, settings.checklist(store))
        with file.explained(store.path), closing(file.connect(study, read_only=False)) as db:
            store.require_in_place()
            db.execute("ATTACH ? AS source", [file.uri(store.source_file(), "mode=rw")])
            _fill(db, actions, whole)
        # Nobody would publish again what the header of a packet says that it holds.
        store.require_in_place()
        damage.require_whole(study, store.path)
        with (
            appearing(path) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packet,
        ):
            packet.writestr(_HEADER, to_json(header))
            packet.write(study, _STUDY)


def read_header(path: Path) -> Header:
    """It also makes sure that the rest of the packet is whole."""
    with _opened(path) as packet:
        if damaged := packet.testzip():
            raise zipfile.BadZipFile(damaged)
        header = json.loads(packet.read(_HEADER))
        return Header(*(frozenset(map(str, header[name])) for name in Header._fields))


def unpack(path: Path, folder: Path) -> Path:
    with _opened(path) as packet:
        return Path(packet.extract(_STUDY, folder))


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as packet:
            if sum(each.file_size for each in packet.infolist()) > MOST_BYTES:
                raise UserError(f"{path} holds more than 2 GB, so it is no packet. Remove it.")
            yield packet
    except _UNREADABLE as error:
        raise UserError(
            f"{path} is damaged, or is still being copied. It is read again when it changes."
        ) from error


def _fill(db: sqlite3.Connection, actions: Collection[str], whole: list[int]) -> None:
    """Copy the actions with all that they refer to, and none of this machine's paths and times."""
    db.execute("PRAGMA main.synchronous = OFF")
    db.execute("BEGIN")
    db.executemany(
        "INSERT INTO actions SELECT * FROM source.actions WHERE id = ?",
        [(bytes.fromhex(action),) for action in actions],
    )
    listed = ", ".join(map(str, whole))
    for statement in (
        "DELETE FROM study",
        "INSERT INTO study SELECT * FROM source.study",
        "INSERT OR IGNORE INTO checklists SELECT * FROM source.checklists",
        "INSERT INTO revisions SELECT * FROM source.revisions "
        "WHERE action IN (SELECT id FROM main.actions)",
        "INSERT INTO outlines SELECT * FROM source.outlines "
        "WHERE id IN (SELECT outline FROM main.revisions)",
        "INSERT INTO datasets SELECT key, name, layout, options, fingerprint, '', '' "
        "FROM source.datasets",
        "INSERT INTO frames SELECT key, dataset, id, position, sequence, has_truth, files, "
        f"details, gone, NULL, content FROM source.frames WHERE dataset IN ({listed}) "
        f"OR dataset IN (SELECT dataset FROM main.revisions WHERE kind = '{Kind.SEARCH}') "
        "OR key IN (SELECT frame FROM main.revisions)",
        "INSERT INTO frame_details SELECT * FROM source.frame_details "
        "WHERE key IN (SELECT details FROM main.frames)",
        "INSERT INTO extents SELECT * FROM source.extents "
        "WHERE frame IN (SELECT key FROM main.frames)",
        "INSERT INTO frame_pictures SELECT * FROM source.frame_pictures "
        "WHERE frame IN (SELECT frame FROM main.revisions)",
        "INSERT INTO pictures SELECT * FROM source.pictures WHERE stamp IN "
        "(SELECT stamp FROM main.frame_pictures UNION SELECT first FROM main.frame_pictures "
        "UNION SELECT named.value FROM main.revisions, json_each("
        "'[\"' || replace(revisions.value ->> 'picture', ' ', '\",\"') || '\"]') AS named)",
    ):
        db.execute(statement)
    db.execute("COMMIT")
