"""The window's language and type, the dialog for them, and the sheet of its keys."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from athar.gui import theme, translation
from athar.gui.dialogs import questions
from athar.gui.keyboard_shortcuts import key_name
from athar.workflows.local_files import preferences


def apply(application: QApplication) -> None:
    """Put the remembered language, type and colours in force for the widgets that are made from now on."""
    size = preferences.recall("size") or ""
    theme.face.family = preferences.recall("font") or theme.Face.family
    theme.face.percent = min(max(int(size), 60), 200) if size.isdecimal() else theme.Face.percent
    translation.install(application)
    theme.apply(application, preferences.recall("theme"))


class Settings(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def ask(self) -> bool:
        """Say whether anything was changed."""
        language, font = QComboBox(), QComboBox()
        for code, name in translation.LANGUAGES.items():
            language.addItem(name, code)
        language.setCurrentIndex(language.findData(translation.chosen()))
        font.addItems(sorted({theme.face.family, *QFontDatabase.families(QFontDatabase.WritingSystem.Arabic)}))
        font.setCurrentText(theme.face.family)
        size = QSpinBox(minimum=60, maximum=200, singleStep=10, value=theme.face.percent, suffix="%")
        rows: list[tuple[str, QWidget]] = [("Language · اللغة", language), (self.tr("&Font of the text:"), font)]
        rows.append((self.tr("&Size of the text:"), size))

        def state() -> dict[str, str]:
            return {"language": language.currentData(), "font": font.currentText(), "size": str(size.value())}

        before = state()
        if not questions.ask_form(self._window, self.tr("Settings"), rows, "") or state() == before:
            return False
        for key, value in state().items():
            preferences.remember(key, value)
        return True

    def show_keys(self, menus: Mapping[str, Sequence[Sequence[QAction]]]) -> None:
        dialog, sheet = QDialog(self._window), QTreeWidget(columnCount=2)
        sheet.setHeaderHidden(True)
        sheet.setRootIsDecorated(False)
        for title, groups in menus.items():
            if keyed := [each for group in groups for each in group if key_name(each)]:
                heading = QTreeWidgetItem(sheet, [title.replace("&", "")])
                (bold := heading.font(0)).setBold(True)
                heading.setFont(0, bold)
                for each in keyed:
                    QTreeWidgetItem(heading, [each.text().replace("&", ""), f"\u2066{key_name(each)}\u2069"])
        sheet.expandAll()
        sheet.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        column = QVBoxLayout(dialog)
        column.addWidget(theme.label(self.tr("Under an Arabic layout, press the same keys."), "muted"))
        column.addWidget(sheet)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.tr("Shortcuts"))
        dialog.resize(560, 680)
        dialog.show()
