import cv2
import numpy as np
import pytest
from onnx import TensorProto

from hazop_annotator import UserError, match
from hazop_annotator.matchers.onnx.matcher import of_file
from tests.onnx_graphs import Graph, stereo_graph, stereo_model

HALVES = ("half-left", "half-right")


def flow(graph, disparity):
    return {"output": graph("Concat", disparity, graph("Mul", disparity, 0.0), axis=1)}


def last(graph, disparity):
    return {"out": graph("Transpose", disparity, perm=[0, 2, 3, 1])}


def with_confidence(graph, disparity):
    sure = graph("Sigmoid", disparity)
    return {"output_occ": graph("Neg", sure), "output_disp": disparity, "output_conf": sure}


def halved(graph, disparity):
    return {"disp": graph("Mul", graph("Resize", disparity, "", [1.0, 1.0, 0.5, 0.5]), 0.5)}


def warm_only(graph, image):
    """As if it had only ever seen scenes with more red than blue, and took BGR."""
    warmth = graph("Sub", graph.part(image, 2, 3, 1), graph.part(image, 0, 1, 1))
    return graph("Mul", image, graph("Clip", graph("Mul", warmth, 100.0), 0.0, 1.0))


# How the graph is built, and what must be found besides its value range.
EXPORTS = {
    "Fast-FoundationStereo": (
        {
            "names": ("left_image", "right_image"),
            "values": "imagenet",
            "size": None,
            "multiple": 32,
        },
        {"width": 0, "multiple": 32},
    ),
    "Fast-FoundationStereo, fixed": ({"values": "imagenet"}, {"width": 128, "height": 96}),
    "FoundationStereo": ({}, {"inputs": "left+right", "channels": "rgb"}),
    "CREStereo": ({"outputs": flow}, {"plane": 0}),
    "CREStereo, halves first": (
        {"names": "abcd", "roles": (*HALVES, "left", "right"), "outputs": flow},
        {"inputs": "half-left+half-right+left+right"},
    ),
    "CREStereo, halves last": (
        {"names": "abcd", "roles": ("left", "right", *HALVES), "values": "0..1", "sees": warm_only},
        {"inputs": "left+right+half-left+half-right", "channels": "bgr"},
    ),
    "HITNet": ({"names": ["input"], "values": "0..1", "outputs": last}, {"channels": "rgb"}),
    "HITNet, grey": (
        {"names": ["input"], "values": "0..1", "channels": 1, "outputs": last},
        {"channels": "grey"},
    ),
    "RAFT-Stereo": (
        {"size": None, "multiple": 32, "outputs": lambda graph, d: {"flow": graph("Neg", d)}},
        {"negative": True},
    ),
    "OpenStereo": (
        {"values": "imagenet", "outputs": lambda graph, d: {"disp_pred": graph("Squeeze", d, [1])}},
        {},
    ),
    "S2M2": ({"outputs": with_confidence}, {"output": 1}),
    "misnamed": ({"roles": ("right", "left"), "values": "-1..1"}, {"inputs": "right+left"}),
    "bytes, channels last": ({"channels_last": True, "kind": TensorProto.UINT8}, {}),
    "half floats and half a map": (
        {"kind": TensorProto.FLOAT16, "outputs": halved},
        {"unit": "output"},
    ),
    "halves of any size, by 64": (
        {"names": "abcd", "roles": ("left", "right", *HALVES), "size": None, "multiple": 64},
        {"inputs": "left+right+half-left+half-right", "multiple": 64},
    ),
}


def steps(colour=(150, 120, 80), contrast=(1, 1, 1)):
    """A pair of an odd size, whose upper half is 5 px away and whose lower half 17."""
    noise = cv2.GaussianBlur(np.random.default_rng(1).normal(0, 70, (131, 320)), (0, 0), 0.8)
    texture = (colour + noise[..., None] * contrast).clip(0, 255).astype(np.uint8)
    right = np.concatenate([texture[:65, 5:306], texture[65:, 17:318]])
    return texture[:, :301], right, np.where(np.arange(131) < 65, 5, 17)[:, None]


def share_right(path, pair=None, **overrides):
    left, right, truth = pair or steps()
    return np.mean(np.abs(match(left, right, path, 24, **overrides) - truth)[:, 20:] <= 1)


@pytest.mark.parametrize("export", EXPORTS)
def test_a_convention_is_found_and_solves_another_pair(tmp_path, export):
    built, expected = EXPORTS[export]
    path = stereo_model(tmp_path / "model.onnx", **built)
    matcher = of_file(path, {})
    assert matcher.defaults.items() >= {"values": built.get("values", "0..255"), **expected}.items()
    assert "values" not in matcher.description.partition("Assumed")[2]
    assert share_right(path) > 0.93
    if built.get("kind") != TensorProto.UINT8:
        wrong = "0..255" if "values" in built else "0..1"
        assert share_right(path, values=wrong) < 0.6


