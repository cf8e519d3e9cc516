"""This module trains a recognition model. It needs the `train` extra, which installs torch."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from athar.formats.files import write_atomically
from athar.workflows.inputs.text_files import read_works
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.report import Report
from athar.workflows.training import prepared_lines
from athar.workflows.training.cut_real_training_lines import (
    TrainingLine,
    images_and_lines,
    self_labelled_lines,
    transcribed_lines,
)
from recognizer.calibration import UNCALIBRATED
from recognizer.codec import Codec
from recognizer.errors import TrainingError
from recognizer.kraken_models.model_settings import KrakenArchitecture
from recognizer.messages import Message
from recognizer.model import STANDARD, Architecture, Model
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.synthesis.printed_lines import PrintGenerator
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.training.fine_tuning import extended
from recognizer.training.line_samples import RealLines, Sample, SampleSource, SyntheticLines
from recognizer.training.network_growth import grown
from recognizer.training.recipe import LineSet, Recipe
from recognizer.training.recogniser_training_loop import Trainer
from recognizer.training.schedule import Schedule
from recognizer.training.training_run import TrainingRun

__all__ = ["LineSet", "Recipe", "Schedule", "train"]

_CHECKPOINT_SECONDS = 60


class TrainingPausedError(TrainingError):
    """The time allowed ran out before the end of the run, which can be resumed from its checkpoint."""

    def __init__(self, step: int, steps: int) -> None:
        super().__init__(
            Message("The time is up at step {0} of {1}. Run the same command again to go on.", step, steps)
        )


def _fonts_and_texts(recipe: Recipe, report: Report) -> tuple[list[tuple[Font, float]], list[tuple[str, float]]]:
    fonts = [(Font(path), weight) for path, weight in recipe.fonts.items()]
    texts = []
    for path, weight in recipe.texts.items():
        text = " ".join(work.text for _, work in read_works([path], report))
        texts.append((text, weight))
    if not (fonts and texts and all(text for text, _ in texts)):
        raise TrainingError(Message("Synthetic lines need at least one font, and texts that are not empty."))
    return fonts, texts


def handwriting_generator(recipe: Recipe, codec: Codec, report: Report) -> HandwritingGenerator:
    """Return a generator of synthetic handwriting that uses the recipe's fonts and texts."""
    return HandwritingGenerator(*_fonts_and_texts(recipe, report), codec, recipe.penned)


def run_training(
    run: TrainingRun, losses: Iterator[float], output: Path, report: Report, minutes: float | None
) -> None:
    """Go through a run's rounds, starting from the checkpoint beside `output` if there is one.

    If `minutes` pass before the run ends, save the checkpoint and raise `TrainingPausedError`.
    """
    checkpoint = checkpoint_path(output)
    if checkpoint.exists():
        run.resume(checkpoint.read_bytes())
    started = time.monotonic()
    saved = float("-inf")
    for loss in losses:
        if not math.isfinite(loss):
            raise TrainingError(Message("Training broke down at step {0}. Lower the rate and go on.", run.step))
        is_out_of_time = minutes is not None and time.monotonic() - started > 60 * minutes
        if is_out_of_time or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            write_atomically(checkpoint, run.checkpoint())
            saved = time.monotonic()
        report.progress(run.step, run.schedule.steps, Message("Training (loss {0})", f"{loss:.3f}"))
        if is_out_of_time and run.done() < 1:
            raise TrainingPausedError(run.step, run.schedule.steps)


def checkpoint_path(output: Path) -> Path:
    """Return the file in which an unfinished run keeps its state."""
    return output.with_name(output.name + ".checkpoint")


def _real_sources(
    line_set: LineSet, lines: Sequence[TrainingLine], codec: Codec, height: int, report: Report
) -> list[tuple[SampleSource, float]]:
    """Return one source for the lines with a transcription, and one for those with only a model's guess."""
    where = ", ".join(map(str, line_set.paths))
    covered = [line for line in lines if codec.covers(line.text)]
    if not covered:
        raise TrainingError(Message("There are no transcribed lines to learn from in {0}.", where))
    left_out = len(lines) - len(covered)
    if left_out:
        unknown = " ".join(sorted({char for line in lines for char in line.text} - set(codec.alphabet)))
        report.warn(
            Message("{0} lines of {1} were left out for characters outside the alphabet: {2}", left_out, where, unknown)
        )
    samples: dict[bool, list[Sample]] = defaultdict(list)
    for line in covered:
        samples[line.is_guessed].append(Sample(line.strip, codec.encode(line.text), line.document, line.unvowelled))
    sources: list[tuple[SampleSource, float]] = []
    for is_guessed, group in samples.items():
        share = line_set.guessed if is_guessed else 1 - line_set.guessed
        weight = line_set.weight * share if len(samples) > 1 else line_set.weight
        sources.append((RealLines(group, codec, height, line_set.spliced), weight))
    return sources


