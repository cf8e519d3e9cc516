"""This module finds a page's lines and their regions, by running two networks through ONNX Runtime."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.geometry import Points
from recognizer.integer_onnx_graph import fastest_builder
from recognizer.layout.blocks import quarter_turns, right_way_up
from recognizer.layout.join_pieces import is_sure, mend
from recognizer.layout.line_band import Band
from recognizer.layout.line_polygons import outlines
from recognizer.layout.model_file import LayoutModel
from recognizer.layout.network import LINE_NETWORK, MULTIPLE, Design, prepare
from recognizer.layout.onnx_graph import build_graph
from recognizer.layout.region_kinds import Region
from recognizer.layout.survey import Survey
from recognizer.layout.trace_lines import Trace, trace_lines
from recognizer.onnx_graph import session
from recognizer.regions.faint_lines import likely_writing
from recognizer.regions.page_maps import PageMaps
from recognizer.regions.region_borders import divide_by_region
from recognizer.regions.region_maps import GRID, REGION_NETWORK, region_maps

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# A page is scaled to about this many pixels for the first pass, and to no more than this many for the second.
_FIRST_PASS_PIXELS = 800_000
_MOST_PIXELS = 5_000_000
# The network finds lines best between these thicknesses, in pixels. A page with many others gets a second pass.
_THINNEST = 22
_THICKEST = 56
# Lines that run in several directions crowd each other, and are told apart better if they are at least this thick.
_THINNEST_IF_CROWDED = 30
# A page is crowded if this many of its lines do not run with its longest.
_FEWEST_CROSS_LINES = 10
_LONGEST_SIDE = 16_000


def _session(design: Design, weights: Mapping[str, Floats]) -> "InferenceSession":
    return session(build_graph(fastest_builder(weights), design))


def darkness_at(page: Pixels, scale: float) -> Floats:
    """Return the network's input for a grey page at `scale` times its size."""
    width, height = (max(1, round(side * scale)) for side in page.shape[::-1])
    # Halving is far quicker than any other reduction that averages.
    while page.shape[1] >= 3 * width and min(page.shape) > 1:
        page = cv2.resize(page, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return prepare(cv2.resize(page, (width, height), interpolation=interpolation))


def _rescaling_factor(traces: Sequence[Trace]) -> float:
    """Return the factor by which to rescale a page, so that the thickness of its thinner lines suits the network."""
    bands = sorted((trace.band for trace in traces), key=lambda band: band.thickness)
    # These are the 15th percentile and the median of the thicknesses, with each line weighted by its length.
    lengths = np.cumsum([band.length for band in bands])
    thin_index, median_index = np.searchsorted(lengths, lengths[-1] * np.array([0.15, 0.5]))
    thin = bands[thin_index].thickness
    median = bands[median_index].thickness
    longest = max(bands, key=lambda band: band.length)
    cross_lines = sum(abs(math.cos(band.angle - longest.angle)) < 0.96 for band in bands)
    thinnest = _THINNEST_IF_CROWDED if cross_lines >= _FEWEST_CROSS_LINES else _THINNEST
    if thin < thinnest:
        return max(1, min(1.3 * thinnest / thin, _THICKEST / median))
    if thin > _THICKEST:
        return min(1, 0.75 * _THICKEST / thin)
    return 1


def outline_on(page: Pixels, band: Band) -> Points:
    """Return the polygon for one band on a grey page, such as a band that the user has drawn."""
    margin = 2 * band.thickness
    page_size = np.array(page.shape[::-1])
    top_left = np.clip(band.spine.min(0) - margin, 0, page_size - 1).astype(int)
    bottom_right = np.maximum((band.spine.max(0) + margin).astype(int), top_left + 1)
    left, top = top_left.tolist()
    right, bottom = bottom_right.tolist()
    scale = min(1, 40 / band.thickness)
    darkness = darkness_at(page[top:bottom, left:right], scale)
    (polygon,) = outlines([Band(band.spine - top_left, band.thickness)], darkness, scale)
    return tuple((x + left, y + top) for x, y in polygon)


class LineFinder:
    """A line finder runs one layout model. It is safe to share between threads, and each call uses one core."""

    def __init__(self, model: LayoutModel) -> None:
        self._model = model
        self._line_session = _session(LINE_NETWORK, model.line_weights)

    @cached_property
    def _region_session(self) -> "InferenceSession":
        return _session(REGION_NETWORK, self._model.region_weights)

    def run(self, darkness: Floats) -> Floats:
        """Return the line network's outputs by channel, row and column, for a page as `prepare` gives it."""
        padded = np.pad(darkness, [(0, -side % MULTIPLE) for side in darkness.shape])
        batch = self._line_session.run(None, {"ink": padded[None, None]})[0]
        return np.asarray(batch[0])

    def _region_odds(self, page: Pixels, darkness: Floats, outputs: Floats, turns: int) -> Floats:
        """Return the region network's outputs by row, column and region, for a page whose text has these turns."""
        maps = region_maps(outputs, page, darkness, GRID, turns)
        batch = self._region_session.run(None, {"ink": maps.transpose(2, 0, 1)[None]})[0]
        return np.ascontiguousarray(np.rot90(batch[0].transpose(1, 2, 0), -turns))

    def survey(self, page: Pixels) -> Survey:
        """Find the lines of a grey page. If they are too thin or too thick, find them again at a better scale."""
        largest_scale = min((_MOST_PIXELS / page.size) ** 0.5, _LONGEST_SIDE / max(page.shape), 4)
        scale = min((_FIRST_PASS_PIXELS / page.size) ** 0.5, largest_scale, 2)
        darkness = darkness_at(page, scale)
        outputs = self.run(darkness)
        traces = mend(trace_lines(outputs))
        sure = [trace for trace in traces if is_sure(trace)]
        if sure:
            better_scale = min(scale * _rescaling_factor(sure), largest_scale)
            if not 0.87 < better_scale / scale < 1.15:
                scale = better_scale
                darkness = darkness_at(page, scale)
                outputs = self.run(darkness)
                traces = mend(trace_lines(outputs))
        regions = self._lines_by_region(page, darkness, outputs, traces)
        return Survey(list(regions), regions, darkness, scale, (page.shape[1], page.shape[0]))

    def _lines_by_region(
        self, page: Pixels, darkness: Floats, outputs: Floats, traces: Sequence[Trace]
    ) -> dict[Band, Region]:
        """Return the lines that these traces give, upright and cut at the borders of their regions."""
        if not any(map(is_sure, traces)):
            return {}
        upright = list(zip(right_way_up(traces), traces, strict=True))
        sure = [band for band, trace in upright if is_sure(trace)]
        faint = [band for band, trace in upright if not is_sure(trace)]
        maps = PageMaps(page, darkness, outputs, self._region_odds(page, darkness, outputs, quarter_turns(sure)))
        regions = divide_by_region(sure, maps)
        faint_in_margin = [band for band in faint if maps.likeliest_region(band) is Region.MARGIN]
        return regions | dict.fromkeys(likely_writing(faint_in_margin, regions), Region.MARGIN)
