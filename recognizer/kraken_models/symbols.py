"""From kraken's symbols, which run as they are displayed, to one character a label in reading direction."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from bidi.mirror import MIRRORED

from recognizer.array_types import Floats
from recognizer.codec import BLANK, Codec
from recognizer.direction import Direction, runs_against
from recognizer.kraken_models.architecture import Compound

_NEVER = -30.0
# A character that the model knows only within a longer symbol gets a label that a lesson can wake.
_DORMANT = -12.0
_AN_ALPHABET = 20


@dataclass(frozen=True)
class Relabelling:
    codec: Codec
    compounds: tuple[Compound, ...]
    sources: list[int]
    """For each new label, the old one whose output it takes."""
    offsets: list[float]
    """And what is added to that."""


def relabel(symbols: Mapping[str, Sequence[int]], direction: Direction | None) -> Relabelling:
    """Without a `direction`, a model that knows a right-to-left alphabet is taken to be meant for it."""
    leftward = {char for char in "".join(symbols) if unicodedata.bidirectional(char) in ("R", "AL")}
    direction = direction or (Direction.RTL if len(leftward) >= _AN_ALPHABET else Direction.LTR)
    if direction is Direction.RTL:
        symbols = {"".join(MIRRORED.get(c, c) for c in text[::-1]): code[::-1] for text, code in symbols.items()}
    plain = {text: code[0] for text, code in symbols.items() if len(text) == len(code) == 1}
    others = {text: code for text, code in symbols.items() if text not in plain}
    dormant = {char: code[0] for text, code in others.items() for char in text if char not in plain}
    extra = sorted({label for code in others.values() for label in code} - {*plain.values()})
    codec = Codec("".join([*plain, *dormant]), direction)
    new = {old: n for n, old in enumerate(plain.values(), 1)} | {old: n for n, old in enumerate(extra, codec.size)}
    return Relabelling(
        codec,
        tuple((tuple(new[label] for label in code), text) for text, code in others.items()),
        [BLANK, *plain.values(), *dormant.values(), *extra],
        [0.0] * (1 + len(plain)) + [_DORMANT] * len(dormant) + [0.0] * len(extra),
    )


def _spikes(table: Floats) -> list[tuple[int, int, int]]:
    """The likeliest path's labels, each with its first frame and the one after its last."""
    found, frame = [], 0
    for label, run in groupby(table.argmax(1).tolist()):
        start, frame = frame, frame + len(list(run))
        if label != BLANK:
            found.append((label, start, frame))
    return found


def _frame(size: int, label: int, score: float = 0.0) -> Floats:
    row = np.full((1, size), _NEVER, np.float32)
    row[0, BLANK] = max(np.log1p(-min(np.exp(score), 1 - 1e-6)), _NEVER)
    row[0, label] = score
    return row


def _spelt_out(table: Floats, codec: Codec, compounds: Sequence[Compound]) -> Floats:
    """A compound on the likeliest path takes a frame for each character. Elsewhere it counts as a blank."""
    texts, longest = dict(compounds), max(len(code) for code, _ in compounds)
    plain = table[:, : codec.size].copy()
    plain[:, BLANK] = np.logaddexp.reduce(table[:, [BLANK, *range(codec.size, table.shape[1])]], 1)
    spikes, pieces, done, index = _spikes(table), list[Floats](), 0, 0
    while index < len(spikes):
        ahead = tuple(label for label, _, _ in spikes[index : index + longest])
        code = next((ahead[:n] for n in range(len(ahead), 0, -1) if ahead[:n] in texts), ())
        if code:
            own = spikes[index : index + len(code)]
            score = min(float(table[start:end, label].max()) for label, start, end in own)
            pieces.append(plain[done : own[0][1]])
            for char in texts[code]:
                pieces += [_frame(codec.size, BLANK), _frame(codec.size, codec.labels[char], score)]
            pieces.append(_frame(codec.size, BLANK))
            done = own[-1][2]
        index += len(code) or 1
    return np.vstack([*pieces, plain[done:]])


def _turned(table: Floats, codec: Codec) -> Floats:
    """In a stretch that runs against the line, brackets face the other way and marks come before their letter."""
    spikes = _spikes(table)
    text = codec.spell(label for label, _, _ in spikes)
    marks = [unicodedata.bidirectional(char) == "NSM" for char in text]
    bases = [index for index, mark in enumerate(marks) if not mark]
    against = dict(zip(bases, runs_against("".join(text[index] for index in bases), codec.direction), strict=True))
    for before, index in reversed(list(zip([-1, *bases], bases, strict=False))):
        label, start, end = spikes[index]
        if against[index] and (mirror := codec.labels.get(MIRRORED.get(text[index], ""))):
            table[start:end, [label, mirror]] = table[start:end, [mirror, label]]
        native = before >= 0 and text[before].isalpha() and not against[before]
        if against[index] and text[index].isalpha() and index > before + 1 and not native:
            first, gap = spikes[before + 1][1], _frame(codec.size, BLANK)
            table = np.vstack([table[:first], gap, table[start:end], table[first:start][::-1], table[end:]])
    return table


def in_characters(table: Floats, codec: Codec, compounds: Sequence[Compound]) -> Floats:
    """Log-probabilities as Athar's own networks give them, from a converted one's in reading direction."""
    return _turned(_spelt_out(table, codec, compounds) if compounds else table.copy(), codec)
