"""Where a parallel and a reading differ: did the network misread, or does the manuscript say otherwise?

The parallel's wording is scored against the stored posteriors beside the best wordings that the ink and
the language model give without it. It is supported only if it does about as well as they do.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain import Difference, Verdict
from athar.evidence.suggestions.line_analysis import LineAnalysis
from athar.evidence.text_comparison.word_alignment import align_words
from recognizer.ctc.forced_alignment import likelihoods
from recognizer.direction import reorder
from recognizer.language.letters import InkSpelling, ink_forms, letter_of, letters, spells
from recognizer.language.mixture import Factors

# How far the parallel may fall behind its best rival, in nats, if they differ in one letter and for each
# further one. A scribe's variant is often one letter away; a long misreading is close to nothing by chance.
_ONE_LETTER = 2.5
_EACH_FURTHER = 3.0
_RIVALS = 3
_UNSEEN = 5e-5
# Scribes' spaces say little, so one can be added or dropped cheaply.
_LOOSE_SPACE = 0.02
_CONTEXT = 6


def _bare(char: str) -> str:
    return unicodedata.normalize("NFD", char)[0]


def bare_words(text: str) -> str:
    """An edition's wording without its vowels, punctuation and reference numbers."""
    kept = (char if char.isalpha() else "" if unicodedata.combining(char) else " " for char in text.replace("ـ", ""))
    return " ".join("".join(kept).split())


def _tokens(text: str) -> list[str]:
    """The edition's words, each with the punctuation that stands next to it."""
    tokens: list[str] = []
    waiting = ""
    for token in text.split():
        if bare_words(token):
            tokens.append(waiting + token)
            waiting = ""
        elif not any(map(str.isdigit, token)):
            if tokens:
                tokens[-1] += f" {token}"
            else:
                waiting += f"{token} "
    return tokens


def _scores(analysis: LineAnalysis, trials: Sequence[tuple[slice, str, str, str]]) -> list[float]:
    """Each trial is frames, folded letters, and the letters before and after them."""
    alphabet = {letter: n for n, letter in enumerate(dict.fromkeys(["", " ", *"".join(t[1] for t in trials)]))}
    table = np.full((len(analysis.folded), len(alphabet)), _UNSEEN)
    for row, frame in zip(table, analysis.folded, strict=True):
        for letter in frame.keys() & alphabet.keys():
            row[alphabet[letter]] = frame[letter]
    table[:, :2] += _LOOSE_SPACE * table[:, 1::-1]
    spelt = [(frames, [alphabet[letter] for letter in (wording + " ").lstrip()]) for frames, wording, _, _ in trials]
    scores, factors = likelihoods(table, spelt), Factors(analysis.mixture)
    factors.root(" ")
    for number, (_, wording, before, after) in enumerate(trials):
        text = f" {before} {wording} {after}"
        scores[number] += sum(math.log(factors[text[:end]]) for end in range(2, len(text) + 1))
    return scores


def compare(analysis: LineAnalysis, parallel: str, slack: float = 0.0) -> tuple[Difference, ...]:
    """The reading and the parallel side by side, in stretches that cover both.

    With `slack`, a parallel may fall that many more nats behind and still count as supported.
    """
    words, direction, theirs = analysis.reading.words, analysis.direction, _tokens(parallel)
    pairs = align_words([word.text for word in words], list(map(bare_words, theirs)))
    found: list[Difference] = []
    tested = []
    trials: list[tuple[slice, str, str, str]] = []
    for mine, other in pairs:
        visual, edition = " ".join(word.text for word in words[mine]), " ".join(theirs[other])
        wanted, frames = letters(bare_words(edition)), analysis.frames_of(words[mine])
        forms = {letter_of(char): _bare(char) for char in edition} | ink_forms(analysis.frames[frames])
        wording, verdict = InkSpelling(visual, forms).respell(wanted), Verdict.DIFFERS
        if spells(visual, wanted):
            verdict = Verdict.AGREES
        elif spells(visual.replace(" ", ""), wanted.replace(" ", "")):
            verdict = Verdict.SUPPORTED
        # The index is blind to numbers, so a parallel is no evidence against one.
        elif visual and not any(map(str.isdigit, visual)):
            rivals = [
                rival
                for rival in analysis.wordings(words[mine], _RIVALS)
                if rival.replace(" ", "") != wanted.replace(" ", "")
            ]
            before = letters(bare_words(" ".join(theirs[: other.start])))[-_CONTEXT:]
            after = letters(bare_words(" ".join(theirs[other.stop :])))[:_CONTEXT]
            tested.append((len(found), len(trials), len(rivals)))
            trials += [(frames, each, before, after) for each in (reorder(wanted, direction), *rivals)]
        found.append(
            Difference(
                mine.start, mine.stop, visual, edition, visual if verdict is Verdict.AGREES else wording, verdict
            )
        )
    scores = _scores(analysis, trials) if trials else []
    for number, first, count in tested:
        wanted = trials[first][1].replace(" ", "")
        leads = (
            scores[rival]
            - scores[first]
            - _EACH_FURTHER * (Levenshtein.distance(trials[rival][1].replace(" ", ""), wanted) - 1)
            for rival in range(first + 1, first + 1 + count)
        )
        if max(leads, default=0) <= _ONE_LETTER + slack:
            found[number] = replace(found[number], verdict=Verdict.SUPPORTED)
    return tuple(found)
