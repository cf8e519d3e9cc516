"""Small upright pictures of the ink of some words, for lists."""

from functools import lru_cache

import cv2
import numpy as np

from athar.domain import LineRecord
from athar.domain.text_spans import Span, attach
from athar.workflows.project import Project
from recognizer.array_types import Pixels
from recognizer.geometry import axes


class InkCutter:
    """For one thread at a time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._image = lru_cache(1)(lambda page: project.image(page, colour=True))

    def cut(self, record: LineRecord, span: Span, size: tuple[int, int]) -> tuple[Pixels, Span] | None:
        """A colour picture of that width and height around a stretch of the working text, and the stretch's columns."""
        if not (record.line.polygon and (page_id := self._project.page_of(record.line.id))):
            return None
        frame, outline = axes(record.angles[0]), record.line.polygon
        if record.reading and (words := record.reading.words):
            spans = attach([word.text for word in words], record.working_text)
            touched = [w for w, (a, b) in zip(words, spans, strict=True) if a <= span[1] and span[0] <= b]
            if touched:
                frames = min(word.first_frame for word in touched), max(word.end_frame for word in touched)
                outline = record.reading.track.outline(outline, *frames)
        corners = np.array(outline) @ frame.T
        (left, top), (right, bottom) = corners.min(0), corners.max(0)
        scale = min(size[1] / (1.15 * (bottom - top) + 1), size[0] / (right - left + 1))
        shift = np.array(size) / 2 - scale * np.array([left + right, top + bottom]) / 2
        # Warping samples points, so it is done large and the result is averaged down.
        over = max(1, min(4, round(1 / scale)))
        large = cv2.warpAffine(
            self._image(self._project.page(page_id)),
            over * np.column_stack([scale * frame, shift]),
            (over * size[0], over * size[1]),
            borderMode=cv2.BORDER_REPLICATE,
        )
        columns = round(scale * left + shift[0]), round(scale * right + shift[0])
        return cv2.resize(large, size, interpolation=cv2.INTER_AREA), columns
