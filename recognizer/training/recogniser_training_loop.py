"""This module holds the recogniser's training loop."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor

from recognizer import onnx_graph
from recognizer.array_types import Floats, Pixels
from recognizer.codec import Codec
from recognizer.integer_onnx_graph import with_peaks
from recognizer.kraken_models.model_settings import KrakenArchitecture
from recognizer.model import Architecture, Model
from recognizer.training.batch_supply import Batch, drawn_rounds, drawn_samples, stacked
from recognizer.training.ctc_loss import ctc_losses
from recognizer.training.line_samples import RealLines, SampleSource
from recognizer.training.network import Network
from recognizer.training.restyling import WIDTH_STEP, restyled
from recognizer.training.schedule import Schedule
from recognizer.training.training_run import TrainingRun
from recognizer.training.vgsl_network import VgslNetwork

# A network that starts from nothing can tell where the words of a line are after this many steps.
_LEGIBLE_AFTER = 1000
# A set of this many lines is not memorised, so cutting it into words is not worth the time.
_MOST_DIVIDED = 5000
# The peaks of the convolutions are measured on this many samples, and on no more of each than this many columns.
_PEAK_SAMPLES = 24
_PEAK_COLUMNS = 384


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
        self._codec = codec
        self._height = architecture.height
        self.network = (
            VgslNetwork(architecture.spec, codec, schedule.dropout)
            if isinstance(architecture, KrakenArchitecture)
            else Network(architecture, codec.size, schedule.dropout)
        )
        if base:
            self.network.adopt(base.weights)
        super().__init__(self.network, schedule, device)
        self._legible_after = 0 if base else _LEGIBLE_AFTER
        self._fixed_statistics_after = 0 if base else max(_LEGIBLE_AFTER, 0.7 * schedule.steps)

    def _on_device(self, values: Floats) -> Tensor:
        """Return an array on the run's device. A GPU goes on with the last step while it is copied."""
        tensor = torch.from_numpy(values)
        return tensor.pin_memory().to(self.device, non_blocking=True) if self.device == "cuda" else tensor

    def _outputs(self, ink: Tensor) -> list[Tensor]:
        with torch.autocast(self.device, self.precision, enabled=self.precision != torch.float32):
            return list(self.network(ink))

    def read(self, strips: Sequence[Pixels]) -> list[Floats]:
        """Return the log-probabilities, by frame and label, that the network now gives for each line."""
        widths = [max(1, round(strip.shape[1] * self._height / len(strip))) for strip in strips]
        scaled = [
            cv2.resize(strip, (width, self._height), interpolation=cv2.INTER_AREA)
            for strip, width in zip(strips, widths, strict=True)
        ]
        ink = self._on_device(stacked(scaled, WIDTH_STEP))[:, None] / 255
        self.network.eval()
        with torch.no_grad():
            output = self._outputs(ink)[0].cpu().numpy()
        frames_per_column = len(output) / ink.shape[3]
        return [output[: math.ceil(width * frames_per_column), line] for line, width in enumerate(widths)]

    def weights(self) -> dict[str, Floats]:
        """Return the weights of the result. Athar's own network also gets the peaks that integer reading needs."""
        weights = super().weights()
        if not isinstance(self.network, Network):
            return weights
        samples = drawn_samples(self._sources, _PEAK_SAMPLES, np.random.default_rng(self.schedule.seed))
        images = [sample.strip[:, :_PEAK_COLUMNS] / np.float32(255) for sample in samples]
        return with_peaks(weights, partial(onnx_graph.build, architecture=self.network.architecture), images)

    def _learn(self, batch: Batch) -> Tensor:
        """Take one step on a batch, and return the loss per character."""
        ink = self._on_device(batch.ink)[:, None] / 255
        if self.schedule.restyling:
            ink = restyled(ink, self.schedule.restyling)
        outputs = self._outputs(ink)[: len(self.loss_weights)]
        losses = ctc_losses(outputs, batch, self._codec, self._on_device)
        weighted = [weight * loss for weight, loss in zip(self.loss_weights, losses, strict=False)]
        self.descend(torch.stack(weighted).sum())
        return losses[0].detach()

    def _divide(self, source: RealLines) -> None:
        """Cut a source's lines into words. Lines of similar width are read together."""
        by_width = sorted(range(len(source.lines)), key=lambda index: source.lines[index].strip.shape[1])
        for start in range(0, len(by_width), self.schedule.batch):
            indexes = by_width[start : start + self.schedule.batch]
            tables = self.read([source.lines[index].strip for index in indexes])
            for index, table in zip(indexes, tables, strict=True):
                source.divide(index, table)

    def _rounds_until(self, end_step: int, jobs: int) -> Iterator[float]:
        with closing(drawn_rounds(self._sources, self.schedule, self.step, end_step, jobs)) as rounds:
            for batches in rounds:
                if self.done() >= 1:
                    return
                torch.manual_seed(self.schedule.seed + self.step)
                self.network.train()
                # Batch statistics vary with the lines' width, so the end of a run uses the fixed ones, as reading does.
                self.network.norms.train(self.step < self._fixed_statistics_after)
                losses = [self._learn(batch) for batch in batches]
                yield torch.stack(losses).mean().item()

    def rounds(self, jobs: int = 0) -> Generator[float, None, None]:
        """Train to the end of the schedule, and yield the loss per character after every round.

        The samples are drawn by `jobs` other processes, or by a thread if `jobs` is 0.
        """
        if jobs:
            # Leave a core to each drawing process, because threads that wait for one would slow every step down.
            torch.set_num_threads(max(1, torch.get_num_threads() - jobs))
        yield from self._rounds_until(min(self._legible_after, self.schedule.steps), jobs)
        if self.step < self.schedule.steps:
            for source, _ in self._sources:
                if isinstance(source, RealLines) and len(source.lines) < _MOST_DIVIDED:
                    self._divide(source)
            yield from self._rounds_until(self.schedule.steps, jobs)
