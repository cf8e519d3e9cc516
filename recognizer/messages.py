"""This module defines sentences for the user that keep their template, so that the window can translate them."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Self


class Message(str):
    """A message is a string in English that remembers how it was put together.

    The template is a literal string with numbered blanks. An argument that is itself a `Message` is translated too.
    Any other argument, such as a name that the user chose, is shown exactly as it is.

    Example:
        >>> message = Message("{0} has no page called {1}.", "Merging", "3r")
        >>> print(message)
        Merging has no page called 3r.
        >>> message.arguments
        ('Merging', '3r')
    """

    template: str
    arguments: tuple[str | PurePath, ...]

    def __new__(cls, template: str, *arguments: object) -> Self:
        kept = tuple(each if isinstance(each, Message | PurePath) else str(each) for each in arguments)
        message = super().__new__(cls, template.format(*kept))
        message.template = template
        message.arguments = kept
        return message

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        """Keep the template and the arguments when the message is sent to another process."""
        return type(self), (self.template, *self.arguments)

    @classmethod
    def verbatim(cls, text: object) -> Self:
        """Return a message that is never translated, such as a file's name."""
        return cls("{0}", text)

    @classmethod
    def joined(cls, parts: Iterable[object], separator: str = " ") -> Self:
        """Return one message of several. `str.join` would give a plain string, which cannot be translated."""
        listed = list(parts)
        blanks = (f"{{{number}}}" for number in range(len(listed)))
        return cls(separator.join(blanks), *listed)
