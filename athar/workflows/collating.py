"""Collating the manuscript with other witnesses, and taking variants into its apparatus."""

import json
import os
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import pairwise

from athar.domain import LineRecord, Page, Region, Status, storable
from athar.domain.markup import Kind
from athar.domain.text_spans import Span
from athar.errors import InputError
from athar.evidence.text_comparison.collation import DifferenceKind, WitnessDifference, differences
from athar.formats.known_texts.any_format import read_work
from athar.formats.known_texts.work_builder import LACUNA, chunks, clean
from athar.store import library as stored
from athar.workflows.describing import describe, description_of
from athar.workflows.exporting import without_evidence
from athar.workflows.inputs.scanned_books import LABEL
from athar.workflows.library.known_texts import project_library
from athar.workflows.local_files.path_arguments import as_path
from athar.workflows.marking import Marking, Selected, pieces
from athar.workflows.project import DATABASE, Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.messages import Message

LIBRARY = "library:"
_SETTING, _NOTED = "witnesses", "sigla"
_LACUNA = re.compile(rf"{LACUNA}|…|\.\.\.")
# Letters with their marks. Punctuation and numbers are an editor's, and are not collated.
_WORD = re.compile(
    r"[^\W\d_ـ](?:[^\W\d_]|[\u0300-\u036f\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u0900-\u0dff\u200c])*"
)


@dataclass(frozen=True)
class Witness:
    siglum: str
    source: str
    """The path of a project or of a text, or `library:` and the number of one of the library's."""

    def __post_init__(self) -> None:
        """Take a path object too."""
        object.__setattr__(self, "source", os.fspath(self.source))


@dataclass(frozen=True)
class _Word:
    text: str
    unreviewed: bool = False
    places: tuple[Selected, ...] = ()
    """Two if it is broken across lines."""
    before_lacuna: bool = False


@dataclass(frozen=True)
class _Wording:
    """One side of a collation. It has no object for each word, since a witness may have millions."""

    title: str
    words: Sequence[str]
    unreviewed: Collection[int]
    """The numbers of the words that are a machine's reading."""
    before_lacuna: Collection[int]

    def text(self, span: Span) -> str:
        return " ".join(self.words[slice(*span)])

    def is_unreviewed(self, span: Span) -> bool:
        """Where the span is empty, the words on both sides of it count."""
        start, end = span
        numbers = range(start, end) or (start - 1, start)
        return bool(self.unreviewed) and any(number in self.unreviewed for number in numbers)

    def touches_lacuna(self, span: Span) -> bool:
        numbers = range(max(span[0] - 1, 0), span[1])
        return bool(self.before_lacuna) and any(number in self.before_lacuna for number in numbers)


@dataclass(frozen=True)
class Variant:
    siglum: str
    kind: DifferenceKind
    span: Span
    """Of this manuscript's words. Empty where the witness adds some."""
    lemma: str
    reading: str
    places: tuple[Selected, ...]
    unreviewed: bool
    """The witness's words here are a machine's reading."""
    at_lacuna: bool = False
    """One of the two has something here that could not be read."""

    @property
    def has_unreviewed_side(self) -> bool:
        """This manuscript's words, or the witness's, have not been reviewed."""
        return self.unreviewed or any(place.record.status is Status.UNREVIEWED for place in self.places)

    @property
    def is_sure(self) -> bool:
        """A person has read both sides."""
        return not (self.has_unreviewed_side or self.at_lacuna)

    @property
    def is_noted(self) -> bool:
        first = self.places[0]
        marks = (mark for mark in first.record.marks(first.record.working_text) if mark.kind is Kind.VARIANT)
        return any((mark.start, mark.detail, mark.value) == (first.start, self.siglum, self.reading) for mark in marks)


@dataclass(frozen=True)
class Collation:
    variants: tuple[Variant, ...]
    """In the order of the text."""
    titles: dict[str, str]
    compared: dict[str, Span]
    """By siglum: what it stands for, and the stretch of this manuscript's words that it covers."""
    pages: dict[str, Page]
    """By line id."""


def _closed_up(words: Sequence[_Word]) -> list[_Word]:
    """Without the empty words that stand for lacunae."""
    pairs = pairwise([*words, _Word(" ")])
    return [word if after.text else replace(word, before_lacuna=True) for word, after in pairs if word.text]


