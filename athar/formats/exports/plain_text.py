"""This module writes pages as plain text in UTF-8, with a row for each line."""

from collections import Counter
from collections.abc import Iterable

from athar.domain import LineRecord, PageRecord, Region, Status
from athar.formats.exports.line_status_counts import statuses, summary


def _row(record: LineRecord) -> str:
    """Return a line's text, followed by a tab and some labels unless it is simply approved running text."""
    labels = []
    if record.line.region != Region.BODY:
        labels.append(f"[{record.line.region}]")
    if record.status != Status.APPROVED:
        labels.append(f"[{record.status}]")
    if record.second_look:
        labels.append("[outline changed since]")
    for rival in record.rivals:
        labels.append(f"[in conflict: {rival.reviewer} has “{rival.text}”]")
    if not labels:
        return record.text
    # The labels come last. If they came first, text editors would lay an Arabic line out from the left.
    return f"{record.text}\t{' '.join(labels)}"


def write(pages: Iterable[PageRecord]) -> bytes:
    """Return the text of the pages, each under its name, after a summary of how much has been reviewed."""
    counts: Counter[Status] = Counter()
    rows = []
    for record in pages:
        counts += statuses([record])
        folio = f", folio {record.page.folio}" if record.page.folio else ""
        rows += ["", f"[page {record.page.name}{folio}]", *map(_row, record.lines)]
    return "\n".join([f"[{summary(counts)}]", *rows, ""]).encode()


def _machine_text(record: LineRecord) -> str:
    if record.proposed_text is not None:
        return record.proposed_text
    return record.reading.visual if record.reading else ""


def write_reading(page: PageRecord) -> bytes:
    """Return the machine's reading of one page and nothing else. A line that has not been read is an empty row."""
    return "".join(f"{_machine_text(record)}\n" for record in page.lines).encode()


def _section(record: LineRecord) -> Region:
    region = record.line.region
    return region if region in (Region.HEADER, Region.BODY) else Region.FOOTNOTES


def write_sections(page: PageRecord) -> bytes:
    """Return the machine's reading of one page under three headings: header, body and footnotes.

    Every line that is in neither the header nor the body counts as a footnote.
    """
    parts = []
    for section in (Region.HEADER, Region.BODY, Region.FOOTNOTES):
        lines = tuple(record for record in page.lines if _section(record) is section)
        parts.append(f"[{section.upper()}]\n".encode())
        parts.append(write_reading(PageRecord(page.page, lines)))
    return b"".join(parts)
