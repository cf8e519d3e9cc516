"""This module opens and creates projects. A project is one folder with a database and copies of the images."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from athar.domain import Decision, LineRecord, Page, PageRecord, new_id, storable_name
from athar.domain.regions.stored_outlines import Outlines
from athar.errors import InputError, ProjectError, system_cause
from athar.formats.files import file_digest, replacing, write_atomically
from athar.formats.images.decode_and_encode_pages import read_image, read_thumbnail, upright_copy
from athar.store import changes, page_outlines, records
from athar.store.database import LIBRARY, PROJECT, Database, DatabaseOwner, waiting_until_cancelled, without_waiting
from athar.store.records import Tally
from athar.workflows.local_files import partial_files
from athar.workflows.local_files.path_arguments import AnyPath, as_path
from athar.workflows.report import Report, given_or_raising
from recognizer.array_types import Pixels
from recognizer.messages import Message
from recognizer.reading import Reading
from recognizer.text import tidy

__all__ = [
    "DATABASE",
    "LAST_VIEWED_LINE",
    "LIBRARY_FILE",
    "LIBRARY_FOLDER",
    "MODELS_FOLDER",
    "SUFFIX",
    "Project",
    "Tally",
    "copy_files",
    "copy_library",
    "new_folder",
    "waiting_until_cancelled",
    "without_waiting",
]

SUFFIX = ".athar"
DATABASE = "project.sqlite"
_COPIES = "project*.sqlite"
MODELS_FOLDER = "models"
LIBRARY_FOLDER = "library"
LIBRARY_FILE = "library.sqlite"
LAST_VIEWED_LINE = "last line"
"""This setting holds the id of the line at which the scholar left off. Changing it makes no backup due."""


def _is_vacant(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Give a hidden folder, which becomes `path` once the block has filled it without error."""
    if not _is_vacant(path):
        raise ProjectError(Message("{0} already exists; choose another name.", path))
    path = path.resolve()
    partial_files.remove_abandoned()
    partial_files.remove_old_partials(path.parent)
    try:
        with partial_files.partial_beside(path) as partial:
            (partial / "images").mkdir(parents=True)
            yield partial
            if path.exists():
                # It may be someone's working directory, so it is filled rather than replaced.
                for child in sorted(partial.iterdir(), key=lambda child: child.name == DATABASE):
                    child.rename(path / child.name)
            else:
                partial.rename(path)
    except OSError as error:
        raise ProjectError(Message("{0} cannot be written: {1}.", path, system_cause(error))) from error


def copy_files(sources: Mapping[Path, Path], folder: Path, progress: Callable[[int, int], None]) -> None:
    """Copy files into a new project. `sources` gives the file for each path relative to its folder.

    A model that has gone by its turn is left out, because a lesson may delete an older one at any time.
    """
    for number, (name, source) in enumerate(sources.items()):
        progress(number, len(sources))
        try:
            with replacing(folder / name) as partial:
                shutil.copyfile(source, partial)
        except OSError:
            if name.parent.name != MODELS_FOLDER or source.exists():
                raise


def copy_library(origin: Path, folder: Path, progress: Callable[[int, int], None]) -> None:
    """Copy the library of the project at `origin`, if it has one, into a new project. It may be in use meanwhile."""
    library = origin / LIBRARY_FOLDER / LIBRARY_FILE
    if not library.exists():
        return
    target = folder / LIBRARY_FOLDER / LIBRARY_FILE
    with closing(Database(library, LIBRARY, read_only=True)) as database, replacing(target) as partial:
        database.copy_to(partial)
    index = {file.relative_to(origin): file for file in library.parent.glob("index/[!.]*")}
    copy_files(index, folder, progress)


