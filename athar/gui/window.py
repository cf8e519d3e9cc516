"""The main window: which project is open, the menus, and messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox, QStackedWidget, QVBoxLayout, QWidget

from athar.errors import UserError, explain
from athar.gui import theme
from athar.gui.dialogs import questions, settings
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.jobs.project_jobs import ProjectJobs
from athar.gui.keyboard_shortcuts import action
from athar.gui.project.backups_and_checkpoints import BackupsAndCheckpoints
from athar.gui.project.closing_questions import ClosingQuestions
from athar.gui.project.project_views import ProjectViews
from athar.gui.widgets.empty_state import EmptyState
from athar.gui.widgets.notice import Notice
from athar.gui.widgets.status_bar import StatusBar
from athar.workflows.local_files import preferences
from athar.workflows.local_files.error_log import log_error
from athar.workflows.project import DATABASE, Project, without_waiting
from athar.workflows.report import CancelledError, Report
from athar.workflows.review import Review, signature

_MODELS = (".mlmodel", ".safetensors")


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.opened: ProjectViews | None = None
        self.background = Background(self)
        self.background.ended.connect(self._report_job)
        self.backups_and_checkpoints = BackupsAndCheckpoints(self, self.background, self.open_project)
        self.backups_and_checkpoints.troubled.connect(self._tell)
        self._settings = settings.Settings(self)
        self._closing = ClosingQuestions(self)
        self._toolbar = self.addToolBar("")
        self._toolbar.setMovable(False)
        self._toolbar.toggleViewAction().setVisible(False)
        self.setAcceptDrops(True)
        self.setWindowTitle("Athar")
        self.resize((self.screen().availableSize() - QSize(0, 40)).boundedTo(QSize(1440, 900)))
        self._build()

    def _build(self) -> None:
        """Make everything that depends on the language or the type, apart from the open project's views."""
        centre = QWidget()
        self._new = action(centre, self.tr("&New project…"), self._ask_new, "Ctrl+N")
        self._open = action(centre, self.tr("&Open a project…"), self._ask_open, "Ctrl+O")
        self._demo = action(centre, self.tr("Try the &demo"), self._open_demo)
        self._quit = action(centre, self.tr("&Quit"), self.close, "Ctrl+Q")
        self._name = action(centre, self.tr("Your &name…"), self._ask_reviewer)
        self.ask_settings = action(centre, self.tr("&Settings…"), self._ask_settings)
        self._keys = action(centre, self.tr("&Shortcuts"), lambda: self._settings.show_keys(self._menus), "F1")
        looks = (("light", self.tr("&Light")), ("dark", self.tr("&Dark")), ("", self.tr("As the &system")))
        self._looks = [action(centre, text, partial(self._set_theme, choice)) for choice, text in looks]
        self.backups_and_checkpoints.translate()
        self._toolbar.setWindowTitle(self.tr("Project"))
        steps = [self._new, self._open, self._demo]
        recent = preferences.recall("project")
        if recent and Path(recent).is_dir():
            text = self.tr("Continue with {0}").format(Path(recent).stem.replace("&", "+"))
            steps.insert(0, action(centre, text, partial(self.open_project, Path(recent))))
        advice = self.tr("The machine reads and shows why. You decide.\nStart a project, or drop your pages here.")
        self._stack = QStackedWidget()
        self._stack.addWidget(EmptyState("Athar  أثر", advice, steps))
        self.notice = Notice()
        self._column = QVBoxLayout(centre)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.notice)
        self._column.addWidget(self._stack, 1)
        self.setCentralWidget(centre)
        self.status = StatusBar(self.background)
        self.setStatusBar(self.status)
        centre.show()
        self._make_menus()

    def _make_menus(self) -> None:
        opening = [self._new, self._open, self.backups_and_checkpoints.restore, self._demo]
        menus: dict[str, Sequence[Sequence[QAction]]] = {
            self.tr("&File"): [opening, [self._quit]],
            self.tr("&Edit"): [[self._name, self.ask_settings]],
            self.tr("&View"): [self._looks],
        }
        self._toolbar.clear()
        self._toolbar.setVisible(self.opened is not None)
        if self.opened:
            manuscript = self.opened.manuscript
            tasks = self.opened.tasks
            review = manuscript.review
            menus = {
                self.tr("&File"): [opening, *tasks.groups, self.opened.align_and_merge.commands, [self._quit]],
                self.tr("&Edit"): [review.edit_actions, [self.opened.description.ask], [self._name, self.ask_settings]],
                self.tr("&Markup"): review.markup.groups,
                self.tr("&Pages"): manuscript.page_tasks.groups,
                self.tr("L&ines"): manuscript.lines.groups,
                self.tr("&Review"): [*review.review_actions, [self.opened.align_and_merge.approve]],
                self.tr("&Go"): [review.go_actions, [review.doubtful_first]],
                self.tr("&Teach"): self.opened.teaching.groups,
                self.tr("&Language"): self.opened.language.groups,
                self.tr("&View"): [self.opened.views, review.view_actions, manuscript.page.actions(), self._looks],
            }
            self._toolbar.addActions([tasks.add_files, tasks.read, manuscript.lines.switch, *self.opened.views])
            self._toolbar.addActions([self.opened.teaching.teach, tasks.export])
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

    def _remark(self, message: str) -> None:
        self.status.remark(message)

    def _announce(self, message: str) -> None:
        self.status.announce(message)

    def _report_job(self, job: Job[Any]) -> None:
        self.notice.add([*job.report.failures, *job.report.warnings])
        ran_to_its_end = job.outcome.done() and job.outcome.exception() is None
        if job.title and job.report.cancelled and not ran_to_its_end:
            self.status.announce(str(CancelledError()))

    def _is_everything_saved(self) -> bool:
        if self.opened is None:
            return True
        try:
            self.opened.project_state.flush()
        except Exception:
            return False
        return not self.opened.project_state.changes.waiting

    def apologise(self, error: BaseException) -> None:
        """Tell the scholar of an error that no one foresaw. One dialog stands for any that follow while it is open."""
        log = log_error(error)
        if self._is_everything_saved():
            state = self.tr("Your last step may not have been taken, but all that you typed is saved.")
        else:
            state = self.tr("Some of what you typed or decided is not saved yet. Copy it before you close Athar.")
        box = self.findChild(QMessageBox, "apology")
        if box is None:
            box = questions.message_box(self, "")
            box.setObjectName("apology")
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setText(f"{self.tr('Something went wrong in Athar.')} {state}")
        box.setInformativeText(
            self.tr("If it happens again, send its makers this file: {0}").format(log) if log else ""
        )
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
            with without_waiting():
                project = Project.create(path) if create else Project(path)
            if not self._close_project():
                project.close()
                return False
            jobs = ProjectJobs(project, self.background)
            jobs.announced.connect(self._announce)
            jobs.project_changed.connect(self.backups_and_checkpoints.note_work)
            jobs.changes.written.connect(self.backups_and_checkpoints.note_work)
            jobs.changes.troubled.connect(self._tell)
            jobs.changes.remarked.connect(self._remark)
            self.notice.dismiss()
            self.status.clearMessage()
            opened = self._show_project(jobs)
            self.backups_and_checkpoints.watch(project)
            if not project.read_only:
                opened.tasks.resume()
                QTimer.singleShot(0, opened.align_and_merge, opened.align_and_merge.offer_strays)
            with suppress(OSError):
                preferences.remember("project", str(project.path))
            return True
        return False

    def _show_project(self, jobs: ProjectJobs, line_id: str | None = None) -> ProjectViews:
        self.opened = ProjectViews(jobs)
        self._column.insertWidget(1, self.opened.strips)
        self.opened.strips.show()
        self._stack.setCurrentIndex(self._stack.addWidget(self.opened))
        project_state = self.opened.project_state
        project_state.troubled.connect(self._tell)
        project_state.remarked.connect(self._remark)
        self.status.follow(self.opened)
        title = (
            self.tr("{0} (read-only)").format(project_state.project.title)
            if project_state.project.read_only
            else project_state.project.title
        )
        self.setWindowTitle(f"{title} – Athar")
        self._make_menus()
        project_state.begin(line_id)
        return self.opened

    def _remove_views(self, opened: ProjectViews) -> None:
        self.opened = None
        opened.project_state.end()
        self.status.follow(None)
        self._stack.removeWidget(opened)
        for widget in (opened.strips, opened):
            widget.hide()
            widget.deleteLater()

    def _close_project(self) -> bool:
        """Nothing here waits for a thread: the project's last backup is made after the window has let go of it."""
        if not self._closing.may_stop_jobs(self.background):
            return False
        opened = self.opened
        if opened:
            opened.project_state.flush()
            # A merge has to roll back before the changes that wait for it can be saved.
            if opened.project_state.changes.waiting:
                self.background.abandon_all()
            if not self._closing.may_leave(opened.project_state.changes):
                return False
        self.background.abandon_all()
        if opened:
            self._remove_views(opened)
            opened.project_state.jobs.deleteLater()
            self.backups_and_checkpoints.close(opened.project_state.project)
        return True

    def finish(self) -> None:
        """Wait for the last backup once the window has closed, and show what went wrong with it, if anything."""
        self.background.run_to_end()
        if self.notice.messages:
            questions.message_box(None, "\n\n".join(self.notice.messages)).exec()

    def _ask_new(self, name: str = "") -> bool:
        path = questions.ask_new_project(self, self.tr("New project"), name or self.tr("Manuscript"))
        return path is not None and self.open_project(path, create=True)

    def _ask_open(self) -> None:
        path = questions.ask_folder(self, self.tr("Open a project (a folder whose name ends in .athar)"))
        if path:
            self.open_project(path)

    def _open_demo(self) -> None:
        from athar.workflows.demo import prepare_demo

        def work(report: Report) -> Path:
            return prepare_demo(None, report)

        self.background.start(Job(Lane.JOBS, self, work, self.open_project, title=self.tr("Preparing the demo")))

    def _ask_reviewer(self) -> None:
        name = questions.ask_reviewer(self)
        if name is not None:
            with self._telling():
                preferences.remember("reviewer", signature(name))
                if self.opened:
                    self.opened.project_state.changes.review = Review(self.opened.project_state.project)
                    self.status.show_progress()

    def _ask_settings(self) -> None:
        with self._telling():
            if self._settings.ask():
                self._rebuild()

    def _rebuild(self) -> None:
        """Build every widget anew. The project stays open, with its jobs and its unsaved changes."""
        opened = self.opened
        messages = self.notice.messages
        if opened:
            self._remove_views(opened)
        if isinstance(application := QApplication.instance(), QApplication):
            settings.apply(application)
        self._build()
        self.notice.add(messages)
        if opened:
            line = opened.project_state.line
            self._show_project(opened.project_state.jobs, line.line.id if line else None)

    def _set_theme(self, choice: str) -> None:
        if isinstance(application := QApplication.instance(), QApplication):
            theme.apply(application, choice)
        with self._telling():
            preferences.remember("theme", choice)
        if self.opened:
            self.opened.project_state.refresh()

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
            self.opened.project_state.jobs.add_pages(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._close_project())
        if event.isAccepted():
            # `finish` shows only the notices that come after this.
            self.notice.dismiss()
