"""This module makes training labels from a line's parallel, wherever the ink supports the parallel's wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from athar.domain import Difference, Verdict
from recognizer.array_types import Pixels
from recognizer.reading import Reading
from recognizer.text import fold, tidy

_FEWEST_LETTERS = 4


@dataclass(frozen=True)
class Label:
    """A label gives the text of a stretch of a line, for a model to learn from."""

    start: float
    end: float
    """The start and the end are shares of the line's length, in reading direction."""
    text: str

    def ink(self, strip: Pixels) -> Pixels:
        """Return the part of the line's strip that this label covers."""
        width = strip.shape[1]
        return strip[:, round(self.start * width) : round(self.end * width)]


def labels(reading: Reading, differences: Sequence[Difference]) -> Iterator[Label]:
    """Yield the stretches between the places where the manuscript seems to differ, spelt as the ink shows them.

    Such a place is a variant or a bad misreading. Its edition's wording would teach the edition, and the
    reading's would teach the mistake, so it teaches nothing.
    """
    frames = len(reading.posteriors)
    for differs, run in groupby(differences, lambda difference: difference.verdict is Verdict.DIFFERS):
        stretch = list(run)
        words = reading.words[stretch[0].first_word : stretch[-1].end_word]
        text = tidy(" ".join(difference.wording for difference in stretch))
        if words and not differs and len(fold(text)) >= _FEWEST_LETTERS:
            first = min(word.first_frame for word in words)
            end = max(word.end_frame for word in words)
            yield Label(first / frames, end / frames, text)
