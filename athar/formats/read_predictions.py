"""This module reads a predictions file, which is a JSON list of objects with `image_name`, `gt` and `pred`.

`gt` is the ground truth, and `pred` is the predicted text. An object may have other fields too.
"""

import json
from pathlib import Path
from typing import Any

from athar.errors import InputError
from athar.formats.files import decode
from recognizer.messages import Message

LARGEST = 200_000_000
"""A predictions file may have at most this many bytes."""


def read(path: Path, by: str | None) -> list[dict[str, Any]]:
    """Return the objects in a predictions file. A `pred` of null becomes an empty string.

    If `by` names a field to group the results by, every object must have that field too.
    """
    if path.stat().st_size > LARGEST:
        raise InputError(
            Message("{0} is larger than the {1} MB that a predictions file may be.", path, LARGEST // 10**6)
        )
    try:
        rows = json.loads(decode(path.read_bytes(), str(path)))
    except (ValueError, RecursionError) as error:
        raise InputError(Message("{0} is not valid JSON: {1}.", path, error)) from error
    if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)):
        raise InputError(
            Message("{0} is not a list of predictions, each an object with image_name, gt and pred.", path)
        )
    required_fields = ["image_name", "gt", "pred"]
    if by:
        required_fields.append(by)
    for number, row in enumerate(rows, 1):
        for field in required_fields:
            if field not in row:
                raise InputError(Message("Prediction {0} in {1} has no field called {2}.", number, path, field))
        if not (isinstance(row["gt"], str) and isinstance(row["pred"], str | None)):
            raise InputError(Message("Prediction {0} in {1} has a gt or a pred that is not text.", number, path))
    return [row | {"pred": row["pred"] or ""} for row in rows]
