"""This module makes the layout editor's changes to the shown page, the slow ones in the background."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from athar.domain import LineRecord, Page, Region
from athar.gui.jobs.background_threads import Lane
from athar.gui.layout.selection import Selection
from athar.gui.pages.page_image_loader import PageImageLoader
from athar.gui.project.project_state import ProjectState
from athar.workflows.layout import LayoutEditor
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.project_models import reader_for_page
from recognizer.geometry import Point, Points

Result = TypeVar("Result")


class LayoutChanges(QObject):
    """This object gives each change an editor for the page that is shown, and shows the result."""

    asked = Signal()
    """A change has been made or started."""

    def __init__(
        self, project_state: ProjectState, image_loader: PageImageLoader, selection: Selection, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._project_state = project_state
        self._image_loader = image_loader
        self._selection = selection
        self._readers: dict[tuple[str | None, frozenset[str]], PageReader] = {}
        self._is_busy = False

    def _reader(self, lines: Sequence[LineRecord]) -> PageReader:
        """Return a reader for new lines. If the project chooses a model for each page, it has these lines' model."""
        project = self._project_state.project
        key = (project.setting("model"), frozenset(record.reading.model for record in lines if record.reading))
        if key not in self._readers:
            self._readers = {key: reader_for_page(project, lines)}
        return self._readers[key]

    def _editor_maker(self) -> Callable[[], LayoutEditor]:
        """Return a function that makes an editor for this page, whichever one is shown by the time it is called."""
        state = self._project_state
        pixels = self._image_loader.picture.grey if self._image_loader.picture else None
        make_reader = partial(self._reader, tuple(state.lines))
        return partial(LayoutEditor, state.review, state.pages[state.page_index], pixels, make_reader)

    def _refuses_while_busy(self) -> bool:
        if self._is_busy:
            self._project_state.remarked.emit(self.tr("The last change is still being made; try again in a moment."))
        return self._is_busy

    def make(self, change: Callable[[LayoutEditor], object]) -> None:
        """Make a quick change, and go to the line whose id it returns, if it returns one."""
        state = self._project_state

        def write(make_editor: Callable[[], LayoutEditor], page: Page, current: LineRecord | None) -> object:
            result = change(make_editor())
            # With a line to go to, only this page is loaded again. A turn changes the list of pages too.
            if current and not result and state.project.page(page.id).turns == page.turns:
                return current.line.id
            return result

        def rearrange() -> None:
            state.rearrange(partial(write, self._editor_maker(), state.pages[state.page_index], state.line))

        if not self._refuses_while_busy():
            state.attempt(rearrange)
            self.asked.emit()

    def _start(self, title: str, change: Callable[[LayoutEditor], Result], show: Callable[[Result], object]) -> None:
        """Make a change that reads many lines as a job, and call `show` with its result if its page is still shown."""
        state = self._project_state

        def stopped() -> None:
            self._is_busy = False

        def done(page: Page, result: Result) -> None:
            stopped()
            state.step_taken.emit()
            if state.page and state.page.id == page.id:
                show(result)

        def start() -> None:
            make_editor = self._editor_maker()
            finish = partial(done, state.pages[state.page_index])
            self._is_busy = True
            state.jobs.start(title, lambda _: change(make_editor()), finish, stopped, lane=Lane.VIEW_JOBS, owner=self)

        if not self._refuses_while_busy() and state.flush():
            state.attempt(start)
            self.asked.emit()

    def cut(self, start: Point, end: Point) -> None:
        """Cut the lines that a stroke crosses, and select those on its second side."""
        self._start(self.tr("Cutting lines"), lambda editor: editor.cut(start, end), self._selection.select)

    def flip_lines(self, line_ids: list[str]) -> None:
        """Read several lines the other way up, and keep them selected."""
        self._start(self.tr("Reading lines"), lambda editor: editor.flip_lines(line_ids), self._selection.select)

    def draw_region(self, polygon: Points, kind: Region) -> None:
        """Add a region with its lines, and select it."""
        draw = partial(LayoutEditor.draw_region, polygon=polygon, kind=kind)
        self._start(self.tr("Finding lines"), draw, self._selection.select_region)

    def reshape_region(self, name: str, polygon: Points) -> None:
        """Give a region another outline, and keep it selected."""
        reshape = partial(LayoutEditor.reshape_region, name=name, polygon=polygon)
        self._start(self.tr("Finding lines"), reshape, self._selection.select_region)

    def find_again(self) -> None:
        """Find all the page's lines afresh."""
        message = self.tr("The lines were found again. Your text is kept, and Undo in the Layout view takes this back.")
        if self._project_state.page:
            announce = self._project_state.jobs.announced.emit
            self._start(self.tr("Finding lines"), LayoutEditor.find_again, lambda _: announce(message))

    def _replay(self, replay: Callable[[LayoutEditor], bool], done: str, nothing: str) -> None:
        self.make(lambda editor: self._project_state.changes.remarked.emit(done if replay(editor) else nothing))

    def undo(self) -> None:
        """Undo the page's last change."""
        self._replay(LayoutEditor.undo, self.tr("Undone."), self.tr("This page's lines have no change to undo."))

    def redo(self) -> None:
        """Make the page's last undone change again."""
        self._replay(LayoutEditor.redo, self.tr("Redone."), self.tr("There is nothing to redo."))
