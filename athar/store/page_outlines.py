"""This module reads and writes the stored outlines of a page's regions."""

from sqlalchemy import Connection, bindparam, insert, select

from athar.domain.regions.stored_outlines import Outlines
from athar.store.tables import region_outlines

_OF_PAGE = select(region_outlines.c.outlines).where(region_outlines.c.page_id == bindparam("page"))


def outlines_of(connection: Connection, page_id: str) -> Outlines:
    """Return the outlines that a file gave the page's regions, or that a person drew."""
    return connection.scalar(_OF_PAGE, {"page": page_id}) or ()


def put_outlines(connection: Connection, page_id: str, outlines: Outlines) -> None:
    """Replace the page's outlines. A change gets a higher number than any before, so that backups notice it."""
    if outlines != outlines_of(connection, page_id):
        replacing = insert(region_outlines).prefix_with("OR REPLACE")
        connection.execute(replacing, {"page_id": page_id, "outlines": outlines})
