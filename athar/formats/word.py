"""Word documents, read as running text. Footnotes, comments and struck-out text are not part of it."""

import zipfile
import zlib
from pathlib import Path

from lxml import etree

from athar.domain import Work
from athar.errors import InputError
from athar.formats.work_builder import WorkBuilder
from athar.formats.xml import LARGEST, local_name

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_NOT_TEXT = (f"{_W}moveFrom", "{*}Fallback")


def read(path: Path, shown: str, name: str) -> Work:
    import docx
    from docx.opc.exceptions import OpcError

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > 5 * LARGEST:
                raise InputError(f"{shown} unpacks to more than the {5 * LARGEST // 10**6} MB that a Word file may.")
        document = docx.Document(str(path))
    except (OpcError, zipfile.BadZipFile, zlib.error, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise InputError(f"{shown} is damaged, protected by a password, or not a Word document.") from error
    body, builder, paragraphs = document.element.body, WorkBuilder(), 0
    etree.strip_elements(body, *_NOT_TEXT)
    # The library's own paragraphs leave out tables and tracked insertions.
    for element in body.iter(f"{_W}p", f"{_W}t", f"{_W}tab", f"{_W}br", f"{_W}cr"):
        if local_name(element) == "p":
            paragraphs += 1
            builder.begin(f"¶ {paragraphs}")
        else:
            builder.add(element.text or "" if local_name(element) == "t" else " ")
    # The document's author is whoever owned the computer, so it is not taken for the work's.
    return builder.finish(document.core_properties.title or name)
