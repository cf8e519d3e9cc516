"""This module finds a word in the posteriors of many lines at once, even where the visual reading has missed it.

Each line becomes a row of slots, one wherever the network saw some letter, with a probability for each letter it could
be. A word's cost is that of the cheapest way to spell it from neighbouring slots, in nats above the visual reading.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from athar.evidence.parallels.letter_codes import SHAPE, codes
from recognizer.array_types import Floats
from recognizer.language.letter_folding import UNDOTTED
from recognizer.posteriors import Posteriors, unpack

# A shorter word is near to too many others for the ink to tell them apart.
_FEWEST_LETTERS = 4
# A hit is as likely right as wrong at this cost, plus the second number for each letter of the word.
_EVEN_ODDS = -1.2
_FOR_EACH_LETTER = 1.0
# The log-odds of a hit fall by this much for each nat of cost.
_STEEPNESS = 0.6
# A frame belongs to a slot if its letters together have this probability.
_LEAST_SLOT = 0.02
# A letter below this probability in a frame is ignored.
_LEAST_LETTER = 5e-4
# A letter gets this share of the probability of one that differs from it only in its dots.
_SAME_SHAPE = 0.01
# Any slot may be any letter, or no letter, with these probabilities.
_ANY_LETTER = 0.0005
_NO_LETTER = 0.002
# These are the costs of a letter that has no slot, and of beginning or ending in the middle of a word.
_MISSING = 6.0
_WITHIN_START = 2.0
_WITHIN_END = 3.0
# Crossing from one line to the next costs so much that no word does it.
_LINE_CROSSING = 100.0
# Packed posteriors store the logarithm of each probability multiplied by this.
_LOG_SCALE = -1024


@dataclass(frozen=True)
class InkHit:
    """An ink hit is a place in a line where the word probably stands."""

    line: int
    """This is the line's index among those that were searched."""
    chance: float
    """This is roughly the probability that the word is there."""
    first_frame: int
    end_frame: int


def _probabilities(packed_values: Floats) -> Floats:
    return np.asarray(np.exp(packed_values / np.float32(_LOG_SCALE)))


