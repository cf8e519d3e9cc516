"""This module shows a page in a notebook, with each line's ink above its text."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape

from athar.domain import LineRecord, PageRecord


def _line_html(record: LineRecord, picture: bytes | None) -> str:
    ink = ""
    if picture:
        address = "data:image/png;base64," + b64encode(picture).decode()
        ink = f'<img alt="" style="display: block; max-width: 100%; max-height: 4.5em" src="{address}">'
    text = f'<div style="font: 1.5em Amiri, serif">{escape(record.text)}</div>'
    return f'<div dir="{record.direction.value}" style="margin-bottom: 0.8em; text-align: start">{ink}{text}</div>'


def page_html(page: PageRecord, pictures: Mapping[str, bytes]) -> str:
    """Return HTML that needs no other file. `pictures` has a PNG for each line's id."""
    heading = f"<p><b>{escape(page.page.name)}</b>: a machine's reading, which no person has reviewed.</p>"
    lines = "".join(_line_html(record, pictures.get(record.line.id)) for record in page.lines)
    return f'<div style="max-width: 60em">{heading}{lines}</div>'
