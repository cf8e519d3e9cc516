"""This module writes unexpected errors to a log file."""

import traceback
from pathlib import Path

import platformdirs

from athar import __version__
from athar.domain import now
from athar.errors import UserError, explain
from recognizer.messages import Message


def log_error(error: BaseException) -> Path | None:
    """Add the error to the log and return the log's path, or None if the log cannot be written."""
    log = platformdirs.user_log_path("Athar", appauthor=False) / "errors.log"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            print(now().isoformat(), __version__, "".join(traceback.format_exception(error)), file=file)
    except OSError:
        return None
    return log


def explain_or_log(error: Exception) -> Message:
    """Return one sentence for the user about any error. An unexpected error is logged too."""
    if isinstance(error, UserError | OSError):
        return explain(error)
    log = log_error(error)
    if log is None:
        return Message("Something went wrong in Athar.")
    return Message("Something went wrong in Athar; if it happens again, send its makers the file {0}.", log)
