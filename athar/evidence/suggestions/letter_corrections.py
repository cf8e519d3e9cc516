"""This module finds where in a word the letters belong that the scholar has typed over it.

A misread word mostly has one wrong letter. The scholar selects the word and types only the right letter, and is
offered the word with that letter in each likely place.
"""

import unicodedata
from collections.abc import Iterator

from athar.domain import Proposal, Source
from athar.domain.word_boxes import word_frames
from athar.domain.word_correspondence import Span
from athar.evidence.suggestions.word_candidates import MOST_CHOICES, MOST_WORDS
from athar.evidence.suggestions.word_lattice_analysis import LEAST_LETTER
from athar.evidence.suggestions.wording_scores import LanguageScores, ink_scores
from recognizer.direction import reorder
from recognizer.language.letter_folding import folded_frames, letter_of, letters
from recognizer.language.model_mixture import Mixture
from recognizer.reading import Reading
from recognizer.text import tidy

MOST_TYPED = 3
"""More letters than this are the beginning of a new word, and no correction of the old one."""
_LONGEST_WORDING = 30
_SHAPES = ("بتثنيىٮں", "جحخ", "دذ", "رز", "سش", "صض", "طظ", "عغ", "فقڡٯ", "هة")
# A letter that differs from the old one only in its dots gains this many nats, whatever the network saw.
_SAME_SHAPE = 3.0
# Each letter of the old word that goes, beyond those that the typed ones replace, costs this many nats.
_DROPPED_LETTER = 2.0


def _cells(word: str) -> list[str]:
    """Divide a word into its characters, each with the vowels that stand on it."""
    cells: list[str] = []
    for char in word:
        if cells and unicodedata.combining(char):
            cells[-1] += char
        else:
            cells.append(char)
    return cells


def _has_same_shape(one: str, other: str) -> bool:
    return letter_of(one) == letter_of(other) or any(one in shape and other in shape for shape in _SHAPES)


def _corrected(old: str, typed: str) -> Iterator[tuple[str, float]]:
    """Yield the old word with the typed letters at each place, the last place first, each with a score for its kind."""
    cells = _cells(old)
    for start in reversed(range(len(cells) + 1)):
        for count in range(min(len(typed) + 1, len(cells) - start) + 1):
            gone = cells[start : start + count]
            new = typed
            score = -_DROPPED_LETTER * max(count - len(typed), 0)
            if count == len(typed) == 1 and typed != " ":
                # The new letter keeps the vowels of the one that it replaces.
                new += gone[0][1:]
                score = _SAME_SHAPE if _has_same_shape(typed, gone[0][0]) else 0
            yield tidy("".join([*cells[:start], new, *cells[start + count :]])), score


def corrections(reading: Reading, text: str, span: Span, typed: str, mixture: Mixture) -> list[Proposal]:
    """Return the likeliest wordings of the whole words at `span` of the text, once the typed letters are put in.

    With nothing typed, one letter is taken out.
    """
    start, end = span
    old = text[start:end]
    is_vowel = any(map(unicodedata.combining, typed[:1]))
    if is_vowel or len(typed) > MOST_TYPED or len(old) > _LONGEST_WORDING or not (old.strip() and reading.visual):
        return []
    kinds: dict[str, float] = {}
    for wording, score in _corrected(old, typed):
        if wording not in (old, tidy(typed)) and 0 < len(wording.split()) <= MOST_WORDS:
            kinds[wording] = max(score, kinds.get(wording, score))
    first_word = len(text[:start].split())
    own_frames = word_frames(reading, text)[first_word : first_word + len(old.split())]
    if not (kinds and own_frames):
        return []
    first_frame = int(min(first for first, _ in own_frames))
    end_frame = int(max(last for _, last in own_frames))
    folded = folded_frames(reading.posteriors.frames(LEAST_LETTER)[first_frame + 1 : end_frame + 2])
    direction = reading.posteriors.codec.direction
    by_ink = ink_scores(folded, [(slice(None), reorder(letters(wording), direction)) for wording in kinds])
    language = LanguageScores(mixture)
    before = letters(text[:start])
    after = letters(text[end:])
    scores = {
        wording: kind + ink + language.of(before, letters(wording), after)
        for (wording, kind), ink in zip(kinds.items(), by_ink, strict=True)
    }
    source = Source.VISUAL if mixture.has_no_effect else Source.LANGUAGE
    best = sorted(scores, key=lambda wording: -scores[wording])[:MOST_CHOICES]
    return [Proposal(source, wording) for wording in best]
