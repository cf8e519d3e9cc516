"""This module lets a long job tell its caller what is happening, and learn that it should stop."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from athar.errors import InputError, UserError, explain
from recognizer.messages import Message


class CancelledError(UserError):
    """A job raises this error at its next step after `Report.cancel` was called."""

    def __init__(self) -> None:
        super().__init__(Message("The job was cancelled; what it had finished is kept."))


class Report:
    """A report collects a job's warnings and failures. A subclass can show them, and the progress, as they come.

    Example:
        >>> report = Report()
        >>> with report.surviving():
        ...     raise InputError(Message("{0} does not exist.", "f1.jpg"))
        >>> report.failures
        ['f1.jpg does not exist.']
    """

    def __init__(self) -> None:
        self.warnings: list[Message] = []
        self.failures: list[Message] = []
        """There is one failure for each file that could not be used while the rest of the batch went on."""
        self.outputs = 0
        """This counts the output files that the job has written, or has found to be up to date."""
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Stop the job at its next step. Any thread may call this."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def stop_if_cancelled(self) -> None:
        """Raise `CancelledError` if the job has been cancelled."""
        if self.cancelled:
            raise CancelledError

    def progress(self, done: int, total: int, doing: Message) -> None:
        """Take note that `done` of `total` steps are finished. A `total` of 0 means that it is not known."""
        self.stop_if_cancelled()

    def warn(self, message: Message) -> None:
        """Record something that the user should know, although the job succeeded."""
        self.warnings.append(message)

    def fail(self, message: Message) -> None:
        """Record that one part of the job could not be done."""
        self.failures.append(message)

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Record an error in the block as a failure, so that a batch goes on past one bad file."""
        try:
            yield
        except CancelledError:
            raise
        except (UserError, OSError) as error:
            self.fail(explain(error))


@contextmanager
def given_or_raising(report: Report | None) -> Iterator[Report]:
    """Yield the caller's report, or else one that hides nothing from a caller who gave none.

    In that case the warnings become Python warnings, and any failures raise `InputError` once the block has ended.
    """
    if report is not None:
        yield report
        return
    own = Report()
    yield own
    for warning in own.warnings:
        warnings.warn(str(warning), stacklevel=4)
    if own.failures:
        raise InputError(Message.joined(own.failures))