class Slots:
    """This class holds the slots of some lines, end to end, and searches them. The lines share one alphabet."""

    def __init__(self, lines: Sequence[Posteriors]) -> None:
        codec = lines[0].codec
        alphabet = ["", *codec.alphabet]
        code_of = np.array([next(iter(codes(char)), 0) for char in alphabet], np.uint8)
        is_undotted = np.array([char in UNDOTTED for char in alphabet])

        # Put all the lines end to end, with one row for each label of each frame.
        parts = [unpack(line.packed) for line in lines]
        counts, labels, values = (np.concatenate(part) for part in zip(*parts, strict=True))
        self._line_starts = np.cumsum([0, *(len(line_counts) for line_counts, _, _ in parts)])
        frames = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        space_rows = np.flatnonzero(labels == codec.labels.get(" ", -1))
        space_frames = frames[space_rows]
        space_chances = _probabilities(values[space_rows])

        # Keep only the rows of letters that are likely enough.
        letter_rows = np.flatnonzero((code_of[labels] > 0) & (values < _LOG_SCALE * np.log(_LEAST_LETTER)))
        frames = frames[letter_rows]
        labels = labels[letter_rows]
        chances = _probabilities(values[letter_rows])

        # Keep the frames that show some letter. A frame's first row has its likeliest label.
        first_rows = np.flatnonzero(np.diff(frames, prepend=-1))
        masses = np.add.reduceat(chances, first_rows)
        is_strong = masses > _LEAST_SLOT
        strong_frames = frames[first_rows][is_strong]
        likeliest_codes = code_of[labels[first_rows]][is_strong]

        # Neighbouring frames with the same likeliest letter make one slot.
        begins_slot = (np.diff(strong_frames, prepend=-9) > 1) | (np.diff(likeliest_codes, prepend=0) != 0)
        self._frames = strong_frames[begins_slot]
        self._presence = np.minimum(np.maximum.reduceat(masses[is_strong], np.flatnonzero(begins_slot)), 1)
        self._lines = self._line_starts.searchsorted(self._frames, "right") - 1

        # These four arrays have a row for each letter that a slot could be.
        rows_per_frame = np.diff(first_rows, append=len(frames))
        in_slot = np.repeat(is_strong, rows_per_frame)
        self._slots = np.repeat(begins_slot.cumsum(dtype=np.int32) - 1, rows_per_frame[is_strong])
        self._chances = chances[in_slot]
        self._codes = code_of[labels[in_slot]]
        self._undotted = is_undotted[labels[in_slot]]

        # Costs are measured from each slot's likeliest reading, which may be no letter.
        self._best = 1 - self._presence
        np.maximum.at(self._best, self._slots, self._chances)
        skip_costs = np.log(self._best / (1 - self._presence + _NO_LETTER)).clip(0)
        self._crossing_costs = _LINE_CROSSING * (np.diff(self._lines, prepend=-1) > 0)
        self._total_skip_costs = np.cumsum(skip_costs + self._crossing_costs, dtype=np.float64)

        # This is the chance that a word ends before each slot, with one more entry for the end of the last slot.
        self._breaks = np.append(self._crossing_costs > 0, True).astype(np.float32)
        np.maximum.at(self._breaks, self._frames.searchsorted(space_frames), np.sqrt(space_chances))

    def _letter_costs(self, code: int) -> Floats:
        """Return the cost of reading each slot as this letter."""
        alike = np.flatnonzero(SHAPE[self._codes] == SHAPE[code])
        share = np.where((self._codes[alike] == code) | self._undotted[alike], 1, _SAME_SHAPE).astype(np.float32)
        chances = _ANY_LETTER * self._presence
        np.maximum.at(chances, self._slots[alike], self._chances[alike] * share)
        return np.asarray(np.log(self._best / chances))

    def _word_costs(self, letters: Sequence[int]) -> Floats:
        """Return, for each slot, the least cost of spelling the word so that it ends there."""
        letter_costs = {code: self._letter_costs(code) for code in set(letters)}
        opening = _WITHIN_START * (1 - self._breaks[:-1])
        costs = np.full(len(self._frames), np.inf)
        for number, code in enumerate(letters):
            # The earlier letters end at the slot before, or else they are all missing.
            before = np.minimum(np.roll(costs, 1) + self._crossing_costs, opening + number * _MISSING)
            # This letter takes the slot, or is missing.
            costs = np.minimum(before + letter_costs[code], costs + _MISSING)
            # Any number of slots may be skipped after it.
            costs = np.minimum.accumulate(costs - self._total_skip_costs) + self._total_skip_costs
        costs += _WITHIN_END * (1 - self._breaks[1:])
        return costs

    def _first_slot(self, last_slot: int, letter_count: int) -> int:
        """Estimate where a word begins by counting slots back from its end. A faint slot counts for less."""
        slot = last_slot
        letters_left: float = letter_count - 1
        while letters_left > 0.5 and slot and self._lines[slot - 1] == self._lines[last_slot]:
            slot -= 1
            letters_left -= min(1, 3 * self._presence[slot])
        return slot

    def find(self, word: str, slack: float = 0.0) -> list[InkHit]:
        """Return the word's best place in each line where it is likelier than not to be.

        With `slack`, places that cost that many nats more are returned too.
        """
        letters = codes(word).tolist()
        if len(letters) < _FEWEST_LETTERS:
            return []
        limit = _EVEN_ODDS + _FOR_EACH_LETTER * len(letters)
        costs = self._word_costs(letters)
        found = []
        for line, ends in groupby(np.flatnonzero(costs <= limit + slack).tolist(), self._lines.__getitem__):
            last_slot = min(ends, key=costs.__getitem__)
            first_slot = self._first_slot(last_slot, len(letters))
            first_frame = int(self._frames[first_slot] - self._line_starts[line])
            last_frame = int(self._frames[last_slot] - self._line_starts[line])
            chance = float(1 / (1 + np.exp(_STEEPNESS * (costs[last_slot] - limit))))
            found.append(InkHit(int(line), chance, first_frame, last_frame + 1))
        return found
