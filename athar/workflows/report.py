"""How a long job tells its caller what is happening, and learns that it should stop."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from athar.errors import UserError, explain
from recognizer.messages import Message


class CancelledError(UserError):
    def __init__(self) -> None:
        super().__init__(Message("The job was cancelled; what it had finished is kept."))


class Report:
    """Collects warnings and failures. A subclass can show them, and the progress, as they come."""

    def __init__(self) -> None:
        self.warnings: list[Message] = []
        self.failures: list[Message] = []
        """One for each file that could not be used while the rest of the batch went on."""
        self.outputs = 0
        """This counts the output files that are in place."""
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Stop the job at its next step. Safe to call from any thread."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError

    def progress(self, done: int, total: int, doing: Message) -> None:
        self.stop_if_cancelled()

    def warn(self, message: Message) -> None:
        self.warnings.append(message)

    def fail(self, message: Message) -> None:
        self.failures.append(message)

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Let a batch go on past one bad file."""
        try:
            yield
        except CancelledError:
            raise
        except (UserError, OSError) as error:
            self.fail(explain(error))
