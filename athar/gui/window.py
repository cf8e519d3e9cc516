"""This module holds the main window, which opens and closes projects, builds the menus and shows messages."""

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
from athar.gui.actions_with_shortcuts import action
from athar.gui.dialogs import file_choosers_and_prompts, settings_and_shortcut_list
from athar.gui.jobs.background_threads import Background, Job, Lane
from athar.gui.jobs.project_jobs import ProjectJobs
from athar.gui.project.backups_and_checkpoints import BackupsAndCheckpoints
from athar.gui.project.closing_questions import ClosingQuestions
from athar.gui.project.screen_switcher import ProjectViews
from athar.gui.translation import translated
from athar.gui.widgets.empty_state import EmptyState
from athar.gui.widgets.status_bar import StatusBar
from athar.gui.widgets.warning_and_error_bar import Notice
from athar.workflows.local_files import preferences
from athar.workflows.local_files.error_log import log_error
from athar.workflows.project import DATABASE, Project, without_waiting
from athar.workflows.report import CancelledError, Report
from athar.workflows.review import Review, signature

_MODEL_SUFFIXES = (".mlmodel", ".safetensors")

_Menus = dict[str, Sequence[Sequence[QAction]]]
"""This maps each menu's title to its groups of actions, which separators divide."""


class MainWindow(QMainWindow):
    """This window shows the open project's views or, while no project is open, the ways to start one."""

    def __init__(self) -> None:
        super().__init__()
        self.opened: ProjectViews | None = None
        self.background = Background(self)
        self.background.ended.connect(self._report_job)
        self.backups_and_checkpoints = BackupsAndCheckpoints(self, self.background, self.open_project)
        self.backups_and_checkpoints.troubled.connect(self._show_notice)
        self._settings = settings_and_shortcut_list.Settings(self)
        self._closing = ClosingQuestions(self)
        self._toolbar = self.addToolBar("")
        self._toolbar.setMovable(False)
        self._toolbar.toggleViewAction().setVisible(False)
        self.setAcceptDrops(True)
        self.setWindowTitle("Athar")
        room = self.screen().availableSize() - QSize(0, 40)
        self.resize(room.boundedTo(QSize(1440, 900)))
        self._build()

    def _build(self) -> None:
        """Make everything that depends on the language or the font, apart from the open project's views."""
        centre = QWidget()
        self._new = action(centre, self.tr("&New project…"), self._ask_new, "Ctrl+N")
        self._open = action(centre, self.tr("&Open a project…"), self._ask_open, "Ctrl+O")
        self._demo = action(centre, self.tr("Try the &demo"), self._open_demo)
        self._quit = action(centre, self.tr("&Quit"), self.close, "Ctrl+Q")
        self._name_action = action(centre, self.tr("Your &name…"), self._ask_reviewer)
        self.ask_settings = action(centre, self.tr("&Settings…"), self._ask_settings)
        self._shortcuts_action = action(
            centre, self.tr("&Shortcuts"), lambda: self._settings.show_keys(self._menus), "F1"
        )
        themes = (("light", self.tr("&Light")), ("dark", self.tr("&Dark")), ("", self.tr("As the &system")))
        self._theme_actions = [action(centre, text, partial(self._set_theme, choice)) for choice, text in themes]
        self.backups_and_checkpoints.translate()
        self._toolbar.setWindowTitle(self.tr("Project"))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._start_screen(centre))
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

    def _start_screen(self, owner: QWidget) -> EmptyState:
        steps = [self._new, self._open, self._demo]
        recent = preferences.recall("project")
        if recent and Path(recent).is_dir():
            # Qt would take "&" for the mark of a shortcut.
            name = Path(recent).stem.replace("&", "+")
            text = self.tr("Continue with {0}").format(name)
            steps.insert(0, action(owner, text, partial(self.open_project, Path(recent))))
        advice = self.tr("The machine reads and shows why. You decide.\nStart a project, or drop your pages here.")
        return EmptyState("Athar  أثر", advice, steps)

    def _menu_contents(self) -> _Menus:
        opening = [self._new, self._open, self.backups_and_checkpoints.restore, self._demo]
        personal = [self._name_action, self.ask_settings]
        opened = self.opened
        if opened is None:
            return {
                self.tr("&File"): [opening, [self._quit]],
                self.tr("&Edit"): [personal],
                self.tr("&View"): [self._theme_actions],
            }
        manuscript = opened.manuscript
        review = manuscript.review
        return {
            self.tr("&File"): [opening, *opened.commands.groups, opened.align_and_merge.commands, [self._quit]],
            self.tr("&Edit"): [review.edit_actions, [opened.description.ask], personal],
            self.tr("&Markup"): review.markup.groups,
            self.tr("&Pages"): manuscript.page_commands.groups,
            self.tr("L&ines"): manuscript.lines.groups,
            self.tr("&Review"): [*review.review_actions, [opened.align_and_merge.approve]],
            self.tr("&Go"): [review.go_actions, [review.doubtful_first]],
            self.tr("&Teach"): opened.teaching.groups,
            self.tr("&Language"): opened.language.groups,
            self.tr("&View"): [opened.views, review.view_actions, manuscript.page.actions(), self._theme_actions],
        }

    def _fill_toolbar(self, opened: ProjectViews) -> None:
        commands = opened.commands
        review = opened.manuscript.review
        undo = review.edit_actions[0]
        next_waiting = review.go_actions[2]
        self._toolbar.addActions([commands.add_files, commands.read, opened.manuscript.lines.switch, *opened.views])
        self._toolbar.addActions([opened.teaching.teach, commands.export])
        self._toolbar.addSeparator()
        self._toolbar.addActions([undo, next_waiting, review.doubtful_first])

    def _make_menus(self) -> None:
        """Fill the menu bar and the toolbar anew."""
        self._toolbar.clear()
        self._toolbar.setVisible(self.opened is not None)
        if self.opened:
            self._fill_toolbar(self.opened)
        self.menuBar().clear()
        self._menus = self._menu_contents()
        self._menus[self.tr("&Help")] = [[self._shortcuts_action]]
        for title, groups in self._menus.items():
            menu = self.menuBar().addMenu(title)
            for group in groups:
                menu.addSeparator()
                menu.addActions(list(group))

    def _show_notice(self, message: str) -> None:
        self.notice.add([message])

    def _remark(self, message: str) -> None:
        self.status.remark(message)

    def _announce(self, message: str) -> None:
        self.status.announce(message)

    def _report_job(self, job: Job[Any]) -> None:
        """Show the failures and warnings of a job that has ended, and say so if it was cancelled."""
        if job.quiet:
            return
        messages = [*job.report.failures, *job.report.warnings]
        self.notice.add([translated(message) for message in messages])
        ran_to_its_end = job.outcome.done() and job.outcome.exception() is None
        if job.title and job.report.cancelled and not ran_to_its_end:
            self.status.announce(translated(CancelledError().message))

    def _is_everything_saved(self) -> bool:
        if self.opened is None:
            return True
        try:
            self.opened.project_state.flush()
        except Exception:
            return False
        return not self.opened.project_state.changes.waiting

    def apologise(self, error: BaseException) -> None:
        """Tell the user of an unforeseen error. One dialog stands for any that follow while it is open."""
        log = log_error(error)
        if self._is_everything_saved():
            state = self.tr("Your last step may not have been taken, but all that you typed is saved.")
        else:
            state = self.tr("Some of what you typed or decided is not saved yet. Copy it before you close Athar.")
        box = self.findChild(QMessageBox, "apology")
        if box is None:
            box = file_choosers_and_prompts.message_box(self, "")
            box.setObjectName("apology")
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        apology = self.tr("Something went wrong in Athar.")
        box.setText(f"{apology} {state}")
        request = self.tr("If it happens again, send its makers this file: {0}")
        box.setInformativeText(request.format(log) if log else "")
        box.open()

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        """Catch an error that the user can remedy, and show it in the notice."""
        try:
            yield
        except (UserError, OSError) as error:
            self._show_notice(translated(explain(error)))

    def open_project(self, path: Path, *, create: bool = False) -> bool:
        """Open or create a project in place of the open one, and say whether that was done.

        If it cannot be opened, the user is told why, and the project that was open stays open.
        """
        with self._showing_errors():
            with without_waiting():
                project = Project.create(path) if create else Project(path)
            if not self._close_project():
                project.close()
                return False
            jobs = ProjectJobs(project, self.background)
            jobs.announced.connect(self._announce)
            jobs.project_changed.connect(self.backups_and_checkpoints.note_work)
            jobs.lessons.model_replaced.connect(self.backups_and_checkpoints.note_work)
            jobs.lessons.page_read_again.connect(self.backups_and_checkpoints.note_work)
            jobs.changes.written.connect(self.backups_and_checkpoints.note_work)
            jobs.changes.troubled.connect(self._show_notice)
            jobs.changes.remarked.connect(self._remark)
            self.notice.dismiss()
            self.status.clearMessage()
            opened = self._show_project(jobs)
            self.backups_and_checkpoints.watch(project)
            if not project.read_only:
                opened.commands.resume()
                QTimer.singleShot(0, opened.align_and_merge, opened.align_and_merge.offer_strays)
            with suppress(OSError):
                preferences.remember("project", str(project.path))
            return True
        return False

    def _show_project(self, jobs: ProjectJobs, line_id: str | None = None) -> ProjectViews:
        self.opened = ProjectViews(jobs)
        self._column.insertWidget(1, self.opened.read_only_notice)
        self.opened.read_only_notice.setVisible(jobs.project.read_only)
        self._stack.setCurrentIndex(self._stack.addWidget(self.opened))
        project_state = self.opened.project_state
        project_state.troubled.connect(self._show_notice)
        project_state.remarked.connect(self._remark)
        self.status.follow(self.opened)
        title = jobs.project.title
        if jobs.project.read_only:
            title = self.tr("{0} (read-only)").format(title)
        self.setWindowTitle(f"{title} – Athar")
        self._make_menus()
        project_state.begin(line_id)
        return self.opened

    def _remove_views(self, opened: ProjectViews) -> None:
        self.opened = None
        opened.project_state.end()
        self.status.follow(None)
        self._stack.removeWidget(opened)
        for widget in (opened.read_only_notice, opened):
            widget.hide()
            widget.deleteLater()

    def _close_project(self) -> bool:
        """Close the project unless the user objects, and say whether it is closed. Its last backup is made later."""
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
            opened.project_state.jobs.lessons.close()
            self._remove_views(opened)
            opened.project_state.jobs.deleteLater()
            self.backups_and_checkpoints.close(opened.project_state.project)
        return True

    def finish(self) -> None:
        """Wait for the last backup once the window has closed, and show what went wrong with it, if anything."""
        self.background.run_to_end()
        if self.notice.messages:
            file_choosers_and_prompts.message_box(None, "\n\n".join(self.notice.messages)).exec()

    def _ask_new(self, name: str = "") -> bool:
        path = file_choosers_and_prompts.ask_new_project(self, self.tr("New project"), name or self.tr("Manuscript"))
        return path is not None and self.open_project(path, create=True)

    def _ask_open(self) -> None:
        path = file_choosers_and_prompts.ask_folder(
            self, self.tr("Open a project (a folder whose name ends in .athar)")
        )
        if path:
            self.open_project(path)

    def _open_demo(self) -> None:
        from athar.workflows.demo import prepare_demo

        def work(report: Report) -> Path:
            return prepare_demo(None, report)

        self.background.start(Job(Lane.JOBS, self, work, self.open_project, title=self.tr("Preparing the demo")))

    def _ask_reviewer(self) -> None:
        name = file_choosers_and_prompts.ask_reviewer(self)
        if name is not None:
            with self._showing_errors():
                preferences.remember("reviewer", signature(name))
                if self.opened:
                    self.opened.project_state.changes.review = Review(self.opened.project_state.project)
                    self.status.show_progress()

    def _ask_settings(self) -> None:
        with self._showing_errors():
            if self._settings.ask():
                self._rebuild()

    def _rebuild(self) -> None:
        """Build every widget anew. The project stays open, with its jobs and its unsaved changes."""
        opened = self.opened
        messages = self.notice.messages
        if opened:
            self._remove_views(opened)
        application = QApplication.instance()
        if isinstance(application, QApplication):
            settings_and_shortcut_list.apply(application)
        self._build()
        self.notice.add(messages)
        if opened:
            line = opened.project_state.line
            self._show_project(opened.project_state.jobs, line.line.id if line else None)

    def _set_theme(self, choice: str) -> None:
        application = QApplication.instance()
        if isinstance(application, QApplication):
            theme.apply(application, choice)
        with self._showing_errors():
            preferences.remember("theme", choice)
        if self.opened:
            self.opened.project_state.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() or url.scheme() in ("http", "https") for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        paths = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
        link = urls[0].toString() if urls else ""
        # The drop is accepted as a copy, or the file manager would take it for a move and delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # The rest is put off, since a dialog opened during the drop would freeze the program that the files came from.
        if paths:
            QTimer.singleShot(0, self, lambda: self._take_dropped(paths))
        else:
            QTimer.singleShot(0, self, lambda: self._take_link(link))

    def _open_or_new_project(self, name: str = "") -> ProjectViews | None:
        """Return the open project's views. If no project is open, offer first to create one with this name."""
        if self.opened is None and not self._ask_new(name):
            return None
        return self.opened

    def _take_link(self, link: str) -> None:
        opened = self._open_or_new_project()
        if opened:
            opened.commands.ask_link(link)

    def _take_dropped(self, paths: list[Path]) -> None:
        """Take one or more dropped files as library texts, models, a project or pages, by their kind and the view."""
        opened = self.opened
        first = paths[0]
        if opened and opened.show_library.isChecked():
            opened.library.add(paths)
        elif opened and (opened.show_models.isChecked() or first.suffix.lower() in _MODEL_SUFFIXES):
            opened.show_models.setChecked(True)
            for path in paths:
                opened.models.add(path)
        elif len(paths) == 1 and ((first / DATABASE).is_file() or first.name == DATABASE):
            self.open_project(first)
        else:
            opened = self._open_or_new_project(first.stem)
            if opened:
                opened.project_state.jobs.add_pages(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._close_project())
        if event.isAccepted():
            # `finish` shows only the notices that come after this.
            self.notice.dismiss()
