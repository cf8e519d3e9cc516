"""What one model made of one line."""

import math
import statistics
from dataclasses import dataclass
from functools import cached_property

from recognizer.calibration import Calibration, Features, logit, predict
from recognizer.codec import BLANK
from recognizer.ctc.decoding import Alternative, Word, greedy_words, mean_peak, n_best
from recognizer.geometry import Track
from recognizer.posteriors import Posteriors

_HOPELESS = 0.25


def line_features(posteriors: Posteriors) -> Features:
    """How sure the characters are, and how much doubt all frames hold for each of them."""
    labels, probabilities = posteriors.best_path()
    doubt = (len(probabilities) - sum(probabilities)) / max(1, sum(label != BLANK for label in labels))
    return {"peaks": logit(mean_peak(posteriors)), "doubt": math.log(doubt + 1e-3)}


@dataclass(frozen=True)
class Reading:
    model: str
    visual: str
    confidence: float
    """The expected share of its letters that are right."""
    alternatives: tuple[Alternative, ...]
    """The N-best list. It is empty if none was asked for, or if the model could make nothing of the line."""
    posteriors: Posteriors
    track: Track
    """Where the frames lie on the page."""
    calibration: Calibration

    @staticmethod
    def decode(
        model: str, posteriors: Posteriors, track: Track, calibration: Calibration, listed: bool = True
    ) -> "Reading":
        visual = " ".join(word.text for word in greedy_words(posteriors))
        confidence = predict(calibration.line, line_features(posteriors)) if visual else 0.0
        # Where no frame favours any label, as with a model for another script, a search costs most and finds nothing.
        hopeless = statistics.fmean(posteriors.best_path()[1]) < _HOPELESS
        alternatives = n_best(posteriors) if listed and not hopeless else ()
        return Reading(model, visual, confidence, alternatives, posteriors, track, calibration)

    @property
    def likeliest(self) -> str:
        """The first text of the N-best list, or the visual reading where there is no list."""
        return self.alternatives[0].text if self.alternatives else self.visual

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return greedy_words(self.posteriors)
