"""A library as a matcher sees it: the index, and the words and citation behind any of its letters."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from athar.domain import LibrarySource, Match
from athar.domain.text_spans import word_spans
from athar.errors import ProjectError
from athar.evidence.parallels.letter_codes import letter_counts
from athar.evidence.parallels.library_index import Index, Segment
from athar.store import library as stored
from athar.store.database import Database
from recognizer.messages import Message

_CONTEXT_WORDS = 5
_CONTEXT_LETTERS = 90


class PassageLookup:
    def __init__(self, database: Database, shelved: Sequence[stored.Shelved], segments: Mapping[str, Segment]) -> None:
        self._database = database
        self.index = Index(list(segments.values()))
        bases = dict(zip(segments, self.index.bases, strict=False))
        placed = sorted(((bases[item.segment] + item.start, item.source) for item in shelved), key=lambda pair: pair[0])
        self._starts, self.sources = [start for start, _ in placed], [source for _, source in placed]
        self._match = lru_cache(256)(self._fetch)

    def source_at(self, position: int) -> LibrarySource | None:
        index = bisect_right(self._starts, position) - 1
        inside = index >= 0 and position < self._starts[index] + self.sources[index].letters
        return self.sources[index] if inside else None

    def match(self, start: int, end: int) -> Match:
        return self._match(start, end)

    def _fetch(self, start: int, end: int) -> Match:
        index = bisect_right(self._starts, (start + end) // 2) - 1
        source, start, end = self.sources[index], start - self._starts[index], end - self._starts[index]
        with self._database.reading() as connection:
            passages = stored.passages(connection, source.number, start - _CONTEXT_LETTERS, end + _CONTEXT_LETTERS)
        if not passages:
            raise ProjectError(Message("{0} has been removed from the library; open the project again.", source.title))
        text = " ".join(passage.text for passage in passages)
        offsets = accumulate((len(passage.text) + 1 for passage in passages), initial=0)
        places = [(offset + at, place) for offset, p in zip(offsets, passages, strict=False) for at, place in p.places]
        spans, before = word_spans(text), letter_counts(text) + passages[0].start
        # A word belongs to the match if most of its letters do.
        words = [(n, before[a], before[b]) for n, (a, b) in enumerate(spans) if before[b] > before[a]]
        inside = [n for n, a, b in words if 2 * start <= a + b <= 2 * end]
        inside = inside or [min(words, key=lambda word: abs(word[1] + word[2] - start - end))[0]]
        first, last = spans[inside[0]][0], spans[inside[-1]][1]
        cited = [[place for at, place in places if at <= point][-1] if places else "" for point in (first, last - 1)]
        return Match(
            source,
            " – ".join(dict.fromkeys(filter(None, cited))),
            text[first:last],
            " ".join(text[:first].split()[-_CONTEXT_WORDS:]),
            " ".join(text[last:].split()[:_CONTEXT_WORDS]),
        )
