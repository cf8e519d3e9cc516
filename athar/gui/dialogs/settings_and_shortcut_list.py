"""This module applies the user's language, font and colours, and shows the dialogs for settings and shortcuts."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QFontDatabase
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
from athar.gui.actions_with_shortcuts import key_name, plain_text
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.frame.menus import Groups, Menus, actions_in
from athar.workflows.local_files import preferences

_SMALLEST_PERCENT = 60
_LARGEST_PERCENT = 200


def apply(application: QApplication) -> None:
    """Put the remembered language, font and colours in force for the widgets that are made from now on."""
    size = preferences.recall("size") or ""
    theme.face.family = preferences.recall("font") or theme.Face.family
    if size.isdecimal():
        theme.face.percent = min(max(int(size), _SMALLEST_PERCENT), _LARGEST_PERCENT)
    else:
        theme.face.percent = theme.Face.percent
    translation.install(application)
    theme.apply(application, preferences.recall("theme"))


def _list_shortcuts(sheet: QTreeWidget, menu_title: str, groups: Groups) -> None:
    """Add a menu's title and its shortcuts to the sheet, unless the menu has no shortcuts."""
    with_keys = [each for each in actions_in(groups) if key_name(each)]
    if not with_keys:
        return
    heading = QTreeWidgetItem(sheet, [menu_title.replace("&", "")])
    font = heading.font(0)
    font.setBold(True)
    heading.setFont(0, font)
    for each in with_keys:
        QTreeWidgetItem(heading, [plain_text(each), key_name(each)])


class Settings(QObject):
    """This object shows the dialog of settings and the list of shortcuts."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def ask(self) -> bool:
        """Ask for the settings, remember them, and say whether any of them was changed."""
        language = QComboBox()
        for code, name in translation.LANGUAGES.items():
            language.addItem(name, code)
        language.setCurrentIndex(language.findData(translation.chosen()))
        font = QComboBox()
        arabic_families = QFontDatabase.families(QFontDatabase.WritingSystem.Arabic)
        font.addItems(sorted({theme.face.family, *arabic_families}))
        font.setCurrentText(theme.face.family)
        size = QSpinBox(
            minimum=_SMALLEST_PERCENT, maximum=_LARGEST_PERCENT, singleStep=10, value=theme.face.percent, suffix="%"
        )
        opening = QComboBox()
        opening.addItem(self.tr("the proposal"), "proposal")
        opening.addItem(self.tr("the visual reading"), "visual")
        opening.setCurrentIndex(max(opening.findData(preferences.recall("opening text")), 0))
        rows: list[tuple[str, QWidget]] = [
            ("Language · اللغة", language),
            (self.tr("&Font of the text:"), font),
            (self.tr("&Size of the text:"), size),
            (self.tr("&Open unreviewed lines with:"), opening),
        ]

        def state() -> dict[str, str]:
            return {
                "language": language.currentData(),
                "font": font.currentText(),
                "size": str(size.value()),
                "opening text": opening.currentData(),
            }

        before = state()
        if not file_choosers_and_prompts.ask_form(self._window, self.tr("Settings"), rows, "") or state() == before:
            return False
        for key, value in state().items():
            preferences.remember(key, value)
        return True

    def show_keys(self, menus: Menus) -> None:
        """Show the shortcuts of the actions in these menus, under each menu's title."""
        dialog = QDialog(self._window)
        sheet = QTreeWidget(columnCount=2)
        sheet.setAccessibleName(self.tr("Shortcuts"))
        sheet.setHeaderHidden(True)
        sheet.setRootIsDecorated(False)
        for title, groups in menus.items():
            _list_shortcuts(sheet, title, groups)
        sheet.expandAll()
        sheet.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        column = QVBoxLayout(dialog)
        column.addWidget(theme.label(self.tr("Under an Arabic layout, press the same keys."), "muted"))
        column.addWidget(sheet)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.tr("Shortcuts"))
        dialog.resize(620, 600)
        dialog.show()
