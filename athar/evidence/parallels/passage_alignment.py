"""Laying a line over stretches of a library, letter by letter."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from athar.evidence.parallels.letter_codes import SHAPE
from athar.evidence.parallels.library_index import Index
from recognizer.array_types import Floats

MATCH = 4
_SAME_SHAPE = 2
_ERROR = 4
# Words that one side lacks cost this once, and then 1 for each letter.
_SKIP = 10
# What chance alone earns for each letter, at the best of millions of places.
_CHANCE = 0.27 * MATCH

_MOST_SCREENED = 3000
MOST_ALIGNED = 24
_BITS = 12


@dataclass(frozen=True)
class PassageAlignment:
    start: int
    end: int
    score: int
    strength: float
    """The score beyond what chance gives a line of this length."""


def fit(index: Index, query: Floats, starts: Floats, width: int, toll: Floats | None = None) -> list[PassageAlignment]:
    """The whole line's best place in each window. `toll` is the cost of beginning at each of its letters."""
    windows = index.windows(starts, width)
    gains = np.where(SHAPE[query][:, None] == SHAPE, _SAME_SHAPE, -_ERROR).astype(np.int32)
    gains[np.arange(len(query)), query] = MATCH
    gains <<= _BITS
    # A cell holds its score in the high bits and, in the low ones, the column at which its path began.
    columns = np.arange(width + 1, dtype=np.int32)
    tolls = np.zeros(width + 1, np.int32) if toll is None else toll.astype(np.int32)
    row = np.tile(columns - (tolls << _BITS), (len(starts), 1))
    error, skip, step, slope = _ERROR << _BITS, _SKIP << _BITS, 1 << _BITS, columns << _BITS
    best_before = row.copy()
    for gain in gains:
        best_before -= step
        new = np.maximum(row - error, best_before - skip)
        np.maximum(new[:, 1:], row[:, :-1] + gain[windows], out=new[:, 1:])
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
    """Places for `query` among those that resemble `wording`, and whether every close one was examined."""
    if (leads := index.leads(wording)) is None:
        return [], False
    if not len(starts := leads.starts[:_MOST_SCREENED]):
        return [], True
    slack = 3 + len(wording) // 12
    windows = index.windows(starts - slack, len(wording) + 2 * slack)
    # Counting common letters is far quicker than aligning, and leaves few to align.
    texts = (windows | (windows == 0) * np.uint8(63)).view(f"S{windows.shape[1]}").ravel().tolist()
    common = cdist([wording.tobytes()], texts, scorer=LCSseq.similarity)[0] + 0.1 * leads.promise[: len(starts)] ** 0.5
    order = np.argsort(-common, kind="stable")
    screened_all = len(leads.starts) == len(starts) or leads.promise[len(starts)] < leads.promise[0] / 2
    aligned_all = len(order) <= MOST_ALIGNED or common[order[MOST_ALIGNED]] < 0.9 * len(wording)
    margin = 12 + len(query) // 2
    placements = fit(index, query, starts[order[:MOST_ALIGNED]] - margin, max(len(query), len(wording)) + 2 * margin)
    return placements, bool(screened_all and aligned_all)
