"""What one model made of one line."""

from dataclasses import dataclass
from functools import cached_property

from recognizer.decoding import Alternative, Word, greedy_words, mean_peak, n_best
from recognizer.geometry import Points, Track
from recognizer.posteriors import Posteriors


@dataclass(frozen=True)
class Reading:
    model: str
    visual: str
    confidence: float
    alternatives: tuple[Alternative, ...]
    posteriors: Posteriors
    track: Track
    """Where the frames lie on the page."""

    @staticmethod
    def decode(model: str, posteriors: Posteriors, track: Track) -> "Reading":
        visual = " ".join(word.text for word in greedy_words(posteriors))
        return Reading(model, visual, mean_peak(posteriors), n_best(posteriors), posteriors, track)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return greedy_words(self.posteriors)

    def outline(self, word: Word, polygon: Points) -> Points:
        """The word's rectangle on the page, given its line's polygon."""
        return self.track.outline(polygon, word.first_frame, word.end_frame)
