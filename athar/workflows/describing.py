"""This module reads and saves a project's description of its manuscript."""

import json
from dataclasses import asdict

from athar.domain.manuscript_description import Description
from athar.workflows.project import Project

SETTING = "description"
"""This setting holds the description as JSON."""


def parsed(stored: str | None) -> Description:
    """Return the description that a setting's value holds, or an empty one for None."""
    values = json.loads(stored or "{}")
    for name in ("witnesses", "cited_works"):
        values[name] = tuple(tuple(row) for row in values.get(name, ()))
    return Description(**values)


def serialised(description: Description) -> str:
    """Return the description as JSON, for the project's setting."""
    return json.dumps(asdict(description.stored()), ensure_ascii=False)


def description_of(project: Project) -> Description:
    """Read the description of a project's manuscript.

    Args:
        project: The project to read.

    Returns:
        The description. Its fields are empty until they have been filled in.
    """
    return parsed(project.setting(SETTING))


def describe(project: Project, description: Description) -> None:
    """Save the description of a project's manuscript, in place of the earlier one.

    Args:
        project: The project to change.
        description: The whole new description.

    Raises:
        InputError: A field is too long, or has a control character.

    Example:
        >>> from dataclasses import replace
        >>> describe(project, replace(description_of(project), shelfmark="Or. 9574"))
    """
    project.put_setting(SETTING, serialised(description))
