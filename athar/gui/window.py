"""The main window: which project is open, the menus, and messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox, QStackedWidget, QVBoxLayout, QWidget

from athar.errors import UserError, explain
from athar.gui import dialogs, theme
from athar.gui.empty_state import EmptyState
from athar.gui.jobs import JobBar
from athar.gui.keys import action
from athar.gui.notice import Notice
from athar.gui.open_project import OpenProject
from athar.gui.safekeeping import Safekeeping
from athar.gui.settings import Settings
from athar.gui.translation import said
from athar.workflows import preferences
from athar.workflows.crashes import log_error
from athar.workflows.project import DATABASE, Project
from athar.workflows.report import Report
from athar.workflows.review import Review, signature

_MODELS = (".mlmodel", ".safetensors")


class MainWindow(QMainWindow):
    outdated = Signal(object)
    """The settings have changed, and a new window is to take this one's place with the project that it had open."""

    def __init__(self) -> None:
        super().__init__()
        self.opened: OpenProject | None = None
        self.notice, self.jobs, self._stack = Notice(), JobBar(), QStackedWidget()
        self.errands = JobBar()
        """For short jobs on the page in view, which must not wait behind a long one."""
        self.lessons = JobBar()
        self._progress = theme.label(kind="muted")
        self._new = action(self, self.tr("&New project…"), self._ask_new, "Ctrl+N")
        self._open = action(self, self.tr("&Open a project…"), self._ask_open, "Ctrl+O")
        self._demo = action(self, self.tr("Try the &demo"), self._open_demo)
        self._quit = action(self, self.tr("&Quit"), self.close, "Ctrl+Q")
        self._name = action(self, self.tr("Your &name…"), self._ask_reviewer)
        self._settings, self.safekeeping = Settings(self), Safekeeping(self, self.jobs, self.open_project)
        self.safekeeping.troubled.connect(self._tell)
        self._set = action(self, self.tr("&Settings…"), self._ask_settings)
        self._keys = action(self, self.tr("&Shortcuts"), lambda: self._settings.show_keys(self._menus), "F1")
        looks = (("light", self.tr("&Light")), ("dark", self.tr("&Dark")), ("", self.tr("As the &system")))
        self._looks = [action(self, text, partial(self._set_theme, choice)) for choice, text in looks]
        steps = [self._new, self._open, self._demo]
        if (recent := preferences.recall("project")) and Path(recent).is_dir():
            text = self.tr("Continue with {0}").format(Path(recent).stem.replace("&", "+"))
            steps.insert(0, action(self, text, partial(self.open_project, Path(recent))))
        advice = self.tr("The machine reads and shows why. You decide.\nStart a project, or drop your pages here.")
        self._stack.addWidget(EmptyState("Athar  أثر", advice, steps))
        self.setCentralWidget(centre := QWidget())
        column = self._column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.notice)
        column.addWidget(self._stack, 1)
        self._toolbar = self.addToolBar(self.tr("Project"))
        self._toolbar.setMovable(False)
        self._toolbar.toggleViewAction().setVisible(False)
        for bar in (self.errands, self.lessons, self.jobs):
            self.statusBar().addPermanentWidget(bar)
            bar.finished.connect(self._job_finished)
        self.statusBar().addPermanentWidget(self._progress)
        self.setAcceptDrops(True)
        self.setWindowTitle("Athar")
        self.resize((self.screen().availableSize() - QSize(0, 40)).boundedTo(QSize(1440, 900)))
        self._make_menus()

    def _make_menus(self) -> None:
        menus: dict[str, Sequence[Sequence[QAction]]] = {
            self.tr("&File"): [[self._new, self._open, self.safekeeping.restore, self._demo], [self._quit]],
            self.tr("&Edit"): [[self._name, self._set]],
            self.tr("&View"): [self._looks],
        }
        self._toolbar.clear()
        self._toolbar.setVisible(self.opened is not None)
        if self.opened:
            workspace, tasks = self.opened.workspace, self.opened.tasks
            review = workspace.review
            menus = {
                self.tr("&File"): [
                    [self._new, self._open, self.safekeeping.restore, self._demo],
                    *tasks.groups,
                    self.opened.arrivals.commands,
                    [self._quit],
                ],
                self.tr("&Edit"): [review.edit_actions, [self.opened.description.ask], [self._name, self._set]],
                self.tr("&Markup"): review.markup.groups,
                self.tr("&Pages"): workspace.page_tasks.groups,
                self.tr("L&ines"): workspace.lines.groups,
                self.tr("&Review"): [*review.review_actions, [self.opened.arrivals.approve]],
                self.tr("&Go"): [review.go_actions, [review.doubtful_first]],
                self.tr("&Teach"): self.opened.teaching.groups,
                self.tr("&Language"): self.opened.language.groups,
                self.tr("&View"): [
                    self.opened.views,
                    review.view_actions,
                    self.opened.workspace.page.actions(),
                    self._looks,
                ],
            }
            self._toolbar.addActions(
                [
                    tasks.add_files,
                    tasks.read,
                    workspace.lines.switch,
                    *self.opened.views,
                    self.opened.teaching.teach,
                    tasks.export,
                ]
            )
            self._toolbar.addSeparator()
            self._toolbar.addActions([review.edit_actions[0], review.go_actions[2], review.doubtful_first])
        self.menuBar().clear()
        self._menus = menus | {self.tr("&Help"): [[self._keys]]}
        for title, groups in self._menus.items():
            menu = self.menuBar().addMenu(title)
            for group in groups:
                menu.addSeparator()
                menu.addActions(list(group))

    def _tell(self, message: str) -> None:
        self.notice.add([message])

    def apologise(self, error: BaseException) -> None:
        """For an error that no one foresaw. One dialog stands for any that follow while it is open."""
        log = log_error(error)
        with suppress(Exception):
            if self.opened:
                self.opened.desk.flush()
        if not self.findChild(QMessageBox, "apology"):
            text = self.tr("Something went wrong in Athar. Your decisions and what you typed are saved.")
            box = QMessageBox(QMessageBox.Icon.Warning, "Athar", text, parent=self)
            box.setObjectName("apology")
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setInformativeText(self.tr("If it happens again, send its makers this file: {0}").format(log))
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            box.open()

    @contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            self.notice.add([explain(error)])

    def open_project(self, path: Path, *, create: bool = False) -> bool:
        """If it cannot be opened, the scholar is told, and the project that was open stays so."""
        with self._telling():
            project = Project.create(path) if create else Project(path)
            if not self._close_project():
                project.close()
                return False
            self.opened = OpenProject(project, self.jobs, self.errands, self.lessons)
            self._column.insertWidget(1, self.opened.teaching)
            desk = self.opened.desk
            desk.troubled.connect(self._tell)
            desk.remarked.connect(lambda message: self.statusBar().showMessage(message, 6000))
            desk.progress_changed.connect(self._show_progress)
            desk.studied.connect(self._show_progress)
            self._stack.setCurrentIndex(self._stack.addWidget(self.opened))
            self.setWindowTitle(f"{project.title} – Athar")
            self.notice.dismiss()
            self._make_menus()
            desk.begin()
            self.opened.tasks.resume()
            self.safekeeping.watch(project)
            QTimer.singleShot(0, self.opened.arrivals, self.opened.arrivals.offer_strays)
            with suppress(OSError):
                preferences.remember("project", str(project.path))
            return True
        return False

    def _close_project(self) -> bool:
        if self.opened is None:
            return True
        if self.lessons.busy and not dialogs.confirm(
            self, self.tr("A lesson is under way. Stop it and close the project?")
        ):
            return False
        if not self.opened.desk.end():
            question = self.tr("What you last typed could not be saved. Close the project and lose it?")
            buttons = QMessageBox.StandardButton
            if (
                QMessageBox.warning(self, "Athar", question, buttons.Discard | buttons.Cancel, buttons.Cancel)
                != buttons.Discard
            ):
                return False
        for bar in (self.lessons, self.jobs, self.errands):
            bar.stop()
        self.opened.teaching.deleteLater()
        self.opened.release()
        self.safekeeping.watch(None)
        self._stack.removeWidget(self.opened)
        self.opened.deleteLater()
        self.opened = None
        return True

    def _ask_new(self, name: str = "") -> bool:
        path = dialogs.ask_new_project(self, self.tr("New project"), name or self.tr("Manuscript"))
        return path is not None and self.open_project(path, create=True)

    def _ask_open(self) -> None:
        if path := dialogs.ask_folder(self, self.tr("Open a project (a folder whose name ends in .athar)")):
            self.open_project(path)

    def _open_demo(self) -> None:
        from athar.workflows.demo import prepare_demo

        made: list[Path] = []

        def work(report: Report) -> str:
            made.append(prepare_demo(None, report))
            return ""

        self.jobs.start(self.tr("Preparing the demo"), work, lambda: self.open_project(made[0]))

    def _ask_reviewer(self) -> None:
        if (name := dialogs.ask_reviewer(self)) is not None:
            with self._telling():
                preferences.remember("reviewer", signature(name))
                if self.opened:
                    self.opened.desk.review = Review(self.opened.desk.project)
                    self._show_progress()

    def _ask_settings(self) -> None:
        with self._telling():
            path = self.opened and self.opened.desk.project.path
            if self._settings.ask() and self._close_project():
                self.outdated.emit(path)

    def _set_theme(self, choice: str) -> None:
        if isinstance(application := QApplication.instance(), QApplication):
            theme.apply(application, choice)
        with self._telling():
            preferences.remember("theme", choice)
        if self.opened:
            self.opened.desk.refresh()

    def _show_progress(self) -> None:
        if self.opened:
            desk = self.opened.desk
            tallies = [desk.tallies[page.id] for page in desk.pages if page.id in desk.tallies and not page.aside]
            waiting, total = sum(tally.waiting for tally in tallies), sum(tally.lines for tally in tallies)
            parts = [
                self.tr("{0} of {1} lines left to review").format(waiting, total),
                self.opened.language.standing(),
                self.tr("signing as {0}").format(desk.review.reviewer),
            ]
            self._progress.setText(" · ".join(parts))

    def _job_finished(self, outcome: str, report: Report) -> None:
        self.notice.add([*report.failures, *report.warnings])
        self.statusBar().showMessage(said(outcome), 20_000)
        if self.opened:
            self.opened.desk.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() or url.scheme() in ("http", "https") for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        link = next((url.toString() for url in event.mimeData().urls()), "")
        # Answered as a copy, or the file manager would take the drop for a move and delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # A dialog opened inside the drop would freeze the program that the files came from.
        QTimer.singleShot(0, self, lambda: self._take_dropped(paths) if paths else self._take_link(link))

    def _take_link(self, link: str) -> None:
        if (self.opened or self._ask_new()) and self.opened:
            self.opened.tasks.ask_link(link)

    def _take_dropped(self, paths: list[Path]) -> None:
        if self.opened and self.opened.show_library.isChecked():
            self.opened.library.add(paths)
        elif self.opened and paths and (self.opened.show_models.isChecked() or paths[0].suffix.lower() in _MODELS):
            self.opened.show_models.setChecked(True)
            for path in paths:
                self.opened.models.add(path)
        elif len(paths) == 1 and ((paths[0] / DATABASE).is_file() or paths[0].name == DATABASE):
            self.open_project(paths[0])
        elif paths and (self.opened or self._ask_new(paths[0].stem)) and self.opened:
            self.opened.tasks.add(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._close_project())
        if event.isAccepted():
            self.jobs.stop()
