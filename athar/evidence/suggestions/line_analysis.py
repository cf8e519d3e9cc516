"""One search through a line: what each word and each pair of words could be, and how sure each word is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from athar.evidence.suggestions import word_candidates as candidates
from athar.evidence.suggestions.word_candidates import Candidate, Shortlist, shortlist
from recognizer.calibration import Features, logit, predict
from recognizer.ctc.decoding import Word, mean_peak
from recognizer.ctc.word_lattice import cuts, lattice
from recognizer.direction import reorder
from recognizer.language.letters import UNDOTTED, folded_frames, letters, spells
from recognizer.language.mixture import Mixture
from recognizer.reading import Reading

LEAST_LETTER = 1e-3
"""A letter that no frame gives this much is one that the ink does not support."""


@dataclass
class WordGroup:
    """One visual word or two, with their candidates."""

    words: Sequence[Word]
    frames: slice
    candidates: list[Candidate]
    same: list[Candidate]
    """Those that spell the visual reading; undotted letters can make them several."""
    letters: str
    """The visual reading's, in frame order."""
    confidence: float = 0.0

    @cached_property
    def shortlist(self) -> Shortlist:
        return shortlist(self.letters, self.candidates)


class LineAnalysis:
    """Words are in frame order here, which is logical order unless the line has Latin words."""

    def __init__(self, reading: Reading, mixture: Mixture) -> None:
        self.reading, self.mixture, self.direction = reading, mixture, reading.posteriors.codec.direction
        self.words = sorted(reading.words, key=lambda word: word.first_frame)
        self.frames = reading.posteriors.frames(LEAST_LETTER)
        self.folded = folded_frames(self.frames)
        self._edges = cuts(self.folded, [word.first_frame for word in self.words]) if self.words else []
        self._places = {word.first_frame: index for index, word in enumerate(self.words)}
        arcs = lattice(self.folded, self._edges, mixture)
        self._neighbours = list(pairwise(arcs))
        self.joined = [candidates.joined(*pair) for pair in self._neighbours]
        """The chance that each word and the next are one."""
        self._pairs: dict[int, WordGroup] = {}
        self.singles = [self._stretch(index, 1, candidates.of_word(each)) for index, each in enumerate(arcs)]
        self._peaks = logit(mean_peak(reading.posteriors))
        self.features = [self._features(index) for index in range(len(self.words))]
        calibration = reading.calibration.word if mixture.general else reading.calibration.word_by_ink
        for single, features in zip(self.singles, self.features, strict=True):
            single.confidence = predict(calibration, features) if single.letters else single.words[0].confidence

    def _stretch(self, index: int, size: int, found: list[Candidate]) -> WordGroup:
        words = self.words[index : index + size]
        text = " ".join(reorder(word.text, self.direction) for word in words)
        own = letters(text)
        if UNDOTTED.keys().isdisjoint(text):
            same = [candidate for candidate in found if candidate.letters == own]
        else:
            same = [candidate for candidate in found if spells(text, candidate.letters)]
        return WordGroup(words, self.frames_of(words), found, same, same[0].letters if same else own)

    def pair(self, index: int) -> WordGroup:
        """The word at `index` together with the next."""
        if index not in self._pairs:
            self._pairs[index] = self._stretch(index, 2, candidates.of_pair(*self._neighbours[index]))
        return self._pairs[index]

    def place(self, word: Word) -> int:
        return self._places[word.first_frame]

    def frames_of(self, words: Sequence[Word]) -> slice:
        places = list(map(self.place, words))
        return slice(self._edges[min(places)], self._edges[max(places) + 1]) if places else slice(0, 0)

    def wordings(self, words: Sequence[Word], most: int) -> list[str]:
        """The likeliest letters for these neighbouring words, and those of the visual reading."""
        first = min(map(self.place, words))
        parts = [self.pair(first)] if len(words) == 2 else self.singles[first : first + len(words)]
        likeliest = [" ".join(part.candidates[0].letters for part in parts)]
        others = [candidate.letters for candidate in parts[0].candidates[1:most]] if len(parts) == 1 else []
        return list(dict.fromkeys([*likeliest, *others, " ".join(part.letters for part in parts)]))

    @cached_property
    def fit(self) -> float:
        """How well the language model explains the line, in nats a letter above chance.

        It is the fluency of its own best reading, less what that reading costs against the ink. A model
        of another language can only be fluent by overruling the ink, and so falls below zero.
        """
        best = " ".join(" ".join(single.candidates[0].letters for single in self.singles).split())
        cost = sum(math.log(max(c.ink for c in s.candidates) / s.candidates[0].ink) for s in self.singles)
        return self.mixture.fluency(best) - cost / (len(best) + 1)

    def _features(self, index: int) -> Features:
        single = self.singles[index]
        apart = math.prod(1 - joined for joined in self.joined[max(index - 1, 0) : index + 1])
        return {
            "lattice": logit(apart * sum(candidate.probability for candidate in single.same)),
            "ink": logit(sum(candidate.ink for candidate in single.same)),
            "peaks": logit(single.words[0].confidence),
            "line": self._peaks,
            "length": math.log(len(single.letters) or 1),
            "lone": len(single.letters) == 1,
            "undotted": not UNDOTTED.keys().isdisjoint(single.words[0].text),
            "fluency": self.mixture.fluency(single.letters),
        }
