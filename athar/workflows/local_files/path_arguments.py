"""This module accepts the paths that callers give to the Python API: strings or path objects, one or several."""

import os
from collections.abc import Iterable
from pathlib import Path

from athar.errors import InputError
from recognizer.messages import Message

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Iterable[AnyPath]
"""An argument of this type is one path, or any number of them."""


def _not_a_path(given: object) -> InputError:
    return InputError(Message("A path was expected, and a {0} was given.", type(given).__name__))


def as_path(given: AnyPath) -> Path:
    """Return the argument as a `Path`, with `~` as the home folder.

    An empty string is refused, because `Path` would take it for the working folder.
    """
    if not isinstance(given, str | os.PathLike):
        raise _not_a_path(given)
    if not os.fspath(given):
        raise InputError(Message("A path is empty; give the name of a file or a folder."))
    path = Path(given)
    return path.expanduser() if path.parts[:1] == ("~",) else path


def as_list(given: Paths) -> list[AnyPath]:
    """Return the items as a list, unchanged so that a web address stays valid. A lone string is one item."""
    if isinstance(given, str | os.PathLike):
        return [given]
    if not isinstance(given, Iterable):
        raise _not_a_path(given)
    return list(given)


def as_paths(given: Paths) -> list[Path]:
    """Return one path or several as a list of `Path` objects."""
    return [as_path(item) for item in as_list(given)]
