"""Reading lines through ONNX Runtime."""

from dataclasses import replace

import numpy as np

from recognizer import onnx_graph
from recognizer.array_types import Floats, Pixels
from recognizer.ctc.decoding import greedy_words, legibility, mean_peak
from recognizer.direction import Direction
from recognizer.errors import ModelError
from recognizer.geometry import Points, Track, likely_angles
from recognizer.kraken_models.architecture import KrakenArchitecture
from recognizer.kraken_models.symbols import in_characters
from recognizer.line_image import LineImage
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.posteriors import Posteriors
from recognizer.reading import Reading

# A line that reads this surely is the right way up, and the other way is not tried.
_PLAINLY_UPRIGHT = 0.93


class Recognizer:
    """Safe to share between threads. Each call uses one core: lines in parallel beat layers in parallel."""

    def __init__(self, model: Model, *, alternatives: bool = True) -> None:
        """Without `alternatives`, readings have no N-best list."""
        self.model, self._alternatives, architecture = model, alternatives, model.architecture
        try:
            if isinstance(architecture, KrakenArchitecture):
                from recognizer.kraken_models import onnx_graph as foreign_graph

                self._session = onnx_graph.session(foreign_graph.build(model, architecture))
            else:
                self._session = onnx_graph.session(onnx_graph.build(model, architecture))
            if self.run(np.zeros((architecture.height, 33), np.uint8)).shape[1] != model.codec.size:
                raise ValueError
        except ModelError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise ModelError(Message("The weights of the model {0} do not fit its network.", model.name)) from error

    def scores(self, ink: Pixels) -> Floats:
        """The network's own output."""
        return np.asarray(self._session.run(None, {"ink": ink[None, None] / np.float32(255)})[0][:, 0])

    def run(self, strip: Pixels) -> Floats:
        """Log-probabilities by frame and label."""
        codec, architecture = self.model.codec, self.model.architecture
        if not isinstance(architecture, KrakenArchitecture):
            return self.scores(strip)
        # kraken's networks run from left to right, whatever the script.
        way = -1 if codec.direction is Direction.RTL else 1
        return in_characters(self.scores(strip[:, ::way])[::way], codec, architecture.compounds)

    def visual(self, strip: Pixels) -> str:
        """The greedy reading alone."""
        return " ".join(word.text for word in greedy_words(Posteriors.prune(self.run(strip), self.model.codec)))

    def _attempt(self, line: LineImage) -> tuple[Posteriors, Track]:
        table, architecture = self.run(line.pixels), self.model.architecture
        stride = (
            line.pixels.shape[1] / len(table) if isinstance(architecture, KrakenArchitecture) else architecture.stride
        )
        return Posteriors.prune(table, self.model.codec), replace(line.track, step=line.track.step * stride)

    def _decode(self, posteriors: Posteriors, track: Track) -> Reading:
        return Reading.decode(self.model.name, posteriors, track, self.model.calibration, self._alternatives)

    def read_strip(self, strip: Pixels) -> Reading:
        """Of a line that is cut out already. Its track is in the strip's columns."""
        return self._decode(*self._attempt(LineImage(strip, Track(0, 0, 1))))

    def read(self, page: Pixels, polygon: Points, baseline: Points = (), oriented: bool = False) -> Reading:
        """Read one line of a grey page, whichever way up it makes more sense unless it is `oriented`."""
        first, *others = likely_angles(polygon, baseline, oriented)
        attempts = [self._attempt(self.model.cut(page, polygon, baseline, first))]
        if others and mean_peak(attempts[0][0]) < _PLAINLY_UPRIGHT:
            attempts += [self._attempt(self.model.cut(page, polygon, baseline, angle)) for angle in others]
        return self._decode(*max(attempts, key=lambda attempt: legibility(attempt[0])))
