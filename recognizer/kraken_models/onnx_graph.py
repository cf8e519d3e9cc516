"""A converted model as an ONNX graph. `recognizer.training.vgsl_network` is the same network in torch."""

import numpy as np
import onnx

from recognizer.array_types import Floats
from recognizer.errors import ModelError
from recognizer.kraken_models.architecture import KrakenArchitecture
from recognizer.kraken_models.vgsl import CHANNELS, ROWS, Layer, parse
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.onnx_graph import Builder

# kraken leaves a sigmoid to its loss function, and so never applies it.
_ACTIVATIONS = {"r": "Relu", "t": "Tanh", "lr": "LeakyRelu"}


def _shape(*sizes: int) -> Floats:
    return np.array(sizes, np.int64)


def _recurrent(graph: Builder, layer: Layer, x: str) -> str:
    across = "y" in layer.options
    steps = graph.node("Transpose", x, perm=[0, 2, 3, 1] if across else [0, 3, 2, 1])
    y = graph.recurrent(graph.node("Squeeze", steps, _shape(0)), layer.key, layer.ways)
    if "s" in layer.options:
        y = graph.node("Gather", y, _shape(-1), axis=0)
    return graph.node("Unsqueeze", graph.node("Transpose", y, perm=[2, 0, 1] if across else [2, 1, 0]), _shape(0))


def _add(graph: Builder, layer: Layer, x: str) -> str:
    weights = [graph.weights[f"{layer.key}.{part}"] for part in layer.weight_shapes()]
    channels, rows = layer.before
    match layer.kind:
        case "series":
            for part in layer.parts:
                x = _add(graph, part, x)
        case "parallel":
            x = graph.node("Concat", *(_add(graph, part, x) for part in layer.parts), axis=CHANNELS)
        case "convolution":
            x = graph.node("Conv", x, *weights, strides=layer.stride, dilations=layer.dilation, pads=layer.padding * 2)
            if layer.options == "m":
                x = graph.node("Softmax", x, axis=CHANNELS)
            elif layer.options in _ACTIVATIONS:
                x = graph.node(_ACTIVATIONS[layer.options], x)
        case "pool":
            x = graph.node("MaxPool", x, kernel_shape=layer.kernel, strides=layer.stride)
        case "groups":
            ones = np.ones(layer.numbers, np.float32)
            x = graph.node("Reshape", x, _shape(1, len(ones), -1))
            x = graph.node(
                "Reshape", graph.node("InstanceNormalization", x, ones, 0 * ones), _shape(1, channels, rows, -1)
            )
            x = graph.node("Add", graph.node("Mul", x, weights[0][:, None, None]), weights[1][:, None, None])
        case "reshape":
            split, order = layer.regrouping()
            x = graph.node("Transpose", graph.node("Reshape", x, _shape(1, *split, -1)), perm=order)
            x = graph.node("Reshape", x, _shape(1, *layer.after, -1))
        case "addition":
            x = graph.node("Reshape", x, _shape(1, *layer.chunks(), -1))
            x = graph.node("ReduceSum", x, _shape(*layer.numbers), keepdims=0)
        case "recurrent":
            x = _recurrent(graph, layer, x)
        case "output":
            x = graph.node("LogSoftmax", graph.linear(graph.by_frame(x, [3, 0, 2, 1]), layer.key), axis=2)
    return x


def _only_arithmetic(data: bytes) -> bytes:
    """A graph could otherwise loop for ever, or name a file on this computer as one of its weights."""
    model = onnx.load_model_from_string(data)
    attributes = [attribute for node in model.graph.node for attribute in node.attribute]
    tensors = [*model.graph.initializer, *(t for a in attributes for t in (a.t, *a.tensors))]
    if (
        model.functions
        or model.graph.sparse_initializer
        or any(node.domain for node in model.graph.node)
        or any(a.HasField("g") or a.graphs or a.HasField("sparse_tensor") or a.sparse_tensors for a in attributes)
        or any(tensor.external_data for tensor in tensors)
    ):
        raise ModelError(Message("The model's graph does more than arithmetic on its own weights, and is not run."))
    return data


def build(model: Model, architecture: KrakenArchitecture) -> bytes:
    """From `ink`, (1, 1, height, columns) from left to right, to log-probabilities (frames, 1, labels)."""
    if not architecture.spec:
        return _only_arithmetic(model.weights["graph"].tobytes())
    graph, network = Builder(model.weights), parse(architecture.spec)
    x, (channels, rows) = "ink", network.before
    if rows == 1:
        x = graph.node("Transpose", x, perm=[0, ROWS, CHANNELS, 3])
    elif channels > 1:
        x = graph.node("Concat", *[x] * channels, axis=CHANNELS)
    return graph.finish([1, 1, architecture.height, "columns"], _add(graph, network, x))
