"""This module lets a message name a line in a way that the window can reword."""

from typing import Self

from recognizer.messages import Message


class LineName(Message):
    """This part of a message names a line by its id, as files and the command line do.

    The window shows the line's place on its page instead, because an id such as "l6" is easily read as 16.

    Example:
        >>> name = LineName.of("l6", number=5, page="3r")
        >>> print(name)
        3r l6
        >>> name.number
        5
    """

    @classmethod
    def of(cls, name: str, *, number: int = 0, page: str = "", folio: str = "") -> Self:
        """Name the line that has this id. `number` counts from 1, and is 0 if the line's place is not known."""
        return cls("{2} {0}" if page else "{0}", name, number, page, folio)

    @property
    def name(self) -> str:
        """Return the line's id."""
        return str(self.arguments[0])

    @property
    def number(self) -> int:
        """Return the line's place on its page, or 0 if that is not known."""
        return int(str(self.arguments[1]))

    @property
    def page(self) -> str:
        """Return the page's folio number or else its name. It is empty if the message names the page by itself."""
        return str(self.arguments[3] or self.arguments[2])
