"""The language models at work on one manuscript: what they learn from approved lines, and how far each is trusted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from rapidfuzz.distance import Levenshtein

from athar.domain import Advice, Difference, Match, Parallel, ParallelState, Verdict
from athar.domain.text_spans import attach
from athar.evidence.parallels.ink_test import compare
from athar.evidence.suggestions.line_analysis import LineAnalysis
from athar.evidence.suggestions.word_choices import Corrections, Gate, entries
from recognizer.language.letters import letters
from recognizer.language.mixture import Lexicon, Mixture, Weights
from recognizer.language.ngram import NgramModel
from recognizer.messages import Message
from recognizer.reading import Reading

OWN_MODEL = Message("this project's words")
PARALLEL = Message("the parallel")
TRIAL_LINES = 30
"""The models are weighed on this many of the latest approved lines."""

# A setting has to put right this many more letters than the usual one to take its place.
_MARGIN = 4
_FEWEST_TRIALS = 5
# One line's fit is noisy, and a hard line fits no model; a few lines together tell the language.
_FIT_LINES = 8
_MOST_CACHED_FITS = 500
_SHORT_LINE = 12
_LEAST_FIT = -0.28
_PLAIN_FIT = 0.2


@dataclass(frozen=True)
class ModelWeights:
    general: float
    """The general model's weight as a multiple of the usual one; 0 withholds it."""
    own: float


SETTINGS = (
    ModelWeights(1, 0.1),
    ModelWeights(1, 0.4),
    ModelWeights(0.5, 0.2),
    ModelWeights(1, 0),
    ModelWeights(0, 0.5),
    ModelWeights(0, 0),
)
"""The usual one comes first."""


