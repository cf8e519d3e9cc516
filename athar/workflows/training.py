"""Train a recognition model. Needs the `train` extra, which brings torch."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from athar.domain import PageRecord
from athar.formats.files import write_atomically
from athar.workflows.inputs import page_inputs
from athar.workflows.page_reader import PageReader
from athar.workflows.report import Report
from athar.workflows.self_labelling import self_labelled
from athar.workflows.works import read_works
from recognizer.arrays import Pixels
from recognizer.calibration import UNCALIBRATED
from recognizer.codec import Codec
from recognizer.errors import TrainingError
from recognizer.foreign.architecture import Foreign
from recognizer.model import STANDARD, Architecture, Model
from recognizer.synthesis.fonts import Font
from recognizer.synthesis.lines import Scriptorium
from recognizer.synthesis.printed_lines import PrintShop
from recognizer.synthesis.spelling import by_shape
from recognizer.text import tidy, unvowelled
from recognizer.training.adaptation import extended
from recognizer.training.descent import Descent, Schedule
from recognizer.training.material import OVERSAMPLING, RealLines, Sample, Source, SyntheticLines
from recognizer.training.recipe import LineSet, Recipe
from recognizer.training.trainer import Trainer

__all__ = ["LineSet", "Recipe", "Schedule", "train"]

_CHECKPOINT_SECONDS = 60


def marked_pages(lines: LineSet, report: Report) -> Iterator[tuple[Pixels, PageRecord, str]]:
    """Each page's image, its lines and its document, which is the folder that it lies in."""
    with page_inputs(lines.paths, report) as pages:
        for number, item in enumerate(pages):
            report.progress(number, len(pages), "Cutting lines")
            folder = item.document
            if re.search(lines.documents, folder.name) and item.name not in lines.without:
                with report.surviving():
                    loaded = item.load(report)
                    if loaded.pixels is None:
                        raise item.missing_image()
                    yield loaded.pixels, loaded.record, str(folder)


def _transcribed(
    lines: LineSet, recipe: Recipe, base: Model | None, architecture: Architecture | Foreign, report: Report
) -> Iterator[tuple[Pixels, str, str]]:
    """Each line's strip, its text and its document."""
    unwritten = dict.fromkeys(map(ord, recipe.unwritten))
    direction = base.codec.direction if base else recipe.direction
    if lines.self_labelled and base is None:
        raise TrainingError("Self-labelled lines need a base model to read them.")
    reader = PageReader(base, alternatives=False) if base and lines.self_labelled else None
    for pixels, page, document in marked_pages(lines, report):
        given = ((r, r.text) for r in page.lines if r.transcripts and not r.transcripts[-1].by_machine)
        for record, text in self_labelled(reader, pixels) if reader else given:
            for written, meant in lines.respelt.items():
                text = text.replace(written, meant)
            line, text = record.line, tidy(text.translate(unwritten))
            text = unvowelled(text) if lines.unvowelled else text
            if text and line.polygon and not (lines.skip and re.search(lines.skip, text)):
                strip = architecture.cut(pixels, line.polygon, line.baseline, record.angles[0], direction, OVERSAMPLING)
                # Loose pages are each in a hand of their own.
                yield strip.pixels, by_shape(text) if recipe.by_shape else text, page.page.name if reader else document


def _fonts_and_texts(recipe: Recipe, report: Report) -> tuple[list[tuple[Font, float]], list[tuple[str, float]]]:
    fonts = [(Font(path), weight) for path, weight in recipe.fonts.items()]
    texts = [
        (" ".join(work.text for _, work in read_works([path], report)), weight) for path, weight in recipe.texts.items()
    ]
    if not (fonts and texts and all(text for text, _ in texts)):
        raise TrainingError("Synthetic lines need at least one font, and texts that are not empty.")
    return fonts, texts


def scriptorium(recipe: Recipe, codec: Codec, report: Report) -> Scriptorium:
    return Scriptorium(*_fonts_and_texts(recipe, report), codec, recipe.penned)


@contextmanager
def checkpointed(descent: Descent, output: Path, report: Report) -> Iterator[Callable[[float], None]]:
    """Go on from the checkpoint beside `output`, if there is one. Call the result with each round's loss."""
    checkpoint = output.with_name(output.name + ".checkpoint")
    if checkpoint.exists():
        descent.resume(checkpoint.read_bytes())
    saved = float("-inf")

    def round_done(loss: float) -> None:
        nonlocal saved
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            write_atomically(checkpoint, descent.checkpoint())
            saved = time.monotonic()
        report.progress(descent.step, descent.schedule.steps, f"Training (loss {loss:.3f})")

    yield round_done
    checkpoint.unlink(missing_ok=True)


def _sources(
    recipe: Recipe, base: Model | None, architecture: Architecture | Foreign, report: Report
) -> tuple[Codec, list[tuple[Source, float]]]:
    sets = [list(_transcribed(s, recipe, base, architecture, report)) for s in recipe.lines]
    seen = "".join(sorted({char for lines in sets for _, text, _ in lines for char in text}))
    codec = base.codec if base else Codec("".join(dict.fromkeys(recipe.alphabet)) or seen, recipe.direction)
    sources: list[tuple[Source, float]] = []
    for line_set, lines in zip(recipe.lines, sets, strict=True):
        where = ", ".join(map(str, line_set.paths))
        samples = [
            Sample(strip, codec.encode(text), folder, line_set.unvowelled)
            for strip, text, folder in lines
            if codec.covers(text)
        ]
        if not samples:
            raise TrainingError(f"There are no transcribed lines to learn from in {where}.")
        if left_out := len(lines) - len(samples):
            foreign = " ".join(sorted({c for _, text, _ in lines for c in text} - set(codec.alphabet)))
            report.warn(f"{left_out} lines of {where} were left out for characters outside the alphabet: {foreign}")
        sources.append((RealLines(samples, codec, architecture.height, line_set.spliced), line_set.weight))
    if recipe.synthetic:
        sources.append((SyntheticLines(scriptorium(recipe, codec, report), codec, architecture), recipe.synthetic))
    if recipe.printed:
        shop = PrintShop(*_fonts_and_texts(recipe, report), codec)
        sources.append((SyntheticLines(shop, codec, architecture), recipe.printed))
    if not sources:
        raise TrainingError("There is nothing to learn from: give transcribed lines, or a recipe with fonts and texts.")
    return codec, sources


def train(
    recipe: Recipe, output: Path, report: Report, *, base: Model | None = None, device: str | None = None
) -> Model:
    """Train and write a model. A checkpoint beside `output` lets the same call go on after a stop."""
    base = base and extended(base, [(recipe.alphabet, "")])
    architecture = base.architecture if base else recipe.architecture or STANDARD
    codec, sources = _sources(recipe, base, architecture, report)
    trainer = Trainer(architecture, codec, sources, recipe.schedule, device, base)
    with checkpointed(trainer, output, report) as round_done:
        for loss in trainer.rounds():
            round_done(loss)
        card = {**(base.card if base else {}), **recipe.card, "steps": trainer.step}
        if base:
            card["base"] = {"name": base.name, "sha256": base.digest}
        calibration = base.calibration if base else UNCALIBRATED
        model = Model(recipe.name, codec, architecture, trainer.network.weights(), card, calibration)
        write_atomically(output, model.to_bytes())
    return model
