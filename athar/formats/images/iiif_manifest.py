"""IIIF Presentation 2 and 3 manifests, read.

A manifest lists its canvases in reading order whichever way the book opens, so `viewingDirection` changes nothing.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from athar.errors import InputError
from athar.formats.layout_xml.page_layout import numbers
from recognizer.messages import Message

SUFFIXES = (".json", ".jsonld")
LARGEST = 50_000_000
_FULL_SIZES = {
    1: ("full/full/0/native.jpg",),
    2: ("full/full/0/default.jpg", "full/max/0/default.jpg"),
    3: ("full/max/0/default.jpg",),
}


@dataclass(frozen=True)
class Canvas:
    label: str
    addresses: tuple[str, ...]
    """Where its whole image may be had, best first."""
    width: int
    """Of that image, or 0 if the manifest does not say."""


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [item for item in _listed(holder.get(key)) if isinstance(item, dict)]


def _field(item: dict[str, Any], key: str) -> str:
    """Version 2 puts an @ before `id` and `type`, and many manifests mix the two."""
    value = item.get(key) or item.get(f"@{key}")
    return value if isinstance(value, str) else ""


def _label(value: Any) -> str:
    if isinstance(value, dict):
        return _label(value.get("@value") or value.get("none") or value.get("en") or list(value.values()))
    return next(filter(None, map(_label, value)), "") if isinstance(value, list) else str(value or "")


def _service_addresses(service: dict[str, Any]) -> Iterator[str]:
    # The profile comes last, since services often name that of an older version.
    for said in (_field(service, "type"), str(service.get("@context")), str(service.get("profile"))):
        for version in _FULL_SIZES:
            older = ("image-api",) if version == 1 else ()
            if any(mark in said for mark in (f"ImageService{version}", f"api/image/{version}/", *older)):
                base = _field(service, "id").removesuffix("/info.json").rstrip("/")
                yield from (f"{base}/{size}" for size in _FULL_SIZES[version] if base)
                return


def _picture(body: dict[str, Any]) -> dict[str, Any]:
    """Of a choice, the default; of a part of an image, the whole."""
    inner = [item for key in ("default", "items", "item", "source", "full") for item in _objects(body, key)]
    return _picture(inner[0]) if inner else body


def _canvas(canvas: dict[str, Any]) -> Canvas:
    notes = [note for page in _objects(canvas, "items") for note in _objects(page, "items")]
    bodies = [
        body
        for note in notes + _objects(canvas, "images")
        for key in ("body", "resource")
        for body in _objects(note, key)
    ]
    pictures = [p for p in map(_picture, bodies) if _field(p, "type").rpartition(":")[2] in ("Image", "")]
    picture = pictures[0] if pictures else {}
    addresses = [address for service in _objects(picture, "service") for address in _service_addresses(service)]
    width = numbers([str(picture.get("width"))])
    return Canvas(
        _label(canvas.get("label")),
        tuple(dict.fromkeys(filter(None, [*addresses, _field(picture, "id")]))),
        round(width[0]) if width else 0,
    )


def read(data: bytes, name: str) -> list[Canvas]:
    if len(data) > LARGEST:
        raise InputError(Message("{0} is larger than the {1} MB that a IIIF manifest may be.", name, LARGEST // 10**6))
    try:
        manifest = json.loads(data)
        kind = _field(manifest, "type") if isinstance(manifest, dict) else ""
        if kind.endswith("Collection"):
            raise InputError(Message("{0} is a IIIF collection; give the manifest of one of its manuscripts.", name))
        if not kind.endswith("Manifest"):
            raise InputError(Message("{0} is not a IIIF manifest.", name))
        sequences = _objects(manifest, "sequences")
        canvases = list(map(_canvas, _objects(sequences[0], "canvases") if sequences else _objects(manifest, "items")))
    except (ValueError, RecursionError) as error:
        raise InputError(
            Message(
                "{0} is not a IIIF manifest: it is not whole, valid JSON. Libraries give the link under a IIIF logo.",
                name,
            )
        ) from error
    if not canvases:
        raise InputError(Message("The IIIF manifest {0} lists no pages.", name))
    return canvases
