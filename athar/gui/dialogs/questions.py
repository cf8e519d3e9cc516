"""Questions that the window asks. Each gives nothing if the scholar cancels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QStandardPaths, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from athar.errors import InputError, UserError
from athar.gui.theme import label
from athar.gui.translation import translated
from athar.workflows.inputs.many_page_files import PageRange, is_link, manifest_in
from athar.workflows.local_files import preferences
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


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    """Make a warning that never takes its text for markup."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Athar", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def confirm(parent: QWidget, question: str) -> bool:
    buttons = QMessageBox.StandardButton
    return QMessageBox.question(parent, "Athar", question, buttons.Yes | buttons.No, buttons.No) == buttons.Yes


def ask_reviewer(parent: QWidget) -> str | None:
    question = _tr("The name that your decisions are signed with:")
    name, given = QInputDialog.getText(parent, _tr("Your name"), question, text=preferences.reviewer())
    return name if given else None


def ask_form(
    parent: QWidget, title: str, rows: Sequence[tuple[str, QWidget]], advice: str, check: Callable[[], object] = bool
) -> bool:
    """The dialog stays open, and says why, while `check` raises a `UserError`."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(520)
    form, fault = QFormLayout(dialog), label(wrap=True)
    form.setVerticalSpacing(10)
    for text, widget in rows:
        form.addRow(text, widget) if text else form.addRow(widget)
    if advice:
        form.addRow(label(advice, "muted", wrap=True))
    form.addRow(fault)
    fault.hide()

    def accept() -> None:
        try:
            check()
        except UserError as error:
            fault.setText(translated(str(error)))
            fault.show()
        else:
            dialog.accept()

    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    rows[0][1].setFocus()
    return bool(dialog.exec())


def ask_pages(parent: QWidget) -> str | None:
    pages = QLineEdit(placeholderText=_tr("all"))
    advice = _tr("Counted from the file's first page, such as 3-10, 15, 40-.")
    given = ask_form(parent, _tr("Which pages"), [(_tr("&Pages:"), pages)], advice, lambda: PageRange(pages.text()))
    return pages.text() if given else None


def ask_link(parent: QWidget, offered: str) -> tuple[str, str] | None:
    """The address of a manifest, and a range of its pages."""
    link, pages = (
        QLineEdit(manifest_in(offered), placeholderText="https://…/manifest.json"),
        QLineEdit(placeholderText=_tr("all")),
    )

    def check() -> None:
        if not is_link(link.text().strip()):
            raise InputError(_tr("The link has to begin with https:// or http://."))
        PageRange(pages.text())

    advice = _tr("Libraries give a manuscript's manifest under the IIIF logo. Athar downloads its pages from there.")
    rows = [(_tr("&Link:"), link), (_tr("&Pages:"), pages)]
    given = ask_form(parent, _tr("Add from a IIIF link"), rows, advice, check)
    return (manifest_in(link.text().strip()), pages.text()) if given else None


@dataclass(frozen=True)
class ExportChoice:
    kind: str
    path: Path
    audit: bool
    diplomatic: bool
    replace: bool = False
    """The file exists, and the scholar has agreed to replace it."""


def ask_export(parent: QWidget, title: str) -> ExportChoice | None:
    options = (
        ("tei", False, ".xml", _tr("TEI: the text, linked to the images, with who decided each line")),
        ("tei", True, ".xml", _tr("TEI with the audit trail: also every reading and decision")),
        ("docx", False, ".docx", _tr("Word: the reading text, with footnotes")),
        ("docx", True, ".docx", _tr("Word: the diplomatic text, line by line")),
        ("pdf", False, ".pdf", _tr("PDF: the reading text, with footnotes")),
        ("pdf", True, ".pdf", _tr("PDF: the diplomatic text, line by line")),
        ("page", False, "", _tr("PAGE-XML: a folder of pages and images, for other programs")),
        ("alto", False, "", _tr("ALTO: a folder of pages and images, with a box for each word")),
        ("text", False, ".txt", _tr("Plain text")),
        ("jsonl", False, ".jsonl", _tr("JSON Lines: all the evidence, for scripts")),
        ("lines", False, "", _tr("Approved lines: an image and a text file for each, to train a model on")),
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
    kind, fuller, suffix, _ = options[group.checkedId()]
    path = (
        ask_target(parent, _tr("Export"), title + suffix) if suffix else ask_folder(parent, _tr("Export to a folder"))
    )
    if path is None:
        return None
    # The dialog for a file asks before it gives one that exists.
    return ExportChoice(kind, path, fuller and kind == "tei", fuller and kind != "tei", replace=path.is_file())
