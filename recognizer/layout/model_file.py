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
_REGION_PREFIX = "regions."


@dataclass(frozen=True)
class LayoutModel:
    """A layout model holds the weights of the line network and of the region network, and a card about them."""

    name: str
    weights: Mapping[str, Floats] = field(repr=False)
    card: Mapping[str, Any]

    @property
    def line_weights(self) -> dict[str, Floats]:
        """Return the weights of the line network."""
        return {name: values for name, values in self.weights.items() if not name.startswith(_REGION_PREFIX)}

    @property
    def region_weights(self) -> dict[str, Floats]:
        """Return the weights of the region network. There are none until it has been trained."""
        names = [name for name in self.weights if name.startswith(_REGION_PREFIX)]
        return {name.removeprefix(_REGION_PREFIX): self.weights[name] for name in names}

    @staticmethod
    def of(
        name: str, line_weights: Mapping[str, Floats], region_weights: Mapping[str, Floats], card: Mapping[str, Any]
    ) -> "LayoutModel":
        """Return the model that has these two networks."""
        prefixed = {_REGION_PREFIX + key: values for key, values in region_weights.items()}
        return LayoutModel(name, {**line_weights, **prefixed}, card)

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
