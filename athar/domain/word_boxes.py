"""Where each word of a line's text lies on the page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain.lines import LineRecord
from athar.domain.text_spans import word_spans
from recognizer.geometry import Points
from recognizer.text import fold_character


@dataclass(frozen=True)
class WordBox:
    text: str
    outline: Points
    """Empty if the line has not been read."""
    confidence: float | None
    """None for a person's word."""


def word_boxes(record: LineRecord) -> list[WordBox]:
    """A corrected text is laid over the reading letter by letter, so its boxes are as good as that match."""
    text, reading = record.text, record.reading
    if reading is None or not text:
        return [WordBox(word, (), None) for word in text.split()]
    words = reading.words
    if text == reading.visual:
        frames = [(float(word.first_frame), float(word.end_frame)) for word in words]
    else:
        edges = [np.linspace(word.first_frame, word.end_frame, len(word.text) + 2)[:-1] for word in words]
        starts = (
            np.concatenate([*edges, [len(reading.posteriors)]]) if words else np.array([0, len(reading.posteriors)])
        )
        read, typed = ([fold_character(char) or char for char in each + " "] for each in (reading.visual, text))
        blocks = Levenshtein.opcodes(read, typed)
        anchors: list[tuple[float, float]] = [
            (block.dest_start, block.src_start) for block in blocks if block.dest_end > block.dest_start
        ]
        anchors += [
            (block.dest_end - 0.001, block.src_end - 0.001) for block in blocks if block.dest_end > block.dest_start
        ]
        at, to = np.array(sorted(anchors)).T
        places = np.interp(np.interp(np.arange(len(text) + 2), at, to), np.arange(len(starts)), starts)
        frames = [(places[start : end + 2].min(), places[start : end + 2].max()) for start, end in word_spans(text)]
    sure: Sequence[float | None] = [None] * len(frames) if record.decision else [word.confidence for word in words]
    return [
        WordBox(
            word,
            tuple((max(x, 0), max(y, 0)) for x, y in reading.track.outline(record.line.polygon, *span)),
            confidence,
        )
        for word, span, confidence in zip(text.split(), frames, sure, strict=True)
    ]
