"""ALTO: 2 to 4 read, 4.4 written. A line's status and reviewer are a tag that it refers to."""

from itertools import groupby

from lxml import etree

from athar import __version__
from athar.domain import Line, LineRecord, PageRecord, Status, Transcript, storable
from athar.domain.word_boxes import WordBox, word_boxes
from athar.errors import InputError
from athar.formats.layout_xml.page_layout import Layout, is_machines, numbers, page_size, points, region_named
from athar.formats.xml import Element, Ids, add, local_name, serialise
from recognizer.direction import Direction
from recognizer.geometry import Points, bounds, box
from recognizer.messages import Message

ROOT = "alto"
NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"

_STATUS = "athar-status"
_MACHINE = "machine"


def _outline(line: Element) -> Points:
    if (shape := line.find("{*}Shape/{*}Polygon")) is not None and (polygon := points(shape.get("POINTS"))):
        return polygon
    if place := numbers(line.get(key) for key in ("HPOS", "VPOS", "WIDTH", "HEIGHT")):
        left, top, width, height = place
        return box(round(left), round(top), round(left + width), round(top + height))
    return ()


def _transcripts(line: Element, marks: dict[str | None, Element], name: str, origin: str) -> tuple[Transcript, ...]:
    # SP is optional, so each String is a word, unless the file spells its spaces out as Strings.
    parts = list(line.iterchildren("{*}String", "{*}HYP"))
    spelt_out = any(part.get("CONTENT", "").isspace() for part in parts)
    text = "".join(("" if spelt_out or local_name(p) == "HYP" else " ") + p.get("CONTENT", "") for p in parts)
    by_machine = is_machines(part.get("WC") for part in parts)
    text = storable(text, f"A line of {name}")
    own = {
        marks[ref].get("LABEL"): marks[ref].get("DESCRIPTION")
        for ref in line.get("TAGREFS", "").split()
        if ref in marks
    }
    status = next((status for status in Status if status in own), Status.UNREVIEWED)
    reviewer = storable(own.get(status) or "", f"A name in {name}") or None
    transcript = Transcript(text, origin, by_machine or _MACHINE in own, status, reviewer)
    return (transcript,) if text or status is not Status.UNREVIEWED else ()


def _blocks(root: Element, page: Element) -> list[Element]:
    order = {ref.get("REF"): index for index, ref in enumerate(root.iterfind("{*}ReadingOrder//{*}ElementRef"))}
    return sorted(page.iter("{*}TextBlock"), key=lambda block: order.get(block.get("ID"), len(order)))


def read(root: Element, name: str, origin: str) -> Layout:
    pages = root.findall("{*}Layout/{*}Page")
    if len(pages) != 1:
        raise InputError(Message("{0} describes {1} pages; export one ALTO file for each page.", name, len(pages)))
    labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    marks = {tag.get("ID"): tag for tag in root.iterfind(f"{{*}}Tags/*[@TYPE='{_STATUS}']")}
    lines = []
    for block in _blocks(root, pages[0]):
        label = " ".join(labels.get(ref, "") for ref in block.get("TAGREFS", "").split())
        for element in block.iter("{*}TextLine"):
            direction = element.get("BASEDIRECTION") or block.get("BASEDIRECTION")
            line = Line(
                name=element.get("ID", ""),
                polygon=_outline(element),
                # Before ALTO 4.2 this is a lone height, which makes no points.
                baseline=points(element.get("BASELINE")),
                region=region_named(label),
                block=block.get("ID", ""),
                direction=Direction.LTR if direction == "ltr" else Direction.RTL,
            )
            lines.append(LineRecord(line, transcripts=_transcripts(element, marks, name, origin)))
    size = page_size(pages[0].get("WIDTH"), pages[0].get("HEIGHT"))
    unit = root.findtext("{*}Description/{*}MeasurementUnit", "pixel").strip()
    if size is None and unit != "pixel":
        raise InputError(
            Message("{0} measures in {1} but gives no page size, so its lines cannot be placed.", name, unit)
        )
    image = root.findtext("{*}Description/{*}sourceImageInformation/{*}fileName", "")
    return Layout(image.strip(), size, tuple(lines))


def _place(shape: Points) -> dict[str, int]:
    if not shape:
        return {}
    left, top, right, bottom = bounds(shape)
    return {"HPOS": left, "VPOS": top, "WIDTH": right - left, "HEIGHT": bottom - top}


def _points(shape: Points) -> str | None:
    return " ".join(f"{x} {y}" for x, y in shape) or None


def _add_shape(parent: Element, shape: Points) -> None:
    if shape:
        add(add(parent, "Shape"), "Polygon", POINTS=_points(shape))


def _add_words(element: Element, record: LineRecord) -> None:
    # The schema wants a String in every line.
    for index, word in enumerate(word_boxes(record) or [WordBox("", (), None)]):
        if index:
            add(element, "SP")
        # Other programs take a confidence of 1 for a person's word.
        confidence = None if word.confidence is None else f"{min(word.confidence, 0.999):.3f}"
        _add_shape(add(element, "String", CONTENT=word.text, **_place(word.outline), WC=confidence), word.outline)


def write(record: PageRecord, image: str, summary: str) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}{ROOT}", nsmap={None: NAMESPACE}, SCHEMAVERSION="4.4")
    description, ids = add(root, "Description"), Ids(item.line.name for item in record.lines)
    add(description, "MeasurementUnit", "pixel")
    add(add(description, "sourceImageInformation"), "fileName", image)
    step = add(description, "Processing", ID=ids.take("processing"))
    add(step, "processingStepDescription", summary)
    software = add(step, "processingSoftware")
    add(software, "softwareName", "Athar")
    add(software, "softwareVersion", __version__)
    tags, known = add(root, "Tags"), dict[tuple[str, str, str | None], str]()

    def tag(kind: str, label: str, who: str | None = None) -> str:
        if (kind, label, who) not in known:
            known[kind, label, who] = ids.take(label)
            add(tags, "OtherTag", ID=known[kind, label, who], TYPE=kind, LABEL=label, DESCRIPTION=who)
        return known[kind, label, who]

    size = {"WIDTH": record.page.width, "HEIGHT": record.page.height}
    page = add(
        add(root, "Layout"),
        "Page",
        ID=ids.take("page"),
        PHYSICAL_IMG_NR=1,
        PRINTED_IMG_NR=record.page.folio or None,
        **size,
    )
    space = add(page, "PrintSpace", HPOS=0, VPOS=0, **size)
    for (name, region), run in groupby(record.lines, lambda item: (item.line.block, item.line.region)):
        items = list(run)
        corners = tuple(point for item in items for point in item.line.polygon)
        block = add(space, "TextBlock", ID=ids.take(name or "block"), TAGREFS=tag("region", region), **_place(corners))
        for item in items:
            line, marks = item.line, [tag(_STATUS, item.status, item.decision.reviewer if item.decision else None)]
            if not (item.decision or item.reading) and item.transcripts and item.transcripts[-1].by_machine:
                marks.append(tag(_STATUS, _MACHINE))
            if item.rivals:
                marks.append(tag("remark", "in conflict"))
            if item.second_look:
                marks.append(tag("remark", "outline changed since"))
            element = add(
                block,
                "TextLine",
                ID=line.name if Ids.is_valid(line.name) else ids.take(line.name),
                TAGREFS=" ".join(marks),
                **_place(line.polygon),
                BASELINE=_points(line.baseline),
                BASEDIRECTION=item.direction,
            )
            _add_shape(element, line.polygon)
            _add_words(element, item)
    etree.indent(root)
    return serialise(root)
