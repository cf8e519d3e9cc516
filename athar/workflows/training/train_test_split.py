"""Keep what a model learns from apart from what it is tested on. A document is the folder that a page lies in."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from athar.errors import InputError
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.local_files.path_arguments import Paths, as_paths
from athar.workflows.report import Report
from recognizer.array_types import Floats, Pixels
from recognizer.messages import Message
from recognizer.text import fold

_SIDE = 48
_SAME_PICTURE = 0.93
# Shorter lines are formulas as often as not.
_TELLING_LETTERS = 30


@dataclass(frozen=True)
class _Trace:
    """What gives a page away."""

    name: str
    document: Path
    likeness: Floats
    texts: frozenset[str]
    lines: int


@dataclass(frozen=True)
class Leak:
    kind: str
    """`document`, `image` or `text`."""
    tested: str
    trained: str


def _likeness(pixels: Pixels | None) -> Floats:
    """Survives scaling and compression. The frame and the ruling, which a book's pages share, are taken out."""
    if pixels is None:
        return np.zeros(_SIDE**2, np.float32)
    small = cv2.resize(pixels, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = cv2.Sobel(small, -1, 1, 1).ravel()
    detail = np.sign(detail) * np.abs(detail) ** 0.5
    return np.asarray(detail / max(float(np.linalg.norm(detail)), 1e-6))


def _traces(inputs: Paths, report: Report) -> list[_Trace]:
    found = []
    with page_inputs(inputs, report) as pages:
        for number, item in enumerate(pages):
            report.progress(number, len(pages), Message("Comparing pages"))
            with report.surviving():
                page = item.load(report)
                texts = [fold(record.text) for record in page.record.lines if record.text]
                telling = frozenset(text for text in texts if len(text) >= _TELLING_LETTERS)
                found.append(_Trace(str(item.file.shown), item.document, _likeness(page.pixels), telling, len(texts)))
    return found


def _shared(tested: Sequence[_Trace], trained: Sequence[_Trace]) -> Iterator[tuple[str, _Trace, _Trace]]:
    """Pairs of pages from different documents with the same picture or the same line of text."""
    pictures = np.array([trace.likeness for trace in trained]).reshape(-1, _SIDE**2)
    by_text = defaultdict(list)
    for trace in trained:
        for text in trace.texts:
            by_text[text].append(trace)
    for trace in tested:
        twins = [("image", trained[int(index)]) for index in np.flatnonzero(pictures @ trace.likeness > _SAME_PICTURE)]
        twins += [("text", other) for text in sorted(trace.texts) for other in by_text.get(text, ())]
        yield from ((kind, trace, other) for kind, other in twins if other.document != trace.document)


def leaks(tested: Paths, trained: Paths, report: Report) -> list[Leak]:
    """Folders with one path within the inputs, as `train/book` and `dev/book` have, count as one document."""
    tested = as_paths(tested)
    trained = as_paths(trained)
    tests, lessons = _traces(tested, report), _traces(trained, report)
    roots = {path.resolve() for path in (*tested, *trained)}

    def identity(document: Path) -> Path | str:
        within = [document.relative_to(root) for root in roots if root in document.parents]
        return (
            document
            if document in roots or not within
            else str(min(within, key=lambda path: len(path.parts))).casefold()
        )

    known = {key: trace.document for trace in lessons for key in (trace.document, identity(trace.document))}
    found = [
        Leak("document", str(trace.document), str(other))
        for trace in tests
        if (other := known.get(trace.document) or known.get(identity(trace.document)))
    ]
    found += [Leak(kind, test.name, lesson.name) for kind, test, lesson in _shared(tests, lessons)]
    return list(dict.fromkeys(found))


def split(inputs: Paths, share: float, seed: int, report: Report) -> dict[str, list[str]]:
    """Whole documents for `train` and `test`, with about that share of the lines in `test`.

    Documents with a picture or a line in common stay on one side.
    """
    traces = _traces(inputs, report)
    families = {trace.document: frozenset([trace.document]) for trace in traces}
    for _, one, other in _shared(traces, traces):
        family = families[one.document] | families[other.document]
        families |= dict.fromkeys(family, family)
    sizes = Counter[frozenset[Path]]()
    for trace in traces:
        sizes[families[trace.document]] += trace.lines
    if len(sizes) < 2:
        raise InputError(
            Message("Splitting needs at least two documents with nothing in common, each in a folder of its own.")
        )
    order = sorted(
        sizes, key=lambda family: hashlib.sha256(f"{seed} {min(path.name for path in family)}".encode()).digest()
    )
    test, missing = list[frozenset[Path]](), share * sizes.total()
    for family in order:
        if sizes[family] < 2 * missing and len(test) + 1 < len(order):
            test.append(family)
            missing -= sizes[family]
    test = test or [min(order, key=sizes.__getitem__)]
    return {
        name: sorted(str(path) for family in order if (family in test) == tested for path in family)
        for name, tested in (("train", False), ("test", True))
    }
