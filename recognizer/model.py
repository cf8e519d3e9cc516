"""This module defines a recognition model and its safetensors file, which holds numbers and JSON and runs no code."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import safetensors
import safetensors.numpy

from recognizer.array_types import Floats, Pixels
from recognizer.calibration import UNCALIBRATED, Calibration
from recognizer.codec import Codec
from recognizer.direction import Direction
from recognizer.errors import ModelError
from recognizer.geometry import Points
from recognizer.kraken_models.model_settings import PREPARATIONS, KrakenArchitecture
from recognizer.line_image import PREPARATION, LineImage, cut_line
from recognizer.messages import Message

FORMAT = 2
"""This is the newest format of model files. A model with one network is still written in format 1."""
SUFFIX = ".safetensors"
PEAK = "peak."
"""Under this prefix and a layer's name, the weights may hold how large that layer's output grows."""
_TEACHING_KEY = "taught"
_PREPARATION_KEY = "lines_cut_as"
_SECOND = "second."
"""The names of the second network's weights begin with this. It has only those that differ from the first's."""


@dataclass(frozen=True)
class Convolution:
    """This describes one convolutional layer with a square kernel."""

    channels: int
    kernel: int
    row_stride: int
    column_stride: int


@dataclass(frozen=True)
class Architecture:
    """This describes the network: convolutions, a projection to `features`, residual BiLSTM layers, and the labels.

    A convolution that keeps the shape of its input is residual too.
    """

    preparation: ClassVar[str] = PREPARATION

    height: int
    convolutions: tuple[Convolution, ...]
    features: int
    recurrent_layers: int
    frames: int = 2
    """Each step of the LSTMs gives this many output frames. With one, a vowelled line has more signs than frames."""

    @staticmethod
    def from_dict(values: Mapping[str, Any]) -> "Architecture":
        convolutions = tuple(Convolution(**layer) for layer in values["convolutions"])
        return Architecture(**{**values, "convolutions": convolutions})

    def cut(
        self, page: Pixels, polygon: Points, baseline: Points, angle: float, direction: Direction, scale: int = 1
    ) -> LineImage:
        """Cut a line out of the page as this network takes it, or `scale` times as large. The baseline is not used."""
        return cut_line(page, polygon, angle, self.height * scale, direction)

    @property
    def stride(self) -> float:
        """Return how many columns of the line image make one frame."""
        return prod(layer.column_stride for layer in self.convolutions) / self.frames

    @property
    def column_size(self) -> int:
        """Return how many numbers the convolutions leave for each step of the LSTMs."""
        rows = -(-self.height // prod(layer.row_stride for layer in self.convolutions))
        return rows * self.convolutions[-1].channels

    def is_residual(self, index: int) -> bool:
        """Say whether the convolution at this index adds its input to its output."""
        layer = self.convolutions[index]
        same_channels = index > 0 and self.convolutions[index - 1].channels == layer.channels
        return same_channels and layer.row_stride == layer.column_stride == 1


STANDARD = Architecture(
    height=48,
    convolutions=(
        Convolution(24, 5, 2, 2),
        Convolution(48, 3, 2, 2),
        Convolution(48, 3, 1, 1),
        Convolution(96, 3, 2, 1),
        Convolution(96, 3, 1, 1),
        Convolution(96, 3, 1, 1),
        Convolution(128, 3, 2, 1),
    ),
    features=256,
    recurrent_layers=3,
)


_ARCHITECTURES: dict[str, type[Architecture | KrakenArchitecture]] = {
    PREPARATION: Architecture,
    KrakenArchitecture.preparation: KrakenArchitecture,
}


@dataclass(frozen=True)
class TeachingRecord:
    """This record says how a model was fine-tuned to a hand. The model's card holds it."""

    origin: str
    """This is the name of the general model that the first lesson started from."""
    lessons: int = 0
    lines: tuple[str, ...] = ()
    """These are the keys of all the approved lines that the model has learnt from."""
    time: str = ""
    """This is when the last lesson ended, in ISO 8601."""
    lesson: Mapping[str, Any] = field(default_factory=dict)
    """These are the figures of the last lesson."""
    chosen_by_page: bool = False
    """The origin is a shipped model that read only the pages that it suited, and this model does the same."""
    knows_other_language: bool = False
    """The model has learnt from a language that is not Arabic, and so reads the pages in other languages too."""


