"""This module reads the list of pages from a manifest in IIIF Presentation 2 or 3.

A manifest lists its canvases in reading order whichever way the book opens, so `viewingDirection` changes nothing.
"""

import json
from dataclasses import dataclass
from typing import Any

from athar.errors import InputError
from athar.formats.layout_xml.shared_by_alto_and_page_xml import numbers
from recognizer.messages import Message

SUFFIXES = (".json", ".jsonld")
LARGEST = 50_000_000
"""A manifest may have at most this many bytes."""

# In each version of the IIIF Image API, these paths ask for the whole image at its full size.
_FULL_SIZE_PATHS = {
    1: ("full/full/0/native.jpg",),
    2: ("full/full/0/default.jpg", "full/max/0/default.jpg"),
    3: ("full/max/0/default.jpg",),
}
# A service follows a version of the Image API if it describes itself with one of these strings.
_VERSION_SIGNS = {
    1: ("ImageService1", "api/image/1/", "image-api"),
    2: ("ImageService2", "api/image/2/"),
    3: ("ImageService3", "api/image/3/"),
}


@dataclass(frozen=True)
class Canvas:
    """A canvas is one page of a manifest."""

    label: str
    addresses: tuple[str, ...]
    """Its whole image can be downloaded from these addresses, of which the first is the best."""
    width: int
    """This is the image's width in pixels, or 0 if the manifest does not say."""


def _objects(holder: dict[str, Any], *keys: str) -> list[dict[str, Any]]:
    """Return the JSON objects under these keys, each of which may hold one object or a list of them."""
    found = []
    for key in keys:
        value = holder.get(key)
        items = value if isinstance(value, list) else [value]
        found += [item for item in items if isinstance(item, dict)]
    return found


def _field(item: dict[str, Any], key: str) -> str:
    """Return an object's `id` or `type`, or "". Version 2 puts an @ before these keys, and many manifests mix both."""
    value = item.get(key) or item.get(f"@{key}")
    return value if isinstance(value, str) else ""


def _label(value: Any) -> str:
    """Return one text of a label, which may be a string, a list, or an object with a text for each language."""
    if isinstance(value, dict):
        return _label(value.get("@value") or value.get("none") or value.get("en") or list(value.values()))
    if isinstance(value, list):
        return next((text for text in map(_label, value) if text), "")
    return str(value or "")


def _api_version(service: dict[str, Any]) -> int | None:
    # The profile is tried last, because services often name the profile of an older version.
    for description in (_field(service, "type"), str(service.get("@context")), str(service.get("profile"))):
        for version, signs in _VERSION_SIGNS.items():
            if any(sign in description for sign in signs):
                return version
    return None


def _service_addresses(service: dict[str, Any]) -> list[str]:
    """Return the addresses at which an image service gives its whole image."""
    version = _api_version(service)
    base = _field(service, "id").removesuffix("/info.json").rstrip("/")
    if version is None or not base:
        return []
    return [f"{base}/{path}" for path in _FULL_SIZE_PATHS[version]]


def _unwrapped(body: dict[str, Any]) -> dict[str, Any]:
    """Return the resource in an annotation's body: the default of a choice, or the whole of a cropped image."""
    inner = _objects(body, "default", "items", "item", "source", "full")
    return _unwrapped(inner[0]) if inner else body


def _first_image(canvas: dict[str, Any]) -> dict[str, Any]:
    """Return the first image on a canvas, or an empty object if it has none."""
    # Version 3 keeps annotations in annotation pages, and version 2 lists them as `images`.
    annotations = []
    for page in _objects(canvas, "items"):
        annotations += _objects(page, "items")
    annotations += _objects(canvas, "images")
    resources: list[dict[str, Any]] = []
    for annotation in annotations:
        resources += map(_unwrapped, _objects(annotation, "body", "resource"))
    for resource in resources:
        # Version 2 gives the type a prefix, as in "dctypes:Image".
        _, _, kind = _field(resource, "type").rpartition(":")
        if kind in ("Image", ""):
            return resource
    return {}


def _canvas(canvas: dict[str, Any]) -> Canvas:
    image = _first_image(canvas)
    addresses = []
    for service in _objects(image, "service"):
        addresses += _service_addresses(service)
    own_address = _field(image, "id")
    if own_address:
        addresses.append(own_address)
    width = numbers([str(image.get("width"))])
    return Canvas(
        label=_label(canvas.get("label")),
        addresses=tuple(dict.fromkeys(addresses)),
        width=round(width[0]) if width else 0,
    )


def read(data: bytes, name: str) -> list[Canvas]:
    """Return a manifest's pages in reading order. Raise `InputError` if it is no manifest, or lists no pages."""
    if len(data) > LARGEST:
        raise InputError(Message("{0} is larger than the {1} MB that a IIIF manifest may be.", name, LARGEST // 10**6))
    try:
        manifest = json.loads(data)
        kind = _field(manifest, "type") if isinstance(manifest, dict) else ""
        if kind.endswith("Collection"):
            raise InputError(Message("{0} is a IIIF collection; give the manifest of one of its manuscripts.", name))
        if not kind.endswith("Manifest"):
            raise InputError(Message("{0} is not a IIIF manifest.", name))
        # Version 2 keeps its canvases in a sequence, and version 3 lists them as `items`.
        sequences = _objects(manifest, "sequences")
        listed = _objects(sequences[0], "canvases") if sequences else _objects(manifest, "items")
        canvases = [_canvas(canvas) for canvas in listed]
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
