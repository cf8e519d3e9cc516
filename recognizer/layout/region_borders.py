"""This module gives each line the region that the network sees along it, and ends the line where that region ends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np

from recognizer.array_types import Floats
from recognizer.layout.interlinear_glosses import interlinear_glosses
from recognizer.layout.line_band import Band
from recognizer.layout.network import CELL, THICKNESS, USUAL_THICKNESS
from recognizer.layout.region_kinds import Region
from recognizer.layout.region_maps import SEEN_REGIONS

# A line is sampled this many times in each thickness of its length.
_SAMPLES = 4
# No sample counts against a region by more than this, in nats.
_STRONGEST_EVIDENCE = 3.0
# These are added to the log-odds of body, margin and other. Losing a gloss is worse than keeping a seal's words.
_PRIOR_ODDS = np.array([0, 0, -1.0], np.float32)
# A change of region within a line has to gain this much evidence, in nats times thicknesses.
_COST_OF_CHANGE = 2.0
# A cut moves to the least ink within this many thicknesses.
_CUT_REACH = 0.5
# What is not the manuscript's is dropped if it is shorter than this many thicknesses, as the words of a seal are.
_SCRAP = 3.0


@dataclass(frozen=True)
class PageMaps:
    """These are the networks' views of one page. Points are given in the pixels of `darkness`."""

    darkness: Floats
    line_outputs: Floats
    """These are the line network's outputs, by channel, row and column."""
    region_odds: Floats
    """These are the log-odds of each of `SEEN_REGIONS`, by row, column and region. They span the whole page."""

    def region_costs(self, points: Floats) -> Floats:
        """Return the evidence against each region at each point, which is 0 for the likeliest."""
        scale = np.divide(self.region_odds.shape[1::-1], self.darkness.shape[::-1])
        odds = _sampled(self.region_odds, (points + 0.5) * scale - 0.5) + _PRIOR_ODDS
        return np.asarray(np.minimum(odds.max(1, keepdims=True) - odds, _STRONGEST_EVIDENCE))

    def likeliest_region(self, band: Band) -> Region:
        """Return the region that has the least evidence against it along the whole of a band."""
        return SEEN_REGIONS[int(self.region_costs(band.resampled(8).spine).sum(0).argmin())]

    def ink(self, band: Band) -> float:
        """Return how dark the strokes along a band are."""
        return float(np.quantile(_sampled(self.darkness, band.resampled(300).edge(0.1)), 0.9))

    def thickness(self, band: Band) -> float:
        """Return the thickness that the line network sees along a band."""
        log_thickness = _sampled(self.line_outputs[THICKNESS][0], band.resampled(12).spine / CELL - 0.5)
        return USUAL_THICKNESS * math.exp(np.median(log_thickness))


def _sampled(plane: Floats, points: Floats) -> Floats:
    positions = points[None].astype(np.float32)
    return np.asarray(cv2.remap(plane, positions, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0])


def _cheapest_regions(costs: Floats) -> list[int]:
    """Return the index of a region for each sample of a line, with the least evidence against them and few changes."""
    change = _COST_OF_CHANGE * _SAMPLES
    totals = costs.sum(0)
    if totals.min() < change:
        return [int(totals.argmin())] * len(costs)
    best = costs.copy()
    for index in range(1, len(costs)):
        best[index] += np.minimum(best[index - 1], best[index - 1].min() + change)
    regions = [int(best[-1].argmin())]
    for earlier in best[-2::-1]:
        stays = earlier[regions[-1]] <= earlier.min() + change
        regions.append(regions[-1] if stays else int(earlier.argmin()))
    return regions[::-1]


def _clearest_place(band: Band, distance: float, darkness: Floats) -> float:
    """Return the distance along a band, near the given one, at which a cut crosses the least ink."""
    shifts = np.linspace(-_CUT_REACH, _CUT_REACH, 13)
    places = np.clip(distance + shifts * band.thickness, 0, band.length)
    edges = [replace(band, spine=band.edge(share)) for share in np.linspace(-0.3, 0.3, 9)]
    ink = sum(np.maximum(_sampled(darkness, edge.at(places * edge.length / band.length)), 0) for edge in edges)
    return float(places[np.argmin(ink + 2 * np.abs(shifts))])


def _parts(band: Band, maps: PageMaps) -> list[tuple[Band, Region]]:
    """Return the parts of a band that lie in different regions, from left to right."""
    count = 2 + int(_SAMPLES * band.length / band.thickness)
    regions = _cheapest_regions(maps.region_costs(band.resampled(count).spine))
    runs = [(SEEN_REGIONS[index], len(list(run))) for index, run in groupby(regions)]
    if len(runs) == 1:
        return [(band, runs[0][0])]
    borders = np.cumsum([length for _, length in runs[:-1]]) / count * band.length
    cuts = [0.0, *(_clearest_place(band, border, maps.darkness) for border in borders), band.length]
    parts = []
    for (region, _), start, end in zip(runs, cuts, cuts[1:], strict=False):
        if end - start > band.thickness / 2:
            part = band.part(start, end, 2 + int((end - start) / band.thickness))
            parts.append((replace(part, thickness=maps.thickness(part)), region))
    return parts


def divide_by_region(bands: Sequence[Band], maps: PageMaps) -> dict[Band, Region]:
    """Return the lines of a page, each cut where its region ends, with their regions."""
    parts = [part for band in bands for part in _parts(band, maps)]
    if all(region is Region.OTHER for _, region in parts):
        # A notice or a facing page is only told apart beside the manuscript's own writing.
        return dict.fromkeys(bands, Region.MARGIN)
    regions = {}
    for part, region in parts:
        if region is not Region.OTHER or part.length > _SCRAP * part.thickness:
            regions[part] = region
    body = [band for band, region in regions.items() if region is Region.BODY]
    return regions | dict.fromkeys(interlinear_glosses(body, maps.ink), Region.MARGIN)
