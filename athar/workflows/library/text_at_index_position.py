"""This module looks up the words and the citation for a range of letters in a library's index."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from athar.domain import MACHINE_LABEL, LibrarySource, Match, Passage
from athar.domain.word_correspondence import Span
from athar.errors import ProjectError
from athar.evidence.parallels.letter_codes import codes, letter_counts
from athar.evidence.parallels.library_index import Index, Segment
from athar.evidence.parallels.line_ends import LineLetters, line_ends
from athar.store import library as stored
from athar.store.database import Database
from recognizer.messages import Message

_CONTEXT_WORDS = 5
_CONTEXT_LETTERS = 90
_WORD = re.compile(r"\S+")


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


class _Excerpt:
    """An excerpt is the text of a source around a range of its letters, which are counted from the source's start."""

    def __init__(self, source: LibrarySource, passages: Sequence[Passage], start: int, end: int) -> None:
        self._source = source
        self._passages = passages
        self._text = " ".join(passage.text for passage in passages)
        # From here on, letters are counted from the start of the excerpt.
        self._letters_before: list[int] = letter_counts(self._text).tolist()
        start -= passages[0].start
        end -= passages[0].start
        self._words = self._words_near(start, end)
        """This maps the span of each word in the text to the range of its letters."""
        self._span = self._whole_words_span(start, end)
        self.whole_words = self._match(*self._span)

    def _words_near(self, start: int, end: int) -> dict[Span, range]:
        """Return the words that have letters, from a little before this range of letters to a little after it."""
        counts = self._letters_before
        first_offset = self._text.rfind(" ", 0, bisect_right(counts, start - _CONTEXT_LETTERS)) + 1
        words = {}
        for word in _WORD.finditer(self._text, first_offset):
            letters = range(counts[word.start()], counts[word.end()])
            if letters:
                words[word.span()] = letters
            if words and letters.stop > end + _CONTEXT_LETTERS:
                break
        return words

    def _whole_words_span(self, start: int, end: int) -> Span:
        """Return the span of the words whose middles lie in this range of letters, or else of the nearest word."""
        middles = {span: (letters.start + letters.stop) / 2 for span, letters in self._words.items()}
        inside = [span for span, middle in middles.items() if start <= middle <= end]
        if not inside:
            return min(middles, key=lambda span: abs(middles[span] - (start + end) / 2))
        first_offset, _ = inside[0]
        _, end_offset = inside[-1]
        return first_offset, end_offset

    def _match(self, first_offset: int, end_offset: int) -> Match:
        return Match(
            source=self._source,
            location=_location(self._passages, first_offset, end_offset),
            text=self._text[first_offset:end_offset],
            before=" ".join(self._text[:first_offset].rsplit(maxsplit=_CONTEXT_WORDS)[-_CONTEXT_WORDS:]),
            after=" ".join(self._text[end_offset:].split(maxsplit=_CONTEXT_WORDS)[:_CONTEXT_WORDS]),
        )

    def of_line(self, line: LineLetters) -> Match:
        """Return the match whose ends suit both the line and its neighbours."""
        counts = self._letters_before
        word_starts = {letters.start: start for (start, _), letters in self._words.items()}
        word_ends = {letters.stop: end for (_, end), letters in self._words.items()}
        rough = range(*(counts[offset] for offset in self._span))
        start, end = line_ends(codes(self._text).tobytes(), {*word_starts, *word_ends}, rough, line)
        # A word is broken just before a letter, so that the letter before the break keeps its vowels.
        first_offset = word_starts.get(start.position, bisect_right(counts, start.position) - 1)
        end_offset = word_ends.get(end.position, bisect_right(counts, end.position) - 1)
        span = (first_offset, end_offset)
        match = self.whole_words if span == self._span else self._match(*span)
        return replace(match, meets_line_before=start.meets_neighbour, meets_line_after=end.meets_neighbour)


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
        self._cached_excerpt = lru_cache(256)(self._read_excerpt)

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
        return self._cached_excerpt(start, end).whole_words

    def match_of_line(self, start: int, end: int, line: LineLetters) -> Match:
        """Return the words near two positions that belong to a line, and not to the line before or after it."""
        return self._cached_excerpt(start, end).of_line(line)

    def _read_excerpt(self, start: int, end: int) -> _Excerpt:
        index = bisect_right(self._starts, (start + end) // 2) - 1
        source = self.sources[index]
        # From here on, letters are counted from the start of the source.
        start -= self._starts[index]
        end -= self._starts[index]
        with self._database.reading() as connection:
            passages = stored.passages(connection, source.number, start - _CONTEXT_LETTERS, end + _CONTEXT_LETTERS)
        if not passages:
            raise ProjectError(Message("{0} has been removed from the library; open the project again.", source.title))
        return _Excerpt(source, passages, start, end)
