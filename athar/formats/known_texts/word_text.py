"""Word documents, read as running text. Footnotes, comments, and struck-out and hidden text are not part of it."""

import zipfile
import zlib
from pathlib import Path

from lxml import etree

from athar.domain import Work
from athar.errors import InputError
from athar.formats.known_texts.work_builder import WorkBuilder
from athar.formats.xml import LARGEST, Element, local_name
from recognizer.messages import Message

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_NOT_TEXT = (f"{_W}moveFrom", "{*}Fallback")
# The character styles of Athar's own editions.
UNREVIEWED_STYLE, FOLIO_STYLE = "AtharUnreviewed", "AtharFolio"
_LOOKS_OF_NO_TEXT = {"strike", "dstrike", "vanish", "FootnoteReference", FOLIO_STYLE}


def _looks(run: Element) -> set[str]:
    """The run's style, and the names of the properties that it switches on."""
    values = ((local_name(each), each.get(f"{_W}val", "")) for each in run.iterfind(f"{_W}rPr/{_W}*"))
    return {value if name == "rStyle" else name for name, value in values if value not in ("0", "false", "off")}


def read(path: Path, shown: str, name: str, builder: WorkBuilder) -> Work:
    import docx
    from docx.opc.exceptions import OpcError

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > 5 * LARGEST:
                raise InputError(
                    Message("{0} unpacks to more than the {1} MB that a Word file may.", shown, 5 * LARGEST // 10**6)
                )
        document = docx.Document(str(path))
    except (OpcError, zipfile.BadZipFile, zlib.error, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise InputError(Message("{0} is damaged, protected by a password, or not a Word document.", shown)) from error
    body, paragraphs = document.element.body, 0
    etree.strip_elements(body, *_NOT_TEXT)
    # The library's own paragraphs leave out tables and tracked insertions.
    for element in body.iter(f"{_W}p", f"{_W}t", f"{_W}tab", f"{_W}br", f"{_W}cr", f"{_W}noBreakHyphen"):
        if local_name(element) == "p":
            paragraphs += 1
            builder.begin(f"¶ {paragraphs}")
        elif UNREVIEWED_STYLE in (looks := _looks(element.getparent())):
            builder.lacuna()
        elif looks.isdisjoint(_LOOKS_OF_NO_TEXT):
            builder.add({"t": element.text or "", "noBreakHyphen": "-"}.get(local_name(element), " "))
    # The document's author is whoever owned the computer, so it is not taken for the work's.
    return builder.finish(document.core_properties.title or name)
