"""The parts of a page."""

from enum import StrEnum


class Region(StrEnum):
    BODY = "body"
    MARGIN = "margin"
    HEADER = "header"
    FOOTNOTES = "footnotes"
    CATCHWORD = "catchword"
    OTHER = "other"
