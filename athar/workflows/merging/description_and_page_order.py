"""This module merges the descriptions of two copies of a project, and warns of differences between their pages."""

from dataclasses import fields, replace

from athar.domain.manuscript_description import Description, free_siglum
from athar.store import changes, records
from athar.store.database import Connection
from athar.store.merge_reads_and_writes import ProjectContents
from athar.workflows import describing
from athar.workflows.report import Report
from recognizer.messages import Message

MOST_NAMED = 20
"""A warning names at most this many pages or lines."""


def _merged_witnesses(own: Description, other: Description, report: Report) -> tuple[tuple[str, str], ...]:
    """Return the witnesses of both copies. A siglum that they use differently gets all its names, and a warning."""
    names_by_siglum = dict(own.witnesses)
    for siglum, their_names in other.witnesses:
        our_names = names_by_siglum.get(siglum, their_names)
        names = sorted({*our_names.split(" | "), *their_names.split(" | ")})
        joined = " | ".join(names)
        names_by_siglum[siglum] = joined
        if len(names) > 1:
            report.warn(Message("The siglum {0} stands for more than one witness: {1}.", siglum, joined))
    return tuple(names_by_siglum.items())


def _with_our_sigla(own: Description, other: Description, report: Report) -> Description:
    """Return the other copy's description with sigla for its cited works that suit ours.

    A variant from the library records its work and not a siglum, so the siglum can change without harm.
    """
    our_sigla = {(title, author): siglum for siglum, title, author in own.cited_works}
    our_names = dict(own.witnesses)
    their_names = dict(other.witnesses)
    taken = {own.siglum, other.siglum, *our_names, *their_names}
    renamed = {}
    for siglum, title, author in other.cited_works:
        means_another = siglum == own.siglum or our_names.get(siglum, their_names[siglum]) != their_names[siglum]
        if (title, author) in our_sigla:
            renamed[siglum] = our_sigla[title, author]
        elif means_another:
            renamed[siglum] = free_siglum({*taken, *renamed.values()}, is_edition=True)
        if renamed.get(siglum, siglum) != siglum:
            report.warn(
                Message("{0} has the siglum {1} here, where the other copy has {2}.", title, renamed[siglum], siglum)
            )
    witnesses = tuple((renamed.get(siglum, siglum), name) for siglum, name in other.witnesses)
    works = tuple((renamed.get(siglum, siglum), title, author) for siglum, title, author in other.cited_works)
    return replace(other, witnesses=witnesses, cited_works=works)


def merge_descriptions(connection: Connection, source: Connection, report: Report) -> None:
    """Fill in what our description leaves empty, and warn where the other copy, `source`, says something else."""
    own = describing.parsed(records.setting(connection, describing.SETTING))
    other = describing.parsed(records.setting(source, describing.SETTING))
    other = _with_our_sigla(own, other, report)
    values = {field.name: getattr(own, field.name) or getattr(other, field.name) for field in fields(own)}
    values["witnesses"] = _merged_witnesses(own, other, report)
    values["cited_works"] = tuple(dict.fromkeys((*own.cited_works, *other.cited_works)))
    for name, value in values.items():
        their_value = getattr(other, name)
        if isinstance(value, str) and their_value not in ("", value):
            report.warn(Message("The description keeps your {0}, where the other copy has {1}.", value, their_value))
    merged = replace(own, **values)
    if merged != own:
        changes.put_setting(connection, describing.SETTING, describing.serialised(merged))


def warn_of_page_differences(ours: ProjectContents, theirs: ProjectContents, report: Report) -> None:
    """Warn if the copies order, number or set aside their pages differently, since a merge leaves that as it is."""
    our_order = [page_id for page_id in ours.pages if page_id in theirs.pages]
    their_order = [page_id for page_id in theirs.pages if page_id in ours.pages]
    if our_order != their_order:
        report.warn(Message("The other copy has its pages in another order. Yours stays."))
    names = []
    for page_id in our_order:
        own = ours.pages[page_id].page
        other = theirs.pages[page_id].page
        if own.aside != other.aside or other.folio not in ("", own.folio):
            names.append(own.name)
    if names:
        listed = ", ".join(names[:MOST_NAMED])
        report.warn(
            Message("The other copy numbers these pages or sets them aside otherwise; yours stays: {0}.", listed)
        )