def test_rgb_is_assumed_where_the_pair_cannot_tell_and_can_be_overridden(tmp_path):
    path = stereo_model(tmp_path / "m.onnx", sees=lambda graph, image: graph.part(image, 0, 1, 1))
    assert "Assumed: RGB." in of_file(path, {}).description
    blue = steps(contrast=(0, 0, 1))
    assert share_right(path, blue) < 0.1 < 0.93 < share_right(path, blue, channels="bgr")
    with pytest.raises(UserError, match=r"channels of m\.onnx cannot be 'cmy'.*rgb, bgr"):
        share_right(path, channels="cmy")


def test_a_network_with_a_bias_is_still_stereo(tmp_path):
    path = stereo_model(tmp_path / "m.onnx", lambda graph, d: {"d": graph("Add", d, 3.5)})
    left, right, truth = steps()
    assert np.median(match(left, right, path, 24) - truth) == 3.5


def test_estimates_are_cut_to_the_search_range(tmp_path):
    left, right, _ = steps()
    assert 11.9 < match(left, right, stereo_model(tmp_path / "m.onnx"), 12).max() < 12


def test_a_size_that_the_file_does_not_declare_can_be_given(tmp_path):
    path = stereo_model(
        tmp_path / "m.onnx", lambda graph, d: {"d": graph("Reshape", d, [1, 96, 128])}, size=None
    )
    with pytest.raises(UserError, match="give its width and height"):
        share_right(path)
    assert share_right(path, width=128, height=96) > 0.93


def plain(path, shapes, result):
    graph = Graph()
    graph.output("out", result(graph, *(graph.input(f"in{n}", s) for n, s in enumerate(shapes))))
    return graph.save(path)


def enormous(graph, left, right):
    return graph("ReduceMean", graph("Mul", left, graph("Reshape", right, [-1, 1, 1, 1])), axes=[0])


def cut_short(path):
    path.write_bytes(stereo_model(path).read_bytes()[:900])


def without_weights(path, location="weights.bin"):
    graph, disparity = stereo_graph()
    graph.output("disp", disparity)
    for tensor in graph.constants:
        tensor.ClearField("raw_data")
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=location)
    graph.save(path)


IMAGE = [1, 3, 64, 96]
REFUSED = {
    "one image": (
        lambda path: plain(path, [IMAGE], lambda graph, a: a),
        r"not a stereo network: it takes in0 \[1, 3, 64, 96\]",
    ),
    "no map": (
        lambda path: plain(path, [IMAGE] * 2, lambda graph, a, b: graph("GlobalAveragePool", a)),
        "none of its outputs is a map",
    ),
    "a difference": (
        lambda path: plain(path, [IMAGE] * 2, lambda graph, a, b: graph("Sub", a, b)),
        "does not seem to be a stereo network",
    ),
    "a constant": (
        lambda path: stereo_model(path, lambda graph, d: {"d": graph("Clip", d, 9.0, 9.0)}),
        "does not seem to be a stereo network",
    ),
    "not a number": (
        lambda path: stereo_model(path, lambda graph, d: {"d": graph("Mul", d, np.nan)}),
        "does not seem to be a stereo network",
    ),
    "an unknown operator": (
        lambda path: plain(path, [IMAGE] * 2, lambda graph, a, b: graph("Correlate", a, b)),
        "cannot be loaded by onnxruntime.*Correlate",
    ),
    "a huge volume": (
        lambda path: plain(path, [[1, 3, 480, 640]] * 2, enormous),
        "needs more memory",
    ),
    "huge images": (
        lambda path: stereo_model(path, size=(200_000, 300_000)),
        "needs more memory",
    ),
    "cut short": (cut_short, "is damaged"),
    "text": (lambda path: path.write_text("version https://git-lfs"), "not an ONNX file"),
    "empty": (lambda path: path.touch(), "is empty"),
    "missing": (lambda path: None, "cannot be read"),
    "no weights": (without_weights, r"keeps its weights in weights\.bin"),
    "weights elsewhere": (lambda path: without_weights(path, "../w.bin"), "outside its folder"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_model_that_will_not_do_gets_one_message(tmp_path, capfd, case):
    write, message = REFUSED[case]
    write(path := tmp_path / "model.onnx")
    with pytest.raises(UserError, match=message) as refusal:
        of_file(path, {})
    assert str(refusal.value).startswith(str(path))
    assert "\n" not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


def test_a_network_that_fails_the_known_pair_runs_once_its_values_are_stated(tmp_path):
    path = stereo_model(tmp_path / "m.onnx", lambda graph, d: {"d": graph("Clip", d, 9.0, 9.0)})
    assert (match(*steps()[:2], path, 24, values="0..1") == 9).all()
