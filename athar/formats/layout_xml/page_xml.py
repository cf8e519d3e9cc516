"""This module reads the PAGE-XML schemas of 2013 to 2019, and writes that of 2019.

A line has a TextEquiv element for each of its texts. Athar writes each text's provenance as JSON in the attribute
`dataTypeDetails`, so that a person's text and a machine's can still be told apart when the file is imported again.
"""

import json
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from lxml import etree

from athar import __version__
from athar.domain import Line, LineRecord, PageRecord, Status, Transcript, now, storable
from athar.domain.regions.page_regions import page_regions
from athar.domain.regions.stored_outlines import RegionOutline
from athar.domain.word_boxes import word_boxes
from athar.errors import InputError
from athar.formats.layout_xml.page_xml_regions import (
    add_points,
    add_reading_order,
    add_region,
    by_index,
    read_regions,
    shape_of,
)
from athar.formats.layout_xml.shared_by_alto_and_page_xml import (
    Layout,
    has_machine_confidence,
    numbers,
    page_size,
    word_confidence,
)
from athar.formats.xml import Element, Ids, add, serialise
from recognizer.direction import Direction
from recognizer.messages import Message

ROOT = "PcGts"
NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"

_DIRECTIONS = {Direction.RTL: "right-to-left", Direction.LTR: "left-to-right"}
_PROVENANCE_START = '{"athar"'
# A line whose name is not a valid XML id keeps that name in a UserAttribute of this name.
_LINE_NAME_ATTRIBUTE = "athar-id"


def _text_of(equiv: Element) -> str:
    pieces: list[str] = []
    for element in equiv.iterfind("{*}Unicode"):
        pieces += map(str, element.itertext())
    return "".join(pieces)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _has_provenance(equiv: Element) -> bool:
    return equiv.get("dataTypeDetails", "").startswith(_PROVENANCE_START)


def _own_transcript(equiv: Element, name: str, origin: str) -> Transcript | None:
    """Return one text of a line that Athar exported, or None if it is only one of a model's alternatives."""
    text = storable(_text_of(equiv), Message("A line of {0}", name))
    try:
        provenance = json.loads(equiv.get("dataTypeDetails", "")) if _has_provenance(equiv) else {}
        # If another program has changed the text, its provenance is no longer true.
        if provenance.get("crc32") != _checksum(text):
            return Transcript(text, origin)
        if provenance["athar"] == "alternative":
            return None
        by_machine = provenance["athar"] == "visual" or bool(provenance.get("machine"))
        status = Status(provenance.get("status", Status.UNREVIEWED))
        reviewer = None
        if "reviewer" in provenance:
            reviewer = storable(provenance["reviewer"], Message("A name in {0}", name))
        time = None
        if "time" in provenance:
            time = datetime.fromisoformat(provenance["time"]).astimezone(UTC)
        return Transcript(text, origin, by_machine=by_machine, status=status, reviewer=reviewer, time=time)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(
            Message("{0} has a damaged record of who wrote a text, at line {1}.", name, equiv.sourceline)
        ) from error


def _rank(equiv: Element) -> float:
    """Return a TextEquiv's index. One without an index counts as the first."""
    index = numbers([equiv.get("index")])
    return index[0] if index else 0


def _ranked_equivs(element: Element) -> list[Element]:
    return sorted(element.findall("{*}TextEquiv"), key=_rank)


def _main_equiv(element: Element) -> Element | None:
    """Return the first TextEquiv of a line or a word that is not empty, if there is one."""
    return next((equiv for equiv in _ranked_equivs(element) if _text_of(equiv).strip()), None)


def _is_machine_text(parts: list[Element], words: list[Element]) -> bool:
    """Return whether a machine read the TextEquivs that make up a line's text, given those of its words too."""
    # LAREX, OCR4all and Calamari keep index 0 for a person's text, and put a machine's at 1 or higher.
    if any(_rank(equiv) > 0 for equiv in parts):
        return True
    # Words at a higher index belong to the machine's reading that a person's text at index 0 has corrected.
    if all(equiv.get("index") for equiv in parts):
        words = [equiv for equiv in words if _rank(equiv) == 0]
    return has_machine_confidence(equiv.get("conf") for equiv in (*parts, *words))