def _running_words(project: Project, report: Report, pages: dict[str, Page], *, own: bool) -> list[_Word]:
    """What the scribe deleted is left out, and an anchored marginal line is read at its place."""
    words, broken = list[_Word](), False
    for page in (page for page in project.pages() if not page.aside):
        report.stop_if_cancelled()
        lines = without_evidence(project.record(page)).lines
        pages |= dict.fromkeys((record.line.id for record in lines), page)

        def read(record: LineRecord, lines: Sequence[LineRecord] = lines) -> Iterator[_Word]:
            marks = record.marks(text := record.working_text if own else record.text)
            anchors = [mark for mark in marks if mark.kind is Kind.ANCHOR and record.line.region is Region.BODY]
            gaps = [m.start for m in marks if m.kind is Kind.GAP] + [found.start() for found in _LACUNA.finditer(text)]
            unread = record.status is Status.ILLEGIBLE or not (text or record.decision)
            for found in (*_WORD.finditer(text), None):
                ahead = [gap for gap in gaps if found and gap > found.start()]
                yield from [_Word("")] * (unread or len(ahead) < len(gaps))
                gaps = ahead
                for anchor in [mark for mark in anchors if not found or mark.start <= found.start()]:
                    anchors.remove(anchor)
                    asides = (r for r in lines if r.line.region is not Region.BODY)
                    yield from (w for r in asides if any(m.id == anchor.id for m in r.marks("")) for w in read(r))
                if found and not any(
                    m.kind is Kind.DELETION and m.start <= found.start() and found.end() <= m.end for m in marks
                ):
                    yield _Word(found[0], record.status is Status.UNREVIEWED, (Selected(record, *found.span()),))

        for record in (record for record in lines if record.line.region is Region.BODY):
            more = list(read(record))
            if broken and words and more and words[-1].text and more[0].text:
                first, second = words.pop(), more[0]
                more[0] = _Word(
                    first.text + second.text, first.unreviewed or second.unreviewed, first.places + second.places
                )
            words += more
            broken = any(entry.mark.kind is Kind.BROKEN_WORD for entry in record.remarks if entry.mark)
    return _closed_up(words)


def _library_text(project: Project, number: str) -> tuple[str, str]:
    if library := project_library(project):
        with library, library.database.reading() as connection:
            for source in (source for source in library.sources() if str(source.number) == number):
                passages = stored.passages(connection, source.number, 0, source.letters)
                return "، ".join(filter(None, (source.title, source.author))), " ".join(p.text for p in passages)
    raise InputError(Message("The library has no source with the number {0}.", number))


def _text_wording(title: str, text: str, report: Report) -> _Wording:
    words: list[str] = []
    before_lacuna = set()
    for chunk in chunks(text):
        report.stop_if_cancelled()
        for number, part in enumerate(_LACUNA.split(clean(chunk))):
            if number > 0:
                before_lacuna.add(len(words) - 1)
            # A long text repeats its words, and one copy of each is enough.
            words += map(sys.intern, _WORD.findall(part))
    unreviewed = range(len(words)) if title.startswith(LABEL) else ()
    return _Wording(title, words, unreviewed, before_lacuna)


def _project_wording(title: str, words: Sequence[_Word]) -> _Wording:
    unreviewed = {number for number, word in enumerate(words) if word.unreviewed}
    before_lacuna = {number for number, word in enumerate(words) if word.before_lacuna}
    return _Wording(title, [word.text for word in words], unreviewed, before_lacuna)


def _witness_wording(project: Project, witness: Witness, report: Report) -> _Wording:
    if witness.source.startswith(LIBRARY):
        title, text = _library_text(project, witness.source.removeprefix(LIBRARY))
        return _text_wording(title, text, report)
    path = as_path(witness.source)
    if path.is_dir() or path.name == DATABASE:
        with Project(path, read_only=True) as other:
            facts = description_of(other)
            title = "، ".join(filter(None, (facts.repository, facts.shelfmark))) or other.title
            return _project_wording(title, _running_words(other, report, {}, own=False))
    work = read_work(path, witness.source, diplomatic=True, stop_if_cancelled=report.stop_if_cancelled)
    return _text_wording(work.title, work.text, report)


