"""This module gives each word of a reading its confidence, its choices and, if the gate allows, a suggested change."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum, auto

from athar.domain import Difference, Entry, Proposal, Source, Verdict
from athar.evidence.suggestions.word_candidates import MOST_CHOICES, MOST_WORDS, Candidate
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis, WordGroup
from recognizer.calibration import logit, predict
from recognizer.ctc.decoding import readings
from recognizer.direction import reorder
from recognizer.language.letter_folding import UNDOTTED, InkSpelling, ink_forms, letters
from recognizer.text import tidy

# The gate lets a change through if the word is doubtful, the change is likely to help, and the ink allows it.
_SURE = 0.9
_LEAST_GAIN = 0.05
_LEAST_INK = 1e-5
# Two words become one entry if that saves this many keys, or if they are this likely to be one word.
_WORTH_PAIRING = 0.1
_LIKELY_JOINED = 0.25
# Another hamza, vowel or final form is offered only above this probability.
_LEAST_FORM = 0.15
# A unique parallel adds this much to the log-odds that a word is right.
_WITNESS = {Verdict.AGREES: 3.5, Verdict.SUPPORTED: -2.5, Verdict.DIFFERS: -0.5}
# The agreement of an unreviewed reading adds only this, because one model may make the same error in two manuscripts.
_UNREVIEWED_AGREES = 0.75
# Two words that the parallel replaces as one count as saving this many keys, so that they are paired.
_BOUND_SAVING = 100
# Choices are ranked by probability, so this rank puts the parallel's wording first.
_PARALLEL_RANK = 2

Corrections = Mapping[str, Sequence[tuple[str, float]]]
"""This maps a word's letters, as read, to the texts that the scholar approved for it before, each with its share."""


class Gate(Enum):
    """The gate decides which of the language model's likelier wordings are suggested."""

    OPEN = auto()
    """Every one is suggested."""
    BY_WORD = auto()
    """One is suggested if the word is doubtful, the change is likely to help, and the ink allows it."""
    SHUT = auto()
    """None is suggested."""


