"""This module turns an alignment into the scribe's words beside the Qur'an's, and says where they depart from it."""

import re
from dataclasses import replace

from athar.domain.edited_text.quran_quotation import QuotedPassage, QuotedWords
from athar.domain.edited_text.same_word import are_same_words
from athar.evidence.quotations.align_words import Alignment, Pair, differs_only_in_alifs, prefixes_of
from athar.evidence.quotations.quran_index import QuranIndex, word_key
from athar.evidence.quotations.text_words import TextWords
from recognizer.text import VOWELS

_FIRST_LETTER = re.compile(f".[{VOWELS}]*")


def is_spelling_of(scribal: str, vowelled: str) -> bool:
    """Say whether some words are the Qur'an's, in whatever spelling.

    Example:
        >>> is_spelling_of("العلمين", "الْعَالَمِينَ"), is_spelling_of("يعملون", "تَعْمَلُونَ")
        (True, False)
    """
    key = "".join(map(word_key, scribal.split()))
    quran_key = "".join(map(word_key, vowelled.split()))
    if not (key and quran_key):
        return False
    return are_same_words(scribal, vowelled) or are_same_words(key, quran_key) or differs_only_in_alifs(key, quran_key)


def _quoted(pair: Pair, words: TextWords, quran: QuranIndex) -> QuotedWords:
    start, end = words.span_of(pair.text)
    scribal = words.text[start:end]
    vowelled = " ".join(quran.vowelled[pair.quran.start : pair.quran.stop])
    _, verse = quran.verse_of[pair.quran.stop - 1]
    return QuotedWords((start, end), scribal, vowelled, verse, departs=not is_spelling_of(scribal, vowelled))


def without_first_letter(word: str) -> str:
    """Return a word without its first letter and that letter's vowel."""
    return _FIRST_LETTER.sub("", word, count=1)


def _without_particle(first: QuotedWords) -> QuotedWords:
    """Leave out a particle that only one side has before the first word. To begin after it is no departure."""
    prefixes = prefixes_of(word_key(first.scribal), word_key(first.vowelled))
    if not first.departs or prefixes is None or all(prefixes):
        return first
    scribal_prefix, _ = prefixes
    if not scribal_prefix:
        return replace(first, vowelled=without_first_letter(first.vowelled), departs=False)
    scribal = without_first_letter(first.scribal)
    _, end = first.span
    return replace(first, span=(end - len(scribal), end), scribal=scribal, departs=False)


def _joined(one: QuotedWords, other: QuotedWords, text: str) -> QuotedWords:
    """Return two neighbouring departures as one."""
    start, _ = one.span if one.scribal else other.span
    _, end = other.span
    scribal = text[start:end]
    vowelled = f"{one.vowelled} {other.vowelled}".strip()
    return QuotedWords((start, end), scribal, vowelled, other.verse, departs=not is_spelling_of(scribal, vowelled))


def quoted_passage(alignment: Alignment, words: TextWords, quran: QuranIndex) -> QuotedPassage:
    """Return the passage that an alignment stands for."""
    first, *others = (_quoted(pair, words, quran) for pair in alignment.pairs)
    quoted = [_without_particle(first)]
    for each in others:
        if each.departs and quoted[-1].departs:
            quoted[-1] = _joined(quoted[-1], each, words.text)
        else:
            quoted.append(each)
    return QuotedPassage(quran.verses_of(alignment.quran), tuple(quoted))
