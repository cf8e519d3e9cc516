"""Bring the Linguist file up to date with the source, and compile it.

python packaging/translate.py

Translate what it lists, in Qt Linguist or in resources/translations/athar_ar.ts itself, and run it again.
"""

import ast
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from lxml import etree

ROOT = Path(__file__).resolve().parents[1]
FILE = ROOT / "resources" / "translations" / "athar_ar.ts"
MESSAGES = "messages"
_BELOW = ("athar/domain", "athar/formats", "athar/store", "athar/workflows", "athar/errors.py", "recognizer")
# These serve the command line alone, which speaks English.
_NOT_IN_THE_WINDOW = {"training", "layout_training", "evaluation", "page_evaluation", "splitting", "calibrating"}
_NOT_IN_THE_WINDOW |= {"transcription", "workers", "synthesis", "predictions", "recipe", "descent", "tei_header"}
# These write files, and say nothing else.
_NOT_IN_THE_WINDOW |= {"oracle_plot", "pdf_type", "word_edition", "training_lines", "growth"}
_SETTINGS = {
    "second model",
    "last line",
    "language model",
    "models before lessons",
    "approved lines at the last lesson",
}


def _template(node: ast.expr) -> str | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        blanks = count()
        return "".join(str(p.value) if isinstance(p, ast.Constant) else f"{{{next(blanks)}}}" for p in node.values)
    return None


def _of_the_window(path: Path) -> Iterator[tuple[str, str]]:
    tree = ast.parse(path.read_text("utf-8"))
    for owner in tree.body:
        for call in (node for node in ast.walk(owner) if isinstance(node, ast.Call)):
            name, texts = getattr(call.func, "attr", getattr(call.func, "id", "")), list(map(_template, call.args))
            if name == "translate" and len(texts) == 2 and texts[0] and texts[1]:
                yield texts[0], texts[1]
            elif name in ("tr", "_tr") and texts and texts[0]:
                yield getattr(owner, "name", "") if name == "tr" else path.stem, texts[0]


def _sentences(path: Path) -> Iterator[str]:
    """What is reported as progress, and every other string of prose that is not a docstring."""
    tree, seen = ast.parse(path.read_text("utf-8")), set[ast.AST]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr | ast.JoinedStr) and not isinstance(getattr(node, "value", None), ast.Call):
            seen.update(node.values if isinstance(node, ast.JoinedStr) else [node.value])
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "progress":
            yield from filter(None, map(_template, node.args[2:]))
        text = _template(node) if isinstance(node, ast.expr) and node not in seen else None
        if text and _is_prose(text):
            yield text


def _is_prose(text: str) -> bool:
    words = [word for word in text.split() if word.strip(".,;:").isalpha() and word.isascii()]
    code = text.isupper() or text in _SETTINGS or any(sign in text for sign in ("\n", "SELECT", "PRAGMA", " IS ", "\\"))
    return not code and (len(words) >= 2 or (bool(words) and text[0].isupper() and "{1}" in text and text[-1] == "."))


def sources() -> dict[str, list[str]]:
    """Everything that the window may show, by Linguist's context."""
    found: dict[str, dict[str, None]] = {}
    for path in sorted((ROOT / "athar" / "gui").glob("*.py")):
        for context, text in _of_the_window(path):
            found.setdefault(context, {})[text] = None
    for path in (path for place in _BELOW for path in sorted([*(ROOT / place).rglob("*.py"), *ROOT.glob(place)])):
        if (
            path.suffix == ".py"
            and path.stem not in _NOT_IN_THE_WINDOW
            and not {"migrations", "synthesis"} & {*path.parts[-3:]}
        ):
            found.setdefault(MESSAGES, {}).update(dict.fromkeys(_sentences(path)))
    return {context: list(texts) for context, texts in sorted(found.items())}


def translations() -> dict[tuple[str, str], str]:
    contexts = etree.parse(FILE).getroot()
    return {
        (context.findtext("name", ""), message.findtext("source", "")): message.findtext("translation", "")
        for context in contexts
        for message in context.iterfind("message")
    }


def main() -> None:
    known, root = translations(), etree.Element("TS", version="2.1", language="ar", sourcelanguage="en")
    elsewhere = {source: text for (_, source), text in known.items() if text}
    for name, texts in sources().items():
        etree.SubElement(context := etree.SubElement(root, "context"), "name").text = name
        for text in texts:
            etree.SubElement(message := etree.SubElement(context, "message"), "source").text = text
            translation = etree.SubElement(message, "translation")
            translation.text = known.get((name, text)) or elsewhere.get(text)
            if not translation.text:
                translation.set("type", "unfinished")
                print(text.replace("\n", "\\n"))
    FILE.write_bytes(
        etree.tostring(root, encoding="utf-8", xml_declaration=True, doctype="<!DOCTYPE TS>", pretty_print=True)
    )
    subprocess.run([Path(sys.executable).with_name("pyside6-lrelease"), "-silent", FILE], check=True)


if __name__ == "__main__":
    main()
