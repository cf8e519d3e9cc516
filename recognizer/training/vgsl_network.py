"""A converted VGSL network in torch. `recognizer.kraken_models.onnx_graph` builds the same for ONNX Runtime."""

import torch
from torch import Tensor, nn

from recognizer.codec import Codec
from recognizer.direction import Direction
from recognizer.kraken_models.vgsl import CHANNELS, COLUMNS, ROWS, Layer, parse
from recognizer.training.network import Weighted

_ACTIVATIONS = {"r": nn.ReLU(), "t": nn.Tanh(), "lr": nn.LeakyReLU(), "m": nn.Softmax(CHANNELS)}


class _Peephole(nn.Module):
    """An LSTM whose gates see its cell, as OCRopus's did."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self._ways = layer.ways
        for name, shape in layer.weight_shapes().items():
            self.register_parameter(name, nn.Parameter(torch.zeros(shape)))

    def _run(self, x: Tensor, way: str) -> Tensor:
        own = {name.partition("_l0")[0]: values for name, values in self.named_parameters() if name.endswith(f"0{way}")}
        state = cell = x.new_zeros(x.shape[1], len(own["weight_ip"]))
        states = []
        for step in x @ own["weight_ih"].T + own["bias_ih"] + own["bias_hh"]:
            enter, keep, new, leave = (step + state @ own["weight_hh"].T).chunk(4, 1)
            cell = (keep + own["weight_fp"] * cell).sigmoid() * cell + (
                enter + own["weight_ip"] * cell
            ).sigmoid() * new.tanh()
            states.append(state := (leave + own["weight_op"] * cell).sigmoid() * cell.tanh())
        return torch.stack(states)

    def forward(self, x: Tensor) -> tuple[Tensor]:
        return (torch.cat([self._run(x.flip(0), way).flip(0) if way else self._run(x, way) for way in self._ways], 2),)


class VgslNetwork(Weighted):
    def __init__(self, spec: str, codec: Codec, dropout: float = 0.0) -> None:
        super().__init__()
        self._network, self._leftward = parse(spec), codec.direction is Direction.RTL
        self.convolution, self.groups, self.recurrent = nn.ModuleDict(), nn.ModuleDict(), nn.ModuleDict()
        self.norms, self.dropout = nn.ModuleList(), nn.Dropout(dropout)
        for layer in self._network.leaves():
            (inputs, _), (outputs, _), index = layer.before, layer.after, layer.key.partition(".")[2]
            if layer.kind == "convolution":
                shapes = layer.kernel, layer.stride, layer.padding, layer.dilation
                self.convolution[index] = nn.Conv2d(inputs, outputs, *shapes)  # type: ignore[arg-type]
            elif layer.kind == "groups":
                self.groups[index] = nn.GroupNorm(layer.numbers[0], inputs)
            elif layer.kind == "recurrent" and "o" in layer.options:
                self.recurrent[index] = _Peephole(layer)
            elif layer.kind == "recurrent":
                self.recurrent[index] = nn.LSTM(inputs, outputs // len(layer.ways), bidirectional=len(layer.ways) > 1)
            elif layer.kind == "output":
                self.output = nn.Linear(inputs, codec.size)

    def _recur(self, layer: Layer, x: Tensor) -> Tensor:
        across = "y" in layer.options
        steps = x.permute(ROWS, 0, COLUMNS, CHANNELS) if across else x.permute(COLUMNS, 0, ROWS, CHANNELS)
        y: Tensor = self.get_submodule(layer.key)(self.dropout(steps.flatten(1, 2)))[0].view(*steps.shape[:3], -1)
        y = y[-1:] if "s" in layer.options else y
        return y.permute(1, 3, 0, 2) if across else y.permute(1, 3, 2, 0)

    def _through(self, layer: Layer, x: Tensor) -> Tensor:
        match layer.kind:
            case "series":
                for part in layer.parts:
                    x = self._through(part, x)
            case "parallel":
                x = torch.cat([self._through(part, x) for part in layer.parts], CHANNELS)
            case "convolution" | "groups":
                x = _ACTIVATIONS.get(layer.options, nn.Identity())(self.get_submodule(layer.key)(x))
            case "pool":
                x = nn.functional.max_pool2d(x, layer.kernel, layer.stride)
            case "reshape":
                split, order = layer.regrouping()
                x = x.reshape(len(x), *split, -1).permute(order).reshape(len(x), *layer.after, -1)
            case "addition":
                x = x.reshape(len(x), *layer.chunks(), -1).sum(layer.numbers)
            case "recurrent":
                x = self._recur(layer, x)
            case "output":
                x = self.output(self.dropout(x[:, :, 0].permute(2, 0, 1))).float().log_softmax(2)
        return x

    def forward(self, ink: Tensor) -> tuple[Tensor]:
        """From (lines, 1, rows, columns) to log-probabilities by (frames, lines, labels), both in reading direction."""
        x, (channels, rows) = ink.flip(COLUMNS) if self._leftward else ink, self._network.before
        x = x.transpose(CHANNELS, ROWS) if rows == 1 else x.expand(-1, channels, -1, -1)
        y = self._through(self._network, x.contiguous(memory_format=torch.channels_last))
        return (y.flip(0) if self._leftward else y,)
