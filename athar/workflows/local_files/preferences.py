"""What Athar remembers about its user, across projects."""

import getpass
import json
from pathlib import Path

import platformdirs

from athar.formats.files import write_atomically


def config_folder() -> Path:
    return platformdirs.user_config_path("Athar", appauthor=False)


def _path() -> Path:
    return config_folder() / "preferences.json"


def data_folder() -> Path:
    return platformdirs.user_data_path("Athar", appauthor=False)


def _all() -> dict[str, str]:
    try:
        return dict(json.loads(_path().read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def recall(key: str) -> str | None:
    return _all().get(key)


def remember(key: str, value: str) -> None:
    write_atomically(_path(), json.dumps(_all() | {key: value}, indent=1).encode())


def reviewer() -> str:
    """The name that decisions are signed with: the one given in the window, or the login name."""
    return recall("reviewer") or getpass.getuser()
