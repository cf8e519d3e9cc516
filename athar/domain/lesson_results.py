"""This module holds the result of a lesson, in which a model is fine-tuned on a manuscript's hand, and judges it."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from athar.domain.lines import LineRecord, Page
from athar.domain.markup import Kind
from recognizer.messages import Message
from recognizer.scoring.bootstrap_and_confusions import RateChange

FEWEST_LINES = 10
"""A lesson needs at least this many lines to learn from, whether they are approved or only read."""
LEAST_SURE = 0.9
"""A model is clearly better if it is so in this share of resamplings of the held-out lines."""
MOST_WRONG = 50
"""Above this error rate, in percent, a fall in errors shows only that a model has learnt which letters are common."""
MOST_LOSS = 2.0
"""The new model's error rate may rise by at most this many percentage points on any guard set."""
HELD_OUT_LINES = Message("Held-out approved lines")
UNREVIEWED_LINES = Message("Unreviewed lines")
_FEWEST_TO_DECIDE = 5
"""Fewer held-out lines than this can show that a model is worse, but not that it is better."""
_CHANCE_POINTS = 4
"""The error rate of a single line can rise by this many points by chance, which is about two letters."""
GAP = re.compile(r"[\[{<(]\s*(\.\s*\.|…|[?؟]+\s*[]}>)])")
"""This pattern matches the signs with which editors mark ink that they could not read, such as [...] and (?)."""


def short_hash(text: str) -> str:
    """Return a short hash of the text. Sorting by it shuffles, in the same way every time."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def key_of(page: Page, record: LineRecord) -> str:
    """Return a hash that identifies a line, and stays the same when its outline is adjusted."""
    return short_hash(f"{page.name} {record.line.name} {page.width * page.height}")


def teachable_key(page: Page, record: LineRecord) -> str | None:
    """Return the line's key if a model may learn from it, which needs approved text with no gap. Else return None."""
    has_gap_mark = any(entry.mark.kind is Kind.GAP for entry in record.remarks if entry.mark)
    if has_gap_mark or GAP.search(record.text) or not record.is_ground_truth:
        return None
    return key_of(page, record)


class Outcome(StrEnum):
    """An outcome says whether the project adopted the new model and, if not, why not."""

    ADOPTED = "The project now reads with the new model."
    MISMATCH = "The new model was not adopted, because the text does not seem to belong to these lines' ink."
    FORGOT = f"The new model was not adopted, because it lost more than {MOST_LOSS:g} points on a guard set."
    NO_GAIN = "The new model was not adopted, because it is not clearly better. More lines or more time may help."
    WORSE = "The new model was not adopted, because it reads your approved lines worse."
    NOTHING_TO_LEARN = (
        "Athar found too little to learn from safely, so the model stays as it is. "
        "It can learn from lines that you approve."
    )

    @property
    def message(self) -> Message:
        """Return the outcome's sentence as a `Message`, which the window can translate."""
        return _OUTCOME_MESSAGES[self]


_OUTCOME_MESSAGES = {
    Outcome.ADOPTED: Message("The project now reads with the new model."),
    Outcome.MISMATCH: Message(
        "The new model was not adopted, because the text does not seem to belong to these lines' ink."
    ),
    Outcome.FORGOT: Message(
        "The new model was not adopted, because it lost more than {0} points on a guard set.", f"{MOST_LOSS:g}"
    ),
    Outcome.NO_GAIN: Message(
        "The new model was not adopted, because it is not clearly better. More lines or more time may help."
    ),
    Outcome.WORSE: Message("The new model was not adopted, because it reads your approved lines worse."),
    Outcome.NOTHING_TO_LEARN: Message(
        "Athar found too little to learn from safely, so the model stays as it is. "
        "It can learn from lines that you approve."
    ),
}


@dataclass(frozen=True)
class Trial:
    """A trial compares the error rates of the old and the new model on one set of lines."""

    name: Message
    lines: int
    letters: RateChange
    raw: RateChange | None = None
    """This rate counts vowels and spelling too. It is None unless the truth is a transcription of the ink."""
    has_truth: bool = True
    """Without a truth, `letters` counts those that the language model would change, which are not all errors."""

    def _describe(self, counted: Message, change: RateChange) -> Message:
        """Return a sentence that says how one of the error rates changed."""
        return Message(
            "{0} ({1} lines), {2}: {3}% before, {4}% after; the change is {5} to {6} points with 95% confidence.",
            self.name,
            self.lines,
            counted,
            f"{change.before:.1f}",
            f"{change.after:.1f}",
            f"{change.low:+.1f}",
            f"{change.high:+.1f}",
        )

    @property
    def sentences(self) -> list[Message]:
        """Return a sentence for each error rate that was measured."""
        counted = Message("letters wrong") if self.has_truth else Message("letters in doubt")
        sentences = [self._describe(counted, self.letters)]
        if self.raw:
            sentences.append(self._describe(Message("all characters wrong"), self.raw))
        return sentences


