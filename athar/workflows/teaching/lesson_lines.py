"""The lines that a model is taught with and tested on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from athar.domain import Line, LineRecord, ParallelState, Verdict
from athar.domain.lessons import FEWEST_HELD_OUT, GAP, key_of, scrambled, teachable_key
from athar.errors import InputError
from athar.evidence.parallels.ink_test import bare_words, compare
from athar.evidence.suggestions.line_analysis import LineAnalysis
from athar.evidence.training_labels.from_parallel import labels
from athar.workflows.counsel import Counsel
from athar.workflows.demo import demo_text
from athar.workflows.library.find_parallels import neighbours, query_text
from athar.workflows.models.installed import naskh_font
from athar.workflows.models.page_reader import PageReader
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.training.train_recogniser import LineSet
from athar.workflows.training.training_lines import marked_pages
from recognizer.array_types import Pixels
from recognizer.codec import Codec
from recognizer.geometry import likely_angles
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.runtime import Recognizer
from recognizer.synthesis.fonts import Font
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.text import tidy
from recognizer.training.line_samples import OVERSAMPLING

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.16, 60
_GUARD_LINES = 60
_MOST_REPLAYED = 1500
# What a model misreads with confidence is what it most needs to learn, so the ink test is a little kinder here.
_SLACK = 3.0
_UNWRITTEN = dict.fromkeys(map(ord, "\u0640\u200c\u200e\u200f"))


@dataclass(frozen=True)
class LessonLine:
    """A line's ink at the network's height for reading, and larger for training."""

    key: str
    strip: Pixels
    large: Pixels
    text: str = ""
    document: str = ""


def _cut(model: Model, pixels: Pixels, line: Line, angle: float, key: str, text: str, document: str = "") -> LessonLine:
    strip, large = (model.cut(pixels, line.polygon, line.baseline, angle, scale).pixels for scale in (1, OVERSAMPLING))
    return LessonLine(key, strip, large, tidy(text.translate(_UNWRITTEN)), document)


def held_out(keys: Collection[str], seen: Collection[str]) -> set[str]:
    """A share of the lines, of those that the model has never learnt from."""
    count = min(max(round(_HELD_OUT_SHARE * len(keys)), FEWEST_HELD_OUT), _MOST_HELD_OUT)
    return set(sorted(set(keys) - set(seen))[:count])


def approved_cuttings(
    project: Project, reader: PageReader, wanted: Collection[str], tick: Callable[[], None]
) -> Iterator[LessonLine]:
    for page in project.pages():
        if lines := [r for r in project.record(page).lines if teachable_key(page, r) in wanted]:
            tick()
            pixels = project.image(page)
            for record in lines:
                angle = (record.reading or reader.read(pixels, record.line)).track.angle
                yield _cut(reader.model, pixels, record.line, angle, key_of(page, record), record.text)


def folder_cuttings(folder: Path, model: Model, report: Report) -> list[LessonLine]:
    """Transcribed lines, each with its document, which is the folder that it lies in."""
    found: list[LessonLine] = []
    for pixels, page, document in marked_pages(LineSet((folder,)), report):
        for record in page.lines:
            line, key = record.line, scrambled(f"{page.page.name} {record.line.name}")
            if line.polygon and record.text and not (record.transcripts[-1].by_machine or GAP.search(record.text)):
                angle = likely_angles(line.polygon, line.baseline)[0]
                found.append(_cut(model, pixels, line, angle, key, record.text, document))
        if len(found) > _MOST_REPLAYED:
            report.warn(Message("Only the first {0} lines of {1} are used.", len(found), folder))
            break
    if not found:
        raise InputError(Message("There are no transcribed lines in {0}.", folder))
    return found


def guard_share(lines: Sequence[LessonLine], share: float) -> list[LessonLine]:
    """Some lines of every document."""
    documents = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.key):
        documents[line.document].append(line)
    share = min(share, 3 * _GUARD_LINES / len(lines))
    return [line for own in documents.values() for line in own[: max(1, round(share * len(own)))]]


def general_scribes(codec: Codec) -> HandwritingGenerator | None:
    """Imaginary hands that copy the demo's words in any order, if the model reads that script."""
    words = " ".join(line for page in demo_text() for line in page).split()
    if not codec.covers("".join(words)):
        return None
    text = " ".join(np.random.default_rng(0).choice(words, 20 * len(words)))
    fonts = [(Font(path), 1.0) for path in sorted(naskh_font().parent.glob("*.ttf"))]
    return HandwritingGenerator(fonts, [(text, 1)], codec)


def synthetic_cuttings(scribes: HandwritingGenerator, model: Model) -> list[LessonLine]:
    lines = (scribes.line(8, np.random.default_rng([0, number])) for number in range(_GUARD_LINES))
    return [_cut(model, line.page, Line("", line.polygon), 0, "", line.text) for line in lines]


@dataclass(frozen=True)
class Paralleled:
    line: LessonLine
    """Its text is the edition's."""
    stretches: tuple[LessonLine, ...]


class Unreviewed:
    """Whole pages from all through the project, whose unreviewed lines are sought in the library each round."""

    def __init__(self, project: Project, reader: PageReader, most: int, tick: Callable[[], None]) -> None:
        self._pages: list[list[tuple[LineRecord, LessonLine]]] = []
        self._tick, count = tick, 0
        pages = [page for page in project.pages() if page.image and not page.aside]
        for page in sorted(pages, key=lambda page: scrambled(page.name)):
            lines = [record for record in project.record(page).lines if record.line.polygon]
            if count >= most or (lines and all(record.decision for record in lines)):
                continue
            tick()
            pixels, own = project.image(page), []
            for record in lines or reader.find(pixels):
                line = record.line
                angles = record.angles
                angle = reader.read(pixels, line).track.angle if angles[1:] else angles[0]
                own.append((record, _cut(reader.model, pixels, line, angle, key_of(page, record), "")))
            self._pages.append(own)
            count += sum(not record.decision for record, _ in own)

    def paralleled(self, model: Model, counsel: Counsel) -> Iterator[Paralleled]:
        """The lines that have a unique parallel as this model reads them."""
        recognizer = Recognizer(model)
        for page in self._pages:
            self._tick()
            lines = [replace(record, reading=recognizer.read_strip(cutting.strip)) for record, cutting in page]
            for index, (record, (_, cutting)) in enumerate(zip(lines, page, strict=True)):
                if record.decision or not (counsel.matcher and record.reading):
                    continue
                parallel = counsel.matcher.match(query_text(record), *neighbours(lines, index))
                if parallel.without(record.rejected_passages).state is not ParallelState.UNIQUE:
                    continue
                edition = parallel.without(record.rejected_passages).matches[0].text
                differences = compare(LineAnalysis(record.reading, counsel.suggester.mixture), edition, _SLACK)
                if any(difference.verdict is not Verdict.DIFFERS for difference in differences):
                    stretches = (
                        replace(cutting, large=label.ink(cutting.large), text=label.text)
                        for label in labels(record.reading, differences)
                    )
                    yield Paralleled(replace(cutting, text=bare_words(edition)), tuple(stretches))