@dataclass(frozen=True)
class Model:
    """A model is a network with its weights, its alphabet and its calibration.

    A taught model has two networks of one architecture. Both read every line, and their outputs are averaged.
    """

    name: str
    codec: Codec
    architecture: Architecture | KrakenArchitecture
    weights: Mapping[str, Floats] = field(repr=False)
    card: Mapping[str, Any]
    """The card says what the model was trained on, by whom, and under which terms."""
    calibration: Calibration = UNCALIBRATED

    def _description(self) -> dict[str, Any]:
        return {
            "codec": asdict(self.codec),
            "architecture": asdict(self.architecture),
            "preparation": self.architecture.preparation,
        }

    @cached_property
    def digest(self) -> str:
        """Return a SHA-256 of all that affects the visual reading. The name, card and calibration are no part of it."""
        digest = hashlib.sha256(json.dumps(self._description(), sort_keys=True).encode())
        for name, values in sorted(self.weights.items()):
            digest.update(f"{name}{values.shape}{values.dtype}".encode())
            digest.update(values.tobytes())
        return digest.hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """Return a SHA-256 of the digest and the calibration, which together decide the text and its confidence."""
        calibration = json.dumps(self.calibration.to_dict(), sort_keys=True)
        return hashlib.sha256((self.digest + calibration).encode()).hexdigest()

    @property
    def networks(self) -> tuple["Model", ...]:
        """Return a model for each of this model's networks."""
        first = {name: values for name, values in self.weights.items() if not name.startswith(_SECOND)}
        if len(first) == len(self.weights):
            return (self,)
        second = {name: self.weights.get(_SECOND + name, values) for name, values in first.items()}
        return replace(self, weights=first), replace(self, weights=second)

    def paired_with(self, second: "Model") -> "Model":
        """Return this model of one network with another's network as its second."""
        weights = dict(self.weights)
        for name, values in second.weights.items():
            if not np.array_equal(values, self.weights[name]):
                weights[_SECOND + name] = values
        return replace(self, weights=weights)

    @property
    def parameters(self) -> int:
        """Return the number of weights in one network. For a PP-OCRv6 model, which is a graph, this is an estimate."""
        weights = self.networks[0].weights
        return sum(values.size // (4 if name == "graph" else 1) for name, values in weights.items())

    @property
    def teaching(self) -> TeachingRecord:
        """Return the record of the model's lessons. A model that was never taught is its own origin."""
        stored = self.card.get(_TEACHING_KEY, {})
        return TeachingRecord(
            stored.get("origin", self.name),
            stored.get("lessons", 0),
            tuple(stored.get("lines", ())),
            stored.get("time", ""),
            stored.get("lesson", {}),
            stored.get("chosen_by_page", False),
            stored.get("knows_other_language", False),
        )

    def with_teaching(self, record: TeachingRecord) -> "Model":
        """Return the model with this record in its card."""
        return replace(self, card={**self.card, _TEACHING_KEY: asdict(record)})

    @property
    def trainable(self) -> bool:
        """Say whether the model can be fine-tuned, which a PP-OCRv6 model cannot."""
        return "graph" not in self.weights

    @property
    def preparation_is_known(self) -> bool:
        """Say whether it is known how lines have to be cut for this model.

        kraken's files often omit or misstate that. It is known once a trial has chosen, or Athar has trained the model.
        """
        is_from_kraken = isinstance(self.architecture, KrakenArchitecture)
        return not is_from_kraken or _PREPARATION_KEY in self.card or "base" in self.card

    def with_each_preparation(self) -> list["Model"]:
        """Return this model once for each of `PREPARATIONS`, or only once if its preparation is known."""
        architecture = self.architecture
        if self.preparation_is_known or not isinstance(architecture, KrakenArchitecture):
            return [self]
        models = []
        for name in PREPARATIONS:
            card = {**self.card, _PREPARATION_KEY: name}
            models.append(replace(self, architecture=replace(architecture, boxes=name == "boxes"), card=card))
        return models

    def cut(self, page: Pixels, polygon: Points, baseline: Points, angle: float, scale: int = 1) -> LineImage:
        """Cut out the line that stands upright at `angle`, as this model takes it or `scale` times as large."""
        return self.architecture.cut(page, polygon, baseline, angle, self.codec.direction, scale)

    def to_bytes(self) -> bytes:
        """Return the content of the model's file."""
        file_format = FORMAT if len(self.networks) > 1 else 1
        header = {"format": file_format, "name": self.name, "sha256": self.digest, "card": self.card}
        header["calibration"] = self.calibration.to_dict()
        description = json.dumps(header | self._description(), ensure_ascii=False)
        return safetensors.numpy.save(dict(self.weights), {"athar": description})

    @staticmethod
    def load(path: Path) -> "Model":
        """Read a model from its file. A missing, damaged or newer file raises `ModelError`."""
        if not path.is_file():
            raise ModelError(Message("The model file {0} does not exist.", path))
        try:
            with safetensors.safe_open(path, "np") as file:
                header = json.loads((file.metadata() or {})["athar"])
                if header["format"] > FORMAT or header["preparation"] not in _ARCHITECTURES:
                    raise ModelError(Message("{0} was made by a newer version of Athar; update Athar to use it.", path))
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            codec = Codec(header["codec"]["alphabet"], Direction(header["codec"]["direction"]))
            architecture = _ARCHITECTURES[header["preparation"]].from_dict(header["architecture"])
            model = Model(
                header["name"], codec, architecture, weights, header["card"], Calibration(**header["calibration"])
            )
            intact = model.digest == header["sha256"]
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelError(Message("{0} is not an Athar model, or is only part of one.", path)) from error
        if not intact:
            raise ModelError(Message("{0} is damaged: its contents do not match its checksum.", path))
        return model
