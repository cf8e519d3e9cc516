"""This module trains the region network, on what a finished line network sees of whole pages."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.random import Generator

from recognizer.layout.finder import LineFinder
from recognizer.layout.model_file import LayoutModel
from recognizer.regions.region_maps import REGION_NETWORK
from recognizer.synthesis.filler_writing import InkSupply
from recognizer.training.line_finder_network_and_loop import PageNetwork
from recognizer.training.page_samples import Pages
from recognizer.training.region_samples import MappedPage, RegionSample, map_page, region_sample
from recognizer.training.schedule import ROUND, Schedule
from recognizer.training.training_run import TrainingRun

# Mapping a page takes far longer than learning from it, so each mapped page gives about this many samples.
_SAMPLES_OF_A_PAGE = 24


class RegionTrainer(TrainingRun):
    """A region trainer teaches a new region network to go with the line network of `base`."""

    def __init__(
        self,
        sources: Sequence[tuple[Pages, float]],
        supplies: Sequence[InkSupply],
        schedule: Schedule,
        device: str | None,
        base: LayoutModel,
    ) -> None:
        torch.manual_seed(schedule.seed)
        self.network = PageNetwork(REGION_NETWORK)
        super().__init__(self.network, schedule, device)
        self._sources = sources
        self._supplies = supplies
        self._finder = LineFinder(base)
        self._mapped: dict[int, MappedPage] = {}

    def _page(self, rng: Generator) -> MappedPage:
        page_count = 1 + self.schedule.steps * self.schedule.batch // _SAMPLES_OF_A_PAGE
        number = int(rng.integers(page_count))
        if number not in self._mapped:
            page_rng = np.random.default_rng([self.schedule.seed, number, 1])
            shares = np.array([weight for _, weight in self._sources])
            source, _ = self._sources[page_rng.choice(len(shares), p=shares / shares.sum())]
            self._mapped[number] = map_page(source.page(page_rng), self._finder, self._supplies, page_rng)
        return self._mapped[number]

    def _learn(self, samples: Sequence[RegionSample]) -> float:
        """Take one step on a batch, and return its loss."""
        maps = self.stack([sample.maps for sample in samples])
        right_regions = self.stack([sample.right_regions for sample in samples])
        weights = self.stack([sample.weights for sample in samples])
        chances = self.network(maps).softmax(1)
        right_chances = (chances * right_regions).sum(1)
        loss = -((right_chances + 1e-4).log() * weights).sum() / (weights.sum() + 1)
        self.descend(loss)
        return float(loss.item())

    def rounds(self) -> Iterator[float]:
        """Train to the end of the schedule, and yield the loss after every round."""
        while self.done() < 1:
            rng = np.random.default_rng([self.schedule.seed, self.step])
            losses = []
            for _ in range(min(ROUND, self.schedule.steps - self.step)):
                samples = [region_sample(self._page(rng), rng) for _ in range(self.schedule.batch)]
                losses.append(self._learn(samples))
            yield float(np.mean(losses))
