"""This module defines a reading, which is the result of running one model on one line."""

import math
from dataclasses import dataclass
from functools import cached_property

from recognizer.calibration import Calibration, Features, logit, predict
from recognizer.codec import BLANK
from recognizer.ctc.decoding import Alternative, Word, greedy_words, mean_peak, n_best
from recognizer.geometry import Track
from recognizer.posteriors import Posteriors

# No N-best list is made if the frames' likeliest labels have a mean probability below this.
_LEAST_MEAN_PROBABILITY = 0.25


def line_features(posteriors: Posteriors) -> Features:
    """Return the two features from which a line's confidence is predicted.

    "peaks" is the log-odds of the characters' mean peak probability. "doubt" is the logarithm of the probability
    that lies off the best path, summed over all frames and divided by the number of frames that are not blank.
    """
    labels, probabilities = posteriors.best_path()
    written_frames = int((labels != BLANK).sum())
    doubt = (len(probabilities) - float(probabilities.sum())) / max(1, written_frames)
    return {"peaks": logit(mean_peak(posteriors)), "doubt": math.log(doubt + 1e-3)}


@dataclass(frozen=True)
class Reading:
    """A reading holds the text that one model saw in one line, and the evidence for it."""

    model: str
    visual: str
    """The visual reading takes the likeliest label of each frame, and uses no language model."""
    confidence: float
    """The confidence is the expected share of the letters that are right."""
    alternatives: tuple[Alternative, ...]
    """This N-best list is empty if none was asked for, or if the model could make nothing of the line."""
    posteriors: Posteriors
    track: Track
    """The track says where the frames lie on the page."""
    calibration: Calibration

    @staticmethod
    def decode(
        model: str, posteriors: Posteriors, track: Track, calibration: Calibration, listed: bool = True
    ) -> "Reading":
        """Return the reading that the posteriors give. It has an N-best list only if `listed` is true."""
        visual = " ".join(word.text for word in greedy_words(posteriors))
        confidence = predict(calibration.line, line_features(posteriors)) if visual else 0.0
        # Where no frame favours any label, as with a model for another script, a search costs most and finds nothing.
        _, probabilities = posteriors.best_path()
        is_illegible = probabilities.mean() < _LEAST_MEAN_PROBABILITY
        alternatives = n_best(posteriors) if listed and not is_illegible else ()
        return Reading(model, visual, confidence, alternatives, posteriors, track, calibration)

    @property
    def likeliest(self) -> str:
        """Return the first text of the N-best list, or the visual reading where there is no list."""
        return self.alternatives[0].text if self.alternatives else self.visual

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """Return the words of the visual reading, in logical order."""
        return greedy_words(self.posteriors)
