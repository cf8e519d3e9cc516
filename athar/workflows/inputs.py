"""From the files that a user offered to pages: which image goes with which XML, and what each is called."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PureWindowsPath

from athar.domain import UNWRITABLE, Line, LineRecord, Page, PageRecord, Transcript, storable
from athar.errors import InputError
from athar.formats import alto, images, xml
from athar.formats import page as page_xml
from athar.formats.files import decode
from athar.formats.layout import Layout, completed, scale_to
from athar.workflows.finding import Offered, caseless, offered_files
from athar.workflows.report import Report
from recognizer.arrays import Pixels
from recognizer.geometry import bounds, box
from recognizer.text import tidy

_READERS = {page_xml.ROOT: page_xml.read, alto.ROOT: alto.read}
# The tables of contents that eScriptorium, Transkribus and OCR-D put beside the pages.
_CONTENTS = {"mets", "trpDocMetadata", "trpDoc"}
_TRUTH = ".gt.txt"


def writable(name: str) -> str:
    """A file's name as text that can be stored and exported."""
    return tidy(UNWRITABLE.sub("_", name)) or "_"


@dataclass(frozen=True)
class LoadedPage:
    record: PageRecord
    pixels: Pixels | None
    """Grey."""


@dataclass(frozen=True)
class PageInput:
    file: Offered
    """The XML file, or the image where there is none."""
    image: Offered | None
    is_line: bool = False
    truth: Path | None = None
    """A line image's transcription."""
    name: str = ""
    stated_image: str = ""
    """What the XML file calls its image."""

    @property
    def wanted_image(self) -> str:
        return PureWindowsPath(self.stated_image).name or f"{self.stem}.jpg"

    @property
    def stem(self) -> str:
        return writable(self.file.path.stem)

    def names(self) -> Iterator[str]:
        """What the page could be called, shortest first."""
        folders = [part for part in self.file.shown.absolute().parent.parts[1:] if part != ".."]
        for depth in range(min(len(folders), 4) + 1):
            parts = [part.removesuffix(".zip") for part in folders[len(folders) - depth :]]
            yield writable("-".join([*parts, self.stem]))

    def _layout(self, width: int, height: int) -> Layout:
        if self.file != self.image:
            return _read_layout(self.file)[1]
        if not self.is_line:
            return Layout("", None, ())
        transcripts: tuple[Transcript, ...] = ()
        if self.truth:
            shown = str(self.file.shown.with_name(self.truth.name))
            if text := storable(decode(self.truth.read_bytes(), shown), shown):
                transcripts = (Transcript(text, writable(self.truth.name)),)
        return Layout("", None, (LineRecord(Line("l1", box(0, 0, width, height)), transcripts=transcripts),))

    def load(self, report: Report) -> LoadedPage:
        pixels = images.read_image(self.image.path, str(self.image.shown)) if self.image else None
        height, width = (0, 0) if pixels is None else pixels.shape
        layout = self._layout(width, height)
        if pixels is None:
            corners = [point for item in layout.lines for point in item.line.polygon + item.line.baseline]
            width, height = (max(1, round(side)) for side in layout.size or bounds([(1, 1), *corners])[2:])
        if (scaled := scale_to(layout, width, height)) is None:
            stated = " × ".join(f"{side:g}" for side in layout.size or ())
            raise InputError(
                f"{self.file.shown} describes a page of {stated}, but its image is {width} × {height}"
                " pixels, so the lines would not lie on the ink."
            )
        layout = completed(scaled, width, height)
        for warning in layout.warnings:
            report.warn(f"{self.file.shown}: {warning}.")
        page = Page(self.name, width, height, writable(self.image.path.name) if self.image else None)
        return LoadedPage(PageRecord(page, layout.lines), pixels)

    def missing_image(self) -> InputError:
        return InputError(
            f"The image {self.wanted_image} for {self.file.shown} was not found; put it beside that file."
        )


class _NotAPageError(InputError):
    def __init__(self, file: Offered, root: str) -> None:
        super().__init__(f"{file.shown} is neither PAGE-XML nor ALTO.")
        self.root = root


def _read_layout(file: Offered) -> tuple[str, Layout]:
    with file.path.open("rb") as stream:
        root = xml.parse(stream, str(file.shown))
    if (kind := xml.local_name(root)) not in _READERS:
        raise _NotAPageError(file, kind)
    return kind, _READERS[kind](root, str(file.shown), writable(file.path.name))


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in images.SUFFIXES


