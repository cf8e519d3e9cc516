"""A reading's words with their confidence and choices, and the gated suggestion."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum, auto

from athar.domain import Difference, Entry, Proposal, Source, Verdict
from athar.evidence.suggestions.line_analysis import LineAnalysis, WordGroup
from athar.evidence.suggestions.word_candidates import MOST_CHOICES, MOST_WORDS, Candidate
from recognizer.calibration import logit, predict
from recognizer.ctc.decoding import readings
from recognizer.direction import reorder
from recognizer.language.letters import UNDOTTED, InkSpelling, ink_forms, letters
from recognizer.text import tidy

# The gate: a word is doubtful, its change is likely to help, and the ink allows it.
_SURE = 0.9
_LEAST_GAIN = 0.05
_LEAST_INK = 1e-5
# Two words become one entry if that saves this many keys, or if they are this likely to be one word.
_WORTH_PAIRING = 0.1
_LIKELY_JOINED = 0.25
_LEAST_FORM = 0.15
# What a unique parallel adds to the log-odds that a word is right.
_WITNESS = {Verdict.AGREES: 3.5, Verdict.SUPPORTED: -2.5, Verdict.DIFFERS: -0.5}

Corrections = Mapping[str, Sequence[tuple[str, float]]]
"""For a misreading's letters, what the scholar made of it before, and how regularly."""


class Gate(Enum):
    """Which of the language model's likelier wordings are suggested."""

    OPEN = auto()
    BY_WORD = auto()
    SHUT = auto()


