"""This module builds the ONNX graphs of the line finder's U-Nets."""

from recognizer.layout.network import Design, wire
from recognizer.onnx_graph import Builder


class _OnnxLayers:
    """This class implements `recognizer.layout.network.Layers` with ONNX nodes."""

    def __init__(self, graph: Builder) -> None:
        self._graph = graph

    def convolve(
        self, name: str, x: str, channels: tuple[int, int], kernel: int, stride: int, is_rectified: bool
    ) -> str:
        return self._graph.convolution(x, name, [stride, stride], is_rectified)

    def add_and_rectify(self, name: str, x: str, y: str) -> str:
        return self._graph.rectified_sum(x, y, name)

    def enlarge(self, x: str) -> str:
        return self._graph.enlarged(x)

    def output(self, x: str, channels: tuple[int, int]) -> str:
        graph = self._graph
        floats = graph.as_floats(x)
        return graph.node("Conv", floats, graph.weights["outputs.0.weight"], graph.weights["outputs.0.bias"])


def build_graph(graph: Builder, design: Design) -> bytes:
    """Return the serialised graph of a U-Net. Its input `ink` is (1, channels, rows, columns)."""
    output = wire(design, _OnnxLayers(graph), "ink")
    return graph.finish([1, design.inputs, "rows", "columns"], output)
