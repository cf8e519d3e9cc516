"""This module combines the line finder's new lines for a page with the lines that people have worked on."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, count

from athar.domain import LineRecord
from athar.domain.carry_work_to_new_lines import CarriedWork
from athar.workflows.lines.replace_lines import NextLine
from recognizer.geometry import overlap, same_ink

_SAME_LINE = 0.7
"""A found line can replace a present one only if their outlines overlap by at least this share."""


def _is_edited(record: LineRecord) -> bool:
    """Say whether a person has shaped the line or it is in conflict. Such a line is never replaced."""
    return (record.line.oriented and not record.line.found) or bool(record.rivals)


def _lines_to_keep(
    present: Sequence[LineRecord], touching: Sequence[Sequence[int]], staying: Collection[str]
) -> tuple[list[int], set[int]]:
    """Return the indices of the present lines that are kept, and of the found lines that give way to them.

    For each present line, `touching` lists the indices of the found lines on the same ink.
    """
    kept: list[int] = []
    displaced: set[int] = set()
    more = [
        index
        for index, record in enumerate(present)
        if record.line.id in staying or _is_edited(record) or not CarriedWork.of(record).is_empty
    ]
    while more:
        kept += more
        for index in more:
            displaced.update(touching[index])
        # A found line that gives way may have covered other present lines. They are kept too, or their ink is lost.
        more = [index for index, found in enumerate(touching) if index not in kept and displaced.intersection(found)]
    return sorted(kept), displaced


def _is_new_outline_of(old: LineRecord, new: LineRecord) -> bool:
    """Say whether a found line is the same line as a present one, the same way up but with a different outline."""
    return (
        overlap(old.line.polygon, new.line.polygon) >= _SAME_LINE
        and old.line.polygon != new.line.polygon
        and math.cos(old.angles[0] - new.angles[0]) > 0
    )


def _successor(old: LineRecord, candidates: Sequence[LineRecord]) -> NextLine:
    """Return the found line that takes over a kept line's work, or else the kept line itself."""
    if len(candidates) != 1 or _is_edited(old) or not _is_new_outline_of(old, candidates[0]):
        return NextLine(old)
    new = candidates[0]
    line = replace(new.line, name=old.line.name, region=old.line.region)
    if new.line.region is not old.line.region:
        line = replace(line, block=old.line.block)
    return NextLine(replace(new, line=line), parents=(old.line.id,))


def fit_found_lines(
    present: Sequence[LineRecord], found: Sequence[LineRecord], staying: Collection[str] = ()
) -> list[NextLine]:
    """Return a page's lines after the line finder has run on it again, in reading order.

    A present line that holds work passes it to a found line on the same ink, or stays if no single one matches it.
    A line that a person has shaped always stays, as do those whose ids are in `staying`. The found lines take the
    place of the rest.
    """
    touching = []
    for old in present:
        touching.append([index for index, new in enumerate(found) if same_ink(old.line.polygon, new.line.polygon)])
    kept, displaced = _lines_to_keep(present, touching, staying)
    kept_lines_touched = Counter(chain.from_iterable(touching[index] for index in kept))

    successors = []
    for index in kept:
        is_shared = any(kept_lines_touched[other] > 1 for other in touching[index])
        candidates = (
            [] if is_shared or present[index].line.id in staying else [found[other] for other in touching[index]]
        )
        successors.append(_successor(present[index], candidates))

    # The positions are sorted, so the kept lines keep their order even if the finder orders the page differently.
    positions = sorted(min(touching[index], default=len(found)) for index in kept)
    placed = list(zip(positions, successors, strict=True))
    used_names = {present[index].line.name for index in kept}
    all_names = (f"l{number}" for number in count(1))
    free_names = (name for name in all_names if name not in used_names)
    for position, new in enumerate(found):
        if position not in displaced:
            line = replace(new.line, name=next(free_names))
            placed.append((position, NextLine(replace(new, line=line))))
    placed.sort(key=lambda pair: pair[0])
    return [next_line for _, next_line in placed]