class _Entries:
    def __init__(
        self, analysis: LineAnalysis, corrections: Corrections, differences: Sequence[Difference], gate: Gate
    ) -> None:
        self._analysis, self._corrections, self._gate = analysis, corrections, gate
        words = analysis.reading.words
        self._logical = {analysis.place(word): index for index, word in enumerate(words)}
        self._compared = {analysis.place(word): d for d in differences for word in words[d.first_word : d.end_word]}

    def _bound(self, index: int) -> bool:
        """Whether a word and the next make up one wording of the parallel's."""
        difference = self._compared.get(index)
        return bool(
            difference and difference is self._compared.get(index + 1) and difference.verdict is Verdict.SUPPORTED
        )

    def _saving(self, index: int) -> float:
        """The keys that are saved by correcting a word and the next together."""
        analysis = self._analysis
        first, second = analysis.singles[index : index + 2]
        if self._logical[index] + 1 != self._logical[index + 1]:
            return 0
        if self._bound(index):
            return 100
        settled = [(d := self._compared.get(i)) and d.verdict is Verdict.AGREES for i in (index, index + 1)]
        joined, keys = analysis.joined[index], (first.shortlist.keys, second.shortlist.keys)
        if any(settled) or not (first.letters and second.letters) or (joined < 0.05 and min(keys) < 2 * _WORTH_PAIRING):
            return 0
        apart = sum(keys) + joined * (1 + (joined > _LIKELY_JOINED))
        return apart - analysis.pair(index).shortlist.keys - _WORTH_PAIRING

    def _division(self) -> list[tuple[int, WordGroup]]:
        """Into the single words and pairs that are expected to take fewest keys."""
        best: list[tuple[float, list[tuple[int, WordGroup]]]] = [(0.0, [])]
        for index, single in enumerate(self._analysis.singles):
            option = (best[-1][0], [*best[-1][1], (index, single)])
            if index and (saving := self._saving(index - 1)) > 0 and best[-2][0] + saving > option[0]:
                option = (best[-2][0] + saving, [*best[-2][1], (index - 1, self._analysis.pair(index - 1))])
            best.append(option)
        return best[-1][1]

    def _confidence(self, index: int) -> float:
        confidence, difference = self._analysis.singles[index].confidence, self._compared.get(index)
        return predict({"bias": logit(confidence) + _WITNESS[difference.verdict]}, {}) if difference else confidence

    def _other_forms(self, stretch: WordGroup, visual: str) -> list[tuple[float, Proposal]]:
        """The same letters with another hamza, vowel or final form, which a language model cannot see."""
        own = sum(candidate.probability for candidate in stretch.same)
        if own < _LEAST_FORM:
            return []
        frames = [
            frame if len(frame) == 1 else {char: p for char, p in frame.items() if p >= _LEAST_FORM} or frame
            for frame in self._analysis.frames[stretch.frames]
        ]
        scores, wanted = readings(frames, self._analysis.direction, 4, 0.1), letters(visual)
        forms = {text: math.exp(score) for text, score in scores.items() if text == visual or letters(text) == wanted}
        chances = {text: own * p / (sum(forms.values()) or 1) for text, p in forms.items()}
        return [(p, Proposal(Source.VISUAL, text)) for text, p in chances.items() if p > _LEAST_FORM]

    def _with_parallel(self, index: int, stretch: WordGroup, wording: str) -> str:
        """`wording`, a word for each of the stretch's or else one whole, overruled where the parallel stands."""
        places = range(index, index + len(stretch.words))
        standing = [(d := self._compared.get(i)) and d.verdict is not Verdict.DIFFERS for i in places]
        if not any(standing):
            return wording
        parts = wording.split() if len(wording.split()) == len(places) else [word.text for word in stretch.words]
        for offset, place in enumerate(places):
            if standing[offset]:
                difference = self._compared[place]
                whole = difference.wording if self._logical[place] == difference.first_word else ""
                parts[offset] = stretch.words[offset].text if difference.verdict is Verdict.AGREES else whole
        return tidy(" ".join(parts))

    def _entry(self, index: int, stretch: WordGroup) -> Entry:
        analysis, silent = self._analysis, self._analysis.mixture.is_silent
        visual, top = " ".join(word.text for word in stretch.words), stretch.candidates[0]
        last = index + len(stretch.words) - 1
        confidence = math.prod(map(self._confidence, range(index, last + 1)))
        spelling = InkSpelling(visual, ink_forms(analysis.frames[stretch.frames]) if stretch.shortlist.choices else {})

        def dressed(candidate: Candidate, *, pointed: bool = False) -> str:
            return spelling.respell(reorder(candidate.letters, analysis.direction), pointed=pointed)

        def source(candidate: Candidate) -> Source:
            return Source.LANGUAGE if candidate.probability > 2 * candidate.ink and not silent else Source.VISUAL

        likeliest = dressed(top)
        passes = confidence < _SURE and stretch.shortlist.gain > _LEAST_GAIN and top.ink > _LEAST_INK
        suggests = passes if self._gate is Gate.BY_WORD else self._gate is Gate.OPEN
        suggested = self._with_parallel(index, stretch, likeliest if suggests and not silent else visual)
        ranked = [(c.probability, Proposal(source(c), dressed(c))) for c in stretch.shortlist.choices]
        ranked += [(p, Proposal(Source.LANGUAGE, text)) for text, p in self._corrections.get(letters(visual), ())]
        ranked += self._other_forms(stretch, visual)
        if not silent and not UNDOTTED.keys().isdisjoint(likeliest):
            ranked.append((top.probability / 2, Proposal(Source.LANGUAGE, dressed(top, pointed=True))))
        # A wording that runs on beyond this entry is offered only with the whole line.
        if self._with_parallel(index, stretch, visual) != visual and not (self._bound(index - 1) or self._bound(last)):
            ranked.append((2, Proposal(Source.PARALLEL, suggested)))
        choices: dict[str, Proposal] = {}
        for _, choice in sorted(ranked, key=lambda item: -item[0]):
            if choice.text != visual and len(choice.text.split()) <= MOST_WORDS:
                choices.setdefault(choice.text, choice)
        frames = stretch.words[0].first_frame, stretch.words[-1].end_frame
        return Entry(
            visual,
            confidence,
            *frames,
            tuple(choices.values())[:MOST_CHOICES],
            None if suggested == visual else suggested,
        )

    def all(self) -> tuple[Entry, ...]:
        return tuple(self._entry(*item) for item in sorted(self._division(), key=lambda item: self._logical[item[0]]))


def entries(
    analysis: LineAnalysis,
    corrections: Corrections | None = None,
    differences: Sequence[Difference] = (),
    *,
    gate: Gate = Gate.BY_WORD,
) -> tuple[Entry, ...]:
    """`differences` are those of a unique parallel."""
    return _Entries(analysis, corrections or {}, differences, gate).all()
