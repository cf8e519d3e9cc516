"""This module chooses the window's language, and translates the messages that come from the layers below.

Those layers know nothing of Qt. Their messages carry a template, which is looked up in the same Linguist file as the
window's own strings.
"""

import unicodedata
from pathlib import PurePath

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication, QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from athar.domain.line_names import LineName
from athar.gui.widgets.display_names import line_in_message
from athar.workflows.local_files import preferences
from athar.workflows.models.installed import RESOURCES
from recognizer.messages import Message

LANGUAGES = {"en": "English", "ar": "العربية"}
MESSAGES = "messages"
FOLDER = RESOURCES / "translations"
# Qt's own Arabic lacks some of these, and words the others unlike other programs. Naming them here brings them into
# Athar's Linguist file, which takes precedence.
QT_TRANSLATE_NOOP("QAbstractFileIconProvider", "Folder")
QT_TRANSLATE_NOOP("QFileDialog", "&Look in:")
QT_TRANSLATE_NOOP("QFileDialog", "Files of &type:")
QT_TRANSLATE_NOOP("QPlatformTheme", "OK")
QT_TRANSLATE_NOOP("QPlatformTheme", "Cancel")
QT_TRANSLATE_NOOP("QPlatformTheme", "Close")


def chosen() -> str:
    """Return the code of the window's language: the user's choice or else the system's, and English if unknown."""
    language = preferences.recall("language") or QLocale.system().name()[:2]
    return language if language in LANGUAGES else "en"


def install(application: QApplication) -> None:
    """Put the chosen language and its direction in force, in place of any earlier one."""
    for old in application.findChildren(QTranslator):
        application.removeTranslator(old)
        old.setParent(None)
    if chosen() == "ar":
        _load(application, "qtbase_ar", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        _load(application, "athar_ar", str(FOLDER))
        application.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    else:
        # This file holds only the singular and the plural of the sentences that count something.
        _load(application, "athar_en", str(FOLDER))
        application.setLayoutDirection(Qt.LayoutDirection.LeftToRight)


def _load(application: QApplication, name: str, folder: str) -> None:
    translator = QTranslator(application)
    if translator.load(name, folder):
        application.installTranslator(translator)


def isolated(name: object) -> str:
    """Keep the parts of a name or a path in their own order, wherever the sentence around it may reorder them."""
    text = str(name)
    has_right_to_left_letter = any(unicodedata.bidirectional(char) in ("R", "AL") for char in text)
    if not (text and (has_right_to_left_letter or QApplication.isRightToLeft())):
        return text
    # A path always runs from left to right. A name takes the direction of its first letter.
    opening = "\u2066" if isinstance(name, PurePath) else "\u2068"
    return f"{opening}{text}\u2069"


def translated(text: str) -> str:
    """Return a `Message` from the layers below in the window's language. Any other string is returned as it is.

    Call this before the message is formatted or sent through a signal, since both make a plain string of it.
    """
    if not isinstance(text, Message):
        return str(text)
    if isinstance(text, LineName):
        return line_in_message(text)
    is_finished_text = text.template == "{0}" and not isinstance(text.arguments[0], Message | PurePath)
    if is_finished_text or not text:
        return str(text)
    template = QCoreApplication.translate(MESSAGES, text.template)
    arguments = [isolated(translated(each) if isinstance(each, Message) else each) for each in text.arguments]
    sentence = template.format(*arguments)
    # The mark makes the sentence run from right to left even if it begins with a Latin name.
    return f"\u200f{sentence}" if QApplication.isRightToLeft() else sentence