class Project(DatabaseOwner):
    """This is an open project, which threads may share. Use it in a `with` block, or close it.

    Example:
        >>> with Project("Book.athar", read_only=True) as book:
        ...     [page.name for page in book.pages()]
        ['1r', '1v', '2r']
    """

    def __init__(self, path: AnyPath, *, read_only: bool = False) -> None:
        """Open an existing project.

        Args:
            path: The project's folder, or its database.
            read_only: Change nothing on disk, not even for an older format. A write then raises `ReadOnlyError`.
                A project that cannot be written is always opened in this way.

        Raises:
            UserError: The path is not a project, or the project is damaged or was made by a newer Athar.
        """
        path = as_path(path)
        if not path.exists():
            raise ProjectError(Message("{0} does not exist.", path))
        file = path if path.is_file() and path.match(_COPIES) else path / DATABASE
        if not file.is_file():
            raise ProjectError(Message("{0} is not an Athar project.", path))
        self.path = file.parent.resolve()
        self.database = Database(file, PROJECT, read_only=read_only)

    def checkpoint(self) -> bool:
        """Move recent work from the -wal file into project.sqlite, and say whether all of it is there now."""
        return self.database.checkpoint()

    def stray_copies(self) -> list[Path]:
        """Return the conflicting copies of the database that a synchronising program has put beside it."""
        return sorted(path for path in self.path.glob(_COPIES) if path.name not in (DATABASE, self.database.path.name))

    @classmethod
    def create(cls, path: AnyPath) -> Self:
        """Make an empty project at `path`, which must be new or an empty folder, and open it."""
        with new_folder(as_path(path)) as folder:
            database = Database(folder / DATABASE, PROJECT, create=True)
            try:
                with database.writing() as connection:
                    changes.put_setting(connection, "id", new_id())
            finally:
                database.close()
        return cls(path)

    @classmethod
    def open_or_create(cls, path: AnyPath) -> Self:
        """Open the project at `path`, or make it if the path is new or an empty folder."""
        return cls.create(path) if _is_vacant(as_path(path)) else cls(path)

    @property
    def title(self) -> str:
        """Return the folder's name without `.athar`."""
        return storable_name(self.path.name.removesuffix(SUFFIX))

    def setting(self, key: str) -> str | None:
        """Return the value of one of the project's settings, or None if it was never set."""
        with self.database.reading() as connection:
            return records.setting(connection, key)

    def put_setting(self, key: str, value: str) -> None:
        """Store the value of one of the project's settings."""
        with self.database.writing() as connection:
            changes.put_setting(connection, key, value)

    def pages(self) -> list[Page]:
        """Return all pages in their order, including those that are set aside."""
        with self.database.reading() as connection:
            return [stored.page for stored in records.stored_pages(connection)]

    def page(self, name_or_id: str) -> Page:
        """Return the page with this id or this name, as it now is. If there is none, raise `InputError`."""
        if not isinstance(name_or_id, str):
            raise InputError(Message("{0} has no page called {1}.", self.title, name_or_id))
        with self.database.reading() as connection:
            found = records.stored_pages(connection, name_or_id) if name_or_id else []
        return found[0].page if found else self.find_page(name_or_id)

    def record(self, page: Page | str) -> PageRecord:
        """Return a page, which may be given by its name, with its lines in reading order."""
        if isinstance(page, str):
            page = self.page(page)
        with self.database.reading() as connection:
            lines = records.page_lines(connection, page.id)
            return PageRecord(page, lines, page_outlines.outlines_of(connection, page.id))

    def outlines(self, page: Page) -> Outlines:
        """Return the outlines that a file gave the page's regions, or that a person drew."""
        with self.database.reading() as connection:
            return page_outlines.outlines_of(connection, page.id)

    def line(self, line_id: str) -> LineRecord:
        """Return the line with this internal id. A line that has been replaced raises `ProjectError`."""
        with self.database.reading() as connection:
            return records.line_record(connection, line_id)

    def find_page(self, name: str) -> Page:
        """Return the page of this name. If there is none, raise `InputError`."""
        for page in self.pages():
            if page.name == tidy(name):
                return page
        raise InputError(Message("{0} has no page called {1}.", self.title, name))

    def find_line(self, page_name: str, line_name: str) -> LineRecord:
        """Return a line by the names that exports show. If there is none, raise `InputError`."""
        for record in self.record(self.find_page(page_name)).lines:
            if record.line.name == line_name:
                return record
        raise InputError(Message("Page {0} has no line with the id {1}.", page_name, line_name))

    def page_of(self, line_id: str) -> str | None:
        """Return the id of the line's page, or None if the line has been replaced."""
        with self.database.reading() as connection:
            return records.page_of(connection, line_id)

    def line_number(self, line_id: str) -> int:
        """Return the line's place on its page, counted from 1, or 0 if the line has been replaced."""
        with self.database.reading() as connection:
            return records.line_number(connection, line_id)

    def history(self, line_id: str) -> tuple[list[Reading], list[Decision]]:
        """Return the kept readings and the log entries of the line and of the lines that it replaced, oldest first."""
        with self.database.reading() as connection:
            return records.history(connection, line_id)

    def tallies(self, page_id: str | None = None) -> dict[str, Tally]:
        """Return the counts of waiting, doubtful and approved lines, by the id of each page or of this one alone."""
        with self.database.reading() as connection:
            return records.tallies(connection, page_id)

    def image_digest(self, page: Page) -> str:
        """Return the SHA-256 of the page's original image, or an empty string if it has none."""
        with self.database.reading() as connection:
            name = records.stored_pages(connection, page.id)[0].image_file
        return Path(name or "").stem

    def image_path(self, page: Page) -> Path:
        """Return the path of the project's copy of the page's image. If it has none, raise `UserError`."""
        with self.database.reading() as connection:
            name = records.stored_pages(connection, page.id)[0].image_file
        if name is None:
            raise InputError(
                Message("Page {0} has no image; import its XML file again with the image beside it.", page.name)
            )
        # A project may come from someone else, and must not lead outside its own folder.
        path = self.path / "images" / Path(name).name
        if not path.is_file():
            raise ProjectError(
                Message("The image of page {0} is missing from the project; import {1} again.", page.name, page.image)
            )
        return path

    def image(self, page: Page, *, colour: bool = False) -> Pixels:
        """Return the page's pixels, in grey or in RGB, turned as its lines lie."""
        name = Message("The image of page {0}", page.name)
        return read_image(self.image_path(page), name, colour=colour, turns=page.turns, size=(page.width, page.height))

    def thumbnail(self, page: Page, side: int) -> Pixels:
        """Return the page in colour, reduced to at most `side` pixels each way."""
        return read_thumbnail(self.image_path(page), side, page.turns, (page.width, page.height))

    def upright_image(self, page: Page) -> bytes | None:
        """Return an image file that shows the page as its lines lie, or None if the project's own copy does so."""
        name = Message("The image of page {0}", page.name)
        return upright_copy(self.image_path(page), name, page.turns, (page.width, page.height))

    def keep_image(self, source: Path | bytes, digest: str, suffix: str) -> str:
        """Copy an image into the project, unless a sound copy is there, and return the copy's name."""
        self.database.require_writable()
        copy = self.path / "images" / f"{digest}{suffix.lower()}"
        if not copy.is_file() or file_digest(copy) != digest:
            write_atomically(copy, source if isinstance(source, bytes) else source.read_bytes())
        return copy.name

    def save_copy(self, path: AnyPath, report: Report | None = None) -> None:
        """Write a whole, consistent project at `path` while this one stays in use."""
        path = as_path(path)
        if path.resolve().is_relative_to(self.path):
            raise ProjectError(Message("A copy cannot be saved inside the project itself; choose another folder."))
        self.database.require_whole()
        with given_or_raising(report) as used:
            self._write_copy(path, used)

    def _write_copy(self, path: Path, report: Report) -> None:
        def progress(done: int, total: int) -> None:
            report.progress(done, total, Message("Saving a copy"))

        with new_folder(path) as folder:
            # An image is in place before its page is, so copying in this order misses none.
            self.database.copy_to(folder / DATABASE)
            files = [*self.path.glob("images/[!.]*"), *self.path.glob(f"{MODELS_FOLDER}/[!.]*")]
            copy_files({file.relative_to(self.path): file for file in files}, folder, progress)
            copy_library(self.path, folder, progress)
            with Project(folder, read_only=True) as copy:
                if copy.database.faults(report.stop_if_cancelled):
                    report.fail(Message("{0} is damaged, and so is its copy; restore a backup.", self.title))
