"""Fitting a trained model to one hand within a given time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from recognizer.codec import BLANK, Codec
from recognizer.errors import TrainingError
from recognizer.kraken_models.architecture import KrakenArchitecture
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.scoring.confidence_intervals import confusions
from recognizer.scoring.error_rates import Pair
from recognizer.training.line_samples import SampleSource
from recognizer.training.line_trainer import Trainer
from recognizer.training.schedule import Schedule

SCHEDULE = Schedule(steps=10**9, batch=8, rate=0.0015, warm_up=10, cool_down=0.8, weight_decay=0, dropout=0.2)
# A new character starts as a less likely twin of what is read in its place, which may be the blank.
_TWIN_BIAS, _BLANK_BIAS = -1, -4


def plain(model: Model) -> Model:
    """With one label for each character and no others, as training needs. Only a kraken model can have others."""
    if not model.trainable:
        raise TrainingError(Message("{0} is a PP-OCRv6 model, which Athar can read with and cannot train.", model.name))
    if not isinstance(model.architecture, KrakenArchitecture):
        return model
    rows = {name: model.weights[name][: model.codec.size] for name in ("output.weight", "output.bias")}
    return replace(model, architecture=replace(model.architecture, compounds=()), weights={**model.weights, **rows})


def extended(model: Model, pairs: Sequence[Pair]) -> Model:
    """With every character of the true texts in its alphabet. Each text comes with the model's reading."""
    model = plain(model)
    written = {char for truth, _ in pairs for char in model.codec.written(truth)}
    if not (new := sorted(char for char in written if not model.codec.covers(char))):
        return model
    read_as = {true: read for true, read, _ in reversed(confusions(pairs))}
    twins = [model.codec.labels.get(read_as.get(char, ""), BLANK) for char in new]
    weights, frames = dict(model.weights), len(model.weights["output.bias"]) // model.codec.size
    for name, old in model.weights.items():
        if name.startswith(("output.", "shortcut.")):
            table = old.reshape(frames, model.codec.size, -1)
            rows = table[:, twins]
            if name.endswith("bias"):
                rows += np.array([_TWIN_BIAS if twin else _BLANK_BIAS for twin in twins], old.dtype)[:, None]
            weights[name] = np.concatenate([table, rows], 1).reshape(-1, *old.shape[1:])
    return replace(model, codec=Codec(model.codec.alphabet + "".join(new), model.codec.direction), weights=weights)


def blended(start: Model, end: Model, share: float) -> Model:
    """That share of the way from one model's weights to the other's, which keeps more of what the first knew."""
    weights = {
        name: ((1 - share) * start.weights[name].astype(np.float32) + share * values.astype(np.float32)).astype(
            values.dtype
        )
        for name, values in end.weights.items()
    }
    return replace(end, weights=weights)


class _TimedTrainer(Trainer):
    """Its rate follows the clock, so that a slow computer ends with a settled model too."""

    start = end = 0.0

    def done(self) -> float:
        return (time.monotonic() - self.start) / max(self.end - self.start, 1e-3)


def adapt(
    model: Model, sources: Sequence[tuple[SampleSource, float]], end: float, tick: Callable[[], None], seed: int = 1
) -> Model:
    """Train until `time.monotonic()` reaches `end`, calling `tick` every few steps."""
    trainer = _TimedTrainer(model.architecture, model.codec, sources, replace(SCHEDULE, seed=seed), base=model)
    # The LSTMs hold what the model knows of the language, and would learn a few pages' wording by heart.
    trainer.network.recurrent.requires_grad_(False)
    trainer.start, trainer.end = time.monotonic(), end
    for _ in trainer.rounds():
        tick()
    return replace(model, weights=trainer.weights())
