"""One lesson, from a project's lines to a tested model. It runs in a process of its own, and changes nothing."""

import os
import pickle
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, replace

from athar.domain import now
from athar.domain.lessons import FEWEST_HELD_OUT, FEWEST_LINES, Lesson, Outcome, Trial
from athar.errors import InputError, UserError, explain
from athar.workflows.counsel import Counsel
from athar.workflows.models.page_reader import PageReader
from athar.workflows.project import Project
from athar.workflows.recognition import project_model
from athar.workflows.report import Report
from athar.workflows.teaching import Plan, Taught, teachable_keys
from athar.workflows.teaching import lesson_lines as material
from athar.workflows.teaching.lesson_lines import LessonLine
from athar.workflows.training.calibrate_confidence import fit_calibration
from recognizer.messages import Message
from recognizer.model import Model, TeachingRecord
from recognizer.runtime import Recognizer
from recognizer.scoring.confidence_intervals import compare
from recognizer.scoring.error_rates import error_rate
from recognizer.text import fold, tidy
from recognizer.training.fine_tuning import adapt, blended, extended
from recognizer.training.line_samples import RealLines, Sample, SampleSource, SyntheticLines

# The share of the time that has passed at the end of each round. Early rounds only serve to get better labels.
_LIBRARY_ROUNDS = (0.2, 0.45, 1.0)
_LINES_A_MINUTE = 80
_FEWEST_TAKEN = 150
# A model part of the way back to where it began reads new lines better. Further back, it has forgotten less.
_BLENDS = (0.75, 0.55, 0.35)
_SPLICED = 0.4
_WEIGHTS = {"new": 1.0, "earlier": 0.35, "library": 1.0, "replayed": 0.35, "synthetic": 0.12}
_SECONDS_TO_TEST_A_LINE = 0.03


