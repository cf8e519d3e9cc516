"""Finding a page's lines through ONNX Runtime."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points
from recognizer.layout.blocks import right_way_up
from recognizer.layout.join_pieces import mend
from recognizer.layout.line_band import Band
from recognizer.layout.line_polygons import outlines
from recognizer.layout.model import LayoutModel
from recognizer.layout.network import MULTIPLE, prepare, wire
from recognizer.layout.print_rows import TypeArea, type_areas
from recognizer.layout.reading_order import in_reading_order
from recognizer.layout.region import Region
from recognizer.layout.trace_lines import Trace, trace_lines
from recognizer.onnx_graph import Builder, session

_FIRST_PIXELS, _MOST_PIXELS = 800_000, 2_400_000
# The thicknesses at which the network sees lines best. A page with many outside them is looked at again.
_THINNEST, _THICKEST = 22, 56
_LONGEST_SIDE = 16_000


@dataclass(frozen=True)
class FoundLine:
    polygon: Points
    baseline: Points
    """From left to right, as it runs when the line stands upright."""
    region: Region
    block: int


@dataclass(frozen=True)
class Survey:
    """The lines that the network saw, in the pixels of `darkness`, which is the page at `scale` times its size."""

    bands: Sequence[Band]
    darkness: Floats
    scale: float
    size: tuple[int, int]

    def outlined(self, placed: Sequence[tuple[Band, Region, int]]) -> list[FoundLine]:
        """On the page, for bands that come with their regions and blocks."""
        back = np.array([[1, 0, 0.5 - 0.5 * self.scale], [0, 1, 0.5 - 0.5 * self.scale]]) / self.scale
        bands = [band.transformed(back) for band, _, _ in placed]
        return [
            FoundLine(polygon, tuple(map(tuple, np.clip(band.baseline, 0, self.size).tolist())), *place[1:])
            for band, place, polygon in zip(bands, placed, outlines(bands, self.darkness, self.scale), strict=True)
        ]

    def as_manuscript(self) -> list[FoundLine]:
        """In reading order."""
        blocks = in_reading_order(self.bands, *self.darkness.shape[::-1])
        return self.outlined([(band, block.region, n) for n, block in enumerate(blocks, 1) for band in block.bands])

    def type_areas(self) -> list[TypeArea]:
        return type_areas(self.bands, self.darkness) if self.bands else []


class _Layers(Builder):
    def convolve(self, name: str, x: str, channels: tuple[int, int], kernel: int, stride: int) -> str:
        return self.convolution(x, name, [stride, stride])

    def add(self, x: str, y: str) -> str:
        return self.node("Add", x, y)

    def rectify(self, x: str) -> str:
        return self.node("Relu", x)

    def enlarge(self, x: str) -> str:
        return self.node("Resize", x, "", np.array([1, 1, 2, 2], np.float32), mode="linear")

    def output(self, x: str, channels: tuple[int, int]) -> str:
        return self.node("Conv", x, self.weights["outputs.0.weight"], self.weights["outputs.0.bias"])


def _darkness(page: Pixels, scale: float) -> Floats:
    size = [max(1, round(side * scale)) for side in page.shape[::-1]]
    # Halving is far quicker than any other reduction that averages.
    while page.shape[1] >= 3 * size[0] and min(page.shape) > 1:
        page = cv2.resize(page, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return prepare(cv2.resize(page, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC))


def _better_scale(traces: Sequence[Trace]) -> float:
    bands = sorted((trace.band for trace in traces), key=lambda band: band.thickness)
    lengths = np.cumsum([band.length for band in bands])
    thin, usual = (bands[index].thickness for index in np.searchsorted(lengths, lengths[-1] * np.array([0.15, 0.5])))
    if thin < _THINNEST:
        return max(1, min(1.3 * _THINNEST / thin, _THICKEST / usual))
    return min(1, 0.75 * _THICKEST / thin) if thin > _THICKEST else 1


def outline_on(page: Pixels, band: Band) -> Points:
    """The polygon of one band on a grey page, such as a scholar has drawn."""
    reach = np.array([band.spine.min(0) - 2 * band.thickness, band.spine.max(0) + 2 * band.thickness])
    near = np.clip(reach[0], 0, np.array(page.shape[::-1]) - 1).astype(int)
    far = np.maximum(reach[1].astype(int), near + 1)
    scale = min(1, 40 / band.thickness)
    darkness = _darkness(page[near[1] : far[1], near[0] : far[0]], scale)
    found = outlines([Band(band.spine - near, band.thickness)], darkness, scale)[0]
    return tuple((x + int(near[0]), y + int(near[1])) for x, y in found)


class LineFinder:
    """Safe to share between threads. Each call uses one core."""

    def __init__(self, model: LayoutModel) -> None:
        layers = _Layers(model.weights)
        self._session = session(layers.finish([1, 1, "rows", "columns"], wire(layers, "ink")))

    def run(self, darkness: Floats) -> Floats:
        padded = np.pad(darkness, [(0, -side % MULTIPLE) for side in darkness.shape])
        return np.asarray(self._session.run(None, {"ink": padded[None, None]})[0][0])

    def survey(self, page: Pixels) -> Survey:
        """Of a grey page."""
        largest = min((_MOST_PIXELS / page.size) ** 0.5, _LONGEST_SIDE / max(page.shape), 4)
        scale = min((_FIRST_PIXELS / page.size) ** 0.5, largest, 2)
        traces = mend(trace_lines(self.run(darkness := _darkness(page, scale))))
        if traces and not 0.87 < (better := min(scale * _better_scale(traces), largest)) / scale < 1.15:
            scale = better
            traces = mend(trace_lines(self.run(darkness := _darkness(page, scale))))
        return Survey(right_way_up(traces) if traces else [], darkness, scale, (page.shape[1], len(page)))
