"""This module says whether lines are in the language that a language model was built from."""

import statistics
from collections.abc import Sequence

from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from recognizer.language.letter_folding import letters
from recognizer.language.model_mixture import Mixture
from recognizer.reading import Reading

SHORTEST_LINE = 12
"""A line with fewer characters than this says too little of its language."""
LEAST_FIT = 0.05
"""The language model suits lines that it explains this well, in nats a letter. Persian and Ottoman are below 0."""
_FEWEST_LINES = 4
_MOST_LINES = 10
# A text without misreadings is in another language if it is less fluent than this, in nats a letter.
_LEAST_FLUENCY = -0.5


def is_other_language(readings: Sequence[Reading], mixture: Mixture) -> bool:
    """Say whether a page's readings are in another language. A page with too few lines to tell is not."""
    long_lines = [reading for reading in readings if len(reading.visual) >= SHORTEST_LINE]
    if len(long_lines) < _FEWEST_LINES:
        return False
    step = max(1, round(len(long_lines) / _MOST_LINES))
    return statistics.fmean(LineAnalysis(reading, mixture).fit for reading in long_lines[::step]) <= LEAST_FIT


def has_other_language(texts: Sequence[str], mixture: Mixture) -> bool:
    """Say whether several of these transcribed lines, and at least a tenth, are in another language."""
    long_lines = [letters(text) for text in texts if len(text) >= SHORTEST_LINE]
    others = sum(mixture.fluency(text) < _LEAST_FLUENCY for text in long_lines)
    return others >= max(_FEWEST_LINES, len(long_lines) / 10)
