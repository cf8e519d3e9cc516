"""One page among the inputs: what it is called, and loading its image and its lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from athar.domain import UNWRITABLE, Line, LineRecord, Page, PageRecord, Transcript, storable, storable_name
from athar.domain.folios import folio_in
from athar.errors import InputError
from athar.formats import xml
from athar.formats.files import decode
from athar.formats.images import page_images
from athar.formats.images.exif_orientation import Orientation
from athar.formats.layout_xml import alto, page_xml
from athar.formats.layout_xml.page_layout import Layout, completed
from athar.workflows.inputs.exif_orientation import OrientedPage, place
from athar.workflows.inputs.input_files import InputFile
from athar.workflows.inputs.many_page_files import Part
from athar.workflows.report import Report
from recognizer.array_types import Pixels
from recognizer.geometry import bounds, box
from recognizer.messages import Message
from recognizer.text import tidy

_READERS = {page_xml.ROOT: page_xml.read, alto.ROOT: alto.read}
_LONGEST_LABEL = 300


@dataclass(frozen=True)
class LoadedPage:
    record: PageRecord
    pixels: Pixels | None
    """Grey."""
    encoded: bytes | None = None
    """The page's image, where no input file is that image: it came out of a volume, or has lost a wrong EXIF tag."""
    lies_on_ink: bool = True
    """False if an EXIF tag leaves it in doubt which way up the lines were drawn."""


@dataclass(frozen=True)
class PageInput:
    file: InputFile
    """The XML file, or the image where there is none."""
    image: InputFile | None
    is_line: bool = False
    truth: Path | None = None
    """A line image's transcription."""
    name: str = ""
    stated_image: str = ""
    """What the XML file calls its image."""
    part: Part | None = None
    """Which page it is, if `file` is a volume."""

    @property
    def is_bare(self) -> bool:
        """It is an image with no lines marked."""
        return self.file == self.image and not self.is_line

    @property
    def document(self) -> Path:
        """The folder that it lies in, or that the `page` or `alto` folder of an export does."""
        folder = self.file.shown.resolve().parent
        return folder.parent if folder.name.lower() in ("page", "alto") else folder

    @property
    def wanted_image(self) -> str:
        return PureWindowsPath(self.stated_image).name or f"{self.stem}.jpg"

    @property
    def stem(self) -> str:
        return storable_name(self.file.path.stem) + (f"-{self.part.number:04}" if self.part else "")

    def names(self) -> Iterator[str]:
        """What the page could be called, shortest first."""
        folders = [part for part in self.file.shown.absolute().parent.parts[1:] if part != ".."]
        for depth in range(min(len(folders), 4) + 1):
            parts = [part.removesuffix(".zip") for part in folders[len(folders) - depth :]]
            yield storable_name("-".join([*parts, self.stem]))

    def _layout(self, width: int, height: int) -> Layout:
        if self.file != self.image:
            return read_layout(self.file)[1]
        if not self.is_line:
            return Layout("", None, ())
        transcripts: tuple[Transcript, ...] = ()
        if self.truth:
            shown = str(self.file.shown.with_name(self.truth.name))
            if text := storable(decode(self.truth.read_bytes(), shown), shown):
                transcripts = (Transcript(text, storable_name(self.truth.name)),)
        return Layout("", None, (LineRecord(Line("l1", box(0, 0, width, height)), transcripts=transcripts),))

    def _without_image(self, report: Report) -> LoadedPage:
        """Take the page's size from the XML file, or else from how far its lines reach."""
        layout = self._layout(0, 0)
        corners = [point for item in layout.lines for point in item.line.polygon + item.line.baseline]
        width, height = (max(1, round(side)) for side in layout.size or bounds([(1, 1), *corners])[2:])
        lines = self._usable_lines(layout, width, height, report)
        return LoadedPage(PageRecord(Page(self.name, width, height, None), lines), None)

    def _usable_lines(self, layout: Layout, width: int, height: int, report: Report) -> tuple[LineRecord, ...]:
        layout = completed(layout, width, height)
        for warning in layout.warnings:
            report.warn(Message("{0}: {1}.", self.file.shown, warning))
        return layout.lines

    def _placed(
        self, pixels: Pixels, orientation: Orientation, report: Report, *, may_ignore_tag: bool
    ) -> OrientedPage:
        height, width = pixels.shape
        layout = self._layout(width, height)
        if self.file == self.image:
            return OrientedPage(layout, pixels)
        placement = place(layout, pixels, orientation, may_ignore_tag=may_ignore_tag)
        if placement is None:
            stated = " × ".join(f"{side:g}" for side in layout.size or ())
            raise InputError(
                Message(
                    "{0} describes a page of {1}, but its image is {2} × {3} pixels, so the lines would not lie "
                    "on the ink.",
                    self.file.shown,
                    stated,
                    width,
                    height,
                )
            )
        if not placement.is_certain:
            report.warn(
                Message(
                    "The lines of {0} may not lie on their ink, because an EXIF tag turns or mirrors the image; "
                    "look at the page before you approve its text.",
                    self.file.shown,
                )
            )
        return placement

    def load(self, report: Report, *, may_ignore_tag: bool = True) -> LoadedPage:
        """Read the image, and lay the lines on it.

        With `may_ignore_tag`, an image whose EXIF tag the lines show to be out of date gives way to a copy without it.
        """
        if self.image is None:
            return self._without_image(report)
        encoded = self.part.fetch() if self.part else None
        shown = self.part.shown if self.part else str(self.image.shown)
        pixels, orientation = page_images.read_with_orientation(encoded or self.image.path, shown)
        placement = self._placed(pixels, orientation, report, may_ignore_tag=may_ignore_tag)
        height, width = placement.pixels.shape
        lines = self._usable_lines(placement.layout, width, height, report)
        image = storable_name(self.image.path.name)
        label = ""
        if placement.ignores_tag:
            encoded = page_images.untagged_copy(self.image.path, shown)
            image = storable_name(self.image.path.stem) + page_images.suffix_of(encoded, shown)
        elif self.part and encoded:
            image = self.stem + page_images.suffix_of(encoded, shown)
            label = tidy(UNWRITABLE.sub("", self.part.label))[:_LONGEST_LABEL]
            if max(width, height) < 0.95 * self.part.width:
                report.warn(
                    Message(
                        "The server gives {0} only {1} pixels wide, of the {2} that it has.",
                        shown,
                        width,
                        self.part.width,
                    )
                )
        page = Page(self.name, width, height, image, folio=folio_in(label), label=label)
        return LoadedPage(PageRecord(page, lines), placement.pixels, encoded, placement.is_certain)

    def missing_image(self) -> InputError:
        return InputError(
            Message("The image {0} for {1} was not found; put it beside that file.", self.wanted_image, self.file.shown)
        )


class NotAPageError(InputError):
    def __init__(self, file: InputFile, root: str) -> None:
        super().__init__(Message("{0} is neither PAGE-XML nor ALTO.", file.shown))
        self.root = root


def read_layout(file: InputFile) -> tuple[str, Layout]:
    with file.path.open("rb") as stream:
        root = xml.parse(stream, str(file.shown))
    if (kind := xml.local_name(root)) not in _READERS:
        raise NotAPageError(file, kind)
    return kind, _READERS[kind](root, str(file.shown), storable_name(file.path.name))
