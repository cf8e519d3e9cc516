"""This module makes training labels from a rough transcript, with the dots, hamzas and vowels that the ink shows."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from athar.domain import Difference, Verdict
from athar.evidence.parallels.check_parallel_against_ink import compare
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.evidence.training_labels.from_parallel import Label, labels
from recognizer.language.letter_folding import letters

UNREAD = "#"
"""In a transcript this sign stands for one or more words that were not read."""

# A transcript was made from this very ink. Its wording is refused only if it falls this many nats behind the ink's own.
_SLACK = 25.0
_WITHOUT_DOTS = dict(zip("جخذزشضظغ", "ححدرسصطع", strict=True))
# The ink plainly lacks a letter that no frame gives this probability.
_UNSEEN = 0.01
_HAMZA = "ء"


def _is_unread(difference: Difference) -> bool:
    is_left_out = not difference.edition and len(letters(difference.visual)) > 1
    return is_left_out or UNREAD in difference.edition


def _as_dotted(analysis: LineAnalysis, difference: Difference) -> str:
    """Return the wording with no dots where the ink plainly has none, although the transcript has the letter meant."""
    words = analysis.reading.words[difference.first_word : difference.end_word]
    frames = analysis.frames[analysis.frames_of(words)]
    wording = list(difference.wording)
    for edit in Levenshtein.editops(difference.visual, difference.wording):
        if edit.tag == "replace":
            read = difference.visual[edit.src_pos]
            meant = wording[edit.dest_pos]
            if _WITHOUT_DOTS.get(meant) == read and all(frame.get(meant, 0) < _UNSEEN for frame in frames):
                wording[edit.dest_pos] = read
    return "".join(wording)


def _without_stray_signs(wording: str, transcribed: str) -> str:
    """Drop the punctuation and the hamzas on the line that only the model read, which are mostly misread strokes."""
    kept = "".join(char for char in wording if char in transcribed or unicodedata.category(char)[0] != "P")
    if _HAMZA not in transcribed:
        return kept.replace(_HAMZA, "")
    return kept + _HAMZA if transcribed.endswith(_HAMZA) and _HAMZA not in kept else kept


def transcript_labels(analysis: LineAnalysis, transcript: str) -> Iterator[Label]:
    """Yield the stretches of the line between the places that the transcript leaves unread or has plainly wrong."""
    differences = []
    for difference in compare(analysis, transcript, _SLACK):
        wording = _without_stray_signs(_as_dotted(analysis, difference), difference.edition)
        verdict = Verdict.DIFFERS if _is_unread(difference) else difference.verdict
        differences.append(replace(difference, wording=wording, verdict=verdict))
    return labels(analysis.reading, differences)
