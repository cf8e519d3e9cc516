"""This module stores the user's preferences, which apply to all projects, and names Athar's own folders."""

import getpass
import json
from pathlib import Path

import platformdirs

from athar.formats.files import write_atomically


def config_folder() -> Path:
    """Return the folder that holds the user's settings."""
    return platformdirs.user_config_path("Athar", appauthor=False)


def _path() -> Path:
    return config_folder() / "preferences.json"


def data_folder() -> Path:
    """Return the folder that holds Athar's data outside any project, such as backups."""
    return platformdirs.user_data_path("Athar", appauthor=False)


def _all() -> dict[str, str]:
    """Return all the preferences, or none if their file is missing or damaged."""
    try:
        return dict(json.loads(_path().read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def recall(key: str) -> str | None:
    """Return a preference's value, or None if it has never been set."""
    return _all().get(key)


def remember(key: str, value: str) -> None:
    """Save a preference's value."""
    write_atomically(_path(), json.dumps(_all() | {key: value}, indent=1).encode())


def reviewer() -> str:
    """Return the name that signs decisions: the one given in the window, or else the login name."""
    return recall("reviewer") or getpass.getuser()
