"""Conversion between logical order and frame order.

Frames run in the line's reading direction. Digits and Latin words inside an Arabic line run against
it, so the network meets their last character first.
"""

import unicodedata
from enum import StrEnum
from functools import partial
from itertools import groupby

from bidi import algorithm


class Direction(StrEnum):
    RTL = "rtl"
    LTR = "ltr"


_AGAINST = {Direction.RTL: {"L", "EN", "AN"}, Direction.LTR: {"R", "AL", "AN"}}
# Explicit embeddings leave no ink, and unassigned characters have no class: both count as neutral.
_RESOLVABLE = {"L", "R", "AL", "EN", "ES", "ET", "AN", "CS", "NSM", "WS", "ON"}


def _levels(text: str, direction: Direction) -> list[int]:
    storage = algorithm.get_empty_storage()
    storage["base_level"], storage["base_dir"] = (1, "R") if direction is Direction.RTL else (0, "L")
    plain = "".join(char if unicodedata.bidirectional(char) in _RESOLVABLE else "!" for char in text)
    algorithm.get_embedding_levels(plain, storage)
    algorithm.explicit_embed_and_overrides(storage, False)
    algorithm.resolve_weak_types(storage, False)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    return [char["level"] - storage["base_level"] for char in storage["chars"]]


def runs_against(text: str, direction: Direction) -> list[bool]:
    """For each character, whether it belongs to a stretch that runs against the line."""
    if _AGAINST[direction].isdisjoint(map(unicodedata.bidirectional, set(text))):
        return [False] * len(text)
    against, opened = [level % 2 == 1 for level in _levels(text, direction)], list[bool]()
    # The library predates the rule that the two brackets of a pair go the same way.
    for index, char in enumerate(text):
        if char in "([{":
            opened.append(against[index])
        elif char in ")]}" and opened and opened.pop():
            against[index] = True
    return against


def permutation(text: str, direction: Direction) -> list[int]:
    """The indices of `text` in the other order. Marks stay behind the letter that carries them."""
    if _AGAINST[direction].isdisjoint(map(unicodedata.bidirectional, set(text))):
        return list(range(len(text)))
    levels = _levels(text, direction)
    clusters: list[list[int]] = []
    for index, char in enumerate(text):
        if clusters and unicodedata.bidirectional(char) == "NSM":
            clusters[-1].append(index)
        else:
            clusters.append([index])

    def reaches(level: int, cluster: list[int]) -> bool:
        return levels[cluster[0]] >= level

    for level in range(max(levels), 0, -1):
        runs = [(deep, list(run)) for deep, run in groupby(clusters, partial(reaches, level))]
        clusters = [cluster for deep, run in runs for cluster in (run[::-1] if deep else run)]
    return [index for cluster in clusters for index in cluster]


def reorder(text: str, direction: Direction) -> str:
    """Logical order to frame order, or back: reversing the counter-running stretches does both."""
    return "".join(text[index] for index in permutation(text, direction))