def _lines_of(
    line_set: LineSet,
    recipe: Recipe,
    base: Model | None,
    architecture: Architecture | KrakenArchitecture,
    report: Report,
    folder: Path | None,
) -> list[TrainingLine]:
    """Return a set's lines, cut out and labelled. They are kept in `folder`, if one is given."""

    def prepare() -> list[TrainingLine]:
        if line_set.self_labelled:
            return list(self_labelled_lines(line_set, recipe, base, report))
        return list(transcribed_lines(line_set, recipe, base, architecture, report))

    if folder is None:
        return prepare()
    direction = base.codec.direction if base else recipe.direction
    cut_for = base.digest if base else f"{architecture.height} {direction}"
    return prepared_lines.prepared(folder / prepared_lines.file_name(line_set, recipe, cut_for), prepare)


def _sources(
    recipe: Recipe,
    base: Model | None,
    architecture: Architecture | KrakenArchitecture,
    report: Report,
    prepared: Path | None,
) -> tuple[Codec, list[tuple[SampleSource, float]]]:
    """Return the codec of the new model, and the recipe's sources of samples with their weights."""
    sets = [_lines_of(line_set, recipe, base, architecture, report, prepared) for line_set in recipe.lines]
    seen = "".join(sorted({char for lines in sets for line in lines for char in line.text}))
    if base:
        codec = base.codec
    else:
        alphabet = "".join(dict.fromkeys(recipe.alphabet))
        codec = Codec(alphabet or seen, recipe.direction)
    sources: list[tuple[SampleSource, float]] = []
    for line_set, lines in zip(recipe.lines, sets, strict=True):
        sources += _real_sources(line_set, lines, codec, architecture.height, report)
    if recipe.synthetic or recipe.printed:
        fonts, texts = _fonts_and_texts(recipe, report)
        if recipe.synthetic:
            handwriting = HandwritingGenerator(fonts, texts, codec, recipe.penned)
            sources.append((SyntheticLines(handwriting, codec, architecture), recipe.synthetic))
        if recipe.printed:
            sources.append((SyntheticLines(PrintGenerator(fonts, texts, codec), codec, architecture), recipe.printed))
    if not sources:
        raise TrainingError(
            Message("There is nothing to learn from: give transcribed lines, or a recipe with fonts and texts.")
        )
    return codec, sources


def _starting_model(base: Model, recipe: Recipe) -> Model:
    """Return the base model with the recipe's alphabet and network, and with the line preparation that suits it."""
    if recipe.lines and base.trainable and not base.preparation_is_known:
        base = PageReader(base, alternatives=False).for_teaching(images_and_lines(recipe)).model
    start = extended(base.networks[0], [(recipe.alphabet, "")])
    if recipe.architecture and recipe.architecture != start.architecture:
        return grown(start, recipe.architecture)
    return start


def train(
    recipe: Recipe,
    output: Path,
    report: Report,
    *,
    base: Model | None = None,
    device: str | None = None,
    jobs: int = 0,
    minutes: float | None = None,
    prepared: Path | None = None,
) -> Model:
    """Train a model and write it to `output`. A checkpoint beside it lets the same call go on after a stop.

    `jobs` other processes draw the samples. After `minutes` of training, `TrainingPausedError` is raised.
    The cut and labelled lines are kept in the folder `prepared`, and are taken from there if it has them.
    """
    files = OutputFiles(report)
    files.check(output)
    start = _starting_model(base, recipe) if base else None
    architecture = start.architecture if start else (recipe.architecture or STANDARD)
    codec, sources = _sources(recipe, start, architecture, report, prepared)
    trainer = Trainer(architecture, codec, sources, recipe.schedule, device, start)
    with closing(trainer.rounds(jobs)) as losses:
        run_training(trainer, losses, output, report, minutes)
    card = {**(base.card if base else {}), **recipe.card, "steps": trainer.step}
    if base:
        card["base"] = {"name": base.name, "sha256": base.digest}
    calibration = base.calibration if base else UNCALIBRATED
    model = Model(recipe.name, codec, architecture, trainer.weights(), card, calibration)
    files.write(output, model.to_bytes())
    checkpoint_path(output).unlink(missing_ok=True)
    return model
