"""A page's new layout from the line finder, fitted around what people have done on it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from athar.domain import LineRecord
from athar.domain.carried_work import CarriedWork
from athar.workflows.lines.replace_lines import NextLine
from recognizer.geometry import overlap, same_ink

_SAME_LINE = 0.7


def _is_edited(record: LineRecord) -> bool:
    return (record.line.oriented and not record.line.found) or bool(record.rivals)


def refound(present: Sequence[LineRecord], found: Sequence[LineRecord]) -> list[NextLine]:
    """A line that holds work passes it to a new line on the same ink, or else stays, as an edited line always does."""
    touching = [[new for new, f in enumerate(found) if same_ink(r.line.polygon, f.line.polygon)] for r in present]
    held = [old for old, record in enumerate(present) if _is_edited(record) or not CarriedWork.of(record).is_empty]
    taken = {new for old in held for new in touching[old]}
    # A found line that gives way may have covered other lines too, whose ink must not be left without one.
    while more := [old for old in range(len(present)) if old not in held and taken.intersection(touching[old])]:
        held, taken = sorted(held + more), taken.union(*(touching[old] for old in more))
    heirs = []
    for old in held:
        record, heir = present[old], NextLine(present[old])
        if len(touching[old]) == 1 and not _is_edited(record):
            new, alone = found[touching[old][0]], sum(touching[old][0] in touching[other] for other in held) == 1
            share = overlap(record.line.polygon, new.line.polygon)
            if (
                alone
                and share >= _SAME_LINE
                and record.line.polygon != new.line.polygon
                and math.cos(record.angles[0] - new.angles[0]) > 0
            ):
                line = replace(new.line, name=record.line.name, region=record.line.region)
                heir = NextLine(replace(new, line=line), (record.line.id,))
        heirs.append(heir)
    # Decided text keeps its order, whatever the finder makes of the page.
    placed = list(zip(sorted(min(touching[old], default=len(found)) for old in held), heirs, strict=True))
    used = {present[old].line.name for old in held}
    names = (name for number in count(1) if (name := f"l{number}") not in used)
    placed += [
        (n, NextLine(replace(f, line=replace(f.line, name=next(names))))) for n, f in enumerate(found) if n not in taken
    ]
    return [heir for _, heir in sorted(placed, key=lambda pair: pair[0])]