@dataclass(frozen=True)
class Lesson:
    """A lesson records what a model was fine-tuned on, and how it then did in its tests."""

    held_out: Trial | None = None
    """This trial is on approved lines whose text was kept from the lesson."""
    unreviewed: Trial | None = None
    """This trial needs no truth. Each unreviewed line is read by the network that did not learn from it."""
    guards: tuple[Trial, ...] = ()
    """These trials are on other material, and show whether the model has forgotten what it could read before."""
    approved_lines: int = 0
    """The model learnt from this many approved lines."""
    library_lines: int = 0
    """The model learnt from this many lines whose text came from a parallel in the library."""
    guessed_lines: int = 0
    """The model learnt from its own confident reading of parts of this many lines."""
    steps: int = 0
    """The two networks together took this many steps of training."""
    new_characters: str = ""
    """The lesson added these characters to the model's alphabet."""

    @property
    def trials(self) -> list[Trial]:
        """Return all the trials that were made, beginning with the one that counts most."""
        return [trial for trial in (self.held_out, self.unreviewed, *self.guards) if trial]

    @property
    def outcome(self) -> Outcome:
        """Decide from the trials whether the new model is adopted. Approved lines overrule the unreviewed ones."""
        if not self.steps:
            return Outcome.NOTHING_TO_LEARN
        held_out = self.held_out
        can_decide = held_out is not None and held_out.lines >= _FEWEST_TO_DECIDE
        if held_out and can_decide and held_out.letters.after > MOST_WRONG:
            return Outcome.MISMATCH
        if any(guard.letters.after - guard.letters.before > MOST_LOSS for guard in self.guards):
            return Outcome.FORGOT
        if held_out:
            letters = held_out.letters
            raw = held_out.raw or letters
            margin = _CHANCE_POINTS / held_out.lines
            if letters.after > letters.before + margin or raw.low > margin:
                return Outcome.WORSE
            # If the letters were right already, a model can improve only on vowels and spelling.
            is_clearly_better = max(letters.better, raw.better) >= LEAST_SURE
            is_better_in_both = letters.after < letters.before and raw.after < raw.before
            if can_decide and (is_clearly_better or is_better_in_both):
                return Outcome.ADOPTED
        if self.unreviewed and self.unreviewed.letters.after < self.unreviewed.letters.before:
            return Outcome.ADOPTED
        return Outcome.NO_GAIN

    @property
    def gain(self) -> Message:
        """Return one short sentence with the figure that counts most. It is empty if nothing was tested."""
        trial = self.held_out
        if trial is None or (trial.lines < _FEWEST_TO_DECIDE and self.unreviewed):
            trial = self.unreviewed
        if trial is None:
            return Message.verbatim("")
        before = f"{trial.letters.before:.1f}"
        after = f"{trial.letters.after:.1f}"
        if trial.has_truth:
            return Message("Letters wrong in your approved lines: {0}% before, {1}% after.", before, after)
        return Message("Letters in doubt: {0}% before, {1}% after.", before, after)

    @property
    def summary(self) -> Message:
        """Return a few lines that tell the user what was learnt and how the error rates changed."""
        if not self.steps:
            return Message("Nothing was learnt.")
        rows = [
            Message(
                "Learnt in {0} steps from {1} approved lines, {2} with a parallel and {3} of its own reading.",
                self.steps,
                self.approved_lines,
                self.library_lines,
                self.guessed_lines,
            )
        ]
        if self.new_characters:
            rows.append(Message("New characters: {0}", " ".join(self.new_characters)))
        for trial in self.trials:
            rows += trial.sentences
        return Message.joined(rows, "\n")

    def to_dict(self) -> dict[str, Any]:
        """Return the lesson as values that JSON can hold."""
        return asdict(self)

    @staticmethod
    def from_dict(values: Mapping[str, Any]) -> "Lesson":
        """Return the lesson that `to_dict` gave, without its guard sets."""

        def trial(stored: Mapping[str, Any] | None, name: Message) -> Trial | None:
            if stored is None:
                return None
            raw = RateChange(**stored["raw"]) if stored["raw"] else None
            return Trial(name, stored["lines"], RateChange(**stored["letters"]), raw, stored["has_truth"])

        held_out = trial(values["held_out"], HELD_OUT_LINES)
        unreviewed = trial(values["unreviewed"], UNREVIEWED_LINES)
        return Lesson(**{**values, "held_out": held_out, "unreviewed": unreviewed, "guards": ()})

    def __str__(self) -> str:
        return self.summary
