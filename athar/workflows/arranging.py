"""The order of a project's pages, their folio numbers, and which are set aside."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from athar.domain import storable
from athar.domain.folios import sequence
from athar.errors import InputError
from athar.store import changes, records
from athar.workflows.project import Project
from recognizer.messages import Message

_LONGEST_FOLIO = 60


def move_pages(project: Project, page_ids: Collection[str], before: str | None) -> None:
    """Put the pages in front of another, or last. A folio number belongs to its leaf, and moves with it."""
    with project.database.writing() as connection:
        stored = records.stored_pages(connection)
        order = [item.page.id for item in stored]
        place = order.index(before) if before else len(order)
        ahead, behind = ([page for page in part if page not in page_ids] for part in (order[:place], order[place:]))
        moved = [page for page in order if page in page_ids]
        changes.order_pages(connection, [*ahead, *moved, *behind])
        # Where the numbers now jump, later counting must stop and not write over them.
        jumps = {
            *moved[:1],
            *behind[:1],
            *(after for page, after in pairwise(order) if page in page_ids and after not in page_ids),
        }
        for item in stored:
            if item.page.id in jumps and item.page.folio and order != [*ahead, *moved, *behind]:
                changes.put_page(connection, replace(item, folio_given=True))


def set_aside(project: Project, page_ids: Collection[str], aside: bool) -> None:
    """Such pages keep all that they have, but are not read, reviewed, numbered or exported."""
    with project.database.writing() as connection:
        for item in records.stored_pages(connection):
            if item.page.id in page_ids:
                changes.put_page(connection, replace(item, page=replace(item.page, aside=aside)))


def number_folios(project: Project, page_id: str, folio: str, *, onward: bool = True, overrule: bool = False) -> int:
    """Give a page its folio, and say how many pages were numbered.

    With `onward` the following ones are counted on, up to the next whose number was given, or past it with `overrule`.
    """
    if len(folio := storable(folio, "The folio number")) > _LONGEST_FOLIO:
        raise InputError(Message("A folio number may have at most {0} characters.", _LONGEST_FOLIO))
    with project.database.writing() as connection:
        stored = records.stored_pages(connection)
        first = next(index for index, item in enumerate(stored) if item.page.id == page_id)
        following = [item for item in stored[first + 1 :] if onward and not item.page.aside]
        done = 0
        for item, number in zip([stored[first], *following], sequence(folio), strict=False):
            if done and item.folio_given and not overrule:
                break
            changes.put_page(
                connection, replace(item, page=replace(item.page, folio=number), folio_given=bool(number) and not done)
            )
            done += 1
    return done
