"""Carry a project's text out. A file that is being written never replaces a whole one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from athar.domain import PageRecord, Status
from athar.domain.edition import Edition, fitting_marks
from athar.domain.typesetting import Book, typeset
from athar.errors import InputError
from athar.formats import alto, images, json_lines, plain_text, tei, word_edition
from athar.formats import page as page_xml
from athar.formats.files import replacing, write_atomically
from athar.formats.summary import statuses, summary
from athar.workflows.counsel import Counsel
from athar.workflows.describing import description_of
from athar.workflows.line_export import export_lines
from athar.workflows.models import naskh_font
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.reading import Reading

FORMATS = ("page", "alto", "tei", "text", "jsonl", "docx", "pdf", "lines")
FOLDER_FORMATS = {"page": page_xml, "alto": alto}


def _file_name(name: str) -> str:
    """A project may come from someone else, and its names must not lead out of the chosen folder."""
    return name.replace("/", "_").replace("\\", "_")


def _export_page(project: Project, kind: str, record: PageRecord, folder: Path, report: Report) -> None:
    """The PAGE or ALTO file, with the image beside it, as other programs expect."""
    stem = _file_name(record.page.name)
    image = stem + Path(record.page.image or "page.jpg").suffix
    target = folder / f"{stem}.xml"
    if target.exists() and not FOLDER_FORMATS[kind].is_own(target):
        raise InputError(
            f"{target} was not written by Athar in this format and is left as it is; export to an empty folder."
        )
    picture = None
    with report.surviving():
        if record.page.image and (picture := project.upright_image(record.page)):
            image = stem + images.suffix_of(picture, image)
        elif record.page.image:
            picture = project.image_path(record.page).read_bytes()
    if picture and not (folder / image).exists():
        write_atomically(folder / image, picture)
    elif picture and (folder / image).read_bytes() != picture:
        raise InputError(f"{folder / image} is another image and is left as it is; export to an empty folder.")
    write_atomically(target, FOLDER_FORMATS[kind].write(record, image, summary(statuses([record]))))


def without_evidence(page: PageRecord) -> PageRecord:
    """An edition is put together from all its pages at once, and needs a tenth of what they hold."""

    def bare(reading: Reading) -> Reading:
        return replace(reading, alternatives=(), posteriors=replace(reading.posteriors, packed=b""))

    return replace(page, lines=tuple(replace(r, reading=r.reading and bare(r.reading)) for r in page.lines))


def book_of(project: Project, pages: Iterable[PageRecord], *, diplomatic: bool = False) -> Book:
    """These pages as Word and PDF would have them."""
    edition = Edition(map(without_evidence, pages))
    counted = summary(statuses(edition.pages))
    return typeset(edition, project.title, description_of(project), counted, diplomatic=diplomatic)


def export(
    project: Project, kind: str, path: Path, report: Report, *, audit: bool = False, diplomatic: bool = False
) -> str:
    """Write one of `FORMATS`, and say how many lines have each status.

    For `page`, `alto` and `lines`, `path` is a folder. Word and PDF give a reading text unless `diplomatic`.
    """
    if kind not in FORMATS:
        raise InputError(f"There is no format called {kind}; choose one of {', '.join(FORMATS)}.")
    inside = path.resolve().is_relative_to(project.path) and path.resolve().relative_to(project.path).parts
    if inside and inside[0].startswith(("project.sqlite", "images", "models", "library", "backups")):
        raise InputError(f"{path} is part of the project itself; export somewhere else.")
    if path.exists() and path.is_dir() != (kind in (*FOLDER_FORMATS, "lines")):
        raise InputError(f"{path} is a {'folder' if path.is_dir() else 'file'}, and cannot take a {kind} export.")
    everything = project.pages()
    if not (pages := [page for page in everything if not page.aside]):
        raise InputError(f"{project.title} has no pages to export.")
    counts: Counter[Status] = Counter()
    drafts, stranded = 0, list[str]()

    def records() -> Iterator[PageRecord]:
        nonlocal drafts
        for number, page in enumerate(pages):
            report.progress(number, len(pages), "Exporting")
            record = project.record(page)
            if audit:
                pasts = (tuple(e for e in project.history(r.line.id)[1] if e not in r.log) for r in record.lines)
                record = PageRecord(
                    page, tuple(replace(r, ancestry=past) for r, past in zip(record.lines, pasts, strict=True))
                )
            counts.update(statuses([record]))
            drafts += sum(item.draft is not None for item in record.lines)
            lost = (r for r in record.lines if r.remarks and len(fitting_marks(r)) < len(r.marks(r.text)))
            stranded.extend(f"{page.name} {item.line.name}" for item in lost)
            yield record

    if kind in FOLDER_FORMATS:
        for record in records():
            with report.surviving():
                _export_page(project, kind, record, path, report)
    elif kind == "lines":
        written = export_lines(project, records(), path, report)
        return f"{summary(counts)} Written: {written}, the approved ones that have no gap and need no second look."
    elif kind == "jsonl":
        with closing(Counsel.of(project, report)) as counsel, replacing(path) as partial, partial.open("wb") as file:
            counsel.catch_up()
            file.writelines(json_lines.write(counsel.advised_page(record)) for record in records())
    elif kind == "tei":
        pages_read = records() if audit else map(without_evidence, records())
        write_atomically(path, tei.write(project.title, pages_read, description_of(project), audit=audit))
    elif kind == "docx":
        write_atomically(path, word_edition.write(book_of(project, records(), diplomatic=diplomatic)))
    elif kind == "pdf":
        from athar.formats import pdf_edition

        book = book_of(project, records(), diplomatic=diplomatic)
        write_atomically(path, pdf_edition.write(book, naskh_font(), report.warn, report.stop_if_cancelled))
    else:
        write_atomically(path, plain_text.write(records()))
    tallies = project.tallies()
    if aside := [
        page.name for page in everything if page.aside and (t := tallies.get(page.id)) and t.waiting < t.lines
    ]:
        report.warn(f"Pages that are set aside are not exported, and these have reviewed lines: {', '.join(aside)}.")
    if stranded and kind in ("tei", "docx", "pdf"):
        report.warn(
            f"Marks that no longer fit the text, or fit only a draft, are left out, in: {', '.join(stranded[:20])}."
        )
    if drafts:
        report.warn(f"Edits that are not yet approved are not exported. Lines with such edits: {drafts}.")
    return summary(counts)
