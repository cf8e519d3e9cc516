"""The few fields of a Core ML file that hold a kraken model. The numbers are those of Apple's specification."""

from functools import cache
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory

from recognizer.array_types import Floats

# Packed floats are a run of bytes on the wire, and far quicker to read as one.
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
    file = descriptor_pb2.FileDescriptorProto(name="athar_coreml.proto", package="athar_coreml", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for field, (number, kind) in fields.items():
            made = message.field.add(name=field, number=number)
            made.label = made.LABEL_REPEATED if kind.startswith("*") else made.LABEL_OPTIONAL
            if kind.islower():
                made.type = made.TYPE_STRING if kind == "string" else made.TYPE_BYTES
            else:
                made.type, made.type_name = made.TYPE_MESSAGE, f".athar_coreml.{kind.lstrip('*')}"
    return message_factory.GetMessages([file])["athar_coreml.Model"]


def read(data: bytes) -> tuple[dict[str, str], dict[str, Floats]]:
    """The metadata, and the weights in one dimension, by the names that kraken's safetensors files give them."""
    model = _model_class().FromString(data)
    found: dict[str, bytes] = {}
    for layer in model.network.layers:
        name = layer.name.removesuffix("_conv").removesuffix("_lin").removesuffix("_transposed")
        for field, owner in (("convolution", "co"), ("linear", "lin")):
            if layer.HasField(field):
                found |= {f"{name}.{owner}.{p}": getattr(getattr(layer, field), p).floats for p in ("weight", "bias")}
        for part, values in zip(("weight", "bias"), layer.custom.weights, strict=False):
            found[f"{name}.layer.{part}"] = values.floats
        for way, gates in zip(("", "_reverse"), layer.one_way.ways or layer.both_ways.ways, strict=False):
            for part, numbers in _GATES.items():
                found[f"{name}.layer.{part}_l0{way}"] = b"".join(getattr(gates, f"g{n}").floats for n in numbers)
            found[f"{name}.layer.bias_ih_l0{way}"] = bytes(len(found[f"{name}.layer.bias_hh_l0{way}"]))
    metadata = model.description.metadata
    described = {"author": metadata.author, "licence": metadata.licence} | {e.key: e.value for e in metadata.entries}
    return described, {name: np.frombuffer(values, "<f4") for name, values in found.items() if values}
