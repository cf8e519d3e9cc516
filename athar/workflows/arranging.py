"""This module reorders a project's pages, numbers their folios and sets pages aside."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from athar.domain import storable
from athar.domain.folio_numbering import sequence
from athar.errors import InputError
from athar.store import changes, records
from athar.workflows.project import Project
from recognizer.messages import Message

_LONGEST_FOLIO = 60


def _position(project: Project, order: list[str], page_id: str) -> int:
    """Return the page's index in a list of the project's page ids."""
    if page_id not in order:
        raise InputError(Message("{0} has no page with the id {1}.", project.title, page_id))
    return order.index(page_id)


def move_pages(project: Project, page_ids: Collection[str], before: str | None) -> None:
    """Move pages in front of another page, or to the end. Each page keeps its folio number.

    Args:
        project: The project to change.
        page_ids: The ids of the pages to move. They keep their order among themselves.
        before: The id of the page that is to follow them, or None to put them last.

    Raises:
        InputError: The project has no page with the id `before`.
    """
    with project.database.writing() as connection:
        stored = records.stored_pages(connection)
        old_order = [item.page.id for item in stored]
        place = _position(project, old_order, before) if before else len(old_order)
        ahead = [page_id for page_id in old_order[:place] if page_id not in page_ids]
        moved = [page_id for page_id in old_order if page_id in page_ids]
        behind = [page_id for page_id in old_order[place:] if page_id not in page_ids]
        new_order = [*ahead, *moved, *behind]
        changes.order_pages(connection, new_order)
        if new_order == old_order:
            return

        # The folio numbers now jump at these pages. Marking them as given stops later counting from overwriting them.
        jumps = {*moved[:1], *behind[:1]}
        for page_id, following in pairwise(old_order):
            if page_id in page_ids and following not in page_ids:
                jumps.add(following)
        for item in stored:
            if item.page.id in jumps and item.page.folio:
                changes.put_page(connection, replace(item, folio_given=True))


def set_aside(project: Project, page_ids: Collection[str], aside: bool) -> None:
    """Set pages aside, or bring them back into use.

    A page that is set aside keeps its lines and decisions, but is not read, reviewed, numbered or exported.

    Args:
        project: The project to change.
        page_ids: The ids of the pages.
        aside: True to set them aside, and False to bring them back.
    """
    with project.database.writing() as connection:
        for item in records.stored_pages(connection):
            if item.page.id in page_ids:
                changes.put_page(connection, replace(item, page=replace(item.page, aside=aside)))


def number_folios(project: Project, page_id: str, folio: str, *, onward: bool = True, overrule: bool = False) -> int:
    """Give a page its folio number, and count on from it through the following pages.

    Args:
        project: The project to change.
        page_id: The id of the first page to number.
        folio: Its number, such as "1r". Nothing is counted on from words such as "front cover".
        onward: Whether to number the following pages too. Pages that are set aside are skipped.
        overrule: Whether to count on past a page whose number was given explicitly. Otherwise counting stops there.

    Returns:
        How many pages were numbered.

    Raises:
        InputError: The project has no such page, or the number is too long.

    Example:
        >>> number_folios(project, project.pages()[0].id, "1r")
        3
        >>> [page.folio for page in project.pages()]
        ['1r', '1v', '2r']
    """
    folio = storable(folio, Message("The folio number"))
    if len(folio) > _LONGEST_FOLIO:
        raise InputError(Message("A folio number may have at most {0} characters.", _LONGEST_FOLIO))
    with project.database.writing() as connection:
        stored = records.stored_pages(connection)
        first = _position(project, [item.page.id for item in stored], page_id)
        to_number = [stored[first]]
        if onward:
            to_number += [item for item in stored[first + 1 :] if not item.page.aside]
        numbered = 0
        for item, number in zip(to_number, sequence(folio), strict=False):
            is_first = numbered == 0
            if not is_first and item.folio_given and not overrule:
                break
            page = replace(item.page, folio=number)
            changes.put_page(connection, replace(item, page=page, folio_given=is_first and bool(number)))
            numbered += 1
    return numbered
