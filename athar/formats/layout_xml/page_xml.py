"""PAGE-XML: 2013 to 2019 read, 2019 written.

Athar says what a TextEquiv is in its `dataTypeDetails`, as JSON, so that a person's text and a
machine's are still told apart when the file comes back.
"""

import json
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby

from lxml import etree

from athar import __version__
from athar.domain import Line, LineRecord, PageRecord, Region, Status, Transcript, now, storable
from athar.domain.word_boxes import word_boxes
from athar.errors import InputError
from athar.formats.layout_xml.page_layout import Layout, is_machines, numbers, page_size, points, region_named
from athar.formats.xml import Element, Ids, add, serialise
from recognizer.direction import Direction
from recognizer.geometry import Points, bounds, box
from recognizer.messages import Message

ROOT = "PcGts"
NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"

_DIRECTIONS = {Direction.RTL: "right-to-left", Direction.LTR: "left-to-right"}
_REGION_TYPES = {
    Region.BODY: "paragraph",
    Region.MARGIN: "marginalia",
    Region.HEADER: "header",
    Region.FOOTNOTES: "footnote",
    Region.CATCHWORD: "catch-word",
    Region.OTHER: "other",
}
_MARK = '{"athar"'
_TRUE_ID = "athar-id"


def _custom(element: Element, group: str, key: str) -> str | None:
    """A value from the `custom` attribute, such as `readingOrder {index:3;}`."""
    found = re.search(rf"{group}\s*{{[^{{}}]*?\b{key}:([^;}}]*)", element.get("custom", ""))
    return found[1].strip() if found else None


def _by_index(elements: list[Element]) -> list[Element]:
    """In the order of their indices if all have one, and otherwise as they stand."""
    indices = numbers(e.get("index") or _custom(e, "readingOrder", "index") for e in elements)
    return [elements[i] for i in sorted(range(len(indices)), key=indices.__getitem__)] or elements


def _ordered_ids(group: Element) -> Iterator[str]:
    if reference := group.get("regionRef"):
        yield reference
    for member in _by_index([e for e in group if "Group" in str(e.tag) or "RegionRef" in str(e.tag)]):
        yield from _ordered_ids(member)


def _regions(page: Element) -> list[Element]:
    """In reading order. Regions that the order leaves out come last, or with the region around them."""
    listed = [ref for group in page.iterfind("{*}ReadingOrder") for ref in _ordered_ids(group)]
    rank = {ref: index for index, ref in enumerate(listed)}
    holders = list(dict.fromkeys(p for line in page.iter("{*}TextLine") if (p := line.getparent()) is not None))

    def place(region: Element) -> int:
        ids = (element.get("id", "") for element in (region, *region.iterancestors()))
        return next((rank[ref] for ref in ids if ref in rank), len(listed))

    return sorted(_by_index(holders), key=place)


def _shape(line: Element, tag: str) -> Points:
    element = line.find(f"{{*}}{tag}")
    return () if element is None else points(element.get("points"))


def _unicode(equiv: Element) -> str:
    return "".join(str(text) for element in equiv.iterfind("{*}Unicode") for text in element.itertext())


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _own_transcripts(equivs: list[Element], name: str, origin: str) -> Iterator[Transcript]:
    for equiv in equivs:
        details, text = equiv.get("dataTypeDetails", ""), storable(_unicode(equiv), f"A line of {name}")
        try:
            mark = json.loads(details) if details.startswith(_MARK) else {}
            # A text that was changed in another program is no longer what its mark says.
            if mark.get("crc32") != _checksum(text):
                yield Transcript(text, origin)
            elif mark["athar"] != "alternative":
                yield Transcript(
                    text,
                    origin,
                    by_machine=mark["athar"] == "visual" or bool(mark.get("machine")),
                    status=Status(mark.get("status", Status.UNREVIEWED)),
                    reviewer=storable(mark["reviewer"], f"A name in {name}") if "reviewer" in mark else None,
                    time=datetime.fromisoformat(mark["time"]).astimezone(UTC) if "time" in mark else None,
                )
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            message = f"{name} has a damaged record of who wrote a text, at line {equiv.sourceline}."
            raise InputError(message) from error


