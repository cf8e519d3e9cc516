"""Choosing and building the project's language model, and saying how the models are doing."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from athar.gui import dialogs
from athar.gui.desk import Desk
from athar.gui.keys import action
from athar.workflows import language
from athar.workflows.recognition import project_model
from athar.workflows.report import Report


class LanguageTasks(QObject):
    def __init__(self, owner: QWidget, desk: Desk) -> None:
        super().__init__(owner)
        self._owner = owner
        self._desk = desk
        self._jobs = desk.jobs
        self.groups: list[list[QAction]] = [
            [
                action(owner, self.tr("Use the &classical Arabic model"), partial(self.use, language.SHIPPED)),
                action(owner, self.tr("Use a model from a &file…"), self._ask_file),
                action(owner, self.tr("&Build a model from texts…"), self._ask_texts),
                action(owner, self.tr("Use &only this project's words"), partial(self.use, language.NONE)),
            ]
        ]

    def standing(self) -> str:
        adviser = self._desk.counsel.adviser
        if adviser.general is None:
            return self.tr("no general language model")
        if not adviser.setting.general:
            return self.tr("{0} withheld: it did harm on the approved lines").format(adviser.general.name)
        return self.tr("language model: {0}").format(adviser.general.name)

    def _announce(self, message: str) -> None:
        self._jobs.announced.emit(message)
        self._jobs.counsel_outdated.emit()

    def use(self, name: str | Path) -> None:
        project = self._desk.project
        message = self.tr("The language model is changed.")

        def work(report: Report) -> None:
            language.use_language_model(project, name, project_model(project).codec)

        self._jobs.start(self.tr("Loading the language model"), work, lambda _: self._announce(message))

    def build(self, texts: Sequence[Path]) -> None:
        project = self._desk.project
        message = self.tr("The project now uses a model built from {0:,} words.")

        def work(report: Report) -> int:
            codec = project_model(project).codec
            with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
                path = Path(scratch, f"{texts[0].stem}.arpa")
                words = language.build_language_model(texts, path, report, codec=codec)
                language.use_language_model(project, path, codec)
            return words

        self._jobs.start(
            self.tr("Building a language model"), work, lambda words: self._announce(message.format(words))
        )

    def _ask_file(self) -> None:
        if paths := dialogs.ask_files(self._owner, self.tr("Choose an ARPA or kenlm model")):
            self.use(paths[0])

    def _ask_texts(self) -> None:
        if paths := dialogs.ask_files(self._owner, self.tr("Choose texts: plain, mARkdown, TEI, Word or a zip")):
            self.build(paths)
