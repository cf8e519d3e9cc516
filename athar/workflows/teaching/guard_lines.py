"""This module gathers the lines in other hands that a taught model goes on learning from, and must still read."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from athar.domain import Line, LineRecord
from athar.domain.lesson_results import GAP, short_hash
from athar.errors import InputError
from athar.workflows.demo import demo_text
from athar.workflows.models.installed import naskh_font
from athar.workflows.report import Report
from athar.workflows.teaching.lesson_lines import LessonLine, cut_line
from athar.workflows.training.cut_real_training_lines import marked_pages
from athar.workflows.training.train_recogniser import LineSet
from recognizer.codec import Codec
from recognizer.geometry import likely_angles
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.synthesis.shape_text_to_outlines import Font

_SYNTHETIC_GUARD_LINES = 60
_MOST_GUARD_LINES = 180
"""A guard set of real lines has about this many at most."""
_MOST_FOLDER_LINES = 1500


def _is_fully_transcribed(record: LineRecord) -> bool:
    """Say whether a line from a file has an outline, and a person's text without a gap."""
    if not record.line.polygon or not record.text:
        return False
    return not record.transcripts[-1].by_machine and not GAP.search(record.text)


def folder_lines(folder: Path, model: Model, report: Report) -> list[LessonLine]:
    """Return the transcribed lines in a folder and its subfolders. Raise `InputError` if there are none."""
    found: list[LessonLine] = []
    for pixels, page, document in marked_pages(LineSet((folder,)), report):
        for record in filter(_is_fully_transcribed, page.lines):
            line = record.line
            key = short_hash(f"{page.page.name} {line.name}")
            angle = likely_angles(line.polygon, line.baseline)[0]
            found.append(cut_line(model, pixels, line, angle, key=key, text=record.text, document=document))
        if len(found) > _MOST_FOLDER_LINES:
            report.warn(Message("Only the first {0} lines of {1} are used.", len(found), folder))
            break
    if not found:
        raise InputError(Message("There are no transcribed lines in {0}.", folder))
    return found


def guard_set(lines: Sequence[LessonLine], share: float) -> list[LessonLine]:
    """Return about this share of each document's lines, and at least one of each. A large set gives a smaller share."""
    by_document = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.key):
        by_document[line.document].append(line)
    share = min(share, _MOST_GUARD_LINES / len(lines))
    chosen = []
    for document_lines in by_document.values():
        count = max(1, round(share * len(document_lines)))
        chosen += document_lines[:count]
    return chosen


def handwriting_generator(codec: Codec) -> HandwritingGenerator | None:
    """Return a generator of synthetic handwriting that writes the demo's words in random order.

    The result is None if the model's alphabet lacks some of their characters.
    """
    words: list[str] = []
    for page in demo_text():
        words += " ".join(page).split()
    if not codec.covers("".join(words)):
        return None
    text = " ".join(np.random.default_rng(0).choice(words, 20 * len(words)))
    fonts = [(Font(path), 1.0) for path in sorted(naskh_font().parent.glob("*.ttf"))]
    return HandwritingGenerator(fonts, [(text, 1)], codec)


def synthetic_guard_set(generator: HandwritingGenerator, model: Model) -> list[LessonLine]:
    """Return synthetic lines to test on. They are the same in every lesson."""
    lines = []
    for number in range(_SYNTHETIC_GUARD_LINES):
        written = generator.line(8, np.random.default_rng([0, number]))
        lines.append(cut_line(model, written.page, Line("", written.polygon), angle=0, text=written.text))
    return lines
