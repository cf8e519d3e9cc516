"""This module looks up the words and the citation for a range of letters in a library's index."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache

from athar.domain import MACHINE_LABEL, LibrarySource, Match, Passage
from athar.domain.word_correspondence import word_spans
from athar.errors import ProjectError
from athar.evidence.parallels.letter_codes import letter_counts
from athar.evidence.parallels.library_index import Index, Segment
from athar.store import library as stored
from athar.store.database import Database
from recognizer.messages import Message

_CONTEXT_WORDS = 5
_CONTEXT_LETTERS = 90


def _word_range(text: str, first_letter: int, start: int, end: int) -> tuple[int, int]:
    """Return the character offsets in `text` of the whole words that the letters from `start` to `end` make up.

    Letters are counted from the start of the source, and `text` begins at the letter `first_letter`. A word is
    included if its middle lies in the range. If none does, the word nearest to the middle of the range is taken.
    """
    letters_before = letter_counts(text) + first_letter
    # Each middle is kept doubled, so that it is a whole number.
    doubled_middles = {}
    for word_start, word_end in word_spans(text):
        if letters_before[word_end] > letters_before[word_start]:
            doubled_middles[word_start, word_end] = letters_before[word_start] + letters_before[word_end]
    inside = [word for word, middle in doubled_middles.items() if 2 * start <= middle <= 2 * end]
    if not inside:
        return min(doubled_middles, key=lambda word: abs(doubled_middles[word] - start - end))
    first_offset, _ = inside[0]
    _, end_offset = inside[-1]
    return first_offset, end_offset


def _location(passages: Sequence[Passage], start: int, end: int) -> str:
    """Return the page or verse, or the range of them, of these character offsets in the passages' joined text.

    It ends with the label of machine text if any place in the range has that label.
    """
    places = []
    passage_offset = 0
    for passage in passages:
        places += [(passage_offset + offset, label) for offset, label in passage.places]
        passage_offset += len(passage.text) + 1
    if not places:
        return ""
    begun_before = [name for offset, name in places if offset <= start]
    begun_inside = [name for offset, name in places if start < offset < end]
    covered = [begun_before[-1], *begun_inside]
    suffix = f" {MACHINE_LABEL}"
    ends = dict.fromkeys(name.removesuffix(suffix) for name in (covered[0], covered[-1]))
    location = " – ".join(name for name in ends if name)
    return location + suffix if any(name.endswith(suffix) for name in covered) else location


class PassageLookup:
    """This gives a matcher a library's index, and the text behind any position in it.

    A position counts letters through the whole index, in which the texts follow each other. The look-up is made for
    the project whose id is `project_id`, if there is one, and hides that project's own unreviewed lines.
    """

    def __init__(
        self,
        database: Database,
        entries: Sequence[stored.IndexedSource],
        segments: Mapping[str, Segment],
        project_id: str | None,
    ) -> None:
        self._project_id = project_id
        self._database = database
        self.index = Index(list(segments.values()))
        segment_starts = dict(zip(segments, self.index.bases, strict=False))

        def start_of(entry: stored.IndexedSource) -> int:
            return int(segment_starts[entry.segment] + entry.start)

        in_order = sorted(entries, key=start_of)
        self._starts = [start_of(entry) for entry in in_order]
        self.sources = [entry.source for entry in in_order]
        self._cached_match = lru_cache(256)(self._read_match)

    def source_of(self, start: int, end: int) -> LibrarySource | None:
        """Return the text that has the letters between two positions, or None if they cannot be a parallel."""
        middle = (start + end) // 2
        index = bisect_right(self._starts, middle) - 1
        if index < 0 or middle >= self._starts[index] + self.sources[index].letters:
            return None
        source = self.sources[index]
        # A project's unreviewed reading would vouch for itself.
        if source.origin == self._project_id and self.match(start, end).by_machine:
            return None
        return source

    def match(self, start: int, end: int) -> Match:
        """Return the words between two positions, with their source, their citation and a few words of context."""
        return self._cached_match(start, end)

    def _read_match(self, start: int, end: int) -> Match:
        index = bisect_right(self._starts, (start + end) // 2) - 1
        source = self.sources[index]
        # From here on, letters are counted from the start of the source.
        start -= self._starts[index]
        end -= self._starts[index]
        with self._database.reading() as connection:
            passages = stored.passages(connection, source.number, start - _CONTEXT_LETTERS, end + _CONTEXT_LETTERS)
        if not passages:
            raise ProjectError(Message("{0} has been removed from the library; open the project again.", source.title))
        text = " ".join(passage.text for passage in passages)
        first_offset, end_offset = _word_range(text, passages[0].start, start, end)
        return Match(
            source=source,
            location=_location(passages, first_offset, end_offset),
            text=text[first_offset:end_offset],
            before=" ".join(text[:first_offset].split()[-_CONTEXT_WORDS:]),
            after=" ".join(text[end_offset:].split()[:_CONTEXT_WORDS]),
        )
