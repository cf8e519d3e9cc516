"""This module fine-tunes a trained model on one hand."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch

from recognizer.codec import BLANK, Codec
from recognizer.errors import TrainingError
from recognizer.kraken_models.model_settings import KrakenArchitecture
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.scoring.bootstrap_and_confusions import confusions
from recognizer.scoring.error_rates import Pair
from recognizer.training.line_samples import SampleSource
from recognizer.training.recogniser_training_loop import Trainer
from recognizer.training.schedule import Schedule

SCHEDULE = Schedule(batch=8, rate=0.0015, warm_up=10, cool_down=0.8, weight_decay=0, dropout=0.2)
FEWEST_STEPS = 20
# A new character starts with the weights of the label that the model reads in its place, which may be the blank.
# Its bias is lowered by these amounts, so that it starts as the less likely of the two.
_CHARACTER_BIAS = -1
_BLANK_BIAS = -4


def plain(model: Model) -> Model:
    """Return the model with exactly one label for each character, as training needs.

    Only a kraken model can have further labels, for sequences of characters. A model that cannot be trained raises
    `TrainingError`.
    """
    if not model.trainable:
        raise TrainingError(Message("{0} is a PP-OCRv6 model, which Athar can read with and cannot train.", model.name))
    if not isinstance(model.architecture, KrakenArchitecture):
        return model
    rows = {name: model.weights[name][: model.codec.size] for name in ("output.weight", "output.bias")}
    return replace(model, architecture=replace(model.architecture, compounds=()), weights={**model.weights, **rows})


def extended(model: Model, pairs: Sequence[Pair]) -> Model:
    """Return the model with every character of the true texts in its alphabet.

    Each pair is a true text and the model's reading of it.
    """
    model = plain(model)
    written = {char for truth, _ in pairs for char in model.codec.written(truth)}
    new = sorted(char for char in written if not model.codec.covers(char))
    if not new:
        return model
    # The commonest confusions come last, so they overwrite the rarer ones.
    read_as = {true: read for true, read, _ in reversed(confusions(pairs))}
    copied_labels = [model.codec.labels.get(read_as.get(char, ""), BLANK) for char in new]
    bias_changes = [_BLANK_BIAS if label == BLANK else _CHARACTER_BIAS for label in copied_labels]
    weights = dict(model.weights)
    frames = len(model.weights["output.bias"]) // model.codec.size
    for name, old in model.weights.items():
        if name.startswith(("output.", "shortcut.")):
            table = old.reshape(frames, model.codec.size, -1)
            rows = table[:, copied_labels]
            if name.endswith("bias"):
                rows += np.array(bias_changes, old.dtype)[:, None]
            weights[name] = np.concatenate([table, rows], 1).reshape(-1, *old.shape[1:])
    return replace(model, codec=Codec(model.codec.alphabet + "".join(new), model.codec.direction), weights=weights)


def blended(start: Model, end: Model, share: float) -> Model:
    """Return a model whose weights lie `share` of the way from those of `start` to those of `end`.

    It keeps more of what `start` knew than `end` does.
    """
    weights = {}
    for name, values in end.weights.items():
        # The start lacks the peaks if it is from an earlier release.
        mixed = (1 - share) * start.weights.get(name, values).astype(np.float32) + share * values.astype(np.float32)
        weights[name] = mixed.astype(values.dtype)
    return replace(end, weights=weights)


class _FineTuner(Trainer):
    """This trainer's learning rate falls to zero with its steps or with its time, whichever runs out first."""

    loss_weights = (1.0,)
    time_used: Callable[[int], float]

    def done(self) -> float:
        share_of_time = min(self.time_used(self.step), self.step / FEWEST_STEPS)
        return max(super().done(), share_of_time)


def fine_tune(
    network: Model,
    sources: Sequence[tuple[SampleSource, float]],
    schedule: Schedule,
    time_used: Callable[[int], float],
    threads: int = 1,
) -> tuple[Model, int]:
    """Fine-tune a model of one network, and return it with the number of steps that were taken.

    It stops after the schedule's steps, or once `time_used` returns 1 and `FEWEST_STEPS` are done. `time_used` is
    called at every step with the step's number. Two threads may each fine-tune a network, each on `threads` cores.
    """
    torch.set_num_threads(threads)
    trainer = _FineTuner(network.architecture, network.codec, sources, schedule, base=network)
    trainer.time_used = time_used
    # The LSTMs are frozen. They hold what the model knows of the language, and would memorise a few pages' wording.
    trainer.network.recurrent.requires_grad_(False)
    for _ in trainer.rounds():
        pass
    return replace(network, weights=trainer.weights()), trainer.step