def _own_transcripts(equivs: list[Element], name: str, origin: str) -> tuple[Transcript, ...]:
    """Return the texts of a line that Athar exported, with its main text last."""
    transcripts = []
    for equiv in equivs:
        transcript = _own_transcript(equiv, name, origin)
        if transcript and (transcript.text or transcript.status is not Status.UNREVIEWED):
            transcripts.append(transcript)
    return tuple(reversed(transcripts))


def _transcripts(line: Element, name: str, origin: str) -> tuple[Transcript, ...]:
    """Return the line's texts, with its main text last. Of another program's line, only the main text is read."""
    equivs = _ranked_equivs(line)
    if equivs and _has_provenance(equivs[0]):
        return _own_transcripts(equivs, name, origin)
    words = [equiv for equiv in map(_main_equiv, line.iterfind("{*}Word")) if equiv is not None]
    whole_line = _main_equiv(line)
    parts = words if whole_line is None else [whole_line]
    text = storable(" ".join(map(_text_of, parts)), Message("A line of {0}", name))
    if not text:
        return ()
    return (Transcript(text, origin, _is_machine_text(parts, words)),)


def _direction(line: Element) -> Direction:
    """Return the direction that the line, or the nearest element around it, declares. The default is right to left."""
    for element in (line, *line.iterancestors()):
        declared = element.get("readingDirection")
        if declared:
            return Direction.LTR if declared == "left-to-right" else Direction.RTL
    return Direction.RTL


def _line(element: Element, region: RegionOutline) -> Line:
    kept_name = element.find(f"{{*}}UserDefined/{{*}}UserAttribute[@name='{_LINE_NAME_ATTRIBUTE}']")
    return Line(
        name=element.get("id", "") if kept_name is None else kept_name.get("value", ""),
        polygon=shape_of(element, "Coords"),
        baseline=shape_of(element, "Baseline"),
        region=region.kind,
        block=region.name,
        direction=_direction(element),
    )


def _warnings(page: Element) -> Iterator[Message]:
    for region in page.iter("{*}TextRegion"):
        has_lines = region.find(".//{*}TextLine") is not None
        text = region.findtext("{*}TextEquiv/{*}Unicode", "")
        if text.strip() and not has_lines:
            yield Message("region {0} has text but no lines, so its text was left out", region.get("id"))


def read(root: Element, name: str, origin: str) -> Layout:
    """Return the layout of a PAGE file. Errors call the file `name`, and its texts record `origin` as their source."""
    page = root.find("{*}Page")
    if page is None:
        raise InputError(Message("{0} is PAGE-XML without a Page element.", name))
    lines = []
    regions = read_regions(page)
    for region, outline in regions.items():
        for element in by_index(region.findall("{*}TextLine")):
            lines.append(LineRecord(_line(element, outline), transcripts=_transcripts(element, name, origin)))
    size = page_size(page.get("imageWidth"), page.get("imageHeight"))
    image = page.get("imageFilename", "").strip()
    return Layout(image, size, tuple(lines), tuple(_warnings(page)), tuple(regions.values()))


class _ExportedText(NamedTuple):
    """Each exported text becomes one TextEquiv."""

    text: str
    confidence: float | None
    provenance: dict[str, object]


def _exported_texts(record: LineRecord) -> Iterator[_ExportedText]:
    """Yield a line's texts in order of authority: its decision, proposal, reading, alternatives and imports."""
    provenance: dict[str, object]
    decision = record.decision
    if decision:
        provenance = {
            "athar": "decision",
            "status": decision.status,
            "reviewer": decision.reviewer,
            "time": decision.time.isoformat(),
        }
        yield _ExportedText(decision.text, None, provenance)
    reading = record.reading
    if reading and record.proposed_text is not None:
        provenance = {"athar": "proposal", "machine": True, "model": reading.model, "with": record.advice.model}
        yield _ExportedText(record.proposed_text, reading.confidence, provenance)
    if reading:
        yield _ExportedText(reading.visual, reading.confidence, {"athar": "visual", "model": reading.model})
        for alternative in reading.alternatives:
            if alternative.text != reading.visual:
                provenance = {"athar": "alternative", "model": reading.model}
                yield _ExportedText(alternative.text, alternative.probability, provenance)
    for transcript in reversed(record.transcripts):
        provenance = {"athar": "imported", "file": transcript.origin, "machine": transcript.by_machine}
        if transcript.reviewer and transcript.time:
            provenance["status"] = transcript.status
            provenance["reviewer"] = transcript.reviewer
            provenance["time"] = transcript.time.isoformat()
        yield _ExportedText(transcript.text, None, provenance)


