"""The models' page: what is installed, which one reads this manuscript best, and which the project uses."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from athar.errors import UserError
from athar.gui import theme
from athar.gui.dialogs import questions
from athar.gui.keyboard_shortcuts import action, button_row
from athar.gui.project.project_state import ProjectState
from athar.workflows import recognition
from athar.workflows.models import downloadable, installed
from athar.workflows.models.ranking import ModelScore
from athar.workflows.report import Report
from recognizer.model import Model


class ModelsScreen(QWidget):
    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state = project_state
        self._jobs = project_state.jobs
        self._project = project_state.project
        self._models: list[tuple[str | None, Model]] = []
        """Each with the name that it is installed under, unless only the project has it."""
        self._standings: dict[str, ModelScore] = {}
        self.table, self.card = QTreeWidget(), QPlainTextEdit(readOnly=True)
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(
            [self.tr("Model"), self.tr("In this project"), self.tr("Licence"), self.tr("Letters wrong here")]
        )
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.currentItemChanged.connect(self._show_card)
        self.use = action(self, self.tr("Read with this one"), self._use)
        self.second = action(self, self.tr("Show its reading too"), self._use_second)
        self.remove = action(self, self.tr("Remove"), self._remove)
        self.compare = action(self, self.tr("Which model reads this manuscript best?"), self._jobs.compare_models)
        self.get = action(self, self.tr("Get Phoenix…"), self._get)
        self.verdict = theme.label(
            self.tr("Athar runs its own models and kraken's, such as those trained in eScriptorium."), wrap=True
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 12, 18, 8)
        column.addWidget(theme.label(self.tr("Models"), "title"))
        column.addWidget(self.verdict)
        column.addLayout(button_row(self.compare, action(self, self.tr("Add a model file…"), self._ask_file), self.get))
        column.addWidget(self.table, 2)
        column.addLayout(button_row(self.use, self.second, self.remove, primary=False))
        column.addWidget(self.card, 3)
        self.changing_actions = [self.use, self.second]
        self._jobs.models_changed.connect(self._refresh)
        self._jobs.models_ranked.connect(self._show_ranking)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _loaded(self, load: Callable[..., Model | None], source: object) -> Model | None:
        try:
            return load(source)
        except (UserError, OSError) as error:
            self._project_state.troubled.emit(str(error))
            return None

    def _refresh(self) -> None:
        own, second = (
            self._loaded(load, self._project) for load in (recognition.project_model, recognition.second_model)
        )
        shown = self._chosen()[1].fingerprint if self._models else own and own.fingerprint
        self._models = [
            (name, m) for name in installed.installed_models() if (m := self._loaded(installed.load_model, name))
        ]
        self._models += [
            (None, m) for m in (own, second) if m and all(m.fingerprint != o.fingerprint for _, o in self._models)
        ]
        self._roles = {m.fingerprint: role for m, role in ((second, "second"), (own, "own")) if m}
        roles = {"own": self.tr("reads the pages"), "second": self.tr("gives a second reading")}
        with QSignalBlocker(self.table):
            self.table.clear()
            for _, model in self._models:
                standing = self._standings.get(model.fingerprint)
                cells = [
                    model.name,
                    roles.get(self._roles.get(model.fingerprint, ""), ""),
                    str(model.card.get("licence") or self.tr("not stated")),
                    f"{standing.letters.after:.1f}%" if standing else "",
                ]
                self.table.addTopLevelItem(item := QTreeWidgetItem(cells))
                item.setTextAlignment(0, Qt.AlignmentFlag.AlignLeading | Qt.AlignmentFlag.AlignVCenter)
                if model.fingerprint == shown or self.table.currentItem() is None:
                    self.table.setCurrentItem(item)
        self.get.setEnabled("phoenix" not in installed.installed_models())
        self._show_card()

    def _chosen(self) -> tuple[str | None, Model]:
        return self._models[max(0, self.table.currentIndex().row())]

    def _show_card(self) -> None:
        name, model = self._chosen()
        card, role = model.card, self._roles.get(model.fingerprint)
        self.use.setEnabled(role != "own" and name is not None)
        self.second.setEnabled(role != "own")
        self.second.setText(
            self.tr("Stop showing its reading") if role == "second" else self.tr("Show its reading too")
        )
        self.remove.setEnabled(name is not None and name not in installed.shipped_models())
        data = card.get("data") or ()
        parts = [
            card.get("description"),
            card.get("limits"),
            self.tr("{0:.1f} million parameters.").format(model.parameters / 1e6),
            self.tr("Licence: {0}").format(card.get("licence") or self.tr("not stated; ask its makers")),
            card.get("author") and self.tr("By {0}").format(card["author"]),
            data and "\n".join([self.tr("Trained on:"), *(f"• {source}" for source in data)]),
            self.tr("It can write:") + "\n\u200e" + " ".join(model.codec.alphabet[:400]),
        ]
        self.card.setPlainText("\n\n".join(str(part) for part in parts if part))

    def _change_installed(self, title: str, work: Callable[[Report], object]) -> None:
        changed = self._jobs.models_changed
        self._jobs.start(title, work, lambda _: changed.emit(), changed.emit, reads_only=True)

    def _change_and_read(self, work: Callable[[Report], None]) -> None:
        def done(_: None) -> None:
            self._jobs.models_changed.emit()
            self._jobs.recognise()

        self._jobs.start(self.tr("Changing the model"), work, done)

    def add(self, path: Path) -> None:
        self._change_installed(self.tr("Adding the model"), lambda report: installed.add_model(path))

    def _ask_file(self) -> None:
        for path in questions.ask_files(self, self.tr("Choose a model: .mlmodel or .safetensors")):
            self.add(path)

    def _get(self) -> None:
        phoenix = downloadable.CATALOGUE["phoenix"]
        question = self.tr("Download Phoenix ({0} MB) from Hugging Face? Its licence is {1}: not for commercial use.")
        if questions.confirm(self, question.format(phoenix.megabytes, phoenix.licence)):
            self._change_installed(
                self.tr("Downloading Phoenix"), lambda report: downloadable.get_model("phoenix", report)
            )

    def _remove(self) -> None:
        name = self._chosen()[0]
        if name and questions.confirm(
            self, self.tr("Remove this model? Projects that read with it keep their copies.")
        ):
            self._change_installed(self.tr("Removing"), lambda report: installed.remove_model(name))

    def _use(self) -> None:
        if name := self._chosen()[0]:
            self._change_and_read(lambda _: recognition.use_model(self._project, name))

    def _use_second(self) -> None:
        name, model = self._chosen()
        wanted = None if self._roles.get(model.fingerprint) == "second" else name
        self._change_and_read(lambda _: recognition.use_second_model(self._project, wanted))

    def _show_ranking(self, ranked: list[ModelScore]) -> None:
        self._standings = {each.model.fingerprint: each for each in ranked}
        self._refresh()
        best = ranked[0]
        if self._roles.get(best.model.fingerprint) == "own":
            verdict = self.tr("On {0} approved lines, none reads better than {1}, which the project uses.")
        elif best.letters.high < 0:
            verdict = self.tr("On {0} approved lines, {1} reads clearly better than the project's model.")
        else:
            verdict = self.tr("On {0} approved lines, {1} reads best, but by no more than chance could explain.")
        self.verdict.setText(verdict.format(best.lines, best.model.name))
