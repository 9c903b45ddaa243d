"""DINOv2 small, which describes each patch of a picture by 384 numbers."""

import math
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from hazop_annotator.networks import weights
from hazop_annotator.networks.sam import normalised

if TYPE_CHECKING:
    from hazop_annotator.inference import Session
    from hazop_annotator.networks.graph import Graph

PATCH = 14  # px
CHANNELS = 384
MOST_PATCHES = 600
_LAYERS, _HEADS = 12, 6


def fitted(pixels: np.ndarray) -> np.ndarray:
    """In whole patches, as many as may be, and in about its own proportions."""
    import cv2

    height, width = pixels.shape[:2]
    rows = min(max(round(math.sqrt(MOST_PATCHES * height / width)), 1), MOST_PATCHES)
    size = (MOST_PATCHES // rows * PATCH, rows * PATCH)
    shrinks = size[0] * size[1] < width * height
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def describe(pixels: np.ndarray, threads: int = 1) -> np.ndarray:
    """From uint8 grey or RGB in whole patches, to (rows, columns, CHANNELS)."""
    (tokens,) = _network(threads).run({"image": normalised(pixels)})
    return tokens[0, 1:].reshape(len(pixels) // PATCH, -1, CHANNELS)


@cache
def _network(threads: int) -> "Session":
    from hazop_annotator.networks.graph import Graph

    graph = Graph(weights.DINO.read())
    x = _tokens(graph, graph.input("image", 1, 3, "height", "width"))
    for number in range(_LAYERS):
        x = _block(graph, x, f"encoder.layer.{number}")
    return graph.session([graph.layer_norm(x, "layernorm")], threads)


def _tokens(graph: "Graph", image: str) -> str:
    """One for the whole picture, and then the patches row by row."""
    projection = graph.layer("embeddings.patch_embeddings.projection")
    patches = graph.op("Conv", image, *projection, strides=[PATCH, PATCH])
    places = graph.weights["embeddings.position_embeddings"]
    side = math.isqrt(places.shape[1] - 1)
    square = places[:, 1:].reshape(1, side, side, CHANNELS).transpose(0, 3, 1, 2)
    stretched = graph.op("Resize", square, "", "", graph.op("Shape", patches), mode="cubic")
    listed = graph.reshape(graph.add(patches, stretched), 1, CHANNELS, -1)
    whole = graph.weights["embeddings.cls_token"] + places[:, :1]
    return graph.op("Concat", whole, graph.transpose(listed, 0, 2, 1), axis=1)


def _block(graph: "Graph", x: str, name: str) -> str:
    def scaled(inner: str, layer: str, scale: str) -> str:
        weight, bias = graph.layer(f"{name}.{layer}")
        factors = graph.weights[f"{name}.{scale}.lambda1"]
        return graph.affine(inner, weight * factors[:, None], bias * factors)

    normal = graph.layer_norm(x, f"{name}.norm1")
    queries, keys, values = (
        graph.linear(normal, f"{name}.attention.attention.{each}")
        for each in ("query", "key", "value")
    )
    attended = graph.attention(queries, keys, values, _HEADS)
    x = graph.add(x, scaled(attended, "attention.output.dense", "layer_scale1"))
    wide = graph.gelu(graph.linear(graph.layer_norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"))
    return graph.add(x, scaled(wide, "mlp.fc2", "layer_scale2"))
