"""What the window calls things that several of its parts show."""

from PySide6.QtCore import QCoreApplication

from athar.domain import Region


def region_name(region: Region) -> str:
    return {
        Region.BODY: QCoreApplication.translate("names", "running text"),
        Region.MARGIN: QCoreApplication.translate("names", "margin"),
        Region.HEADER: QCoreApplication.translate("names", "header"),
        Region.FOOTNOTES: QCoreApplication.translate("names", "footnotes"),
        Region.CATCHWORD: QCoreApplication.translate("names", "catchword"),
        Region.OTHER: QCoreApplication.translate("names", "other"),
    }[region]
