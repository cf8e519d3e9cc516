"""This module says which model has read which lines. A run is one model's readings under one calibration."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, func, or_, select

from athar.domain import Status
from athar.store import changes
from athar.store.tables import decisions, drafts, lines, readings, runs
from recognizer.ctc.digit_sets import with_persian_digits
from recognizer.model import Model


def _runs_by(connection: Connection, model: Model) -> list[int]:
    """Give the numbers of the runs that had this model's weights and calibration, and its lessons if it has any."""
    query = select(runs.c.number, runs.c.calibration).where(runs.c.digest == model.digest)
    if model.teaching.lessons:
        query = query.where(runs.c.taught)
    return [row.number for row in connection.execute(query) if row.calibration == model.calibration]


def run_for(connection: Connection, model: Model) -> int:
    """Give the latest run if this model made it, and otherwise add a run."""
    latest = connection.scalar(select(func.max(runs.c.number)))
    # The same model's earlier run may have a shorter alphabet, which could not spell the new readings.
    alphabet = connection.scalar(select(runs.c.alphabet).where(runs.c.number == latest))
    has_same_alphabet = alphabet == with_persian_digits(model.codec).alphabet
    if latest is not None and latest in _runs_by(connection, model) and has_same_alphabet:
        return int(latest)
    return changes.add_run(connection, model)


def unread_lines(
    connection: Connection, models: Sequence[Model], *, decided: bool = True, only_page: str = ""
) -> dict[str, set[str]]:
    """List, by page, the lines with an outline that have no reading, or whose latest is by none of these models.

    With no models, any reading counts. Without `decided`, a line that has some reading is left out if it has a
    decision, a draft or markup. `only_page` is the id of the one page to look at.
    """
    has_no_reading = lines.c.reading.is_(None)
    query = select(lines.c.page_id, lines.c.id).outerjoin_from(lines, readings, readings.c.number == lines.c.reading)
    query = query.where(lines.c.retired.is_(False), func.length(lines.c.polygon) > 0)
    if models:
        own_runs = [number for model in models for number in _runs_by(connection, model)]
        query = query.where(or_(has_no_reading, readings.c.run.not_in(own_runs)))
    else:
        query = query.where(has_no_reading)
    if not decided:
        has_draft = select(drafts.c.line_id).where(drafts.c.line_id == lines.c.id).exists()
        marked_lines = select(decisions.c.line_id).where(decisions.c.line_id == lines.c.id)
        has_markup = marked_lines.where(decisions.c.mark.is_not(None)).exists()
        is_untouched = (lines.c.status == Status.UNREVIEWED) & ~has_draft & ~has_markup
        query = query.where(or_(has_no_reading, is_untouched))
    if only_page:
        query = query.where(lines.c.page_id == only_page)
    unread = defaultdict(set)
    for page_id, line_id in connection.execute(query):
        unread[page_id].add(line_id)
    return unread
