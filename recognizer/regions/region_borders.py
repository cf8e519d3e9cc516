"""This module gives each line the region that the network sees along it, and ends the line where that region ends."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from recognizer.array_types import Floats
from recognizer.layout.line_band import Band
from recognizer.layout.region_kinds import Region
from recognizer.regions.body_line_ends import fitted_to_ink
from recognizer.regions.interlinear_glosses import interlinear_glosses
from recognizer.regions.page_maps import PageMaps
from recognizer.regions.region_maps import SEEN_REGIONS

# A line is sampled this many times in each thickness of its length.
_SAMPLES = 4
# A change of region within a line has to gain this much evidence, in nats times thicknesses.
_COST_OF_CHANGE = 2.0
# A cut moves to the least ink within this many thicknesses.
_CUT_REACH = 0.5
# The network has to see this share of a line as not the book's own.
_FOREIGN_SHARE = 0.7
# A library's banner differs from the paper by more than this share of its brightness.
_OTHER_GROUND = 0.1
# What is not the manuscript's is dropped if it is shorter than this many thicknesses, as the words of a seal are.
_SCRAP = 3.0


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


def _clearest_place(band: Band, distance: float, maps: PageMaps) -> float:
    """Return the distance along a band, near the given one, at which a cut crosses the least ink."""
    shifts = np.linspace(-_CUT_REACH, _CUT_REACH, 13)
    places = np.clip(distance + shifts * band.thickness, 0, band.length)
    edges = [replace(band, spine=band.edge(share)) for share in np.linspace(-0.3, 0.3, 9)]
    ink = sum(np.maximum(maps.darkness_at(edge.at(places * edge.length / band.length)), 0) for edge in edges)
    return float(places[np.argmin(ink + 2 * np.abs(shifts))])


def _is_foreign(band: Band, other_costs: Floats, maps: PageMaps, paper: float) -> bool:
    """Say whether a whole line is not the book's own. A long one that lies on the book's paper always is its own."""
    if np.mean(other_costs == 0) < _FOREIGN_SHARE:
        return False
    is_off_the_paper = abs(maps.ground(band) - paper) > _OTHER_GROUND * paper
    return band.length <= _SCRAP * band.thickness or is_off_the_paper


def _parts(band: Band, maps: PageMaps, paper: float) -> list[tuple[Band, Region]]:
    """Return the parts of a band that lie in different regions, from left to right."""
    count = 2 + int(_SAMPLES * band.length / band.thickness)
    body, margin, other = maps.region_costs(band.resampled(count).spine).T
    if _is_foreign(band, other, maps, paper):
        return [(band, Region.OTHER)]
    if not maps.reaches_edge(band):
        # No part of this line is on a facing page. Of two regions with the same cost, the first is chosen.
        margin = np.minimum(margin, other)
    regions = _cheapest_regions(np.column_stack([body, margin, other]))
    runs = [(SEEN_REGIONS[index], len(list(run))) for index, run in groupby(regions)]
    if len(runs) == 1:
        return [(band, runs[0][0])]
    borders = np.cumsum([length for _, length in runs[:-1]]) / count * band.length
    cuts = [0.0, *(_clearest_place(band, border, maps) for border in borders), band.length]
    parts = []
    for (region, _), start, end in zip(runs, cuts, cuts[1:], strict=False):
        if end - start > band.thickness / 2:
            part = band.part(start, end, 2 + int((end - start) / band.thickness))
            parts.append((replace(part, thickness=maps.thickness(part)), region))
    return parts


def divide_by_region(bands: Sequence[Band], maps: PageMaps) -> dict[Band, Region]:
    """Return the lines of a page, each cut where its region ends, with their regions."""
    longest = sorted(bands, key=lambda band: -band.length)[:7]
    grounds = [maps.ground(band) for band in longest]
    lengths = [band.length for band in longest]
    paper = float(np.quantile(grounds, 0.5, weights=lengths, method="inverted_cdf"))
    parts = [part for band in bands for part in _parts(band, maps, paper)]
    if all(region is Region.OTHER for _, region in parts):
        # A notice or a facing page is only told apart beside the manuscript's own writing.
        return dict.fromkeys(bands, Region.MARGIN)
    regions = {}
    for part, region in parts:
        if region is not Region.OTHER or part.length > _SCRAP * part.thickness:
            regions[part] = region
    body = [band for band, region in regions.items() if region is Region.BODY]
    regions |= dict.fromkeys(interlinear_glosses(body, maps.ink), Region.MARGIN)
    text = [band for band in body if regions[band] is Region.BODY]
    fitted = dict(zip(text, fitted_to_ink(text, maps), strict=True))
    return {fitted.get(band, band): region for band, region in regions.items()}
