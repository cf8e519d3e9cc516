"""The line-finding network in torch, and its training."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recognizer.layout.model import LayoutModel
from recognizer.layout.network import AXIS, CORES, MULTIPLE, THICKNESS, WAY, wire
from recognizer.training.network import Weighted
from recognizer.training.page_samples import Pages, Piece, cut_piece
from recognizer.training.schedule import ROUND, Schedule
from recognizer.training.training_run import TrainingRun


class PageNetwork(Weighted):
    """Each layer is made when `wire` first asks for it."""

    def __init__(self) -> None:
        super().__init__()
        self.convolutions, self.norms, self.outputs = nn.ModuleDict(), nn.ModuleDict(), nn.ModuleList()
        self(torch.zeros(2, 1, MULTIPLE, MULTIPLE))

    def convolve(self, name: str, x: Tensor, channels: tuple[int, int], kernel: int, stride: int) -> Tensor:
        if name not in self.convolutions:
            self.convolutions[name] = nn.Conv2d(*channels, kernel, stride, kernel // 2, bias=False)
            self.norms[name] = nn.BatchNorm2d(channels[1], momentum=0.02)
        return torch.as_tensor(self.norms[name](self.convolutions[name](x)))

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return x + y

    def rectify(self, x: Tensor) -> Tensor:
        return torch.relu_(x)

    def enlarge(self, x: Tensor) -> Tensor:
        return functional.interpolate(x, scale_factor=2, mode="bilinear")

    def output(self, x: Tensor, channels: tuple[int, int]) -> Tensor:
        if not self.outputs:
            self.outputs.append(nn.Conv2d(*channels, 1))
        return torch.as_tensor(self.outputs[0](x))

    def forward(self, pages: Tensor) -> Tensor:
        return wire(self, pages.contiguous(memory_format=torch.channels_last))


class PageTrainer(TrainingRun):
    def __init__(
        self,
        sources: Sequence[tuple[Pages, float]],
        schedule: Schedule,
        device: str | None = None,
        base: LayoutModel | None = None,
    ) -> None:
        torch.manual_seed(schedule.seed)
        self.network, self._sources = PageNetwork(), sources
        if base:
            self.network.adopt(base.weights)
        super().__init__(self.network, schedule, device)
        self._settled_after = 0 if base else schedule.steps // 3

    def _learn(self, pieces: Sequence[Piece]) -> float:
        image, cores, weights, cells = (
            torch.from_numpy(np.stack([getattr(piece, part) for piece in pieces])).to(self.device)
            for part in ("image", "cores", "weights", "cells")
        )
        # A few pieces say little of a whole page's statistics, so most of a run uses those that reading will.
        self.network.norms.train(self.step < self._settled_after)
        output = self.network(image[:, None])
        odds = functional.pixel_shuffle(output[:, CORES], 2)[:, 0]
        # Worm holes and stamps cover little of a page, and would otherwise cost too little to be learnt.
        mistaken = odds.detach().sigmoid() * (weights <= 1)
        loss = functional.binary_cross_entropy_with_logits(odds, cores, weights * (1 + 4 * mistaken))
        found = odds.sigmoid() * weights.clamp(max=1)
        loss = loss + 0.5 * (1 - (2 * (found * cores).sum() + 100) / (found.sum() + cores.sum() + 100))
        for part, counts, weight in zip((THICKNESS, AXIS, WAY), cells[:, 5:].unbind(1), (0.6, 0.4, 0.25), strict=True):
            wanted = cells[:, part.start - CORES.stop : part.stop - CORES.stop]
            errors = functional.smooth_l1_loss(output[:, part], wanted, reduction="none", beta=0.2).sum(1)
            loss = loss + weight * (errors * counts).sum() / (cells[:, 5].sum() + 500)
        self.descend(loss)
        return loss.item()

    def rounds(self) -> Iterator[float]:
        """Train to the end of the schedule, giving the loss after every round."""
        shares = np.array([weight for _, weight in self._sources])
        while self.done() < 1:
            rng = np.random.default_rng([self.schedule.seed, self.step])
            size = (min(ROUND, self.schedule.steps - self.step), self.schedule.batch)
            losses = [
                self._learn([cut_piece(self._sources[index][0].page(rng), rng) for index in batch])
                for batch in rng.choice(len(shares), size, p=shares / shares.sum())
            ]
            yield float(np.mean(losses))
