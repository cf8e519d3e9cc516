"""This module optimises the weight matrices with Muon (Jordan et al., 2024), and the other weights with Adam.

The Muon in torch takes no convolutions, and always works in bfloat16, which many processors only emulate.
Many weights are updated in each call to torch, because a GPU would otherwise spend most of a step waiting for calls.
"""

from collections import defaultdict

import torch
from torch import Tensor, nn

_MOMENTUM = 0.93
_SQUARES_DECAY = 0.99


def _orthogonal(matrices: Tensor, precision: torch.dtype) -> Tensor:
    """Return a stack of matrices with every singular value brought near 1, by Newton-Schulz iteration."""
    _, rows, columns = matrices.shape
    x = matrices.mT if rows > columns else matrices
    norms = torch.linalg.vector_norm(x, dim=(1, 2), keepdim=True)
    x = (x / (norms + 1e-7)).to(precision, memory_format=torch.contiguous_format)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return (x.mT if rows > columns else x).to(matrices.dtype)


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

    def _updated_means(self, gradients: dict[str, Tensor]) -> list[Tensor]:
        means = [self.state[f"mean.{name}"] for name in gradients]
        torch._foreach_lerp_(means, list(gradients.values()), 1 - _MOMENTUM)
        return means

    def _step_with_muon(self, gradients: dict[str, Tensor], rate: float) -> None:
        """Update the parameters with these gradients, which all have one shape."""
        means = self._updated_means(gradients)
        ahead = torch.stack(torch._foreach_lerp(list(gradients.values()), means, _MOMENTUM))
        matrices = ahead.flatten(2)
        updates = _orthogonal(matrices, self._precision).reshape(ahead.shape)
        # This scale gives the update Adam's size, so one rate serves both.
        scale = 0.2 * max(matrices.shape[1:]) ** 0.5
        parameters: list[Tensor] = [self._parameters[name] for name in gradients]
        torch._foreach_mul_(parameters, 1 - rate * self._weight_decay)
        torch._foreach_sub_(parameters, updates.unbind(), alpha=rate * scale)

    def _step_with_adam(self, gradients: dict[str, Tensor], rate: float, number: int) -> None:
        means = self._updated_means(gradients)
        squares = [self.state[f"square.{name}"] for name in gradients]
        torch._foreach_lerp_(squares, torch._foreach_pow(list(gradients.values()), 2), 1 - _SQUARES_DECAY)
        # Both averages start from zero, and these divisions take that bias out.
        deviations = torch._foreach_sqrt(torch._foreach_div(squares, 1 - _SQUARES_DECAY**number))
        torch._foreach_add_(deviations, 1e-8)
        parameters: list[Tensor] = [self._parameters[name] for name in gradients]
        torch._foreach_addcdiv_(parameters, means, deviations, -rate / (1 - _MOMENTUM**number))

    def step(self, rate: float, number: int) -> None:
        """Take step `number`, counted from 1, and clear the gradients."""
        for_muon: dict[torch.Size, dict[str, Tensor]] = defaultdict(dict)
        for_adam: dict[str, Tensor] = {}
        for name, values in self._parameters.items():
            if values.grad is not None:
                group = for_muon[values.shape] if self._uses_muon(name) else for_adam
                group[name] = values.grad
                values.grad = None
        with torch.no_grad():
            for gradients in for_muon.values():
                self._step_with_muon(gradients, rate)
            if for_adam:
                self._step_with_adam(for_adam, rate, number)
