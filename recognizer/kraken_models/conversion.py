"""From one of kraken's files to a model. Only numbers and JSON are read, so a file can run no code."""

import hashlib
import json
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from google.protobuf.message import DecodeError

from recognizer.array_types import Floats
from recognizer.direction import Direction
from recognizer.errors import ModelError
from recognizer.kraken_models import coreml
from recognizer.kraken_models.architecture import KrakenArchitecture
from recognizer.kraken_models.symbols import Relabelling, relabel
from recognizer.kraken_models.vgsl import Layer, parse
from recognizer.messages import Message
from recognizer.model import Model

LARGEST_FILE = 10**9
_VGSL, _PPOCR = "TorchVGSLModel", "PPOCRv6Model"
_OWNERS = {"convolution": "co", "output": "lin"}
_NOT_A_READER = "it is a segmentation model, which finds lines and does not read them. Choose a recognition model"


def is_kraken_file(path: Path) -> bool:
    """Whether it could be one: anything but a safetensors file without kraken's metadata."""
    try:
        with safetensors.safe_open(path, "np") as file:
            return "kraken_meta" in (file.metadata() or {})
    except safetensors.SafetensorError:
        return True


def _from_safetensors(path: Path) -> tuple[dict[str, Any], dict[str, Floats]]:
    with safetensors.safe_open(path, "np") as file:
        models = json.loads(file.metadata()["kraken_meta"])
        prefix = next((key for key, model in models.items() if "recognition" in (model.get("_tasks") or ())), None)
        if prefix is None:
            raise ModelError(_NOT_A_READER)
        own = f"{prefix}.nn."
        names = [name for name in file.keys() if name.startswith(own) and models[prefix]["_model"] == _VGSL]  # noqa: SIM118
        # A layer within brackets has the names of its groups before its own.
        return models[prefix], {".".join(name.split(".")[-3:]): file.get_tensor(name) for name in names}


def _from_coreml(data: bytes) -> tuple[dict[str, Any], dict[str, Floats]]:
    described, weights = coreml.read(data)
    facts = json.loads(described.pop("kraken_meta", "{}")) | described | {"_model": _VGSL}
    if "vgsl" in facts and ("segmentation" in (facts.get("model_type") or ()) or not facts.get("codec")):
        raise ModelError(_NOT_A_READER)
    return facts, weights


def _weights_of(layer: Layer, theirs: Mapping[str, Floats]) -> dict[str, Floats]:
    """The oldest kinds have no bias, and are given a 1 before their other inputs instead."""
    fed_one = layer.kind in ("recurrent", "output") and not {*"coa"}.isdisjoint(layer.options)
    prefix, found = f"{layer.name}.{_OWNERS.get(layer.kind, 'layer')}.", dict[str, Floats]()
    for part, shape in layer.weight_shapes().items():
        if fed_one and part.startswith("bias_"):
            found.setdefault(part, np.zeros(shape, np.float32))
        elif fed_one and (part == "weight" or part.startswith("weight_ih")):
            both = theirs[prefix + part].reshape(shape[0], shape[1] + 1)
            found[part], found[part.replace("weight", "bias")] = both[:, 1:], both[:, 0]
        else:
            found[part] = theirs[prefix + part].reshape(shape) + found.get(part, 0)
    return {f"{layer.key}.{part}": np.ascontiguousarray(values, np.float32) for part, values in found.items()}


def _vgsl_weights(network: Layer, theirs: Mapping[str, Floats], labels: Relabelling) -> dict[str, Floats]:
    weights = {name: values for layer in network.leaves() for name, values in _weights_of(layer, theirs).items()}
    if not all(np.isfinite(values).all() for values in weights.values()):
        raise ModelError(Message("some of its weights are not numbers"))
    weights["output.weight"] = weights["output.weight"][labels.sources]
    weights["output.bias"] = weights["output.bias"][labels.sources] + np.array(labels.offsets, np.float32)
    return weights


def _traced(path: Path, height: int, labels: Relabelling) -> dict[str, Floats]:
    if find_spec("kraken") is None:
        raise ModelError(
            Message(
                'it is a PP-OCRv6 model, which needs kraken once, to be converted. Run pip install ".[kraken]" in'
                " Athar's folder, and add the model again"
            )
        )
    from recognizer.kraken_models.trace_pp_ocr import trace

    return {"graph": trace(path, height, labels)}


def _converted(path: Path, name: str, direction: Direction | None) -> Model:
    if path.stat().st_size > LARGEST_FILE:
        raise ModelError(Message("it is larger than the {0} MB that a model may have", f"{LARGEST_FILE // 10**6:,}"))
    data = path.read_bytes()
    facts, theirs = _from_safetensors(path) if data[8:10] == b'{"' else _from_coreml(data)
    symbols = json.loads(facts["codec"]) if isinstance(facts["codec"], str) else facts["codec"]
    if not (symbols and all(text and code and min(code) > 0 for text, code in symbols.items())):
        raise ValueError
    labels = relabel(symbols, direction)
    if facts["_model"] == _VGSL:
        network = parse(spec := facts["vgsl"])
        height, weights = max(network.before), _vgsl_weights(network, theirs, labels)
    elif facts["_model"] == _PPOCR and 16 <= (height := int(facts["height"])) <= 512:
        spec, weights = "", _traced(path, height, labels)
    else:
        raise ModelError(Message("its kind of network, {0}, is one that Athar does not know", facts["_model"]))
    boxes, bilevel = facts.get("seg_type") != "baselines", facts.get("one_channel_mode") == "1"
    card = {
        "description": f"A kraken recogniser for {'boxes' if boxes else 'lines with baselines'}: {spec or 'PP-OCRv6'}",
        "converted": {"file": path.name.encode(errors="replace").decode(), "sha256": hashlib.sha256(data).hexdigest()},
    }
    card |= {key: str(facts[key]) for key in ("author", "licence") if facts.get(key)}
    return Model(name, labels.codec, KrakenArchitecture(height, spec, boxes, bilevel, labels.compounds), weights, card)


def convert(path: Path, name: str, direction: Direction | None = None) -> Model:
    try:
        return _converted(path, name, direction)
    except ModelError as error:
        raise ModelError(Message("{0} cannot be used: {1}.", path, error)) from error
    except (
        DecodeError,
        safetensors.SafetensorError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RuntimeError,
    ) as error:
        message = f"{path} is not a model of Athar's or kraken's, or is cut short; copy or download it again."
        raise ModelError(message) from error
