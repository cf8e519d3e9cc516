"""This script brings the Linguist file up to date with the source, and compiles it.

    python packaging/translate.py

Translate what it lists, in Qt Linguist or in resources/translations/athar_ar.ts itself, and run it again.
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
FILE = ROOT / "resources" / "translations" / "athar_ar.ts"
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
        _run_qt_tool("pyside6-lupdate", "-no-obsolete", "-locations", "none", *window, messages, "-ts", file)


def translations(file: Path) -> dict[tuple[str, str], str]:
    """Return the translation for each context and English text. It is empty where there is none yet."""
    return {
        (context.findtext("name", ""), message.findtext("source", "")): message.findtext("translation", "")
        for context in etree.parse(file).iterfind("context")
        for message in context.iterfind("message")
    }


def main() -> None:
    update(FILE)
    for (_, source), translation in translations(FILE).items():
        if not translation:
            print(source.replace("\n", "\\n"))
    _run_qt_tool("pyside6-lrelease", FILE)


if __name__ == "__main__":
    main()
