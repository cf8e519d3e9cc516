"""What came of teaching a model a manuscript's hand."""

import hashlib
import re
from dataclasses import dataclass
from enum import StrEnum

from athar.domain.lines import LineRecord, Page
from athar.domain.markup import Kind
from recognizer.scoring.confidence_intervals import RateChange

FEWEST_LINES = 20
FEWEST_HELD_OUT = 5
LEAST_SURE = 0.9
"""The new model has to be the better one in this share of resamplings of the held-out lines."""
MOST_WRONG = 50
"""Above this error rate, a fall shows only that a model has learnt which letters are common."""
MOST_LOSS = 2.0
"""The points of error rate that it may lose on any guard set."""
GAP = re.compile(r"[\[{<(]\s*(\.\s*\.|…|[?؟]+\s*[]}>)])")
"""How editors mark ink that they could not read."""


def scrambled(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def key_of(page: Page, record: LineRecord) -> str:
    """The same for a line whose outline has been adjusted. Sorting by it shuffles."""
    return scrambled(f"{page.name} {record.line.name} {page.width * page.height}")


def teachable_key(page: Page, record: LineRecord) -> str | None:
    whole = not GAP.search(record.text) and all(e.mark.kind is not Kind.GAP for e in record.remarks if e.mark)
    return key_of(page, record) if record.is_ground_truth and whole else None


class Outcome(StrEnum):
    ADOPTED = "The project now reads with the new model."
    MISMATCH = "The new model was not adopted, because the text does not seem to belong to these lines' ink."
    FORGOT = f"The new model was not adopted, because it lost more than {MOST_LOSS:g} points on a guard set."
    NO_GAIN = "The new model was not adopted, because it is not clearly better. More lines or more time may help."


@dataclass(frozen=True)
class Trial:
    """Both models on one set of lines."""

    name: str
    lines: int
    letters: RateChange
    raw: RateChange | None = None
    """With vowels and spelling, where the truth is a transcription and not an edition."""


@dataclass(frozen=True)
class Lesson:
    held_out: Trial
    guards: tuple[Trial, ...]
    approved_lines: int
    library_lines: int
    """How many of each it learnt from."""
    new_characters: str = ""

    @property
    def outcome(self) -> Outcome:
        if self.held_out.letters.after > MOST_WRONG:
            return Outcome.MISMATCH
        if any(guard.letters.after - guard.letters.before > MOST_LOSS for guard in self.guards):
            return Outcome.FORGOT
        letters, raw = self.held_out.letters, self.held_out.raw
        # Letters that were right already leave only vowels and spelling to gain on.
        gains = letters.better >= LEAST_SURE or (raw and raw.better >= LEAST_SURE and letters.after <= letters.before)
        return Outcome.ADOPTED if gains else Outcome.NO_GAIN

    def __str__(self) -> str:
        rows = [f"Learnt from {self.approved_lines} approved lines and {self.library_lines} with a parallel."]
        rows += [f"New characters: {' '.join(self.new_characters)}"] * bool(self.new_characters)
        for trial in (self.held_out, *self.guards):
            for kind, change in (("letters", trial.letters), ("all characters", trial.raw)):
                if change:
                    rows.append(
                        f"{trial.name} ({trial.lines} lines), {kind} wrong:"
                        f" {change.before:.1f}% before, {change.after:.1f}% after;"
                        f" the change is {change.low:+.1f} to {change.high:+.1f} points with 95% confidence."
                    )
        return "\n".join(rows)
