"""This module reads the few fields of a Core ML file that hold a kraken model."""

from functools import cache
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory

from recognizer.array_types import Floats

# This table gives each protobuf message's fields, with their numbers in Apple's specification and their types.
# A star marks a repeated field. Packed floats are declared as bytes, because that is far quicker to read.
_MESSAGES = {
    "Model": {"description": (2, "Description"), "network": (500, "Network")},
    "Description": {"metadata": (100, "Metadata")},
    "Metadata": {"author": (3, "string"), "licence": (4, "string"), "entries": (100, "*Entry")},
    "Entry": {"key": (1, "string"), "value": (2, "string")},
    "Network": {"layers": (1, "*Layer")},
    "Layer": {
        "name": (1, "string"),
        "convolution": (100, "Convolution"),
        "linear": (140, "Linear"),
        "one_way": (420, "Recurrent"),
        "both_ways": (430, "Recurrent"),
        "custom": (500, "Custom"),
    },
    "Convolution": {"weight": (90, "Values"), "bias": (91, "Values")},
    "Linear": {"weight": (20, "Values"), "bias": (21, "Values")},
    "Recurrent": {"ways": (20, "*Gates")},
    "Gates": {f"g{n}": (n, "Values") for n in (1, 2, 3, 4, 20, 21, 22, 23, 40, 41, 42, 43, 60, 61, 62)},
    "Custom": {"weights": (20, "*Values")},
    "Values": {"floats": (1, "bytes")},
}
# This table gives the fields of "Gates" that make up each of an LSTM's weights, in torch's order.
_GATES = {
    "weight_ih": (1, 2, 3, 4),
    "weight_hh": (20, 21, 22, 23),
    "bias_hh": (40, 41, 42, 43),
    "weight_ip": (60,),
    "weight_fp": (61,),
    "weight_op": (62,),
}


@cache
def _model_class() -> Any:
    """Return a protobuf class for Core ML's "Model" message, which has only the fields in `_MESSAGES`."""
    file = descriptor_pb2.FileDescriptorProto(name="athar_coreml.proto", package="athar_coreml", syntax="proto3")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for field_name, (number, kind) in fields.items():
            field = message.field.add(name=field_name, number=number)
            field.label = field.LABEL_REPEATED if kind.startswith("*") else field.LABEL_OPTIONAL
            if kind == "string":
                field.type = field.TYPE_STRING
            elif kind == "bytes":
                field.type = field.TYPE_BYTES
            else:
                field.type = field.TYPE_MESSAGE
                field.type_name = f".athar_coreml.{kind.lstrip('*')}"
    return message_factory.GetMessages([file])["athar_coreml.Model"]


def _layer_weights(layer: Any) -> dict[str, bytes]:
    """Return one layer's weights as packed floats, under the names that kraken's safetensors files give them."""
    name = layer.name.removesuffix("_conv").removesuffix("_lin").removesuffix("_transposed")
    found: dict[str, bytes] = {}
    for field, submodule in (("convolution", "co"), ("linear", "lin")):
        if layer.HasField(field):
            parameters = getattr(layer, field)
            found[f"{name}.{submodule}.weight"] = parameters.weight.floats
            found[f"{name}.{submodule}.bias"] = parameters.bias.floats
    for part, values in zip(("weight", "bias"), layer.custom.weights, strict=False):
        found[f"{name}.layer.{part}"] = values.floats
    directions = layer.one_way.ways or layer.both_ways.ways
    for suffix, gates in zip(("", "_reverse"), directions, strict=False):
        for part, numbers in _GATES.items():
            pieces = [getattr(gates, f"g{number}").floats for number in numbers]
            found[f"{name}.layer.{part}_l0{suffix}"] = b"".join(pieces)
        # Core ML has one bias where torch has two, so the other is filled with zeros.
        bias = found[f"{name}.layer.bias_hh_l0{suffix}"]
        found[f"{name}.layer.bias_ih_l0{suffix}"] = bytes(len(bias))
    return found


def read(data: bytes) -> tuple[dict[str, str], dict[str, Floats]]:
    """Return a file's metadata, and its weights as flat arrays under the names in kraken's safetensors files."""
    model = _model_class().FromString(data)
    packed: dict[str, bytes] = {}
    for layer in model.network.layers:
        packed |= _layer_weights(layer)
    weights = {name: np.frombuffer(values, "<f4") for name, values in packed.items() if values}
    metadata = model.description.metadata
    entries = {"author": metadata.author, "licence": metadata.licence}
    entries |= {entry.key: entry.value for entry in metadata.entries}
    return entries, weights