def _rank(equiv: Element) -> float:
    """Give a TextEquiv's index. One without an index counts as the first."""
    index = numbers([equiv.get("index")])
    return index[0] if index else 0


def _ranked_texts(element: Element) -> list[Element]:
    return sorted(element.findall("{*}TextEquiv"), key=_rank)


def _main_text(element: Element) -> list[Element]:
    """Its first TextEquiv that is not empty, if it has one."""
    return [equiv for equiv in _ranked_texts(element) if _unicode(equiv).strip()][:1]


def _is_machines_text(parts: list[Element], words: list[Element]) -> bool:
    """LAREX, OCR4all and Calamari keep index 0 for a person's text, and put a machine's at 1 or higher."""
    if any(_rank(equiv) > 0 for equiv in parts):
        return True
    # Words at a higher index belong to the machine's reading that a person's text at index 0 has corrected.
    if all(equiv.get("index") for equiv in parts):
        words = [equiv for equiv in words if _rank(equiv) == 0]
    return is_machines(equiv.get("conf") for equiv in (*parts, *words))


def _transcripts(line: Element, name: str, origin: str) -> tuple[Transcript, ...]:
    """The line's texts, its main one last."""
    equivs = _ranked_texts(line)
    if equivs and equivs[0].get("dataTypeDetails", "").startswith(_MARK):
        own = _own_transcripts(equivs, name, origin)
        return tuple(t for t in own if t.text or t.status is not Status.UNREVIEWED)[::-1]
    words = [equiv for word in line.iterfind("{*}Word") for equiv in _main_text(word)]
    parts = _main_text(line) or words
    text = storable(" ".join(map(_unicode, parts)), f"A line of {name}")
    return (Transcript(text, origin, _is_machines_text(parts, words)),) if text else ()


def _line(element: Element, region: Element) -> Line:
    directions = (e.get("readingDirection") for e in (element, *element.iterancestors()))
    true_id = element.find(f"{{*}}UserDefined/{{*}}UserAttribute[@name='{_TRUE_ID}']")
    return Line(
        name=element.get("id", "") if true_id is None else true_id.get("value", ""),
        polygon=_shape(element, "Coords"),
        baseline=_shape(element, "Baseline"),
        region=region_named(_custom(region, "structure", "type") or region.get("type", "")),
        block=region.get("id", ""),
        direction=Direction.LTR if next(filter(None, directions), "") == "left-to-right" else Direction.RTL,
    )


def read(root: Element, name: str, origin: str) -> Layout:
    page = root.find("{*}Page")
    if page is None:
        raise InputError(Message("{0} is PAGE-XML without a Page element.", name))
    lines = tuple(
        LineRecord(_line(element, region), transcripts=_transcripts(element, name, origin))
        for region in _regions(page)
        for element in _by_index(region.findall("{*}TextLine"))
    )
    warnings = tuple(
        f"region {region.get('id')} has text but no lines, so its text was left out"
        for region in page.iter("{*}TextRegion")
        if region.find(".//{*}TextLine") is None and region.findtext("{*}TextEquiv/{*}Unicode", "").strip()
    )
    size = page_size(page.get("imageWidth"), page.get("imageHeight"))
    return Layout(page.get("imageFilename", "").strip(), size, lines, warnings)


def _points(shape: Points) -> str:
    """The schema wants two points at least."""
    return " ".join(f"{x},{y}" for x, y in shape or ((0, 0), (0, 0)))


