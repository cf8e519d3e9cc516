"""This module collates the manuscript with other witnesses, and adds their variants to its apparatus."""

import json
import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass, replace

from athar.domain import MACHINE_LABEL, Page, Status, storable
from athar.domain.markup import Kind
from athar.domain.word_correspondence import Span
from athar.errors import InputError
from athar.evidence.text_comparison.collation import DifferenceKind, WitnessDifference, differences
from athar.formats.known_texts.any_format import read_work
from athar.formats.known_texts.work_builder import chunks, clean
from athar.workflows.describing import describe, description_of
from athar.workflows.library.known_texts import TextStretch, project_library
from athar.workflows.lines.words_for_collation import LACUNA_PATTERN, WORD_PATTERN, Word, running_words
from athar.workflows.local_files.path_arguments import as_path
from athar.workflows.marking import Marking, Selected, pieces
from athar.workflows.project import DATABASE, Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.messages import Message

__all__ = [
    "LIBRARY",
    "Collation",
    "DifferenceKind",
    "Variant",
    "Witness",
    "collate",
    "keep_witnesses",
    "note_variants",
    "witnesses_of",
]

LIBRARY = "library:"
"""A witness's source begins with this if it is a text in the project's library."""
_WITNESSES_SETTING = "witnesses"
_NOTED_TITLES_SETTING = "sigla"
"""This setting holds, for each siglum, the title of the witness whose variants were noted under it."""


@dataclass(frozen=True)
class Witness:
    """A witness is another copy of the work, with which the manuscript is compared.

    Args:
        siglum: The short sign that stands for the witness in the apparatus.
        source: The path of a project or of a text file, or `library:` followed by the number of a library text.
    """

    siglum: str
    source: str

    def __post_init__(self) -> None:
        """Turn a path object into a string."""
        object.__setattr__(self, "source", os.fspath(self.source))


@dataclass(frozen=True)
class _ComparedText:
    """This is one side of a collation. It has no object for each word, since a witness may have millions."""

    title: str
    words: Sequence[str]
    unreviewed: Collection[int]
    """These are the indices of the words that only a machine has read."""
    before_lacuna: Collection[int]
    """These are the indices of the words that a lacuna follows."""

    def text(self, span: Span) -> str:
        """Return the words in the span, joined by spaces."""
        start, end = span
        return " ".join(self.words[start:end])

    def is_unreviewed(self, span: Span) -> bool:
        """Say whether a word in the span is unreviewed. For an empty span, look at the words on both sides."""
        start, end = span
        indices = range(start, end) if start < end else (start - 1, start)
        return bool(self.unreviewed) and any(index in self.unreviewed for index in indices)

    def touches_lacuna(self, span: Span) -> bool:
        """Say whether a lacuna lies inside the span or at either end of it."""
        start, end = span
        indices = range(max(start - 1, 0), end)
        return bool(self.before_lacuna) and any(index in self.before_lacuna for index in indices)


@dataclass(frozen=True)
class Variant:
    """A variant is a place where one witness differs from the manuscript."""

    siglum: str
    kind: DifferenceKind
    span: Span
    """This is the range of the manuscript's words that differ. It is empty where the witness adds words."""
    lemma: str
    """These are the manuscript's words."""
    reading: str
    """These are the witness's words."""
    places: tuple[Selected, ...]
    """The lemma has one place on each line that it touches."""
    unreviewed: bool
    """This is true if only a machine has read the witness's words here."""
    at_lacuna: bool = False
    """This is true if the manuscript or the witness has something here that could not be read."""

    @property
    def has_unreviewed_side(self) -> bool:
        """Say whether the manuscript's words or the witness's words have not been reviewed."""
        return self.unreviewed or any(place.record.status is Status.UNREVIEWED for place in self.places)

    @property
    def is_sure(self) -> bool:
        """Say whether a person has read both sides, and neither has a lacuna here."""
        return not (self.has_unreviewed_side or self.at_lacuna)

    @property
    def is_noted(self) -> bool:
        """Say whether the variant was in the apparatus already when the collation was made."""
        first = self.places[0]
        marks = (mark for mark in first.record.marks(first.record.working_text) if mark.kind is Kind.VARIANT)
        return any((mark.start, mark.detail, mark.value) == (first.start, self.siglum, self.reading) for mark in marks)


