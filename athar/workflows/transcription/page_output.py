"""This module turns one page that has been read into the content of one output file."""

import hashlib
from dataclasses import replace
from pathlib import Path

from athar.domain import PageRecord
from athar.errors import InputError
from athar.formats.exports import json_lines, plain_text, tei
from athar.formats.exports.line_status_counts import statuses, summary
from athar.formats.layout_xml import alto, page_xml
from athar.workflows.inputs.page_input import LoadedPage
from athar.workflows.local_files.output_files import OutputFiles
from recognizer.messages import Message

SUFFIXES = {"page": ".xml", "alto": ".xml", "tei": ".xml", "text": ".txt", "sections": ".txt", "jsonl": ".jsonl"}
"""This gives the file suffix of each format that a single page can be written in."""

_LAYOUT_WRITERS = {"page": page_xml.write, "alto": alto.write}


def check_format(kind: str) -> None:
    """Raise `InputError` unless `kind` is one of the formats in `SUFFIXES`."""
    if kind not in SUFFIXES:
        # The `sections` format is reached through an option of the `text` format.
        offered = ", ".join(name for name in SUFFIXES if name != "sections")
        raise InputError(Message("There is no format called {0}; choose one of {1}.", kind, offered))


def render_page(kind: str, record: PageRecord) -> bytes:
    """Return the content of the page's file in the format `kind`. An unknown format raises `InputError`."""
    check_format(kind)
    if kind in _LAYOUT_WRITERS:
        return _LAYOUT_WRITERS[kind](record, record.page.image or "", summary(statuses([record])))
    if kind == "tei":
        return tei.write(record.page.name, [record])
    if kind == "text":
        return plain_text.write_reading(record)
    if kind == "sections":
        return plain_text.write_sections(record)
    return json_lines.write(record)


def write_page(kind: str, page: LoadedPage, target: Path, outputs: OutputFiles) -> bytes:
    """Write the page to `target` in the format `kind`, and return the file's content.

    PAGE and ALTO files name their image. If the page has no image file of its own, as when it came out of a PDF, its
    image is written beside `target`.
    """
    record = page.record
    if page.encoded and kind in _LAYOUT_WRITERS:
        image = target.with_suffix(Path(record.page.image or "").suffix)
        outputs.write(image, page.encoded, source=hashlib.sha256(page.encoded).hexdigest())
        record = replace(record, page=replace(record.page, image=image.name))
    data = render_page(kind, record)
    outputs.write(target, data)
    return data
