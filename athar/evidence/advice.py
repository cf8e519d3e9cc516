"""A reading's words with their confidence and choices, and the gated suggestion."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from athar.domain import Advice, Choice, Entry, Source
from athar.evidence import candidates
from athar.evidence.candidates import MOST_CHOICES, Candidate, Shortlist, shortlist
from recognizer.calibration import Features, logit, predict
from recognizer.decoding import Word, mean_peak, readings
from recognizer.direction import reorder
from recognizer.language.letters import UNDOTTED, Wardrobe, folded_frame, ink_forms, letters, stands_for
from recognizer.language.mixture import Mixture
from recognizer.lattice import cuts, lattice
from recognizer.reading import Reading

LEAST_LETTER = 1e-3
"""A letter that no frame gives this much is one that the ink does not support."""

# The gate: a word is doubtful, the change is likely to help, and the ink does not speak against it.
_SURE = 0.9
_LEAST_GAIN = 0.15
_LEAST_INK = 1e-5
# Two words become one entry if that saves this many keys, or if they are this likely to be one word.
_WORTH_PAIRING = 0.1
_LIKELY_JOINED = 0.25
_LEAST_FORM = 0.15

Corrections = Mapping[str, Sequence[tuple[str, float]]]
"""For a misreading's letters, what the scholar made of it before, and how regularly."""


@dataclass
class _Stretch:
    """One visual word or two, on the way to being an entry."""

    words: Sequence[Word]
    frames: slice
    candidates: list[Candidate]
    letters: str
    """The visual reading's, in frame order, with undotted letters as the likeliest candidate has them."""
    confidence: float = 0.0
    shortlist: Shortlist = field(init=False)

    def __post_init__(self) -> None:
        self.shortlist = shortlist(self.letters, self.candidates)


def _spells(visual: Sequence[str], candidate: str) -> bool:
    return len(visual) == len(candidate) and all(
        letter in options for options, letter in zip(visual, candidate, strict=True)
    )


