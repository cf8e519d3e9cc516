"""This module has kraken build a PP-OCRv6 recogniser once, and records the network as an ONNX graph."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from kraken.models import load_safetensors
from torch import Tensor, nn

from recognizer.array_types import Floats
from recognizer.kraken_models.symbol_order import Relabelling


class _RelabelledNetwork(nn.Module):
    """This wrapper takes a grey line, and gives log-probabilities for Athar's labels as (frames, 1, labels)."""

    def __init__(self, network: nn.Module, labels: Relabelling) -> None:
        super().__init__()
        self.network = network
        self._sources = torch.tensor(labels.sources)
        self._offsets = torch.tensor(labels.offsets)

    def forward(self, ink: Tensor) -> Tensor:
        colour = ink.repeat(1, 3, 1, 1)
        output: Tensor = self.network(colour)[0]
        scores = output[:, :, 0].permute(2, 0, 1)
        relabelled = scores.index_select(2, self._sources) + self._offsets
        return relabelled.log_softmax(2)


class _FixedHeight(torch.overrides.TorchFunctionMode):
    """This mode makes a line's height a constant, which ONNX needs. Tracing otherwise treats every size as variable."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is nn.functional.avg_pool2d:
            return func(args[0], kernel_size=tuple(map(int, kwargs["kernel_size"])))
        if func is Tensor.squeeze:
            tensor, axis = args[:2]
            return tensor.select(axis, 0)
        return func(*args, **(kwargs or {}))


def trace(path: Path, height: int, labels: Relabelling) -> Floats:
    """Return the model's serialised ONNX graph, as an array of bytes."""
    kraken_model = load_safetensors(path, tasks=["recognition"])[0]
    network = _RelabelledNetwork(kraken_model.nn.float(), labels).eval()
    example = torch.zeros(1, 1, height, 8 * height)
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), _FixedHeight():
        torch.onnx.export(
            network,
            (example,),
            graph,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=17,
            dynamic_axes={"ink": {3: "columns"}, "labels": {0: "frames"}},
            input_names=["ink"],
            output_names=["labels"],
        )
    return np.frombuffer(graph.getvalue(), np.uint8)
