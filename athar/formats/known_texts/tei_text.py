"""TEI, read as running text."""

from athar.domain import Work
from athar.formats.known_texts.work_builder import WorkBuilder
from athar.formats.xml import Element, local_name

ROOTS = ("TEI", "TEI.2", "teiCorpus")
# The editor's voice, what the scribe struck out, and the side of a choice that is not in the witness.
_NOT_TEXT = {"teiHeader", "facsimile", "standOff", "note", "fw", "rdg", "rdgGrp", "witDetail", "del", "figDesc", "desc"}
_EDITORS_SIDE = {"corr", "reg", "expan"}
_BLOCKS = {"p", "ab", "l", "lg", "head", "div", "item", "cell", "row", "caesura", "lb", "pb", "cb", "gap"}


def _walk(element: Element, builder: WorkBuilder) -> None:
    name = local_name(element)
    parent = element.getparent()
    if name in _NOT_TEXT or (name in _EDITORS_SIDE and parent is not None and local_name(parent) == "choice"):
        return
    if name == "bibl" and parent is not None and local_name(parent) == "cit":
        return
    # In Athar's own TEI, this is a machine's guess, and no witness to anything.
    if name == "seg" and element.get("type") in ("unreviewed", "illegible"):
        builder.lacuna()
        return
    if builder.diplomatic and name in ("supplied", "gap"):
        if element.get("reason") != "punctuation":
            builder.lacuna()
        return
    if name in _BLOCKS and element.get("break") == "no":
        builder.join_next()
    elif name in _BLOCKS:
        builder.add(" ")
    if name == "pb" and element.get("n"):
        builder.begin(f"p. {element.get('n')}")
    packed = name in ("choice", "app", "subst")
    builder.add("" if packed else element.text or "")
    for child in element.iterchildren("{*}*"):
        _walk(child, builder)
        builder.add("" if packed else child.tail or "")
    if name in _BLOCKS and element.get("break") != "no":
        builder.add(" ")


def read(root: Element, name: str, builder: WorkBuilder) -> Work:
    _walk(root, builder)

    def header(tag: str) -> str:
        element = root.find(f"{{*}}teiHeader//{{*}}titleStmt/{{*}}{tag}")
        return "" if element is None else "".join(map(str, element.itertext()))

    return builder.finish(header("title") or name, header("author"))
