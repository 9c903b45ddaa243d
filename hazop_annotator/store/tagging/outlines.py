"""An outline is the list of regions of one tag or ruling, stored once under its hash."""

import json
import operator
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from typing import Any

from hazop_annotator.regions import Box, Region, bounds, from_data, to_data
from hazop_annotator.store.db.canonical_json import digest, to_json
from hazop_annotator.store.db.columns import Integers, integers
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import WHOLE_FRAME


def save(store: Store, regions: Sequence[Region]) -> int:
    if not regions:
        return WHOLE_FRAME
    text = to_json([to_data(region) for region in regions])
    outline = id_of(text)
    views = {region.view for region in regions}
    is_box = len(regions) == 1 and isinstance(regions[0], Box)
    store.execute(
        "INSERT OR IGNORE INTO outlines VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (outline, text, views.pop() if len(views) == 1 else "both", is_box, *bounds(regions)),
    )
    return outline


def id_of(text: str) -> int:
    return digest(text.encode())


def load(store: Store, outline: int) -> tuple[Region, ...]:
    if outline == WHOLE_FRAME:
        return ()
    return parse(store.rows("SELECT regions FROM outlines WHERE id = ?", [int(outline)])[0][0])


def load_texts(store: Store, outlines: Collection[int]) -> dict[int, str]:
    """Many at once, as `parse` takes them."""
    query = "SELECT id, regions FROM outlines WHERE id IN (SELECT value FROM json_each(?))"
    return dict(store.rows(query, [to_json(list(outlines))]))


def load_data(store: Store, outlines: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    """Many at once, with each region as `regions.to_data` gives it."""
    texts = load_texts(store, outlines)
    return dict(zip(texts, json.loads(f"[{','.join(texts.values())}]"), strict=True))


def shapes(store: Store) -> dict[str, Integers]:
    """The columns outline, is_box, x0, y0, x1, y1, and views, which has one bit for each view."""
    views = "(view != 'right') + (view != 'left') * 2"
    columns = {name: name for name in ("is_box", "x0", "y0", "x1", "y1")}
    return integers(store, "outlines", {"outline": "id", "views": views, **columns})


def parse(text: str) -> tuple[Region, ...]:
    return tuple(from_data(data) for data in json.loads(text))


def union_id(outlines: Iterable[int]) -> int:
    """The id under which the extent of several outlines together is kept."""
    return reduce(operator.xor, set(outlines), WHOLE_FRAME)


def any_drawn(store: Store) -> bool:
    return bool(store.rows("SELECT 1 FROM outlines LIMIT 1"))
