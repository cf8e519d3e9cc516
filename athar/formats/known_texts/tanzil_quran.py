"""The Qur'an in Tanzil's `sura|verse|text` form."""

import re
from itertools import dropwhile

from athar.domain import Work
from athar.errors import InputError
from athar.formats.known_texts.work_builder import WorkBuilder
from recognizer.messages import Message

# A spreadsheet saves the same table with tabs, or with quotes.
_VERSE = re.compile(r'\s*"?(\d{1,3})"? ?([|\t]) ?"?(\d{1,3})"? ?\2(.*)')
_EMPTY = '|\t;," '


def _rows(text: str) -> list[tuple[int, str]]:
    rows = enumerate(text.splitlines(), 1)
    return [(number, row) for number, row in rows if row.strip(_EMPTY) and not row.lstrip().startswith("#")]


def recognises(text: str) -> bool:
    rows = _rows(text[:8192])
    return 2 * sum(bool(_VERSE.match(row)) for _, row in rows) >= len(rows) > 0


def read(text: str, shown: str) -> Work:
    """Rows above the first verse are taken for a title."""
    builder = WorkBuilder()
    for number, row in dropwhile(lambda item: not _VERSE.match(item[1]), _rows(text)):
        if (verse := _VERSE.match(row)) is None:
            raise InputError(
                Message("Line {0} of {1} is not of the form sura|verse|text, as those before it are.", number, shown)
            )
        builder.begin(f"{int(verse[1])}:{int(verse[3])}")
        builder.add(verse[4].strip(_EMPTY))
    return builder.finish("القرآن الكريم")
