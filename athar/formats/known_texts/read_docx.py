"""This module reads the running text of a Word document, without footnotes, comments, or struck-out or hidden text."""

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
# These elements repeat text that also stands elsewhere in the document.
_DUPLICATES = (f"{_W}moveFrom", "{*}Fallback")
_LARGEST_UNPACKED = 5 * LARGEST

# Athar's own Word editions give these character styles to unreviewed text and to folio numbers.
UNREVIEWED_STYLE = "AtharUnreviewed"
FOLIO_STYLE = "AtharFolio"
_EXCLUDED_FORMATTING = {"strike", "dstrike", "vanish", "FootnoteReference", FOLIO_STYLE}


def _formatting(run: Element) -> set[str]:
    """Return the name of a run's style, and the names of the properties that the run switches on."""
    names = set()
    for setting in run.iterfind(f"{_W}rPr/{_W}*"):
        name = local_name(setting)
        value = setting.get(f"{_W}val", "")
        if value not in ("0", "false", "off"):
            names.add(value if name == "rStyle" else name)
    return names


def _text_of(element: Element) -> str:
    """Return the text that a child of a run stands for. Tabs and breaks count as spaces."""
    name = local_name(element)
    if name == "t":
        return element.text or ""
    return "-" if name == "noBreakHyphen" else " "


def read(path: Path, shown: str, name: str, builder: WorkBuilder) -> Work:
    """Return the work in a .docx file, cited by paragraph. Its title is `name` if the document has none."""
    import docx
    from docx.opc.exceptions import OpcError

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked_size = sum(member.file_size for member in archive.infolist())
            if unpacked_size > _LARGEST_UNPACKED:
                raise InputError(
                    Message(
                        "{0} unpacks to more than the {1} MB that a Word file may.", shown, _LARGEST_UNPACKED // 10**6
                    )
                )
        document = docx.Document(str(path))
    except (OpcError, zipfile.BadZipFile, zlib.error, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise InputError(Message("{0} is damaged, protected by a password, or not a Word document.", shown)) from error
    body = document.element.body
    etree.strip_elements(body, *_DUPLICATES)
    paragraphs = 0
    # The XML is read directly, because python-docx's list of paragraphs leaves out tables and tracked insertions.
    for element in body.iter(f"{_W}p", f"{_W}t", f"{_W}tab", f"{_W}br", f"{_W}cr", f"{_W}noBreakHyphen"):
        if local_name(element) == "p":
            paragraphs += 1
            builder.begin(f"¶ {paragraphs}")
            continue
        formatting = _formatting(element.getparent())
        if UNREVIEWED_STYLE in formatting:
            builder.lacuna()
        elif formatting.isdisjoint(_EXCLUDED_FORMATTING):
            builder.add(_text_of(element))
    # The document's author is whoever owned the computer, so it is not taken for the work's.
    return builder.finish(document.core_properties.title or name)
