"""What large inputs cost: refusing an archive or a TIFF, long volumes, a very long witness, and a very long line.

Usage: python -m benchmarks.input_costs [archives] [volumes] [witness] [typing]
Times are processor seconds. Peak memory is the whole process's, so run `witness` by itself.
"""

import io
import json
import random
import resource
import statistics
import struct
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from athar.domain import new_id
from athar.domain.markup import Kind, Mark
from athar.domain.word_correspondence import word_spans
from athar.workflows.aligning import align
from athar.workflows.collating import Witness, collate
from athar.workflows.demo import demo_text, prepare_demo, write_demo_pages
from athar.workflows.inputs.list_pages import page_inputs
from athar.workflows.marking import Marking
from athar.workflows.project import Project
from athar.workflows.report import Report

Figures = dict[str, float]


def write_tar(path: Path, members: int) -> None:
    with tarfile.open(path, "w:gz" if path.suffix == ".gz" else "w") as archive:
        for number in range(members):
            member = tarfile.TarInfo(f"{number}.txt")
            member.size = 1
            archive.addfile(member, io.BytesIO(b"a"))


def write_zip(path: Path, members: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(members):
            archive.writestr(f"{number}.txt", b"a")


def write_tiff(path: Path, pages: int) -> None:
    """Write pages of one pixel. Pillow would take minutes to write so many."""
    pixel_at = 8
    tags = {256: 1, 257: 1, 258: 8, 259: 1, 262: 1, 273: pixel_at, 278: 1, 279: 1}
    directory = struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHLL", tag, 4, 1, tags[tag]) for tag in tags)
    with path.open("wb") as file:
        file.write(b"II*\0" + struct.pack("<L", pixel_at + 2) + b"\xff\0")
        for number in range(1, pages + 1):
            following = file.tell() + len(directory) + 4 if number < pages else 0
            file.write(directory + struct.pack("<L", following))


def write_pdf(path: Path, pages: int) -> None:
    scan = io.BytesIO()
    Image.new("L", (200, 300), 230).save(scan, "JPEG")
    canvas = Canvas(str(path), pagesize=(200, 300))
    for _ in range(pages):
        canvas.drawImage(ImageReader(io.BytesIO(scan.getvalue())), 0, 0, 200, 300)
        canvas.showPage()
    canvas.save()


def _seconds_to_load(path: Path, expected_pages: int) -> float:
    start = time.process_time()
    report = Report()
    with page_inputs([path], report) as items:
        for item in items:
            item.load(report)
    if len(items) != expected_pages:
        raise SystemExit(f"{path.name} gave {len(items)} pages: {report.failures}")
    return time.process_time() - start


def archives(folder: Path) -> Figures:
    cases = [
        ("200002.tar", write_tar, 200_002),
        ("200002.tar.gz", write_tar, 200_002),
        ("200002.zip", write_zip, 200_002),
        ("20001.tif", write_tiff, 20_001),
    ]
    figures = {}
    for name, write, count in cases:
        write(folder / name, count)
        figures[f"refusing {name}"] = _seconds_to_load(folder / name, 0)
    return figures


def volumes(folder: Path) -> Figures:
    figures = {}
    for suffix, write in ((".pdf", write_pdf), (".tif", write_tiff)):
        for pages in (200, 2000):
            path = folder / f"{pages}{suffix}"
            write(path, pages)
            figures[f"loading {path.name}"] = _seconds_to_load(path, pages)
    return figures


def _prose(words: int) -> str:
    """Make text that never repeats, from 200,000 words of which a few are common, as in a real book."""
    rng = np.random.default_rng(0)
    alphabet = list("ابتثجحخدذرزسشصضطظعغفقكلمنهوي")
    vocabulary = np.array(["".join(rng.choice(alphabet, length)) for length in rng.integers(2, 8, 200_000)], object)
    return " ".join(vocabulary[rng.zipf(1.1, words) % len(vocabulary)])


class _TimingReport(Report):
    """Notes the longest time for which a job does not look for a cancel."""

    def __init__(self) -> None:
        super().__init__()
        self.longest = 0.0
        self._last = time.process_time()

    def stop_if_cancelled(self) -> None:
        now = time.process_time()
        self.longest = max(self.longest, now - self._last)
        self._last = now


def _timed_job(name: str, job: Callable[[Report], object]) -> Figures:
    report = _TimingReport()
    start = time.process_time()
    job(report)
    report.stop_if_cancelled()
    if report.failures:
        raise SystemExit(report.failures[0])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return {name: time.process_time() - start, f"{name}: longest wait for cancel": report.longest, f"{name}: GB": peak}


def witness(folder: Path) -> Figures:
    """Collate and align the demo with a text of 100 MB that has the demo's words in its middle."""
    path = folder / "long.txt"
    words = _prose(1_000_000).split()
    with path.open("w", encoding="utf-8") as file:
        for part in range(10):
            random.Random(part).shuffle(words)
            file.writelines(" ".join(words[start : start + 12]) + "\n" for start in range(0, len(words), 12))
            if part == 4:
                file.writelines(line + "\n" for page in demo_text() for line in page)
    del words
    figures = {"MB": path.stat().st_size / 1e6}
    with Project(prepare_demo(folder / "Demo.athar", Report())) as project:
        figures |= _timed_job("collating", partial(collate, project, [Witness("ب", str(path))]))
        figures |= _timed_job("aligning", partial(align, project, path))
    return figures


def _key_milliseconds(pages: Path, *, edits_between_marks: bool) -> float:
    from PySide6.QtWidgets import QApplication

    from benchmarks.scratch import type_character, window_on

    with window_on(pages) as manuscript:
        project_state = manuscript.project_state
        text = _prose(3000)[:9700].strip()
        marks = []
        for number in range(200):
            start, end = word_spans(text)[8 * number]
            marks.append(Mark(Kind.PERSON, new_id(), text, start, end))
            if edits_between_marks:
                text = f"{text[: end + 1]}و{text[end + 1 :]}"

        def mark_line() -> None:
            record = project_state.review.decide(project_state.lines[0], text)
            Marking(project_state.review).add_all([(record, mark) for mark in marks])

        project_state.amend(mark_line)
        times = []
        for char in "قال الشيخ " * 2:
            start_time = time.process_time()
            type_character(char)
            QApplication.processEvents()
            times.append(1000 * (time.process_time() - start_time))
    return statistics.median(times)


def typing(folder: Path) -> Figures:
    """Time a key, in milliseconds, in a line of nearly 10,000 characters that has 200 marks."""
    pages = folder / "pages"
    pages.mkdir()
    write_demo_pages(pages)
    return {
        "a key, ms": _key_milliseconds(pages, edits_between_marks=False),
        "a key, each mark made on another wording, ms": _key_milliseconds(pages, edits_between_marks=True),
    }


PARTS: dict[str, Callable[[Path], Figures]] = {
    "archives": archives,
    "volumes": volumes,
    "witness": witness,
    "typing": typing,
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or PARTS:
            figures = PARTS[name](Path(scratch))
            print(json.dumps({key: round(value, 3) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
