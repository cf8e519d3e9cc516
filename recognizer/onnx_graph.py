"""A model's weights as an ONNX graph. `recognizer.training.network` is the same network in torch."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from recognizer.array_types import Floats
from recognizer.model import Architecture, Model

# ONNX is imported when a graph is first built, so that the window opens without it.
if TYPE_CHECKING:
    from onnx import NodeProto, TensorProto
    from onnxruntime import InferenceSession

_EPSILON = 1e-5
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider")


def session(graph: bytes) -> "InferenceSession":
    """On a GPU if ONNX Runtime has one, and else on one core: pages in parallel beat layers in parallel."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Every input has a size of its own, and a plan kept for each would only grow.
    options.enable_mem_pattern = False
    gpus = [name for name in _GPUS if name in onnxruntime.get_available_providers()]
    return onnxruntime.InferenceSession(graph, options, [*gpus, "CPUExecutionProvider"])


class Builder:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self.weights = {name: values.astype(np.float32) for name, values in weights.items()}
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | Floats, **attributes: Any) -> str:
        from onnx import helper, numpy_helper

        names = []
        for item in inputs:
            if not isinstance(item, str):
                self.constants.append(numpy_helper.from_array(item, f"constant{len(self.constants)}"))
            names.append(item if isinstance(item, str) else self.constants[-1].name)
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def convolution(self, x: str, index: int | str, strides: list[int]) -> str:
        """With its batch normalisation folded in."""
        gain, bias, mean, variance = (
            self.weights[f"norms.{index}.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain / np.sqrt(variance + _EPSILON)
        kernel = self.weights[f"convolutions.{index}.weight"] * gain[:, None, None, None]
        return self.node("Conv", x, kernel, bias - mean * gain, strides=strides, pads=[kernel.shape[2] // 2] * 4)

    def linear(self, x: str, name: str) -> str:
        return self.node("Add", self.node("MatMul", x, self.weights[f"{name}.weight"].T), self.weights[f"{name}.bias"])

    def norm(self, x: str, name: str) -> str:
        gain, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.node("LayerNormalization", x, gain, bias, epsilon=_EPSILON)

    def by_frame(self, x: str, order: list[int]) -> str:
        """As (frames, 1, features)."""
        return self.node("Reshape", self.node("Transpose", x, perm=order), np.array([0, 1, -1], np.int64))

    def recurrent(self, x: str, name: str, ways: Sequence[str] = ("", "_reverse")) -> str:
        """From (steps, sequences, features) to the same, with the directions' features side by side."""

        def stacked(part: str) -> Floats:
            return np.stack([self.weights[f"{name}.{part}_l0{way}"] for way in ways])

        def gates(part: str) -> Floats:
            """From torch's order of gates (i f c o) to ONNX's (i o f c)."""
            i, f, c, o = np.split(stacked(part), 4, axis=1)
            return np.concatenate([i, o, f, c], axis=1)

        hidden = gates("weight_hh")
        inputs: list[str | Floats] = [x, gates("weight_ih"), hidden, np.hstack([gates("bias_ih"), gates("bias_hh")])]
        if f"{name}.weight_ip_l0" in self.weights:
            inputs += ["", "", "", np.hstack([stacked(f"weight_{gate}p") for gate in "iof"])]
        direction = "bidirectional" if len(ways) > 1 else "forward"
        y = self.node("LSTM", *inputs, direction=direction, hidden_size=hidden.shape[2])
        return self.node("Reshape", self.node("Transpose", y, perm=[0, 2, 1, 3]), np.array([0, 0, -1], np.int64))

    def finish(self, shape: list[int | str], output: str) -> bytes:
        """The graph from an input called `ink`, of that shape."""
        from onnx import TensorProto, helper

        ends = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, s) for name, s in (("ink", shape), (output, None))
        ]
        whole = helper.make_graph(self.nodes, "athar", ends[:1], ends[1:], self.constants)
        model = helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return bytes(model.SerializeToString())


def build(model: Model, architecture: Architecture) -> bytes:
    """From `ink`, (1, 1, height, columns) between 0 and 1, to log-probabilities (frames, 1, labels)."""
    graph, x = Builder(model.weights), "ink"
    for index, layer in enumerate(architecture.convolutions):
        y = graph.convolution(x, index, [layer.row_stride, layer.column_stride])
        x = graph.node("Relu", graph.node("Add", y, x) if architecture.is_residual(index) else y)
    x = graph.linear(graph.by_frame(x, [3, 0, 2, 1]), "projection")
    for index in range(architecture.recurrent_layers):
        x = graph.node("Add", x, graph.recurrent(graph.norm(x, f"recurrent_norms.{index}"), f"recurrent.{index}"))
    x = graph.linear(graph.norm(x, "output_norm"), "output")
    x = graph.node("LogSoftmax", graph.node("Reshape", x, np.array([-1, 1, model.codec.size], np.int64)), axis=2)
    return graph.finish([1, 1, architecture.height, "columns"], x)
