"""This module defines what Athar offers for a line's reading: word choices, a suggestion and a parallel."""

from dataclasses import dataclass
from enum import StrEnum

from athar.domain.known_text_and_parallel_types import Citation, Difference, Parallel, Verdict
from athar.domain.word_correspondence import Span, attach
from recognizer.text import tidy


class Source(StrEnum):
    """A source says whether a wording came from the ink, a language model, a parallel or an imported file."""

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
    """The origin names the model, the file or the passage that the wording came from."""
    citation: Citation | None = None
    lemma: tuple[str, str, str] | None = None
    """A variant keeps the line's text in three parts: before the words that it varies, those words, and the rest."""

    def anchor(self, text: str) -> Span:
        """Return where a variant's lemma lies in this text. Words that the line lacks have an empty span."""
        before, lemma, after = self.lemma or ("", "", "")
        words_before = before.split()
        if lemma:
            return attach([*words_before, lemma, *after.split()], text)[len(words_before)]
        if not words_before:
            return 0, 0
        _, end = attach([*words_before, *after.split()], text)[len(words_before) - 1]
        return end, end


@dataclass(frozen=True)
class Entry:
    """An entry is one word of a visual reading, or two words that are best corrected together, with its choices."""

    text: str
    confidence: float
    first_frame: int
    end_frame: int
    choices: tuple[Proposal, ...] = ()
    suggested: str | None = None
    """This wording is suggested in place of `text`, by the language model or the parallel. None suggests no change."""

    @property
    def changes(self) -> list[tuple[str, str]]:
        """Pair what was read with what is suggested, word by word unless words are split or joined."""
        wording = self.text if self.suggested is None else self.suggested
        read_words = self.text.split()
        suggested_words = wording.split()
        if len(read_words) != len(suggested_words):
            return [(self.text, wording)]
        return list(zip(read_words, suggested_words, strict=True))


@dataclass(frozen=True)
class Advice:
    """Advice holds a line's word choices, suggestion and parallel.

    It is worked out from the reading's posteriors whenever it is needed, so it reflects the scholar's latest work.
    """

    entries: tuple[Entry, ...] = ()
    model: str = ""
    """This names the language models, and the parallel, that contributed. Once worked out, it is a `Message`."""
    parallel: Parallel = Parallel()
    differences: tuple[Difference, ...] = ()
    """These compare the reading with the parallel. There are none unless the parallel is unique."""

    @property
    def text(self) -> str:
        """Return the visual reading with every suggested change."""
        return tidy(" ".join(entry.text if entry.suggested is None else entry.suggested for entry in self.entries))

    @property
    def citation(self) -> Citation | None:
        """Return the parallel's citation if the suggestion takes words from it."""
        supported = any(difference.verdict is Verdict.SUPPORTED for difference in self.differences)
        return self.parallel.matches[0].citation if supported else None
