"""Failures that a scholar can understand and remedy. All derive from `UserError`."""

from recognizer.errors import UserError

__all__ = ["InputError", "PassingError", "ProjectError", "StaleDecisionError", "UserError", "explain"]


class InputError(UserError):
    """A file or a text that the user offered cannot be used."""


class PassingError(InputError):
    """A download failed in a way that may not last."""


class ProjectError(UserError):
    """A project cannot be opened, read or written."""


class StaleDecisionError(ProjectError):
    """Another window or command decided the line since it was last looked at."""


def explain(error: UserError | OSError) -> str:
    """One sentence for the user."""
    if isinstance(error, UserError):
        return str(error)
    return f"{error.filename2 or error.filename or 'A file'} cannot be used: {error.strerror or error}."
