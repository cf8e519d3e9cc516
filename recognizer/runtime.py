"""Reading lines through ONNX Runtime."""

from dataclasses import replace

import numpy as np

from recognizer import graph
from recognizer.arrays import Floats, Pixels
from recognizer.decoding import greedy_words, legibility, mean_peak
from recognizer.errors import ModelError
from recognizer.geometry import Points, Track, likely_angles
from recognizer.line_image import cut_line
from recognizer.model import Model
from recognizer.posteriors import Posteriors
from recognizer.reading import Reading

# A line that reads this surely is the right way up, and the other way is not tried.
_PLAINLY_UPRIGHT = 0.93


class Recognizer:
    """Safe to share between threads. Each call uses one core: lines in parallel beat layers in parallel."""

    def __init__(self, model: Model) -> None:
        self.model = model
        try:
            self._session = graph.session(graph.build(model))
            self.run(np.zeros((model.architecture.height, 32), np.uint8))
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise ModelError(f"The weights of the model {model.name} do not fit its network.") from error

    def run(self, strip: Pixels) -> Floats:
        """Log-probabilities by frame and label."""
        return np.asarray(self._session.run(None, {"ink": strip[None, None] / np.float32(255)})[0][:, 0])

    def visual(self, strip: Pixels) -> str:
        """The greedy reading alone."""
        return " ".join(word.text for word in greedy_words(Posteriors.prune(self.run(strip), self.model.codec)))

    def read_strip(self, strip: Pixels) -> Reading:
        """Of a line that is cut out already. Its track is in the strip's columns."""
        posteriors, track = (
            Posteriors.prune(self.run(strip), self.model.codec),
            Track(0, 0, self.model.architecture.stride),
        )
        return Reading.decode(self.model.name, posteriors, track, self.model.calibration)

    def _attempt(self, page: Pixels, polygon: Points, angle: float) -> tuple[Posteriors, Track]:
        codec, architecture = self.model.codec, self.model.architecture
        line = cut_line(page, polygon, angle, architecture.height, codec.direction)
        track = replace(line.track, step=line.track.step * architecture.stride)
        return Posteriors.prune(self.run(line.pixels), codec), track

    def read(self, page: Pixels, polygon: Points, baseline: Points = (), oriented: bool = False) -> Reading:
        """Read one line of a grey page, whichever way up it makes more sense unless it is `oriented`."""
        first, *others = likely_angles(polygon, baseline, oriented)
        attempts = [self._attempt(page, polygon, first)]
        if others and mean_peak(attempts[0][0]) < _PLAINLY_UPRIGHT:
            attempts += [self._attempt(page, polygon, angle) for angle in others]
        posteriors, track = max(attempts, key=lambda attempt: legibility(attempt[0]))
        return Reading.decode(self.model.name, posteriors, track, self.model.calibration)
