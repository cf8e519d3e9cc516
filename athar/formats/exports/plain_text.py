"""Plain text, written."""

from collections import Counter
from collections.abc import Iterable

from athar.domain import LineRecord, PageRecord, Region, Status
from athar.formats.exports.review_summary import statuses, summary


def _row(record: LineRecord) -> str:
    # Marks follow the text: before it, they would make editors lay an Arabic line out from the left.
    marks = [f"[{mark}]" for mark in (record.line.region, record.status) if mark not in (Region.BODY, Status.APPROVED)]
    marks += ["[outline changed since]"] * record.second_look
    marks += [f"[in conflict: {rival.reviewer} has “{rival.text}”]" for rival in record.rivals]
    return f"{record.text}\t{' '.join(marks)}" if marks else record.text


def write(pages: Iterable[PageRecord]) -> bytes:
    counts: Counter[Status] = Counter()
    rows = []
    for page in pages:
        counts += statuses([page])
        folio = f", folio {page.page.folio}" if page.page.folio else ""
        rows += ["", f"[page {page.page.name}{folio}]", *map(_row, page.lines)]
    return "\n".join([f"[{summary(counts)}]", *rows, ""]).encode()


def write_reading(page: PageRecord) -> bytes:
    """The machine's reading of one page and nothing else, a row for each line."""
    return "".join(f"{record.reading.visual if record.reading else ''}\n" for record in page.lines).encode()


def write_sections(page: PageRecord) -> bytes:
    """The same under three headings. Whatever is neither head nor body counts as a note."""
    rows = []
    for heading in (Region.HEADER, Region.BODY, Region.FOOTNOTES):
        own = (
            r
            for r in page.lines
            if (r.line.region if r.line.region in (Region.HEADER, Region.BODY) else Region.FOOTNOTES) is heading
        )
        rows += [f"[{heading.upper()}]\n".encode(), write_reading(PageRecord(page.page, tuple(own)))]
    return b"".join(rows)
