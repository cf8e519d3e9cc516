"""This module holds the dialog that comes before an export when decided lines have edits that wait for review."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget
from rapidfuzz.distance import Postfix, Prefix

from athar.domain import LineRecord, Page
from athar.gui import theme
from athar.gui.project.project_state import ProjectState
from athar.gui.widgets.display_names import place_name
from athar.gui.widgets.ink_and_wording_table import InkTable, Row, TableWording, whole_line
from athar.gui.widgets.text_direction_and_highlights import excerpt

_LETTERS_AROUND = 12


def _wordings(line: LineRecord) -> list[TableWording]:
    """Return the decided text and the edit, each cut to the words around the change, with the change shaded."""
    decided = line.text.split(" ")
    edited = line.working_text.split(" ")
    same_at_start = Prefix.similarity(decided, edited)
    same_at_end = Postfix.similarity(decided[same_at_start:], edited[same_at_start:])
    wordings = []
    for words in (decided, edited):
        start = sum(len(word) + 1 for word in words[:same_at_start])
        changed = " ".join(words[same_at_start : len(words) - same_at_end])
        text = " ".join(words)
        start = min(start, len(text))
        shown, shaded = excerpt(text, (start, start + len(changed)), _LETTERS_AROUND)
        wordings.append(TableWording(shown, shaded))
    return wordings


class EditedLinesDialog(QDialog):
    """This dialog lists the edits that an export would leave out. The user goes to one, or exports without them."""

    line_chosen = Signal(str, object)

    def __init__(self, owner: QWidget, project_state: ProjectState, edited: Sequence[tuple[Page, LineRecord]]) -> None:
        super().__init__(owner)
        rows = [Row(place_name(page, line), line.line.id, whole_line, _wordings(line)) for page, line in edited]
        self._first = rows[0].line_id
        self._chosen: str | None = None
        self.table = InkTable(project_state, 320)
        self.table.show_rows(rows, [self.tr("The export would have"), self.tr("Your edit")])
        self.table.line_chosen.connect(self._choose)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        go = buttons.addButton(self.tr("Go to the first of them"), QDialogButtonBox.ButtonRole.ActionRole)
        go.setObjectName("primary")
        go.clicked.connect(lambda: self._choose(self._first))
        self.export = buttons.addButton(self.tr("Export without these edits"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        advice = self.tr(
            "Lines that were edited after they were decided: {0}. An edit is exported only once you have approved it."
        )
        column = QVBoxLayout(self)
        column.addWidget(theme.label(advice.format(len(rows)), wrap=True))
        column.addWidget(self.table)
        column.addWidget(buttons)
        go.setDefault(True)
        go.setFocus(Qt.FocusReason.OtherFocusReason)
        self.setWindowTitle(self.tr("Edits wait for review"))
        self.resize(1160, 400)

    def _choose(self, line_id: str) -> None:
        self._chosen = line_id
        self.reject()

    def ask(self) -> bool:
        """Show the dialog, and say whether the export is to go ahead."""
        export = bool(self.exec())
        if self._chosen:
            self.line_chosen.emit(self._chosen, lambda _: (0, 0))
        self.deleteLater()
        return export
