"""This module reads a known text from a file, after finding out which format the file is in."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from athar.domain import Work
from athar.errors import InputError
from athar.formats import xml
from athar.formats.files import decode
from athar.formats.known_texts import openiti_markdown, read_docx, tanzil_quran, tei_text
from athar.formats.known_texts.work_builder import WorkBuilder, chunks
from recognizer.messages import Message

LARGEST = 500_000_000
"""The file of one text may have at most this many bytes."""

_SUFFIX = re.compile(r"\.(txt|text|md|xml|tei|docx|markdown|completed|inprogress)$", re.IGNORECASE)
# Athar's own plain-text export begins with a summary that matches this.
_OWN_EXPORT = re.compile(r"\[[\d,]+ lines?: [\d,]+ approved, ")
_ROW_END = re.compile(r"\r\n|\r|\n")
# Files that begin with these bytes are documents of a kind that Athar takes no text from.
_UNSUPPORTED_STARTS = {
    b"%PDF-": Message("a PDF"),
    b"{\\rtf": Message("an RTF file"),
    b"\xd0\xcf\x11\xe0": Message("an old Word file"),
}
# Text has zero bytes only in UTF-16 and UTF-32, which begin with one of these byte-order marks.
_WIDE_ENCODING_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")


def _rows(text: str) -> Iterator[str]:
    for chunk in chunks(text, _ROW_END):
        yield from chunk.splitlines()


def _add_exported_row(row: str, number: int, builder: WorkBuilder) -> None:
    """Add a row of Athar's own export. Its headings are left out, and unreviewed or illegible lines are lacunae."""
    words, _, labels = row.partition("\t")
    is_heading = number == 1 or row.startswith("[page ")
    if "[unreviewed]" in labels or "[illegible]" in labels:
        builder.lacuna()
    elif not is_heading:
        builder.add(words)


def _read_plain_text(text: str, name: str, builder: WorkBuilder) -> Work:
    is_own_export = _OWN_EXPORT.match(text) is not None
    for number, row in enumerate(_rows(text), 1):
        builder.begin(f"line {number}")
        if is_own_export:
            _add_exported_row(row, number, builder)
        else:
            builder.add(row)
    return builder.finish(name)


def _is_xml(path: Path, start: bytes) -> bool:
    if path.suffix.lower() in (".xml", ".tei"):
        return True
    # A UTF-8 byte-order mark and white space may come first.
    return start.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<?xml", b"<TEI"))


def _read(path: Path, shown: str, name: str, builder: WorkBuilder) -> Work:
    if path.suffix.lower() == ".docx":
        return read_docx.read(path, shown, name, builder)
    with path.open("rb") as file:
        start = file.read(8192)
        for signature, kind in _UNSUPPORTED_STARTS.items():
            if start.startswith(signature):
                raise InputError(Message("{0} is {1}; save it as plain text or as .docx.", shown, kind))
        file.seek(0)
        if _is_xml(path, start):
            root = xml.parse(file, shown)
            if xml.local_name(root) not in tei_text.ROOTS:
                raise InputError(Message("{0} is XML, but not TEI.", shown))
            return tei_text.read(root, name, builder)
        if b"\0" in start and not start.startswith(_WIDE_ENCODING_MARKS):
            raise InputError(Message("{0} is not a text file.", shown))
        text = decode(file.read(), shown)
    if openiti_markdown.MAGIC in text[:200] or "#META#" in text[:200]:
        return openiti_markdown.read(text, name, builder.stop_if_cancelled)
    if tanzil_quran.recognises(text):
        return tanzil_quran.read(text, shown)
    return _read_plain_text(text, name, builder)


def read_work(
    path: Path, shown: str, *, diplomatic: bool = False, stop_if_cancelled: Callable[[], None] = lambda: None
) -> Work:
    """Read a work from plain text, OpenITI mARkdown, Tanzil's Qur'an, TEI or Word.

    Errors call the file `shown`. `diplomatic` is as for `WorkBuilder`, and applies to plain text, TEI and Word.
    `stop_if_cancelled` is called often, and may raise to stop the reading.
    """
    if path.stat().st_size > LARGEST:
        raise InputError(
            Message("{0} is larger than the {1} MB that one text may be; divide it.", shown, LARGEST // 10**6)
        )
    builder = WorkBuilder(diplomatic=diplomatic, stop_if_cancelled=stop_if_cancelled)
    default_title = _SUFFIX.sub("", path.name)
    work = _read(path, shown, default_title, builder)
    if not any(map(str.isalpha, work.text)):
        raise InputError(Message("{0} has no text in it.", shown))
    return work
