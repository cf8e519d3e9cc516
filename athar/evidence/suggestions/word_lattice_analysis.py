"""This module searches a line once, to find what each word and each pair of words could be and how sure each is."""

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
from recognizer.language.letter_folding import UNDOTTED, folded_frames, letters, spells
from recognizer.language.model_mixture import Mixture
from recognizer.reading import Reading

LEAST_LETTER = 1e-3
"""A letter that no frame gives this much is one that the ink does not support."""
_USUAL_WORD_LENGTH = 5


@dataclass
class WordGroup:
    """A word group is one word of the visual reading, or two, with the candidates for their ink."""

    words: Sequence[Word]
    frames: slice
    candidates: list[Candidate]
    """The likeliest candidate comes first."""
    same: list[Candidate]
    """These candidates spell the visual reading. There can be several if it has undotted letters."""
    letters: str
    """These are the visual reading's folded letters, in frame order."""
    confidence: float = 0.0

    @cached_property
    def visual(self) -> str:
        """Return the words as they were read."""
        return " ".join(word.text for word in self.words)

    @cached_property
    def shortlist(self) -> Shortlist:
        """Return the candidates that are worth offering."""
        return shortlist(self.letters, self.candidates)


def _cost_against_ink(group: WordGroup) -> float:
    """Return how many nats the likeliest candidate lies behind the one that the ink alone prefers."""
    best_by_ink = max(candidate.ink for candidate in group.candidates)
    return math.log(best_by_ink / group.candidates[0].ink)


class LineAnalysis:
    """A line analysis holds the candidates and the confidence of each word of a reading, under a language model.

    Words are in frame order here, which is logical order unless the line has Latin words.
    """

    def __init__(self, reading: Reading, mixture: Mixture) -> None:
        self.reading = reading
        self.mixture = mixture.scaled(reading.calibration.language_weight)
        self.direction = reading.posteriors.codec.direction
        self.words = sorted(reading.words, key=lambda word: word.first_frame)
        self.frames = reading.posteriors.frames(LEAST_LETTER)
        self.folded = folded_frames(self.frames)
        self._edges = cuts(self.folded, [word.first_frame for word in self.words]) if self.words else []
        self._places = {word.first_frame: index for index, word in enumerate(self.words)}
        arcs = lattice(self.folded, self._edges, self.mixture)
        self._neighbours = list(pairwise(arcs))
        self.joined = [candidates.joined(*pair) for pair in self._neighbours]
        """This holds, for each word, the probability that it and the next are really one word."""
        self._pairs: dict[int, WordGroup] = {}
        self.singles = [self._group(index, 1, candidates.of_word(each)) for index, each in enumerate(arcs)]
        """This holds a group for each word on its own."""
        self._peaks = logit(mean_peak(reading.posteriors))
        self._letter_scores = mixture.letter_scores([single.letters for single in self.singles])
        self.features = [self._features(index) for index in range(len(self.words))]
        """Each word's confidence is predicted from these features."""
        calibration = reading.calibration.word if mixture.general else reading.calibration.word_by_ink
        for single, features in zip(self.singles, self.features, strict=True):
            single.confidence = predict(calibration, features) if single.letters else single.words[0].confidence

    def _group(self, index: int, size: int, found: list[Candidate]) -> WordGroup:
        words = self.words[index : index + size]
        text = " ".join(reorder(word.text, self.direction) for word in words)
        own = letters(text)
        if UNDOTTED.keys().isdisjoint(text):
            same = [candidate for candidate in found if candidate.letters == own]
        else:
            same = [candidate for candidate in found if spells(text, candidate.letters)]
        return WordGroup(words, self.frames_of(words), found, same, same[0].letters if same else own)

    def pair(self, index: int) -> WordGroup:
        """Return the group of the word at `index` and the next."""
        if index not in self._pairs:
            self._pairs[index] = self._group(index, 2, candidates.of_pair(*self._neighbours[index]))
        return self._pairs[index]

    def confidence(self, index: int, count: int) -> float:
        """Return the probability that `count` words, from the one at `index` on, are all read rightly."""
        return math.prod(single.confidence for single in self.singles[index : index + count])

    def place(self, word: Word) -> int:
        """Return the word's index in frame order."""
        return self._places[word.first_frame]

    def frames_of(self, words: Sequence[Word]) -> slice:
        """Return the frames from the first of these words to the last."""
        places = list(map(self.place, words))
        if not places:
            return slice(0, 0)
        return slice(self._edges[min(places)], self._edges[max(places) + 1])

    def wordings(self, words: Sequence[Word], most: int) -> list[str]:
        """Return up to `most` of the likeliest letters for these neighbouring words, and the visual reading's too."""
        first = min(map(self.place, words))
        groups = [self.pair(first)] if len(words) == 2 else self.singles[first : first + len(words)]
        found = [" ".join(group.candidates[0].letters for group in groups)]
        if len(groups) == 1:
            found += [candidate.letters for candidate in groups[0].candidates[1:most]]
        found.append(" ".join(group.letters for group in groups))
        return list(dict.fromkeys(found))

    @cached_property
    def fit(self) -> float:
        """Return how well the language model explains the line, in nats a letter above chance.

        It is the fluency of the model's own best reading, less what that reading costs against the ink. A model
        of another language can only be fluent by overruling the ink, and so falls below zero.
        """
        likeliest = " ".join(single.candidates[0].letters for single in self.singles)
        best = " ".join(likeliest.split())
        cost = sum(map(_cost_against_ink, self.singles))
        return self.mixture.fluency(best) - cost / (len(best) + 1)

    def _features(self, index: int) -> Features:
        single = self.singles[index]
        apart = math.prod(1 - joined for joined in self.joined[max(index - 1, 0) : index + 1])
        scores = self._letter_scores[index]
        return {
            "lattice": logit(apart * sum(candidate.probability for candidate in single.same)),
            "ink": logit(sum(candidate.ink for candidate in single.same)),
            "peaks": logit(single.words[0].confidence),
            "line": self._peaks,
            "length": math.log(len(single.letters) or 1),
            "lone": len(single.letters) == 1,
            "undotted": not UNDOTTED.keys().isdisjoint(single.words[0].text),
            "fluency": self.mixture.fluency(single.letters),
            "in context": sum(scores) / _USUAL_WORD_LENGTH,
            "oddest letter": min(scores),
        }
