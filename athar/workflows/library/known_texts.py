"""This module keeps a library of known texts, which is one folder that any number of projects can use.

The texts lie in a database. Their search index is divided into segments, each of which covers one or more texts.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from athar.domain import MACHINE_LABEL, LibrarySource, Passage, Work, storable_name
from athar.errors import InputError, ProjectError
from athar.evidence.parallels.letter_codes import codes, divide
from athar.evidence.parallels.library_index import ARRAYS, Segment
from athar.formats.files import replacing
from athar.store import library as stored
from athar.store.database import LIBRARY, Connection, Database, DatabaseOwner
from athar.workflows.inputs.text_files import read_works
from athar.workflows.library.project_text import project_text
from athar.workflows.library.text_at_index_position import PassageLookup
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path, as_paths
from athar.workflows.project import DATABASE, LIBRARY_FILE, LIBRARY_FOLDER, Project
from athar.workflows.report import Report
from recognizer.array_types import Floats
from recognizer.messages import Message

_SEGMENT_LETTERS = 40_000_000
"""Texts are put together in one segment of the index up to this many letters."""
_SETTING = "library"
_OPENITI_WORK = re.compile(r"\d{4}[A-Za-z]+\.[A-Za-z0-9]+(?=\.)")
"""This matches the author and the work with which an OpenITI file's name begins. The edition follows them."""


class TextStretch(NamedTuple):
    """This is a stretch of a source's words, all of which are machine text or none."""

    text: str
    by_machine: bool


@dataclass
class Added:
    """This counts the texts that were added to a library, their words, and the texts that it had already."""

    sources: int = 0
    words: int = 0
    known: int = 0

    @property
    def summary(self) -> Message:
        """Return the counts as a message for the user."""
        return Message(
            "Texts added: {0}, with {1} words. Already there: {2}.", self.sources, f"{self.words:,}", self.known
        )

    def __str__(self) -> str:
        return self.summary


class _OfferedText(NamedTuple):
    """This is a text that the user offered to a library, with the facts about where it came from."""

    work: Work
    file_name: str
    work_id: str
    """This names the work whatever its edition. It is empty if the file's name does not say."""
    origin: str
    """This is the same whenever the same file or project is added."""

    def digest(self) -> str:
        """Return the SHA-256 by which a library knows that it has this text already."""
        work = self.work
        content = f"{self.file_name}{work.title}{work.author}{work.places}{work.text}"
        return hashlib.sha256(content.encode()).hexdigest()

    def as_source(self, digest: str, letters: int) -> LibrarySource:
        """Return the text's entry for the catalogue. The database gives it its number later."""
        return LibrarySource(
            number=0,
            digest=digest,
            title=self.work.title,
            author=self.work.author,
            file=self.file_name,
            origin=self.origin,
            work=self.work_id,
            words=self.work.text.count(" ") + 1,
            letters=letters,
        )


class _PreparedText(NamedTuple):
    """This is a text that is ready to be stored and indexed."""

    source: LibrarySource
    passages: list[Passage]
    letter_codes: Floats


def _letters_in(batch: Iterable[_PreparedText]) -> int:
    return sum(text.source.letters for text in batch)


def project_id(project: Project) -> str:
    """Return the id by which a library knows a project. Copies of a project have the same id."""
    return str(project.setting("id"))


def _offered_texts(paths: Paths, report: Report) -> Iterator[_OfferedText]:
    """Yield the text of each project among `paths`, and then the texts of the other paths."""
    other_paths = []
    for path in as_paths(paths):
        is_project = path.name == DATABASE or (path / DATABASE).is_file()
        if not is_project:
            other_paths.append(path)
            continue
        text = None
        with report.surviving(), Project(path, read_only=True) as project:
            work = project_text(project, report)
            identifier = project_id(project)
            text = _OfferedText(work, storable_name(project.path.name), work_id=identifier, origin=identifier)
        if text:
            yield text
    if not other_paths:
        return
    for file, work in read_works(other_paths, report, scans=True):
        openiti_work = _OPENITI_WORK.match(file.path.name)
        work_id = openiti_work[0] if openiti_work else ""
        origin = hashlib.sha256(bytes(file.shown.absolute())).hexdigest()
        yield _OfferedText(work, storable_name(file.path.name), work_id, origin)


def _stored_letters(connection: Connection, source: LibrarySource) -> Floats:
    """Return the letter codes of a whole text that the library has."""
    passages = stored.passages(connection, source.number, 0, source.letters)
    return codes(" ".join(passage.text for passage in passages))


def _sources_to_merge(catalogue: Sequence[stored.IndexedSource], new_letters: int) -> list[LibrarySource]:
    """Return the stored texts that are to be indexed again, in one segment with `new_letters` letters of new text.

    A new segment takes in only segments that are at most twice its size. This keeps the segments few, and no letter
    is indexed again often.
    """
    segment_letters: Counter[str] = Counter()
    for entry in catalogue:
        segment_letters[entry.segment] += entry.source.letters
    size = new_letters
    merged = set()
    for segment, letters in reversed(segment_letters.most_common()):
        if letters <= 2 * size and size + letters <= _SEGMENT_LETTERS:
            merged.add(segment)
            size += letters
    return [entry.source for entry in catalogue if entry.segment in merged]


