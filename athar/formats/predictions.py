"""A predictions file: a JSON list of objects with `image_name`, `gt`, `pred`, and any other fields."""

import json
from pathlib import Path
from typing import Any

from athar.errors import InputError
from athar.formats.files import decode

LARGEST = 200_000_000


def read(path: Path, by: str | None) -> list[dict[str, Any]]:
    """Every object has to have the field `by` too. A `pred` of null is an empty prediction."""
    if path.stat().st_size > LARGEST:
        raise InputError(f"{path} is larger than the {LARGEST // 10**6} MB that a predictions file may be.")
    try:
        rows = json.loads(decode(path.read_bytes(), str(path)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)):
        raise InputError(f"{path} is not a list of predictions, each an object with image_name, gt and pred.")
    for number, row in enumerate(rows, 1):
        if missing := next((field for field in ("image_name", "gt", "pred", by) if field and field not in row), None):
            raise InputError(f"Prediction {number} in {path} has no field called {missing}.")
        if not (isinstance(row["gt"], str) and isinstance(row["pred"], str | None)):
            raise InputError(f"Prediction {number} in {path} has a gt or a pred that is not text.")
    return [row | {"pred": row["pred"] or ""} for row in rows]
