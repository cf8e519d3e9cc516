"""This module optimises the weight matrices with Muon (Jordan et al., 2024), and the other weights with Adam.

The Muon in torch takes no convolutions, and always works in bfloat16, which many processors only emulate.
"""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.93
_SQUARES_DECAY = 0.99


def _orthogonal(matrix: Tensor, precision: torch.dtype) -> Tensor:
    """Return the matrix with every singular value brought near 1, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = (x / (x.norm() + 1e-7)).to(precision, memory_format=torch.contiguous_format)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return (x.T if tall else x).to(matrix.dtype)


class Optimiser:
    """The optimiser updates a network's weights. `state` holds its moving averages of the gradients."""

    def __init__(self, network: nn.Module, weight_decay: float, precision: torch.dtype) -> None:
        self._precision = precision
        self._parameters = dict(network.named_parameters())
        self._weight_decay = weight_decay
        self.state: dict[str, Tensor] = {}
        for name, values in self._parameters.items():
            self.state[f"mean.{name}"] = torch.zeros_like(values)
            if not self._uses_muon(name):
                self.state[f"square.{name}"] = torch.zeros_like(values)

    def _uses_muon(self, name: str) -> bool:
        """Return whether Muon updates this parameter.

        Adam updates the vectors, the output layers, and the first layer, which has only one input channel.
        """
        values = self._parameters[name]
        return values.ndim > 1 and values.shape[1] > 1 and not name.startswith(("output", "shortcut"))

    def step(self, rate: float, number: int) -> None:
        """Take step `number`, counted from 1, and clear the gradients."""
        with torch.no_grad():
            for name, values in self._parameters.items():
                gradient = values.grad
                if gradient is None:
                    continue
                mean = self.state[f"mean.{name}"].lerp_(gradient, 1 - _MOMENTUM)
                if self._uses_muon(name):
                    ahead = gradient.lerp(mean, _MOMENTUM).flatten(1)
                    # This scale gives the update Adam's size, so one rate serves both.
                    scale = 0.2 * max(ahead.shape) ** 0.5
                    update = _orthogonal(ahead, self._precision).reshape(values.shape) * scale
                    values.mul_(1 - rate * self._weight_decay)
                else:
                    square = self.state[f"square.{name}"].lerp_(gradient.square(), 1 - _SQUARES_DECAY)
                    unbiased_mean = mean / (1 - _MOMENTUM**number)
                    unbiased_square = square / (1 - _SQUARES_DECAY**number)
                    update = unbiased_mean / (unbiased_square.sqrt() + 1e-8)
                values.sub_(update, alpha=rate)
                values.grad = None
