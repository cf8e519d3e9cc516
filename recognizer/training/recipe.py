"""A recipe: everything that determines a training run, as a TOML file."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from recognizer.direction import Direction
from recognizer.errors import TrainingError
from recognizer.messages import Message
from recognizer.model import Architecture
from recognizer.training.schedule import Schedule


@dataclass(frozen=True)
class LineSet:
    """Transcribed lines, and their share of the samples."""

    paths: tuple[Path, ...]
    weight: float = 1.0
    documents: str = ""
    """A pattern that the name of a line's folder must match."""
    skip: str = ""
    """A pattern that marks a transcription as unfit to learn from."""
    respelt: Mapping[str, str] = field(default_factory=dict)
    """What the transcriptions have, and what the ink has there."""
    unvowelled: bool = False
    """The transcriptions omit vowels that the ink has, so reading one is no error."""
    without: Sequence[str] = ()
    """The names of pages to leave out."""
    self_labelled: bool = False
    """The pages have no text. The base model finds their lines, and labels those that it reads well."""
    transcripts: Path | None = None
    """For self-labelled pages: a folder with a text file for each document, holding the texts of some of its lines."""
    library: tuple[Path, ...] = ()
    """For self-labelled pages: known texts that they may copy."""
    guessed: float = 0.25
    """For self-labelled pages: the share of samples that have only the model's own reading, if others have better."""
    loose_pages: bool = False
    """Each page is a document of its own, in a hand of its own."""
    spliced: float = 0.0
    """The share of samples whose words are put together from parts of others."""
    upright: bool = True
    """For line finding: every line stands the way up that its outline suggests."""
    complete: bool = True
    """For line finding: every line on the pages is marked, those in the margins too."""


@dataclass(frozen=True)
class Recipe:
    name: str
    alphabet: str = ""
    """Left empty, it is every character of the transcriptions."""
    direction: Direction = Direction.RTL
    by_shape: bool = False
    """Label Persian yeh, kaf and digits as the Arabic characters that they look like."""
    unwritten: str = ""
    """Characters to drop from transcriptions."""
    architecture: Architecture | None = None
    schedule: Schedule = field(default_factory=Schedule)
    lines: tuple[LineSet, ...] = ()
    synthetic: float = 0.0
    """The weight of synthetic lines, beside those of the line sets."""
    penned: float = 0.0
    """The share of those in a scribe's own Arabic letters rather than a font's."""
    printed: float = 0.0
    """The weight of synthetic lines that are set in type."""
    fonts: Mapping[Path, float] = field(default_factory=dict)
    texts: Mapping[Path, float] = field(default_factory=dict)
    card: Mapping[str, Any] = field(default_factory=dict)
    finds_lines: bool = False
    """Train the line finder, on the pages of `lines`, rather than a recogniser."""

    @staticmethod
    def load(path: Path) -> "Recipe":
        def located(name: str) -> Path:
            if "$" in (expanded := os.path.expandvars(name)):
                raise TrainingError(Message("{0} names {1}; set that environment variable first.", path, name))
            return path.parent / expanded

        def line_set(table: dict[str, Any]) -> LineSet:
            table["paths"] = tuple(map(located, table["paths"]))
            table["library"] = tuple(map(located, table.get("library", ())))
            if "transcripts" in table:
                table["transcripts"] = located(table["transcripts"])
            return LineSet(**table)

        try:
            values = tomllib.loads(path.read_text("utf-8-sig"))
            passed = {path.name}
            while (name := values.pop("extends", None)) is not None:
                if name in passed:
                    raise ValueError(f"{name} extends itself")
                passed.add(name)
                earlier = tomllib.loads(path.with_name(name).read_text("utf-8-sig"))
                fonts = earlier.get("fonts", {}) | values.get("fonts", {})
                values = earlier | values | {"fonts": fonts}
            if "architecture" in values:
                values["architecture"] = Architecture.from_dict(values["architecture"])
            values["direction"] = Direction(values.get("direction", Direction.RTL))
            values["schedule"] = Schedule(**values.get("schedule", {}))
            values["lines"] = tuple(map(line_set, values.get("lines", ())))
            for key in ("fonts", "texts"):
                values[key] = {located(name): float(weight) for name, weight in values.get(key, {}).items()}
            return Recipe(**values)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise TrainingError(Message("{0} is not a valid recipe: {1}.", path, error)) from error
