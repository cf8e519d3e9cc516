"""A general model and a project's own words, as one source of factors for the beam search."""

import math
from collections import Counter
from dataclasses import dataclass, field

from recognizer.language.ngram import NgramModel, State

# The probability of a letter under no model at all, and of one that a model has nothing to say about.
_FLAT = 0.1
# However long a word has followed the lexicon, its next letter may leave it.
_NEVER_CERTAIN = 0.999


class Lexicon:
    """Counts of folded words, which can be asked about a word's beginning."""

    def __init__(self) -> None:
        self.beginnings: Counter[str] = Counter()
        """A whole word is a beginning that ends in a space."""

    def add(self, word: str, count: int = 1) -> None:
        """A negative count takes the word out again."""
        whole = word + " "
        for end in range(len(whole) + 1):
            self.beginnings[whole[:end]] += count


@dataclass(frozen=True)
class Weights:
    general: float = 1.0
    """The exponent of a letter's probability, against the ink's 1."""
    own: float = 0.1
    """The chance that a word is drawn from the project's lexicon."""
    neutral: float = 0.09
    """The probability at which a letter neither gains nor loses. Lower favours longer readings."""


@dataclass(frozen=True)
class Mixture:
    general: NgramModel | None = None
    lexicon: Lexicon = field(default_factory=Lexicon)
    weights: Weights = field(default_factory=Weights)

    @property
    def own_share(self) -> float:
        return self.weights.own if self.lexicon.beginnings[""] else 0.0

    @property
    def is_silent(self) -> bool:
        return not (self.general or self.own_share)

    def fluency(self, text: str) -> float:
        """The general model's mean log-probability for some letters and a final space, above a flat one."""
        if not self.general:
            return 0.0
        state, total = self.general.start(), 0.0
        for letter in text + " ":
            p, state = self.general.step(state, letter) if self.general.knows(letter) else (_FLAT, state)
            total += math.log(p / _FLAT)
        return total / (len(text) + 1)


Context = tuple[State, str, float, float]
"""The general model's state; the word so far; the chance that it is from the lexicon; and the
probability of the text since the search's root, raised to the weight."""


class Factors(dict[str, float]):
    """For `recognizer.ctc.beam_search.advance`: each prefix's factor, worked out when it is first asked for."""

    def __init__(self, mixture: Mixture) -> None:
        super().__init__()
        self._general, self._beginnings, self._share = mixture.general, mixture.lexicon.beginnings, mixture.own_share
        self._exponent = mixture.weights.general
        self._neutral = mixture.weights.neutral if mixture.general else _FLAT
        self.contexts: dict[str, Context] = {}

    def root(self, prefix: str, context: Context | None = None) -> None:
        """Let the search grow from `prefix`, in a context from an earlier search or at a word's start."""
        state, word, own, _ = context or (self._general and self._general.start(), "", self._share, 1.0)
        self.contexts[prefix] = (state, word, own, 1.0)

    def __missing__(self, text: str) -> float:
        state, word, own, product = context = self.contexts[text[:-1]]
        letter = text[-1]
        if letter == " " and not word:
            self.contexts[text], self[text] = context, 1.0
            return 1.0
        if self._general and self._general.knows(letter):
            p, state = self._general.step(state, letter)
        else:
            p = self._neutral
        if own:
            # By Bayes' rule, letter by letter, this mixes the two models' probabilities of the whole word.
            mine = own * self._beginnings.get(word + letter, 0) / self._beginnings[word]
            p = mine + (1 - own) * p
            own = min(mine / p, _NEVER_CERTAIN)
        self[text] = factor = float((p / self._neutral) ** self._exponent)
        if letter == " ":
            self.contexts[text] = (state, "", self._share, product * factor)
        else:
            self.contexts[text] = (state, word + letter, own, product * factor)
        return factor
