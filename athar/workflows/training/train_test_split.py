"""This module divides pages into a training set and a test set, and finds what two such sets have in common.

A document here is the folder that a page lies in.
"""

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
# Two images count as the same if the cosine of their signatures is above this.
_SAME_PICTURE = 0.93
# Shorter lines are often common formulas, so sharing one does not show a leak.
_FEWEST_LETTERS = 30


@dataclass(frozen=True)
class _Fingerprint:
    """A fingerprint holds what is needed to recognise the same page in another set."""

    name: str
    document: Path
    signature: Floats
    texts: frozenset[str]
    lines: int


@dataclass(frozen=True)
class Leak:
    """A leak is something that the test set and the training set have in common, with its place in each."""

    kind: str
    """The kind is `document`, `image` or `text`."""
    tested: str
    trained: str


def _image_signature(pixels: Pixels | None) -> Floats:
    """Return a unit vector that describes the image and survives scaling and compression.

    It ignores horizontal and vertical lines, such as the frame and the ruling that all the pages of a book share. A
    page without an image gets zeros.
    """
    if pixels is None:
        return np.zeros(_SIDE**2, np.float32)
    small = cv2.resize(pixels, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = cv2.Sobel(small, -1, 1, 1).ravel()
    detail = np.sign(detail) * np.abs(detail) ** 0.5
    return np.asarray(detail / max(float(np.linalg.norm(detail)), 1e-6))


def _fingerprints(inputs: Paths, report: Report) -> list[_Fingerprint]:
    found = []
    with page_inputs(inputs, report) as pages:
        for number, item in enumerate(pages):
            report.progress(number, len(pages), Message("Comparing pages"))
            with report.surviving():
                page = item.load(report)
                texts = [fold(record.text) for record in page.record.lines if record.text]
                long_texts = frozenset(text for text in texts if len(text) >= _FEWEST_LETTERS)
                signature = _image_signature(page.pixels)
                found.append(_Fingerprint(str(item.file.shown), item.document, signature, long_texts, len(texts)))
    return found


def _matching_pages(
    tested: Sequence[_Fingerprint], trained: Sequence[_Fingerprint]
) -> Iterator[tuple[str, _Fingerprint, _Fingerprint]]:
    """Yield the kind of match and the two pages, wherever different documents share an image or a line."""
    pictures = np.array([page.signature for page in trained]).reshape(-1, _SIDE**2)
    by_text = defaultdict(list)
    for page in trained:
        for text in page.texts:
            by_text[text].append(page)
    for page in tested:
        same_pictures = np.flatnonzero(pictures @ page.signature > _SAME_PICTURE)
        matches = [("image", trained[int(index)]) for index in same_pictures]
        for text in sorted(page.texts):
            matches += [("text", other) for other in by_text.get(text, ())]
        for kind, other in matches:
            if other.document != page.document:
                yield kind, page, other


def _document_key(document: Path, roots: set[Path]) -> Path | str:
    """Return the document's path within the nearest root in lower case, or its whole path if it has no such path."""
    within = [document.relative_to(root) for root in roots if root in document.parents]
    if document in roots or not within:
        return document
    shortest = min(within, key=lambda path: len(path.parts))
    return str(shortest).casefold()


def leaks(tested: Paths, trained: Paths, report: Report) -> list[Leak]:
    """Return the documents, images and lines that the tested pages share with the trained ones.

    Folders with the same path within the inputs, such as `train/book` and `dev/book`, count as one document.
    """
    tested = as_paths(tested)
    trained = as_paths(trained)
    test_pages = _fingerprints(tested, report)
    training_pages = _fingerprints(trained, report)
    roots = {path.resolve() for path in (*tested, *trained)}
    training_documents: dict[Path | str, Path] = {}
    for page in training_pages:
        training_documents[page.document] = page.document
        training_documents[_document_key(page.document, roots)] = page.document
    found = []
    for page in test_pages:
        same = training_documents.get(page.document) or training_documents.get(_document_key(page.document, roots))
        if same:
            found.append(Leak("document", str(page.document), str(same)))
    for kind, test_page, training_page in _matching_pages(test_pages, training_pages):
        found.append(Leak(kind, test_page.name, training_page.name))
    return list(dict.fromkeys(found))


def _shuffle_key(family: frozenset[Path], seed: int) -> bytes:
    """Return a key that orders groups of documents at random, by the seed and their folders' names alone."""
    first_name = min(path.name for path in family)
    return hashlib.sha256(f"{seed} {first_name}".encode()).digest()


def split(inputs: Paths, share: float, seed: int, report: Report) -> dict[str, list[str]]:
    """Return the documents for `train` and for `test`, with about the given share of the lines in `test`.

    A document is never divided, and documents that have an image or a line in common stay on the same side.
    """
    fingerprints = _fingerprints(inputs, report)
    # A family is a group of documents that are linked by what they have in common.
    families = {page.document: frozenset([page.document]) for page in fingerprints}
    for _, one, other in _matching_pages(fingerprints, fingerprints):
        family = families[one.document] | families[other.document]
        families |= dict.fromkeys(family, family)
    sizes = Counter[frozenset[Path]]()
    for page in fingerprints:
        sizes[families[page.document]] += page.lines
    if len(sizes) < 2:
        raise InputError(
            Message("Splitting needs at least two documents with nothing in common, each in a folder of its own.")
        )
    order = sorted(sizes, key=lambda family: _shuffle_key(family, seed))
    test: list[frozenset[Path]] = []
    missing = share * sizes.total()
    for family in order:
        if sizes[family] < 2 * missing and len(test) + 1 < len(order):
            test.append(family)
            missing -= sizes[family]
    if not test:
        test = [min(order, key=lambda family: sizes[family])]
    sides: dict[str, list[str]] = {"train": [], "test": []}
    for family in order:
        sides["test" if family in test else "train"] += map(str, family)
    return {side: sorted(documents) for side, documents in sides.items()}
