"""This module names the parts of a page."""

from enum import StrEnum


class Region(StrEnum):
    """A region is the part of a page to which a line belongs."""

    BODY = "body"
    MARGIN = "margin"
    HEADER = "header"
    FOOTNOTES = "footnotes"
    CATCHWORD = "catchword"
    OTHER = "other"
