"""SAM 2.1 tiny's image encoder, Hiera (Ravi et al. 2024, arXiv:2408.00714).

Between blocks a picture is (1, rows, columns, channels).
"""

from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from hazop_annotator.inference import Session
from hazop_annotator.networks.graph import Graph

_TRUNK, _NECK = "vision_encoder.backbone", "vision_encoder.neck.convs"
# Each stage's blocks, by the side of their windows. With 0 a block sees the whole picture.
# A later stage's first block halves the rows and columns.
_WINDOWS = ((8,), (8, 4), (4, 14, 0, 14, 0, 14, 0), (14, 7))
_HEAD_CHANNELS = 96


class _Grid(NamedTuple):
    rows: int
    columns: int
    channels: int


def build(weights: Mapping[str, np.ndarray], height: int, width: int, threads: int) -> Session:
    """From a normalised "image" to its features at 1/16, 1/8 and 1/4 of its size."""
    graph = Graph(weights)
    image = graph.input("image", 1, 3, height, width)
    patches = graph.layer(f"{_TRUNK}.patch_embed.projection")
    x = graph.op("Conv", image, *patches, strides=[4, 4], pads=[3] * 4)
    grid = _Grid(height // 4, width // 4, _HEAD_CHANNELS)
    x = graph.add(graph.transpose(x, 0, 2, 3, 1), _positions(weights, grid))
    stages, number = [], 0
    for windows in _WINDOWS:
        for window in windows:
            x, grid = _block(graph, f"{_TRUNK}.blocks.{number}", x, grid, window)
            number += 1
        stages.append(x)
    return graph.session(_neck(graph, stages, height // 16, width // 16), threads)


def _positions(weights: Mapping[str, np.ndarray], grid: _Grid) -> np.ndarray:
    size = grid.columns, grid.rows
    coarse = weights[f"{_TRUNK}.pos_embed"][0]
    smooth = np.stack([cv2.resize(each, size, interpolation=cv2.INTER_CUBIC) for each in coarse])
    tiled = np.tile(weights[f"{_TRUNK}.pos_embed_window"][0], (grid.rows // 8, grid.columns // 8))
    return (smooth + tiled).transpose(1, 2, 0)


def _block(graph: Graph, name: str, x: str, grid: _Grid, window: int) -> tuple[str, _Grid]:
    normed = graph.layer_norm(x, f"{name}.layer_norm1")
    after = grid
    if f"{name}.proj.weight" in graph.weights:
        after = _Grid(grid.rows // 2, grid.columns // 2, grid.channels * 2)
        x = _halved(graph, graph.linear(normed, f"{name}.proj"), after)
    x = graph.add(x, _attention(graph, f"{name}.attn", normed, grid, after, window))
    hidden = graph.linear(graph.layer_norm(x, f"{name}.layer_norm2"), f"{name}.mlp.proj_in")
    return graph.add(x, graph.linear(graph.gelu(hidden), f"{name}.mlp.proj_out")), after


def _attention(graph: Graph, name: str, x: str, grid: _Grid, after: _Grid, window: int) -> str:
    weights, biases = (np.split(each, 3) for each in graph.layer(f"{name}.qkv"))
    wide = grid._replace(channels=after.channels)
    # The windows' padding is zeros, so it can follow the products, as long as the biases do too.
    queries, keys, values = (graph.product(x, weight) for weight in weights)
    query_window = window
    if after != grid:
        queries, query_window = _halved(graph, queries, after), window // 2
    queries = graph.add(_into_windows(graph, queries, after, query_window), biases[0])
    keys, values = (_into_windows(graph, each, wide, window) for each in (keys, values))
    # The keys' bias shifts all of a query's scores alike, and the values' passes straight through.
    mixed = graph.attention(queries, keys, values, after.channels // _HEAD_CHANNELS)
    weight, bias = graph.layer(f"{name}.proj")
    mixed = _out_of_windows(graph, mixed, after, query_window)
    return graph.affine(mixed, weight, bias + weight @ biases[2])


def _halved(graph: Graph, x: str, after: _Grid) -> str:
    """The largest of each 2x2."""
    x = graph.reshape(x, after.rows, 2, after.columns, 2, after.channels)
    for axis in (1, 3):
        x = graph.op("Max", graph.slice(x, axis, 0, 1), graph.slice(x, axis, 1, 2))
    return graph.reshape(x, 1, *after)


def _into_windows(graph: Graph, x: str, grid: _Grid, side: int) -> str:
    if not side:
        return graph.reshape(x, 1, -1, grid.channels)
    below, beside = -grid.rows % side, -grid.columns % side
    if below or beside:
        x = graph.op("Pad", x, np.array([0, 0, 0, 0, 0, below, beside, 0], np.int64))
    x = graph.reshape(x, (grid.rows + below) // side, side, -1, side * grid.channels)
    return graph.reshape(graph.transpose(x, 0, 2, 1, 3), -1, side * side, grid.channels)


def _out_of_windows(graph: Graph, x: str, grid: _Grid, side: int) -> str:
    if not side:
        return graph.reshape(x, 1, *grid)
    rows = grid.rows + -grid.rows % side
    x = graph.transpose(graph.reshape(x, rows // side, -1, side, side * grid.channels), 0, 2, 1, 3)
    x = graph.reshape(x, 1, rows, -1, grid.channels)
    return graph.slice(graph.slice(x, 1, 0, grid.rows), 2, 0, grid.columns)


def _neck(graph: Graph, stages: list[str], rows: int, columns: int) -> list[str]:
    """The finer features come in the order in which the decoder splits each cell in four."""

    def pointwise(name: str) -> tuple[np.ndarray, np.ndarray]:
        weight, bias = graph.layer(name)
        return weight[:, :, 0, 0], bias

    def narrowed(stage: int) -> str:  # two linear layers in a row are one
        first, first_bias = pointwise(f"{_NECK}.{3 - stage}")
        second, second_bias = pointwise(f"mask_decoder.conv_s{stage}")
        return graph.affine(stages[stage], second @ first, second @ first_bias + second_bias)

    top = graph.affine(stages[3], *pointwise(f"{_NECK}.0"))
    cells = graph.affine(stages[2], *pointwise(f"{_NECK}.1"))
    cells = graph.add(
        graph.reshape(cells, rows // 2, 2, columns // 2, 2, 256),
        graph.reshape(top, rows // 2, 1, columns // 2, 1, 256),
    )
    fine = graph.transpose(graph.reshape(narrowed(1), rows, 2, columns, 2 * 64), 0, 2, 1, 3)
    finest = graph.reshape(narrowed(0), rows, 2, 2, columns, 2, 2 * 32)
    finest = graph.transpose(finest, 0, 3, 1, 4, 2, 5)
    return [
        graph.reshape(cells, 1, -1, 256),
        graph.reshape(fine, -1, 64),
        graph.reshape(finest, -1, 32),
    ]
