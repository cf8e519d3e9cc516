"""From the files that a user offered to pages: which image goes with which XML, and what each is called."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path, PureWindowsPath

from athar.errors import InputError
from athar.formats.images import iiif_manifest, pdf_pages
from athar.formats.images import page_images as images
from athar.formats.layout_xml import alto, page_xml
from athar.workflows.inputs.input_files import InputFile, caseless, offered_files
from athar.workflows.inputs.many_page_files import PageRange, file_parts, is_link, linked, manifest_in, manifest_parts
from athar.workflows.inputs.page_input import NotAPageError, PageInput, read_layout
from athar.workflows.local_files.path_arguments import Paths, as_list, as_path
from athar.workflows.report import Report
from recognizer.messages import Message

# The tables of contents that eScriptorium, Transkribus and OCR-D put beside the pages.
_CONTENTS = {"mets", "trpDocMetadata", "trpDoc"}
_TRUTH = ".gt.txt"
# Files in a folder that may well hold pages, so that passing over them deserves a word.
_UNREAD = (".zip", ".djvu", ".gif", ".avif", ".dng")


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in images.SUFFIXES


class _Neighbours:
    """Finds a file's companions whatever their letter case, listing each folder once."""

    def __init__(self, files: Sequence[InputFile]) -> None:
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

    def image(self, file: InputFile, stated: str) -> InputFile | None:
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
                return self._offered.get(path, InputFile(path, path, named=False))
        return None


def _with_strays(pages: Sequence[PageInput], images: Iterable[InputFile]) -> list[PageInput]:
    """Give a page an image from elsewhere among the inputs, if it is the only one to want the only one so named."""
    strays = defaultdict(list)
    for image in images:
        strays[caseless(image.path.name)].append(image)
    wanted = Counter(caseless(item.wanted_image) for item in pages if not item.image)
    only = {name: strays[name][0] for name, pages_wanting in wanted.items() if pages_wanting == len(strays[name]) == 1}
    return [replace(item, image=item.image or only.get(caseless(item.wanted_image))) for item in pages]


def _described_pages(
    files: Sequence[InputFile], neighbours: _Neighbours, report: Report
) -> tuple[list[PageInput], set[Path]]:
    """The pages that XML files describe, and every image that an XML file has a claim on."""
    described: list[tuple[str, PageInput]] = []
    claimed: list[InputFile | None] = []
    for number, file in enumerate(files):
        report.progress(number, len(files), Message("Looking through the files"))
        try:
            kind, layout = read_layout(file)
        except NotAPageError as error:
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
            report.warn(Message("{0} was left out, because a PAGE file describes the same page.", item.file.shown))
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


def _looks_like_manifest(path: Path) -> bool:
    with path.open("rb") as file:
        return b"iiif.io/api/presentation" in file.read(4096).replace(b"\0", b"").replace(b"\\", b"")


def _pictures(
    file: InputFile,
    neighbours: _Neighbours,
    lines: bool,
    chosen: PageRange,
    pdf_reader: pdf_pages.PdfReader,
    report: Report,
    stack: ExitStack,
) -> list[PageInput]:
    """The pages of a file that is not XML."""
    suffix = file.path.suffix.lower()
    if _is_image(file.path) or suffix == pdf_pages.SUFFIX:
        parts = file_parts(file, chosen, pdf_reader)
        if parts:
            return [PageInput(file, file, lines, part=part) for part in parts]
        truth = neighbours.truth(file.path)
        return [PageInput(file, file, lines or truth is not None, truth)]
    if file.named and (suffix in iiif_manifest.SUFFIXES or _looks_like_manifest(file.path)):
        return [PageInput(file, file, lines, part=part) for part in manifest_parts(file, chosen, report, stack)]
    message = f"{file.shown} is not a page image, a PDF, PAGE-XML, ALTO, a IIIF manifest or a zip of these."
    if file.named:
        report.fail(message)
    elif suffix in iiif_manifest.SUFFIXES and _looks_like_manifest(file.path):
        report.warn(
            Message("{0} is a IIIF manifest; add that file itself if Athar is to download its pages.", file.shown)
        )
    elif suffix in _UNREAD:
        report.warn(message)
    return []


@contextmanager
def page_inputs(inputs: Paths, report: Report, *, lines: bool = False, pages: str = "") -> Iterator[list[PageInput]]:
    """The pages among `inputs`, which are paths and the addresses of manifests.

    With `lines`, or with a .gt.txt beside it, an image is a single line. `pages` is a range within each volume.
    """
    inputs = as_list(inputs)
    chosen = PageRange(pages)
    failures = len(report.failures)
    paths = [as_path(given) for given in inputs if not is_link(given)]
    with offered_files(paths, report) as files, ExitStack() as stack:
        neighbours = _Neighbours(files)
        pdf_reader = stack.enter_context(closing(pdf_pages.PdfReader()))
        found, claimed = _described_pages([f for f in files if f.path.suffix.lower() == ".xml"], neighbours, report)
        found = _with_strays(found, (f for f in files if _is_image(f.path) and f.path not in claimed))
        claimed |= {item.image.path for item in found if item.image}
        for file in files:
            report.stop_if_cancelled()
            if file.path not in claimed and not caseless(file.path.name).endswith((".xml", _TRUTH)):
                with report.surviving():
                    found += _pictures(file, neighbours, lines, chosen, pdf_reader, report, stack)
        order = {file.path: index for index, file in enumerate(files)}
        found.sort(key=lambda item: order[item.file.path])
        for link in dict.fromkeys(manifest_in(str(given)) for given in inputs if is_link(given)):
            with report.surviving():
                parts = manifest_parts(link, chosen, report, stack)
                found += [PageInput(linked(link), linked(link), lines, part=part) for part in parts]
        if not found and len(report.failures) == failures:
            report.fail(
                Message("There are no page images, PDF, PAGE or ALTO files in {0}.", ", ".join(map(str, inputs)))
            )
        if pages.strip() and any(not item.part for item in found):
            report.warn(
                Message("A range of pages applies within a PDF, a TIFF or a manifest; other inputs are taken whole.")
            )
        yield _named(found)
