"""This module decides which of a line's texts is its current one. Records and searches both use it."""


def current_text(decided: str | None, visual: str | None, imported: str | None, draft: str | None = None) -> str:
    """Return the draft, or else the decided text, or else the visual reading, or else the newest imported text.

    An argument is None where the line has no such text. An empty text counts as a text.
    """
    for text in (draft, decided, visual, imported):
        if text is not None:
            return text
    return ""
