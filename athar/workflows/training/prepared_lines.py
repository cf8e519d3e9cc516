"""This module keeps cut and labelled training lines in a folder, so that later pieces of a run start at once.

The folder is small enough to take to another computer, which then needs none of the pages.
"""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from athar.errors import InputError
from athar.formats.files import write_atomically
from athar.workflows.training.cut_real_training_lines import TrainingLine
from recognizer.array_types import Pixels
from recognizer.messages import Message
from recognizer.training.recipe import LineSet, Recipe

_INDEX = "lines.json"
# Strips are kept at twice the network's height, where this quality loses nothing that the network could see.
_WEBP_QUALITY = 60


def _portable(paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Return the ends of the paths, which stay the same when the data lies elsewhere."""
    return tuple(Path(*path.parts[-2:]) for path in paths)


def file_name(line_set: LineSet, recipe: Recipe, cut_for: str) -> str:
    """Return a name that changes with every setting that the lines depend on. `cut_for` stands for the model."""
    transcripts = Path(line_set.transcripts.name) if line_set.transcripts else None
    portable = replace(
        line_set, paths=_portable(line_set.paths), library=_portable(line_set.library), transcripts=transcripts
    )
    # How often the lines are drawn, and how they are varied, does not change the lines.
    settings = (replace(portable, weight=0, spliced=0, guessed=0), recipe.by_shape, recipe.unwritten, cut_for)
    description = json.dumps(settings, default=lambda item: item.as_posix() if isinstance(item, Path) else vars(item))
    return f"lines-{hashlib.sha256(description.encode()).hexdigest()[:16]}.zip"


def _packed(lines: list[TrainingLine]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        index = [{name: value for name, value in vars(line).items() if name != "strip"} for line in lines]
        archive.writestr(_INDEX, json.dumps(index, ensure_ascii=False), zipfile.ZIP_DEFLATED)
        for number, line in enumerate(lines):
            _, picture = cv2.imencode(".webp", line.strip, [cv2.IMWRITE_WEBP_QUALITY, _WEBP_QUALITY])
            archive.writestr(f"{number}.webp", picture.tobytes())
    return content.getvalue()


def _decoded(picture: bytes) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE))


def _unpacked(path: Path) -> list[TrainingLine]:
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            pictures = [archive.read(f"{number}.webp") for number in range(len(index))]
    except (zipfile.BadZipFile, KeyError) as error:
        raise InputError(Message("{0} is damaged; delete it to prepare its lines again.", path)) from error
    with ThreadPoolExecutor() as threads:
        strips = threads.map(_decoded, pictures)
    return [TrainingLine(strip, **entry) for strip, entry in zip(strips, index, strict=True)]


def prepared(path: Path, prepare: Callable[[], list[TrainingLine]]) -> list[TrainingLine]:
    """Return the lines that the file holds. If there is no such file, they are prepared and written to it first."""
    if not path.exists():
        lines = prepare()
        if not lines:
            return []
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _packed(lines))
    return _unpacked(path)
