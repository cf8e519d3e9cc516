"""This module aligns a line with stretches of a library, letter by letter, and scores each alignment."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from athar.evidence.parallels.letter_codes import SHAPE
from athar.evidence.parallels.library_index import Index
from recognizer.array_types import Floats

MATCH = 4
"""An identical letter earns this many points."""
# A letter that differs only in its dots earns the first of these, and any other error costs the second.
_SAME_SHAPE = 2
_ERROR = 4
# Words that one side lacks cost this once, and then 1 for each letter.
_SKIP = 10
# Chance alone earns this much for each letter, at the best of millions of places.
_CHANCE = 0.27 * MATCH

# One search compares this many places roughly.
_MOST_SCREENED = 3000
MOST_ALIGNED = 24
"""One search aligns at most this many places letter by letter."""
# This many low bits of a cell hold a column of the window.
_BITS = 12


@dataclass(frozen=True)
class PassageAlignment:
    """This is a stretch of the library, between two positions, with the score of a line's alignment to it."""

    start: int
    end: int
    score: int
    strength: float
    """The strength is the score less what chance gives a line of this length."""


def fit(index: Index, query: Floats, starts: Floats, width: int, toll: Floats | None = None) -> list[PassageAlignment]:
    """Return the whole line's best alignment in each window of `width` letters that opens at one of `starts`.

    `toll` is the cost of beginning at each letter of a window. It steers the alignment, but is not part of the score.
    """
    windows = index.windows(starts, width)
    gains = np.where(SHAPE[query][:, None] == SHAPE, _SAME_SHAPE, -_ERROR).astype(np.int32)
    gains[np.arange(len(query)), query] = MATCH
    gains <<= _BITS
    # A cell holds its score in the high bits and, in the low ones, the column at which its path began.
    columns = np.arange(width + 1, dtype=np.int32)
    tolls = np.zeros(width + 1, np.int32) if toll is None else toll.astype(np.int32)
    row = np.tile(columns - (tolls << _BITS), (len(starts), 1))
    error = _ERROR << _BITS
    skip = _SKIP << _BITS
    step = 1 << _BITS
    slope = columns << _BITS
    best_before = row.copy()
    for gain in gains:
        # The source lacks this letter of the line, alone or as part of several words.
        best_before -= step
        new = np.maximum(row - error, best_before - skip)
        # Or the letter stands against one of the source's.
        np.maximum(new[:, 1:], row[:, :-1] + gain[windows], out=new[:, 1:])
        # Then the line may lack one letter of the source, or two, or several words.
        np.maximum(new[:, 1:], new[:, :-1] - error, out=new[:, 1:])
        np.maximum(new[:, 1:], new[:, :-1] - error, out=new[:, 1:])
        row = np.maximum(new, np.maximum.accumulate(new + slope, axis=1) - slope - skip)
        np.maximum(best_before, row, out=best_before)
    ends = (row >> _BITS).argmax(1)
    cells = row[np.arange(len(starts)), ends]
    firsts = cells & (step - 1)
    scores = ((cells >> _BITS) + tolls[firsts]).tolist()
    places = zip((starts + firsts).tolist(), (starts + ends).tolist(), scores, strict=True)
    return [PassageAlignment(start, end, score, score - _CHANCE * len(query)) for start, end, score in places]


def search(index: Index, query: Floats, wording: Floats) -> tuple[list[PassageAlignment], bool]:
    """Align `query` with the places that resemble `wording`. Also say whether every close place was examined."""
    leads = index.leads(wording)
    if leads is None:
        return [], False
    starts = leads.starts[:_MOST_SCREENED]
    if not len(starts):
        return [], True
    slack = 3 + len(wording) // 12
    windows = index.windows(starts - slack, len(wording) + 2 * slack)
    # NumPy drops zeros from the end of a byte string, so they become a code that no letter has.
    filled = windows | (windows == 0) * np.uint8(63)
    texts = filled.view(f"S{windows.shape[1]}").ravel().tolist()
    # Counting common letters is far quicker than aligning, and leaves few to align.
    (common_letters,) = cdist([wording.tobytes()], texts, scorer=LCSseq.similarity)
    common = common_letters + 0.1 * leads.promise[: len(starts)] ** 0.5
    order = np.argsort(-common, kind="stable")
    screened_all = len(leads.starts) == len(starts) or leads.promise[len(starts)] < leads.promise[0] / 2
    aligned_all = len(order) <= MOST_ALIGNED or common[order[MOST_ALIGNED]] < 0.9 * len(wording)
    margin = 12 + len(query) // 2
    placements = fit(index, query, starts[order[:MOST_ALIGNED]] - margin, max(len(query), len(wording)) + 2 * margin)
    return placements, bool(screened_all and aligned_all)
