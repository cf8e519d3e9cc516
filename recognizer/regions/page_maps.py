"""This module reads what the two networks saw of a page, at points and along lines."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from recognizer.array_types import Floats, Pixels
from recognizer.layout.line_band import Band
from recognizer.layout.network import CELL, THICKNESS, USUAL_THICKNESS
from recognizer.layout.region_kinds import Region
from recognizer.quantile import quantile
from recognizer.regions.region_maps import SEEN_REGIONS

# No point counts against a region by more than this, in nats.
_STRONGEST_EVIDENCE = 3.0
# These are added to the log-odds of body, margin and other. Losing a gloss is worse than keeping a seal's words.
_PRIOR_ODDS = np.array([0, 0, -1.0], np.float32)


@dataclass(frozen=True)
class PageMaps:
    """These are the networks' views of one page. Points are given in the pixels of `darkness`."""

    page: Pixels
    """This is the grey page at its own size."""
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

    def darkness_at(self, points: Floats) -> Floats:
        """Return how much darker than its surroundings the page is at each point."""
        return _sampled(self.darkness, points)

    def ground(self, band: Band) -> float:
        """Return the brightness of what a line is written on."""
        size = np.array(self.page.shape[::-1])
        points = band.resampled(30).ring(0.6) * size / self.darkness.shape[::-1]
        columns, rows = np.clip(points, 0, size - 1).astype(int).T
        return quantile(self.page[rows, columns], 0.75)

    def reaches_edge(self, band: Band) -> bool:
        """Say whether one of a line's ends is at the edge of the image, as that of a facing page's line is."""
        ends = band.lengthened(band.thickness).spine[[0, -1]]
        return bool((ends < 0).any() or (ends > self.darkness.shape[::-1]).any())

    def ink(self, band: Band) -> float:
        """Return how dark the strokes along a band are."""
        return quantile(self.darkness_at(band.resampled(300).edge(0.1)), 0.9)

    def thickness(self, band: Band) -> float:
        """Return the thickness that the line network sees along a band."""
        log_thickness = _sampled(self.line_outputs[THICKNESS][0], band.resampled(12).spine / CELL - 0.5)
        return USUAL_THICKNESS * math.exp(quantile(log_thickness, 0.5))


def _sampled(plane: Floats, points: Floats) -> Floats:
    positions = points[None].astype(np.float32)
    return np.asarray(cv2.remap(plane, positions, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0])
