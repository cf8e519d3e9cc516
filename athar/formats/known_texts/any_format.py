"""A known text, from whichever kind of file holds it."""

import re
from collections.abc import Callable
from pathlib import Path

from athar.domain import Work
from athar.errors import InputError
from athar.formats import xml
from athar.formats.files import decode
from athar.formats.known_texts import openiti_markdown, tanzil_quran, tei_text, word_text
from athar.formats.known_texts.work_builder import WorkBuilder, chunks
from recognizer.messages import Message

LARGEST = 500_000_000
_SUFFIX = re.compile(r"\.(txt|text|md|xml|tei|docx|markdown|completed|inprogress)$", re.IGNORECASE)
_OWN_EXPORT = re.compile(r"\[[\d,]+ lines?: [\d,]+ approved, ")
_ROW_END = re.compile(r"\r\n|\r|\n")
_NOT_TEXT = {b"%PDF-": "a PDF", b"{\\rtf": "an RTF file", b"\xd0\xcf\x11\xe0": "an old Word file"}


def _plain(text: str, name: str, builder: WorkBuilder) -> Work:
    own = _OWN_EXPORT.match(text)
    rows = (row for chunk in chunks(text, _ROW_END) for row in chunk.splitlines())
    for number, row in enumerate(rows, 1):
        builder.begin(f"line {number}")
        words, _, marks = row.partition("\t") if own else (row, "", "")
        if "[unreviewed]" in marks or "[illegible]" in marks:
            builder.lacuna()
        elif not (own and (number == 1 or row.startswith("[page "))):
            builder.add(words)
    return builder.finish(name)


def _read(path: Path, shown: str, name: str, builder: WorkBuilder) -> Work:
    if path.suffix.lower() == ".docx":
        return word_text.read(path, shown, name, builder)
    with path.open("rb") as file:
        start = file.read(8192)
        if kind := next((kind for magic, kind in _NOT_TEXT.items() if start.startswith(magic)), None):
            raise InputError(Message("{0} is {1}; save it as plain text or as .docx.", shown, kind))
        file.seek(0)
        if path.suffix.lower() in (".xml", ".tei") or start.lstrip(b"\xef\xbb\xbf \r\n").startswith(
            (b"<?xml", b"<TEI")
        ):
            root = xml.parse(file, shown)
            if xml.local_name(root) not in tei_text.ROOTS:
                raise InputError(Message("{0} is XML, but not TEI.", shown))
            return tei_text.read(root, name, builder)
        if b"\0" in start and not start.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
            raise InputError(Message("{0} is not a text file.", shown))
        text = decode(file.read(), shown)
    if openiti_markdown.MAGIC in text[:200] or "#META#" in text[:200]:
        return openiti_markdown.read(text, name, builder.stop_if_cancelled)
    return tanzil_quran.read(text, shown) if tanzil_quran.recognises(text) else _plain(text, name, builder)


def read_work(
    path: Path, shown: str, *, diplomatic: bool = False, stop_if_cancelled: Callable[[], None] = lambda: None
) -> Work:
    """Read plain text, mARkdown, Tanzil, TEI or Word. `stop_if_cancelled` is called often, and may raise."""
    if path.stat().st_size > LARGEST:
        raise InputError(
            Message("{0} is larger than the {1} MB that one text may be; divide it.", shown, LARGEST // 10**6)
        )
    builder = WorkBuilder(diplomatic=diplomatic, stop_if_cancelled=stop_if_cancelled)
    work = _read(path, shown, _SUFFIX.sub("", path.name), builder)
    if not any(map(str.isalpha, work.text)):
        raise InputError(Message("{0} has no text in it.", shown))
    return work
