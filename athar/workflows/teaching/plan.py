"""This module holds the plan of a lesson, and refuses a plan that cannot be followed."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from athar.errors import InputError
from athar.workflows.local_files.path_arguments import as_paths
from recognizer.errors import TrainingError
from recognizer.messages import Message
from recognizer.model import Model

USUAL_MINUTES = 5
MOST_MINUTES = 600
TORCH_ADVICE = Message('Teaching needs torch: run pip install ".[train]" in Athar\'s folder.')

_LINES_A_MINUTE = 80
_FEWEST_TAKEN = 150
_MOST_TAKEN = 4000


@dataclass(frozen=True)
class Plan:
    """A plan says how long a lesson takes and what it learns from, besides the approved and the unreviewed lines.

    Args:
        minutes: How long the lesson takes on an idle computer. A busy one does the same work more slowly, and a few
            pages need less. This must be more than 0 and at most `MOST_MINUTES`.
        from_library: Label an unreviewed line from its unique parallel in the library, where the ink supports that.
        replay: Folders of transcribed lines to go on learning from. A fifth of each becomes a guard set, which is a
            set of lines that the new model must not read much worse than the old one did.
        guards: Folders of transcribed lines that serve only as guard sets.
        in_background: Run at a low priority, so that other work on the computer comes first.

    Raises:
        InputError: A folder's path is empty.
    """

    minutes: float = USUAL_MINUTES
    from_library: bool = False
    replay: tuple[Path, ...] = ()
    guards: tuple[Path, ...] = ()
    in_background: bool = False

    def __post_init__(self) -> None:
        """Convert strings to paths, and a single folder to a tuple of one."""
        object.__setattr__(self, "replay", tuple(as_paths(self.replay)))
        object.__setattr__(self, "guards", tuple(as_paths(self.guards)))

    @property
    def line_limit(self) -> int:
        """Return how many unreviewed lines the lesson has time for. It takes as many new approved ones."""
        return min(max(_FEWEST_TAKEN, round(_LINES_A_MINUTE * self.minutes)), _MOST_TAKEN)


def has_torch() -> bool:
    """Say whether torch is installed, which a lesson needs and reading does not."""
    return find_spec("torch") is not None


def check_plan(plan: Plan, model: Model) -> None:
    """Raise a `UserError` if the plan's time or one of its folders is wrong, or if the model cannot be taught here."""
    if not (isinstance(plan.minutes, int | float) and 0 < plan.minutes <= MOST_MINUTES):
        raise InputError(Message("A lesson takes more than 0 minutes and at most {0}.", MOST_MINUTES))
    for folder in (*plan.replay, *plan.guards):
        if not folder.exists():
            raise InputError(Message("{0} does not exist.", folder))
    if not model.trainable:
        raise InputError(Message("{0} is a PP-OCRv6 model, which Athar can read with and cannot teach.", model.name))
    if not has_torch():
        raise TrainingError(TORCH_ADVICE)