def _places(words: Sequence[_Word], span: Span) -> tuple[Selected, ...]:
    """One for each line. What a witness adds stands after the word before it."""
    if span[0] == span[1]:
        place = words[span[0] - 1].places[-1] if span[0] else words[0].places[0]
        return (Selected(place.record, *[place.end if span[0] else place.start] * 2),)
    found: dict[str, Selected] = {}
    for place in (place for word in words[slice(*span)] for place in word.places):
        found[place.record.line.id] = replace(found.get(place.record.line.id, place), end=place.end)
    return tuple(found.values())


def _variant(
    siglum: str, difference: WitnessDifference, own_words: Sequence[_Word], ours: _Wording, theirs: _Wording
) -> Variant:
    assert difference.kind
    return Variant(
        siglum,
        difference.kind,
        difference.ours,
        lemma=ours.text(difference.ours),
        reading=theirs.text(difference.theirs),
        places=_places(own_words, difference.ours),
        unreviewed=theirs.is_unreviewed(difference.theirs),
        at_lacuna=ours.touches_lacuna(difference.ours) or theirs.touches_lacuna(difference.theirs),
    )


def collate(project: Project, witnesses: Sequence[Witness], report: Report) -> Collation:
    """Compare the manuscript with each witness, none of which is changed.

    A witness that cannot be read, or has nothing in common with the manuscript, is reported and passed over.
    Where a witness has the text more than once, the copy that agrees best is taken.
    """
    sigla = [storable(witness.siglum, "A siglum") for witness in witnesses]
    if not (sigla and all(sigla)) or len(set(sigla)) < len(sigla):
        raise InputError(Message("Give at least one witness, and each a siglum of its own."))
    pages: dict[str, Page] = {}
    titles: dict[str, str] = {}
    compared: dict[str, Span] = {}
    variants: list[Variant] = []
    own_words = _running_words(project, report, pages, own=True)
    ours = _project_wording(project.title, own_words)
    for number, (siglum, witness) in enumerate(zip(sigla, witnesses, strict=True)):
        report.progress(number, len(witnesses), Message("Collating"))
        with report.surviving():
            theirs = _witness_wording(project, witness, report)
            found, covered = differences(ours.words, theirs.words, report.stop_if_cancelled)
            if covered[0] == covered[1]:
                raise InputError(Message("The witness {0} has no passage in common with {1}.", siglum, project.title))
            titles[siglum] = theirs.title
            compared[siglum] = covered
            for difference in found:
                report.stop_if_cancelled()
                variants.append(_variant(siglum, difference, own_words, ours, theirs))
    return Collation(tuple(sorted(variants, key=lambda variant: variant.span)), titles, compared, pages)


def note_variants(review: Review, collation: Collation, variants: Sequence[Variant]) -> int:
    """Put them in the apparatus as one step of the log, and give how many were not there yet."""
    new = [variant for variant in variants if not variant.is_noted]
    facts, earlier = description_of(review.project), json.loads(review.project.setting(_NOTED) or "{}")
    titles, named = {variant.siglum: collation.titles[variant.siglum] for variant in new}, dict(facts.witnesses)
    for siglum, title in titles.items():
        if title not in (earlier.get(siglum, title), named.get(siglum, title)):
            raise InputError(
                Message("In the apparatus {0} stands for {1}; give {2} another siglum.", siglum, named[siglum], title)
            )
    marks = [
        (record, replace(mark, by_machine=variant.unreviewed))
        for variant in new
        for record, mark in pieces(Kind.VARIANT, variant.places, variant.reading, variant.siglum)
    ]
    Marking(review).add_all(marks)
    describe(review.project, replace(facts, witnesses=tuple((titles | named).items())))
    review.project.put_setting(_NOTED, json.dumps(earlier | titles))
    return len(new)


def witnesses_of(project: Project) -> list[Witness]:
    return [Witness(*each) for each in json.loads(project.setting(_SETTING) or "[]")]


def keep_witnesses(project: Project, witnesses: Sequence[Witness]) -> None:
    project.put_setting(_SETTING, json.dumps([astuple(witness) for witness in witnesses]))
