"""What two copies of a project differ in besides their lines: the description, and the order of the pages."""

from dataclasses import fields, replace

from athar.store import changes, records
from athar.store.database import Connection
from athar.store.merge_queries import ProjectContents
from athar.workflows import describing
from athar.workflows.report import Report
from recognizer.messages import Message

MOST_NAMED = 20
"""A warning names at most this many pages or lines."""


def merge_descriptions(connection: Connection, source: Connection, report: Report) -> None:
    """Fill in what our description leaves empty, and warn where the other copy says something else."""
    own = describing.parsed(records.setting(connection, describing.SETTING))
    other = describing.parsed(records.setting(source, describing.SETTING))
    filled = {item.name: getattr(own, item.name) or getattr(other, item.name) for item in fields(own)}
    named = dict(own.witnesses)
    for siglum, name in other.witnesses:
        names = sorted({*named.get(siglum, name).split(" | "), *name.split(" | ")})
        named[siglum] = " | ".join(names)
        if len(names) > 1:
            report.warn(Message("The siglum {0} stands for more than one witness: {1}.", siglum, named[siglum]))
    filled["witnesses"] = tuple(named.items())
    for key, value in filled.items():
        if isinstance(value, str) and getattr(other, key) not in ("", value):
            report.warn(
                Message("The description keeps your {0}, where the other copy has {1}.", value, getattr(other, key))
            )
    both = replace(own, **filled)
    if both != own:
        changes.put_setting(connection, describing.SETTING, describing.serialised(both))


def warn_of_page_differences(ours: ProjectContents, theirs: ProjectContents, report: Report) -> None:
    """Name the differences that a merge leaves, so that no one takes them to have been merged."""
    pairs = [(stored.page, theirs.pages[key].page) for key, stored in ours.pages.items() if key in theirs.pages]
    if [own.id for own, _ in pairs] != [key for key in theirs.pages if key in ours.pages]:
        report.warn(Message("The other copy has its pages in another order. Yours stays."))
    names = [own.name for own, other in pairs if own.aside != other.aside or other.folio not in ("", own.folio)]
    if names:
        listed = ", ".join(names[:MOST_NAMED])
        report.warn(
            Message("The other copy numbers these pages or sets them aside otherwise; yours stays: {0}.", listed)
        )
