"""What Athar keeps of a kraken model beside its weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from recognizer.array_types import Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points
from recognizer.kraken_models.line_image import cut_box, cut_polygon
from recognizer.line_image import LineImage

Compound = tuple[tuple[int, ...], str]


@dataclass(frozen=True)
class KrakenArchitecture:
    preparation: ClassVar[str] = "kraken-1"

    height: int
    spec: str
    """VGSL. Empty for a network that was traced, whose ONNX graph stands in place of its weights."""
    boxes: bool
    """It was trained on boxes rather than on polygons with baselines."""
    bilevel: bool
    compounds: tuple[Compound, ...] = ()
    """Symbols of several labels or several characters. Their labels follow those of the alphabet."""

    @staticmethod
    def from_dict(values: Mapping[str, Any]) -> "KrakenArchitecture":
        return KrakenArchitecture(
            **{**values, "compounds": tuple((tuple(code), text) for code, text in values["compounds"])}
        )

    def cut(
        self, page: Pixels, polygon: Points, baseline: Points, angle: float, direction: Direction, scale: int = 1
    ) -> LineImage:
        prepare = cut_box if self.boxes else cut_polygon
        line = prepare(page, polygon, baseline, angle, self.height, scale, self.bilevel)
        return line.reversed() if direction is Direction.RTL else line
