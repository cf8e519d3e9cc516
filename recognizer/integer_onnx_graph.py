"""This module builds the recogniser's graph in 8-bit integers, which reads more than twice as fast.

It needs to know how large each convolution's output grows. Training measures that, and stores it with the weights.
"""

from collections.abc import Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.model import PEAKS, Architecture
from recognizer.onnx_graph import RUNTIME_OPERATORS, Builder

# Processors without VNNI add two products in 16 bits. Weights of seven bits keep that sum from overflowing.
_LARGEST_WEIGHT = 63
_UNSIGNED = np.array(0, np.uint8)
_SIGNED = np.array(128, np.uint8)


def _rounded(weights: Floats, axis: int | tuple[int, ...]) -> tuple[Floats, Floats, Floats]:
    """Return the weights as integers, with a scale and a zero point for each output. `axis` runs over the inputs."""
    scales = np.maximum(np.abs(weights).max(axis, keepdims=True), 1e-8) / _LARGEST_WEIGHT
    integers = np.rint(weights / scales).astype(np.int8)
    scales = scales.squeeze(axis)
    return integers, scales, np.zeros(scales.shape, np.int8)


class IntegerBuilder(Builder):
    """This builder adds layers that multiply integers. Their inputs and outputs are still floats."""

    def convolutions(self, x: str, architecture: Architecture) -> str:
        scale = np.array(1 / 255, np.float32)
        x = self.node("QuantizeLinear", x, scale, _UNSIGNED)
        for index, layer in enumerate(architecture.convolutions):
            branch_peak, output_peak = np.maximum(self.weights[PEAKS][index], 1e-6)
            output_scale = np.array(output_peak / 255, np.float32)
            kernel, bias = self.normalised_kernel(index)
            integers, kernel_scales, zeros = _rounded(kernel, (1, 2, 3))
            whole_bias = np.rint(bias / (scale * kernel_scales)).clip(-(2**30), 2**30).astype(np.int32)
            inputs: list[str | Floats] = [x, scale, _UNSIGNED, integers, kernel_scales, zeros]
            shape = {"strides": [layer.row_stride, layer.column_stride], "pads": [layer.kernel // 2] * 4}
            # An unsigned output drops whatever is negative, so no ReLU is needed.
            if architecture.is_residual(index):
                branch_scale = np.array(branch_peak / 127, np.float32)
                branch = self.node("QLinearConv", *inputs, branch_scale, _SIGNED, whole_bias, **shape)
                terms: list[str | Floats] = [branch, branch_scale, _SIGNED, x, scale, _UNSIGNED]
                x = self.node("QLinearAdd", *terms, output_scale, _UNSIGNED, domain=RUNTIME_OPERATORS)
            else:
                x = self.node("QLinearConv", *inputs, output_scale, _UNSIGNED, whole_bias, **shape)
            scale = output_scale
        return self.node("DequantizeLinear", x, scale, _UNSIGNED)

    def lstm(self, x: str, weights: Sequence[Floats], direction: str, size: int) -> str:
        input_weights, hidden_weights, biases = weights
        input_integers, *input_scaling = _rounded(input_weights.mT, 1)
        hidden_integers, *hidden_scaling = _rounded(hidden_weights.mT, 1)
        # The empty names skip the sequence lengths, the two initial states and the peepholes.
        inputs: list[str | Floats] = [x, input_integers, hidden_integers, biases, "", "", "", ""]
        inputs += [*input_scaling, *hidden_scaling]
        return self.node(
            "DynamicQuantizeLSTM", *inputs, domain=RUNTIME_OPERATORS, direction=direction, hidden_size=size
        )
