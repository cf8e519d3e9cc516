"""This module makes training labels for a line with no known text, from words that ink and language model agree on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis, WordGroup
from athar.evidence.training_labels.from_parallel import Label
from recognizer.direction import reorder
from recognizer.language.letter_folding import InkSpelling, ink_forms, letters
from recognizer.text import tidy

# Two words are taken together if the space between them is missing with more than this probability.
_PERHAPS_JOINED = 0.2


@dataclass(frozen=True)
class Strictness:
    """These thresholds say which words are sure enough to learn from."""

    probability: float = 0.8
    """A word's likeliest wording needs this probability, given the ink and the language model."""
    letters: int = 7
    """A run of sure words needs this many letters, because one among doubtful ones is too often sure by chance."""
    clear_ink: float = 1.0
    """If the ink alone gives the visual reading more than this probability, no other wording is taught."""


def likeliest_words(analysis: LineAnalysis) -> Iterator[WordGroup]:
    """Yield the line's words, taking two together where the space between them is probably not there."""
    index = 0
    while index < len(analysis.singles):
        is_joined = index < len(analysis.joined) and analysis.joined[index] > _PERHAPS_JOINED
        word = analysis.pair(index) if is_joined else analysis.singles[index]
        yield word
        index += len(word.words)


def _likeliest_wording(analysis: LineAnalysis, word: WordGroup) -> str:
    """Return the likeliest letters, with the vowels, dots and hamzas that the ink shows."""
    visual = " ".join(part.text for part in word.words)
    spelling = InkSpelling(visual, ink_forms(analysis.frames[word.frames]))
    return spelling.respell(reorder(word.candidates[0].letters, analysis.direction))


def likeliest_letters(analysis: LineAnalysis) -> str:
    """Return the folded letters that ink and language model together find likeliest, in frame order."""
    wordings = [word.candidates[0].letters for word in likeliest_words(analysis)]
    return " ".join(" ".join(wordings).split())


def _is_sure(word: WordGroup, strictness: Strictness) -> bool:
    """Say whether the word's likeliest wording may be taught.

    Where the language model overrules clear ink, the scribe may have misspelt the word or the model misread it. Nothing
    tells which, so neither wording is taught.
    """
    likeliest = word.candidates[0]
    ink_of_visual = sum(candidate.ink for candidate in word.same)
    overrules_clear_ink = likeliest not in word.same and ink_of_visual > strictness.clear_ink
    return likeliest.probability > strictness.probability and not overrules_clear_ink


def sure_labels(analysis: LineAnalysis, strictness: Strictness) -> Iterator[Label]:
    """Yield each run of sure words, with its place in the line."""
    frames = len(analysis.reading.posteriors)
    for is_sure, group in groupby(likeliest_words(analysis), lambda word: _is_sure(word, strictness)):
        run = list(group)
        text = tidy(" ".join(_likeliest_wording(analysis, word) for word in run))
        if is_sure and len(letters(text)) >= strictness.letters:
            yield Label(run[0].words[0].first_frame / frames, run[-1].words[-1].end_frame / frames, text)
