"""This module says how likely each word of a proposal is to be right, and which ones a person should look at."""

import math
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from athar.domain import Source, Verdict
from athar.evidence.suggestions.proposed_wordings import ProposedWording
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from recognizer.calibration import Features, logit, predict
from recognizer.language.letter_folding import UNDOTTED, letters
from recognizer.reading import Reading

DOUBTFUL_BELOW = 0.82
"""A word whose confidence is below this is doubtful."""

COEFFICIENTS: Features = {
    "bias": -0.1735,
    "lattice": 0.112,
    "neighbours": 0.0398,
    "unchanged": 0.8576,
    "changed": 0.838,
    "changed letters": -0.7015,
    "changed and undotted": -1.4865,
    "peaks": 0.0422,
    "length": 0.0622,
    "width": -0.2292,
    "fluency": 0.2386,
    "in context": 0.0124,
    "oddest letter": 0.0522,
}
"""These coefficients predict whether a proposed word is right. `benchmarks/teaching/fit_confidence.py` fits them.

They serve every model, because the model's own calibration comes in through the confidence of the visual reading.
"""

# A change is doubtful, however likely it is, if the ink alone favours the visual reading by these odds.
_SURE_INK_ODDS = 4
# A unique parallel adds this much to the log-odds that the proposed word is right.
_WITNESS = {Verdict.AGREES: 2.0, Verdict.SUPPORTED: 1.5, Verdict.DIFFERS: -1.5}
# An unreviewed reading counts only this share of that, because one model may make the same error in two manuscripts.
_UNREVIEWED_SHARE = 0.35
# A parallel's supported wording starts from at least this chance, since the language model may not know the word.
_LEAST_SUPPORTED = 0.45
_USUAL_WORD_LENGTH = 5
_DOTTED = frozenset("بتثنيفقجخذزشضظغ")
# The network sees dots that the scribe left out about this often, for each time that it rightly sees none.
_UNSEEN_OMISSIONS = 0.5


def _letters_of(wording: ProposedWording) -> str:
    """Return the wording's folded letters, with each undotted one read in the likeliest way."""
    return wording.candidates[0].letters if wording.candidates else letters(wording.text)


def _lattice_odds(analysis: LineAnalysis, wording: ProposedWording) -> float:
    """Return the log-odds, by the ink and the language model, of these letters with a space at each end."""
    last = wording.index + len(wording.group.words) - 1
    edges = [edge for edge in (wording.index - 1, last) if 0 <= edge < len(analysis.joined)]
    apart = math.prod(1 - analysis.joined[edge] for edge in edges)
    return logit(apart * sum(candidate.probability for candidate in wording.candidates))


def _width_misfit(analysis: LineAnalysis, wording: ProposedWording, letter_count: int) -> float:
    """Return how far the ink's width for each letter is from the line's usual one, on a logarithmic scale."""
    frames = wording.group.frames
    usual = len(analysis.frames) / (len(analysis.reading.visual) + 1)
    own = (frames.stop - frames.start + 1) / (letter_count + 1)
    return abs(math.log(own / usual))


def proposal_features(analysis: LineAnalysis, wordings: Sequence[ProposedWording]) -> list[Features]:
    """Return the features of each wording. The language model scores it among the proposal's other words."""
    texts = [_letters_of(wording) for wording in wordings]
    letter_scores = analysis.mixture.letter_scores(texts)
    odds = [_lattice_odds(analysis, wording) for wording in wordings]
    found: list[Features] = []
    for position, (wording, text) in enumerate(zip(wordings, texts, strict=True)):
        group = wording.group
        neighbours = [*odds[max(position - 1, 0) : position], *odds[position + 1 : position + 2]]
        is_changed = wording.is_change
        found.append(
            {
                "lattice": odds[position],
                "neighbours": min(neighbours, default=odds[position]),
                "unchanged": 0 if is_changed else logit(analysis.confidence(wording.index, len(group.words))),
                "changed": is_changed,
                "changed letters": Levenshtein.distance(text, group.letters) if is_changed else 0,
                "changed and undotted": is_changed and not UNDOTTED.keys().isdisjoint(wording.text),
                "peaks": logit(math.prod(word.confidence for word in group.words)),
                "length": math.log(len(text) or 1),
                "width": _width_misfit(analysis, wording, len(text)),
                "fluency": analysis.mixture.fluency(text),
                "in context": sum(letter_scores[position]) / _USUAL_WORD_LENGTH,
                "oddest letter": min(letter_scores[position]),
            }
        )
    return found


def undotted_share(readings: Sequence[Reading]) -> float:
    """Return how often these readings have a letter without its dots, among the letters that should have some."""
    counts = Counter("".join(reading.visual for reading in readings))
    undotted = sum(counts[char] for char in UNDOTTED)
    return undotted / max(undotted + sum(counts[char] for char in _DOTTED), 1)


def chance_of_dots(text: str, undotted: float) -> float:
    """Return the chance that the ink has all the dots of this text, in a hand with this `undotted_share`."""
    dotted_letters = sum(char in _DOTTED for char in text)
    return (1 - _UNSEEN_OMISSIONS * undotted) ** dotted_letters


def with_witness(confidence: float, verdict: Verdict | None, *, unreviewed: bool) -> float:
    """Return the confidence in a proposed word once a unique parallel's verdict on it is taken into account."""
    if verdict is None:
        return confidence
    if verdict is Verdict.SUPPORTED and not unreviewed:
        confidence = max(confidence, _LEAST_SUPPORTED)
    shift = _WITNESS[verdict] * (_UNREVIEWED_SHARE if unreviewed else 1)
    return predict({"bias": logit(confidence) + shift}, {})


def proposal_confidences(
    analysis: LineAnalysis, wordings: Sequence[ProposedWording], *, suits_text: bool
) -> list[float]:
    """Return the probability that each wording is right, before any parallel is heard.

    Without a general language model that suits the text, the features say nothing. A word that was read then keeps
    the confidence of its reading, and a change has its probability in the lattice.
    """
    by_features = proposal_features(analysis, wordings) if suits_text and analysis.mixture.general else None
    confidences = []
    for position, wording in enumerate(wordings):
        if by_features and wording.group.letters:
            confidence = predict(COEFFICIENTS, by_features[position])
        elif wording.source is Source.VISUAL:
            confidence = analysis.confidence(wording.index, len(wording.group.words))
        else:
            confidence = predict({"bias": _lattice_odds(analysis, wording)}, {})
        confidences.append(confidence)
    return confidences


def is_doubtful(wording: ProposedWording, confidence: float) -> bool:
    """Say whether a proposed word is uncertain, or replaces a word that the ink alone clearly prefers."""
    if confidence < DOUBTFUL_BELOW:
        return True
    own_ink = sum(candidate.ink for candidate in wording.candidates)
    visual_ink = sum(candidate.ink for candidate in wording.group.same)
    return wording.is_change and visual_ink >= _SURE_INK_ODDS * own_ink
