"""A project of any length, made of a few real pages over and over.

Reading a hundred thousand lines would take most of an hour, so the copies are given their original's posteriors.
In each copy but the first some letters are exchanged, in the posteriors and in the truth alike: the text then
repeats no more than a book's does, and is misread as often.
"""

import os
import shutil
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from athar.domain import LineRecord
from athar.workflows.importing import import_pages
from athar.workflows.lines.replace_lines import store_readings
from athar.workflows.models.installed import load_model
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from recognizer.posteriors import Posteriors, unpack
from recognizer.reading import Reading

_EXCHANGED = "بتحدرسعفقكلمن"


def _exchange(copy: int) -> dict[int, str]:
    letters = np.random.default_rng(copy).permutation(list(_EXCHANGED)) if copy else _EXCHANGED
    return dict(zip(map(ord, _EXCHANGED), map(str, letters), strict=True))


def _exchanged(reading: Reading, table: dict[int, str]) -> Reading:
    codec, (counts, labels, values) = reading.posteriors.codec, unpack(reading.posteriors.packed)
    relabelled = np.array([0, *(codec.labels[char] for char in codec.alphabet.translate(table))])[labels]
    packed = zlib.compress(np.concatenate([[len(counts)], counts, relabelled, values]).astype("<u2").tobytes(), 3)
    alternatives = tuple(replace(each, text=each.text.translate(table)) for each in reading.alternatives)
    visual, posteriors = reading.visual.translate(table), Posteriors(codec, packed)
    return replace(reading, visual=visual, alternatives=alternatives, posteriors=posteriors)


def build(pages: Path, count: int, folder: Path) -> tuple[Path, list[str], float]:
    """A project of about `count` lines with its last copy unread, the read lines' truth, and the import's seconds."""
    with Project.create(folder / "Original.athar") as project:
        import_pages(project, [pages], Report())
        recognise(project, Report())
        originals = [project.record(page) for page in project.pages()]
    shutil.copytree(pages, first := folder / "pages" / "0")
    for copy in range(1, copies := max(2, round(count / sum(len(each.lines) for each in originals)))):
        shutil.copytree(first, folder / "pages" / str(copy), copy_function=os.link)
    truth, models = list[str](), [load_model()]
    with Project.create(folder / "Long.athar") as project:
        start = time.perf_counter()
        import_pages(project, [folder / "pages"], Report())
        seconds = time.perf_counter() - start
        for number, page in enumerate(project.pages()[: (copies - 1) * len(originals)]):
            table, original = _exchange(number // len(originals)), originals[number % len(originals)].lines
            pairs = zip(project.record(page).lines, original, strict=True)
            read = [LineRecord(own.line, _exchanged(its.reading, table)) for own, its in pairs if its.reading]
            truth += [its.transcripts[0].text.translate(table) for its in original if its.transcripts]
            with project.database.writing() as connection:
                store_readings(connection, models, read)
    return project.path, truth, seconds
