"""What Athar offers for the words of a reading."""

from dataclasses import dataclass
from enum import StrEnum

from athar.domain.library import Citation, Difference, Parallel, Verdict
from athar.domain.text_spans import Span, attach
from recognizer.text import tidy


class Source(StrEnum):
    """What proposed a wording."""

    VISUAL = "visual"
    LANGUAGE = "language"
    PARALLEL = "parallel"
    IMPORTED = "imported"


@dataclass(frozen=True)
class Proposal:
    """A proposal is a wording that the scholar can take, for a word or a line. The log keeps it as it was shown."""

    source: Source
    text: str
    origin: str = ""
    """The model, the file or the passage behind it."""
    citation: Citation | None = None
    lemma: tuple[str, str, str] | None = None
    """For a variant: the line's text before the manuscript's own words, those words, and the rest."""

    def anchor(self, text: str) -> Span:
        """Where a variant's lemma is in the text as it now stands. Words that the line lacks have an empty span."""
        before, lemma, after = self.lemma or ("", "", "")
        words = before.split()
        spans = attach([*words, *filter(None, [lemma]), *after.split()], text)
        end = spans[len(words) - 1][1] if words else 0
        return spans[len(words)] if lemma else (end, end)


@dataclass(frozen=True)
class Entry:
    """One word of a visual reading, or two that are best corrected together."""

    text: str
    confidence: float
    first_frame: int
    end_frame: int
    choices: tuple[Proposal, ...] = ()
    suggested: str | None = None
    """The language model's wording, where it passed the gate."""

    @property
    def changes(self) -> list[tuple[str, str]]:
        """What was read beside what is suggested: word by word, unless words are split or joined."""
        wording = self.text if self.suggested is None else self.suggested
        old, new = self.text.split(), wording.split()
        return list(zip(old, new, strict=True)) if len(old) == len(new) else [(self.text, wording)]


@dataclass(frozen=True)
class Advice:
    """Worked out from a reading's posteriors whenever it is needed, so it follows the scholar's work."""

    entries: tuple[Entry, ...] = ()
    model: str = ""
    """The language models that had a say."""
    parallel: Parallel = Parallel()
    differences: tuple[Difference, ...] = ()
    """From a unique parallel."""

    @property
    def text(self) -> str:
        """The visual reading with every suggested change."""
        return tidy(" ".join(entry.text if entry.suggested is None else entry.suggested for entry in self.entries))

    @property
    def citation(self) -> Citation | None:
        """The parallel's, if the suggestion has words of it."""
        supported = any(difference.verdict is Verdict.SUPPORTED for difference in self.differences)
        return self.parallel.matches[0].citation if supported else None