class _Lesson:
    def __init__(self, project: Project, plan: Plan, report: Report, start: float) -> None:
        self._project, self._plan, self._report, self._start = project, plan, report, start
        self._base = project_model(project)
        self._reader = PageReader(self._base)
        self._seen = set(self._base.teaching.lines)
        self._most = max(_FEWEST_TAKEN, round(_LINES_A_MINUTE * plan.minutes))
        self._lines: dict[str, list[LessonLine]] = {}
        self._guards: dict[str, list[LessonLine]] = {}
        self._test: list[LessonLine] = []
        self._tested_by_edition = False
        self._before: dict[str, list[str]] = {}

    def _tick(self, doing: str = "Teaching, in seconds") -> None:
        seconds = round(60 * self._plan.minutes)
        self._report.progress(min(round(time.monotonic() - self._start), seconds), seconds, doing)

    def _fitting(self, lines: Sequence[LessonLine]) -> list[LessonLine]:
        """Without the few whose text fits their ink far worse than the rest's, as where an outline is wrong."""
        recognizer = Recognizer(self._base)
        rates = [error_rate([(line.text, recognizer.visual(line.strip))], fold) for line in lines]
        limit = max(40, 2.5 * statistics.median(rates or [0]))
        return [line for line, rate in zip(lines, rates, strict=True) if rate <= limit]

    def _gather(self) -> None:
        keys = teachable_keys(self._project)
        enough = len(keys) >= FEWEST_LINES and len(set(keys) - self._seen) >= FEWEST_HELD_OUT
        test = material.held_out(keys, self._seen) if enough else set()
        new, earlier = (
            sorted(key for key in keys if key not in test and (key in self._seen) == old) for old in (False, True)
        )
        wanted = {*test, *new[: 2 * self._most], *earlier[: self._most]}
        lines = list(material.approved_cuttings(self._project, self._reader, wanted, self._tick))
        self._test = [line for line in lines if line.key in test]
        self._lines["new"] = self._fitting(
            [line for line in lines if line.key not in test and line.key not in self._seen]
        )
        self._lines["earlier"] = [line for line in lines if line.key in self._seen]
        if self._lines["earlier"]:
            guard = self._guards["Lines of earlier lessons"] = material.guard_share(self._lines["earlier"], 0.25)
            self._lines["earlier"] = [
                line for line in self._lines["earlier"] if not any(line is other for other in guard)
            ]
        self._lines["replayed"] = []
        for folder in self._plan.replay:
            lines = material.folder_cuttings(folder, self._base, self._report)
            guard = self._guards[f"Held out of {folder}"] = material.guard_share(lines, 0.2)
            self._lines["replayed"] += [line for line in lines if not any(line is other for other in guard)]
        for folder in self._plan.guards:
            self._guards[str(folder)] = material.guard_share(
                material.folder_cuttings(folder, self._base, self._report), 1
            )
        self._scribes = material.general_scribes(self._base.codec)
        if self._scribes:
            self._guards["Synthetic hands"] = material.synthetic_cuttings(self._scribes, self._base)

    def _label_from_library(self, unreviewed: material.Unreviewed, model: Model, counsel: Counsel) -> None:
        found = list(unreviewed.paralleled(model, counsel))
        if not self._test:
            if len(found) < FEWEST_LINES or len({item.line.key for item in found} - self._seen) < FEWEST_HELD_OUT:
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
            keys = material.held_out([item.line.key for item in found], self._seen)
            self._test, self._tested_by_edition = [item.line for item in found if item.line.key in keys], True
        tested = {line.key for line in self._test}
        self._lines["library"] = [part for item in found if item.line.key not in tested for part in item.stretches]

    def _sources(self, model: Model) -> list[tuple[SampleSource, float]]:
        sources: list[tuple[SampleSource, float]] = []
        codec, height = model.codec, model.architecture.height
        letters = {kind: sum(len(line.text) for line in lines) for kind, lines in self._lines.items()}
        own = letters["new"] + letters["earlier"] + letters.get("library", 0)
        for kind, lines in self._lines.items():
            if samples := [
                Sample(c.large, codec.encode(c.text), c.document) for c in lines if c.text and codec.covers(c.text)
            ]:
                # A handful of lines must not take as much of the time as hundreds do.
                size = min(1, 3 * letters[kind] / max(own, 1))
                sources.append((RealLines(samples, codec, height, _SPLICED), _WEIGHTS[kind] * size))
        if self._scribes:
            weight = _WEIGHTS["synthetic"] * sum(weight for _, weight in sources)
            sources.append((SyntheticLines(self._scribes, codec, model.architecture), weight))
        return sources

    def _trial(self, name: str, lines: Sequence[LessonLine], new: Recognizer, *, raw: bool) -> Trial:
        self._tick("Testing, in seconds")
        if name not in self._before:
            old = Recognizer(self._base)
            self._before[name] = [old.visual(line.strip) for line in lines]
        texts = [line.text for line in lines], self._before[name], [new.visual(line.strip) for line in lines]
        return Trial(name, len(lines), compare(*texts), compare(*texts, tidy) if raw else None)

    def _tested(self, model: Model) -> Lesson:
        recognizer = Recognizer(model)
        name = "Held-out lines, against the edition" if self._tested_by_edition else "Held-out approved lines"
        return Lesson(
            self._trial(name, self._test, recognizer, raw=not self._tested_by_edition),
            tuple(self._trial(name, lines, recognizer, raw=False) for name, lines in self._guards.items()),
            len(self._lines["new"]) + len(self._lines["earlier"]),
            len({line.key for line in self._lines.get("library", ())}),
            model.codec.alphabet[len(self._base.codec.alphabet) :],
        )

    def _finished(self, model: Model, lesson: Lesson, counsel: Counsel) -> Model:
        recognizer, base = Recognizer(model), self._base
        read = [(line.text, reading) for line in self._test if (reading := recognizer.read_strip(line.strip)).visual]
        calibration = fit_calibration(read, counsel.suggester.mixture, base.calibration)
        learnt = {line.key for kind, lines in self._lines.items() if kind != "replayed" for line in lines}
        record = TeachingRecord(
            origin=base.teaching.origin,
            lessons=base.teaching.lessons + 1,
            lines=tuple(sorted(self._seen | learnt)),
            time=now().isoformat(),
            lesson=asdict(lesson) | {"guards": [asdict(guard.letters) for guard in lesson.guards]},
        )
        name = f"{record.origin}-taught-{record.lessons}"
        card = {**base.card, "base": {"name": base.name, "sha256": base.digest}}
        return replace(model, name=name, card=card, calibration=calibration).with_teaching(record)

    def run(self, counsel: Counsel) -> Taught:
        self._gather()
        known, old = self._base.codec.covers, Recognizer(self._base)
        strange = [line for lines in self._lines.values() for line in lines if not known(line.text)]
        start = model = extended(self._base, [(line.text, old.visual(line.strip)) for line in strange])
        unreviewed = (
            material.Unreviewed(self._project, self._reader, self._most, self._tick)
            if self._plan.from_library
            else None
        )
        for number, share in enumerate(_LIBRARY_ROUNDS if unreviewed else (1.0,)):
            if unreviewed:
                self._label_from_library(unreviewed, model, counsel)
            tests = len(self._test) + sum(map(len, self._guards.values()))
            seconds = 60 * self._plan.minutes
            end = self._start + share * max(seconds - _SECONDS_TO_TEST_A_LINE * tests, 0.8 * seconds)
            # However long the lines took to gather, some of the time asked for goes to learning.
            end = max(end, time.monotonic() + 0.25 * share * seconds)
            model = adapt(model, self._sources(model), end, self._tick, seed=len(self._seen) + number + 1)
        for share in _BLENDS:
            if (lesson := self._tested(candidate := blended(start, model, share))).outcome is not Outcome.FORGOT:
                break
        adopted = lesson.outcome is Outcome.ADOPTED
        return Taught(lesson, self._base.digest, self._finished(candidate, lesson, counsel) if adopted else None)


def give_lesson(project: Project, plan: Plan, report: Report, start: float) -> Taught:
    """`start` is when the time began to count, by `time.monotonic`."""
    with closing(Counsel.of(project, report)) as counsel:
        return _Lesson(project, plan, report, start).run(counsel)


class _Relay(Report):
    def __init__(self, send: Callable[..., None]) -> None:
        super().__init__()
        self._send = send

    def progress(self, done: int, total: int, doing: str) -> None:
        self._send("progress", done, total, doing)

    def warn(self, message: str) -> None:
        self._send("warn", message)

    def fail(self, message: str) -> None:
        raise InputError(message)


def main() -> None:
    """Takes its task from `teach` on standard input, and answers on standard output. It ends if that is closed."""
    path, plan, asked = pickle.load(sys.stdin.buffer)
    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(*message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    if plan.in_background and hasattr(os, "nice"):
        os.nice(10)
    try:
        with Project(path) as project:
            send("taught", give_lesson(project, plan, _Relay(send), time.monotonic() - (time.time() - asked)))
    except BrokenPipeError:
        pass
    except (UserError, OSError) as error:
        send("refused", explain(error))


if __name__ == "__main__":
    main()
