"""This module gives the names of pages, lines, regions and sources that several parts of the window show."""

import re

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QGuiApplication

from athar.domain import LineRecord, Page, Region, Source
from athar.domain.edition.arabic_citations import folio_in_arabic
from athar.domain.line_names import LineName
from athar.gui import theme

_OWN_LINE_ID = re.compile(r"l\d+(-\w+)?")


def region_name(region: Region) -> str:
    """Return the region's name in the window's language."""
    return {
        Region.BODY: QCoreApplication.translate("names", "running text"),
        Region.MARGIN: QCoreApplication.translate("names", "margin"),
        Region.HEADER: QCoreApplication.translate("names", "header"),
        Region.FOOTNOTES: QCoreApplication.translate("names", "footnotes"),
        Region.CATCHWORD: QCoreApplication.translate("names", "catchword"),
        Region.OTHER: QCoreApplication.translate("names", "other"),
    }[region]


def source_name(source: Source) -> str:
    """Return, in the window's language, the name of what proposed a wording."""
    return {
        Source.VISUAL: QCoreApplication.translate("names", "ink"),
        Source.LANGUAGE: QCoreApplication.translate("names", "language"),
        Source.PARALLEL: QCoreApplication.translate("names", "parallel"),
        Source.IMPORTED: QCoreApplication.translate("names", "imported"),
    }[source]


def folio_name(folio: str) -> str:
    """Return a folio number such as 3r as editors write it in the window's language. Other text stays as it is."""
    if QGuiApplication.isRightToLeft():
        folio = folio_in_arabic(folio)
    # These marks keep the name's parts in their own order, whichever way the text around it runs.
    return f"\u2068{folio}\u2069"


def page_name(page: Page) -> str:
    """Return what the window calls a page: its folio number if it has one, and otherwise its name."""
    return folio_name(page.folio or page.name)


def line_name(number: int) -> str:
    """Return what the window calls the line that has this place on its page, counted from 1."""
    return QCoreApplication.translate("names", "line {0}").format(number)


def line_in_message(line: LineName) -> str:
    """Return what stands for a line in a message: its place on the page or, failing that, its id in quotation marks."""
    if line.number:
        shown = str(line.number)
    else:
        # A capital cannot be taken for the digit 1.
        shown = f"“L{line.name[1:]}”" if _OWN_LINE_ID.fullmatch(line.name) else f"“{line.name}”"
    if not line.page:
        return shown
    return QCoreApplication.translate("names", "{0} line {1}").format(folio_name(line.page), shown)


def place_name(page: Page, record: LineRecord) -> str:
    """Return a line's label for a table: its status sign and its page. The table adds the line's number."""
    return f"{theme.sign(record)} {page_name(page)}"
