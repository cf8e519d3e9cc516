"""The recogniser's training loop."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

import cv2
import numpy as np
import torch
from torch import Tensor

from recognizer.array_types import Floats, Pixels
from recognizer.codec import BLANK, Codec
from recognizer.kraken_models.architecture import KrakenArchitecture
from recognizer.model import Architecture, Model
from recognizer.text import VOWELS
from recognizer.training.batch_supply import drawn_rounds
from recognizer.training.line_samples import RealLines, Sample, SampleSource
from recognizer.training.network import Network
from recognizer.training.schedule import Schedule
from recognizer.training.training_run import TrainingRun
from recognizer.training.vgsl_network import VgslNetwork

_SHORTCUT_WEIGHT = 0.2
# A network that starts from nothing can tell where the words of a line are after this many steps.
_LEGIBLE_AFTER = 1000
# A larger set of lines does not wear out, and reading all of it would take longer than it is worth.
_MOST_DIVIDED = 5000
# Few distinct widths let the convolution library reuse its plans.
_WIDTH_STEP = 32


class Trainer(TrainingRun):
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
        self._sources, self._height = sources, architecture.height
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
        self._settled_after = 0 if base else max(_LEGIBLE_AFTER, 0.7 * schedule.steps)

    def _tensor(self, strips: Sequence[Pixels]) -> Tensor:
        width = -(-max(strip.shape[1] for strip in strips) // _WIDTH_STEP) * _WIDTH_STEP
        padded = np.stack([np.pad(strip, ((0, 0), (0, width - strip.shape[1]))) for strip in strips])
        return torch.from_numpy(padded).to(self.device)[:, None] / 255

    def read(self, strip: Pixels) -> Floats:
        """Log-probabilities by frame and label, from the network as it now is."""
        size = (max(1, round(strip.shape[1] * self._height / len(strip))), self._height)
        ink = self._tensor([cv2.resize(strip, size, interpolation=cv2.INTER_AREA)])
        self.network.eval()
        with torch.no_grad():
            output = self.network(ink)[0]
        return np.asarray(output[: math.ceil(size[0] * len(output) / ink.shape[3]), 0].cpu())

    def _forgiving(self, output: Tensor, lines: Tensor) -> Tensor:
        """In these lines a vowel counts as a blank. The result still sums to one, which torch's CTC relies on."""
        merged = output.masked_fill(self._vowels, -1e4)
        merged[..., BLANK] = torch.logaddexp(output[..., BLANK], output[..., self._vowels].logsumexp(2))
        return torch.where(lines[:, None], merged, output)

    def _learn(self, batch: Sequence[Sample]) -> float:
        self.network.train()
        # Batches of like width differ in their statistics, so the end of a run uses those that reading will.
        self.network.norms.train(self.step < self._settled_after)
        ink = self._tensor([sample.strip for sample in batch])
        with torch.autocast(self.device, self.precision, enabled=self.precision != torch.float32):
            outputs = self.network(ink)
        if any(unvowelled := [sample.unvowelled for sample in batch]):
            outputs = [self._forgiving(output, torch.tensor(unvowelled, device=self.device)) for output in outputs]
        labels = torch.tensor([label for sample in batch for label in sample.labels], device=self.device)
        lengths = [len(sample.labels) for sample in batch]
        frames = [len(outputs[0])] * len(batch)
        final, *early = (
            torch.nn.functional.ctc_loss(
                output, labels, torch.tensor(frames), torch.tensor(lengths), reduction="sum", zero_infinity=True
            )
            / sum(lengths)
            for output in outputs
        )
        self.descend(final + _SHORTCUT_WEIGHT * sum(early))
        return final.item()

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
        """Train to the end of the schedule, and yield the loss for each character after every round.

        The samples are drawn by `jobs` other processes, or by a thread if `jobs` is 0.
        """
        if jobs:
            # Threads that wait for a core which a drawing process holds would slow every step down.
            torch.set_num_threads(max(1, torch.get_num_threads() - jobs))
        yield from self._rounds_until(min(self._legible_after, self.schedule.steps), jobs)
        if self.step < self.schedule.steps:
            self._divide_real_lines()
            yield from self._rounds_until(self.schedule.steps, jobs)
