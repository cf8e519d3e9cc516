"""This module gives the names of regions, lines and sources that several parts of the window show."""

from PySide6.QtCore import QCoreApplication

from athar.domain import LineRecord, Page, Region, Source
from athar.gui import theme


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


def place_name(page: Page, record: LineRecord) -> str:
    """Return a line's label for a table: its status sign, its folio or page, and its name."""
    return f"{theme.sign(record)} \u2068{page.folio or page.name}\u2069 · {record.line.name}"
