"""This module finds where each word of a line's text lies on the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from athar.domain.lines import LineRecord
from athar.domain.word_correspondence import word_spans
from recognizer.array_types import Floats
from recognizer.ctc.decoding import Word
from recognizer.geometry import Points
from recognizer.reading import Reading
from recognizer.text import fold_character


@dataclass(frozen=True)
class WordBox:
    """A word box holds one word of a line's text and its outline on the page."""

    text: str
    outline: Points
    """The outline is empty if the line has not been read."""
    confidence: float | None
    """The confidence is None for a word that a person decided on, or that the recognizer did not read."""


@lru_cache(64)
def _character_frames(words: tuple[Word, ...], frame_count: int) -> Floats:
    """Estimate the frame at which each character of a reading begins, by spreading each word's frames evenly."""
    if not words:
        return np.array([0, frame_count])
    starts = [np.linspace(word.first_frame, word.end_frame, len(word.text) + 2)[:-1] for word in words]
    return np.concatenate([*starts, [frame_count]])


def _folded_characters(text: str) -> list[str]:
    return [fold_character(char) or char for char in text + " "]


def word_frames(reading: Reading, text: str) -> list[tuple[float, float]]:
    """Return the first and the end frame of each word of a wording of the line that was read."""
    if text == reading.visual:
        return [(float(word.first_frame), float(word.end_frame)) for word in reading.words]
    opcodes = Levenshtein.opcodes(_folded_characters(reading.visual), _folded_characters(text))
    blocks = [block for block in opcodes if block.dest_end > block.dest_start]
    # Each pair is an offset in the text and the matching offset in the reading.
    pairs: list[tuple[float, float]] = [(block.dest_start, block.src_start) for block in blocks]
    pairs += [(block.dest_end - 0.001, block.src_end - 0.001) for block in blocks]
    in_text, in_reading = np.array(sorted(pairs)).T
    read_offsets = np.interp(np.arange(len(text) + 2), in_text, in_reading)
    character_frames = _character_frames(reading.words, len(reading.posteriors))
    frames = np.interp(read_offsets, np.arange(len(character_frames)), character_frames).tolist()
    by_word = [frames[start : end + 2] for start, end in word_spans(text)]
    return [(min(own), max(own)) for own in by_word]


def _confidences(record: LineRecord, reading: Reading) -> Sequence[float | None]:
    """Return the confidence of each word of the line's text."""
    if record.decision:
        return [None] * len(record.text.split())
    if record.proposed_text is None:
        return [word.confidence for word in reading.words]
    return [entry.proposed.confidence for entry in record.advice.entries for _ in entry.proposed.text.split()]


def word_boxes(record: LineRecord) -> list[WordBox]:
    """Return a box for each word of the line's text.

    A corrected text is aligned with the reading letter by letter, so its boxes are only as good as that alignment.
    """
    text = record.text
    reading = record.reading
    if reading is None or not text:
        return [WordBox(word, (), None) for word in text.split()]
    frames = word_frames(reading, text)
    boxes = []
    for word, (first, end), confidence in zip(text.split(), frames, _confidences(record, reading), strict=True):
        outline = reading.track.outline(record.line.polygon, first, end)
        on_page = tuple((max(x, 0), max(y, 0)) for x, y in outline)
        boxes.append(WordBox(word, on_page, confidence))
    return boxes
