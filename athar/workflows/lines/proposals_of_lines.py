"""This module gives the proposals of lines from anywhere in a project, for jobs that run apart from reviewing."""

from collections.abc import Collection, Iterator
from contextlib import closing

from athar.domain import LineRecord, Status
from athar.workflows.counsel import Counsel
from athar.workflows.project import Project
from athar.workflows.report import Report


def untouched_with_advice(project: Project, line_ids: Collection[str], report: Report) -> Iterator[LineRecord]:
    """Yield, with its advice, each of these lines that would open with its proposal.

    Those are the lines that have been read, and have no decision, conflict or draft. The project's own words have no
    say here, because learning them takes as long as the project is large.
    """
    if not line_ids:
        return
    page_ids = {project.page_of(line_id) for line_id in line_ids}
    with closing(Counsel.of(project, Report())) as counsel:
        for page_id in filter(None, page_ids):
            page = project.record(project.page(page_id))
            for index, record in enumerate(page.lines):
                is_untouched = record.status is Status.UNREVIEWED and record.draft is None and not record.rivals
                if record.line.id in line_ids and record.reading and is_untouched:
                    report.stop_if_cancelled()
                    yield counsel.advised(page, index)
