"""This module reads pages with no project: one page into memory, or many into a folder."""

from pathlib import Path

from athar.api.arguments import Pages, page_range
from athar.api.page_and_line_results import ReadPage
from athar.errors import explaining_file_errors
from athar.workflows import transcription
from athar.workflows.local_files.path_arguments import AnyPath, Paths
from athar.workflows.report import Report, given_or_raising
from athar.workflows.transcription.read_and_save_one_page import PageSource, read_page


def read(
    source: PageSource,
    *,
    model: str | Path | None = None,
    page: int | None = None,
    line: bool = False,
    report: Report | None = None,
) -> ReadPage:
    """Find the lines of one page and read them.

    Args:
        source: The path of an image, a PDF, or a PAGE or ALTO file; a PIL image; or a grey, RGB or RGBA array.
        model: A model's name or path. By default the shipped model that suits the page reads it.
        page: The page to read within a PDF or a TIFF, counted from 1.
        line: The image is one line, so no lines have to be found.
        report: It collects the warnings, which otherwise become Python warnings.

    Returns:
        The page, with its lines in reading order.

    Raises:
        UserError: The source is missing or damaged, or holds more than one page.

    Example:
        >>> page = athar.read("pages/1r.jpg")
        >>> page.lines[0].text
        'بسم الله الرحمن الرحيم'
    """
    with explaining_file_errors(), given_or_raising(report) as used:
        loaded, image = read_page(source, used, model=model, page=page, is_line=line)
    return ReadPage(loaded, image)


def transcribe(
    inputs: Paths,
    output: AnyPath,
    *,
    format: str = "page",
    model: str | Path | None = None,
    library: Paths = (),
    lines: bool = False,
    pages: Pages = "",
    jobs: int | None = None,
    replace: bool = False,
    proposal: bool = False,
    report: Report | None = None,
) -> list[Path]:
    """Read any number of pages, and write one file for each. The same call again passes over the finished pages.

    Args:
        inputs: One path or several, of images, PDFs, PAGE or ALTO files, IIIF manifests or folders.
        output: The folder to write to.
        format: One of `page`, `alto`, `tei`, `text` and `jsonl`.
        model: A model's name or path. By default the shipped model that suits each page reads it.
        library: Known texts in which `jsonl` gives each line's parallel.
        lines: Each image is one line.
        pages: A range such as `3-10, 15`, or numbers, within each PDF, TIFF or manifest.
        jobs: The number of processes to read in. By default threads read the pages.
        replace: Move a file that you made or edited into `.replaced/`, instead of refusing to write over it.
        proposal: Write the best text that the ink, the language model and `library` give, and not the visual reading.
        report: It collects the warnings and the files that failed, and then those raise no error.

    Returns:
        The paths of the files, in the order of the pages.

    Raises:
        UserError: An argument is wrong, or a file failed and no report was given. The other files are written first.

    Example:
        >>> [path.name for path in athar.transcribe("pages", "out", format="text")]
        ['1r.txt', '1v.txt', '2r.txt']
    """
    with explaining_file_errors(), given_or_raising(report) as used:
        return transcription.transcribe(
            inputs,
            output,
            used,
            kind=format,
            model=model,
            library=library,
            lines=lines,
            pages=page_range(pages),
            jobs=jobs,
            replace=replace,
            proposal=proposal,
        )
