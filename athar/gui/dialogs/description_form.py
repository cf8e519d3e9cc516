"""This module holds the form in which the user describes the manuscript."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QLineEdit, QPlainTextEdit, QStyle, QWidget

from athar.domain.manuscript_description import Description
from athar.gui import theme
from athar.gui.actions_with_shortcuts import action
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.project.project_state import ProjectState
from athar.workflows.describing import describe, description_of

_FIELD_WIDTH = 260


def _parse_witnesses(text: str) -> tuple[tuple[str, str], ...]:
    """Return the siglum and the description from each row of the form "siglum = description"."""
    witnesses = []
    for row in text.splitlines():
        siglum, _, description = row.partition("=")
        witnesses.append((siglum, description))
    return tuple(witnesses)


def _in_two_columns(rows: list[tuple[str, QLineEdit]]) -> QWidget:
    """Return a widget with the labelled fields side by side, since one column would be too tall for a small screen."""
    both = QWidget()
    columns = QHBoxLayout(both)
    columns.setContentsMargins(0, 0, 0, 0)
    columns.setSpacing(24)
    half = (len(rows) + 1) // 2
    for part in (rows[:half], rows[half:]):
        form = QFormLayout()
        form.setHorizontalSpacing(14)
        form.setVerticalSpacing(8)
        columns.addLayout(form)
        for text, field in part:
            field.setMinimumWidth(_FIELD_WIDTH)
            field.setAccessibleName(text.removesuffix(":"))
            form.addRow(text, field)
    _, first_field = rows[0]
    both.setFocusProxy(first_field)
    return both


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
        row_layout = witnesses.document().defaultTextOption()
        row_layout.setAlignment(QStyle.visualAlignment(witnesses.layoutDirection(), Qt.AlignmentFlag.AlignLeading))
        witnesses.document().setDefaultTextOption(row_layout)
        witnesses.setFixedHeight(4 * witnesses.fontMetrics().height() + 12)
        latin = QCheckBox(self.tr("Mark folios with r and v, rather than و and ظ"))
        latin.setChecked(old.latin_folios)

        def described() -> Description:
            others = _parse_witnesses(witnesses.toPlainText())
            texts: dict[str, Any] = {name: field.text() for name, field in fields.items()}
            return replace(old, **texts, witnesses=others, latin_folios=latin.isChecked()).stored()

        heading = theme.label(self.tr("Other witnesses:"))
        witnesses.setAccessibleName(heading.text())
        columns = _in_two_columns([(labels[name], field) for name, field in fields.items()])
        rows: list[tuple[str, QWidget]] = [("", columns), ("", heading), ("", witnesses), ("", latin)]
        advice = self.tr(
            "One witness to a row, as: siglum = description. All this heads the TEI, Word and PDF editions."
        )
        if file_choosers_and_prompts.ask_form(self._owner, self.tr("The manuscript"), rows, advice, described):
            new = described()
            new = replace(new, cited_works=old.with_witnesses(new.witnesses).cited_works)
            changed = {name: value for name, value in vars(new).items() if value != getattr(old, name)}
            project = self._project_state.project
            # A merge may have filled in other fields by the time that this is written.
            self._project_state.amend(lambda: describe(project, replace(description_of(project), **changed)))
