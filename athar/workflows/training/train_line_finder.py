"""This module trains the line finder. It needs the `train` extra, which installs torch."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from athar.domain import Region
from athar.errors import InputError
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.report import Report
from athar.workflows.training.cut_real_training_lines import marked_pages
from athar.workflows.training.train_recogniser import checkpoint_path, handwriting_generator, run_training
from recognizer.array_types import Pixels
from recognizer.codec import Codec
from recognizer.layout.line_band import Band
from recognizer.layout.model_file import LayoutModel
from recognizer.messages import Message
from recognizer.synthesis.filler_writing import InkSupply, strip_of
from recognizer.training.line_finder_network_and_loop import PageTrainer
from recognizer.training.page_samples import STORED_SIDE, MarkedPage, Pages, RealPages, SyntheticPages
from recognizer.training.recipe import LineSet, Recipe
from recognizer.training.region_loop import RegionTrainer

_SYNTHETIC_HANDS = 160
# Real hands are fewer than synthetic ones, and this makes them fill about half of the synthetic pages.
_REAL_HAND_WEIGHT = 7


def _region_by_boxes(band: Band, boxes: Sequence[Sequence[float]], page: Pixels) -> Region:
    """Return the body for a level line whose centre is in one of the boxes, and otherwise the margin."""
    x, y = 100 * band.centre / page.shape[::-1]
    is_inside = any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)
    is_level = abs(math.cos(band.angle)) > 0.93
    return Region.BODY if is_inside and is_level else Region.MARGIN


def _real_pages(line_set: LineSet, strips: dict[str, list[Pixels]], report: Report) -> RealPages:
    """Return the set's pages, and add the images of its long, upright lines to `strips` under their documents."""
    pages = []
    for pixels, page, document in marked_pages(line_set, report):
        boxes = line_set.bodies.get(page.page.name)
        if line_set.bodies and not boxes:
            continue
        scale = min(1, STORED_SIDE / max(pixels.shape))
        bands = []
        regions = []
        for record in page.lines:
            line = record.line
            if not line.polygon:
                continue
            band = Band.within(line.polygon, line.baseline)
            if line_set.tight:
                band = band.widened_to(line.polygon)
            is_upright = line_set.upright or (line_set.regions and line.region is Region.BODY)
            if is_upright and band.length > 5 * band.thickness:
                strips.setdefault(document, []).append(strip_of(pixels, line.polygon, band.angle))
            bands.append(band.transformed(np.eye(2, 3) * scale))
            regions.append(_region_by_boxes(band, boxes, pixels) if boxes else line.region)
        small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        pages.append(MarkedPage(small, bands, line_set.upright, line_set.complete, regions))
    if not any(page.bands for page in pages):
        where = ", ".join(map(str, line_set.paths))
        raise InputError(Message("There are no marked lines to learn from in {0}.", where))
    return RealPages(pages)


def _sources(recipe: Recipe, report: Report) -> tuple[list[tuple[Pages, float]], list[InkSupply]]:
    """Return the recipe's sources of pages with their weights, and the synthetic and real hands of synthetic pages."""
    supplies: list[InkSupply] = []
    sources: list[tuple[Pages, float]] = []
    strips: dict[str, list[Pixels]] = {}
    for line_set in recipe.lines:
        sources.append((_real_pages(line_set, strips, report), line_set.weight))
    if recipe.synthetic:
        codec = Codec("".join(dict.fromkeys(recipe.alphabet)), recipe.direction)
        generator = handwriting_generator(recipe, codec, report)
        rng = np.random.default_rng(recipe.schedule.seed)
        supplies = [generator.ink_supply(6, rng) for _ in range(_SYNTHETIC_HANDS)]
        supplies += [InkSupply(hand) for hand in strips.values()] * _REAL_HAND_WEIGHT
        sources.append((SyntheticPages(supplies, recipe.schedule.seed), recipe.synthetic))
    return sources, supplies


def train(
    recipe: Recipe,
    output: Path,
    report: Report,
    *,
    base: Path | None = None,
    device: str | None = None,
    minutes: float | None = None,
) -> LayoutModel:
    """Train a line finder and write it to `output`. A checkpoint beside it lets the same call go on after a stop."""
    files = OutputFiles(report)
    files.check(output)
    start = LayoutModel.load(base) if base else None
    if recipe.finds_regions and start is None:
        raise InputError(Message("Regions are learnt from what a line network sees; give one with --base."))
    sources, supplies = _sources(recipe, report)
    if start and recipe.finds_regions:
        region_trainer = RegionTrainer(sources, supplies, recipe.schedule, device, start)
        run_training(region_trainer, region_trainer.rounds(), output, report, minutes)
        card = {**start.card, **recipe.card, "region_steps": region_trainer.step}
        model = LayoutModel.of(recipe.name, start.line_weights, region_trainer.weights(), card)
    else:
        trainer = PageTrainer(sources, recipe.schedule, device, start)
        run_training(trainer, trainer.rounds(), output, report, minutes)
        card = {**recipe.card, "steps": trainer.step}
        model = LayoutModel.of(recipe.name, trainer.weights(), start.region_weights if start else {}, card)
    files.write(output, model.to_bytes())
    checkpoint_path(output).unlink(missing_ok=True)
    return model
