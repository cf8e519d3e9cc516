"""This script brings the Linguist files up to date with the source, and compiles them.

    python packaging/translate.py

Translate what it lists, in Qt Linguist or in the files under resources/translations, and run it again.
"""

import ast
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

ROOT = Path(__file__).resolve().parents[1]
ARABIC = ROOT / "resources" / "translations" / "athar_ar.ts"
ENGLISH = ARABIC.with_name("athar_en.ts")
"""This file holds only the sentences that count something with %n, each in the singular and the plural."""
# These folders serve only the command line and the Python API, which speak English.
_NOT_IN_THE_WINDOW = ("athar/api", "athar/cli", "athar/workflows/training", "athar/workflows/transcription")


def _run_qt_tool(name: str, *arguments: str | Path) -> None:
    subprocess.run([Path(sys.executable).with_name(name), "-silent", *arguments], check=True)


def _message_templates(path: Path) -> Iterator[str]:
    """Yield the template of each `Message` in the file. One that is not a literal could never be translated."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "Message":
            template = node.args[0]
            if not isinstance(template, ast.Constant):
                raise SystemExit(f"{path}, line {node.lineno}: the template of a Message has to be a literal string.")
            # A template of blanks and punctuation alone is the same in every language.
            if any(map(str.isalpha, str(template.value))):
                yield str(template.value)


def _messages_as_qt_source() -> str:
    """Return source code that offers every message's template to lupdate, which knows only Qt's own calls."""
    files = sorted(path for package in ("athar", "recognizer") for path in (ROOT / package).rglob("*.py"))
    shown = [path for path in files if not any(path.is_relative_to(ROOT / folder) for folder in _NOT_IN_THE_WINDOW)]
    templates = sorted({template for path in shown for template in _message_templates(path)})
    return "".join(f'QT_TRANSLATE_NOOP("messages", {json.dumps(text, ensure_ascii=False)})\n' for text in templates)


def update(file: Path) -> None:
    """Add the source's new strings to a Linguist file, and remove those that the source no longer has."""
    with tempfile.TemporaryDirectory() as folder:
        messages = Path(folder, "messages.py")
        messages.write_text(_messages_as_qt_source(), "utf-8")
        window = sorted((ROOT / "athar" / "gui").rglob("*.py"))
        options = ["-no-obsolete", "-locations", "none"]
        if file.name == ENGLISH.name:
            options.append("-pluralonly")
        _run_qt_tool("pyside6-lupdate", *options, *window, messages, "-ts", file)


def _forms(translation: etree._Element) -> list[str]:
    # lupdate fills a new string in from the same English elsewhere, but the sense may differ.
    if translation.get("type") == "unfinished":
        return []
    forms = [form.text or "" for form in translation.findall("numerusform") or [translation]]
    return forms if all(forms) else []


def translations(file: Path) -> dict[tuple[str, str], list[str]]:
    """Return the translation for each context and English text, as a list that is empty until it is finished.

    A sentence with %n has one form for each of the language's plurals, and any other has a single form.
    """
    return {
        (context.findtext("name", ""), message.findtext("source", "")): _forms(translation)
        for context in etree.parse(file).iterfind("context")
        for message in context.iterfind("message")
        for translation in message.iterfind("translation")
    }


def main() -> None:
    for file in (ARABIC, ENGLISH):
        update(file)
        for (context, source), forms in translations(file).items():
            if not forms:
                print(file.name, context, source.replace("\n", "\\n"), sep="\t")
        _run_qt_tool("pyside6-lrelease", file)


if __name__ == "__main__":
    main()
