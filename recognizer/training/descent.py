"""What training any network takes: a schedule, the optimiser's steps, and a checkpoint to go on from."""

from dataclasses import dataclass

import safetensors.torch
import torch
from torch import Tensor, nn

from recognizer.errors import TrainingError
from recognizer.training.optimiser import Optimiser

ROUND = 10
"""Steps whose samples are drawn together. They depend only on the seed and the step, so a run can be resumed."""


@dataclass(frozen=True)
class Schedule:
    steps: int = 4000
    batch: int = 16
    rate: float = 0.003
    warm_up: int = 100
    cool_down: float = 0.6
    """The last share of the steps, over which the rate falls to nothing."""
    weight_decay: float = 0.05
    dropout: float = 0.1
    seed: int = 1

    def rate_at(self, step: int, done: float) -> float:
        """`done` is the share of the run that has passed."""
        return self.rate * max(0, min(1, (step + 1) / self.warm_up, (1 - done) / self.cool_down))


class Descent:
    def __init__(self, network: nn.Module, schedule: Schedule, device: str | None) -> None:
        self.device = device or ("cuda" if torch.cuda.is_available() else "cpu")
        if self.device == "cuda" and not torch.cuda.is_available():
            raise TrainingError("This computer has no GPU that torch can use; train on the CPU instead.")
        torch.set_flush_denormal(True)
        network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._network, self.schedule = network, schedule
        self._optimiser = Optimiser(network, schedule.weight_decay)
        self.step = 0

    def _state(self) -> dict[str, Tensor]:
        return self._network.state_dict() | self._optimiser.state

    def checkpoint(self) -> bytes:
        state = self._state() | {"step": torch.tensor(self.step)}
        return safetensors.torch.save({name: values.cpu().contiguous() for name, values in state.items()})

    def resume(self, checkpoint: bytes) -> None:
        try:
            saved = safetensors.torch.load(checkpoint)
            for name, values in self._state().items():
                values.copy_(saved[name].view_as(values))
            self.step = int(saved["step"])
        except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
            message = "The checkpoint is damaged or belongs to another network; delete it to start again."
            raise TrainingError(message) from error

    def done(self) -> float:
        """The share of the run that has passed."""
        return self.step / self.schedule.steps

    def descend(self, loss: Tensor) -> None:
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 2.0)
        self._optimiser.step(self.schedule.rate_at(self.step, self.done()), self.step + 1)
        self.step += 1
