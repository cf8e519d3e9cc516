"""This module gathers the lines that a model is taught with and tested on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from athar.domain import Line, LineRecord, ParallelState, Verdict
from athar.domain.lesson_results import FEWEST_HELD_OUT, GAP, key_of, short_hash, teachable_key
from athar.errors import InputError
from athar.evidence.parallels.check_parallel_against_ink import bare_words, compare
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.evidence.training_labels.from_parallel import labels
from athar.workflows.counsel import Counsel
from athar.workflows.demo import demo_text
from athar.workflows.library.find_parallels import neighbours, query_text
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import naskh_font
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.training.cut_real_training_lines import marked_pages
from athar.workflows.training.train_recogniser import LineSet
from recognizer.array_types import Pixels
from recognizer.codec import Codec
from recognizer.geometry import likely_angles
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.text import tidy
from recognizer.training.line_samples import OVERSAMPLING

_HELD_OUT_SHARE = 0.16
_MOST_HELD_OUT = 60
_SYNTHETIC_GUARD_LINES = 60
_MOST_GUARD_LINES = 180
"""A guard set of real lines has about this many at most."""
_MOST_FOLDER_LINES = 1500
_INK_TEST_SLACK = 3.0
"""The ink test is more lenient by this many nats, because a model most needs to learn what it confidently misreads."""
_REMOVED_CHARACTERS = dict.fromkeys(map(ord, "\u0640\u200c\u200e\u200f"))
"""This table removes the tatweel, the zero-width non-joiner and the direction marks, which no model should learn."""


@dataclass(frozen=True)
class LessonLine:
    """This is a line's image and text, ready for training and testing."""

    key: str
    """This identifies the line. Sorting by it shuffles the lines, in the same way each time."""
    strip: Pixels
    """This image has the network's height, and is for reading."""
    large: Pixels
    """This image is `OVERSAMPLING` times as large, and is for training."""
    text: str = ""
    document: str = ""
    """This names the folder that the line came from. It is empty for the project's own lines."""


def _cut(model: Model, pixels: Pixels, line: Line, angle: float, key: str, text: str, document: str = "") -> LessonLine:
    """Cut a line out of its page at both sizes."""
    strip = model.cut(pixels, line.polygon, line.baseline, angle, 1).pixels
    large = model.cut(pixels, line.polygon, line.baseline, angle, OVERSAMPLING).pixels
    return LessonLine(key, strip, large, tidy(text.translate(_REMOVED_CHARACTERS)), document)


def held_out(keys: Collection[str], seen: Collection[str]) -> set[str]:
    """Choose the keys of the lines to test on. None is among `seen`, the lines that the model has learnt from."""
    count = round(_HELD_OUT_SHARE * len(keys))
    count = min(max(count, FEWEST_HELD_OUT), _MOST_HELD_OUT)
    unseen = sorted(set(keys) - set(seen))
    return set(unseen[:count])


def approved_lines(
    project: Project, reader: PageReader, wanted: Collection[str], show_progress: Callable[[], None]
) -> Iterator[LessonLine]:
    """Yield the project's approved lines whose keys are in `wanted`."""
    for page in project.pages():
        records = [record for record in project.record(page).lines if teachable_key(page, record) in wanted]
        if not records:
            continue
        show_progress()
        pixels = project.image(page)
        for record in records:
            reading = record.reading or reader.read(pixels, record.line)
            yield _cut(reader.model, pixels, record.line, reading.track.angle, key_of(page, record), record.text)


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
            found.append(_cut(model, pixels, line, angle, key, record.text, document))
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
        lines.append(_cut(model, written.page, Line("", written.polygon), angle=0, key="", text=written.text))
    return lines


@dataclass(frozen=True)
class LineWithParallel:
    """This is an unreviewed line that has a unique parallel in the library."""

    line: LessonLine
    """This is the whole line with the edition's text, and is for testing."""
    supported_parts: tuple[LessonLine, ...]
    """These are the parts of the line in which the ink supports the edition, and are for training."""


class _CutLine(NamedTuple):
    """This pairs a line of the project with its images."""

    record: LineRecord
    images: LessonLine


def _unique_parallel(lines: Sequence[LineRecord], index: int, counsel: Counsel) -> str | None:
    """Return the library's text for the line at `index`, if the line has exactly one parallel that is not rejected."""
    if not counsel.matcher:
        return None
    record = lines[index]
    parallel = counsel.matcher.match(query_text(record), *neighbours(lines, index))
    parallel = parallel.without(record.rejected_passages)
    return parallel.matches[0].text if parallel.state is ParallelState.UNIQUE else None


class UnreviewedPages:
    """This holds pages from all through the project, whose unreviewed lines are sought in the library each round."""

    def __init__(self, project: Project, reader: PageReader, most: int, show_progress: Callable[[], None]) -> None:
        """Take whole pages, in shuffled order, until they have `most` unreviewed lines."""
        self._pages: list[list[_CutLine]] = []
        self._show_progress = show_progress
        unreviewed_count = 0
        pages = [page for page in project.pages() if page.image and not page.aside]
        for page in sorted(pages, key=lambda page: short_hash(page.name)):
            if unreviewed_count >= most:
                break
            records = [record for record in project.record(page).lines if record.line.polygon]
            if records and all(record.decision for record in records):
                continue
            show_progress()
            pixels = project.image(page)
            cut_lines = []
            for record in records or reader.find(pixels):
                angles = record.angles
                # If the outline could stand upright in several ways, reading it tells which is right.
                angle = reader.read(pixels, record.line).track.angle if len(angles) > 1 else angles[0]
                images = _cut(reader.model, pixels, record.line, angle, key_of(page, record), text="")
                cut_lines.append(_CutLine(record, images))
            self._pages.append(cut_lines)
            unreviewed_count += sum(not line.record.decision for line in cut_lines)

    def lines_with_parallels(self, model: Model, counsel: Counsel) -> Iterator[LineWithParallel]:
        """Read the pages with this model, and yield the unreviewed lines that then have a unique parallel."""
        recognizer = Recognizer(model)
        for page in self._pages:
            self._show_progress()
            records = [replace(line.record, reading=recognizer.read_strip(line.images.strip)) for line in page]
            for index, record in enumerate(records):
                if record.decision or not record.reading:
                    continue
                edition = _unique_parallel(records, index, counsel)
                if edition is None:
                    continue
                analysis = LineAnalysis(record.reading, counsel.suggester.mixture)
                differences = compare(analysis, edition, _INK_TEST_SLACK)
                if all(difference.verdict is Verdict.DIFFERS for difference in differences):
                    continue
                images = page[index].images
                parts = tuple(
                    replace(images, large=label.ink(images.large), text=label.text)
                    for label in labels(record.reading, differences)
                )
                yield LineWithParallel(replace(images, text=bare_words(edition)), parts)
