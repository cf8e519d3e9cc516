"""ALTO 2 to 4, read."""

from athar.domain import Line, LineRecord, Transcript, storable
from athar.errors import InputError
from athar.formats.layout import Layout, is_machines, numbers, page_size, points, region_named
from athar.formats.xml import Element, local_name
from recognizer.direction import Direction
from recognizer.geometry import Points, box

ROOT = "alto"


def _outline(line: Element) -> Points:
    if (shape := line.find("{*}Shape/{*}Polygon")) is not None and (polygon := points(shape.get("POINTS"))):
        return polygon
    if place := numbers(line.get(key) for key in ("HPOS", "VPOS", "WIDTH", "HEIGHT")):
        left, top, width, height = place
        return box(round(left), round(top), round(left + width), round(top + height))
    return ()


def _transcripts(line: Element, name: str, origin: str) -> tuple[Transcript, ...]:
    # SP is optional, so each String is a word, unless the file spells its spaces out as Strings.
    parts = list(line.iterchildren("{*}String", "{*}HYP"))
    spelt_out = any(part.get("CONTENT", "").isspace() for part in parts)
    text = "".join(("" if spelt_out or local_name(p) == "HYP" else " ") + p.get("CONTENT", "") for p in parts)
    by_machine = is_machines(part.get("WC") for part in parts)
    text = storable(text, f"A line of {name}")
    return (Transcript(text, origin, by_machine),) if text else ()


def _blocks(root: Element, page: Element) -> list[Element]:
    order = {ref.get("REF"): index for index, ref in enumerate(root.iterfind("{*}ReadingOrder//{*}ElementRef"))}
    return sorted(page.iter("{*}TextBlock"), key=lambda block: order.get(block.get("ID"), len(order)))


def read(root: Element, name: str, origin: str) -> Layout:
    pages = root.findall("{*}Layout/{*}Page")
    if len(pages) != 1:
        raise InputError(f"{name} describes {len(pages)} pages; export one ALTO file for each page.")
    labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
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
            lines.append(LineRecord(line, transcripts=_transcripts(element, name, origin)))
    size = page_size(pages[0].get("WIDTH"), pages[0].get("HEIGHT"))
    unit = root.findtext("{*}Description/{*}MeasurementUnit", "pixel").strip()
    if size is None and unit != "pixel":
        raise InputError(f"{name} measures in {unit} but gives no page size, so its lines cannot be placed.")
    image = root.findtext("{*}Description/{*}sourceImageInformation/{*}fileName", "")
    return Layout(image.strip(), size, tuple(lines))
