"""The training loop. Each round's data depends only on the seed and the step, so a run can be resumed."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from recognizer.arrays import Floats, Pixels
from recognizer.codec import Codec
from recognizer.errors import TrainingError
from recognizer.model import Architecture, Model
from recognizer.training.material import RealLines, Sample, Source, batches
from recognizer.training.network import Network
from recognizer.training.optimiser import Optimiser

ROUND = 10
"""Steps whose samples are drawn and sorted together."""

_SHORTCUT_WEIGHT = 0.2
_DIVIDE_EVERY = 2000
_LEGIBLE_AFTER = 1000
# Few distinct widths let the convolution library reuse its plans.
_WIDTH_STEP = 32


@dataclass(frozen=True)
class Schedule:
    steps: int = 4000
    batch: int = 16
    rate: float = 0.003
    warm_up: int = 100
    cool_down: float = 0.6
    """The last share of the steps, over which the rate falls to nothing."""
    weight_decay: float = 0.05
    dropout: float = 0.1
    seed: int = 1

    def rate_at(self, step: int) -> float:
        return self.rate * min(1, (step + 1) / self.warm_up, (1 - step / self.steps) / self.cool_down)


class Trainer:
    def __init__(
        self,
        architecture: Architecture,
        codec: Codec,
        sources: Sequence[tuple[Source, float]],
        schedule: Schedule,
        device: str | None = None,
        base: Model | None = None,
    ) -> None:
        device = device or ("cuda" if torch.cuda.is_available() else "cpu")
        if device == "cuda" and not torch.cuda.is_available():
            raise TrainingError("This computer has no GPU that torch can use; train on the CPU instead.")
        torch.manual_seed(schedule.seed)
        torch.set_flush_denormal(True)
        self._device, self._sources, self._schedule = device, sources, schedule
        self.network = Network(architecture, codec.size, schedule.dropout)
        if base:
            self.network.adopt(base.weights)
        self.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimiser = Optimiser(self.network, schedule.weight_decay)
        self._legible_after = 0 if base else _LEGIBLE_AFTER
        self._settled_after = 0 if base else max(_LEGIBLE_AFTER, 0.7 * schedule.steps)
        self.step = 0

    def _state(self) -> dict[str, Tensor]:
        return self.network.state_dict() | self._optimiser.state

    def checkpoint(self) -> bytes:
        state = self._state() | {"step": torch.tensor(self.step)}
        return safetensors.torch.save({name: values.cpu().contiguous() for name, values in state.items()})

    def resume(self, checkpoint: bytes) -> None:
        try:
            saved = safetensors.torch.load(checkpoint)
            for name, values in self._state().items():
                values.copy_(saved[name].view_as(values))
            self.step = int(saved["step"])
        except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
            message = "The checkpoint is damaged or belongs to another network; delete it to start again."
            raise TrainingError(message) from error

    def _tensor(self, strips: Sequence[Pixels]) -> Tensor:
        width = -(-max(strip.shape[1] for strip in strips) // _WIDTH_STEP) * _WIDTH_STEP
        padded = np.stack([np.pad(strip, ((0, 0), (0, width - strip.shape[1]))) for strip in strips])
        return torch.from_numpy(padded).to(self._device)[:, None] / 255

    def read(self, strip: Pixels) -> Floats:
        """Log-probabilities by frame and label, from the network as it now is."""
        architecture = self.network.architecture
        size = (max(1, round(strip.shape[1] * architecture.height / len(strip))), architecture.height)
        self.network.eval()
        with torch.no_grad():
            output = self.network(self._tensor([cv2.resize(strip, size, interpolation=cv2.INTER_AREA)]))[0]
        return np.asarray(output[: math.ceil(size[0] / architecture.stride), 0].cpu())

    def _learn(self, batch: Sequence[Sample]) -> float:
        self.network.train()
        # Batches of like width differ in their statistics, so the end of a run uses those that reading will.
        self.network.norms.train(self.step < self._settled_after)
        outputs = self.network(self._tensor([sample.strip for sample in batch]))
        labels = torch.tensor([label for sample in batch for label in sample.labels], device=self._device)
        lengths = [len(sample.labels) for sample in batch]
        frames = [len(outputs[0])] * len(batch)
        final, early = (
            torch.nn.functional.ctc_loss(
                output, labels, torch.tensor(frames), torch.tensor(lengths), reduction="sum", zero_infinity=True
            )
            / sum(lengths)
            for output in outputs
        )
        torch.autograd.backward(final + _SHORTCUT_WEIGHT * early)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        self._optimiser.step(self._schedule.rate_at(self.step), self.step + 1)
        self.step += 1
        return final.item()

    def _draw(self, step: int) -> list[list[Sample]]:
        rng = np.random.default_rng([self._schedule.seed, step])
        return batches(self._sources, min(ROUND, self._schedule.steps - step), self._schedule.batch, rng)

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
            coming = drawing.submit(self._draw, self.step) if self.step < self._schedule.steps else None
            while coming:
                current = coming.result()
                if self.step >= divide_at:
                    self._divide_real_lines()
                    divide_at = self.step + _DIVIDE_EVERY
                after = self.step + len(current)
                coming = drawing.submit(self._draw, after) if after < self._schedule.steps else None
                torch.manual_seed(self._schedule.seed + self.step)
                yield float(np.mean([self._learn(batch) for batch in current]))
