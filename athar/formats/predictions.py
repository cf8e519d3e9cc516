"""A predictions file: a JSON list of objects with `image_name`, `gt`, `pred`, and any other fields."""

import json
from pathlib import Path
from typing import Any

from athar.errors import InputError
from athar.formats.files import decode
from recognizer.messages import Message

LARGEST = 200_000_000


def read(path: Path, by: str | None) -> list[dict[str, Any]]:
    """Every object has to have the field `by` too. A `pred` of null is an empty prediction."""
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
    for number, row in enumerate(rows, 1):
        if missing := next((field for field in ("image_name", "gt", "pred", by) if field and field not in row), None):
            raise InputError(Message("Prediction {0} in {1} has no field called {2}.", number, path, missing))
        if not (isinstance(row["gt"], str) and isinstance(row["pred"], str | None)):
            raise InputError(Message("Prediction {0} in {1} has a gt or a pred that is not text.", number, path))
    return [row | {"pred": row["pred"] or ""} for row in rows]
