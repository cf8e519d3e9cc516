"""The window's language.

The layers below know nothing of Qt and speak English. Their sentences are in the same Linguist file, with numbered
blanks for the names and figures in them, and are recognised here by their fixed words.
"""

import re
from functools import cache
from pathlib import PurePath

from lxml import etree
from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from athar.workflows.local_files import preferences
from athar.workflows.models.installed import RESOURCES

LANGUAGES = {"en": "English", "ar": "العربية"}
MESSAGES = "messages"
FOLDER = RESOURCES / "translations"
_LONGEST = 1500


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


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """Those with the most fixed words first."""
    sources = etree.parse(FOLDER / "athar_ar.ts").iterfind(f"context[name='{MESSAGES}']/message/source")
    split = [(re.split(r"\{\d+}", source.text or ""), source.text or "") for source in sources]
    split.sort(key=lambda pair: -sum(map(len, pair[0])))
    return [(re.compile("(.*?)".join(map(re.escape, words)), re.S), source) for words, source in split]


def isolated(name: object) -> str:
    """Keep the parts of a name or a path in their own order within a right-to-left sentence."""
    text = str(name)
    if not (text and QApplication.isRightToLeft()):
        return text
    opening = "\u2066" if isinstance(name, PurePath) else "\u2068"
    return f"{opening}{text}\u2069"


def said(message: str) -> str:
    """A sentence from the layers below, or several, in the window's language as far as they are known."""
    if not (QApplication.isRightToLeft() and re.search("[a-z]{2}", message)) or len(message) > _LONGEST:
        return message
    for pattern, source in _patterns():
        if found := pattern.fullmatch(message):
            blanks = (f"\u2068{said(blank)}\u2069" if blank else "" for blank in found.groups())
            return "\u200f" + QCoreApplication.translate(MESSAGES, source).format(*blanks)
    first, stop, rest = message.partition(". ")
    if stop:
        return f"{said(first + '.')} {said(rest)}"
    file, colon, remark = message.partition(": ")
    return (
        f"\u200f\u2068{file}\u2069: {said(remark.removesuffix('.'))}." if colon and message.endswith(".") else message
    )
