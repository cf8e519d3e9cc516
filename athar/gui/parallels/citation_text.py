"""This module writes citations for the window."""

from athar.domain import Citation


def cited(citation: Citation) -> str:
    """Return a citation for a left-to-right label. The location comes first, since a long title may be cut off."""
    work = "، ".join(part for part in (citation.title, citation.author) if part)
    return "\u200e" + " · ".join(part for part in (citation.location, work) if part)
