"""Which rows of a printed page are its running head, its body and its footnotes."""

import re
import statistics
from collections.abc import Sequence
from itertools import pairwise

from recognizer.layout.print_rows import TypeArea
from recognizer.layout.region import Region
from recognizer.text import unvowelled

_CALL = re.compile(r"[(\[]\s?(\d{1,3}|\*+|\w)\s?[)\]]|\d{1,3}\s?[-)]|=")
_NUMBER = re.compile(r"\W*(\d{1,4}|\w{0,2})\W*")


def sections(area: TypeArea, texts: Sequence[str]) -> list[Region]:
    """For each row, given its reading. A page number counts as part of the running head, wherever it stands."""
    heights, texts = area.heights, list(map(unvowelled, texts))
    gaps = [below - above for above, below in pairwise(heights)]
    pitch = statistics.median_low(gaps) if len(gaps) > 2 else 0.025

    def letter_width(start: int, end: int) -> float:
        length = sum(band.length - 0.5 * band.thickness for row in area.rows[start:end] for band in row)
        return length / max(1, sum(map(len, texts[start:end])))

    def ruled_above(row: int) -> bool:
        return any(heights[row - 1] < rule < heights[row] for rule in area.rules)

    first, end = 0, len(texts)
    if end > 1 and heights[-1] > 0.8 and _NUMBER.fullmatch(texts[-1]):
        end -= gaps[-1] > 1.25 * pitch or (texts[-1].strip("-() ").isdigit() and heights[-1] > 0.88)
    if end > 1 and heights[0] < 0.2:
        numbered = any(word.strip("-()").isdigit() for word in texts[0].split()[:1] + texts[0].split()[-1:])
        modest = heights[0] < 0.075 or numbered or letter_width(0, 1) < 0.95 * letter_width(1, min(end, 6))
        first = int(ruled_above(1) or texts[0].isdigit() or (gaps[0] > 1.25 * pitch and modest))

    def begins_notes(row: int) -> bool:
        size = letter_width(row, end) / letter_width(first, row)
        called, apart = bool(_CALL.match(texts[row])), gaps[row - 1] > 1.25 * pitch
        if ruled_above(row):
            return called or size < 0.95
        return (called and size < (0.97 if apart else 0.87)) or (gaps[row - 1] > 1.7 * pitch and size < 0.87)

    candidates = [row for row in range(first + 1, end) if begins_notes(row)]
    notes = min(candidates, key=lambda row: (not ruled_above(row), gaps[row - 1] < 1.25 * pitch), default=end)
    counts = ((Region.HEADER, first), (Region.BODY, notes - first), (Region.FOOTNOTES, end - notes))
    return [region for region, count in (*counts, (Region.HEADER, len(texts) - end)) for _ in range(count)]