@dataclass(frozen=True)
class Collation:
    """This is the result of comparing the manuscript with its witnesses."""

    variants: tuple[Variant, ...]
    """The variants of all witnesses are in the order of the text."""
    titles: dict[str, str]
    """This gives the witness's title for each siglum."""
    compared: dict[str, Span]
    """This gives, for each siglum, the range of the manuscript's words that the witness covers."""
    pages: dict[str, Page]
    """This gives the page for each line's id."""


def _title_from(*parts: str) -> str:
    """Join the parts that are not empty with Arabic commas."""
    return "، ".join(part for part in parts if part)


def _library_text(project: Project, number: str) -> tuple[str, list[TextStretch]]:
    """Return the title and the whole text of the library's source with this number."""
    library = project_library(project)
    if library:
        with library:
            for source in library.sources():
                if str(source.number) == number:
                    return _title_from(source.title, source.author), library.stretches(source)
    raise InputError(Message("The library has no source with the number {0}.", number))


def _from_text(title: str, stretches: Sequence[TextStretch], report: Report) -> _ComparedText:
    """Divide a text into words. Those that a machine read count as unreviewed."""
    words: list[str] = []
    before_lacuna = set()
    unreviewed: set[int] = set()
    for stretch in stretches:
        first_word = len(words)
        for chunk in chunks(stretch.text):
            report.stop_if_cancelled()
            for number, part in enumerate(LACUNA_PATTERN.split(clean(chunk))):
                if number > 0:
                    before_lacuna.add(len(words) - 1)
                # A long text repeats its words, and one copy of each is enough.
                words += map(sys.intern, WORD_PATTERN.findall(part))
        if stretch.by_machine:
            unreviewed.update(range(first_word, len(words)))
    return _ComparedText(title, words, unreviewed, before_lacuna)


def _from_words(title: str, words: Sequence[Word]) -> _ComparedText:
    unreviewed = {index for index, word in enumerate(words) if word.unreviewed}
    before_lacuna = {index for index, word in enumerate(words) if word.before_lacuna}
    return _ComparedText(title, [word.text for word in words], unreviewed, before_lacuna)


def _read_witness(project: Project, witness: Witness, report: Report) -> _ComparedText:
    """Read a witness from the library, from another project or from a text file."""
    if witness.source.startswith(LIBRARY):
        title, stretches = _library_text(project, witness.source.removeprefix(LIBRARY))
        return _from_text(title, stretches, report)
    path = as_path(witness.source)
    if path.is_dir() or path.name == DATABASE:
        with Project(path, read_only=True) as other:
            if other.path == project.path:
                raise InputError(Message("{0} is this very project; choose another witness.", path))
            description = description_of(other)
            title = _title_from(description.repository, description.shelfmark) or other.title
            words, _ = running_words(other, report, with_drafts=False)
            return _from_words(title, words)
    work = read_work(path, witness.source, diplomatic=True, stop_if_cancelled=report.stop_if_cancelled)
    return _from_text(work.title, [TextStretch(work.text, work.title.startswith(MACHINE_LABEL))], report)


def _places(words: Sequence[Word], span: Span) -> tuple[Selected, ...]:
    """Return the place of a range of words on each line that it touches.

    An empty range, where a witness adds words, is placed after the word before it, or else at the start of the text.
    """
    start, end = span
    if start == end == 0:
        first = words[0].places[0]
        return (replace(first, end=first.start),)
    if start == end:
        previous = words[start - 1].places[-1]
        return (replace(previous, start=previous.end),)
    by_line: dict[str, Selected] = {}
    for word in words[start:end]:
        for place in word.places:
            line_id = place.record.line.id
            so_far = by_line.get(line_id, place)
            by_line[line_id] = replace(so_far, end=place.end)
    return tuple(by_line.values())