class Library(DatabaseOwner):
    """This is an open library. Close it after use, or use it as a context manager."""

    def __init__(self, folder: Path, *, create: bool = False, read_only: bool = False) -> None:
        """Open the library in a folder. With `read_only`, or if it cannot be written, nothing on disk changes."""
        self.folder = folder
        if create and not (folder / LIBRARY_FILE).exists():
            with replacing(folder / LIBRARY_FILE) as partial:
                Database(partial, LIBRARY, create=True).close()
        if not (folder / LIBRARY_FILE).is_file():
            raise ProjectError(Message("There is no library in {0}.", folder))
        self.database = Database(folder / LIBRARY_FILE, LIBRARY, read_only=read_only)

    def sources(self) -> list[LibrarySource]:
        """Return the library's texts in the order of their numbers."""
        with self.database.reading() as connection:
            return [item.source for item in stored.catalogue(connection)]

    def stretches(self, source: LibrarySource) -> list[TextStretch]:
        """Return the whole text of a source, in stretches that say whether they are machine text."""
        with self.database.reading() as connection:
            passages = stored.passages(connection, source.number, 0, source.letters)
        if not source.is_project:
            text = " ".join(passage.text for passage in passages)
            return [TextStretch(text, source.title.startswith(MACHINE_LABEL))]
        found = []
        for passage in passages:
            ends = [offset for offset, _ in passage.places[1:]] + [len(passage.text)]
            for (start, place), end in zip(passage.places, ends, strict=True):
                found.append(TextStretch(passage.text[start:end].strip(), place.endswith(MACHINE_LABEL)))
        return found

    def machine_words(self, source: LibrarySource) -> int:
        """Return how many of a source's words are machine text."""
        if not source.is_project:
            return source.words if source.title.startswith(MACHINE_LABEL) else 0
        return sum(len(stretch.text.split()) for stretch in self.stretches(source) if stretch.by_machine)

    def _index(self, connection: Connection, texts: dict[int, Floats], again: Iterable[LibrarySource]) -> None:
        """Build one segment from `texts`, which are letter codes by source number, and the stored sources `again`."""
        for source in again:
            texts[source.number] = _stored_letters(connection, source)
        segment, starts = Segment.build(list(texts.values()))
        name = stored.save_segment(self.folder, vars(segment))
        for number, start in zip(texts, starts, strict=True):
            stored.place_in_index(connection, number, name, start)

    def _delete_unused_segments(self) -> None:
        with self.database.writing() as connection:
            stored.delete_unused_segments(connection, self.folder)
        # While the -wal file has content, a project that borrows this library has to read it through a copy.
        self.database.empty_wal()

    def _commit(self, batch: Sequence[_PreparedText]) -> None:
        """Store and index these texts in one transaction."""
        new_digests = {text.source.digest for text in batch}
        new_origins = {text.source.origin for text in batch}
        with self.database.writing() as connection:
            for entry in stored.catalogue(connection):
                # A corrected file, or a project's newer text, replaces the older one.
                if entry.source.digest in new_digests or entry.source.origin in new_origins:
                    stored.remove_source(connection, entry.source.number)
            to_merge = _sources_to_merge(stored.catalogue(connection), _letters_in(batch))
            codes_by_number = {}
            for text in batch:
                number = stored.add_source(connection, text.source, text.passages)
                codes_by_number[number] = text.letter_codes
            self._index(connection, codes_by_number, to_merge)
        self._delete_unused_segments()

    def add(self, paths: Paths, report: Report) -> Added:
        """Add text files, scanned books, folders, archives and the text of projects.

        If the job is cancelled, the texts that were read so far are kept.
        """
        self.database.require_writable()
        known_digests = {source.digest for source in self.sources()}
        added = Added()
        batch: list[_PreparedText] = []
        try:
            for text in _offered_texts(paths, report):
                digest = text.digest()
                if digest in known_digests:
                    added.known += 1
                    continue
                letter_codes = codes(text.work.text)
                if len(letter_codes) == 0:
                    report.fail(Message("{0} has no letters that a line could be matched with.", text.file_name))
                    continue
                known_digests.add(digest)
                source = text.as_source(digest, len(letter_codes))
                if batch and _letters_in(batch) + source.letters > _SEGMENT_LETTERS:
                    # The batch is emptied first, so that a commit that fails is not tried again below.
                    full_batch = batch
                    batch = []
                    self._commit(full_batch)
                batch.append(_PreparedText(source, list(divide(text.work)), letter_codes))
                added.sources += 1
                added.words += source.words
        finally:
            if batch:
                self._commit(batch)
        return added

    def remove(self, numbers: Iterable[int]) -> None:
        """Remove the texts with these numbers. Citations that were already recorded stay in their projects."""
        with self.database.writing() as connection:
            present = {item.source.number for item in stored.catalogue(connection)}
            for number in numbers:
                if number not in present:
                    raise InputError(Message("The library has no source with the number {0}.", number))
                stored.remove_source(connection, number)
        self._delete_unused_segments()

    def lookup(self, for_project: str | None = None) -> PassageLookup:
        """Return the library as it now is, ready to be searched, without the unreviewed lines of the id `for_project`.

        An index whose files were lost is made again. A read-only library keeps it in memory.
        """
        self.database.require_whole()
        with self.database.reading() as connection:
            catalogue = stored.catalogue(connection)
        entries: list[stored.IndexedSource] = []
        segments: dict[str, Segment] = {}
        for name in dict.fromkeys(item.segment for item in catalogue):
            items = [item for item in catalogue if item.segment == name]
            arrays = stored.load_segment(self.folder, name, ARRAYS)
            if arrays:
                segments[name] = Segment(*arrays)
            elif self.read_only:
                segments[name], items = self._index_in_memory(items)
            else:
                self._index_again(name)
                return self.lookup(for_project)
            entries.extend(items)
        return PassageLookup(self.database, entries, segments, for_project)

    def _index_in_memory(self, items: Sequence[stored.IndexedSource]) -> tuple[Segment, list[stored.IndexedSource]]:
        """Return a new segment for these sources, and the sources with their places in it."""
        with self.database.reading() as connection:
            texts = [_stored_letters(connection, item.source) for item in items]
        segment, starts = Segment.build(texts)
        return segment, [replace(item, start=start) for item, start in zip(items, starts, strict=True)]

    def _index_again(self, segment: str) -> None:
        """Replace a segment whose files were lost by a new one with the same texts."""
        with self.database.writing() as connection:
            sources = [item.source for item in stored.catalogue(connection) if item.segment == segment]
            if sources:
                self._index(connection, {}, sources)
        self._delete_unused_segments()


