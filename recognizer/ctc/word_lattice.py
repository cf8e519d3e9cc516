"""This module finds what else each word of a line could be, given the ink, a language model and the words around it.

One beam search runs through the line. At each space of the visual reading its prefixes are recorded as arcs, and those
that end in the same letters are merged into one node. The beam is then free for the variants of the next word.

A prefix's text begins with a root of two characters. The code point of the first is the number of the node from which
the prefix grew, and the second is the last character before that node.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from recognizer.ctc.beam_search import Frame, Prefix, advance
from recognizer.language.model_mixture import Factors, Mixture

_BEAM = 28
_CUTOFF = 7e-4
# The search goes on from at most this many nodes after each word.
_MOST_NODES = 8
# Prefixes are merged if they share this many last characters.
_CONTEXT_LENGTH = 5
_ROOT_LENGTH = 2
# An arc keeps this share of its forward probability, even if all its continuations fell out of the beam.
_FORWARD_SHARE = 0.05


@dataclass(slots=True)
class Arc:
    """An arc is one way to read one word. It leads from a node before the word to a node after it."""

    letters: str
    """The letters are folded and in frame order. They include any spaces that fall within this word's frames."""
    source: int
    target: int
    ink: float
    """This is the arc's weight by the ink alone. It can be compared among the arcs of one word."""
    forward: float
    """This is the arc's probability given the line up to the end of this word."""
    share: float = 0.0
    """This is the arc's share of all the weight that reaches its target."""
    probability: float = 0.0
    """This is the arc's probability given the whole line."""


def cuts(frames: Sequence[Frame], starts: Sequence[int]) -> list[int]:
    """Return the frames at which to divide a line into words, including its start and its end.

    `starts` holds the frame of the space before each word. Each cut is moved on from there to just before the ink.
    """
    found = [0]
    for start, end in pairwise([*starts[1:], len(frames)]):
        cut = min(start + 1, end)
        while cut < end - 1 and frames[cut].get("", 0) + frames[cut].get(" ", 0) > 0.98:
            cut += 1
        found.append(cut)
    return [*found, len(frames)]


def _root(node: int, last_char: str) -> str:
    return chr(node) + last_char


def _total_weight(prefixes: Sequence[Prefix]) -> float:
    return sum(in_blank + in_char for _, in_blank, in_char in prefixes)


def _end_with_space(prefixes: Sequence[Prefix], factors: Factors) -> list[Prefix]:
    """Add a space to each prefix, so that the language model scores the end of the line's last word."""
    return [(text + " ", (in_blank + in_char) * factors[text + " "], 0.0) for text, in_blank, in_char in prefixes]


def _group_by_ending(prefixes: Sequence[Prefix], node_endings: Sequence[str]) -> dict[str, list[Prefix]]:
    """Group the prefixes by their last characters, which may reach back into the node from which each one grew."""
    groups = defaultdict(list)
    for prefix in prefixes:
        text = prefix[0]
        source = ord(text[0])
        history = (node_endings[source] + text[_ROOT_LENGTH:]).replace("  ", " ")
        groups[history[-_CONTEXT_LENGTH:]].append(prefix)
    return groups


def _set_probabilities(words: Sequence[Sequence[Arc]]) -> None:
    """Set each arc's probability given the whole line, working back from the last word."""
    target_probabilities: dict[int, float] = {}
    for arcs in reversed(words):
        forward_share = _FORWARD_SHARE if target_probabilities else 1.0
        source_probabilities: dict[int, float] = defaultdict(float)
        for arc in arcs:
            from_later_words = (1 - forward_share) * target_probabilities.get(arc.target, 0.0) * arc.share
            arc.probability = from_later_words + forward_share * arc.forward
            source_probabilities[arc.source] += arc.probability
        target_probabilities = source_probabilities


def lattice(frames: Sequence[Frame], edges: Sequence[int], mixture: Mixture) -> list[list[Arc]]:
    """Return the arcs of each word, with their probabilities. A word is the folded frames between two `edges`."""
    factors = Factors(mixture)
    factors.root(_root(0, " "))
    roots: list[Prefix] = [(_root(0, " "), 1.0, 0.0)]
    endings = [" "]
    words = []
    for start, end in pairwise(edges):
        source_weights = [in_blank + in_char for _, in_blank, in_char in roots]
        prefixes, _ = advance(roots, frames[start:end], _BEAM, _CUTOFF, factors)
        if end == len(frames):
            prefixes = _end_with_space(prefixes, factors)
        total = _total_weight(prefixes)

        # Each group becomes a node, and the nodes are numbered from the heaviest down.
        groups = _group_by_ending(prefixes, endings)
        group_weights = {ending: _total_weight(group) for ending, group in groups.items()}
        endings = sorted(groups, key=group_weights.__getitem__, reverse=True)
        arcs = []
        for target, ending in enumerate(endings):
            for text, in_blank, in_char in groups[ending]:
                source = ord(text[0])
                weight = in_blank + in_char
                _, _, _, language_factor = factors.contexts[text]
                ink = weight / source_weights[source] / language_factor
                share = weight / group_weights[ending]
                arcs.append(Arc(text[_ROOT_LENGTH:], source, target, ink, weight / total, share))
        words.append(arcs)

        # The search of the next word starts at the heaviest nodes, each in the context of its best prefix.
        contexts = factors.contexts
        factors = Factors(mixture)
        roots = []
        for node, ending in enumerate(endings[:_MOST_NODES]):
            root = _root(node, ending[-1])
            best_text, _, _ = groups[ending][0]
            factors.root(root, contexts[best_text])
            ending_in_char = sum(in_char for _, _, in_char in groups[ending])
            ending_in_blank = group_weights[ending] - ending_in_char
            heaviest = group_weights[endings[0]]
            roots.append((root, ending_in_blank / heaviest, ending_in_char / heaviest))
    _set_probabilities(words)
    return words
