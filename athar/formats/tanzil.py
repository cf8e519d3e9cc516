"""The Qur'an in Tanzil's `sura|verse|text` form."""

import re

from athar.domain import Work
from athar.errors import InputError
from athar.formats.work_builder import WorkBuilder

VERSE = re.compile(r"\s*(\d{1,3})\|(\d{1,3})\|(.*)")


def read(text: str, shown: str) -> Work:
    builder = WorkBuilder()
    for number, row in enumerate(text.splitlines(), 1):
        if verse := VERSE.match(row):
            builder.begin(f"{int(verse[1])}:{int(verse[2])}")
            builder.add(verse[3])
        elif row.strip() and not row.lstrip().startswith("#"):
            raise InputError(
                f"Line {number} of {shown} is not of the form sura|verse|text, as the lines before it are."
            )
    return builder.finish("القرآن الكريم")
