"""This module supplies the recogniser's training samples: real lines, their words reordered, and synthetic lines."""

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
from recognizer.kraken_models.model_settings import KrakenArchitecture
from recognizer.model import Architecture
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.synthesis.printed_lines import PrintGenerator
from recognizer.training.augmentation import augment
from recognizer.training.letter_splicing import Splicer

OVERSAMPLING = 2
"""Real lines are kept at this many times the network's height, so that distorting does not blur them."""


@dataclass(frozen=True)
class Sample:
    """A sample is the image of a line together with the labels of its text."""

    strip: Pixels
    labels: list[int]
    document: str = ""
    """Samples of the same document are in the same hand."""
    unvowelled: bool = False
    """The labels omit vowels that the ink may have."""


class SampleSource(Protocol):
    """A source returns a random sample each time that it is asked."""

    def sample(self, rng: Generator) -> Sample: ...


class SyntheticLines:
    """This source generates a new line of up to about twelve words for every sample."""

    def __init__(
        self,
        generator: HandwritingGenerator | PrintGenerator,
        codec: Codec,
        architecture: Architecture | KrakenArchitecture,
    ) -> None:
        self._generator = generator
        self._codec = codec
        self._architecture = architecture

    def sample(self, rng: Generator) -> Sample:
        line = self._generator.line(int(rng.integers(1, 13)), rng)
        strip = self._architecture.cut(line.page, line.polygon, (), rng.normal(0, 0.01), self._codec.direction)
        return Sample(strip.pixels, self._codec.encode(line.text))


class RealLines:
    """This source draws samples from transcribed lines, and augments them.

    A document is chosen in proportion to the square root of its size, so that no one hand dominates. A network soon
    memorises a few hundred lines. Once `divide` has found their words, most samples are therefore new lines, made of
    parts of several lines in one hand.
    """

    def __init__(self, lines: Sequence[Sample], codec: Codec, height: int, spliced: float = 0.0) -> None:
        """Keep the lines. In the share `spliced` of the samples, even the words are made of parts of others."""
        self.lines = lines
        self._height = height
        self._space = codec.labels.get(" ")
        self._spliced = spliced
        self._splicers = {line.document: Splicer(codec) for line in lines}
        documents = defaultdict(list)
        for index, line in enumerate(lines):
            documents[line.document].append(index)
        self._documents = list(documents.values())
        sizes = np.sqrt([sum(len(lines[index].labels) for index in document) for document in self._documents])
        self._shares = sizes / sizes.sum()
        self._words: dict[int, list[Sample]] = {}

    def divide(self, index: int, log_probabilities: Floats) -> None:
        """Cut line `index` into words, given the network's output for it. A line that does not align stays whole."""
        line = self.lines[index]
        frames = align(log_probabilities, line.labels)
        if frames is None:
            return
        scale = line.strip.shape[1] / len(log_probabilities)
        if self._spliced:
            columns = [int((first + last + 1) / 2 * scale) for first, last in frames]
            self._splicers[line.document].add(index, line.strip, line.labels, columns)
        ink = np.convolve(line.strip.sum(0, dtype=np.float32), np.ones(3), "same") / 3
        # Each cut is the position of a space among the labels, and the column with the least ink around that space.
        cuts = [(-1, 0)]
        for position, label in enumerate(line.labels):
            if label == self._space and 0 < position < len(frames) - 1:
                first = int((frames[position - 1][0] + 0.5) * scale)
                last = int((frames[position + 1][0] + 0.5) * scale)
                column = first + int(ink[first:last].argmin())
                # Words that overlap stay together, because a cut would go through a letter.
                if ink[column] < 0.3 * ink.mean():
                    cuts.append((position, column))
        cuts.append((len(line.labels), line.strip.shape[1]))
        self._words[index] = [
            Sample(line.strip[:, left:right], line.labels[before + 1 : after])
            for (before, left), (after, right) in pairwise(cuts)
        ]

    def _recombine(self, document: list[int], space: int, rng: Generator) -> Sample:
        """Return a new line made of runs of one to three words from the lines of one document."""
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
        """Return an augmented sample, which is a spliced line, a line of reordered words or a whole real line."""
        document = self._documents[rng.choice(len(self._documents), p=self._shares)]
        first_line = self.lines[document[0]]
        splicer = self._splicers[first_line.document]
        if splicer and rng.random() < self._spliced:
            strip, labels = splicer.line(int(rng.integers(15, 45)), rng)
            line = Sample(np.pad(strip, ((0, 0), (0, 8))), labels)
        elif self._words and self._space and rng.random() < 0.75:
            line = self._recombine(document, self._space, rng)
        else:
            line = self.lines[document[rng.integers(len(document))]]
        return Sample(augment(line.strip, self._height, rng), line.labels, unvowelled=first_line.unvowelled)
