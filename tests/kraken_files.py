"""Files in kraken's safetensors format, with random weights."""

import json

import numpy as np
import safetensors.numpy

from recognizer.kraken_models.vgsl import parse

ARABIC = " ()0123456789" + "".join(map(chr, [*range(0x627, 0x63B), *range(0x641, 0x64B), 0x621, 0x653, 0x654, 0x655]))
SMALL = "[1,32,0,1 Cr3,3,8 Gn2 Mp2,2 Cr3,3,8 Mp2,2 S1(1x0)1,3 Lbx16 Do"


def write(path, spec=SMALL, alphabet=ARABIC, weights_of=None, **facts):
    """`spec` lacks its output. `weights_of` is another such, to take the weights' shapes from."""
    rng, end, weights = np.random.default_rng(0), f" O1c{len(alphabet) + 1}]", {}
    for layer in parse((weights_of or spec) + end).leaves():
        owner = {"convolution": "co", "output": "lin"}.get(layer.kind, "layer")
        for part, shape in layer.weight_shapes().items():
            fed_one = part.startswith("weight_ih") and {*"co"} & {*layer.options}
            values = rng.normal(0, 0.3, (shape[0], shape[1] + 1) if fed_one else shape)
            weights[f"m.nn.{layer.name}.{owner}.{part}"] = values.astype(np.float32)
    codec = {char: [label] for label, char in enumerate(alphabet, 1)}
    own = {"_model": "TorchVGSLModel", "_tasks": ["recognition"], "seg_type": "baselines", "codec": codec}
    safetensors.numpy.save_file(weights, path, {"kraken_meta": json.dumps({"m": own | {"vgsl": spec + end} | facts})})
    return path