def _status_comment(record: LineRecord) -> str:
    """Return the line's status in words, for people who open the file in another program."""
    if record.rivals:
        rivals = "; ".join(f"{rival.reviewer} has “{rival.text}”" for rival in record.rivals)
        return f"{record.status}, in conflict: {rivals}"
    if record.second_look:
        return f"{record.status}, before its outline changed"
    return record.status


def _add_words(line: Element, record: LineRecord, line_id: str, ids: Ids) -> None:
    for word in word_boxes(record):
        if word.outline:
            element = add(line, "Word", id=ids.take(f"{line_id}_w"))
            add_points(element, "Coords", word.outline)
            equiv = add(element, "TextEquiv", conf=word_confidence(word.confidence))
            add(equiv, "Unicode", word.text)


def _add_texts(line: Element, record: LineRecord) -> None:
    for rank, exported in enumerate(_exported_texts(record)):
        confidence = None if exported.confidence is None else f"{exported.confidence:.4g}"
        details = json.dumps(exported.provenance | {"crc32": _checksum(exported.text)}, ensure_ascii=False)
        equiv = add(line, "TextEquiv", index=rank, conf=confidence, dataTypeDetails=details)
        add(equiv, "Unicode", exported.text)


def _add_line(region: Element, record: LineRecord, index: int, ids: Ids) -> None:
    line = record.line
    xml_id = line.name if Ids.is_valid(line.name) else ids.take(line.name)
    element = add(
        region,
        "TextLine",
        id=xml_id,
        index=index,
        readingDirection=_DIRECTIONS[record.direction],
        comments=_status_comment(record),
    )
    add_points(element, "Coords", line.polygon)
    if line.baseline:
        add_points(element, "Baseline", line.baseline)
    _add_words(element, record, xml_id, ids)
    _add_texts(element, record)
    if xml_id != line.name:
        add(add(element, "UserDefined"), "UserAttribute", name=_LINE_NAME_ATTRIBUTE, value=line.name)


def _add_regions(page: Element, record: PageRecord) -> None:
    """Add the reading order, and the regions with their lines."""
    ids = Ids(item.line.name for item in record.lines)
    regions = {ids.take(region.name): region for region in page_regions(record)}
    add_reading_order(page, regions, ids)
    for region_id, region in regions.items():
        element = add_region(page, region_id, region)
        if region.lines:
            element.set("readingDirection", _DIRECTIONS[region.lines[0].direction])
            element.set("textLineOrder", "top-to-bottom")
        for index, line_record in enumerate(region.lines):
            _add_line(element, line_record, index, ids)


def write(record: PageRecord, image: str, summary: str) -> bytes:
    """Return a page as a PAGE file. `image` is its image's file name, and `summary` says how much is reviewed."""
    root = etree.Element(f"{{{NAMESPACE}}}{ROOT}", nsmap={None: NAMESPACE})
    metadata = add(root, "Metadata")
    add(metadata, "Creator", f"Athar {__version__}")
    for tag in ("Created", "LastChange"):
        add(metadata, tag, now().isoformat())
    add(metadata, "Comments", summary)
    if record.page.folio:
        add(metadata, "MetadataItem", type="other", name="folio", value=record.page.folio)
    page = add(root, "Page", imageFilename=image, imageWidth=record.page.width, imageHeight=record.page.height)
    _add_regions(page, record)
    etree.indent(root)
    return serialise(root)
