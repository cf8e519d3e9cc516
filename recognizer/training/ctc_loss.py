"""This module works out the CTC loss of a batch.

torch's loss takes time for every label of the alphabet, though a line has only a few of them. Each line therefore gets
a small alphabet of its own: the blank, the labels that it has, and one for all the others.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recognizer.array_types import Floats
from recognizer.codec import BLANK, Codec
from recognizer.text import VOWELS
from recognizer.training.batch_supply import Batch

_OTHERS = BLANK + 1
_LEAST_PROBABILITY = 1e-30


def _own_alphabets(batch: Batch, codec: Codec) -> tuple[Floats, Floats]:
    """Return each line's own number for every label of the codec, and the batch's labels in those numbers."""
    line_of_label = np.repeat(np.arange(len(batch.lengths)), batch.lengths)
    is_in_line = np.zeros((len(batch.lengths), codec.size), bool)
    is_in_line[line_of_label, batch.labels] = True
    numbers = np.full(is_in_line.shape, _OTHERS, np.int64)
    numbers[:, BLANK] = BLANK
    # Where the labels omit the vowels, reading one counts as reading nothing.
    vowels = [label for char, label in codec.labels.items() if char in VOWELS]
    numbers[np.ix_(batch.unvowelled, vowels)] = BLANK
    numbers = np.where(is_in_line, _OTHERS + is_in_line.cumsum(1), numbers)
    return numbers, numbers[line_of_label, batch.labels]


def ctc_losses(
    outputs: Sequence[Tensor], batch: Batch, codec: Codec, on_device: Callable[[Floats], Tensor]
) -> list[Tensor]:
    """Return the loss per character of each output, which holds log-probabilities by frame, line and label."""
    numbers, own_labels = _own_alphabets(batch, codec)
    # Multiplying by this table adds up the probabilities of the labels that share a number.
    merging = functional.one_hot(on_device(numbers), int(numbers.max()) + 1).float()
    labels = on_device(own_labels)
    lengths = torch.tensor(batch.lengths)
    frames = torch.full_like(lengths, len(outputs[0]))
    losses = []
    for output in outputs:
        probabilities = output.exp().transpose(0, 1) @ merging
        merged = (probabilities + _LEAST_PROBABILITY).log().transpose(0, 1)
        total = functional.ctc_loss(merged, labels, frames, lengths, reduction="sum", zero_infinity=True)
        losses.append(total / len(labels))
    return losses