def _variant(
    siglum: str, difference: WitnessDifference, own_words: Sequence[Word], ours: _ComparedText, theirs: _ComparedText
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


def collate(project: Project, witnesses: Sequence[Witness], report: Report | None = None) -> Collation:
    """Compare the manuscript with each witness. Neither the project nor any witness is changed.

    Where a witness has the text more than once, the copy that agrees best is taken.

    Args:
        project: The project that holds the manuscript.
        witnesses: The witnesses, each with a siglum of its own.
        report: Gets a failure for each witness that cannot be read or has nothing in common with the manuscript.
            Such a witness is skipped.

    Returns:
        The variants of all the witnesses that could be compared.

    Raises:
        InputError: There is no witness, or a siglum is empty or repeated.

    Example:
        >>> collation = collate(project, [Witness("E", "edition.txt")])
        >>> apparatus = [(variant.lemma, variant.siglum, variant.reading) for variant in collation.variants]
    """
    report = report or Report()
    sigla = [storable(witness.siglum, Message("A siglum")) for witness in witnesses]
    if not sigla or not all(sigla) or len(set(sigla)) < len(sigla):
        raise InputError(Message("Give at least one witness, and each a siglum of its own."))
    titles: dict[str, str] = {}
    compared: dict[str, Span] = {}
    variants: list[Variant] = []
    own_words, pages = running_words(project, report, with_drafts=True)
    ours = _from_words(project.title, own_words)
    for number, (siglum, witness) in enumerate(zip(sigla, witnesses, strict=True)):
        report.progress(number, len(witnesses), Message("Collating"))
        with report.surviving():
            theirs = _read_witness(project, witness, report)
            found, covered = differences(ours.words, theirs.words, report.stop_if_cancelled)
            if covered[0] == covered[1]:
                raise InputError(Message("The witness {0} has no passage in common with {1}.", siglum, project.title))
            titles[siglum] = theirs.title
            compared[siglum] = covered
            for difference in found:
                report.stop_if_cancelled()
                variants.append(_variant(siglum, difference, own_words, ours, theirs))
    variants.sort(key=lambda variant: variant.span)
    return Collation(tuple(variants), titles, compared, pages)


def note_variants(review: Review, collation: Collation, variants: Sequence[Variant]) -> int:
    """Add variants to the apparatus as one step that can be undone, and add their witnesses to the description.

    Args:
        review: Names the project and the reviewer.
        collation: The collation that found the variants.
        variants: The variants to add. Those that are in the apparatus already are skipped.

    Returns:
        The number of variants that were added.

    Raises:
        InputError: A variant's witness is not in the collation, or its siglum already stands for another witness.
        StaleDecisionError: A line has changed since the collation was made.
    """
    project = review.project
    new_variants = [variant for variant in variants if not variant.is_noted]
    titles: dict[str, str] = {}
    for variant in new_variants:
        if variant.siglum not in collation.titles:
            raise InputError(Message("The collation has no witness with the siglum {0}.", variant.siglum))
        titles[variant.siglum] = collation.titles[variant.siglum]

    description = description_of(project)
    described_titles = dict(description.witnesses)
    noted_titles = json.loads(project.setting(_NOTED_TITLES_SETTING) or "{}")
    for siglum, title in titles.items():
        noted = noted_titles.get(siglum, title)
        described = described_titles.get(siglum, title)
        if title not in (noted, described):
            raise InputError(
                Message("In the apparatus {0} stands for {1}; give {2} another siglum.", siglum, described, title)
            )

    marks = []
    for variant in new_variants:
        for record, mark in pieces(Kind.VARIANT, variant.places, variant.reading, variant.siglum):
            marks.append((record, replace(mark, by_machine=variant.unreviewed)))
    Marking(review).add_all(marks)
    all_titles = titles | described_titles
    describe(project, replace(description, witnesses=tuple(all_titles.items())))
    project.put_setting(_NOTED_TITLES_SETTING, json.dumps(noted_titles | titles))
    return len(new_variants)


def witnesses_of(project: Project) -> list[Witness]:
    """Return the witnesses that `keep_witnesses` last saved in the project."""
    saved = json.loads(project.setting(_WITNESSES_SETTING) or "[]")
    return [Witness(siglum, source) for siglum, source in saved]


def keep_witnesses(project: Project, witnesses: Sequence[Witness]) -> None:
    """Save a list of witnesses in the project for the next collation, in place of any earlier list."""
    project.put_setting(_WITNESSES_SETTING, json.dumps([astuple(witness) for witness in witnesses]))
