"""This module gives one lesson: it fine-tunes two networks on a manuscript's lines, and tests the model that they form.

Both networks learn from the approved lines. Each learns the guessed text of only half of the unreviewed lines, so
every line is also read by a network that was never taught its guess, and can be no surer than the two agree.
"""

import statistics
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from athar.domain import now
from athar.domain.lesson_results import FEWEST_LINES, HELD_OUT_LINES, UNREVIEWED_LINES, Lesson, Outcome, Trial
from athar.evidence.suggestions.language_fit import has_other_language
from athar.evidence.training_labels.scribal_habits import ScribalHabits
from athar.workflows.counsel import Counsel
from athar.workflows.models.installed import PRINT, shipped_language_model
from athar.workflows.report import Report
from athar.workflows.teaching import guard_lines
from athar.workflows.teaching.guessed_labels import Guess, Guesser
from athar.workflows.teaching.lesson_lines import LessonLine, Material
from athar.workflows.teaching.own_process import Taught
from athar.workflows.teaching.plan import Plan
from athar.workflows.teaching.work_clock import NETWORKS, WorkClock, threads_per_network
from athar.workflows.training.calibrate_confidence import fit_calibration
from recognizer.calibration import SELF_TAUGHT
from recognizer.language.letter_folding import letters
from recognizer.language.model_mixture import Mixture
from recognizer.messages import Message
from recognizer.model import Model, TeachingRecord
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.scoring.bootstrap_and_confusions import compare, rate_change
from recognizer.scoring.error_rates import Pair, error_rate
from recognizer.text import fold, tidy
from recognizer.training.fine_tuning import FEWEST_STEPS, SCHEDULE, blended, extended, fine_tune
from recognizer.training.line_samples import RealLines, Sample, SampleSource, SyntheticLines

_ROUNDS = (0, 0.12, 0.3, 0.6, 1.0)
"""The rounds of learning lie between these shares of the work. The early rounds serve to get better labels."""
_STEPS_A_LINE = 16
"""Each network takes at most this many steps for each line, because more would only memorise a few pages."""
_STEPS_AN_APPROVED_LINE = 24
_ROUND_BLEND = 0.75
"""The weights of a round of guesses are blended with the earlier ones in this share, which guesses better."""
_FINAL_BLENDS = (0.75, 0.55, 0.35)
"""The lesson's weights are blended with the old ones in these shares, one after another, until the guard sets pass.

A blend reads better than the fine-tuned networks themselves, and keeps more doubt where they learnt a wrong guess.
"""
_SPLICED_SHARE = 0.4
_APPROVED_WEIGHT = 1.5
"""Each of the two networks draws an approved letter this many times as often as one of them draws a guessed one."""
_REPLAYED_SHARE = 0.35
_SYNTHETIC_SHARE = 0.06
_LEAST_SUITED_SHARE = 0.6
"""Unreviewed lines teach only if the language model suits this share of them."""
_LEAST_DOUBT = 2.0
"""They teach only if at least this percentage of their letters is in doubt. Below it, there is more to lose."""
_SECONDS_TO_TEST_A_LINE = 0.015


class _Round(NamedTuple):
    """A round is the part of the work between two shares. It ends after its steps, or at a second of the work clock."""

    first_share: float
    last_share: float
    steps: int
    end: float


