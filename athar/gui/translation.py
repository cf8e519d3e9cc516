"""This module chooses the window's language, and translates the messages that come from the layers below.

Those layers know nothing of Qt. Their messages carry a template, which is looked up in the same Linguist file as the
window's own strings.
"""

from pathlib import PurePath

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from athar.workflows.local_files import preferences
from athar.workflows.models.installed import RESOURCES
from recognizer.messages import Message

LANGUAGES = {"en": "English", "ar": "العربية"}
MESSAGES = "messages"
FOLDER = RESOURCES / "translations"


def chosen() -> str:
    language = preferences.recall("language") or QLocale.system().name()[:2]
    return language if language in LANGUAGES else "en"


def install(application: QApplication) -> None:
    for old in application.findChildren(QTranslator):
        application.removeTranslator(old)
        old.setParent(None)
    arabic = chosen() == "ar"
    for name, folder in (
        ("qtbase_ar", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)),
        ("athar_ar", FOLDER),
    ):
        if arabic and (translator := QTranslator(application)).load(name, str(folder)):
            application.installTranslator(translator)
    application.setLayoutDirection(Qt.LayoutDirection.RightToLeft if arabic else Qt.LayoutDirection.LeftToRight)


def isolated(name: object) -> str:
    """Keep the parts of a name or a path in their own order within a right-to-left sentence."""
    text = str(name)
    if not (text and QApplication.isRightToLeft()):
        return text
    opening = "\u2066" if isinstance(name, PurePath) else "\u2068"
    return f"{opening}{text}\u2069"


def translated(text: str) -> str:
    """Return a `Message` from the layers below in the window's language. Any other string is returned as it is."""
    if not (isinstance(text, Message) and QApplication.isRightToLeft()):
        return str(text)
    template = QCoreApplication.translate(MESSAGES, text.template)
    arguments = [isolated(translated(each) if isinstance(each, Message) else each) for each in text.arguments]
    # The mark makes the sentence run from right to left even if it begins with a Latin name.
    return "\u200f" + template.format(*arguments)
