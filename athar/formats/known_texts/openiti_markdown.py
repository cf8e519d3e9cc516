"""This module reads the running text of a work in mARkdown, the format of the OpenITI corpus."""

import re
from collections.abc import Callable

from athar.domain import Work
from athar.formats.known_texts.work_builder import WorkBuilder, chunks

MAGIC = "######OpenITI#"
"""A mARkdown file begins with this string."""

# The header may give the title and the author under any of these keys. The first key that has a value is used.
_TITLE_KEYS = ("020.BookTITLE", "bk", "الكتاب", "title", "Title", "000.BookTITLE")
_AUTHOR_KEYS = ("010.AuthorAKA", "010.AuthorNAME", "المؤلف", "Lng", "تأليف", "author", "Author")
_PLACEHOLDERS = {"", "NODATA", "NOTGIVEN", "NOCODE"}

_META = re.compile(r"^#META#(.*)$", re.MULTILINE)
# A page marker stands at the end of its page.
_PAGE = re.compile(r"PageV(\d{1,6})P(\d{1,6})([AB]?)")
_SECTION = re.compile(r"^(?:# )?### ", re.MULTILINE)
_PARAGRAPH = re.compile(r"\n(?=#)")
_FOOTNOTES = re.compile(r"^# _{5,}.*", re.MULTILINE | re.DOTALL)
_MARKUP = re.compile(
    r"</?[A-Za-z][^<>]{0,200}>|\[genre:[^]]{0,80}\]"
    # A footnote's number stands in brackets, or directly after a word.
    r"|\(¬?\d{1,3}\)|(?<=[\u0621-\u0652])[0-9]{1,2}\b"
    # Every tag and milestone is made of ASCII letters and these signs.
    r"|#\d+#|[A-Za-z][A-Za-z0-9_]*|[#~|%$@^*¬_=]+"
)


def _header(text: str) -> dict[str, str]:
    """Return the fields of the #META# rows, leaving out those that hold only a placeholder."""
    fields: dict[str, str] = {}
    for row in _META.findall(text):
        key, _, value = row.partition(":")
        first_paragraph, _, _ = value.lstrip(":").partition("¶")
        value = first_paragraph.strip()
        if value not in _PLACEHOLDERS:
            fields.setdefault(key.strip(), value)
    return fields


def _first_value(header: dict[str, str], keys: tuple[str, ...]) -> str:
    return next((header[key] for key in keys if key in header), "")


def _without_editorial_sections(text: str) -> str:
    """Remove the editor's sections. Their page markers stay, because such a page may hold some of the work too."""
    first, *sections = _SECTION.split(text)
    kept = [first]
    for section in sections:
        if section.startswith("|EDITOR|"):
            kept.append(" ".join(marker.group() for marker in _PAGE.finditer(section)))
        else:
            kept.append(section)
    return "\n".join(kept)


def _page_citation(marker: re.Match[str]) -> str:
    """Return how a page is cited, such as "vol. 2, p. 14a". A volume or a page numbered 0 has no number."""
    volume, page, side = marker.groups()
    if int(page) == 0:
        return ""
    citation = f"p. {int(page)}{side.lower()}"
    return f"vol. {int(volume)}, {citation}" if int(volume) else citation


def read(text: str, name: str, stop_if_cancelled: Callable[[], None] = lambda: None) -> Work:
    """Return the work without its markup, its editor's sections, or the footnotes of pages that end in a page marker.

    Its title is `name` if the header gives none.
    """
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    header = _header(text)
    body = _without_editorial_sections(_META.sub("", text))
    builder = WorkBuilder(stop_if_cancelled=stop_if_cancelled)
    page_start = 0
    for marker in _PAGE.finditer(body):
        page = _FOOTNOTES.sub("", body[page_start : marker.start()])
        builder.add(_MARKUP.sub(" ", page))
        builder.end(_page_citation(marker))
        page_start = marker.end()
    # After the last page marker nothing says where footnotes end, so they stay.
    for chunk in chunks(body[page_start:], _PARAGRAPH):
        builder.add(_MARKUP.sub(" ", chunk))
    return builder.finish(_first_value(header, _TITLE_KEYS) or name, _first_value(header, _AUTHOR_KEYS))