def _texts(record: LineRecord) -> Iterator[tuple[str, float | None, dict[str, object]]]:
    """Each text with its confidence and its mark, in order of authority."""
    if decision := record.decision:
        who = {"status": decision.status, "reviewer": decision.reviewer, "time": decision.time.isoformat()}
        yield decision.text, None, {"athar": "decision", **who}
    if reading := record.reading:
        yield reading.visual, reading.confidence, {"athar": "visual", "model": reading.model}
        for alternative in reading.alternatives:
            if alternative.text != reading.visual:
                yield alternative.text, alternative.probability, {"athar": "alternative", "model": reading.model}
    for transcript in reversed(record.transcripts):
        mark: dict[str, object] = {"athar": "imported", "file": transcript.origin, "machine": transcript.by_machine}
        if transcript.reviewer and transcript.time:
            mark |= {"status": transcript.status, "reviewer": transcript.reviewer, "time": transcript.time.isoformat()}
        yield transcript.text, None, mark


def _standing(record: LineRecord) -> str:
    if record.rivals:
        return f"{record.status}, in conflict: " + "; ".join(f"{r.reviewer} has “{r.text}”" for r in record.rivals)
    return f"{record.status}, before its outline changed" if record.second_look else record.status


def _add_line(region: Element, record: LineRecord, index: int, ids: Ids) -> None:
    line = record.line
    xml_id = line.name if Ids.is_valid(line.name) else ids.take(line.name)
    element = add(
        region,
        "TextLine",
        id=xml_id,
        index=index,
        readingDirection=_DIRECTIONS[record.direction],
        comments=_standing(record),
    )
    add(element, "Coords", points=_points(line.polygon))
    if line.baseline:
        add(element, "Baseline", points=_points(line.baseline))
    for word in word_boxes(record):
        if word.outline:
            holder = add(element, "Word", id=ids.take(f"{xml_id}_w"))
            add(holder, "Coords", points=_points(word.outline))
            conf = None if word.confidence is None else f"{min(word.confidence, 0.999):.3f}"
            add(add(holder, "TextEquiv", conf=conf), "Unicode", word.text)
    for rank, (text, confidence, mark) in enumerate(_texts(record)):
        conf = None if confidence is None else f"{confidence:.4g}"
        details = json.dumps(mark | {"crc32": _checksum(text)}, ensure_ascii=False)
        equiv = add(element, "TextEquiv", index=rank, conf=conf, dataTypeDetails=details)
        add(equiv, "Unicode", text)
    if xml_id != line.name:
        add(add(element, "UserDefined"), "UserAttribute", name=_TRUE_ID, value=line.name)


def write(record: PageRecord, image: str, summary: str) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}{ROOT}", nsmap={None: NAMESPACE})
    metadata = add(root, "Metadata")
    add(metadata, "Creator", f"Athar {__version__}")
    for tag in ("Created", "LastChange"):
        add(metadata, tag, now().isoformat())
    add(metadata, "Comments", summary)
    if record.page.folio:
        add(metadata, "MetadataItem", type="other", name="folio", value=record.page.folio)
    page = add(root, "Page", imageFilename=image, imageWidth=record.page.width, imageHeight=record.page.height)
    if record.lines:
        ids = Ids(item.line.name for item in record.lines)
        order = add(add(page, "ReadingOrder"), "OrderedGroup", id=ids.take("reading_order"))
        blocks = groupby(record.lines, lambda item: (item.line.block, item.line.region))
        for number, ((block, kind), run) in enumerate(blocks):
            items = list(run)
            region = add(
                page,
                "TextRegion",
                id=ids.take(block or "region"),
                type=_REGION_TYPES[kind],
                readingDirection=_DIRECTIONS[items[0].direction],
                textLineOrder="top-to-bottom",
            )
            add(order, "RegionRefIndexed", index=number, regionRef=region.get("id"))
            corners = [point for item in items for point in item.line.polygon]
            add(region, "Coords", points=_points(box(*bounds(corners)) if corners else ()))
            for index, item in enumerate(items):
                _add_line(region, item, index, ids)
    etree.indent(root)
    return serialise(root)
