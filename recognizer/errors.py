"""This module defines the failures that a user can understand and remedy."""

from recognizer.messages import Message


class UserError(Exception):
    """A failure that the user can understand, such as a missing file.

    Its message is a whole sentence that names the cause and, where there is one, the remedy.
    """

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class ModelError(UserError):
    """A model file cannot be used."""


class TrainingError(UserError):
    """A training run cannot start or go on."""
