"""What PAGE and ALTO have in common: a page's lines, as a file describes them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from athar.domain import Line, LineRecord, Region
from recognizer.geometry import Points, area, around_baseline, axes, bounds, likely_angles, rounded

_FARTHEST = 1e6
_PROPORTION_TOLERANCE = 0.01

# Region names as PAGE, SegmOnto, eScriptorium, Transkribus and Calfa spell them. The first match wins.
_REGIONS = (
    (Region.CATCHWORD, "catch"),
    (Region.FOOTNOTES, "footnote|endnote"),
    (Region.MARGIN, "margin|gloss|commentary"),
    (Region.HEADER, "header|running"),
    (Region.OTHER, "number|footer|signature|quire|stamp|seal|digitization|floating|credit|^other$"),
)


@dataclass(frozen=True)
class Layout:
    image: str
    """The image's name as the file gives it, which may be empty."""
    size: tuple[float, float] | None
    """The width and height that the coordinates refer to."""
    lines: tuple[LineRecord, ...]
    warnings: tuple[str, ...] = ()


def region_named(label: str) -> Region:
    return next((region for region, pattern in _REGIONS if re.search(pattern, label.lower())), Region.BODY)


def numbers(values: Iterable[str | None]) -> list[float]:
    """The values as coordinates, or nothing if one of them is not a coordinate."""
    try:
        parsed = [float(value or "") for value in values]
    except ValueError:
        return []
    return parsed if all(abs(value) < _FARTHEST for value in parsed) else []


def is_machines(confidences: Iterable[str | None]) -> bool:
    """A person's text has no confidence, or a confidence of 1."""
    return any(numbers([confidence]) not in ([], [1]) for confidence in confidences)


def page_size(width: str | None, height: str | None) -> tuple[float, float] | None:
    size = numbers([width, height])
    return (size[0], size[1]) if size and min(size) > 0 else None


def points(text: str | None) -> Points:
    values = numbers((text or "").replace(",", " ").split())
    return () if len(values) % 2 else rounded(np.reshape(values, (-1, 2)))


def scale_to(layout: Layout, width: int, height: int) -> Layout | None:
    """The layout on an image of this size, or None if their proportions differ."""
    if layout.size is None or layout.size == (width, height):
        return layout
    factors = np.array([width, height]) / layout.size
    if abs(factors[0] / factors[1] - 1) > _PROPORTION_TOLERANCE + 1 / min(width, height):
        return None

    def scaled(line: Line) -> Line:
        polygon, baseline = (rounded(np.reshape(p, (-1, 2)) * factors) for p in (line.polygon, line.baseline))
        return replace(line, polygon=polygon, baseline=baseline)

    return replace(layout, size=(width, height), lines=tuple(replace(r, line=scaled(r.line)) for r in layout.lines))


def _line_spacing(lines: Iterable[Line]) -> float | None:
    baselines = [line.baseline for line in lines if len(set(line.baseline)) > 1]
    gaps = [
        abs(float((np.mean(b, axis=0) - np.mean(a, axis=0)) @ axes(likely_angles((), a)[0])[1]))
        for a, b in pairwise(baselines)
    ]
    # The two halves of a verse follow each other at no distance.
    wide = [gap for gap in gaps if gap > 0.3 * np.mean(gaps)]
    return float(np.median(wide)) if wide else None


def completed(layout: Layout, width: int, height: int) -> Layout:
    """Every line with a name of its own, and with a usable polygon or a warning that it has none."""
    spacing = _line_spacing(record.line for record in layout.lines) or max(width, height) / 25
    given = {record.line.name for record in layout.lines}
    seen: set[str] = set()
    lines, warnings = [], list(layout.warnings)
    for number, record in enumerate(layout.lines, 1):
        line = record.line
        name = line.name
        if not name or name in seen:
            name = f"{name or 'l'}_{number}"
            while name in given or name in seen:
                name += "_"
            if line.name:
                warnings.append(f"two lines have the id {line.name}; the second is now {name}")
        seen.add(name)
        baseline = line.baseline if len(set(line.baseline)) > 1 else ()
        polygon = line.polygon if area(line.polygon) >= 4 else ()
        if baseline and not polygon:
            polygon = around_baseline(baseline, spacing)
        if polygon:
            left, top, right, bottom = bounds(polygon)
            if right <= 0 or bottom <= 0 or left >= width or top >= height:
                polygon = baseline = ()
        # PAGE cannot hold a negative coordinate.
        polygon, baseline = (tuple((max(x, 0), max(y, 0)) for x, y in shape) for shape in (polygon, baseline))
        if not polygon:
            warnings.append(f"line {name} has no usable outline on the page, so it is kept but cannot be read")
        lines.append(replace(record, line=replace(line, name=name, polygon=polygon, baseline=baseline)))
    return replace(layout, lines=tuple(lines), warnings=tuple(warnings))
