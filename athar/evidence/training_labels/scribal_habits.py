"""This module learns from approved lines how a manuscript is spelt, so that guessed labels are spelt the same way."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from recognizer.language.letter_folding import UNDOTTED, letters
from recognizer.scoring.error_rates import Pair
from recognizer.text import VOWELS

_WITHOUT_VOWELS = dict.fromkeys(map(ord, VOWELS))
# A spelling is a habit if a word has it at least this often, and in at least this share of its occurrences.
_FEWEST_OCCURRENCES = 2
_HABITUAL_SHARE = 0.85
# The transcription leaves vowels out if it has under this share of those that were read, and enough were read to tell.
_KEPT_VOWELS_SHARE = 0.2
_FEWEST_VOWELS = 10


def _count_vowels(text: str) -> int:
    return sum(char in VOWELS for char in text)


class ScribalHabits:
    """The habits are the way in which each word is spelt, and whether vowels are transcribed."""

    def __init__(self, approved: Sequence[Pair] = ()) -> None:
        """Learn from pairs of an approved text and the model's visual reading of the same line."""
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for text, _ in approved:
            for word in text.translate(_WITHOUT_VOWELS).split():
                if word.isalpha():
                    self._spellings[letters(word)][word] += 1
        vowels_kept = sum(_count_vowels(text) for text, _ in approved)
        vowels_read = sum(_count_vowels(visual) for _, visual in approved)
        self._omits_vowels = vowels_read >= _FEWEST_VOWELS and vowels_kept < _KEPT_VOWELS_SHARE * vowels_read

    def _habitual_spelling(self, word: str) -> str:
        """Return the word as the approved lines always spell it, unless it has a vowel or an undotted letter."""
        has_undotted_letter = not UNDOTTED.keys().isdisjoint(word)
        if has_undotted_letter or not word.isalpha() or letters(word) not in self._spellings:
            return word
        spellings = self._spellings[letters(word)]
        usual, count = spellings.most_common(1)[0]
        is_habit = count >= _FEWEST_OCCURRENCES and count >= _HABITUAL_SHARE * spellings.total()
        return usual if is_habit else word

    def respell(self, text: str) -> str:
        """Return the same letters with the dots, hamzas and final forms that are habitual, and with vowels if kept."""
        if self._omits_vowels:
            text = text.translate(_WITHOUT_VOWELS)
        return " ".join(map(self._habitual_spelling, text.split()))
