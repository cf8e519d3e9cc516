"""The rest of a word, given its first letters and its ink."""

from collections import Counter

from athar.domain import Proposal, Source
from athar.evidence.suggestions.line_analysis import LEAST_LETTER
from recognizer.ctc.beam_search import advance
from recognizer.language.letters import InkSpelling, folded_frames, ink_forms, letter_of, letters, stands_for
from recognizer.language.mixture import Factors, Mixture
from recognizer.posteriors import Posteriors
from recognizer.text import tidy

MOST_COMPLETIONS = 3
_BEAM = 20
_CONTEXT = 12
_REAL_CHANCE = 0.04
# The scholar may type a letter that the network never saw.
_UNSEEN = 2e-4
# Lifts a prefix that has spelt what was typed above those that are still waiting to.
_HEAD_START = 30.0
_ROOT = "\0 "


class _Constrained(dict[str, float]):
    """Factors that let a prefix grow only by the typed letters, then freely to the end of that word."""

    def __init__(self, factors: Factors, typed: list[str]) -> None:
        super().__init__()
        self._factors, self._typed = factors, typed

    def __missing__(self, text: str) -> float:
        position = len(text) - len(_ROOT) - 1
        if position < len(self._typed):
            factor = _HEAD_START * self._factors[text] if text[-1] in self._typed[position] else 0.0
        else:
            factor = self._factors[text]
        self[text] = factor
        return factor


def complete(
    posteriors: Posteriors, frames: slice, before: str, typed: str, visual: str, mixture: Mixture
) -> list[Proposal]:
    """Whole wordings that begin with `typed`, exactly as it was typed.

    `frames` begin where the typed text's ink does, `visual` is what was read there, and `before` is the
    text that precedes it.
    """
    wanted = [options for options in map(stands_for, typed) if options]
    if not wanted or wanted[-1] == " " or any(options.isdigit() for options in wanted):
        return []
    factors, context = Factors(mixture), _ROOT
    factors.root(context)
    for letter in letters(before)[-_CONTEXT:] + " ":
        factors[context := context + letter]
    after_context, factors = factors.contexts[context], Factors(mixture)
    factors.root(_ROOT, after_context)
    raw = posteriors.frames(LEAST_LETTER)[frames]
    unseen = dict.fromkeys(["", *"".join(wanted)], _UNSEEN)
    folded = folded_frames(raw)
    # An unseen letter is tried wherever the ink has something, which keeps blank stretches quick.
    folded = [unseen | frame if len(frame) > 1 or "" not in frame else frame for frame in folded]
    prefixes, _ = advance([(_ROOT, 1.0, 0.0)], folded, _BEAM, 1e-5, _Constrained(factors, wanted))
    endings: Counter[str] = Counter()
    for text, rested, held in prefixes:
        spelt, rest = text[len(_ROOT) :][: len(wanted)], text[len(_ROOT) + len(wanted) :]
        if len(spelt) == len(wanted):
            endings[spelt + rest.partition(" ")[0]] += (rested + held) * factors[text + " "]  # type: ignore[assignment]
    spelling, found = InkSpelling(visual, ink_forms(raw)), []
    source = Source.VISUAL if mixture.is_silent else Source.LANGUAGE
    for word, weight in endings.most_common():
        if weight >= _REAL_CHANCE * endings.total() and len(word) > len(wanted):
            dressed = spelling.respell(word)
            places = [index for index, char in enumerate(dressed) if letter_of(char)]
            found.append(Proposal(source, tidy(typed + dressed[places[len(wanted) - len(word)] :])))
    return list(dict.fromkeys(found))[:MOST_COMPLETIONS]
