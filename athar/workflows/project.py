"""A project: one folder with the database and copies of the images."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from athar.domain import Decision, LineRecord, Page, PageRecord, new_id, storable_name
from athar.errors import InputError, ProjectError
from athar.formats.files import file_digest, replacing, write_atomically
from athar.formats.images.page_images import read_image, upright_copy
from athar.store import changes, records
from athar.store.database import LIBRARY, PROJECT, Database, DatabaseOwner, waiting_until_cancelled, without_waiting
from athar.store.records import Tally
from athar.workflows.local_files import partial_files
from athar.workflows.local_files.path_arguments import AnyPath, as_path
from athar.workflows.report import Report
from recognizer.array_types import Pixels
from recognizer.messages import Message
from recognizer.reading import Reading
from recognizer.text import tidy

__all__ = [
    "DATABASE",
    "LAST_VIEWED_LINE",
    "LIBRARY_FILE",
    "LIBRARY_FOLDER",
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
        raise ProjectError(Message("{0} cannot be written: {1}.", path, error.strerror)) from error


def copy_files(sources: Mapping[Path, Path], folder: Path, progress: Callable[[int, int], None]) -> None:
    """Copy files into a new project. `sources` gives the file for each path relative to its folder."""
    for number, (name, source) in enumerate(sources.items()):
        progress(number, len(sources))
        with replacing(folder / name) as partial:
            shutil.copyfile(source, partial)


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
    """Safe to share between threads. Use it in a `with` block, or close it."""

    def __init__(self, path: str | Path, *, read_only: bool = False) -> None:
        """Open an existing project, given its folder or its database.

        With `read_only`, nothing on disk changes, not even for an older format, and a write raises `ReadOnlyError`.
        A project that cannot be written is always opened in that way.
        """
        path = Path(path)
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
        """Databases that a synchronising program has set beside this one, when two computers changed it at once."""
        return sorted(path for path in self.path.glob(_COPIES) if path.name not in (DATABASE, self.database.path.name))

    @classmethod
    def create(cls, path: str | Path) -> Self:
        with new_folder(Path(path)) as folder:
            database = Database(folder / DATABASE, PROJECT, create=True)
            try:
                with database.writing() as connection:
                    changes.put_setting(connection, "id", new_id())
            finally:
                database.close()
        return cls(path)

    @classmethod
    def open_or_create(cls, path: str | Path) -> Self:
        return cls.create(path) if _is_vacant(Path(path)) else cls(path)

    @property
    def title(self) -> str:
        return storable_name(self.path.name.removesuffix(SUFFIX))

    def setting(self, key: str) -> str | None:
        with self.database.reading() as connection:
            return records.setting(connection, key)

    def put_setting(self, key: str, value: str) -> None:
        with self.database.writing() as connection:
            changes.put_setting(connection, key, value)

    def pages(self) -> list[Page]:
        with self.database.reading() as connection:
            return [stored.page for stored in records.stored_pages(connection)]

    def page(self, page_id: str) -> Page:
        """The page as it now is."""
        with self.database.reading() as connection:
            return records.stored_pages(connection, page_id)[0].page

    def record(self, page: Page) -> PageRecord:
        with self.database.reading() as connection:
            return PageRecord(page, records.page_lines(connection, page.id))

    def line(self, line_id: str) -> LineRecord:
        with self.database.reading() as connection:
            return records.line_record(connection, line_id)

    def find_page(self, name: str) -> Page:
        if page := next((page for page in self.pages() if page.name == tidy(name)), None):
            return page
        raise InputError(Message("{0} has no page called {1}.", self.title, name))

    def find_line(self, page_name: str, line_name: str) -> LineRecord:
        record = next(
            (item for item in self.record(self.find_page(page_name)).lines if item.line.name == line_name), None
        )
        if record is None:
            raise InputError(Message("Page {0} has no line with the id {1}.", page_name, line_name))
        return record

    def page_of(self, line_id: str) -> str | None:
        """The id of the line's page, or None if the line has been replaced."""
        with self.database.reading() as connection:
            return records.page_of(connection, line_id)

    def history(self, line_id: str) -> tuple[list[Reading], list[Decision]]:
        with self.database.reading() as connection:
            return records.history(connection, line_id)

    def tallies(self, page_id: str | None = None) -> dict[str, Tally]:
        with self.database.reading() as connection:
            return records.tallies(connection, page_id)

    def image_digest(self, page: Page) -> str:
        """Return the SHA-256 of the page's original image, or an empty string if it has none."""
        with self.database.reading() as connection:
            name = records.stored_pages(connection, page.id)[0].image_file
        return Path(name or "").stem

    def image_path(self, page: Page) -> Path:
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
        return read_image(self.image_path(page), f"The image of page {page.name}", colour=colour, turns=page.turns)

    def upright_image(self, page: Page) -> bytes | None:
        """A file that shows the page as its lines lie, unless the project's own copy does so in every program."""
        return upright_copy(self.image_path(page), f"The image of page {page.name}", page.turns)

    def keep_image(self, source: Path | bytes, digest: str, suffix: str) -> str:
        """Copy an image in, unless a sound copy is there, and give the copy's name."""
        self.database.require_writable()
        copy = self.path / "images" / f"{digest}{suffix.lower()}"
        if not copy.is_file() or file_digest(copy) != digest:
            write_atomically(copy, source if isinstance(source, bytes) else source.read_bytes())
        return copy.name

    def save_copy(self, path: AnyPath, report: Report) -> None:
        """Write a whole, consistent project at `path` while this one stays in use."""
        path = as_path(path)
        if path.resolve().is_relative_to(self.path):
            raise ProjectError(Message("A copy cannot be saved inside the project itself; choose another folder."))
        self.database.require_whole()

        def progress(done: int, total: int) -> None:
            report.progress(done, total, Message("Saving a copy"))

        with new_folder(path) as folder:
            # An image is in place before its page is, so copying in this order misses none.
            self.database.copy_to(folder / DATABASE)
            files = [*self.path.glob("images/[!.]*"), *self.path.glob("models/[!.]*")]
            copy_files({file.relative_to(self.path): file for file in files}, folder, progress)
            copy_library(self.path, folder, progress)
            with Project(folder, read_only=True) as copy:
                if copy.database.faults(report.stop_if_cancelled):
                    report.fail(Message("{0} is damaged, and so is its copy; restore a backup.", self.title))
