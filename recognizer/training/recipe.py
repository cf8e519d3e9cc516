"""This module reads recipes. A recipe is a TOML file with everything that determines a training run."""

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
    """A line set names pages to learn from, and says how to treat their lines."""

    paths: tuple[Path, ...]
    weight: float = 1.0
    """The set supplies samples in proportion to this weight."""
    documents: str = ""
    """A page is used only if the name of its folder matches this regular expression."""
    skip: str = ""
    """A line is left out if its transcription matches this regular expression."""
    respelt: Mapping[str, str] = field(default_factory=dict)
    """This maps strings in the transcriptions to what the ink really has there."""
    unvowelled: bool = False
    """The transcriptions omit vowels that the ink has, so reading one is no error."""
    without: Sequence[str] = ()
    """The pages with these names are left out."""
    self_labelled: bool = False
    """The pages have no text. The base model finds their lines, and labels those that it reads well."""
    transcripts: Path | None = None
    """For self-labelled pages, this folder has a text file per document with the texts of some of its lines."""
    library: tuple[Path, ...] = ()
    """For self-labelled pages, these are known texts of which the pages may be copies."""
    guessed: float = 0.25
    """For self-labelled pages, this share of the samples has only the model's reading, if others have better labels."""
    loose_pages: bool = False
    """Each page is a document of its own, in a hand of its own."""
    spliced: float = 0.0
    """In this share of the samples, the words are put together from parts of other words."""
    upright: bool = True
    """This tells the line finder that every line stands the way up that its outline suggests."""
    complete: bool = True
    """This tells the line finder that every line on the pages is marked, those in the margins too."""
    tight: bool = False
    """This tells the line finder that the outlines hug the ink, and so are thinner than the lines."""
    regions: bool = False
    """This tells the line finder that the lines of the main text, and only those, are marked as body."""
    bodies: Mapping[str, Sequence[Sequence[float]]] = field(default_factory=dict)
    """For the line finder, this gives boxes round the main text by page name, and leaves out the other pages.

    A box is a left, top, right and bottom in percent of the page. The level lines in it are the body.
    """


@dataclass(frozen=True)
class Recipe:
    """A recipe gives the data, the network and the schedule of one training run."""

    name: str
    alphabet: str = ""
    """If the alphabet is left empty, it consists of every character in the transcriptions."""
    direction: Direction = Direction.RTL
    by_shape: bool = False
    """Persian yeh, kaf and digits are labelled as the Arabic characters that they look like."""
    unwritten: str = ""
    """These characters are dropped from the transcriptions."""
    architecture: Architecture | None = None
    schedule: Schedule = field(default_factory=Schedule)
    lines: tuple[LineSet, ...] = ()
    synthetic: float = 0.0
    """This is the weight of synthetic handwriting, on the same scale as the weights of the line sets."""
    penned: float = 0.0
    """This share of the synthetic handwriting uses `recognizer.synthesis.letterforms` in place of a font."""
    printed: float = 0.0
    """This is the weight of synthetic printed lines."""
    fonts: Mapping[Path, float] = field(default_factory=dict)
    texts: Mapping[Path, float] = field(default_factory=dict)
    card: Mapping[str, Any] = field(default_factory=dict)
    """These entries are copied into the model's card."""
    finds_lines: bool = False
    """The run trains the line finder on the pages of `lines`, and not a recogniser."""
    finds_regions: bool = False
    """With `finds_lines`, the run trains the region network, and keeps the line network of its base."""

    @staticmethod
    def load(path: Path) -> "Recipe":
        """Read a recipe from a TOML file, or raise `TrainingError` if it is not valid."""

        try:
            values = _read_with_ancestors(path)
            if "architecture" in values:
                values["architecture"] = Architecture.from_dict(values["architecture"])
            values["direction"] = Direction(values.get("direction", Direction.RTL))
            values["schedule"] = Schedule(**values.get("schedule", {}))
            values["lines"] = tuple(_line_set(table, path) for table in values.get("lines", ()))
            for key in ("fonts", "texts"):
                values[key] = {_locate(name, path): float(weight) for name, weight in values.get(key, {}).items()}
            return Recipe(**values)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise TrainingError(Message("{0} is not a valid recipe: {1}.", path, error)) from error


def _read_with_ancestors(path: Path) -> dict[str, Any]:
    """Return a recipe's values on top of those of the recipes that it extends. Only the fonts are merged."""
    values = tomllib.loads(path.read_text("utf-8-sig"))
    seen = {path.name}
    while "extends" in values:
        name = values.pop("extends")
        if name in seen:
            raise ValueError(f"{name} extends itself")
        seen.add(name)
        earlier = tomllib.loads(path.with_name(name).read_text("utf-8-sig"))
        fonts = earlier.get("fonts", {}) | values.get("fonts", {})
        values = earlier | values | {"fonts": fonts}
    return values


def _locate(name: str, recipe: Path) -> Path:
    """Return a path that a recipe names, relative to its folder and with environment variables expanded."""
    expanded = os.path.expandvars(name)
    if "$" in expanded:
        raise TrainingError(Message("{0} names {1}; set that environment variable first.", recipe, name))
    return recipe.parent / expanded


def _line_set(table: dict[str, Any], recipe: Path) -> LineSet:
    table["paths"] = tuple(_locate(name, recipe) for name in table["paths"])
    table["library"] = tuple(_locate(name, recipe) for name in table.get("library", ()))
    if "transcripts" in table:
        table["transcripts"] = _locate(table["transcripts"], recipe)
    return LineSet(**table)
