"""The log of errors that no one foresaw."""

import traceback
from contextlib import suppress
from pathlib import Path

import platformdirs

from athar import __version__
from athar.domain import now


def log_error(error: BaseException) -> Path:
    """Give the log's path."""
    log = platformdirs.user_log_path("Athar", appauthor=False) / "errors.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            print(now().isoformat(), __version__, "".join(traceback.format_exception(error)), file=file)
    return log
