"""This module makes training labels for a line with no known text, from words that ink and language model agree on."""

from collections.abc import Iterator
from itertools import groupby

from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis, WordGroup
from athar.evidence.training_labels.from_parallel import Label
from recognizer.direction import reorder
from recognizer.language.letter_folding import InkSpelling, ink_forms, letters
from recognizer.text import tidy

# A word is sure if its likeliest wording has this probability, given the ink and the language model.
_SURE = 0.8
# One sure word among doubtful ones is too often sure by chance.
_FEWEST_LETTERS = 7


def _words(analysis: LineAnalysis) -> Iterator[WordGroup]:
    """Yield the line's words, taking two together where the space between them is probably not there."""
    index = 0
    while index < len(analysis.singles):
        is_joined = index < len(analysis.joined) and analysis.joined[index] > 1 - _SURE
        word = analysis.pair(index) if is_joined else analysis.singles[index]
        yield word
        index += len(word.words)


def _likeliest_wording(analysis: LineAnalysis, word: WordGroup) -> str:
    """Return the likeliest letters, with the vowels, dots and hamzas that the ink shows."""
    visual = " ".join(part.text for part in word.words)
    spelling = InkSpelling(visual, ink_forms(analysis.frames[word.frames]))
    return spelling.respell(reorder(word.candidates[0].letters, analysis.direction))


def sure_labels(analysis: LineAnalysis) -> Iterator[Label]:
    """Yield each run of sure words, with its place in the line."""
    frames = len(analysis.reading.posteriors)
    for is_sure, group in groupby(_words(analysis), lambda word: word.candidates[0].probability > _SURE):
        run = list(group)
        text = tidy(" ".join(_likeliest_wording(analysis, word) for word in run))
        if is_sure and len(letters(text)) >= _FEWEST_LETTERS:
            yield Label(run[0].words[0].first_frame / frames, run[-1].words[-1].end_frame / frames, text)
