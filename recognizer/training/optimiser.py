"""Muon (Jordan et al., 2024) for the weight matrices, and Adam for the rest.

torch's own Muon takes no convolutions and always works in bfloat16, which many processors only emulate.
"""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.93
_SQUARES = 0.99


def _orthogonal(matrix: Tensor, precision: torch.dtype) -> Tensor:
    """Bring every singular value near 1, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = (x / (x.norm() + 1e-7)).to(precision, memory_format=torch.contiguous_format)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return (x.T if tall else x).to(matrix.dtype)


class Optimiser:
    def __init__(self, network: nn.Module, weight_decay: float, precision: torch.dtype) -> None:
        self._precision = precision
        self._parameters = dict(network.named_parameters())
        self._weight_decay = weight_decay
        self.state = {
            f"{kind}.{name}": torch.zeros_like(values)
            for name, values in self._parameters.items()
            for kind in ("mean", "square")
            if kind == "mean" or not self._is_matrix(name)
        }

    def _is_matrix(self, name: str) -> bool:
        """The first layer, which has one channel to read, and the last ones are left to Adam."""
        values = self._parameters[name]
        return values.ndim > 1 and values.shape[1] > 1 and not name.startswith(("output", "shortcut"))

    def step(self, rate: float, number: int) -> None:
        """Take step `number`, counted from 1, and clear the gradients."""
        with torch.no_grad():
            for name, values in self._parameters.items():
                if (gradient := values.grad) is None:
                    continue
                mean = self.state[f"mean.{name}"].lerp_(gradient, 1 - _MOMENTUM)
                if self._is_matrix(name):
                    ahead = gradient.lerp(mean, _MOMENTUM).flatten(1)
                    # This scale gives the update Adam's size, so one rate serves both.
                    scale = 0.2 * max(ahead.shape) ** 0.5
                    update = _orthogonal(ahead, self._precision).reshape(values.shape) * scale
                    values.mul_(1 - rate * self._weight_decay)
                else:
                    square = self.state[f"square.{name}"].lerp_(gradient.square(), 1 - _SQUARES)
                    update = mean / (1 - _MOMENTUM**number) / ((square / (1 - _SQUARES**number)).sqrt() + 1e-8)
                values.sub_(update, alpha=rate)
                values.grad = None
