"""OpenITI mARkdown, read as running text."""

import re
from collections.abc import Callable

from athar.domain import Work
from athar.formats.known_texts.work_builder import WorkBuilder, chunks

MAGIC = "######OpenITI#"

_TITLES = ("020.BookTITLE", "bk", "الكتاب", "title", "Title", "000.BookTITLE")
_AUTHORS = ("010.AuthorAKA", "010.AuthorNAME", "المؤلف", "Lng", "تأليف", "author", "Author")
_PLACEHOLDERS = {"", "NODATA", "NOTGIVEN", "NOCODE"}

_META = re.compile(r"^#META#(.*)$", re.MULTILINE)
# A page marker stands at the end of its page.
_PAGE = re.compile(r"PageV(\d{1,6})P(\d{1,6})([AB]?)")
_SECTION = re.compile(r"^(?:# )?### ", re.MULTILINE)
_PARAGRAPH = re.compile(r"\n(?=#)")
_FOOTNOTES = re.compile(r"^# _{5,}.*", re.MULTILINE | re.DOTALL)
_MARKUP = re.compile(
    r"</?[A-Za-z][^<>]{0,200}>|\[genre:[^]]{0,80}\]"
    # Footnote marks: in brackets, or digits stuck to a word.
    r"|\(¬?\d{1,3}\)|(?<=[\u0621-\u0652])[0-9]{1,2}\b"
    # Every tag and milestone is made of ASCII letters and these signs.
    r"|#\d+#|[A-Za-z][A-Za-z0-9_]*|[#~|%$@^*¬_=]+"
)


def _header(text: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for row in _META.findall(text):
        key, _, value = row.partition(":")
        if (value := value.lstrip(":").partition("¶")[0].strip()) not in _PLACEHOLDERS:
            fields.setdefault(key.strip(), value)
    return fields


def _without_editorial_sections(text: str) -> str:
    """Their page markers stay, for the pages that they share with the text."""
    first, *sections = _SECTION.split(text)
    kept = (" ".join(page[0] for page in _PAGE.finditer(s)) if s.startswith("|EDITOR|") else s for s in sections)
    return "\n".join([first, *kept])


def read(text: str, name: str, stop_if_cancelled: Callable[[], None] = lambda: None) -> Work:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    header = _header(text)
    builder = WorkBuilder(stop_if_cancelled=stop_if_cancelled)
    *pages, rest = _PAGE.split(_without_editorial_sections(_META.sub("", text)))
    for body, volume, page, side in zip(pages[::4], pages[1::4], pages[2::4], pages[3::4], strict=True):
        builder.add(_MARKUP.sub(" ", _FOOTNOTES.sub("", body)))
        place = f"vol. {int(volume)}, " * bool(int(volume)) + f"p. {int(page)}{side.lower()}"
        builder.end(place if int(page) else "")
    # Without page markers nothing says where footnotes end, so they stay.
    for chunk in chunks(rest, _PARAGRAPH):
        builder.add(_MARKUP.sub(" ", chunk))
    title, author = (next(filter(None, map(header.get, keys)), "") for keys in (_TITLES, _AUTHORS))
    return builder.finish(title or name, author)
