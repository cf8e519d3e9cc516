"""This module gives one lesson: it gathers a project's lines, fine-tunes the model on them, and tests the result.

It runs in a process of its own, and changes nothing in the project.
"""

import os
import pickle
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, replace

from athar.domain import now
from athar.domain.lesson_results import FEWEST_HELD_OUT, FEWEST_LINES, Lesson, Outcome, Trial
from athar.errors import InputError, UserError, explain
from athar.workflows.counsel import Counsel
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.project import Project
from athar.workflows.recognition import project_model
from athar.workflows.report import Report
from athar.workflows.teaching import Plan, Taught, lesson_lines, teachable_keys
from athar.workflows.teaching.lesson_lines import LessonLine, UnreviewedPages
from athar.workflows.training.calibrate_confidence import fit_calibration
from recognizer.messages import Message
from recognizer.model import Model, TeachingRecord
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.scoring.bootstrap_and_confusions import compare
from recognizer.scoring.error_rates import error_rate
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.text import fold, tidy
from recognizer.training.fine_tuning import adapt, blended, extended
from recognizer.training.line_samples import RealLines, Sample, SampleSource, SyntheticLines

_LIBRARY_ROUNDS = (0.2, 0.45, 1.0)
"""Each round of learning from the library ends at this share of the time. Early rounds serve to get better labels."""
_LINES_A_MINUTE = 80
_FEWEST_TAKEN = 150
"""However short a lesson is, its limit on the lines that it takes is at least this."""
_BLENDS = (0.75, 0.55, 0.35)
"""The fine-tuned weights are blended with the old ones in these shares, one after another, until the guard sets pass.

A blend reads new lines better than the fine-tuned model itself. With more of the old weights, it has forgotten less.
"""
_SPLICED_SHARE = 0.4
_WEIGHTS = {"new": 1.0, "earlier": 0.35, "library": 1.0, "replayed": 0.35, "synthetic": 0.12}
"""These weights say how often each kind of line is drawn in training."""
_SECONDS_TO_TEST_A_LINE = 0.03


def _without(lines: Sequence[LessonLine], removed: Sequence[LessonLine]) -> list[LessonLine]:
    """Return the lines that are not in `removed`. They are compared by identity, because they hold arrays."""
    removed_ids = {id(line) for line in removed}
    return [line for line in lines if id(line) not in removed_ids]


