"""The recogniser's training loop."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import torch
from torch import Tensor

from recognizer.arrays import Floats, Pixels
from recognizer.codec import BLANK, Codec
from recognizer.foreign.architecture import Foreign
from recognizer.model import Architecture, Model
from recognizer.text import VOWELS
from recognizer.training.descent import ROUND, Descent, Schedule
from recognizer.training.material import RealLines, Sample, Source, batches
from recognizer.training.network import Network
from recognizer.training.vgsl_network import VgslNetwork

_SHORTCUT_WEIGHT = 0.2
_DIVIDE_EVERY = 2000
_LEGIBLE_AFTER = 1000
# Few distinct widths let the convolution library reuse its plans.
_WIDTH_STEP = 32


class Trainer(Descent):
    def __init__(
        self,
        architecture: Architecture | Foreign,
        codec: Codec,
        sources: Sequence[tuple[Source, float]],
        schedule: Schedule,
        device: str | None = None,
        base: Model | None = None,
    ) -> None:
        torch.manual_seed(schedule.seed)
        self._sources, self._height = sources, architecture.height
        self.network = (
            VgslNetwork(architecture.spec, codec, schedule.dropout)
            if isinstance(architecture, Foreign)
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
        outputs = self.network(self._tensor([sample.strip for sample in batch]))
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

    def _draw(self, step: int) -> list[list[Sample]]:
        rng = np.random.default_rng([self.schedule.seed, step])
        return batches(self._sources, min(ROUND, self.schedule.steps - step), self.schedule.batch, rng)

    def _divide_real_lines(self) -> None:
        for source, _ in self._sources:
            # A large set does not wear out, and reading all of it would take longer than it is worth.
            if isinstance(source, RealLines) and len(source.lines) < 3000:
                for index, line in enumerate(source.lines):
                    source.divide(index, self.read(line.strip))

    def rounds(self) -> Iterator[float]:
        """Train to the end of the schedule, giving the loss for each character after every round."""
        divide_at = self._legible_after
        with ThreadPoolExecutor(1) as drawing:
            coming = drawing.submit(self._draw, self.step) if self.step < self.schedule.steps else None
            while coming and self.done() < 1:
                current = coming.result()
                if self.step >= divide_at:
                    self._divide_real_lines()
                    divide_at = self.step + _DIVIDE_EVERY
                after = self.step + len(current)
                coming = drawing.submit(self._draw, after) if after < self.schedule.steps else None
                torch.manual_seed(self.schedule.seed + self.step)
                yield float(np.mean([self._learn(batch) for batch in current]))
