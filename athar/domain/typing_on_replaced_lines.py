"""This module finds where text that was typed on a line belongs, once that line has been split, joined or moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from athar.domain.lines import LineRecord
from athar.domain.word_correspondence import Span, attach, followed
from recognizer.text import tidy


@dataclass(frozen=True)
class Replacement:
    """A replacement links a line that is no longer on its page to the lines that took its place."""

    text: str
    """This is the working text of the replaced line, as the scholar last saw it."""
    heirs: Sequence[LineRecord]
    """These lines took its place."""
    before: Sequence[str] = ()
    """These are the texts of the lines that were joined to its start."""
    after: Sequence[str] = ()
    """These are the texts of the lines that were joined to its end."""

    @property
    def _whole(self) -> str:
        return " ".join(heir.working_text for heir in self.heirs)

    def _neighbours(self) -> tuple[list[str], list[str]]:
        """Return the texts that were joined on each side.

        A merge also links the heirs to a colleague's outlines of the very same ink. Their texts would only repeat
        the line's, so they are left out.
        """
        whole = tidy(self._whole)

        def distance(sides: tuple[list[str], list[str]]) -> int:
            before, after = sides
            return Levenshtein.distance(tidy(" ".join([*before, self.text, *after])), whole)

        # Leave out one text at a time, for as long as that brings the joined texts closer to the heirs'.
        sides = (list(self.before), list(self.after))
        while True:
            before, after = sides
            choices = [sides]
            choices += [(before[:index] + before[index + 1 :], after) for index in range(len(before))]
            choices += [(before, after[:index] + after[index + 1 :]) for index in range(len(after))]
            best = min(choices, key=distance)
            if best is sides:
                return sides
            sides = best

    @property
    def is_one_for_one(self) -> bool:
        """Say whether the line was neither split nor joined."""
        return len(self.heirs) == 1 and not any(self._neighbours())

    def _own_stretch(self) -> Span:
        """Find the replaced line's words in the heirs' texts, taken as one."""
        whole = self._whole
        before, after = self._neighbours()
        if not (before or after):
            return 0, len(whole)
        start, end = attach([*before, self.text, *after], whole)[len(before)]
        # Spaces that were typed at the line's ends are its own too.
        spaced_start = start - (len(self.text) - len(self.text.lstrip()))
        if self.text.strip() and spaced_start >= 0 and whole.startswith(self.text, spaced_start):
            return spaced_start, spaced_start + len(self.text)
        return start, end

    def texts_with(self, typed: str) -> list[str]:
        """Return each heir's text once `typed` has taken the place of the replaced line's."""
        start, end = self._own_stretch()
        before = self._whole[:start]
        after = self._whole[end:]
        if before[-1:].strip() and typed:
            before += " "
        if after[:1].strip() and typed:
            after = " " + after
        text = before + typed + after
        spans = attach([heir.working_text or "_" for heir in self.heirs], text)
        cuts = [0, *(first for first, _ in spans[1:]), len(text)]
        parts = [text[first:last] for first, last in pairwise(cuts)]
        return [part.removesuffix(" ") for part in parts[:-1]] + parts[-1:]

    def place_of(self, cursor: int) -> tuple[LineRecord, int]:
        """Return the heir, and the offset in its text, that correspond to an offset in the replaced line's text."""
        start, end = self._own_stretch()
        cursor = min(cursor, len(self.text))
        position = start + followed(self.text, (cursor, cursor), self._whole[start:end])[0]
        for heir in self.heirs[:-1]:
            if position <= len(heir.working_text):
                return heir, position
            position -= len(heir.working_text) + 1
        return self.heirs[-1], position