class _LessonRun:
    """This holds the lines and the state of one lesson while it is given."""

    def __init__(self, project: Project, plan: Plan, report: Report, start: float) -> None:
        self._project = project
        self._plan = plan
        self._report = report
        self._start = start
        self._base = project_model(project)
        self._reader = PageReader(self._base)
        self._seen_keys = set(self._base.teaching.lines)
        self._line_limit = max(_FEWEST_TAKEN, round(_LINES_A_MINUTE * plan.minutes))
        # The keys of the training lines are those of `_WEIGHTS`.
        self._training: dict[str, list[LessonLine]] = {}
        self._guards: dict[Message, list[LessonLine]] = {}
        self._held_out: list[LessonLine] = []
        self._tested_by_edition = False
        self._generator: HandwritingGenerator | None = None
        self._base_readings: dict[Message, list[str]] = {}

    def run(self, counsel: Counsel) -> Taught:
        """Gather the lines, fine-tune the model, and test blends of it with the old one."""
        self._gather_approved_lines()
        self._gather_other_lines()
        initial = self._with_new_characters()
        tuned = self._fine_tune(initial, counsel)
        for share in _BLENDS:
            candidate = blended(initial, tuned, share)
            lesson = self._test(candidate)
            if lesson.outcome is not Outcome.FORGOT:
                break
        if lesson.outcome is not Outcome.ADOPTED:
            return Taught(lesson, self._base.digest, model=None)
        return Taught(lesson, self._base.digest, self._finished(candidate, lesson, counsel))

    def _show_progress(self, doing: Message | None = None) -> None:
        total_seconds = round(60 * self._plan.minutes)
        seconds = min(round(time.monotonic() - self._start), total_seconds)
        self._report.progress(seconds, total_seconds, doing or Message("Teaching, in seconds"))

    def _without_mismatches(self, lines: Sequence[LessonLine]) -> list[LessonLine]:
        """Leave out the lines whose text fits their ink far worse than usual, as where an outline is wrong."""
        recognizer = Recognizer(self._base)
        rates = [error_rate([(line.text, recognizer.visual(line.strip))], fold) for line in lines]
        highest_rate = max(40, 2.5 * statistics.median(rates or [0]))
        return [line for line, rate in zip(lines, rates, strict=True) if rate <= highest_rate]

    def _gather_approved_lines(self) -> None:
        """Divide the project's approved lines into held-out lines, new lines and lines of earlier lessons."""
        seen = self._seen_keys
        keys = teachable_keys(self._project)
        can_test = len(keys) >= FEWEST_LINES and len(set(keys) - seen) >= FEWEST_HELD_OUT
        test_keys = lesson_lines.held_out(keys, seen) if can_test else set()
        new_keys = sorted(key for key in keys if key not in test_keys and key not in seen)
        earlier_keys = sorted(key for key in keys if key in seen)
        wanted = {*test_keys, *new_keys[: 2 * self._line_limit], *earlier_keys[: self._line_limit]}
        lines = list(lesson_lines.approved_lines(self._project, self._reader, wanted, self._show_progress))

        self._held_out = [line for line in lines if line.key in test_keys]
        new = [line for line in lines if line.key not in test_keys and line.key not in seen]
        self._training["new"] = self._without_mismatches(new)
        earlier = [line for line in lines if line.key in seen]
        if earlier:
            guard = lesson_lines.guard_set(earlier, 0.25)
            self._guards[Message("Lines of earlier lessons")] = guard
            earlier = _without(earlier, guard)
        self._training["earlier"] = earlier

    def _gather_other_lines(self) -> None:
        """Gather the lines that keep the model from forgetting: those of the plan's folders, and synthetic ones."""
        self._training["replayed"] = []
        for folder in self._plan.replay:
            lines = lesson_lines.folder_lines(folder, self._base, self._report)
            guard = lesson_lines.guard_set(lines, 0.2)
            self._guards[Message("Held out of {0}", folder)] = guard
            self._training["replayed"] += _without(lines, guard)
        for folder in self._plan.guards:
            lines = lesson_lines.folder_lines(folder, self._base, self._report)
            self._guards[Message.verbatim(folder)] = lesson_lines.guard_set(lines, 1)
        self._generator = lesson_lines.handwriting_generator(self._base.codec)
        if self._generator:
            self._guards[Message("Synthetic hands")] = lesson_lines.synthetic_guard_set(self._generator, self._base)

    def _with_new_characters(self) -> Model:
        """Return the base model with its alphabet extended for the training lines that it cannot spell."""
        recognizer = Recognizer(self._base)
        texts_and_readings = []
        for lines in self._training.values():
            for line in lines:
                if not self._base.codec.covers(line.text):
                    texts_and_readings.append((line.text, recognizer.visual(line.strip)))
        return extended(self._base, texts_and_readings)

    def _label_from_library(self, unreviewed: UnreviewedPages, model: Model, counsel: Counsel) -> None:
        """Take training text from the parallels that `model` finds. If no lines are held out yet, hold some out."""
        found = list(unreviewed.lines_with_parallels(model, counsel))
        if not self._held_out:
            keys = [item.line.key for item in found]
            if len(keys) < FEWEST_LINES or len(set(keys) - self._seen_keys) < FEWEST_HELD_OUT:
                raise InputError(
                    Message(
                        "Teaching from the library needs {0} lines with a unique parallel, {1} of them new to the"
                        " model, and {2} were found. Add an edition of this work to the library, or approve "
                        "lines.",
                        FEWEST_LINES,
                        FEWEST_HELD_OUT,
                        len(found),
                    )
                )
            chosen = lesson_lines.held_out(keys, self._seen_keys)
            self._held_out = [item.line for item in found if item.line.key in chosen]
            self._tested_by_edition = True
        test_keys = {line.key for line in self._held_out}
        self._training["library"] = []
        for item in found:
            if item.line.key not in test_keys:
                self._training["library"] += item.supported_parts

    def _sample_sources(self, model: Model) -> list[tuple[SampleSource, float]]:
        """Return a source of training samples for each kind of line, with its weight."""
        sources: list[tuple[SampleSource, float]] = []
        codec = model.codec
        letters = {kind: sum(len(line.text) for line in lines) for kind, lines in self._training.items()}
        project_letters = letters["new"] + letters["earlier"] + letters.get("library", 0)
        for kind, lines in self._training.items():
            usable = [line for line in lines if line.text and codec.covers(line.text)]
            if not usable:
                continue
            samples = [Sample(line.large, codec.encode(line.text), line.document) for line in usable]
            # A handful of lines must not take as much of the time as hundreds do.
            size_factor = min(1, 3 * letters[kind] / max(project_letters, 1))
            source = RealLines(samples, codec, model.architecture.height, _SPLICED_SHARE)
            sources.append((source, _WEIGHTS[kind] * size_factor))
        if self._generator:
            real_weight = sum(weight for _, weight in sources)
            synthetic = SyntheticLines(self._generator, codec, model.architecture)
            sources.append((synthetic, _WEIGHTS["synthetic"] * real_weight))
        return sources

    def _end_of_round(self, share: float) -> float:
        """Return when the round that ends at this share of the time is over, by `time.monotonic`."""
        seconds = 60 * self._plan.minutes
        lines_to_test = len(self._held_out) + sum(len(lines) for lines in self._guards.values())
        training_seconds = max(seconds - _SECONDS_TO_TEST_A_LINE * lines_to_test, 0.8 * seconds)
        planned_end = self._start + share * training_seconds
        # However long the lines took to gather, some of the time that was asked for goes to learning.
        earliest_end = time.monotonic() + 0.25 * share * seconds
        return max(planned_end, earliest_end)

    def _fine_tune(self, model: Model, counsel: Counsel) -> Model:
        """Train the model for the plan's time. Learning from the library takes several rounds, each with new labels."""
        unreviewed = None
        if self._plan.from_library:
            unreviewed = UnreviewedPages(self._project, self._reader, self._line_limit, self._show_progress)
        rounds = _LIBRARY_ROUNDS if unreviewed else (1.0,)
        for number, share in enumerate(rounds, 1):
            if unreviewed:
                self._label_from_library(unreviewed, model, counsel)
            end = self._end_of_round(share)
            seed = len(self._seen_keys) + number
            model = adapt(model, self._sample_sources(model), end, self._show_progress, seed=seed)
        return model

    def _trial(self, name: Message, lines: Sequence[LessonLine], new: Recognizer, *, raw: bool) -> Trial:
        """Compare the base model with `new` on these lines. With `raw`, compare their vowels and spelling too."""
        self._show_progress(Message("Testing, in seconds"))
        if name not in self._base_readings:
            old = Recognizer(self._base)
            self._base_readings[name] = [old.visual(line.strip) for line in lines]
        truths = [line.text for line in lines]
        before = self._base_readings[name]
        after = [new.visual(line.strip) for line in lines]
        letter_change = compare(truths, before, after)
        raw_change = compare(truths, before, after, tidy) if raw else None
        return Trial(name, len(lines), letter_change, raw_change)

    def _test(self, model: Model) -> Lesson:
        """Compare this model with the base model on the held-out lines and on every guard set."""
        recognizer = Recognizer(model)
        if self._tested_by_edition:
            held_out_name = Message("Held-out lines, against the edition")
        else:
            held_out_name = Message("Held-out approved lines")
        return Lesson(
            held_out=self._trial(held_out_name, self._held_out, recognizer, raw=not self._tested_by_edition),
            guards=tuple(self._trial(name, lines, recognizer, raw=False) for name, lines in self._guards.items()),
            approved_lines=len(self._training["new"]) + len(self._training["earlier"]),
            library_lines=len({line.key for line in self._training.get("library", ())}),
            new_characters=model.codec.alphabet[len(self._base.codec.alphabet) :],
        )

    def _finished(self, model: Model, lesson: Lesson, counsel: Counsel) -> Model:
        """Return the model with a new name, a calibration fitted on the held-out lines, and a record of the lesson."""
        base = self._base
        recognizer = Recognizer(model)
        texts_and_readings = []
        for line in self._held_out:
            reading = recognizer.read_strip(line.strip)
            if reading.visual:
                texts_and_readings.append((line.text, reading))
        calibration = fit_calibration(texts_and_readings, counsel.suggester.mixture, base.calibration)
        learnt_keys = set(self._seen_keys)
        for kind, lines in self._training.items():
            if kind != "replayed":
                learnt_keys.update(line.key for line in lines)
        record = TeachingRecord(
            origin=base.teaching.origin,
            lessons=base.teaching.lessons + 1,
            lines=tuple(sorted(learnt_keys)),
            time=now().isoformat(),
            lesson=asdict(lesson) | {"guards": [asdict(guard.letters) for guard in lesson.guards]},
        )
        name = f"{record.origin}-taught-{record.lessons}"
        card = {**base.card, "base": {"name": base.name, "sha256": base.digest}}
        return replace(model, name=name, card=card, calibration=calibration).with_teaching(record)


