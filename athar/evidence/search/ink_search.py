"""Finding a word in the posteriors of many lines at once, where the visual reading may have missed it.

Each line becomes a row of slots, one wherever the network saw some letter, with a probability for each letter it could
be. A word's cost is that of the cheapest way to spell it from neighbouring slots, in nats above the visual reading.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from athar.evidence.parallels.letter_codes import SHAPE, codes
from recognizer.array_types import Floats
from recognizer.language.letters import UNDOTTED
from recognizer.posteriors import Posteriors, unpack

# A shorter word is near to too many others for the ink to tell them apart.
_FEWEST_LETTERS = 4
_EVEN_ODDS, _FOR_EACH_LETTER, _STEEPNESS = -1.2, 1.0, 0.6
_LEAST_SLOT, _LEAST_LETTER = 0.02, 5e-4
_SAME_SHAPE, _ANY_LETTER, _NO_LETTER = 0.01, 0.0005, 0.002
_MISSING = 6.0
_WITHIN_START, _WITHIN_END = 2.0, 3.0
_WALL = 100.0


@dataclass(frozen=True)
class InkHit:
    line: int
    chance: float
    """Roughly the probability that the word is there."""
    first_frame: int
    end_frame: int


class Slots:
    """Of lines that were all read with one alphabet."""

    def __init__(self, lines: Sequence[Posteriors]) -> None:
        alphabet = ["", *lines[0].codec.alphabet]
        code_of = np.array([next(iter(codes(char)), 0) for char in alphabet], np.uint8)
        parts = [unpack(line.packed) for line in lines]
        counts, labels, values = (np.concatenate(part) for part in zip(*parts, strict=True))
        self._starts = np.cumsum([0, *(len(part[0]) for part in parts)])
        every = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        spaced = np.flatnonzero(labels == lines[0].codec.labels.get(" ", -1))
        spaces, widths = every[spaced], np.exp(values[spaced] / np.float32(-1024))
        kept = np.flatnonzero((code_of[labels] > 0) & (values < -1024 * np.log(_LEAST_LETTER)))
        frames = every[kept]
        labels, chances = labels[kept], np.exp(values[kept] / np.float32(-1024))
        # A frame's labels come likeliest first.
        leads = np.flatnonzero(np.diff(frames, prepend=-1))
        masses, leaders, inked = np.add.reduceat(chances, leads), code_of[labels[leads]], frames[leads]
        strong = masses > _LEAST_SLOT
        begins = (np.diff(inked[strong], prepend=-9) > 1) | (np.diff(leaders[strong], prepend=0) != 0)
        self._frames = inked[strong][begins]
        self._presence = np.minimum(np.maximum.reduceat(masses[strong], np.flatnonzero(begins)), 1)
        sizes = np.diff(leads, append=len(frames))
        in_slot = np.repeat(strong, sizes)
        self._slots = np.repeat(begins.cumsum(dtype=np.int32) - 1, sizes[strong])
        self._chances, self._codes = chances[in_slot], code_of[labels[in_slot]]
        undotted = np.array([char in UNDOTTED for char in alphabet])
        self._undotted = undotted[labels[in_slot]]
        self._best = 1 - self._presence
        np.maximum.at(self._best, self._slots, self._chances)
        self._lines = self._starts.searchsorted(self._frames, "right") - 1
        skips = np.log(self._best / (1 - self._presence + _NO_LETTER)).clip(0)
        self._walls = _WALL * (np.diff(self._lines, prepend=-1) > 0)
        # The chance that a word ends before each slot, and one more for the end of the last.
        self._breaks = np.append(self._walls > 0, True).astype(np.float32)
        np.maximum.at(self._breaks, self._frames.searchsorted(spaces), np.sqrt(widths))
        self._skipped = np.cumsum(skips + self._walls, dtype=np.float64)

    def _costs(self, code: int) -> Floats:
        """Of reading each slot as this letter."""
        alike = np.flatnonzero(SHAPE[self._codes] == SHAPE[code])
        share = np.where((self._codes[alike] == code) | self._undotted[alike], 1, _SAME_SHAPE).astype(np.float32)
        chances = _ANY_LETTER * self._presence
        np.maximum.at(chances, self._slots[alike], self._chances[alike] * share)
        return np.asarray(np.log(self._best / chances))

    def find(self, word: str) -> list[InkHit]:
        """The cheapest place in each line, where the word is likelier than not to be there."""
        if len(letters := codes(word).tolist()) < _FEWEST_LETTERS:
            return []
        limit = _EVEN_ODDS + _FOR_EACH_LETTER * len(letters)
        costs = {code: self._costs(code) for code in set(letters)}
        opening, spelt = _WITHIN_START * (1 - self._breaks[:-1]), np.full(len(self._frames), np.inf)
        for number, code in enumerate(letters):
            # A word may not run on from the line before.
            before = np.minimum(np.roll(spelt, 1) + self._walls, opening + number * _MISSING)
            spelt = np.minimum(before + costs[code], spelt + _MISSING)
            spelt = np.minimum.accumulate(spelt - self._skipped) + self._skipped
        spelt += _WITHIN_END * (1 - self._breaks[1:])
        found = []
        for line, ends in groupby(np.flatnonzero(spelt <= limit).tolist(), self._lines.__getitem__):
            end = min(ends, key=spelt.__getitem__)
            start, wanted = end, len(letters) - 1
            while wanted > 0.5 and start and self._lines[start - 1] == line:
                start -= 1
                wanted -= min(1, 3 * self._presence[start])
            first, last = (int(self._frames[slot] - self._starts[line]) for slot in (start, end))
            found.append(InkHit(int(line), float(1 / (1 + np.exp(_STEEPNESS * (spelt[end] - limit)))), first, last + 1))
        return found