def _sample(readings: Sequence[Reading]) -> list[Reading]:
    """Return a few long lines, spread evenly over those given, to judge their language by."""
    long_lines = [reading for reading in readings if len(reading.visual) > _SHORT_LINE]
    step = max(1, len(long_lines) // _FIT_LINES)
    return long_lines[::step][:_FIT_LINES]


class Suggester:
    """A line is never advised on with its own approved text: that would only flatter the models."""

    def __init__(self, general: NgramModel | None) -> None:
        self.general = general
        self._lexicon = Lexicon()
        self._lines: dict[str, tuple[str, str]] = {}
        self._outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        self._trials: dict[str, list[int]] = {}
        self._fits: dict[bytes, float] = {}

    def _count(self, visual: str, text: str, count: int) -> None:
        for word in letters(text).split():
            self._lexicon.add(word, count)
        words = visual.split()
        for word, (start, end) in zip(words, attach(words, text), strict=True):
            self._outcomes[letters(word)][text[start:end]] += count

    def learn(self, line_id: str, visual: str, text: str | None) -> None:
        """Take in a line's approved text or, given None, forget it."""
        if self._lines.get(line_id) == (visual, text):
            return
        self._trials.pop(line_id, None)
        if line_id in self._lines:
            self._count(*self._lines.pop(line_id), -1)
        if text:
            self._lines[line_id] = (visual, text)
            self._count(visual, text, 1)

    @contextmanager
    def _without(self, line_id: str) -> Iterator[None]:
        own = self._lines.get(line_id, ("", ""))
        self._count(*own, -1)
        try:
            yield
        finally:
            self._count(*own, 1)

    def _corrections(self, reading: Reading) -> Corrections:
        found = {}
        for word in {letters(word.text) for word in reading.words} & self._outcomes.keys():
            seen = self._outcomes[word]
            shares = [(text, count / (seen.total() + 1)) for text, count in seen.most_common(2) if text]
            # A word of a letter or two is misread in too many ways to say anything of the next time.
            found[word] = [(text, share) for text, share in shares if share > 0.2 and len(word) > 2]
        return found

    def _mixture(self, setting: ModelWeights) -> Mixture:
        usual = Weights()
        weights = replace(usual, general=usual.general * (setting.general or 1), own=setting.own)
        return Mixture(self.general if setting.general else None, self._lexicon, weights)

    def _general_fit(self, reading: Reading) -> float:
        """Return how well the general model alone explains the line. No decision changes that, so it is cached."""
        key = reading.posteriors.packed
        if key not in self._fits:
            if len(self._fits) >= _MOST_CACHED_FITS:
                self._fits.clear()
            self._fits[key] = LineAnalysis(reading, Mixture(self.general, Lexicon(), Weights())).fit
        return self._fits[key]

    def prepare_gate(self, nearby: Sequence[Reading]) -> bool:
        """Work out the fit of one more line that the gate may need, and say whether there was one."""
        waiting = [reading for reading in _sample(nearby) if reading.posteriors.packed not in self._fits]
        if self.general is None or not waiting:
            return False
        self._general_fit(waiting[0])
        return True

    def _gate(self, analysis: LineAnalysis, nearby: Sequence[Reading]) -> Gate:
        """Shut the gate for a general model that does not suit the text, judged by this line and those near it."""
        if analysis.mixture.general is None or analysis.fit > _PLAIN_FIT:
            return Gate.BY_WORD
        others = [self._general_fit(reading) for reading in _sample(nearby) if reading != analysis.reading]
        pooled = (2 * analysis.fit + sum(others)) / (2 + len(others))
        return Gate.BY_WORD if pooled > _LEAST_FIT else Gate.SHUT

    def _advise(
        self,
        reading: Reading,
        setting: ModelWeights,
        parallel: Parallel,
        nearby: Sequence[Reading] = (),
        *,
        gated: bool = True,
    ) -> Advice:
        analysis = LineAnalysis(reading, mixture := self._mixture(setting))
        differences = compare(analysis, parallel.matches[0].text) if parallel.state is ParallelState.UNIQUE else ()
        supported = any(difference.verdict is Verdict.SUPPORTED for difference in differences)
        names = [mixture.general and mixture.general.name, mixture.own_share and OWN_MODEL, supported and PARALLEL]
        found = entries(
            analysis, self._corrections(reading), differences, gate=self._gate(analysis, nearby) if gated else Gate.OPEN
        )
        return Advice(found, Message.joined(filter(None, names), " + "), parallel, differences)

    def advise(
        self,
        line_id: str,
        reading: Reading,
        parallel: Parallel | None = None,
        *,
        nearby: Sequence[Reading] = (),
        gated: bool = True,
    ) -> Advice:
        """Return a line's word choices and suggestion. Only a unique parallel has a say in them.

        `nearby` are the readings of the line's page, which show whether the language model suits the text.
        """
        with self._without(line_id):
            return self._advise(reading, self.setting, parallel or Parallel(), nearby, gated=gated)

    def compare(self, line_id: str, reading: Reading, match: Match) -> tuple[Difference, ...]:
        with self._without(line_id):
            return compare(LineAnalysis(reading, self.mixture), match.text)

    @property
    def mixture(self) -> Mixture:
        return self._mixture(self.setting)

    def untried(self) -> str | None:
        """One of the latest approved lines that some setting has yet to be tried on."""
        latest = list(islice((line for line in reversed(self._lines) if self._lines[line][0]), TRIAL_LINES))
        self._trials = {line: self._trials[line] for line in latest if line in self._trials}
        return next((line for line in latest if len(self._trials.get(line, ())) < len(SETTINGS)), None)

    def try_on(self, line_id: str, reading: Reading) -> None:
        """Count the letters that one more setting's suggestion gets wrong on an approved line."""
        errors = self._trials.setdefault(line_id, [])
        with self._without(line_id):
            suggested = self._advise(reading, SETTINGS[len(errors)], Parallel()).text
        errors.append(Levenshtein.distance(letters(suggested), letters(self._lines[line_id][1])))

    def errors(self) -> dict[ModelWeights, int]:
        done = [errors for errors in self._trials.values() if len(errors) == len(SETTINGS)]
        done = done if len(done) >= _FEWEST_TRIALS else []
        return {setting: sum(errors[index] for errors in done) for index, setting in enumerate(SETTINGS)}

    @property
    def setting(self) -> ModelWeights:
        errors = self.errors()
        return min(SETTINGS, key=lambda setting: errors[setting] + _MARGIN * (setting != SETTINGS[0]))
