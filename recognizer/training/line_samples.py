"""What a network learns from: real lines, their words in new orders, and synthetic lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.random import Generator

from recognizer.array_types import Floats, Pixels
from recognizer.codec import Codec
from recognizer.ctc.forced_alignment import align
from recognizer.kraken_models.architecture import KrakenArchitecture
from recognizer.model import Architecture
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.synthesis.printed_lines import PrintGenerator
from recognizer.training.augmentation import augment
from recognizer.training.letter_splicing import Splicer

OVERSAMPLING = 2
"""Real lines are kept at this many times the network's height, so that distorting does not blur them."""


@dataclass(frozen=True)
class Sample:
    strip: Pixels
    labels: list[int]
    document: str = ""
    unvowelled: bool = False


class SampleSource(Protocol):
    def sample(self, rng: Generator) -> Sample: ...


class SyntheticLines:
    def __init__(
        self,
        scriptorium: HandwritingGenerator | PrintGenerator,
        codec: Codec,
        architecture: Architecture | KrakenArchitecture,
    ) -> None:
        self._scriptorium, self._codec, self._architecture = scriptorium, codec, architecture

    def sample(self, rng: Generator) -> Sample:
        line = self._scriptorium.line(int(rng.integers(1, 13)), rng)
        strip = self._architecture.cut(line.page, line.polygon, (), rng.normal(0, 0.01), self._codec.direction)
        return Sample(strip.pixels, self._codec.encode(line.text))


class RealLines:
    """Draws documents by the square root of their size, so that no one hand fills the run.

    A network soon knows a few hundred lines by heart. Once `divide` has said where their words are,
    most samples are therefore new lines, made of stretches from several lines in one hand.
    """

    def __init__(self, lines: Sequence[Sample], codec: Codec, height: int, spliced: float = 0.0) -> None:
        """`spliced` is the share of samples whose very words are new, put together from parts of others."""
        self._spliced, self._splicers = spliced, {line.document: Splicer(codec) for line in lines}
        self.lines, self._height, self._space = lines, height, codec.labels.get(" ")
        documents = defaultdict(list)
        for index, line in enumerate(lines):
            documents[line.document].append(index)
        self._documents = list(documents.values())
        sizes = np.sqrt([sum(len(lines[index].labels) for index in document) for document in self._documents])
        self._shares = sizes / sizes.sum()
        self._words: dict[int, list[Sample]] = {}

    def divide(self, index: int, log_probabilities: Floats) -> None:
        """Cut a line into words, given the network's output for it."""
        line = self.lines[index]
        if (frames := align(log_probabilities, line.labels)) is None:
            return
        scale = line.strip.shape[1] / len(log_probabilities)
        if self._spliced:
            columns = [int((first + last + 1) / 2 * scale) for first, last in frames]
            self._splicers[line.document].add(index, line.strip, line.labels, columns)
        ink = np.convolve(line.strip.sum(0, dtype=np.float32), np.ones(3), "same") / 3
        cuts = [(-1, 0)]
        for position, label in enumerate(line.labels):
            if label == self._space and 0 < position < len(frames) - 1:
                first, last = (int((frames[position + side][0] + 0.5) * scale) for side in (-1, 1))
                column = first + int(ink[first:last].argmin())
                # Words that overlap stay together: a cut would go through a letter.
                if ink[column] < 0.3 * ink.mean():
                    cuts.append((position, column))
        cuts.append((len(line.labels), line.strip.shape[1]))
        self._words[index] = [
            Sample(line.strip[:, left:right], line.labels[before + 1 : after])
            for (before, left), (after, right) in pairwise(cuts)
        ]

    def _recombine(self, document: list[int], space: int, rng: Generator) -> Sample:
        length = rng.integers(8, 55)
        strips: list[Pixels] = []
        labels: list[int] = []
        while len(labels) < length:
            index = document[rng.integers(len(document))]
            words = self._words.get(index, [self.lines[index]])
            start = rng.integers(len(words))
            for word in words[start : start + rng.integers(1, 4)]:
                strips.append(word.strip)
                labels += [space, *word.labels]
        return Sample(np.pad(np.hstack(strips), ((0, 0), (8, 8))), labels[1:])

    def sample(self, rng: Generator) -> Sample:
        document = self._documents[rng.choice(len(self._documents), p=self._shares)]
        if (splicer := self._splicers[self.lines[document[0]].document]) and rng.random() < self._spliced:
            strip, labels = splicer.line(int(rng.integers(15, 45)), rng)
            line = Sample(np.pad(strip, ((0, 0), (0, 8))), labels)
        elif self._words and self._space and rng.random() < 0.75:
            line = self._recombine(document, self._space, rng)
        else:
            line = self.lines[document[rng.integers(len(document))]]
        return Sample(
            augment(line.strip, self._height, rng), line.labels, unvowelled=self.lines[document[0]].unvowelled
        )


def batches(sources: Sequence[tuple[SampleSource, float]], count: int, size: int, rng: Generator) -> list[list[Sample]]:
    """`count` batches of `size` samples, those of like width together so that little is padding."""
    weights = np.array([weight for _, weight in sources])
    chosen = rng.choice(len(sources), count * size, p=weights / weights.sum())
    samples = sorted((sources[index][0].sample(rng) for index in chosen), key=lambda s: s.strip.shape[1])
    return [samples[start : start + size] for start in rng.permutation(count) * size]
