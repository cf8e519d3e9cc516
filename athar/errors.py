"""This module defines the failures that a scholar can understand and remedy. All derive from `UserError`."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from recognizer.errors import UserError
from recognizer.messages import Message

__all__ = [
    "BusyError",
    "DamagedError",
    "InputError",
    "PassingError",
    "ProjectError",
    "ReadOnlyError",
    "StaleDecisionError",
    "UserError",
    "explain",
    "explaining_file_errors",
    "system_cause",
]


class InputError(UserError):
    """A file or a text that the user offered cannot be used."""


class PassingError(InputError):
    """A download failed in a way that may not last."""


class ProjectError(UserError):
    """A project cannot be opened, read or written."""


class BusyError(ProjectError):
    """Another write is in progress. Nothing was changed, and the same write can be tried again."""


class DamagedError(ProjectError):
    """A database is cut short, or holds something other than what was written to it."""


class ReadOnlyError(ProjectError):
    """A project or library cannot be written, or was opened only for reading."""


class StaleDecisionError(ProjectError):
    """Another window or command decided the line since it was last looked at."""


def system_cause(error: OSError) -> Message:
    """Return why the system refused a file, in words that the window can translate if the cause is a common one."""
    in_the_way = Message("a file stands where a folder is needed")
    common_causes = {
        errno.ENOENT: Message("it does not exist"),
        errno.EACCES: Message("permission is denied"),
        errno.EROFS: Message("its disk is read-only"),
        errno.ENOSPC: Message("the disk is full"),
        errno.EISDIR: Message("it is a folder"),
        errno.ENOTDIR: in_the_way,
        errno.EEXIST: in_the_way,
    }
    return common_causes.get(error.errno or 0, Message.verbatim(error.strerror or error))


def explain(error: UserError | OSError) -> Message:
    """Return one sentence that tells the user what went wrong."""
    if isinstance(error, UserError):
        return error.message
    file = error.filename2 or error.filename or Message("A file")
    return Message("{0} cannot be used: {1}.", file, system_cause(error))


@contextmanager
def explaining_file_errors() -> Iterator[None]:
    """Turn an `OSError` in the block into an `InputError`, so that a caller has only `UserError` to catch."""
    try:
        yield
    except OSError as error:
        raise InputError(explain(error)) from error
