"""This module converts text between logical order and frame order.

Frames run in the line's reading direction. Digits and Latin words inside an Arabic line run against
it, so the network meets their last character first.
"""

import unicodedata
from enum import StrEnum
from itertools import groupby

from bidi import algorithm


class Direction(StrEnum):
    """A line is read either from right to left or from left to right."""

    RTL = "rtl"
    LTR = "ltr"


# Characters of these Unicode bidirectional classes run against a line of each direction.
_OPPOSING_CLASSES = {Direction.RTL: {"L", "EN", "AN"}, Direction.LTR: {"R", "AL", "AN"}}
# All other classes count as neutral, since explicit embeddings leave no ink and unassigned characters have no class.
_RESOLVABLE_CLASSES = {"L", "R", "AL", "EN", "ES", "ET", "AN", "CS", "NSM", "WS", "ON"}


def _runs_one_way(text: str, direction: Direction) -> bool:
    """Say whether the text has no character that runs against the line."""
    return _OPPOSING_CLASSES[direction].isdisjoint(map(unicodedata.bidirectional, set(text)))


def _embedding_levels(text: str, direction: Direction) -> list[int]:
    """Return each character's level in the Unicode bidirectional algorithm, counting the line's own level as 0."""
    storage = algorithm.get_empty_storage()
    storage["base_level"] = 1 if direction is Direction.RTL else 0
    storage["base_dir"] = "R" if direction is Direction.RTL else "L"
    plain = "".join(char if unicodedata.bidirectional(char) in _RESOLVABLE_CLASSES else "!" for char in text)
    algorithm.get_embedding_levels(plain, storage)
    algorithm.explicit_embed_and_overrides(storage, False)
    algorithm.resolve_weak_types(storage, False)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    return [char["level"] - storage["base_level"] for char in storage["chars"]]


def runs_against(text: str, direction: Direction) -> list[bool]:
    """Say for each character whether it belongs to a run that goes against the line's direction."""
    if _runs_one_way(text, direction):
        return [False] * len(text)
    against = [level % 2 == 1 for level in _embedding_levels(text, direction)]
    # The bidi library predates the rule that the two brackets of a pair go the same way.
    open_brackets: list[bool] = []
    for index, char in enumerate(text):
        if char in "([{":
            open_brackets.append(against[index])
        elif char in ")]}" and open_brackets:
            opened_against = open_brackets.pop()
            if opened_against:
                against[index] = True
    return against


def _reverse_runs(clusters: list[list[int]], levels: list[int], level: int) -> list[list[int]]:
    """Return the clusters, with every run of them at `level` or deeper in reverse order."""
    reordered: list[list[int]] = []
    for is_deep, group in groupby(clusters, lambda cluster: levels[cluster[0]] >= level):
        run = list(group)
        reordered.extend(run[::-1] if is_deep else run)
    return reordered


def permutation(text: str, direction: Direction) -> list[int]:
    """Return the indices that take the text from logical order to frame order, or back.

    A combining mark stays after the letter that carries it.
    """
    if _runs_one_way(text, direction):
        return list(range(len(text)))
    levels = _embedding_levels(text, direction)
    # A cluster holds the indices of one character and of its combining marks.
    clusters: list[list[int]] = []
    for index, char in enumerate(text):
        if clusters and unicodedata.bidirectional(char) == "NSM":
            clusters[-1].append(index)
        else:
            clusters.append([index])
    for level in range(max(levels), 0, -1):
        clusters = _reverse_runs(clusters, levels, level)
    return [index for cluster in clusters for index in cluster]


def reorder(text: str, direction: Direction) -> str:
    """Convert text from logical order to frame order, or back. Reversing the opposing runs does both."""
    return "".join(text[index] for index in permutation(text, direction))
