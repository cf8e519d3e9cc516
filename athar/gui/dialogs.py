"""Questions that the window asks. Each gives nothing if the scholar cancels."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QStandardPaths
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from athar.gui.theme import label
from athar.workflows import preferences
from athar.workflows.project import SUFFIX


def _tr(text: str) -> str:
    return QCoreApplication.translate("dialogs", text)


def _start(name: str = "") -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    recent = preferences.recall("project")
    folder = Path(recent).parent if recent else Path(documents)
    return str((folder if folder.is_dir() else Path.home()) / name)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, _start())
    return Path(chosen) if chosen else None


def ask_files(parent: QWidget, title: str) -> list[Path]:
    return list(map(Path, QFileDialog.getOpenFileNames(parent, title, _start())[0]))


def ask_target(parent: QWidget, title: str, name: str) -> Path | None:
    """The dialog adds the suffix itself, so that its question about overwriting is about the real file."""
    dialog = QFileDialog(parent, title, _start())
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def ask_new_project(parent: QWidget, title: str, name: str) -> Path | None:
    path = ask_target(parent, title, name + SUFFIX)
    return path and path.with_name(path.name.removesuffix(SUFFIX) + SUFFIX)


def confirm(parent: QWidget, question: str) -> bool:
    buttons = QMessageBox.StandardButton
    return QMessageBox.question(parent, "Athar", question, buttons.Yes | buttons.No, buttons.No) == buttons.Yes


def ask_reviewer(parent: QWidget) -> str | None:
    question = _tr("The name that your decisions are signed with:")
    name, given = QInputDialog.getText(parent, _tr("Your name"), question, text=preferences.reviewer())
    return name if given else None


@dataclass(frozen=True)
class ExportChoice:
    kind: str
    path: Path
    audit: bool


def ask_export(parent: QWidget, title: str) -> ExportChoice | None:
    options = (
        ("tei", False, ".xml", _tr("TEI: the text, linked to the images, with who decided each line")),
        ("tei", True, ".xml", _tr("TEI with the audit trail: also every reading and decision")),
        ("page", False, "", _tr("PAGE-XML: a folder of pages and images, for other programs")),
        ("text", False, ".txt", _tr("Plain text")),
        ("jsonl", False, ".jsonl", _tr("JSON Lines: all the evidence, for scripts")),
    )
    dialog = QDialog(parent)
    dialog.setWindowTitle(_tr("Export"))
    column, group = QVBoxLayout(dialog), QButtonGroup(dialog)
    column.setSpacing(10)
    for number, option in enumerate(options):
        group.addButton(QRadioButton(option[3]), number)
        column.addWidget(group.button(number))
    group.button(0).setChecked(True)
    group.button(0).setFocus()
    column.addWidget(label(_tr("Every format marks the lines that are unreviewed, doubtful or illegible."), "muted"))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    column.addWidget(buttons)
    if not dialog.exec():
        return None
    kind, audit, suffix, _ = options[group.checkedId()]
    path = (
        ask_target(parent, _tr("Export"), title + suffix) if suffix else ask_folder(parent, _tr("Export to a folder"))
    )
    return ExportChoice(kind, path, audit) if path else None
