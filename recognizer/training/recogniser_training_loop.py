"""This module holds the recogniser's training loop."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

import cv2
import numpy as np
import torch
from torch import Tensor

from recognizer.array_types import Floats, Pixels
from recognizer.codec import BLANK, Codec
from recognizer.kraken_models.model_settings import KrakenArchitecture
from recognizer.model import Architecture, Model
from recognizer.text import VOWELS
from recognizer.training.batch_supply import drawn_rounds
from recognizer.training.line_samples import RealLines, Sample, SampleSource
from recognizer.training.network import Network
from recognizer.training.schedule import Schedule
from recognizer.training.training_run import TrainingRun
from recognizer.training.vgsl_network import VgslNetwork

# A network that starts from nothing can tell where the words of a line are after this many steps.
_LEGIBLE_AFTER = 1000
# A set of this many lines is not memorised, so cutting it into words is not worth the time.
_MOST_DIVIDED = 5000
# Batches are padded to a multiple of this width, so that the convolution library can reuse its plans.
_WIDTH_STEP = 32


class Trainer(TrainingRun):
    """A trainer teaches a recognition network with the CTC loss, from nothing or from the weights of `base`."""

    loss_weights: tuple[float, ...] = (1.0, 0.2)
    """The losses of the main output and of the shortcut count this much. A kraken network has no shortcut."""

    def __init__(
        self,
        architecture: Architecture | KrakenArchitecture,
        codec: Codec,
        sources: Sequence[tuple[SampleSource, float]],
        schedule: Schedule,
        device: str | None = None,
        base: Model | None = None,
    ) -> None:
        torch.manual_seed(schedule.seed)
        self._sources = sources
        self._height = architecture.height
        self.network = (
            VgslNetwork(architecture.spec, codec, schedule.dropout)
            if isinstance(architecture, KrakenArchitecture)
            else Network(architecture, codec.size, schedule.dropout)
        )
        if base:
            self.network.adopt(base.weights)
        super().__init__(self.network, schedule, device)
        self._vowels = torch.tensor([False, *(char in VOWELS for char in codec.alphabet)], device=self.device)
        self._legible_after = 0 if base else _LEGIBLE_AFTER
        self._fixed_statistics_after = 0 if base else max(_LEGIBLE_AFTER, 0.7 * schedule.steps)

    def _padded_batch(self, strips: Sequence[Pixels]) -> Tensor:
        widest = max(strip.shape[1] for strip in strips)
        width = math.ceil(widest / _WIDTH_STEP) * _WIDTH_STEP
        padded = np.stack([np.pad(strip, ((0, 0), (0, width - strip.shape[1]))) for strip in strips])
        return torch.from_numpy(padded).to(self.device)[:, None] / 255

    def read(self, strip: Pixels) -> Floats:
        """Return the log-probabilities, by frame and label, that the network now gives for a line."""
        width = max(1, round(strip.shape[1] * self._height / len(strip)))
        ink = self._padded_batch([cv2.resize(strip, (width, self._height), interpolation=cv2.INTER_AREA)])
        self.network.eval()
        with torch.no_grad():
            output = self.network(ink)[0]
        unpadded_frames = math.ceil(width * len(output) / ink.shape[3])
        return np.asarray(output[:unpadded_frames, 0].cpu())

    def _vowels_as_blanks(self, output: Tensor, lines: Tensor) -> Tensor:
        """Return the output with the vowels' probability moved to the blank, in the lines that `lines` marks.

        Each frame's probabilities still sum to one, which torch's CTC loss relies on.
        """
        merged = output.masked_fill(self._vowels, -1e4)
        merged[..., BLANK] = torch.logaddexp(output[..., BLANK], output[..., self._vowels].logsumexp(2))
        return torch.where(lines[:, None], merged, output)

    def _learn(self, batch: Sequence[Sample]) -> float:
        """Take one step on a batch, and return the loss per character."""
        self.network.train()
        # Batch statistics vary with the lines' width, so the end of a run uses the fixed ones that reading uses.
        self.network.norms.train(self.step < self._fixed_statistics_after)
        ink = self._padded_batch([sample.strip for sample in batch])
        with torch.autocast(self.device, self.precision, enabled=self.precision != torch.float32):
            outputs = self.network(ink)[: len(self.loss_weights)]
        unvowelled = [sample.unvowelled for sample in batch]
        if any(unvowelled):
            lines = torch.tensor(unvowelled, device=self.device)
            outputs = [self._vowels_as_blanks(output, lines) for output in outputs]
        labels = torch.tensor([label for sample in batch for label in sample.labels], device=self.device)
        lengths = [len(sample.labels) for sample in batch]
        frames = [len(outputs[0])] * len(batch)
        losses = []
        for output in outputs:
            total = torch.nn.functional.ctc_loss(
                output, labels, torch.tensor(frames), torch.tensor(lengths), reduction="sum", zero_infinity=True
            )
            losses.append(total / sum(lengths))
        weighted = [weight * loss for weight, loss in zip(self.loss_weights, losses, strict=False)]
        self.descend(torch.stack(weighted).sum())
        return losses[0].item()

    def _divide_real_lines(self) -> None:
        for source, _ in self._sources:
            if isinstance(source, RealLines) and len(source.lines) < _MOST_DIVIDED:
                for index, line in enumerate(source.lines):
                    source.divide(index, self.read(line.strip))

    def _rounds_until(self, end_step: int, jobs: int) -> Iterator[float]:
        with closing(drawn_rounds(self._sources, self.schedule, self.step, end_step, jobs)) as rounds:
            for batches in rounds:
                if self.done() >= 1:
                    return
                torch.manual_seed(self.schedule.seed + self.step)
                losses = [self._learn(batch) for batch in batches]
                yield float(np.mean(losses))

    def rounds(self, jobs: int = 0) -> Generator[float, None, None]:
        """Train to the end of the schedule, and yield the loss per character after every round.

        The samples are drawn by `jobs` other processes, or by a thread if `jobs` is 0.
        """
        if jobs:
            # Leave a core to each drawing process, because threads that wait for one would slow every step down.
            torch.set_num_threads(max(1, torch.get_num_threads() - jobs))
        yield from self._rounds_until(min(self._legible_after, self.schedule.steps), jobs)
        if self.step < self.schedule.steps:
            self._divide_real_lines()
            yield from self._rounds_until(self.schedule.steps, jobs)
