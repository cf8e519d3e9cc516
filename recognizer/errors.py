"""Failures that a user can understand and remedy."""


class UserError(Exception):
    """Its message is a whole sentence that names the cause and, where there is one, the remedy."""


class ModelError(UserError):
    """A model file cannot be used."""


class TrainingError(UserError):
    """A training run cannot start or go on."""
