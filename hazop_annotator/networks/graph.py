"""Writing a network as ONNX operators around its weights, so that it runs without PyTorch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from onnx import ModelProto, helper, numpy_helper

from hazop_annotator.disk.os_errors import explained
from hazop_annotator.inference import Session

Value = str | np.ndarray  # an input or a result, by its name, or else a constant
_RUNTIME = "com.microsoft"  # onnxruntime's own, fused operators


class Graph:
    """Each method adds operators and returns the name of their result."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        self._model = ModelProto(ir_version=9, opset_import=versions)
        self._graph = self._model.graph

    def input(self, name: str, *shape: int | str) -> str:
        """Of float32. A side that is given as a word may vary."""
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(np.float32))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        result = f"{kind}{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._graph.initializer)}"
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def add(self, first: Value, second: Value) -> str:
        return self.op("Add", first, second)

    def reshape(self, x: Value, *shape: int) -> str:
        return self.op("Reshape", x, np.array(shape, np.int64))

    def transpose(self, x: Value, *order: int) -> str:
        return self.op("Transpose", x, perm=order)

    def slice(self, x: Value, axis: int, start: int, end: int) -> str:
        return self.op("Slice", x, *(np.array([each], np.int64) for each in (start, end, axis)))

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def linear(self, x: Value, name: str) -> str:
        return self.affine(x, *self.layer(name))

    def affine(self, x: Value, weight: np.ndarray, bias: np.ndarray) -> str:
        return self.add(self.product(x, weight), bias)

    def product(self, x: Value, weight: np.ndarray) -> str:
        """The weight has a row for each output, as PyTorch stores it."""
        return self.op("MatMul", x, weight.T)

    def layer_norm(self, x: Value, name: str, epsilon: float = 1e-6) -> str:
        return self.op("LayerNormalization", x, *self.layer(name), epsilon=epsilon)

    def gelu(self, x: Value) -> str:
        return self.op("Gelu", x, domain=_RUNTIME)

    def attention(self, queries: Value, keys: Value, values: Value, heads: int) -> str:
        """Each is (batch, tokens, channels). The fused operator never holds all the scores."""
        return self.op(
            "MultiHeadAttention", queries, keys, values, num_heads=heads, domain=_RUNTIME
        )

    def session(self, outputs: Sequence[str], threads: int = 1) -> Session:
        """The last thing to be asked of a graph."""
        self._graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        # From memory, onnxruntime would keep the model's bytes beside its own copy.
        with TemporaryDirectory() as folder:
            path = Path(folder) / "network.onnx"
            with explained(path, "written"):
                path.write_bytes(self._model.SerializeToString())
            del self._model, self._graph, self.weights  # for their memory
            return Session(path, threads, lean=True)
