"""This module completes a word from the letters that the scholar has typed and from its ink."""

from collections import Counter
from collections.abc import Sequence

from athar.domain import Proposal, Source
from athar.evidence.suggestions.word_lattice_analysis import LEAST_LETTER
from recognizer.ctc.beam_search import advance
from recognizer.language.letter_folding import InkSpelling, folded_frames, ink_forms, letter_of, letters, stands_for
from recognizer.language.model_mixture import Factors, Mixture
from recognizer.posteriors import Posteriors
from recognizer.text import tidy

MOST_COMPLETIONS = 3
_BEAM = 20
# The language model sees this many letters before the word.
_CONTEXT = 12
# A completion is offered only if it has this share of the probability.
_REAL_CHANCE = 0.04
# The scholar may type a letter that the network never saw.
_UNSEEN = 2e-4
# This factor ranks a prefix that has spelt the typed letters above those that have not yet reached them.
_HEAD_START = 30.0
_ROOT = "\0 "


class _Constrained(dict[str, float]):
    """These factors let a prefix of the beam search grow only by the typed letters, and after them freely."""

    def __init__(self, factors: Factors, typed: list[str]) -> None:
        super().__init__()
        self._factors = factors
        self._typed = typed

    def __missing__(self, text: str) -> float:
        position = len(text) - len(_ROOT) - 1
        if position < len(self._typed):
            factor = _HEAD_START * self._factors[text] if text[-1] in self._typed[position] else 0.0
        else:
            factor = self._factors[text]
        self[text] = factor
        return factor


def _factors_after(before: str, mixture: Mixture) -> Factors:
    """Return the language model's factors for a word that follows this text."""
    reader = Factors(mixture)
    reader.root(_ROOT)
    context = _ROOT
    for letter in letters(before)[-_CONTEXT:] + " ":
        context += letter
        # Looking a text up makes the model read its last letter.
        reader[context]
    factors = Factors(mixture)
    factors.root(_ROOT, reader.contexts[context])
    return factors


def _weighed_words(frames: Sequence[dict[str, float]], wanted: list[str], factors: Factors) -> Counter[str]:
    """Search the frames for words that begin with the wanted letters, and return each word's weight."""
    unseen = dict.fromkeys(["", *"".join(wanted)], _UNSEEN)
    # An unseen letter is tried only where the ink has something, which keeps blank stretches quick.
    folded = [unseen | frame if len(frame) > 1 or "" not in frame else frame for frame in folded_frames(frames)]
    prefixes, _ = advance([(_ROOT, 1.0, 0.0)], folded, _BEAM, 1e-5, _Constrained(factors, wanted))
    weights: Counter[str] = Counter()
    for prefix, in_blank, in_letter in prefixes:
        text = prefix[len(_ROOT) :]
        if len(text) >= len(wanted):
            ending, _, _ = text[len(wanted) :].partition(" ")
            word = text[: len(wanted)] + ending
            weights[word] += (in_blank + in_letter) * factors[prefix + " "]  # type: ignore[assignment]
    return weights


def complete(
    posteriors: Posteriors, frames: slice, before: str, typed: str, visual: str, mixture: Mixture
) -> list[Proposal]:
    """Return the likeliest whole words that begin with `typed`, which is kept exactly as it was typed.

    `frames` begin where the typed text's ink does, `visual` is what was read there, and `before` is the
    text that precedes it.
    """
    # Each item holds the letters that one typed character may stand for.
    wanted = [options for options in map(stands_for, typed) if options]
    if not wanted or wanted[-1] == " " or any(options.isdigit() for options in wanted):
        return []
    ink = posteriors.frames(LEAST_LETTER)[frames]
    weights = _weighed_words(ink, wanted, _factors_after(before, mixture))
    spelling = InkSpelling(visual, ink_forms(ink))
    source = Source.VISUAL if mixture.has_no_effect else Source.LANGUAGE
    found = []
    for word, weight in weights.most_common():
        new_letters = len(word) - len(wanted)
        if new_letters > 0 and weight >= _REAL_CHANCE * weights.total():
            respelt = spelling.respell(word)
            letter_offsets = [index for index, char in enumerate(respelt) if letter_of(char)]
            ending = respelt[letter_offsets[-new_letters] :]
            found.append(Proposal(source, tidy(typed + ending)))
    return list(dict.fromkeys(found))[:MOST_COMPLETIONS]
