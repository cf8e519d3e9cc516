"""This module writes each number of a line in one set of digits, either Arabic-Indic or Persian.

Unicode has both sets, but only 4, 5 and 6 have other shapes in Persian. A network has one label for each of the
other digits, or divides its probability between two, and so would mix the sets within a number.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from recognizer.array_types import Floats
from recognizer.codec import Codec
from recognizer.posteriors import LEAST_LOG_PROBABILITY, Posteriors

_ARABIC_INDIC = "٠١٢٣٤٥٦٧٨٩"
_PERSIAN = "۰۱۲۳۴۵۶۷۸۹"
_DISTINCT_VALUES = (4, 5, 6)
# A digit that looks the same in both sets says this little about the set, compared with one that does not.
_SHARED_SHAPE_WEIGHT = 0.02
# A word follows the rest of its line unless its own digits favour one set by about half a distinct digit.
_LEAST_OWN_EVIDENCE = 0.5


@lru_cache(8)
def with_persian_digits(codec: Codec) -> Codec:
    """Return the codec of a model's readings. One with digits of both sets gains the Persian ones that it lacks.

    The new labels come last, so every other label keeps its number.
    """
    values = [value for value in range(10) if _ARABIC_INDIC[value] in codec.labels]
    missing = [_PERSIAN[value] for value in values if _PERSIAN[value] not in codec.labels]
    if len(missing) == len(values):
        return codec
    return Codec(codec.alphabet + "".join(missing), codec.direction)


@lru_cache(8)
def _digit_labels(codec: Codec) -> tuple[list[int], list[int], list[float]]:
    """Return the Arabic-Indic labels, the Persian labels and the weights of the digits that a codec has in both."""
    values = [value for value in range(10) if codec.covers(_ARABIC_INDIC[value] + _PERSIAN[value])]
    arabic = [codec.labels[_ARABIC_INDIC[value]] for value in values]
    persian = [codec.labels[_PERSIAN[value]] for value in values]
    weights = [1.0 if value in _DISTINCT_VALUES else _SHARED_SHAPE_WEIGHT for value in values]
    return arabic, persian, weights


def posteriors_in_one_digit_set(log_probabilities: Floats, model_codec: Codec) -> Posteriors:
    """Return the posteriors of a table of frames by labels, with all the probability of a word's digits in one set."""
    codec = with_persian_digits(model_codec)
    arabic, persian, weights = _digit_labels(codec)
    digits = [label for label in arabic + persian if label < model_codec.size]
    # Most lines have no trace of a digit, even with the probabilities of both sets added.
    if not digits or log_probabilities[:, digits].max() < LEAST_LOG_PROBABILITY - 1:
        return Posteriors.prune(log_probabilities, codec)
    table = np.pad(log_probabilities, ((0, 0), (0, codec.size - model_codec.size)), constant_values=-np.inf)
    as_either = np.minimum(np.logaddexp(table[:, arabic], table[:, persian]), 0)
    persian_evidence = (np.exp(table[:, persian]) - np.exp(table[:, arabic])) @ weights
    line_evidence = persian_evidence.sum()
    spaces = np.flatnonzero(table.argmax(1) == codec.labels.get(" ", -1)).tolist()

    table[:, arabic + persian] = -np.inf
    for start, end in pairwise([0, *spaces, len(table)]):
        own_evidence = persian_evidence[start:end].sum()
        evidence = own_evidence if abs(own_evidence) > _LEAST_OWN_EVIDENCE else line_evidence
        table[start:end, persian if evidence > 0 else arabic] = as_either[start:end]
    return Posteriors.prune(table, codec)
