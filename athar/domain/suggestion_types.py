"""This module defines what Athar offers for a line's reading: word choices, a proposal and a parallel."""

from dataclasses import dataclass
from enum import StrEnum

from athar.domain.known_text_and_parallel_types import Citation, Difference, Parallel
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
    """A wording for only some words keeps the line's text in three parts: before those words, they, and the rest."""

    def anchor(self, text: str) -> Span:
        """Return where the lemma lies in this text. Words that the line lacks have an empty span."""
        before, lemma, after = self.lemma or ("", "", "")
        words_before = before.split()
        if lemma:
            return attach([*words_before, lemma, *after.split()], text)[len(words_before)]
        if not words_before:
            return 0, 0
        _, end = attach([*words_before, *after.split()], text)[len(words_before) - 1]
        return end, end


@dataclass(frozen=True)
class ProposedWord:
    """This is the part of a line's proposal that stands for one entry. It may hold up to three words, or none."""

    text: str
    source: Source
    """The source is the ink unless the text differs from the visual reading."""
    confidence: float
    doubtful: bool
    """A doubtful word is uncertain, or replaces a word that the ink alone clearly prefers."""
    choices: tuple[Proposal, ...]
    """If the text differs from the visual reading, that reading is among these."""


@dataclass(frozen=True)
class Entry:
    """An entry is one word of a visual reading, or two words that are best corrected together, with its choices."""

    text: str
    confidence: float
    first_frame: int
    end_frame: int
    choices: tuple[Proposal, ...]
    proposed: ProposedWord

    @property
    def suggested(self) -> str | None:
        """Return the wording that a language model or the parallel puts in place of `text`, if there is one."""
        return None if self.proposed.text == self.text else self.proposed.text

    @property
    def changes(self) -> list[tuple[str, str]]:
        """Pair what was read with what is proposed, word by word unless words are split or joined."""
        read_words = self.text.split()
        proposed_words = self.proposed.text.split()
        if len(read_words) != len(proposed_words):
            return [(self.text, self.proposed.text)]
        return list(zip(read_words, proposed_words, strict=True))


@dataclass(frozen=True)
class Advice:
    """Advice holds a line's word choices, proposal and parallel.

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
        """Return the proposal, which is the best text that the ink, the language models and the parallel give."""
        return tidy(" ".join(entry.proposed.text for entry in self.entries))

    @property
    def citation(self) -> Citation | None:
        """Return the parallel's citation if the proposal takes words from it."""
        supported = any(entry.proposed.source is Source.PARALLEL for entry in self.entries)
        return self.parallel.matches[0].citation if supported else None
