"""This module learns from the finished pages of a manuscript whether its columns are read down or across."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.columns.gutters import fold_likeness, image_corners
from recognizer.geometry import Points, axes

# A page adds this much to the log-odds, and all pages of its kind together at most that much. The machine's own pages
# count for little, so that one mistake does not spread through a book.
_FOR_A_FOUND_PAGE = 0.75
_FOR_ALL_FOUND_PAGES = 3.0
_FOR_A_CORRECTED_PAGE = 6.0
_FOR_ALL_CORRECTED_PAGES = 10.0
# A page shows a habit only if it has this many pairs of lines side by side.
_FEWEST_PAIRS = 4


@dataclass(frozen=True)
class Habits:
    """These are the log-odds that a manuscript is read down each side of a gutter, and not across it."""

    at_fold: float = 0.0
    """This is for a gutter that lies where the fold of an opening would."""
    within_page: float = 0.0


@dataclass(frozen=True)
class OrderedPage:
    """This is a page whose running text is already in order."""

    outlines: Sequence[Points]
    """These are the polygons of the body's lines, in reading order."""
    angle: float
    """The text runs at this angle."""
    size: tuple[int, int]
    is_corrected: bool


def _votes(page: OrderedPage) -> tuple[int, int]:
    """Return how a page is read at a fold, and at its other gutters: 1 for down, -1 for across and 0 if it has none."""
    if len(page.outlines) < _FEWEST_PAIRS:
        return 0, 0
    outlines = [np.array(outline) @ axes(page.angle).T for outline in page.outlines]
    lefts, tops = np.array([outline.min(0) for outline in outlines]).T
    rights, bottoms = np.array([outline.max(0) for outline in outlines]).T
    ys = (tops + bottoms) / 2
    heights = bottoms - tops
    is_long = rights - lefts > 2.5 * heights
    corners = image_corners(*page.size, page.angle)
    at_fold: list[int] = []
    within_page: list[int] = []
    for index in np.flatnonzero(is_long):
        facing = is_long & (np.abs(ys - ys[index]) < heights[index] / 2) & (rights < lefts[index] + heights[index])
        if facing.any():
            nearest = int(np.where(facing, rights, -np.inf).argmax())
            vote = -1 if nearest == index + 1 else 1
            is_fold = fold_likeness((lefts[index] + rights[nearest]) / 2, rights.max() - lefts.min(), corners)
            (at_fold if is_fold else within_page).append(vote)
    return _majority(at_fold), _majority(within_page)


def _majority(votes: Sequence[int]) -> int:
    return int(np.sign(sum(votes))) if len(votes) >= _FEWEST_PAIRS else 0


def habits_of(pages: Iterable[OrderedPage]) -> Habits:
    """Return what the order of these pages says about the rest of their manuscript."""
    found = np.zeros(2)
    corrected = np.zeros(2)
    for page in pages:
        if page.is_corrected:
            corrected += _votes(page)
        else:
            found += _votes(page)
    from_found = np.clip(_FOR_A_FOUND_PAGE * found, -_FOR_ALL_FOUND_PAGES, _FOR_ALL_FOUND_PAGES)
    from_corrected = np.clip(_FOR_A_CORRECTED_PAGE * corrected, -_FOR_ALL_CORRECTED_PAGES, _FOR_ALL_CORRECTED_PAGES)
    # Where the scholar has spoken, the pages that they have yet to correct do not count.
    at_fold, within_page = np.where(corrected != 0, from_corrected, from_found).tolist()
    return Habits(at_fold, within_page)