class _EntryBuilder:
    """This class builds one line's entries. An `index` is always a word's position in frame order."""

    def __init__(
        self,
        analysis: LineAnalysis,
        corrections: Corrections,
        differences: Sequence[Difference],
        gate: Gate,
        unreviewed: bool,
    ) -> None:
        self._analysis = analysis
        self._corrections = corrections
        self._gate = gate
        self._witness = _WITNESS | {Verdict.AGREES: _UNREVIEWED_AGREES} if unreviewed else _WITNESS
        words = analysis.reading.words
        self._logical_position = {analysis.place(word): position for position, word in enumerate(words)}
        self._difference_at: dict[int, Difference] = {}
        for difference in differences:
            for word in words[difference.first_word : difference.end_word]:
                self._difference_at[analysis.place(word)] = difference

    def _verdict(self, index: int) -> Verdict | None:
        difference = self._difference_at.get(index)
        return difference.verdict if difference else None

    def _is_bound_to_next(self, index: int) -> bool:
        """Say whether the parallel replaces this word and the next with one wording."""
        is_supported = self._verdict(index) is Verdict.SUPPORTED
        return is_supported and self._difference_at[index] is self._difference_at.get(index + 1)

    def _saving(self, index: int) -> float:
        """Return how many keys are expected to be saved by correcting this word and the next together."""
        analysis = self._analysis
        if self._logical_position[index] + 1 != self._logical_position[index + 1]:
            return 0
        if self._is_bound_to_next(index):
            return _BOUND_SAVING
        if Verdict.AGREES in (self._verdict(index), self._verdict(index + 1)):
            return 0
        first, second = analysis.singles[index : index + 2]
        if not (first.letters and second.letters):
            return 0
        chance_joined = analysis.joined[index]
        keys = (first.shortlist.keys, second.shortlist.keys)
        if chance_joined < 0.05 and min(keys) < 2 * _WORTH_PAIRING:
            return 0
        keys_to_join = 2 if chance_joined > _LIKELY_JOINED else 1
        keys_apart = sum(keys) + chance_joined * keys_to_join
        return keys_apart - analysis.pair(index).shortlist.keys - _WORTH_PAIRING

    def _division(self) -> list[tuple[int, WordGroup]]:
        """Divide the line into the single words and pairs that take fewest keys. Each comes after its index."""
        # Entry n of each list is about the best division of the first n words.
        savings = [0.0]
        divisions: list[list[tuple[int, WordGroup]]] = [[]]
        for index, single in enumerate(self._analysis.singles):
            saving = self._saving(index - 1) if index else 0
            if saving > 0 and savings[-2] + saving > savings[-1]:
                savings.append(savings[-2] + saving)
                divisions.append([*divisions[-2], (index - 1, self._analysis.pair(index - 1))])
            else:
                savings.append(savings[-1])
                divisions.append([*divisions[-1], (index, single)])
        return divisions[-1]

    def _confidence(self, index: int) -> float:
        """Return the probability that the word is right, taking the parallel into account."""
        confidence = self._analysis.singles[index].confidence
        verdict = self._verdict(index)
        if verdict is None:
            return confidence
        return predict({"bias": logit(confidence) + self._witness[verdict]}, {})

    def _other_forms(self, group: WordGroup, visual: str) -> list[tuple[float, Proposal]]:
        """Propose the same letters with another hamza, vowel or final form, which a language model cannot see."""
        chance_of_letters = sum(candidate.probability for candidate in group.same)
        if chance_of_letters < _LEAST_FORM:
            return []
        frames = [_likely_characters(frame) for frame in self._analysis.frames[group.frames]]
        scores = readings(frames, self._analysis.direction, 4, 0.1)
        wanted = letters(visual)
        weights = {text: math.exp(score) for text, score in scores.items() if text == visual or letters(text) == wanted}
        total = sum(weights.values()) or 1
        chances = {text: chance_of_letters * weight / total for text, weight in weights.items()}
        return [(chance, Proposal(Source.VISUAL, text)) for text, chance in chances.items() if chance > _LEAST_FORM]

    def _with_parallel(self, index: int, group: WordGroup, wording: str) -> str:
        """Return a wording of the group, overruled wherever the parallel agrees with the ink or is supported by it."""
        places = range(index, index + len(group.words))
        overruled = [place for place in places if self._verdict(place) in (Verdict.AGREES, Verdict.SUPPORTED)]
        if not overruled:
            return wording
        parts = wording.split()
        if len(parts) != len(places):
            parts = [word.text for word in group.words]
        for place in overruled:
            difference = self._difference_at[place]
            offset = place - index
            if difference.verdict is Verdict.AGREES:
                parts[offset] = group.words[offset].text
            elif self._logical_position[place] == difference.first_word:
                parts[offset] = difference.wording
            else:
                # The difference's first word has taken the whole wording.
                parts[offset] = ""
        return tidy(" ".join(parts))

    def _passes_gate(self, group: WordGroup, confidence: float) -> bool:
        if self._analysis.mixture.has_no_effect:
            return False
        if self._gate is not Gate.BY_WORD:
            return self._gate is Gate.OPEN
        return confidence < _SURE and group.shortlist.gain > _LEAST_GAIN and group.candidates[0].ink > _LEAST_INK

    def _source(self, candidate: Candidate) -> Source:
        """Credit a candidate to the language model if that more than doubles its probability, and else to the ink."""
        is_raised = candidate.probability > 2 * candidate.ink and not self._analysis.mixture.has_no_effect
        return Source.LANGUAGE if is_raised else Source.VISUAL

    def _entry(self, index: int, group: WordGroup) -> Entry:
        analysis = self._analysis
        visual = " ".join(word.text for word in group.words)
        last = index + len(group.words) - 1
        confidence = math.prod(map(self._confidence, range(index, last + 1)))
        forms = ink_forms(analysis.frames[group.frames]) if group.shortlist.choices else {}
        spelling = InkSpelling(visual, forms)

        def respelt(candidate: Candidate, *, pointed: bool = False) -> str:
            return spelling.respell(reorder(candidate.letters, analysis.direction), pointed=pointed)

        top = group.candidates[0]
        likeliest = respelt(top)
        suggested = self._with_parallel(index, group, likeliest if self._passes_gate(group, confidence) else visual)

        ranked = [(each.probability, Proposal(self._source(each), respelt(each))) for each in group.shortlist.choices]
        for text, share in self._corrections.get(letters(visual), ()):
            ranked.append((share, Proposal(Source.LANGUAGE, text)))
        ranked += self._other_forms(group, visual)
        has_undotted_letters = not UNDOTTED.keys().isdisjoint(likeliest)
        if has_undotted_letters and not analysis.mixture.has_no_effect:
            ranked.append((top.probability / 2, Proposal(Source.LANGUAGE, respelt(top, pointed=True))))
        # A parallel's wording that runs on beyond this entry is offered only with the whole line.
        runs_beyond = self._is_bound_to_next(index - 1) or self._is_bound_to_next(last)
        if not runs_beyond and self._with_parallel(index, group, visual) != visual:
            ranked.append((_PARALLEL_RANK, Proposal(Source.PARALLEL, suggested)))

        return Entry(
            text=visual,
            confidence=confidence,
            first_frame=group.words[0].first_frame,
            end_frame=group.words[-1].end_frame,
            choices=_best_choices(ranked, visual),
            suggested=None if suggested == visual else suggested,
        )

    def entries(self) -> tuple[Entry, ...]:
        groups = dict(self._division())
        in_logical_order = sorted(groups, key=self._logical_position.__getitem__)
        return tuple(self._entry(index, groups[index]) for index in in_logical_order)


def _likely_characters(frame: dict[str, float]) -> dict[str, float]:
    """Return the frame without its unlikely characters, unless that would leave none."""
    if len(frame) == 1:
        return frame
    return {char: probability for char, probability in frame.items() if probability >= _LEAST_FORM} or frame


def _best_choices(ranked: Sequence[tuple[float, Proposal]], visual: str) -> tuple[Proposal, ...]:
    """Return the proposals of highest rank that differ from the reading and from each other."""
    choices: dict[str, Proposal] = {}
    for _, choice in sorted(ranked, key=lambda item: -item[0]):
        if choice.text != visual and len(choice.text.split()) <= MOST_WORDS:
            choices.setdefault(choice.text, choice)
    return tuple(choices.values())[:MOST_CHOICES]


def entries(
    analysis: LineAnalysis,
    corrections: Corrections | None = None,
    differences: Sequence[Difference] = (),
    *,
    gate: Gate = Gate.BY_WORD,
    unreviewed: bool = False,
) -> tuple[Entry, ...]:
    """Return the line's entries in logical order.

    `differences` compare the reading with a unique parallel, which is `unreviewed` if it is a project's machine text.
    """
    return _EntryBuilder(analysis, corrections or {}, differences, gate, unreviewed).entries()
