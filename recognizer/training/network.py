"""This module defines the recognition network in torch, and the base class of all the networks that are trained.

The recogniser consists of convolutions and bidirectional LSTMs. `recognizer.onnx_graph` builds it for reading, from the
same weights but without the shortcut output, which only training uses.
"""

from collections.abc import Mapping
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from recognizer.array_types import Floats
from recognizer.model import PEAK, Architecture


def convolve_and_normalise(convolution_layer: nn.Module, norm_layer: nn.Module, x: Tensor) -> Tensor:
    """Apply a convolution and its batch normalisation."""
    convolution = cast(nn.Conv2d, convolution_layer)
    norm = cast(nn.BatchNorm2d, norm_layer)
    if norm.training:
        return torch.as_tensor(norm(convolution(x)))
    # With fixed statistics the normalisation can scale the small kernel in place of the large output.
    gain = norm.weight / (norm.get_buffer("running_var") + norm.eps).sqrt()
    kernel = convolution.weight * gain[:, None, None, None]
    bias = norm.bias - norm.get_buffer("running_mean") * gain
    return nn.functional.conv2d(x, kernel, bias, convolution.stride, convolution.padding)


class TrainableNetwork(nn.Module):
    """This base class converts a network's weights to and from the arrays that a model file holds."""

    def weights(self) -> dict[str, Floats]:
        """Return the weights in half precision, which halves the size of the file.

        Running statistics stay in single precision, because they can exceed the range of half precision.
        """
        return {
            name: values.cpu().numpy().astype(np.float32 if "running" in name else np.float16, order="C")
            for name, values in self.state_dict().items()
            if values.is_floating_point()
        }

    def adopt(self, weights: Mapping[str, Floats]) -> None:
        """Replace the network's weights with these. The peaks are left out, because training changes them."""
        self.load_state_dict(
            {name: torch.tensor(values) for name, values in weights.items() if not name.startswith(PEAK)}
        )


class Network(TrainableNetwork):
    """This network turns line images into the probability of each label in each frame."""

    def __init__(self, architecture: Architecture, labels: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.architecture = architecture
        self.convolutions = nn.ModuleList()
        self.norms = nn.ModuleList()
        channels = 1
        for layer in architecture.convolutions:
            stride = (layer.row_stride, layer.column_stride)
            self.convolutions.append(
                nn.Conv2d(channels, layer.channels, layer.kernel, stride, layer.kernel // 2, bias=False)
            )
            self.norms.append(nn.BatchNorm2d(layer.channels, momentum=0.02))
            channels = layer.channels
        width = architecture.features
        self.projection = nn.Linear(architecture.column_size, width)
        layers = range(architecture.recurrent_layers)
        self.recurrent_norms = nn.ModuleList(nn.LayerNorm(width) for _ in layers)
        self.recurrent = nn.ModuleList(nn.LSTM(width, width // 2, bidirectional=True) for _ in layers)
        self.dropout = nn.Dropout(dropout)
        self.output_norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, labels * architecture.frames)
        # This output bypasses the LSTMs. Its loss teaches the convolutions to read long before the LSTMs could.
        self.shortcut = nn.Linear(width, labels * architecture.frames)

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log-probabilities of the main output and of the shortcut.

        `ink` has the shape (lines, 1, rows, columns), and each result has the shape (frames, lines, labels).
        """
        x = ink.contiguous(memory_format=torch.channels_last)
        for index in range(len(self.convolutions)):
            y = convolve_and_normalise(self.convolutions[index], self.norms[index], x)
            x = torch.relu_(y + x if self.architecture.is_residual(index) else y)
        x = self.projection(x.permute(3, 0, 2, 1).flatten(2))
        early = self.shortcut(torch.relu(x))
        for norm, recurrent in zip(self.recurrent_norms, self.recurrent, strict=True):
            x = x + recurrent(self.dropout(norm(x)))[0]
        return self._by_frame(self.output(self.output_norm(x))), self._by_frame(early)

    def _by_frame(self, scores: Tensor) -> Tensor:
        """Split each step of the LSTMs into its frames, and return their log-probabilities."""
        steps, lines, _ = scores.shape
        by_step = scores.view(steps, lines, self.architecture.frames, -1)
        by_frame = by_step.transpose(1, 2).flatten(0, 1)
        return by_frame.float().log_softmax(2)
