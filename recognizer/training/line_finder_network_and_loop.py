"""This module defines the line finder's network in torch, and its training loop."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recognizer.array_types import Floats
from recognizer.integer_onnx_graph import with_peaks
from recognizer.layout.model_file import LayoutModel
from recognizer.layout.network import AXIS, CORES, LINE_NETWORK, MULTIPLE, THICKNESS, WAY, Design, wire
from recognizer.layout.onnx_graph import build_graph
from recognizer.training.network import TrainableNetwork, convolve_and_normalise
from recognizer.training.page_samples import Pages, Piece, cut_piece
from recognizer.training.schedule import ROUND, Schedule
from recognizer.training.training_run import TrainingRun


class PageNetwork(TrainableNetwork):
    """This network implements `recognizer.layout.network.Layers`. It makes each layer when that is first used."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self._design = design
        self.convolutions = nn.ModuleDict()
        self.norms = nn.ModuleDict()
        self.outputs = nn.ModuleList()
        # One pass over a blank input makes all the layers.
        self(torch.zeros(2, design.inputs, MULTIPLE, MULTIPLE))

    def convolve(
        self, name: str, x: Tensor, channels: tuple[int, int], kernel: int, stride: int, is_rectified: bool
    ) -> Tensor:
        if name not in self.convolutions:
            self.convolutions[name] = nn.Conv2d(*channels, kernel, stride, kernel // 2, bias=False)
            self.norms[name] = nn.BatchNorm2d(channels[1], momentum=0.02)
        y = convolve_and_normalise(self.convolutions[name], self.norms[name], x)
        return torch.relu_(y) if is_rectified else y

    def add_and_rectify(self, name: str, x: Tensor, y: Tensor) -> Tensor:
        return torch.relu_(x + y)

    def enlarge(self, x: Tensor) -> Tensor:
        return functional.interpolate(x, scale_factor=2, mode="bilinear")

    def output(self, x: Tensor, channels: tuple[int, int]) -> Tensor:
        if not self.outputs:
            self.outputs.append(nn.Conv2d(*channels, 1))
        return torch.as_tensor(self.outputs[0](x))

    def forward(self, pages: Tensor) -> Tensor:
        return wire(self._design, self, pages.contiguous(memory_format=torch.channels_last))


class PageTrainer(TrainingRun):
    """A page trainer teaches the line finder, from nothing or from the weights of `base`."""

    def __init__(
        self,
        sources: Sequence[tuple[Pages, float]],
        schedule: Schedule,
        device: str | None = None,
        base: LayoutModel | None = None,
    ) -> None:
        torch.manual_seed(schedule.seed)
        self.network = PageNetwork(LINE_NETWORK)
        self._sources = sources
        if base:
            self.network.adopt(base.line_weights)
        super().__init__(self.network, schedule, device)
        self._fixed_statistics_after = 0 if base else schedule.steps // 5

    def _learn(self, pieces: Sequence[Piece]) -> float:
        """Take one step on a batch, and return its loss."""
        image = self.stack([piece.image for piece in pieces])
        cores = self.stack([piece.cores for piece in pieces])
        weights = self.stack([piece.weights for piece in pieces])
        cells = self.stack([piece.cells for piece in pieces])
        # A few pieces say little of a whole page's statistics, so most of a run uses the fixed ones that reading uses.
        self.network.norms.train(self.step < self._fixed_statistics_after)
        output = self.network(image[:, None])
        odds = functional.pixel_shuffle(output[:, CORES], 2)[:, 0]
        # False finds get more weight, because worm holes and stamps cover too little of a page to be learnt otherwise.
        mistaken = odds.detach().sigmoid() * (weights <= 1)
        loss = functional.binary_cross_entropy_with_logits(odds, cores, weights * (1 + 4 * mistaken))
        found = odds.sigmoid() * weights.clamp(max=1)
        dice = (2 * (found * cores).sum() + 100) / (found.sum() + cores.sum() + 100)
        loss = loss + 0.5 * (1 - dice)
        cell_weights = cells[:, 5:].unbind(1)
        line_cells = cells[:, 5].sum()
        for part, counts, weight in zip((THICKNESS, AXIS, WAY), cell_weights, (0.6, 0.4, 0.25), strict=True):
            wanted = cells[:, part.start - CORES.stop : part.stop - CORES.stop]
            errors = functional.smooth_l1_loss(output[:, part], wanted, reduction="none", beta=0.2).sum(1)
            loss = loss + weight * (errors * counts).sum() / (line_cells + 500)
        self.descend(loss)
        return loss.item()

    def _batches(self, count: int, rng: np.random.Generator) -> Iterator[list[Piece]]:
        sources = [source for source, _ in self._sources]
        shares = np.array([weight for _, weight in self._sources])
        for chosen in rng.choice(len(shares), (count, self.schedule.batch), p=shares / shares.sum()):
            yield [cut_piece(sources[index].page(rng), rng) for index in chosen]

    def weights(self) -> dict[str, Floats]:
        """Return the weights of the result, with the peaks that finding lines in integers needs."""
        batches = self._batches(ROUND, np.random.default_rng(self.schedule.seed))
        images = (piece.image for pieces in batches for piece in pieces)
        return with_peaks(super().weights(), partial(build_graph, design=LINE_NETWORK), images)

    def rounds(self) -> Iterator[float]:
        """Train to the end of the schedule, and yield the loss after every round."""
        while self.done() < 1:
            rng = np.random.default_rng([self.schedule.seed, self.step])
            batches = self._batches(min(ROUND, self.schedule.steps - self.step), rng)
            losses = [self._learn(pieces) for pieces in batches]
            yield float(np.mean(losses))