def give_lesson(project: Project, plan: Plan, report: Report, start: float) -> Taught:
    """Give a lesson in this process. The plan's minutes count from `start`, which is a value of `time.monotonic`."""
    with closing(Counsel.of(project, report)) as counsel:
        return _LessonRun(project, plan, report, start).run(counsel)


class _ReportToParent(Report):
    """This sends progress and warnings to the parent process. A file that fails ends the lesson."""

    def __init__(self, send: Callable[..., None]) -> None:
        super().__init__()
        self._send = send

    def progress(self, done: int, total: int, doing: Message) -> None:
        self._send("progress", done, total, doing)

    def warn(self, message: Message) -> None:
        self._send("warn", message)

    def fail(self, message: Message) -> None:
        raise InputError(message)


def main() -> None:
    """Read a task from `teach` on standard input, give the lesson, and answer on standard output.

    Each answer is a pickled tuple that begins with its kind. The lesson ends if the parent closes the output.
    """
    project_path, plan, asked_at = pickle.load(sys.stdin.buffer)
    # Whatever a library prints goes to standard error, so that it does not get among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(*answer: object) -> None:
        pickle.dump(answer, answers)
        answers.flush()

    if plan.in_background and hasattr(os, "nice"):
        os.nice(10)
    try:
        with Project(project_path) as project:
            seconds_since_asked = time.time() - asked_at
            start = time.monotonic() - seconds_since_asked
            send("taught", give_lesson(project, plan, _ReportToParent(send), start))
    except BrokenPipeError:
        pass
    except (UserError, OSError) as error:
        send("refused", explain(error))


if __name__ == "__main__":
    main()
