"""This module holds what the training of every network shares: steps, weight averaging and checkpoints."""

import copy

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from recognizer.array_types import Floats
from recognizer.errors import TrainingError
from recognizer.messages import Message
from recognizer.training.network import TrainableNetwork
from recognizer.training.optimiser import Optimiser
from recognizer.training.schedule import ROUND, Schedule

_LARGEST_GRADIENT = 2.0
# On a GPU torch runs LSTMs in float16, where small gradients would vanish. The optimiser is blind to this scale.
_LOSS_SCALE = 256


def _fast_precision(device: str) -> torch.dtype:
    """Return bfloat16 where the hardware computes in it, and float32 elsewhere.

    A processor without these instructions emulates bfloat16, which is many times slower than float32.
    """
    if device == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32


class TrainingRun:
    """A training run holds a network, its optimiser and the number of steps that it has taken."""

    def __init__(self, network: TrainableNetwork, schedule: Schedule, device: str | None) -> None:
        self.device = device or ("cuda" if torch.cuda.is_available() else "cpu")
        if self.device == "cuda" and not torch.cuda.is_available():
            raise TrainingError(Message("This computer has no GPU that torch can use; train on the CPU instead."))
        torch.set_flush_denormal(True)
        network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.schedule = schedule
        self.precision = _fast_precision(self.device)
        self.step = 0
        self._network = network
        self._average = copy.deepcopy(network) if schedule.averaged_steps else None
        self._optimiser = Optimiser(network, schedule.weight_decay, self.precision)

    def weights(self) -> dict[str, Floats]:
        """Return the result of the run so far, which is the moving average if the schedule asks for one."""
        return (self._average or self._network).weights()

    def _state(self) -> dict[str, Tensor]:
        average = self._average.state_dict(prefix="average.") if self._average else {}
        return self._network.state_dict() | self._optimiser.state | average

    def checkpoint(self) -> bytes:
        """Return everything that `resume` needs to continue the run, in safetensors format."""
        state = self._state() | {"step": torch.tensor(self.step)}
        return safetensors.torch.save({name: values.cpu().contiguous() for name, values in state.items()})

    def resume(self, checkpoint: bytes) -> None:
        """Restore the state that `checkpoint` saved, or raise `TrainingError` if it does not fit."""
        try:
            saved = safetensors.torch.load(checkpoint)
            for name, values in self._state().items():
                values.copy_(saved[name].view_as(values))
            self.step = int(saved["step"])
        except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
            message = Message("The checkpoint is damaged or belongs to another network; delete it to start again.")
            raise TrainingError(message) from error

    def done(self) -> float:
        """Return the share of the run that has passed."""
        return self.step / self.schedule.steps

    def stack(self, arrays: list[Floats]) -> Tensor:
        """Return arrays of one shape as a batch on the run's device."""
        return torch.from_numpy(np.stack(arrays)).to(self.device)

    def descend(self, loss: Tensor) -> None:
        """Take one step of gradient descent on this loss."""
        torch.autograd.backward(_LOSS_SCALE * loss)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), _LOSS_SCALE * _LARGEST_GRADIENT)
        self._optimiser.step(self.schedule.rate_at(self.step, self.done()), self.step + 1)
        self.step += 1
        if self._average and self.step % ROUND == 0:
            self._update_average(self._average)

    def _update_average(self, average: TrainableNetwork) -> None:
        # At first there are fewer steps to average over, and the starting weights must not outweigh them.
        share = ROUND / max(ROUND, min(self.schedule.averaged_steps, self.step / 2))
        latest = self._network.state_dict()
        averages = {name: values for name, values in average.state_dict().items() if values.is_floating_point()}
        torch._foreach_lerp_(list(averages.values()), [latest[name] for name in averages], share)
