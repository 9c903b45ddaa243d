"""SAM 2.1's prompt encoder and mask decoder: from a picture's features and clicks to masks."""

from collections.abc import Mapping, Sequence

import numpy as np

from hazop_annotator.inference import Session
from hazop_annotator.networks.graph import Graph

_NAME = "mask_decoder"
_HEADS = 8
_EPSILON = 1e-5


class Decoder:
    def __init__(
        self, weights: Mapping[str, np.ndarray], height: int, width: int, threads: int
    ) -> None:
        self._rows, self._columns = height // 16, width // 16
        self._waves = weights["prompt_encoder.shared_embedding.positional_embedding"]
        self._labels = weights["prompt_encoder.point_embed.weight"]
        self._end = weights["prompt_encoder.not_a_point_embed.weight"]
        asked = ("obj_score_token", "iou_token", "mask_tokens")
        self._start = np.concatenate([weights[f"{_NAME}.{each}.weight"] for each in asked])
        ys, xs = np.mgrid[: self._rows, : self._columns].reshape(2, -1) + 0.5
        places = self._embedded(np.column_stack([xs / self._columns, ys / self._rows]))
        self._session = _build(Graph(weights), places, threads)

    def run(
        self, features: Sequence[np.ndarray], points: np.ndarray, labels: Sequence[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        prompt = self._embedded(points) + self._labels[list(labels)]
        tokens = np.concatenate([self._start, prompt, self._end])[None]
        feeds = dict(zip(("cells", "fine", "finest"), features, strict=True))
        logits, expected = self._session.run({**feeds, "tokens": tokens})
        quarters = logits.reshape(4, self._rows, self._columns, 2, 2, 2, 2)
        maps = quarters.transpose(0, 1, 3, 5, 2, 4, 6).reshape(4, 4 * self._rows, -1)
        return maps, expected.ravel()

    def _embedded(self, points: np.ndarray) -> np.ndarray:
        angles = 2 * np.pi * (2 * points - 1) @ self._waves
        return np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)


def _build(graph: Graph, places: np.ndarray, threads: int) -> Session:
    count, weights = len(places), graph.weights
    blank = weights["no_memory_embedding"] + weights["prompt_encoder.no_mask_embed.weight"]
    cells = graph.add(graph.input("cells", 1, count, 256), blank)
    tokens, cells = _two_way(graph, graph.input("tokens", 1, "tokens", 256), cells, places)
    x = _split_in_four(graph, cells, "upscale_conv1", graph.input("fine", 4 * count, 64))
    x = graph.gelu(graph.layer_norm(x, f"{_NAME}.upscale_layer_norm"))
    x = graph.gelu(_split_in_four(graph, x, "upscale_conv2", graph.input("finest", 16 * count, 32)))
    heads = (_head(graph, tokens, 2 + n, f"output_hypernetworks_mlps.{n}") for n in range(4))
    logits = graph.op("Gemm", graph.op("Concat", *heads, axis=0), x, transB=1)
    expected = graph.op("Sigmoid", _head(graph, tokens, 1, "iou_prediction_head"))
    return graph.session([logits, expected], threads)


def _two_way(graph: Graph, prompt: str, cells: str, places: np.ndarray) -> tuple[str, str]:
    """The tokens attend to each other and to the cells, and the cells to them."""

    def of_tokens(name: str) -> str:
        return graph.linear(graph.add(tokens, prompt), name)

    def of_cells(name: str) -> str:  # their places never change, so they are part of the bias
        weight, bias = graph.layer(name)
        return graph.affine(cells, weight, places @ weight.T + bias)

    def attend(name: str, queries: str, keys: str, source: str) -> str:
        values = graph.linear(source, f"{name}.v_proj")
        return graph.linear(graph.attention(queries, keys, values, _HEADS), f"{name}.o_proj")

    def from_cells(name: str) -> str:
        return attend(name, of_tokens(f"{name}.q_proj"), of_cells(f"{name}.k_proj"), cells)

    def join(x: str, change: str, norm: str) -> str:
        return graph.layer_norm(graph.add(x, change), norm, _EPSILON)

    tokens = prompt
    for number in range(2):
        layer = f"{_NAME}.transformer.layers.{number}"
        name, norm = f"{layer}.self_attn", f"{layer}.layer_norm"
        if number == 0:
            queries, keys = (graph.linear(prompt, f"{name}.{each}_proj") for each in "qk")
            tokens = graph.layer_norm(attend(name, queries, keys, prompt), f"{norm}1", _EPSILON)
        else:
            queries, keys = (of_tokens(f"{name}.{each}_proj") for each in "qk")
            tokens = join(tokens, attend(name, queries, keys, tokens), f"{norm}1")
        tokens = join(tokens, from_cells(f"{layer}.cross_attn_token_to_image"), f"{norm}2")
        hidden = graph.op("Relu", graph.linear(tokens, f"{layer}.mlp.proj_in"))
        tokens = join(tokens, graph.linear(hidden, f"{layer}.mlp.proj_out"), f"{norm}3")
        name = f"{layer}.cross_attn_image_to_token"
        change = attend(name, of_cells(f"{name}.q_proj"), of_tokens(f"{name}.k_proj"), tokens)
        cells = join(cells, change, f"{norm}4")
    change = from_cells(f"{_NAME}.transformer.final_attn_token_to_image")
    return join(tokens, change, f"{_NAME}.transformer.layer_norm_final_attn"), cells


def _split_in_four(graph: Graph, x: str, name: str, detail: str) -> str:
    """A transposed convolution of 2x2, with each cell's quarters in a row."""
    weight, bias = graph.layer(f"{_NAME}.{name}")
    quarters = weight.transpose(2, 3, 1, 0).reshape(4 * len(bias), -1)
    x = graph.affine(x, quarters, np.tile(bias, 4))
    return graph.add(graph.reshape(x, -1, len(bias)), detail)


def _head(graph: Graph, tokens: str, place: int, name: str) -> str:
    x = graph.reshape(graph.slice(tokens, 1, place, place + 1), 1, -1)
    for layer in ("proj_in", "layers.0"):
        x = graph.op("Relu", graph.linear(x, f"{_NAME}.{name}.{layer}"))
    return graph.linear(x, f"{_NAME}.{name}.proj_out")
