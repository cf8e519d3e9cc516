"""This module builds graphs that compute in 8-bit integers, which is more than twice as fast.

That needs each layer's peak, which is how large its output grows. Training measures the peaks, and stores them with
the weights. A network without them computes in floats.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from recognizer.array_types import Floats
from recognizer.model import PEAK
from recognizer.onnx_graph import RUNTIME_OPERATORS, Builder, gpus, session

# Processors without VNNI add two products in 16 bits. Weights of seven bits keep that sum from overflowing.
_LARGEST_WEIGHT = 63
# A layer's peak is reached on all but this share of the inputs that it is measured on.
_CLIPPED_SHARE = 0.1


def _rounded(weights: Floats, axis: int | tuple[int, ...]) -> tuple[Floats, Floats, Floats]:
    """Return the weights as integers, with a scale and a zero point for each output. `axis` runs over the inputs."""
    scales = np.maximum(np.abs(weights).max(axis, keepdims=True), 1e-8) / _LARGEST_WEIGHT
    integers = np.rint(weights / scales).astype(np.int8)
    scales = scales.squeeze(axis)
    return integers, scales, np.zeros(scales.shape, np.int8)


def _scaling(peak: float, is_signed: bool) -> tuple[Floats, Floats]:
    """Return the scale and the zero point of a tensor. An unsigned one drops what is negative, as a ReLU does."""
    largest, zero = (127, 128) if is_signed else (255, 0)
    return np.array(max(peak, 1e-6) / largest, np.float32), np.array(zero, np.uint8)


class _IntegerBuilder(Builder):
    """This builder's convolutions and LSTMs multiply integers."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        super().__init__(weights)
        self._scalings: dict[str, tuple[Floats, Floats]] = {}
        """This gives the scale and the zero point of each tensor of integers, by its name."""

    def _scaled(self, x: str, scaling: tuple[Floats, Floats]) -> str:
        self._scalings[x] = scaling
        return x

    def convolution(self, x: str, name: str, strides: list[int], is_rectified: bool) -> str:
        scaling = _scaling(self.weights[PEAK + name].item(), not is_rectified)
        if x not in self._scalings:
            # The first layer has only one input channel, for which floats are faster.
            floats = super().convolution(x, name, strides, is_rectified)
            return self._scaled(self.node("QuantizeLinear", floats, *scaling), scaling)
        kernel, bias = self.normalised_kernel(name)
        integers, kernel_scales, zeros = _rounded(kernel, (1, 2, 3))
        scale, zero = self._scalings[x]
        whole_bias = np.rint(bias / (scale * kernel_scales)).clip(-(2**30), 2**30).astype(np.int32)
        inputs: list[str | Floats] = [x, scale, zero, integers, kernel_scales, zeros, *scaling, whole_bias]
        return self._scaled(
            self.node("QLinearConv", *inputs, strides=strides, pads=[kernel.shape[2] // 2] * 4), scaling
        )

    def rectified_sum(self, x: str, y: str, name: str) -> str:
        scaling = _scaling(self.weights[PEAK + name].item(), is_signed=False)
        inputs: list[str | Floats] = [x, *self._scalings[x], y, *self._scalings[y], *scaling]
        return self._scaled(self.node("QLinearAdd", *inputs, domain=RUNTIME_OPERATORS), scaling)

    def enlarged(self, x: str) -> str:
        return self._scaled(super().enlarged(x), self._scalings[x])

    def as_floats(self, x: str) -> str:
        return self.node("DequantizeLinear", x, *self._scalings[x])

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


def fastest_builder(weights: Mapping[str, Floats]) -> Builder:
    """Return a builder in integers if the weights have peaks, and otherwise one in floats, which a GPU needs too."""
    has_peaks = any(name.startswith(PEAK) for name in weights)
    return _IntegerBuilder(weights) if has_peaks and not gpus() else Builder(weights)


class _MeasuringBuilder(Builder):
    """This builder's graph gives the largest value of each layer in place of the network's output."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        super().__init__(weights)
        self.largest: dict[str, str] = {}

    def _measured(self, x: str, name: str) -> str:
        self.largest[name] = self.node("ReduceMax", self.node("Abs", x))
        return x

    def convolution(self, x: str, name: str, strides: list[int], is_rectified: bool) -> str:
        return self._measured(super().convolution(x, name, strides, is_rectified), name)

    def rectified_sum(self, x: str, y: str, name: str) -> str:
        return self._measured(super().rectified_sum(x, y, name), name)

    def finish(self, shape: list[int | str], output: str) -> bytes:
        return super().finish(shape, self.node("Concat", *self.largest.values(), axis=0))


def with_peaks(
    weights: Mapping[str, Floats], build: Callable[[Builder], bytes], inputs: Iterable[Floats]
) -> dict[str, Floats]:
    """Return the weights with the peaks that the network of `build` has on these images, each by rows and columns."""
    builder = _MeasuringBuilder(weights)
    graph = session(build(builder))
    largest = [graph.run(None, {"ink": image[None, None]})[0].ravel() for image in inputs]
    peaks = np.quantile(largest, 1 - _CLIPPED_SHARE, axis=0).astype(np.float32)
    return {**weights, **{PEAK + name: peak for name, peak in zip(builder.largest, peaks[:, None], strict=True)}}
