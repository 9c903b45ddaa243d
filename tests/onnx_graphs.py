"""Small ONNX graphs that match blocks, in the conventions of real exports.

Like a trained network, each depends on its convention: it saturates outside its value range, and
falls back on a preference for far things where contrast is too low.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

DISPARITIES = 24
_TO_UNIT = {
    "0..255": (1 / 255, 0),
    "0..1": (1, 0),
    "-1..1": (0.5, 0.5),
    "imagenet": ([0.229, 0.224, 0.225], [0.485, 0.456, 0.406]),
}


class Graph:
    def __init__(self):
        self.nodes, self.constants, self.inputs, self.outputs = [], [], [], []

    def input(self, name, shape, kind=TensorProto.FLOAT):
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return self("Cast", name, to=TensorProto.FLOAT)

    def output(self, name, value):
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def __call__(self, operator, *given, **attributes):
        names = [each if isinstance(each, str) else self._constant(each) for each in given]
        self.nodes.append(helper.make_node(operator, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def part(self, value, start, end, axis):
        return self("Slice", value, [start], [end], [axis])

    def save(self, path, **options):
        graph = helper.make_graph(self.nodes, "test", self.inputs, self.outputs, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
        onnx.save(model, path, **options)
        return path

    def _constant(self, value):
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name


def stereo_graph(
    names=("left", "right"),
    roles=("left", "right"),
    values="0..255",
    size=(96, 128),
    channels=3,
    multiple=0,
    channels_last=False,
    kind=TensorProto.FLOAT,
    sees=lambda graph, image: image,
):
    """The graph without outputs, and its disparity as [1, 1, height, width]."""
    graph, views = Graph(), {}

    def read(name, depth, sides):
        if not channels_last:
            return graph.input(name, [1, depth, *sides], kind)
        return graph("Transpose", graph.input(name, [1, *sides, depth], kind), perm=[0, 3, 1, 2])

    if len(names) == 1:
        both = read(names[0], 2 * channels, size or "hw")
        for place, role in enumerate(roles):
            views[role] = graph.part(both, place * channels, (place + 1) * channels, 1)
    else:
        for name, role in zip(names, roles, strict=True):
            halved = [side // 2 for side in size] if size else "yx"
            views[role] = read(name, channels, halved if "half" in role else size or "hw")
    factor, offset = (np.reshape(np.float32(each), (1, -1, 1, 1)) for each in _TO_UNIT[values])
    for role, view in views.items():
        view = graph("Clip", graph("Add", graph("Mul", view, factor), offset), 0.0, 1.0)
        if "half" in role:
            view = graph("Resize", view, "", [1.0, 1.0, 2.0, 2.0], mode="linear")
        if multiple:  # these fail on any other size
            view = graph("SpaceToDepth", view, blocksize=multiple)
            view = graph("DepthToSpace", view, blocksize=multiple)
        view = graph("ReduceMean", sees(graph, view), axes=[1])
        views[role] = graph("Sub", view, _blurred(graph, view, 9))
    costs = _costs(graph, views["left"], views["right"])
    if "half-left" in views:
        costs = graph("Add", costs, _costs(graph, views["half-left"], views["half-right"]))
    preference = 6e-4 * np.arange(DISPARITIES).reshape(1, -1, 1, 1)
    costs = graph("Add", _blurred(graph, costs, 5), preference)
    return graph, graph("Cast", graph("ArgMin", costs, axis=1), to=TensorProto.FLOAT)


def stereo_model(path, outputs=lambda graph, disparity: {"disp": disparity}, **convention):
    graph, disparity = stereo_graph(**convention)
    for name, value in outputs(graph, disparity).items():
        graph.output(name, value)
    return graph.save(path)


def _costs(graph, left, right):
    padded = graph("Pad", right, [0, 0, 0, DISPARITIES, 0, 0, 0, 1], mode="edge")
    shifted = [graph.part(padded, DISPARITIES - d, -1 - d, 3) for d in range(DISPARITIES)]
    return graph("Abs", graph("Sub", graph("Concat", *shifted, axis=1), left))


def _blurred(graph, value, side):
    return graph("AveragePool", value, kernel_shape=[side, side], pads=[side // 2] * 4)
