"""This module builds an ONNX graph from a model's weights.

`recognizer.training.network` is the same network in torch.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from recognizer.array_types import Floats
from recognizer.model import Architecture

# ONNX is imported when a graph is first built, so that the window opens without it.
if TYPE_CHECKING:
    from onnx import NodeProto, TensorProto
    from onnxruntime import InferenceSession

RUNTIME_OPERATORS = "com.microsoft"
"""This is the domain of the operators that ONNX Runtime has beyond the standard."""
_EPSILON = 1e-5
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider")


def gpus() -> list[str]:
    """Return the names of the kinds of GPU that the installed ONNX Runtime can use."""
    import onnxruntime

    return [name for name in _GPUS if name in onnxruntime.get_available_providers()]


def session(graph: bytes) -> "InferenceSession":
    """Return a session that runs the graph on a GPU if ONNX Runtime has one, and otherwise on one core.

    One core is enough, because reading several pages in parallel is faster than spreading one layer over several cores.
    """
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Every input has a size of its own, so keeping a memory plan for each size would only use ever more memory.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, [*gpus(), "CPUExecutionProvider"])


class Builder:
    """A builder collects the nodes of an ONNX graph. Its methods take and return the names of tensors."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self.weights = {name: values.astype(np.float32) for name, values in weights.items()}
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | Floats, **attributes: Any) -> str:
        """Add one operator and return the name of its output. An input that is an array becomes a constant."""
        from onnx import helper, numpy_helper

        names = []
        for item in inputs:
            if isinstance(item, str):
                names.append(item)
            else:
                name = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(item, name))
                names.append(name)
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def normalised_kernel(self, name: str) -> tuple[Floats, Floats]:
        """Return a convolution's kernel and bias, with its batch normalisation folded into them."""
        norm = f"norms.{name}"
        gain = self.weights[f"{norm}.weight"] / np.sqrt(self.weights[f"{norm}.running_var"] + _EPSILON)
        bias = self.weights[f"{norm}.bias"] - self.weights[f"{norm}.running_mean"] * gain
        kernel = self.weights[f"convolutions.{name}.weight"] * gain[:, None, None, None]
        return kernel, bias

    def convolution(self, x: str, name: str, strides: list[int], is_rectified: bool) -> str:
        """Add a convolution with its batch normalisation, and with a ReLU if it `is_rectified`."""
        kernel, bias = self.normalised_kernel(name)
        y = self.node("Conv", x, kernel, bias, strides=strides, pads=[kernel.shape[2] // 2] * 4)
        return self.node("Relu", y) if is_rectified else y

    def rectified_sum(self, x: str, y: str, name: str) -> str:
        """Add a layer that sums two tensors and applies a ReLU."""
        return self.node("Relu", self.node("Add", x, y))

    def enlarged(self, x: str) -> str:
        """Add a layer that doubles the height and the width, by linear interpolation."""
        return self.node("Resize", x, "", np.array([1, 1, 2, 2], np.float32), mode="linear")

    def as_floats(self, x: str) -> str:
        """Return the output of the convolutions as floats, which in this builder it already is."""
        return x

    def linear(self, x: str, name: str) -> str:
        """Add a fully connected layer."""
        product = self.node("MatMul", x, self.weights[f"{name}.weight"].T)
        return self.node("Add", product, self.weights[f"{name}.bias"])

    def norm(self, x: str, name: str) -> str:
        """Add a layer normalisation."""
        gain = self.weights[f"{name}.weight"]
        bias = self.weights[f"{name}.bias"]
        return self.node("LayerNormalization", x, gain, bias, epsilon=_EPSILON)

    def by_frame(self, x: str, order: list[int]) -> str:
        """Put a tensor's axes in the given order, and flatten it to (frames, 1, features)."""
        transposed = self.node("Transpose", x, perm=order)
        return self.node("Reshape", transposed, np.array([0, 1, -1], np.int64))

    def lstm(self, x: str, weights: Sequence[Floats], direction: str, size: int) -> str:
        """Add ONNX's LSTM. `weights` are those of its input and its state, its biases, and its peepholes if any."""
        # The empty names skip three optional inputs: the sequence lengths and the two initial states.
        return self.node("LSTM", x, *weights[:3], "", "", "", *weights[3:], direction=direction, hidden_size=size)

    def recurrent(self, x: str, name: str, ways: Sequence[str] = ("", "_reverse")) -> str:
        """Add an LSTM. `ways` holds torch's suffix for the weights of each direction.

        The input and the output are both (steps, sequences, features). The output has the features of the
        directions side by side.
        """

        def stacked(part: str) -> Floats:
            return np.stack([self.weights[f"{name}.{part}_l0{way}"] for way in ways])

        def gates(part: str) -> Floats:
            """Return the weights with their gates moved from torch's order to ONNX's."""
            input_gate, forget_gate, cell_gate, output_gate = np.split(stacked(part), 4, axis=1)
            return np.concatenate([input_gate, output_gate, forget_gate, cell_gate], axis=1)

        hidden_weights = gates("weight_hh")
        biases = np.hstack([gates("bias_ih"), gates("bias_hh")])
        weights = [gates("weight_ih"), hidden_weights, biases]
        if f"{name}.weight_ip_l0" in self.weights:
            weights.append(np.hstack([stacked(f"weight_{gate}p") for gate in "iof"]))
        direction = "bidirectional" if len(ways) > 1 else "forward"
        y = self.lstm(x, weights, direction, hidden_weights.shape[2])
        y = self.node("Transpose", y, perm=[0, 2, 1, 3])
        return self.node("Reshape", y, np.array([0, 0, -1], np.int64))

    def finish(self, shape: list[int | str], output: str) -> bytes:
        """Return the serialised graph. Its one input is called `ink` and has the given shape."""
        from onnx import TensorProto, helper

        graph_input = helper.make_tensor_value_info("ink", TensorProto.FLOAT, shape)
        graph_output = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "athar", [graph_input], [graph_output], self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPERATORS, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())


def build(graph: Builder, architecture: Architecture) -> bytes:
    """Return the serialised graph of one of Athar's own recognition models.

    Its input `ink` is (1, 1, height, columns), with values between 0 and 1. Its output is the log-probabilities,
    as (frames, 1, labels).
    """
    x = "ink"
    for index, layer in enumerate(architecture.convolutions):
        is_residual = architecture.is_residual(index)
        y = graph.convolution(x, str(index), [layer.row_stride, layer.column_stride], not is_residual)
        x = graph.rectified_sum(y, x, f"{index}_sum") if is_residual else y
    x = graph.as_floats(x)
    x = graph.by_frame(x, [3, 0, 2, 1])
    x = graph.linear(x, "projection")
    for index in range(architecture.recurrent_layers):
        y = graph.norm(x, f"recurrent_norms.{index}")
        y = graph.recurrent(y, f"recurrent.{index}")
        x = graph.node("Add", x, y)
    x = graph.norm(x, "output_norm")
    x = graph.linear(x, "output")
    labels = len(graph.weights["output.bias"]) // architecture.frames
    x = graph.node("Reshape", x, np.array([-1, 1, labels], np.int64))
    x = graph.node("LogSoftmax", x, axis=2)
    return graph.finish([1, 1, architecture.height, "columns"], x)
