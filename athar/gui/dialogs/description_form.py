"""This module holds the form in which the user describes the manuscript."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from athar.domain.manuscript_description import Description
from athar.gui.actions_with_shortcuts import action
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.project.project_state import ProjectState
from athar.workflows.describing import describe, description_of


def _parse_witnesses(text: str) -> tuple[tuple[str, str], ...]:
    """Return the siglum and the description from each row of the form "siglum = description"."""
    witnesses = []
    for row in text.splitlines():
        siglum, _, description = row.partition("=")
        witnesses.append((siglum, description))
    return tuple(witnesses)


class DescriptionForm(QObject):
    """This object holds the action that shows the form and saves the fields that the user changed."""

    def __init__(self, owner: QWidget, project_state: ProjectState) -> None:
        super().__init__(owner)
        self._owner = owner
        self._project_state = project_state
        self.ask = action(owner, self.tr("&Describe the manuscript…"), lambda: project_state.attempt(self._ask))

    def _ask(self) -> None:
        labels = {
            "title": self.tr("Title:"),
            "author": self.tr("Author:"),
            "repository": self.tr("Repository:"),
            "place": self.tr("Its city:"),
            "shelfmark": self.tr("Shelfmark:"),
            "siglum": self.tr("Siglum:"),
            "scribe": self.tr("Scribe:"),
            "date": self.tr("Hijri date:"),
            "hands": self.tr("Hands:"),
            "editor": self.tr("Editor:"),
            "licence": self.tr("Licence:"),
        }
        old = description_of(self._project_state.project)
        fields = {name: QLineEdit(getattr(old, name)) for name in labels}
        witnesses = QPlainTextEdit("\n".join(f"{siglum} = {name}" for siglum, name in old.witnesses))
        witnesses.setTabChangesFocus(True)
        witnesses.setFixedHeight(4 * witnesses.fontMetrics().height() + 12)
        latin = QCheckBox(self.tr("Mark folios with r and v, rather than و and ظ"))
        latin.setChecked(old.latin_folios)

        def described() -> Description:
            others = _parse_witnesses(witnesses.toPlainText())
            texts = {name: field.text() for name, field in fields.items()}
            return Description(**texts, witnesses=others, latin_folios=latin.isChecked()).stored()

        rows: list[tuple[str, QWidget]] = [(labels[name], field) for name, field in fields.items()]
        rows += [(self.tr("Other witnesses:"), witnesses), ("", latin)]
        advice = self.tr(
            "One witness to a row, as: siglum = description. All this heads the TEI, Word and PDF editions."
        )
        if file_choosers_and_prompts.ask_form(self._owner, self.tr("The manuscript"), rows, advice, described):
            changed = {name: value for name, value in vars(described()).items() if value != getattr(old, name)}
            project = self._project_state.project
            # A merge may have filled in other fields by the time that this is written.
            self._project_state.amend(lambda: describe(project, replace(description_of(project), **changed)))
