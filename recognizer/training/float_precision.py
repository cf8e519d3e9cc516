"""This module chooses the number format in which matrix products are worked out during training."""

import torch


def fast_precision(device: str) -> torch.dtype:
    """Return bfloat16 where the hardware computes in it, and float32 elsewhere.

    A processor without these instructions emulates bfloat16, which is many times slower than float32.
    """
    if device == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32
