"""This module makes a known text out of a project's approved lines and the machine's text of its unreviewed ones."""

from collections.abc import Sequence

from athar.domain import MACHINE_LABEL, LineRecord, Page, Region, Status, Work
from athar.errors import InputError, UserError
from athar.evidence.suggestions.rejected_changes import without_rejected_changes
from athar.evidence.suggestions.suggester import Suggester
from athar.formats.known_texts.work_builder import WorkBuilder
from athar.workflows.models.build_and_choose_language_model import project_language_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message
from recognizer.reading import Reading


def _suggester_of(project: Project, pages: Sequence[Page], report: Report) -> Suggester:
    """Return a suggester that has the project's language model and has learnt from its approved lines."""
    try:
        suggester = Suggester(project_language_model(project))
    except UserError as error:
        report.warn(Message("{0} Athar goes on without a language model.", error.message))
        suggester = Suggester(None)
    for number, page in enumerate(pages):
        report.progress(number, len(pages), Message("Reading the approved lines of {0}", project.title))
        for record in project.record(page).lines:
            if record.status is Status.APPROVED:
                visual = record.reading.visual if record.reading else ""
                suggester.learn(record.line.id, visual, record.text)
    for line_id in iter(suggester.untried, None):
        report.stop_if_cancelled()
        reading = project.line(line_id).reading
        if reading:
            suggester.try_on(line_id, reading)
        else:
            suggester.learn(line_id, "", None)
    return suggester


def _machine_text(record: LineRecord, suggester: Suggester, nearby: Sequence[Reading]) -> str | None:
    """Return the best text that a machine has for a line, or None if no machine has read it.

    The project's own library has no say in it. Otherwise an edition's words would pass for this manuscript's, and the
    reading of a project in that library would come back to vouch for itself.
    """
    if record.reading:
        advice = suggester.advise(record.line.id, record.reading, nearby=nearby)
        return without_rejected_changes(advice, record.rejected).text
    imported = [transcript.text for transcript in record.transcripts if transcript.by_machine]
    return imported[-1] if imported else None


def project_text(project: Project, report: Report) -> Work:
    """Return a project's text, cited by page and line. The citation of a line of machine text ends with a label.

    The running text comes first. Approved lines from outside it come last, so that they do not interrupt it.
    Doubtful and illegible lines, and pages that are set aside, are left out.
    """
    pages = [page for page in project.pages() if not page.aside]
    suggester = _suggester_of(project, pages, report)
    running_text: list[tuple[str, str]] = []
    outside_text: list[tuple[str, str]] = []
    unread = 0
    for number, page in enumerate(pages):
        report.progress(number, len(pages), Message("Taking the text of {0}", project.title))
        lines = project.record(page).lines
        nearby = [record.reading for record in lines if record.reading]
        for record in lines:
            report.stop_if_cancelled()
            place = f"{page.name}, line {record.line.name}"
            is_running = record.line.region is Region.BODY
            if record.status is Status.APPROVED:
                part = running_text if is_running else outside_text
                part.append((place, record.text))
            elif record.status is Status.UNREVIEWED and is_running:
                text = _machine_text(record, suggester, nearby)
                if text is None:
                    unread += 1
                else:
                    running_text.append((f"{place} {MACHINE_LABEL}", text))
    builder = WorkBuilder(stop_if_cancelled=report.stop_if_cancelled)
    for place, text in (*running_text, *outside_text):
        builder.begin(place)
        builder.add(text)
    work = builder.finish(project.title)
    if not work.text:
        raise InputError(Message("{0} has no text to add; read its pages or approve some lines first.", project.title))
    if unread:
        report.warn(
            Message("Lines of {0} that are neither read nor approved are left out: {1}.", project.title, unread)
        )
    return work
