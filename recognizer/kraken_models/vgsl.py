"""VGSL, the one-line language in which kraken describes a network."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from recognizer.errors import ModelError
from recognizer.messages import Message

CHANNELS, ROWS, COLUMNS = 1, 2, 3
"""Axes, in a tensor of lines, channels, rows and columns."""

_AXES = {"1": ROWS, "2": COLUMNS, "3": CHANNELS}
_MOST_LAYERS = 200
_DEEPEST = 10
# For each pixel along the line. kraken's default network holds about 4,000.
_MOST_VALUES = 200_000
_NAME = r"(?:\{(?P<name>\w+)\})?"
_N = r"([1-9]\d{0,4})"
_KINDS = {
    "convolution": rf"C(lr|[strlm]){_NAME}{_N},{_N},{_N}(?:,{_N},{_N}(?:,{_N},{_N})?)?",
    "pool": rf"Mp{_NAME}{_N},{_N}(?:,{_N},{_N})?",
    "groups": rf"Gn{_NAME}{_N}",
    "dropout": rf"(?:Do{_NAME}[\d.]*(?:,[12])?)",
    "identity": rf"I{_NAME}",
    "reshape": rf"S{_NAME}([13])\((\d{{1,5}})x(\d{{1,5}})\)([13]),([13])",
    "addition": rf"A{_NAME}([13]),{_N}",
    "recurrent": rf"[LG]([frb])([xy])(s?)([co]?){_NAME}{_N}",
    "output": rf"O{_NAME}1[cls](a?){_N}",
}


@dataclass(frozen=True)
class Layer:
    kind: str
    name: str
    """What kraken's file calls its weights."""
    key: str
    """What Athar's calls them."""
    before: tuple[int, int]
    after: tuple[int, int]
    """Channels and rows."""
    kernel: tuple[int, ...] = ()
    stride: tuple[int, ...] = ()
    dilation: tuple[int, ...] = ()
    options: str = ""
    """A convolution's activation; an LSTM's direction, axis, summarising and legacy kind; an output's added 1."""
    numbers: tuple[int, ...] = ()
    """The groups of a norm; an addition's axis; a reshape's axis, its two parts, and the one that moves."""
    parts: tuple["Layer", ...] = ()

    @property
    def padding(self) -> tuple[int, ...]:
        return tuple(d * (k - 1) // 2 for k, d in zip(self.kernel, self.dilation, strict=True))

    @property
    def ways(self) -> tuple[str, ...]:
        """torch's suffixes for an LSTM's directions. kraken runs one that is marked as reversed forwards too."""
        return ("", "_reverse") if "b" in self.options else ("",)

    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        inputs, outputs = self.before[0], self.after[0]
        if self.kind == "recurrent":
            size = outputs // len(self.ways)
            own = {"weight_ih": (4 * size, inputs), "weight_hh": (4 * size, size)}
            vectors = {"bias_ih": (4 * size,), "bias_hh": (4 * size,)}
            vectors |= {f"weight_{gate}p": (size,) for gate in "ifo" if "o" in self.options}
            return {f"{part}_l0{way}": shape for part, shape in (own | vectors).items() for way in self.ways}
        shapes = {"convolution": (outputs, inputs, *self.kernel), "groups": (outputs,), "output": (outputs, inputs)}
        return {"weight": shapes[self.kind], "bias": (outputs,)} if self.kind in shapes else {}

    def regrouping(self) -> tuple[list[int], list[int]]:
        """For a reshape: the channels and rows with one of them split, and the order to put those axes in."""
        axis, first, second, moved = self.numbers
        if axis == ROWS:
            return [self.before[0], first, second], [0, 2 + moved, 1, 3 - moved, 4]
        return [first, second, self.before[1]], [0, 2 - moved, 1 + moved, 3, 4]

    def chunks(self) -> list[int]:
        """For an addition: the channels and rows, with the pieces to add up along one more axis."""
        sizes, index = list(self.after), self.numbers[0] - 1
        return [*sizes[:index], self.before[index] // sizes[index], *sizes[index:]]

    def leaves(self) -> Iterator["Layer"]:
        if self.kind not in ("series", "parallel"):
            yield self
        for part in self.parts:
            yield from part.leaves()


def _reshaped(values: list[str], shape: dict[int, int]) -> tuple[int, ...]:
    axis, high, low = (_AXES[values[index]] for index in (0, 3, 4))
    first, second = int(values[1]), int(values[2])
    first, second = first or shape[axis] // max(second, 1), second or shape[axis] // max(first, 1)
    if first * second != shape[axis] or axis not in (high, low):
        raise ValueError
    moved, target = (1, low) if high == axis else (0, high)
    if target == axis:
        raise ValueError
    shape[axis], shape[target] = (first, second)[1 - moved], shape[target] * (first, second)[moved]
    return axis, first, second, moved


def _layer(block: str, index: int, before: tuple[int, int]) -> Layer:
    kind, found = next(
        ((k, m) for k, pattern in _KINDS.items() if (m := re.fullmatch(pattern, block, re.A))), ("", None)
    )
    if found is None:
        raise ModelError(Message("its layer {0} is of a kind that Athar does not know", block[:60]))
    name = found["name"] or f"{next((p for p in ('Do', 'Mp', 'Gn') if block.startswith(p)), block[0])}_{index}"
    values = [v for number, v in enumerate(found.groups(), 1) if v and number != found.re.groupindex["name"]]
    sizes, options = tuple(int(v) for v in values if v.isdigit()), "".join(v for v in values if v.isalpha())
    shape = {CHANNELS: before[0], ROWS: before[1]}
    kernel = stride = dilation = numbers = tuple[int, ...]()
    try:
        if kind == "convolution":
            kernel, shape[CHANNELS], stride, dilation = sizes[:2], sizes[2], sizes[3:5] or (1, 1), sizes[5:] or (1, 1)
            shape[ROWS] = (shape[ROWS] - dilation[0] * (kernel[0] - 1) % 2 - 1) // stride[0] + 1
        elif kind == "pool":
            kernel, stride = sizes[:2], sizes[2:] or sizes[:2]
            shape[ROWS] = (shape[ROWS] - kernel[0]) // stride[0] + 1
        elif kind == "reshape":
            numbers = _reshaped(values, shape)
        elif kind == "addition":
            numbers = (axis := _AXES[values[0]],)
            shape[axis] = sizes[1] * (shape[axis] % sizes[1] == 0)
        elif kind == "recurrent":
            shape[CHANNELS] = sizes[0] * (1 + ("b" in options))
            # Summarised along the line, nothing would be left to read.
            shape[ROWS] = int("y" in options) if "s" in options else shape[ROWS]
        elif kind == "output":
            shape[CHANNELS] = sizes[0]
        elif kind == "groups" and shape[CHANNELS] % (numbers := sizes)[0]:
            raise ValueError
        if not (shape[ROWS] > 0 and 0 < shape[CHANNELS] * shape[ROWS] <= _MOST_VALUES):
            raise ValueError
    except ValueError:
        raise ModelError(Message("its layer {0} does not fit the layer before it", block)) from None
    key = "output" if kind == "output" else f"{kind}.{index}"
    return Layer(kind, name, key, before, (shape[CHANNELS], shape[ROWS]), kernel, stride, dilation, options, numbers)


def _group(tokens: list[str], before: tuple[int, int], closing: str, numbers: Iterator[int], depth: int) -> Layer:
    """Takes its tokens, up to the closing bracket, off the end of the list."""
    parts: list[Layer] = []
    while tokens and tokens[-1] not in "])" and depth < _DEEPEST:
        shape = parts[-1].after if parts and closing == "]" else before
        if (token := tokens.pop()) in "[(":
            parts.append(_group(tokens, shape, "]" if token == "[" else ")", numbers, depth + 1))
        else:
            parts.append(_layer(token, next(numbers), shape))
    if not (parts and tokens and tokens.pop() == closing):
        raise ModelError(Message("the brackets in its description do not match"))
    if closing == "]":
        return Layer("series", "", "", before, parts[-1].after, parts=tuple(parts))
    if len({part.after[1] for part in parts}) > 1:
        raise ModelError(Message("its parallel layers differ in height"))
    return Layer("parallel", "", "", before, (sum(p.after[0] for p in parts), parts[0].after[1]), parts=tuple(parts))


@lru_cache(16)
def parse(spec: str) -> Layer:
    """The whole network as a series. A `ModelError` has a clause that says what is wrong with it."""
    found = re.fullmatch(r"\s*\[\d+,(\d{1,4}),(\d{1,4}),(\d{1,4}) (.*\])\s*", spec[:20_000], re.A | re.S)
    if found is None:
        raise ModelError(Message("its network is not described in VGSL"))
    rows, columns, channels = map(int, found.groups()[:3])
    # The oldest models take each column of pixels as the channels of a single row.
    if columns or not ((1 < rows <= 512 and channels in (1, 3)) or (rows == 1 and 3 < channels <= 512)):
        raise ModelError(Message("it does not take lines of one height and any length"))
    tokens = re.findall(r"[][()]|[^][()\s]+(?:\(\d+x\d+\)[^][()\s]*)?", found[4])[::-1]
    if len(tokens) > _MOST_LAYERS:
        raise ModelError(Message("it has more than {0} layers", _MOST_LAYERS))
    network = _group(tokens, (channels, rows), "]", count(), 0)
    *others, last = network.leaves()
    if tokens or network.parts[-1] != last or last.kind != "output" or last.after[1] != 1:
        raise ModelError(Message("it does not end in one row of labels"))
    if any(layer.kind == "output" for layer in others):
        raise ModelError(Message("it has more than one output"))
    return network
