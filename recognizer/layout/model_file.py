"""This module saves and loads line-finding models, as safetensors files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.numpy

from recognizer.array_types import Floats
from recognizer.errors import ModelError
from recognizer.messages import Message

# The file's metadata holds the model's name and card under this key.
_KEY = "athar-layout"


@dataclass(frozen=True)
class LayoutModel:
    """A layout model holds the weights of the line-finding network, and a card that describes their training."""

    name: str
    weights: Mapping[str, Floats] = field(repr=False)
    card: Mapping[str, Any]

    def to_bytes(self) -> bytes:
        """Return the contents of the model's file."""
        header = json.dumps({"name": self.name, "card": self.card}, ensure_ascii=False)
        return safetensors.numpy.save(dict(self.weights), {_KEY: header})

    @staticmethod
    def load(path: Path) -> "LayoutModel":
        """Return the model in a file, or raise `ModelError`."""
        try:
            with safetensors.safe_open(path, "np") as file:
                header = json.loads((file.metadata() or {})[_KEY])
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return LayoutModel(header["name"], weights, header["card"])
        except (safetensors.SafetensorError, KeyError, ValueError, FileNotFoundError) as error:
            raise ModelError(Message("{0} is missing, or is not one of Athar's line-finding models.", path)) from error
