"""This module holds the pages, regions and lines that the short Python API returns."""

from dataclasses import dataclass, field

from athar.api.arguments import chosen_format
from athar.api.notebook_view import page_html
from athar.domain import LineRecord, PageRecord, Region, Status
from athar.domain.regions.page_regions import page_regions
from athar.errors import explaining_file_errors
from athar.workflows.inputs.page_input import LoadedPage
from athar.workflows.local_files.path_arguments import AnyPath
from athar.workflows.transcription.read_and_save_one_page import line_pictures, save_page
from recognizer.geometry import Points


@dataclass(frozen=True)
class TextLine:
    """This is one line of a page, with its text and its place.

    Attributes:
        page: The name of the line's page.
        id: The line's id, which is unique on its page, such as `l3`.
        text: The decided text if a person has decided the line, and otherwise the visual reading.
        status: Whether the line is unreviewed, approved, doubtful or illegible.
        confidence: The expected share of right characters in the visual reading, or None if the line is not read.
        polygon: The line's outline, as (x, y) in the page's pixels. It is empty if the line has none.
        region: The part of the page that the line is in, such as `body` or `margin`.
        record: Everything that is known of the line, for use with `athar.workflows`.
    """

    page: str
    id: str
    text: str
    status: Status
    confidence: float | None
    polygon: Points = field(repr=False)
    region: Region
    record: LineRecord = field(repr=False, compare=False)

    @staticmethod
    def of(page_name: str, record: LineRecord) -> "TextLine":
        """Return the line that a record describes."""
        line = record.line
        confidence = record.reading.confidence if record.reading else None
        return TextLine(page_name, line.name, record.text, record.status, confidence, line.polygon, line.region, record)


@dataclass(frozen=True)
class TextRegion:
    """This is one region of a page, such as a column or a gloss.

    Attributes:
        page: The name of the region's page.
        id: The region's id, which is unique on its page.
        type: The part of the page that it is, such as `body` or `margin`.
        polygon: Its outline as a file gave it or a person drew it, or else a tight outline around its lines.
        lines: Its lines in reading order. There may be none.
    """

    page: str
    id: str
    type: Region
    polygon: Points = field(repr=False)
    lines: list[TextLine] = field(repr=False)

    @staticmethod
    def all_of(record: PageRecord) -> list["TextRegion"]:
        """Return a page's regions in reading order."""
        page_name = record.page.name
        regions = []
        for region in page_regions(record):
            lines = [TextLine.of(page_name, line) for line in region.lines]
            regions.append(TextRegion(page_name, region.name, region.kind, region.polygon, lines))
        return regions


class ReadPage:
    """This is a page that `athar.read` has read. In a notebook it shows each line's ink above its text.

    Attributes:
        name: The stem of the page's file, or `page` for an image in memory.
        lines: The page's lines in reading order.
    """

    def __init__(self, loaded: LoadedPage, image: bytes) -> None:
        self._loaded = loaded
        self._image = image
        self.name = loaded.record.page.name
        self.lines = [TextLine.of(self.name, record) for record in loaded.record.lines]

    @property
    def regions(self) -> list[TextRegion]:
        """Return the page's regions in reading order, each with its type, its outline and its lines."""
        return TextRegion.all_of(self._loaded.record)

    @property
    def text(self) -> str:
        """Return the visual reading of all lines, one to a row. No person has reviewed it."""
        return "\n".join(line.text for line in self.lines)

    def save(self, path: AnyPath, format: str | None = None) -> None:
        """Write the page to a file. A file that you made or edited is never replaced.

        Args:
            path: The file to write. If the page has no image file, PAGE and ALTO get one beside them.
            format: One of `page`, `alto`, `tei`, `text` and `jsonl`. By default `.txt` and `.jsonl` name theirs, and
                any other file is `page`.

        Raises:
            UserError: The format is unknown, or the file cannot be written.

        Example:
            >>> athar.read("pages/1r.jpg").save("1r.txt", format="text")
        """
        with explaining_file_errors():
            save_page(self._loaded, chosen_format(format, path, for_xml="page"), path)

    def __repr__(self) -> str:
        return f"<page {self.name}, lines: {len(self.lines)}>"

    def _repr_html_(self) -> str:
        """Jupyter calls this method to show the page."""
        return page_html(self._loaded.record, line_pictures(self._loaded.record, self._image))
