"""Lines to learn from on pages that no one has transcribed: those that a model reads well enough already."""

from collections.abc import Iterator

from athar.domain import LineRecord
from athar.evidence.adviser import Adviser
from athar.workflows.language import load_language_model
from athar.workflows.page_reader import PageReader
from recognizer.arrays import Pixels

_SURE = 0.78
_SHORTEST = 9


def self_labelled(reader: PageReader, pixels: Pixels) -> Iterator[tuple[LineRecord, str]]:
    """Each such line with its suggestion, in which the language model has put right some of the model's errors."""
    adviser = Adviser(load_language_model(None))
    for record in reader.find(pixels):
        if record.reading and record.reading.confidence > _SURE and len(record.text) >= _SHORTEST:
            yield record, adviser.advise(record.line.id, record.reading).text
