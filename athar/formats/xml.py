"""Parsing and building XML."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from athar.errors import InputError
from recognizer.messages import Message

Element = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
LARGEST = 100_000_000


def parse(file: BinaryIO, name: str) -> Element:
    """The root element. Entities reach no other file, and nothing reaches the network."""
    if len(data := file.read(LARGEST + 1)) > LARGEST:
        raise InputError(Message("{0} is larger than the {1} MB that an XML file may be.", name, LARGEST // 10**6))
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(Message("{0} is not well-formed XML: {1}.", name, " ".join(error.msg.split()))) from error


def local_name(element: Element) -> str:
    return etree.QName(element).localname


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """A child in its parent's namespace. `xml_id` means xml:id, and attributes of None are left out."""
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag))
    child.text = text
    for key, value in attributes.items():
        if value is not None:
            child.set(key.replace("xml_", "{http://www.w3.org/XML/1998/namespace}"), str(value))
    return child


def serialise(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


class Ids:
    """Hands out valid, distinct XML ids that are as near as can be to the names asked for."""

    # What XML 1.0 allowed before its fifth edition, which is what validators still apply.
    _FOREIGN = re.compile(
        "[^A-Za-z0-9_.\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u00ff\u0621-\u063a\u0641-\u064a\u0660-\u0669-]"
    )

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)
        self._copies: dict[str, int] = {}

    @classmethod
    def is_valid(cls, name: str) -> bool:
        return not cls._FOREIGN.search(name) and (name[:1].isalpha() or name[:1] == "_")

    def take(self, name: str) -> str:
        base = self._FOREIGN.sub("_", name)
        candidate = base = base if self.is_valid(base) else f"_{base}"
        while candidate in self._taken:
            self._copies[base] = self._copies.get(base, 1) + 1
            candidate = f"{base}_{self._copies[base]}"
        self._taken.add(candidate)
        return candidate
