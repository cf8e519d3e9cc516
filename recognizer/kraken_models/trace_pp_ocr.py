"""kraken's PP-OCRv6 recognisers, which kraken itself builds once for Athar to record as an ONNX graph."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from kraken.models import load_safetensors
from torch import Tensor, nn

from recognizer.array_types import Floats
from recognizer.kraken_models.symbols import Relabelling


class _Reader(nn.Module):
    def __init__(self, network: nn.Module, labels: Relabelling) -> None:
        super().__init__()
        self.network, self._sources, self._offsets = network, torch.tensor(labels.sources), torch.tensor(labels.offsets)

    def forward(self, ink: Tensor) -> Tensor:
        scores: Tensor = self.network(ink.repeat(1, 3, 1, 1))[0][:, :, 0].permute(2, 0, 1)
        return (scores.index_select(2, self._sources) + self._offsets).log_softmax(2)


class _FixedHeight(torch.overrides.TorchFunctionMode):
    """Tracing takes every size for a variable, but a line's height is not one, and ONNX needs to know it."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is nn.functional.avg_pool2d:
            return func(args[0], kernel_size=tuple(map(int, kwargs["kernel_size"])))
        return args[0].select(args[1], 0) if func is Tensor.squeeze else func(*args, **(kwargs or {}))


def trace(path: Path, height: int, labels: Relabelling) -> Floats:
    """The graph's bytes, as an array."""
    reader, graph = _Reader(load_safetensors(path, tasks=["recognition"])[0].nn.float(), labels).eval(), io.BytesIO()
    example = torch.zeros(1, 1, height, 8 * height)
    with warnings.catch_warnings(action="ignore"), _FixedHeight():
        names = {"input_names": ["ink"], "output_names": ["labels"]}
        free = {"ink": {3: "columns"}, "labels": {0: "frames"}}
        torch.onnx.export(reader, (example,), graph, dynamo=False, opset_version=17, dynamic_axes=free, **names)  # type: ignore[arg-type]
    return np.frombuffer(graph.getvalue(), np.uint8)
