"""This module gives each word of a reading its confidence, its choices, and the wording that is proposed for it."""

import math
from collections.abc import Mapping, Sequence

from athar.domain import Difference, Entry, Proposal, ProposedWord, Source, Verdict
from athar.evidence.suggestions.proposal_confidence import (
    chance_of_dots,
    is_doubtful,
    proposal_confidences,
    with_witness,
)
from athar.evidence.suggestions.proposed_wordings import Gate, ProposedWording, proposed_wordings
from athar.evidence.suggestions.word_candidates import MOST_CHOICES, MOST_WORDS, Candidate
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis, WordGroup
from recognizer.calibration import logit, predict
from recognizer.ctc.decoding import readings
from recognizer.direction import reorder
from recognizer.language.letter_folding import UNDOTTED, letters

# Another hamza, vowel or final form is offered only above this probability.
_LEAST_FORM = 0.15
# A parallel's different wording that the ink supports adds this to the log-odds that the visual reading is right.
_CONTRADICTED = -2.5
# Choices are ranked by probability. These ranks are those of a parallel's wording, with and without the ink's support.
_SUPPORTED_RANK = 2.0
_UNSUPPORTED_RANK = 0.3

Corrections = Mapping[str, Sequence[tuple[str, float]]]
"""This maps a word's letters, as read, to the texts that the scholar approved for it before, each with its share."""

_Ranked = list[tuple[float, Proposal]]


def _likely_characters(frame: dict[str, float]) -> dict[str, float]:
    """Return the frame without its unlikely characters, unless that would leave none."""
    if len(frame) == 1:
        return frame
    return {char: probability for char, probability in frame.items() if probability >= _LEAST_FORM} or frame


def _other_forms(analysis: LineAnalysis, group: WordGroup) -> _Ranked:
    """Offer the same letters with another hamza, vowel or final form, which a language model cannot see."""
    chance_of_letters = sum(candidate.probability for candidate in group.same)
    if chance_of_letters < _LEAST_FORM:
        return []
    frames = [_likely_characters(frame) for frame in analysis.frames[group.frames]]
    scores = readings(frames, analysis.direction, 4, 0.1)
    visual = group.visual
    wanted = letters(visual)
    weights = {text: math.exp(score) for text, score in scores.items() if text == visual or letters(text) == wanted}
    total = sum(weights.values()) or 1
    chances = {text: chance_of_letters * weight / total for text, weight in weights.items()}
    return [(chance, Proposal(Source.VISUAL, text)) for text, chance in chances.items() if chance > _LEAST_FORM]


def _source(analysis: LineAnalysis, candidate: Candidate) -> Source:
    """Credit a candidate to the language model if that more than doubles its probability, and else to the ink."""
    is_raised = candidate.probability > 2 * candidate.ink and not analysis.mixture.has_no_effect
    return Source.LANGUAGE if is_raised else Source.VISUAL


def _ranked_choices(analysis: LineAnalysis, wording: ProposedWording, corrections: Corrections) -> list[Proposal]:
    """Return every different wording that is worth offering for some ink, best first, with the visual reading."""
    group = wording.group

    def respelt(candidate: Candidate, *, pointed: bool = False) -> str:
        return wording.spelling.respell(reorder(candidate.letters, analysis.direction), pointed=pointed)

    ranked = [(each.probability, Proposal(_source(analysis, each), respelt(each))) for each in group.shortlist.choices]
    ranked.append((sum(candidate.probability for candidate in group.same), Proposal(Source.VISUAL, group.visual)))
    for text, share in corrections.get(letters(group.visual), ()):
        ranked.append((share, Proposal(Source.LANGUAGE, text)))
    ranked += _other_forms(analysis, group)
    top = group.candidates[0]
    has_undotted_letters = not UNDOTTED.keys().isdisjoint(respelt(top))
    if has_undotted_letters and not analysis.mixture.has_no_effect:
        ranked.append((top.probability / 2, Proposal(Source.LANGUAGE, respelt(top, pointed=True))))
    if wording.parallel_text is not None:
        rank = _SUPPORTED_RANK if wording.verdict is Verdict.SUPPORTED else _UNSUPPORTED_RANK
        ranked.append((rank, Proposal(Source.PARALLEL, wording.parallel_text)))
    choices: dict[str, Proposal] = {}
    for _, choice in sorted(ranked, key=lambda item: -item[0]):
        if len(choice.text.split()) <= MOST_WORDS:
            choices.setdefault(choice.text, choice)
    choices[group.visual] = Proposal(Source.VISUAL, group.visual)
    return list(choices.values())


def _choices_beside(text: str, ranked: Sequence[Proposal], visual: str) -> tuple[Proposal, ...]:
    """Return the best choices for a word that now has this text. The visual reading is never crowded out."""
    others = [choice for choice in ranked if choice.text != text]
    shown = others[:MOST_CHOICES]
    crowded_out = [choice for choice in others[MOST_CHOICES:] if choice.text == visual]
    return (*shown[: MOST_CHOICES - len(crowded_out)], *crowded_out)


def _visual_confidence(analysis: LineAnalysis, wording: ProposedWording, *, unreviewed: bool) -> float:
    """Return the probability that the visual reading's word is right, taking the parallel into account."""
    confidence = analysis.confidence(wording.index, len(wording.group.words))
    if wording.verdict is Verdict.SUPPORTED:
        return predict({"bias": logit(confidence) + _CONTRADICTED}, {})
    return with_witness(confidence, wording.verdict, unreviewed=unreviewed)


def entries(
    analysis: LineAnalysis,
    corrections: Corrections | None = None,
    differences: Sequence[Difference] = (),
    *,
    gate: Gate = Gate.BY_WORD,
    unreviewed: bool = False,
    undotted: float = 0.0,
) -> tuple[Entry, ...]:
    """Return the line's entries in logical order.

    `differences` compare the reading with a unique parallel, which is `unreviewed` if it is a project's machine text.
    `undotted` is the hand's `undotted_share`.
    """
    wordings = proposed_wordings(analysis, differences, gate)
    confidences = proposal_confidences(analysis, wordings, suits_text=gate is not Gate.SHUT)
    found = []
    for wording, own_confidence in zip(wordings, confidences, strict=True):
        group = wording.group
        ranked = _ranked_choices(analysis, wording, corrections or {})
        confidence = with_witness(own_confidence, wording.verdict, unreviewed=unreviewed)
        confidence *= chance_of_dots(wording.text, undotted)
        proposed = ProposedWord(
            text=wording.text,
            source=wording.source,
            confidence=confidence,
            doubtful=is_doubtful(wording, confidence),
            choices=_choices_beside(wording.text, ranked, group.visual),
        )
        entry = Entry(
            text=group.visual,
            confidence=_visual_confidence(analysis, wording, unreviewed=unreviewed),
            first_frame=group.words[0].first_frame,
            end_frame=group.words[-1].end_frame,
            choices=_choices_beside(group.visual, ranked, group.visual),
            proposed=proposed,
        )
        found.append(entry)
    return tuple(found)