class Analysis:
    """One search through a line. Words are in frame order here."""

    def __init__(self, reading: Reading, mixture: Mixture) -> None:
        self._reading, self._mixture, self._direction = reading, mixture, reading.posteriors.codec.direction
        self.words = sorted(reading.words, key=lambda word: word.first_frame)
        self._frames = reading.posteriors.frames(LEAST_LETTER / 4)
        folded = [folded_frame(frame, LEAST_LETTER) for frame in self._frames]
        self._edges = cuts(folded, [word.first_frame for word in self.words]) if self.words else []
        arcs = lattice(folded, self._edges, mixture)
        self._pairs = [candidates.of_pair(*pair) for pair in pairwise(arcs)]
        self._singles = [self._stretch(index, 1, candidates.of_word(each)) for index, each in enumerate(arcs)]
        self._peaks = logit(mean_peak(reading.posteriors))
        self.features = [self._features(index) for index in range(len(self.words))]
        calibration = reading.calibration.word if mixture.general else reading.calibration.word_by_ink
        for single, features in zip(self._singles, self.features, strict=True):
            single.confidence = predict(calibration, features) if single.letters else single.words[0].confidence

    def _options(self, words: Sequence[Word]) -> list[str]:
        """What each letter of these words may stand for."""
        text = " ".join(reorder(word.text, self._direction) for word in words if letters(word.text))
        return [options for options in map(stands_for, text) if options]

    def _stretch(self, index: int, size: int, found: list[Candidate]) -> _Stretch:
        words = self.words[index : index + size]
        options = self._options(words)
        own = next((c.letters for c in found if _spells(options, c.letters)), "".join(each[0] for each in options))
        return _Stretch(words, slice(self._edges[index], self._edges[index + size]), found, own)

    def _features(self, index: int) -> Features:
        single = self._singles[index]
        options = self._options(single.words)
        same = [candidate for candidate in single.candidates if _spells(options, candidate.letters)]
        apart = math.prod(1 - joined for _, joined in self._pairs[max(index - 1, 0) : index + 1])
        probability, ink = sum(c.probability for c in same), sum(c.ink for c in same)
        return {
            "lattice": logit(probability * apart),
            "ink": logit(ink),
            "peaks": logit(single.words[0].confidence),
            "line": self._peaks,
            "length": math.log(len(options) or 1),
            "lone": len(options) == 1,
            "undotted": any(char in UNDOTTED for char in single.words[0].text),
            "fluency": self._mixture.fluency(single.letters),
        }

    def _stretches(self) -> list[_Stretch]:
        """The division into single words and pairs that is expected to take fewest keys."""
        best: list[tuple[float, list[_Stretch]]] = [(0.0, [])]
        for index, single in enumerate(self._singles):
            options = [(best[-1][0], [*best[-1][1], single])]
            if index and self._may_pair(index - 1):
                before, (found, joined) = self._singles[index - 1], self._pairs[index - 1]
                pair = self._stretch(index - 1, 2, found)
                pair.confidence = before.confidence * single.confidence
                apart = before.shortlist.keys + single.shortlist.keys + joined * (1 + (joined > _LIKELY_JOINED))
                options.append((best[-2][0] + apart - pair.shortlist.keys - _WORTH_PAIRING, [*best[-2][1], pair]))
            best.append(max(options, key=lambda option: option[0]))
        return best[-1][1]

    def _may_pair(self, index: int) -> bool:
        first, second = self._singles[index : index + 2]
        position = self._reading.words.index(first.words[0])
        in_order = self._reading.words[position + 1 : position + 2] == tuple(second.words)
        doubtful = self._pairs[index][1] > 0.05 or min(first.shortlist.keys, second.shortlist.keys) > _WORTH_PAIRING
        return in_order and doubtful and bool(first.letters and second.letters)

    def _other_forms(self, stretch: _Stretch, visual: str) -> list[tuple[float, Choice]]:
        """The same letters with another hamza, vowel or final form, which a language model cannot see."""
        own = next((c.probability for c in stretch.candidates if c.letters == stretch.letters), 0.0)
        if own < _LEAST_FORM:
            return []
        frames = ({c: p for c, p in f.items() if p >= min(0.1, max(f.values()))} for f in self._frames[stretch.frames])
        scores = readings(frames, self._direction, 4, 0.1)
        forms = {text: math.exp(score) for text, score in scores.items() if letters(text) == letters(visual)}
        chances = {text: own * p / (sum(forms.values()) or 1) for text, p in forms.items()}
        return [(p, Choice(text, Source.VISUAL)) for text, p in chances.items() if p > _LEAST_FORM]

    def _entry(self, stretch: _Stretch, corrections: Corrections, *, gated: bool) -> Entry:
        visual = " ".join(word.text for word in stretch.words)
        wardrobe = Wardrobe(visual, ink_forms(self._frames[stretch.frames]) if stretch.shortlist.choices else {})

        def dressed(candidate: Candidate, *, pointed: bool = False) -> str:
            return wardrobe.dress(reorder(candidate.letters, self._direction), pointed=pointed)

        def source(candidate: Candidate) -> Source:
            raised = candidate.probability > 2 * candidate.ink and not self._mixture.is_silent
            return Source.LANGUAGE if raised else Source.VISUAL

        ranked = [(c.probability, Choice(dressed(c), source(c))) for c in stretch.shortlist.choices]
        ranked += [(p, Choice(text, Source.LANGUAGE)) for text, p in corrections.get(letters(visual), ())]
        ranked += self._other_forms(stretch, visual)
        top = stretch.candidates[0]
        if not self._mixture.is_silent and any(char in UNDOTTED for char in dressed(top)):
            ranked.append((top.probability / 2, Choice(dressed(top, pointed=True), Source.LANGUAGE)))
        choices: dict[str, Choice] = {}
        for _, choice in sorted(ranked, key=lambda item: -item[0]):
            if choice.text != visual and len(choice.text.split()) <= 3:
                choices.setdefault(choice.text, choice)
        passes = stretch.confidence < _SURE and stretch.shortlist.gain > _LEAST_GAIN and top.ink > _LEAST_INK
        proposed = dressed(top) if (passes or not gated) and not self._mixture.is_silent else visual
        return Entry(
            visual,
            stretch.confidence,
            stretch.words[0].first_frame,
            stretch.words[-1].end_frame,
            tuple(choices.values())[:MOST_CHOICES],
            None if proposed == visual else proposed,
        )

    def advice(self, model: str, corrections: Corrections | None = None, *, gated: bool = True) -> Advice:
        stretches = sorted(self._stretches(), key=lambda stretch: self._reading.words.index(stretch.words[0]))
        return Advice(tuple(self._entry(stretch, corrections or {}, gated=gated) for stretch in stretches), model)
