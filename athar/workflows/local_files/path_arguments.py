"""The paths that callers give to the Python API, as strings or path objects, one or several."""

import os
from collections.abc import Iterable
from pathlib import Path

from athar.errors import InputError
from recognizer.messages import Message

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Iterable[AnyPath]
"""One path, or any number of them."""


def as_path(given: AnyPath) -> Path:
    """Refuse an empty string, which `Path` would take for the working folder."""
    if not os.fspath(given):
        raise InputError(Message("A path is empty; give the name of a file or a folder."))
    return Path(given)


def as_list(given: Paths) -> list[AnyPath]:
    """List the items unchanged, so that a web address stays one. A lone string is one item, not its characters."""
    if isinstance(given, str | os.PathLike):
        return [given]
    return list(given)


def as_paths(given: Paths) -> list[Path]:
    return [as_path(item) for item in as_list(given)]
