"""This module makes suggestions for one manuscript, and learns from its approved lines how far to trust each model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from athar.domain import Advice, Difference, Match, Parallel, ParallelState, Verdict
from athar.domain.word_correspondence import attach
from athar.evidence.parallels.check_parallel_against_ink import compare_match
from athar.evidence.suggestions.proposal_confidence import undotted_share
from athar.evidence.suggestions.proposed_wordings import Gate
from athar.evidence.suggestions.word_confidence_and_choices import Corrections, entries
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from recognizer.language.letter_folding import letters
from recognizer.language.model_mixture import Lexicon, Mixture, Weights
from recognizer.language.ngram import NgramModel
from recognizer.messages import Message
from recognizer.reading import Reading

OWN_MODEL = Message("this project's words")
"""`Advice.model` gives this name to the language model that is made from the project's approved lines."""
PARALLEL = Message("the parallel")
"""`Advice.model` gives this name to a parallel that supplied words."""
TRIAL_LINES = 30
"""The models are weighed on this many of the latest approved lines."""

# A setting has to put right this many more letters than the usual one to take its place.
_MARGIN = 4
_FEWEST_TRIALS = 5
# One line's fit is noisy, and a hard line fits no model; a few lines together tell the language.
_FIT_LINES = 8
_MOST_CACHED_FITS = 500
_SHORT_LINE = 12
# The gate shuts if the general model's fit to those lines is no better than this, in nats a letter.
_LEAST_FIT = -0.28
# A line that fits better than this needs no others to judge by.
_PLAIN_FIT = 0.2


@dataclass(frozen=True)
class ModelWeights:
    """These weights say how much the general language model and the project's own words count."""

    general: float
    """This is the general model's weight as a multiple of the usual one. At 0 the model is left out."""
    own: float


SETTINGS = (
    ModelWeights(1, 0.1),
    ModelWeights(1, 0.4),
    ModelWeights(0.5, 0.2),
    ModelWeights(1, 0),
    ModelWeights(0, 0.5),
    ModelWeights(0, 0),
)
"""These weights are tried on approved lines. The usual setting comes first."""


class _ApprovedLine(NamedTuple):
    visual: str
    text: str


def _sample(readings: Sequence[Reading]) -> list[Reading]:
    """Return a few long lines, spread evenly over those given, to judge their language by."""
    long_lines = [reading for reading in readings if len(reading.visual) > _SHORT_LINE]
    step = max(1, len(long_lines) // _FIT_LINES)
    return long_lines[::step][:_FIT_LINES]


def _model_names(mixture: Mixture, differences: Sequence[Difference]) -> Message:
    """Name the language models that had a say, and the parallel if it supplied words."""
    names = []
    if mixture.general and mixture.general.name:
        names.append(mixture.general.name)
    if mixture.own_share:
        names.append(OWN_MODEL)
    if any(difference.verdict is Verdict.SUPPORTED for difference in differences):
        names.append(PARALLEL)
    return Message.joined(names, " + ")


class Suggester:
    """A suggester works out advice for lines from a general language model and the project's approved lines.

    A line's own approved text is left out when that line is advised on, or the models would seem better than they are.
    """

    def __init__(self, general: NgramModel | None) -> None:
        self.general = general
        self._lexicon = Lexicon()
        self._lines: dict[str, _ApprovedLine] = {}
        self._outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        """This counts, for the letters of each word as it was read, the texts that were approved in its place."""
        self._trials: dict[str, list[int]] = {}
        """This holds, by line id, the letters that each setting tried so far got wrong."""
        self._fits: dict[bytes, float] = {}

    def _count(self, line: _ApprovedLine, count: int) -> None:
        """Add a line's words and corrections to the counts or, with a count of -1, take them out."""
        for word in letters(line.text).split():
            self._lexicon.add(word, count)
        words = line.visual.split()
        for word, (start, end) in zip(words, attach(words, line.text), strict=True):
            self._outcomes[letters(word)][line.text[start:end]] += count

    def learn(self, line_id: str, visual: str, text: str | None) -> None:
        """Take in a line's approved text or, given None, forget it."""
        if self._lines.get(line_id) == (visual, text):
            return
        self._trials.pop(line_id, None)
        if line_id in self._lines:
            self._count(self._lines.pop(line_id), -1)
        if text:
            self._lines[line_id] = _ApprovedLine(visual, text)
            self._count(self._lines[line_id], 1)

    @contextmanager
    def _without(self, line_id: str) -> Iterator[None]:
        """Leave out what was learnt from this line, for the duration of a `with` block."""
        own = self._lines.get(line_id, _ApprovedLine("", ""))
        self._count(own, -1)
        try:
            yield
        finally:
            self._count(own, 1)

    def _corrections(self, reading: Reading) -> Corrections:
        """Return the texts that the scholar has most often approved for the words of this reading."""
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
        analysis = LineAnalysis(reading, self._mixture(setting))
        match = parallel.matches[0] if parallel.state is ParallelState.UNIQUE else None
        differences = compare_match(analysis, match) if match else ()
        is_unreviewed = bool(match and match.is_unreviewed_copy)
        gate = self._gate(analysis, nearby) if gated else Gate.OPEN
        undotted = undotted_share(nearby or [reading])
        found = entries(
            analysis, self._corrections(reading), differences, gate=gate, unreviewed=is_unreviewed, undotted=undotted
        )
        return Advice(found, _model_names(analysis.mixture, differences), parallel, differences)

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
        """Compare a line's reading with a passage, and test each of their differences against the ink."""
        with self._without(line_id):
            return compare_match(LineAnalysis(reading, self.mixture), match)

    @property
    def mixture(self) -> Mixture:
        """Return the language models, weighted by the best setting so far."""
        return self._mixture(self.setting)

    def untried(self) -> str | None:
        """Return the id of a recent approved line that some setting has yet to be tried on, if there is one.

        The trials on older lines are forgotten.
        """
        read_lines = (line_id for line_id, line in reversed(self._lines.items()) if line.visual)
        latest = list(islice(read_lines, TRIAL_LINES))
        self._trials = {line_id: self._trials[line_id] for line_id in latest if line_id in self._trials}
        for line_id in latest:
            if len(self._trials.get(line_id, ())) < len(SETTINGS):
                return line_id
        return None

    def try_on(self, line_id: str, reading: Reading) -> None:
        """Count the letters that one more setting's suggestion gets wrong on an approved line."""
        errors = self._trials.setdefault(line_id, [])
        with self._without(line_id):
            suggested = self._advise(reading, SETTINGS[len(errors)], Parallel()).text
        errors.append(Levenshtein.distance(letters(suggested), letters(self._lines[line_id].text)))

    def errors(self) -> dict[ModelWeights, int]:
        """Return how many letters each setting got wrong. All have 0 until enough lines have been fully tried."""
        finished = [errors for errors in self._trials.values() if len(errors) == len(SETTINGS)]
        if len(finished) < _FEWEST_TRIALS:
            return dict.fromkeys(SETTINGS, 0)
        return {setting: sum(errors[index] for errors in finished) for index, setting in enumerate(SETTINGS)}

    @property
    def setting(self) -> ModelWeights:
        """Return the usual setting, unless another has made clearly fewer errors on the approved lines."""
        errors = self.errors()
        usual = SETTINGS[0]
        best = min(SETTINGS, key=errors.__getitem__)
        return best if errors[best] + _MARGIN < errors[usual] else usual