def library_in(path: Path) -> Path | None:
    """Return the folder of the library at `path`, or of the one that the project at `path` uses, if there is one."""
    if (path / DATABASE).is_file():
        with Project(path, read_only=True) as project:
            path = library_folder(project)
    return path if (path / LIBRARY_FILE).is_file() else None


def library_folder(project: Project) -> Path:
    """Return the folder of the project's library, whether or not a library exists there."""
    return (project.path / (project.setting(_SETTING) or LIBRARY_FOLDER)).resolve()


def is_borrowed(project: Project) -> bool:
    """Say whether the project uses a library other than its own."""
    return bool(project.setting(_SETTING))


def _existing_library_folder(project: Project) -> Path | None:
    """Return the library's folder, or None if the project has none yet. Raise if a borrowed library is gone."""
    folder = library_folder(project)
    if (folder / LIBRARY_FILE).exists():
        return folder
    if is_borrowed(project):
        raise ProjectError(
            Message("The library that {0} uses is no longer at {1}; choose it again.", project.title, folder)
        )
    return None


def project_library(project: Project) -> Library | None:
    """Open the project's library for look-ups, if it has one. Another project's library is only read."""
    folder = _existing_library_folder(project)
    if folder is None:
        return None
    return Library(folder, read_only=project.read_only or is_borrowed(project))


def library_sources(project: Project) -> list[LibrarySource]:
    """Return the texts in the project's library. A project without a library has none."""
    library = project_library(project)
    if library is None:
        return []
    with library:
        return library.sources()


def machine_words_by_source(project: Project) -> dict[LibrarySource, int]:
    """Return the texts in the project's library, each with the number of its words that are machine text."""
    library = project_library(project)
    if library is None:
        return {}
    with library:
        return {source: library.machine_words(source) for source in library.sources()}


def _library_to_change(project: Project) -> Library:
    """Open the project's library for writing, and create it if need be."""
    project.database.require_writable()
    folder = _existing_library_folder(project) or library_folder(project)
    return Library(folder, create=True)


def add_to_library(project: Project, paths: Paths, report: Report) -> Added:
    """Add texts to the project's library, as `Library.add` does. The library is created if need be."""
    with _library_to_change(project) as library:
        earlier = set(library.sources())
        added = library.add(paths, report)
        own_id = project_id(project)
        for source in library.sources():
            if source.origin == own_id and source not in earlier and library.machine_words(source):
                report.warn(
                    Message(
                        "{0} is this project or a copy of it, so its unreviewed lines serve only other projects.",
                        source.title,
                    )
                )
        return added


def remove_from_library(project: Project, numbers: Iterable[int]) -> None:
    """Remove the texts with these numbers from the project's library."""
    with _library_to_change(project) as library:
        library.remove(numbers)


def use_library(project: Project, other: AnyPath | None) -> None:
    """Make the project use another library or another project's, without copying it. None restores its own."""
    own = project.path / LIBRARY_FOLDER
    folder = own if other is None else library_in(as_path(other))
    if folder is None:
        raise InputError(Message("{0} is neither a library nor a project that has one.", other))
    project.put_setting(_SETTING, "" if folder.resolve() == own else str(folder.resolve()))
