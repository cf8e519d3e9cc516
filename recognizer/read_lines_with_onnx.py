"""This module reads lines with a recognition model, through ONNX Runtime."""

import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from recognizer import onnx_graph
from recognizer.array_types import Floats, Pixels
from recognizer.ctc.averaging import average
from recognizer.ctc.decoding import greedy_words, legibility, mean_peak
from recognizer.ctc.digit_sets import posteriors_in_one_digit_set
from recognizer.direction import Direction
from recognizer.errors import ModelError
from recognizer.geometry import Points, Track, likely_angles
from recognizer.integer_onnx_graph import fastest_builder
from recognizer.kraken_models.model_settings import KrakenArchitecture, chosen_preparation
from recognizer.kraken_models.symbol_order import in_characters
from recognizer.line_image import LineImage
from recognizer.messages import Message
from recognizer.model import Model
from recognizer.posteriors import Posteriors
from recognizer.reading import Reading

# A line with at least this mean peak probability is the right way up, and the other way is not tried.
_PLAINLY_UPRIGHT = 0.93


class _Attempt(NamedTuple):
    """An attempt is the network's output for a line that was cut out at one angle."""

    posteriors: Posteriors
    track: Track


def _build_graph(model: Model) -> bytes:
    if isinstance(model.architecture, KrakenArchitecture):
        from recognizer.kraken_models import onnx_graph as kraken_graph

        return kraken_graph.build(model, model.architecture)
    return onnx_graph.build(fastest_builder(model.weights), model.architecture)


class Recognizer:
    """A recognizer reads lines with one model, and is safe to share between threads.

    Each call uses one core, because reading several lines in parallel is faster than spreading one over several cores.
    """

    def __init__(self, model: Model, *, alternatives: bool = True) -> None:
        """Build the model's networks and check that they run. Without `alternatives`, readings have no N-best list."""
        self.model = model
        self._alternatives = alternatives
        try:
            self._sessions = [onnx_graph.session(_build_graph(network)) for network in model.networks]
            blank_strip = np.zeros((model.architecture.height, 33), np.uint8)
            if self.run(blank_strip).shape[1] != model.codec.size:
                raise ValueError
        except ModelError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise ModelError(Message("The weights of the model {0} do not fit its network.", model.name)) from error

    def with_each_preparation(self) -> list["Recognizer"]:
        """Return a recognizer for each way of cutting lines that may suit the model. They share its networks."""
        recognizers = []
        for model in self.model.with_each_preparation():
            recognizer = copy.copy(self)
            recognizer.model = model
            recognizers.append(recognizer)
        return recognizers

    def scores(self, ink: Pixels, network: int = 0) -> Floats:
        """Return one network's own output. For a kraken model, that is still in kraken's order and symbols."""
        batch = ink[None, None] / np.float32(255)
        output = self._sessions[network].run(None, {"ink": batch})[0]
        return np.asarray(output[:, 0])

    def _run_network(self, strip: Pixels, network: int) -> Floats:
        codec = self.model.codec
        architecture = self.model.architecture
        if not isinstance(architecture, KrakenArchitecture):
            return self.scores(strip, network)
        # kraken's networks run from left to right, whatever the script.
        step = -1 if codec.direction is Direction.RTL else 1
        table = self.scores(strip[:, ::step], network)[::step]
        return in_characters(table, codec, architecture.compounds)

    def run(self, strip: Pixels) -> Floats:
        """Return a strip's log-probabilities as a table of frames by labels, in reading direction."""
        return average([self._run_network(strip, network) for network in range(len(self._sessions))])

    def visual(self, strip: Pixels) -> str:
        """Return only the text of a strip's greedy reading."""
        posteriors = Posteriors.prune(self.run(strip), self.model.codec)
        return " ".join(word.text for word in greedy_words(posteriors))

    def _attempt(self, line: LineImage) -> _Attempt:
        table = self.run(line.pixels)
        architecture = self.model.architecture
        if isinstance(architecture, KrakenArchitecture):
            columns_per_frame = line.pixels.shape[1] / len(table)
        else:
            columns_per_frame = architecture.stride
        track = replace(line.track, step=line.track.step * columns_per_frame)
        return _Attempt(posteriors_in_one_digit_set(table, self.model.codec), track)

    def _decode(self, attempt: _Attempt) -> Reading:
        model = self.model
        return Reading.decode(model.name, attempt.posteriors, attempt.track, model.calibration, self._alternatives)

    def decode(self, table: Floats) -> Reading:
        """Return the reading of a table that `run` gave, or of a mean of such tables.

        It has no place on a page, and keeps the network's own labels for digits, so that it can be trained on.
        """
        return self._decode(_Attempt(Posteriors.prune(table, self.model.codec), Track(0, 0, 1)))

    def read_strip(self, strip: Pixels) -> Reading:
        """Read a line that is already cut out. The reading's track is measured in the strip's columns."""
        return self._decode(self._attempt(LineImage(strip, Track(0, 0, 1))))

    def _upright_attempt(self, page: Pixels, polygon: Points, baseline: Points, oriented: bool) -> _Attempt:
        first_angle, *other_angles = likely_angles(polygon, baseline, oriented)
        first = self._attempt(self.model.cut(page, polygon, baseline, first_angle))
        attempts = [first]
        if other_angles and mean_peak(first.posteriors) < _PLAINLY_UPRIGHT:
            attempts += [self._attempt(self.model.cut(page, polygon, baseline, angle)) for angle in other_angles]
        return max(attempts, key=lambda attempt: legibility(attempt.posteriors))

    def read(self, page: Pixels, polygon: Points, baseline: Points = (), oriented: bool = False) -> Reading:
        """Read one line of a grey page.

        A line that could stand either way up is read the way that is more legible, unless its baseline is `oriented`.
        Legibility also decides how the line is cut, if that is not known for the model.
        """
        if self.model.preparation_is_known:
            return self._decode(self._upright_attempt(page, polygon, baseline, oriented))
        attempts = [each._upright_attempt(page, polygon, baseline, oriented) for each in self.with_each_preparation()]
        legibilities = [legibility(attempt.posteriors) for attempt in attempts]
        return self._decode(attempts[chosen_preparation(legibilities, bool(baseline))])
