"""This module decides whether a text is read across a gutter, as verse is, or down one side and then the other.

Every piece of evidence is given as natural log-odds in favour of reading down, and the pieces are added.
"""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from recognizer.columns.cells import Cell, Cells
from recognizer.columns.fluency_of_joints import odds_from_fluency
from recognizer.columns.gutters import Gutter
from recognizer.columns.habits import Habits
from recognizer.language.ngram import NgramModel

LONGEST_HALF_VERSE = 42
"""Half a verse seldom has more letters and spaces than this."""

# Verse is far commoner than columns of prose, and a page that is wrongly divided is worse than one that is not.
_AT_FIRST = -2.0
_IF_NARROW = -4.0
_IF_FEW_ROWS = -2.0
_IF_ROWS_DO_NOT_MATCH = 9.0
_IF_ROWS_STEP = 1.0
_IF_LIKE_A_FOLD = 7.0
_IF_UNLIKE_VERSE = 1.0
# A rhyme is read as the same last letter this often. Words of prose end in these letters this often, or else rarely.
_RHYME_IS_SEEN = 0.6
_LAST_LETTERS = {"ا": 0.17, "ه": 0.19, "ن": 0.14, "ي": 0.12, "ل": 0.09, "م": 0.08, "ر": 0.07, "د": 0.06}
_RARE_LAST_LETTER = 0.04
# Rows surely do not rhyme if the log-odds that they do are below this.
_NO_RHYME = -4.0


def _twins(gutter: Gutter, gutters: Sequence[Gutter]) -> list[Gutter]:
    """Return the other gutters that are about as wide as this one, and run through many rows."""
    others = [other for other in gutters if other is not gutter and other.row_count > 4]
    return [other for other in others if 0.8 * gutter.width < other.width < 1.25 * gutter.width]


def odds_from_shape(gutter: Gutter, gutters: Sequence[Gutter], habits: Habits) -> float:
    """Return the evidence that needs no reading: the look of one of a text's gutters, and the other pages."""
    odds = _AT_FIRST
    if gutter.row_count < 5:
        odds += _IF_FEW_ROWS
    if not gutter.is_ruled:
        odds += float(np.interp(gutter.width, (0.5, 1.0), (_IF_NARROW, 0)))
    if gutter.row_count >= 5 or gutter.runs_from_top_to_bottom:
        odds += float(np.interp(gutter.unmatched, (0.2, 0.7), (0, _IF_ROWS_DO_NOT_MATCH)))
    odds += float(np.interp(abs(gutter.step) / gutter.thickness, (0.2, 0.5), (0, _IF_ROWS_STEP)))
    # Four halves to a row have three gutters of one width, whereas a fold is wider than the gutters of its pages.
    odds += _IF_LIKE_A_FOLD * gutter.fold_likeness * (0.4 if len(_twins(gutter, gutters)) > 1 else 1)
    # Other pages say nothing about a few verses that are quoted in prose, or about a river of spaces.
    if gutter.row_count >= 5 and (gutter.is_ruled or gutter.width > 0.7):
        odds += habits.at_fold if gutter.fold_likeness else habits.within_page
    return odds


def _rhyme_of(pairs: Iterable[tuple[Cell, Cell]]) -> float:
    """Return the log-odds that these pairs of cells rhyme, as against ending alike by chance."""
    odds = 0.0
    for one, other in pairs:
        if one.text[-1] == other.text[-1]:
            chance = _LAST_LETTERS.get(one.text[-1], _RARE_LAST_LETTER)
            odds += math.log(_RHYME_IS_SEEN / chance + 1 - _RHYME_IS_SEEN)
        else:
            odds += math.log(1 - _RHYME_IS_SEEN)
    return odds


def rhyme(cells: Cells) -> float:
    """Return the log-odds that the second halves rhyme with each other, or that each rhymes with its first half."""
    return max(_rhyme_of(pairwise(cells.left)), _rhyme_of(cells.rows))


def odds_from_text(gutter: Gutter, cells: Cells, model: NgramModel) -> float:
    """Return the evidence of the readings beside a gutter: their fluency, their rhyme and their length."""
    if not (cells.right and cells.left):
        return 0.0
    odds = odds_from_fluency(cells, model)
    if statistics.median(len(cell.text) for cell in (*cells.right, *cells.left)) > LONGEST_HALF_VERSE:
        return odds + _IF_UNLIKE_VERSE
    if rhyme(cells) < _NO_RHYME:
        return odds + _IF_UNLIKE_VERSE
    # If the right cells rhyme too, they may be whole verses, and then the left ones may be on the facing page.
    if gutter.fold_likeness and _rhyme_of(pairwise(cells.right)) > max(3, _rhyme_of(cells.rows) / 2):
        return odds
    return odds - 1.5 * max(0, rhyme(cells))


def odds_of_reading_down(cells: Mapping[Gutter, Cells], model: NgramModel, habits: Habits) -> dict[Gutter, float]:
    """Return all the evidence for each gutter of a text. Gutters of one kind lend each other their evidence."""
    gutters = list(cells)
    from_text = {gutter: odds_from_text(gutter, cells[gutter], model) for gutter in gutters}
    for gutter in gutters:
        # Any verse seems to follow on any other, so the text cannot show that a fold between verses is read across.
        if gutter.fold_likeness and not cells[gutter].fill_their_rows and len(_twins(gutter, gutters)) < 2:
            from_text[gutter] = max(0, from_text[gutter])
    odds = {}
    for gutter in gutters:
        y = statistics.fmean([cell.y for cell in cells[gutter].right] or [0])
        in_line = [other for other in gutters if abs(other.x_at(y) - gutter.x_at(y)) < gutter.thickness]
        # A gutter goes on under a heading. Its twins are read as it is, unless one of them could be a fold.
        alike = {*in_line, *(_twins(gutter, gutters) if not any(each.fold_likeness for each in gutters) else ())}
        from_rest = sum(from_text[other] for other in gutters if other in alike and other is not gutter)
        odds[gutter] = odds_from_shape(gutter, gutters, habits) + from_text[gutter] + 0.7 * from_rest
    return odds
