"""This module widens or deepens a trained model, so that a larger network keeps what it learnt."""

from dataclasses import replace

import numpy as np

from recognizer.array_types import Floats
from recognizer.errors import TrainingError
from recognizer.messages import Message
from recognizer.model import PEAK, Architecture, Model

_NORM_PARTS = ("weight", "bias", "running_mean", "running_var")
# A new filter starts as an old one with this much noise, so that the two go on to learn different things.
_NOISE = 0.5


def _old_layers(old: Architecture, new: Architecture) -> list[int | None]:
    """Return the index that each new convolution has in the old network, or None for an added residual layer."""
    found: list[int | None] = []
    index = 0
    for new_index, layer in enumerate(new.convolutions):
        old_layer = old.convolutions[index] if index < len(old.convolutions) else None
        if (
            old_layer
            and old_layer.channels <= layer.channels
            and replace(old_layer, channels=layer.channels) == layer
            and old.is_residual(index) == new.is_residual(new_index)
        ):
            found.append(index)
            index += 1
        elif new.is_residual(new_index):
            found.append(None)
    is_whole = index == len(old.convolutions) and len(found) == len(new.convolutions)
    recurrent_layers = max(old.recurrent_layers, new.recurrent_layers)
    if not is_whole or replace(old, convolutions=new.convolutions, recurrent_layers=recurrent_layers) != new:
        raise TrainingError(
            Message("A base model can gain channels, residual convolutions and LSTMs, and nothing else.")
        )
    return found


def _widened_kernel(kernel: Floats, filters: Floats, inputs: int, rng: np.random.Generator) -> Floats:
    """Return the kernel with the given filters. No filter reads the added input channels yet."""
    widened: Floats = kernel[filters].astype(np.float32)
    added = widened[len(kernel) :]
    added += rng.normal(0, _NOISE * widened.std(), added.shape)
    padding = ((0, 0), (0, inputs - kernel.shape[1]), (0, 0), (0, 0))
    return np.pad(widened, padding)


def _silent_lstm(index: int, features: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Return the weights of an LSTM layer whose cells take nothing in, so that it adds nothing yet."""
    size = features // 2
    weights: dict[str, Floats] = {
        f"recurrent_norms.{index}.weight": np.ones(features, np.float16),
        f"recurrent_norms.{index}.bias": np.zeros(features, np.float16),
    }
    for way in ("", "_reverse"):
        for part, inputs in (("ih", features), ("hh", size)):
            gates = rng.normal(0, inputs**-0.5, (4, size, inputs)).astype(np.float16)
            # The third gate gives the value that goes into the cell.
            gates[2] = 0
            weights[f"recurrent.{index}.weight_{part}_l0{way}"] = gates.reshape(-1, inputs)
            weights[f"recurrent.{index}.bias_{part}_l0{way}"] = np.zeros(4 * size, np.float16)
    return weights


def grown(model: Model, architecture: Architecture) -> Model:
    """Return a model of the larger `architecture` that reads exactly as `model` does."""
    old = model.architecture
    if not isinstance(old, Architecture):
        raise TrainingError(Message("{0} is a kraken model, whose network cannot be changed.", model.name))
    rng = np.random.default_rng(0)
    replaced = ("convolutions", "norms", PEAK)
    weights = {name: values for name, values in model.weights.items() if not name.startswith(replaced)}
    for index in range(old.recurrent_layers, architecture.recurrent_layers):
        weights |= _silent_lstm(index, old.features, rng)
    inputs = 1
    for index, old_index in enumerate(_old_layers(old, architecture)):
        layer = architecture.convolutions[index]
        if old_index is None:
            # A residual layer of zeros changes nothing. It has the scale of the layer before it.
            kernel = np.zeros((layer.channels, inputs, layer.kernel, layer.kernel), np.float32)
            norm = {part: weights[f"norms.{index - 1}.{part}"] for part in _NORM_PARTS}
            norm["bias"] = np.zeros_like(norm["bias"])
            norm["running_mean"] = np.zeros_like(norm["running_mean"])
        else:
            old_kernel = model.weights[f"convolutions.{old_index}.weight"]
            copied = rng.integers(len(old_kernel), size=layer.channels - len(old_kernel))
            filters = np.concatenate([np.arange(len(old_kernel)), copied])
            kernel = _widened_kernel(old_kernel, filters, inputs, rng)
            norm = {part: model.weights[f"norms.{old_index}.{part}"][filters] for part in _NORM_PARTS}
        weights[f"convolutions.{index}.weight"] = kernel.astype(np.float16)
        for part, values in norm.items():
            weights[f"norms.{index}.{part}"] = values
        inputs = layer.channels
    old_channels = old.convolutions[-1].channels
    by_row = model.weights["projection.weight"].reshape(old.features, -1, old_channels)
    by_row = np.pad(by_row, ((0, 0), (0, 0), (0, inputs - old_channels)))
    weights["projection.weight"] = by_row.reshape(old.features, -1)
    return replace(model, architecture=architecture, weights=weights)