class _Neighbours:
    """Finds a file's companions whatever their letter case, listing each folder once."""

    def __init__(self, files: Sequence[Offered]) -> None:
        self._listing = cache(self._list)
        self._offered = {file.path: file for file in files}

    @staticmethod
    def _list(folder: Path) -> dict[str, Path]:
        """Files by name; images by their stem and a slash too."""
        paths = sorted(folder.iterdir()) if folder.is_dir() else []
        listing = {caseless(path.stem) + "/": path for path in paths if _is_image(path)}
        return listing | {caseless(path.name): path for path in paths}

    def truth(self, image: Path) -> Path | None:
        # OCRopus and kraken put `0001.gt.txt` beside `0001.bin.png`.
        stems = (image.stem, image.stem.removesuffix(".bin").removesuffix(".nrm"))
        return next(filter(None, (self._listing(image.parent).get(caseless(s + _TRUTH)) for s in stems)), None)

    def image(self, file: Offered, stated: str) -> Offered | None:
        """Only names count: a path in an XML file leads nowhere outside that file's own surroundings."""
        given = PureWindowsPath(stated)
        here = file.path.parent
        below = given.parts[:-1] if not given.anchor and ".." not in given.parts else ()
        # Transkribus keeps images above the XML files, and OCR-D names them from there.
        folders = [here.joinpath(*below), here, here.parent.joinpath(*below), here.parent]
        by_stem = [caseless(stem) + "/" for stem in (given.stem, file.path.stem, Path(file.path.stem).stem)]
        places = [(here, key) for key in by_stem] + [(here.parent, key) for key in by_stem]
        places[:0] = [(folder, caseless(given.name)) for folder in folders[:2]]
        places[5:5] = [(folder, caseless(given.name)) for folder in folders[2:]]
        for folder, key in places:
            if (path := self._listing(folder).get(key)) and _is_image(path):
                exact = path.with_name(given.name) if key == caseless(given.name) else path
                path = exact if exact in self._offered else path
                return self._offered.get(path, Offered(path, path, named=False))
        return None


def _with_strays(pages: Sequence[PageInput], images: Iterable[Offered]) -> list[PageInput]:
    """Give a page an image from elsewhere among the inputs, if it is the only one to want the only one so named."""
    strays = defaultdict(list)
    for image in images:
        strays[caseless(image.path.name)].append(image)
    wanted = Counter(caseless(item.wanted_image) for item in pages if not item.image)
    only = {name: strays[name][0] for name, pages_wanting in wanted.items() if pages_wanting == len(strays[name]) == 1}
    return [replace(item, image=item.image or only.get(caseless(item.wanted_image))) for item in pages]


def _described_pages(
    files: Sequence[Offered], neighbours: _Neighbours, report: Report
) -> tuple[list[PageInput], set[Path]]:
    """The pages that XML files describe, and every image that an XML file has a claim on."""
    described: list[tuple[str, PageInput]] = []
    claimed: list[Offered | None] = []
    for number, file in enumerate(files):
        report.progress(number, len(files), "Looking through the files")
        try:
            kind, layout = _read_layout(file)
        except _NotAPageError as error:
            if file.named:
                report.fail(str(error))
            elif error.root not in _CONTENTS:
                report.warn(str(error))
        except (InputError, OSError):
            claimed.append(neighbours.image(file, ""))
            with report.surviving():
                raise
        else:
            claimed.append(neighbours.image(file, layout.image))
            described.append((kind, PageInput(file, claimed[-1], stated_image=layout.image)))
    # Transkribus exports each page twice, and its PAGE says more than its ALTO.
    in_page = {(item.image, item.stem) for kind, item in described if kind == page_xml.ROOT and item.image}
    pages = []
    for kind, item in described:
        if kind == alto.ROOT and (item.image, item.stem) in in_page:
            report.warn(f"{item.file.shown} was left out, because a PAGE file describes the same page.")
        else:
            pages.append(item)
    return pages, {image.path for image in claimed if image}


def _named(pages: Sequence[PageInput]) -> list[PageInput]:
    """Each page under its stem, or with as many folders as set it apart from pages of the same stem."""
    groups = defaultdict(list)
    for item in pages:
        groups[caseless(item.stem)].append(item)
    names: dict[PageInput, str] = {}
    for group in groups.values():
        depths = [list(map(caseless, names)) for names in zip(*(item.names() for item in group), strict=False)]
        depth = max(range(len(depths)), key=lambda depth: len(set(depths[depth])))
        names |= {item: list(item.names())[depth] for item in group}
    taken: Counter[str] = Counter()
    named = []
    for item in pages:
        name = names[item]
        while taken[caseless(name)]:
            taken[caseless(names[item])] += 1
            name = f"{names[item]}-{taken[caseless(names[item])]}"
        taken[caseless(name)] += 1
        named.append(replace(item, name=name))
    return named


@contextmanager
def page_inputs(inputs: Iterable[Path], report: Report, *, lines: bool = False) -> Iterator[list[PageInput]]:
    """The pages among `inputs`. With `lines`, or with a .gt.txt beside it, an image is a single line."""
    inputs = list(inputs)
    failures = len(report.failures)
    with offered_files(inputs, report) as files:
        neighbours = _Neighbours(files)
        pages, claimed = _described_pages([f for f in files if f.path.suffix.lower() == ".xml"], neighbours, report)
        pages = _with_strays(pages, (f for f in files if _is_image(f.path) and f.path not in claimed))
        claimed |= {item.image.path for item in pages if item.image}
        for file in files:
            if _is_image(file.path):
                if file.path not in claimed:
                    truth = neighbours.truth(file.path)
                    pages.append(PageInput(file, file, lines or truth is not None, truth))
            elif file.path.suffix.lower() != ".xml" and not caseless(file.path.name).endswith(_TRUTH):
                message = f"{file.shown} is not a page image, PAGE-XML, ALTO or a zip of these."
                if file.named:
                    report.fail(message)
                elif file.path.suffix.lower() in (".pdf", ".heic", ".zip"):
                    report.warn(message)
        if not pages and len(report.failures) == failures:
            report.fail(f"There are no page images, PAGE or ALTO files in {', '.join(map(str, inputs))}.")
        order = {file.path: index for index, file in enumerate(files)}
        yield _named(sorted(pages, key=lambda item: order[item.file.path]))
