"""This module says how long a training run is, and how its learning rate changes."""

from dataclasses import dataclass

ROUND = 10
"""A round is this many steps, whose samples are drawn together.

The samples depend only on the seed and the step, so a run can be resumed.
"""


@dataclass(frozen=True)
class Schedule:
    """A schedule holds the length, the learning rate and the other settings of a training run."""

    steps: int = 4000
    batch: int = 16
    rate: float = 0.003
    warm_up: int = 100
    """The learning rate rises to `rate` over this many steps."""
    cool_down: float = 0.6
    """The learning rate falls to zero over this last share of the run."""
    weight_decay: float = 0.05
    dropout: float = 0.1
    seed: int = 1
    averaged_steps: int = 0
    """The result is a moving average of the weights over about this many steps. With 0 it is the last weights."""
    views: int = 1
    """Each sample is learnt this many times, which keeps a GPU busy while the next ones are drawn."""
    restyling: float = 0.0
    """Each view is changed at random with this strength. With 1 it looks like another scribe's writing."""

    def rate_at(self, step: int, done: float) -> float:
        """Return the learning rate at `step`, when the share `done` of the run has passed."""
        rising = (step + 1) / self.warm_up
        falling = (1 - done) / self.cool_down
        return self.rate * max(0, min(1, rising, falling))
