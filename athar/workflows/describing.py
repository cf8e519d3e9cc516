"""A project's description of its manuscript."""

import json
from dataclasses import asdict

from athar.domain.description import Description
from athar.workflows.project import Project

SETTING = "description"


def parsed(stored: str | None) -> Description:
    values = json.loads(stored or "{}")
    return Description(**values | {"witnesses": tuple(map(tuple, values.get("witnesses", ())))})


def serialised(description: Description) -> str:
    return json.dumps(asdict(description.stored()), ensure_ascii=False)


def description_of(project: Project) -> Description:
    return parsed(project.setting(SETTING))


def describe(project: Project, description: Description) -> None:
    project.put_setting(SETTING, serialised(description))
