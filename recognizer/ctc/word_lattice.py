"""What else each word of a line could be, given the ink, a language model and the words on both sides.

One beam search runs through the line. At each space of the visual reading its prefixes are recorded as
arcs, and those that end alike are merged, so the beam is spent on the next word and not on the past.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from recognizer.ctc.beam_search import Frame, Prefix, advance
from recognizer.language.mixture import Factors, Mixture

_BEAM = 28
_CUTOFF = 7e-4
_CONTEXTS = 8
_CONTEXT_LENGTH = 5
# An arc whose continuations all fell out of the beam keeps this share of its earlier standing.
_BENEFIT_OF_DOUBT = 0.05


@dataclass(slots=True)
class Arc:
    letters: str
    """Folded, in frame order, with whichever spaces fall within this word's frames."""
    source: int
    target: int
    ink: float
    """Its weight by the ink alone, comparable among the arcs of one word."""
    forward: float
    """Its probability given the line up to here."""
    share: float = 0.0
    """Its part of all that reaches its target."""
    probability: float = 0.0


def cuts(frames: Sequence[Frame], starts: Sequence[int]) -> list[int]:
    """Frames at which to divide words, given the frames of the spaces before them: just before the ink."""
    found = [0]
    for start, end in pairwise([*starts[1:], len(frames)]):
        cut = min(start + 1, end)
        while cut < end - 1 and frames[cut].get("", 0) + frames[cut].get(" ", 0) > 0.98:
            cut += 1
        found.append(cut)
    return [*found, len(frames)]


def _root(node: int, last: str) -> str:
    return chr(node) + last


def lattice(frames: Sequence[Frame], edges: Sequence[int], mixture: Mixture) -> list[list[Arc]]:
    """For each stretch of folded frames between two edges, its arcs with their probabilities."""
    factors = Factors(mixture)
    factors.root(_root(0, " "))
    prefixes: list[Prefix] = [(_root(0, " "), 1.0, 0.0)]
    tails, words = [" "], []
    for start, end in pairwise(edges):
        entering = [rested + held for _, rested, held in prefixes]
        prefixes, _ = advance(prefixes, frames[start:end], _BEAM, _CUTOFF, factors)
        if end == len(frames):
            prefixes = [(text + " ", (rested + held) * factors[text + " "], 0.0) for text, rested, held in prefixes]
        total = sum(rested + held for _, rested, held in prefixes)
        groups = defaultdict(list)
        for prefix in prefixes:
            history = (tails[ord(prefix[0][0])] + prefix[0][2:]).replace("  ", " ")
            groups[history[-_CONTEXT_LENGTH:]].append(prefix)
        masses = {tail: sum(rested + held for _, rested, held in group) for tail, group in groups.items()}
        tails = sorted(groups, key=masses.__getitem__, reverse=True)
        before, factors, prefixes, arcs = factors, Factors(mixture), [], []
        for node, tail in enumerate(tails):
            for text, rested, held in groups[tail]:
                weight = rested + held
                ink = weight / entering[ord(text[0])] / before.contexts[text][3]
                arcs.append(Arc(text[2:], ord(text[0]), node, ink, weight / total, weight / masses[tail]))
            if node < _CONTEXTS:
                factors.root(_root(node, tail[-1]), before.contexts[groups[tail][0][0]])
                held = sum(prefix[2] for prefix in groups[tail])
                prefixes.append(
                    (_root(node, tail[-1]), (masses[tail] - held) / masses[tails[0]], held / masses[tails[0]])
                )
        words.append(arcs)
    reached: dict[int, float] = {}
    for arcs in reversed(words):
        doubt = _BENEFIT_OF_DOUBT if reached else 1.0
        leaving: dict[int, float] = defaultdict(float)
        for arc in arcs:
            arc.probability = (1 - doubt) * reached.get(arc.target, 0.0) * arc.share + doubt * arc.forward
            leaving[arc.source] += arc.probability
        reached = leaving
    return words
