"""Train the line finder. Needs the `train` extra, which brings torch."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from athar.errors import InputError
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.report import Report
from athar.workflows.training.train_recogniser import Recipe, checkpoint_path, run_training, scriptorium
from athar.workflows.training.training_lines import marked_pages
from recognizer.codec import Codec
from recognizer.layout.line_band import Band
from recognizer.layout.model import LayoutModel
from recognizer.messages import Message
from recognizer.synthesis.ink_strips import InkSupply, strip_of
from recognizer.training.page_samples import STORED_SIDE, MarkedPage, Pages, RealPages, SyntheticPages
from recognizer.training.page_trainer import PageTrainer

_SYNTHETIC_HANDS = 160
# Real hands are fewer than synthetic ones, and this makes them fill about half of the synthetic pages.
_REAL_HAND_WEIGHT = 7


def _sources(recipe: Recipe, report: Report) -> list[tuple[Pages, float]]:
    sources: list[tuple[Pages, float]] = []
    strips = defaultdict(list)
    for line_set in recipe.lines:
        pages = []
        for pixels, record, document in marked_pages(line_set, report):
            lines = [
                (r.line.polygon, Band.within(r.line.polygon, r.line.baseline)) for r in record.lines if r.line.polygon
            ]
            for polygon, band in lines:
                if line_set.upright and band.length > 5 * band.thickness:
                    strips[document].append(strip_of(pixels, polygon, band.angle))
            scale = min(1, STORED_SIDE / max(pixels.shape))
            small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            bands = [band.transformed(np.eye(2, 3) * scale) for _, band in lines]
            pages.append(MarkedPage(small, bands, line_set.upright, line_set.complete))
        if not any(page.bands for page in pages):
            raise InputError(
                Message("There are no marked lines to learn from in {0}.", ", ".join(map(str, line_set.paths)))
            )
        sources.append((RealPages(pages), line_set.weight))
    if recipe.synthetic:
        scribes = scriptorium(recipe, Codec("".join(dict.fromkeys(recipe.alphabet)), recipe.direction), report)
        rng = np.random.default_rng(recipe.schedule.seed)
        stocks = [scribes.stock(6, rng) for _ in range(_SYNTHETIC_HANDS)]
        stocks += [InkSupply(hand) for hand in strips.values()] * _REAL_HAND_WEIGHT
        sources.append((SyntheticPages(stocks, recipe.schedule.seed), recipe.synthetic))
    return sources


def train(
    recipe: Recipe,
    output: Path,
    report: Report,
    *,
    base: Path | None = None,
    device: str | None = None,
    minutes: float | None = None,
) -> LayoutModel:
    """Train and write a model. A checkpoint beside `output` lets the same call go on after a stop."""
    files = OutputFiles(report)
    files.check(output)
    start = LayoutModel.load(base) if base else None
    trainer = PageTrainer(_sources(recipe, report), recipe.schedule, device, start)
    run_training(trainer, trainer.rounds(), output, report, minutes)
    model = LayoutModel(recipe.name, trainer.weights(), {**recipe.card, "steps": trainer.step})
    files.write(output, model.to_bytes())
    checkpoint_path(output).unlink(missing_ok=True)
    return model
