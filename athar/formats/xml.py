"""This module parses XML safely, and builds XML for the exports."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from athar.errors import InputError
from recognizer.messages import Message

Element = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
LARGEST = 100_000_000
"""An XML file may have at most this many bytes."""


def parse(file: BinaryIO, name: str) -> Element:
    """Return the root element of an XML file. No entity may refer to another file, and the network is never used."""
    data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise InputError(Message("{0} is larger than the {1} MB that an XML file may be.", name, LARGEST // 10**6))
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        reason = " ".join(error.msg.split())
        raise InputError(Message("{0} is not well-formed XML: {1}.", name, reason)) from error


def local_name(element: Element) -> str:
    """Return an element's tag without its namespace."""
    return etree.QName(element).localname


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """Add a child in its parent's namespace, and return it.

    The keywords `xml_id` and `xml_lang` stand for xml:id and xml:lang. An attribute that is None is left out.
    """
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag))
    child.text = text
    for key, value in attributes.items():
        if value is not None:
            child.set(key.replace("xml_", "{http://www.w3.org/XML/1998/namespace}"), str(value))
    return child


def add_nested(parent: Element, *tags: str) -> Element:
    """Add an element for each tag, each inside the one before, and return the innermost."""
    for tag in tags:
        parent = add(parent, tag)
    return parent


def serialise(root: Element) -> bytes:
    """Return a document as UTF-8, with an XML declaration and a final newline."""
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


class Ids:
    """This class makes valid, distinct XML ids that are as close as possible to the names asked for."""

    # Validators still apply the rules from before the fifth edition of XML 1.0, which allow all the characters listed.
    _FORBIDDEN = re.compile(
        "[^A-Za-z0-9_.\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u00ff\u0621-\u063a\u0641-\u064a\u0660-\u0669-]"
    )

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)
        self._last_numbers: dict[str, int] = {}

    @classmethod
    def is_valid(cls, name: str) -> bool:
        """Return whether a name can be an id as it is."""
        first = name[:1]
        return not cls._FORBIDDEN.search(name) and (first.isalpha() or first == "_")

    def take(self, name: str) -> str:
        """Return an unused id made from the name, and reserve it. Repeats end in `_2`, `_3` and so on."""
        base = self._FORBIDDEN.sub("_", name)
        if not self.is_valid(base):
            base = f"_{base}"
        candidate = base
        while candidate in self._taken:
            number = self._last_numbers.get(base, 1) + 1
            self._last_numbers[base] = number
            candidate = f"{base}_{number}"
        self._taken.add(candidate)
        return candidate