class _LessonRun:
    """This holds the lines and the state of one lesson while it is given."""

    def __init__(self, material: Material, plan: Plan, counsel: Counsel, report: Report, clock: WorkClock) -> None:
        self._material = material
        self._base = material.model
        self._plan = plan
        self._matcher = counsel.matcher if plan.from_library else None
        # The held-out lines have no words in the lexicon, so that they are guessed at as any unreviewed line is.
        self._mixture = counsel.suggester.mixture
        for line in material.held_out:
            self._mixture.lexicon.add_all(letters(line.text).split(), -1)
        self._report = report
        self._clock = clock
        self._old_reader = Recognizer(self._base, alternatives=False)
        self._old_readings: dict[LessonLine, str] = {}
        self._approved: list[LessonLine] = []
        self._guesses: list[Guess] = []
        self._replayed: list[LessonLine] = []
        self._guards: dict[Message, list[LessonLine]] = {}
        self._generator = guard_lines.handwriting_generator(self._base.codec)
        self._steps = 0
        self._share_of_steps_done = 0.0

    def run(self) -> Taught:
        """Fine-tune the networks, and test blends of them with the old ones."""
        self._approved = self._without_mismatches(self._material.approved)
        self._gather_other_hands()
        initial = self._initial_networks()
        guesser = self._guesser(initial)
        if guesser is None and len(self._material.approved) + len(self._material.held_out) < FEWEST_LINES:
            return Taught(Lesson())
        tuned = self._fine_tune(initial, guesser)
        for share in _FINAL_BLENDS:
            networks = [blended(old, new, share) for old, new in zip(initial, tuned, strict=True)]
            lesson = self._test(networks, guesser)
            if lesson.outcome is not Outcome.FORGOT:
                break
        if lesson.outcome is not Outcome.ADOPTED:
            return Taught(lesson)
        return Taught(lesson, self._finished(networks, lesson))

    def _show_progress(self) -> None:
        share = max(self._clock.seconds() / (60 * self._plan.minutes), self._share_of_steps_done)
        self._report.progress(min(int(100 * share), 99), 100, Message("Learning the hand"))

    def _with_old_readings(self, lines: Sequence[LessonLine]) -> list[Pair]:
        """Return each line's text together with the visual reading of the model that the lesson began with."""
        for line in lines:
            if line not in self._old_readings:
                self._show_progress()
                self._old_readings[line] = self._old_reader.visual(line.strip)
        return [(line.text, self._old_readings[line]) for line in lines]

    def _without_mismatches(self, lines: Sequence[LessonLine]) -> list[LessonLine]:
        """Leave out the lines whose text fits their ink far worse than usual, as where an outline is wrong."""
        rates = [error_rate([pair], fold) for pair in self._with_old_readings(lines)]
        highest_rate = max(40, 2.5 * statistics.median(rates or [0]))
        return [line for line, rate in zip(lines, rates, strict=True) if rate <= highest_rate]

    def _gather_other_hands(self) -> None:
        """Gather the lines that keep the model from forgetting: those of the plan's folders, and synthetic ones."""
        for folder in self._plan.replay:
            lines = guard_lines.folder_lines(folder, self._base, self._report)
            guard = guard_lines.guard_set(lines, 0.2)
            self._guards[Message("Held out of {0}", folder)] = guard
            self._replayed += [line for line in lines if line not in guard]
        for folder in self._plan.guards:
            lines = guard_lines.folder_lines(folder, self._base, self._report)
            self._guards[Message.verbatim(folder)] = guard_lines.guard_set(lines, 1)
        if self._generator:
            self._guards[Message("Other hands, drawn by Athar")] = guard_lines.synthetic_guard_set(
                self._generator, self._base
            )

    def _initial_networks(self) -> list[Model]:
        """Return the two networks to begin with. Their alphabet gains the characters that the lines need."""
        unspellable = [line for line in (*self._approved, *self._replayed) if not self._base.codec.covers(line.text)]
        pairs = self._with_old_readings(unspellable)
        old = self._base.networks
        return [extended(network, pairs) for network in (old[0], old[-1])]

    def _guesser(self, networks: Sequence[Model]) -> Guesser | None:
        """Return a guesser for the unreviewed lines, or None if guesses at them could make the reading worse."""
        lines = self._material.unreviewed
        matcher = self._matcher
        # The print model has learnt more of type than its own guesses could teach it.
        if len(lines) < FEWEST_LINES or (self._base.teaching.origin == PRINT and not matcher):
            return None
        habits = ScribalHabits(self._with_old_readings(self._approved))
        guesser = Guesser(lines, networks, self._mixture, habits, matcher, self._show_progress)
        changed = sum(doubt.changed for doubt in guesser.first_doubts)
        length = sum(doubt.letters for doubt in guesser.first_doubts)
        is_suited = sum(guesser.suited) >= _LEAST_SUITED_SHARE * len(lines)
        has_doubt = 100 * changed >= _LEAST_DOUBT * length
        if not (matcher or (is_suited and has_doubt)):
            return None
        self._guesses = guesser.guess()
        if not is_suited and sum(guess.from_library for guess in self._guesses) < FEWEST_LINES:
            self._guesses = []
        return guesser if self._guesses else None

    def _sample_sources(self, network: Model, number: int) -> list[tuple[SampleSource, float]]:
        """Return the sources of training samples for the network with this number, each with its weight."""
        codec = network.codec

        def source(parts: Sequence[tuple[LessonLine, str]], weight_of_letter: float) -> tuple[RealLines, float]:
            usable = [(line, text) for line, text in parts if text and codec.covers(text)]
            samples = [Sample(line.large, codec.encode(text), line.document) for line, text in usable]
            length = sum(len(sample.labels) for sample in samples)
            return RealLines(samples, codec, network.architecture.height, _SPLICED_SHARE), weight_of_letter * length

        guessed = []
        for guess in self._guesses:
            if guess.line.learner == number:
                guessed += [
                    (replace(guess.line, large=label.ink(guess.line.large)), label.text) for label in guess.labels
                ]
        approved = [(line, line.text) for line in self._approved]
        sources: list[tuple[SampleSource, float]] = [source(approved, _APPROVED_WEIGHT), source(guessed, 1)]
        own_weight = sum(weight for _, weight in sources)
        replayed, replayed_weight = source([(line, line.text) for line in self._replayed], 1)
        sources.append((replayed, min(replayed_weight, _REPLAYED_SHARE * own_weight)))
        if self._generator:
            sources.append(
                (SyntheticLines(self._generator, codec, network.architecture), _SYNTHETIC_SHARE * own_weight)
            )
        return [(each, weight) for each, weight in sources if weight]

    def _end_of_training(self) -> float:
        """Return the second of the work clock at which training ends, which leaves time for the tests."""
        seconds = 60 * self._plan.minutes
        material = self._material
        lines = len(material.unreviewed) + 2 * (len(material.held_out) + sum(map(len, self._guards.values())))
        planned = max(seconds - _SECONDS_TO_TEST_A_LINE * lines, 0.8 * seconds)
        # However long the lines took to gather, some of the time that was asked for goes to learning.
        return max(planned, self._clock.seconds() + 0.4 * seconds)

    def _train_network(self, number: int, *, networks: Sequence[Model], round_: _Round) -> tuple[Model, int]:
        """Train one network for one round, and return it with the number of steps that it took."""
        network = networks[number]
        sources = self._sample_sources(network, number)
        if not sources:
            return network, 0
        start = self._clock.seconds()

        def time_used(step: int) -> float:
            share = round_.first_share + (round_.last_share - round_.first_share) * step / round_.steps
            self._share_of_steps_done = max(self._share_of_steps_done, share)
            self._show_progress()
            return (self._clock.seconds() - start) / max(round_.end - start, 1e-3)

        seed = self._base.teaching.lessons * 100_000 + self._steps + number
        schedule = replace(SCHEDULE, steps=round_.steps, seed=seed)
        tuned, steps_taken = fine_tune(network, sources, schedule, time_used, threads_per_network(self._plan))
        return blended(network, tuned, _ROUND_BLEND if self._guesses else 1), steps_taken

    def _fine_tune(self, networks: Sequence[Model], guesser: Guesser | None) -> Sequence[Model]:
        """Train both networks side by side. With a guesser there are several rounds, each with new labels."""
        most_steps = _STEPS_A_LINE * len(self._guesses) + _STEPS_AN_APPROVED_LINE * len(self._approved)
        start = self._clock.seconds()
        seconds = self._end_of_training() - start
        for first_share, last_share in pairwise(_ROUNDS if guesser else (0, 1)):
            if guesser and self._steps:
                self._guesses = guesser.guess(networks)
            steps = max(FEWEST_STEPS, round((last_share - first_share) * most_steps))
            round_ = _Round(first_share, last_share, steps, end=start + last_share * seconds)
            train = partial(self._train_network, networks=networks, round_=round_)
            with ThreadPoolExecutor(NETWORKS) as pool:
                results = list(pool.map(train, range(NETWORKS)))
            networks = [network for network, _ in results]
            self._steps += sum(steps_taken for _, steps_taken in results)
        return networks

    def _trial(self, name: Message, lines: Sequence[LessonLine], new: Recognizer, *, raw: bool = False) -> Trial:
        """Compare the old model with `new` on these lines. With `raw`, compare their vowels and spelling too."""
        truths = [line.text for line in lines]
        before = [reading for _, reading in self._with_old_readings(lines)]
        with ThreadPoolExecutor(NETWORKS) as pool:
            after = list(pool.map(new.visual, (line.strip for line in lines)))
        raw_change = compare(truths, before, after, tidy) if raw else None
        return Trial(name, len(lines), compare(truths, before, after), raw_change)

    def _trial_without_truth(self, networks: Sequence[Model], guesser: Guesser) -> Trial | None:
        """Compare how many letters of the unreviewed lines the language model would change, before and after."""
        pairs = zip(guesser.first_doubts, guesser.doubts(networks), strict=True)
        counts = [(before.changed, after.changed, before.letters) for before, after in pairs]
        if not counts:
            return None
        return Trial(UNREVIEWED_LINES, len(counts), rate_change(np.array(counts)), has_truth=False)

    def _test(self, networks: Sequence[Model], guesser: Guesser | None) -> Lesson:
        """Compare these networks with the old model on the approved, the unreviewed and the guard lines."""
        first, second = networks
        new = Recognizer(first.paired_with(second), alternatives=False)
        held_out = self._material.held_out
        library_lines = sum(guess.from_library for guess in self._guesses)
        return Lesson(
            held_out=self._trial(HELD_OUT_LINES, held_out, new, raw=True) if held_out else None,
            unreviewed=self._trial_without_truth(networks, guesser) if guesser else None,
            guards=tuple(self._trial(name, lines, new) for name, lines in self._guards.items()),
            approved_lines=len(self._approved),
            library_lines=library_lines,
            guessed_lines=len(self._guesses) - library_lines,
            steps=self._steps,
            new_characters=first.codec.alphabet[len(self._base.codec.alphabet) :],
        )

    def _finished(self, networks: Sequence[Model], lesson: Lesson) -> Model:
        """Return the two networks as one model, with a new name, a calibration and a record of the lesson."""
        base = self._base
        first, second = networks
        model = first.paired_with(second)
        calibration = SELF_TAUGHT if self._guesses else base.calibration
        recognizer = Recognizer(replace(model, calibration=calibration), alternatives=False)
        readings = [(line.text, recognizer.read_strip(line.strip)) for line in self._material.held_out]
        legible = [(text, reading) for text, reading in readings if reading.visual]
        calibration = fit_calibration(legible, self._mixture, calibration)
        learnt = [line.text for line in self._approved]
        learnt += [" ".join(label.text for label in guess.labels) for guess in self._guesses if guess.is_corrected]
        learnt_other_language = has_other_language(learnt, Mixture(shipped_language_model()))
        record = TeachingRecord(
            origin=base.teaching.origin,
            lessons=base.teaching.lessons + 1,
            lines=tuple(sorted({*base.teaching.lines, *(line.key for line in self._approved)})),
            time=now().isoformat(),
            lesson=lesson.to_dict(),
            chosen_by_page=self._material.chosen_by_page,
            knows_other_language=base.teaching.knows_other_language or learnt_other_language,
        )
        name = f"{record.origin}-taught-{record.lessons}"
        card = {**base.card, "base": {"name": base.name, "sha256": base.digest}}
        return replace(model, name=name, card=card, calibration=calibration).with_teaching(record)


def give_lesson(material: Material, plan: Plan, counsel: Counsel, report: Report, clock: WorkClock) -> Taught:
    """Give a lesson in this process."""
    return _LessonRun(material, plan, counsel, report, clock).run()
