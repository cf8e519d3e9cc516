"""This module mixes a general language model with a project's own words, into factors for the beam search."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from recognizer.language.ngram import NgramModel, State

# A letter has this probability when there is no general model. `fluency` also gives it to an unknown letter.
_FLAT_PROBABILITY = 0.1
# The chance that a word is from the lexicon stays below 1, so that its next letter can always leave the lexicon.
_HIGHEST_LEXICON_CHANCE = 0.999


class Lexicon:
    """A lexicon counts folded words, and every beginning of them."""

    def __init__(self) -> None:
        self.beginnings: Counter[str] = Counter()
        """A whole word is counted as a beginning that ends in a space. The empty beginning counts all words."""

    def add(self, word: str, count: int = 1) -> None:
        """Add occurrences of a word. A negative count takes them out again."""
        whole = word + " "
        for end in range(len(whole) + 1):
            self.beginnings[whole[:end]] += count

    def add_all(self, words: Iterable[str], count: int = 1) -> None:
        """Add each of these words, or take each out."""
        for word in words:
            self.add(word, count)


@dataclass(frozen=True)
class Weights:
    """The weights say how much the language models count against the ink."""

    general: float = 1.0
    """A letter's probability is raised to this power. The ink's probability always has the power 1."""
    own: float = 0.1
    """This is the prior chance that a word is drawn from the project's lexicon."""
    neutral: float = 0.09
    """A letter with this probability neither gains nor loses weight. A lower value favours longer readings."""


@dataclass(frozen=True)
class Mixture:
    """A mixture combines a general n-gram model with a project's lexicon. Either of them may be missing or empty."""

    general: NgramModel | None = None
    lexicon: Lexicon = field(default_factory=Lexicon)
    weights: Weights = field(default_factory=Weights)

    @property
    def own_share(self) -> float:
        """Return the prior chance that a word is from the lexicon, which is 0 while the lexicon is empty."""
        return self.weights.own if self.lexicon.beginnings[""] else 0.0

    @property
    def has_no_effect(self) -> bool:
        """Say whether the mixture has no effect, because it uses neither a general model nor a lexicon."""
        return not (self.general or self.own_share)

    def scaled(self, factor: float) -> "Mixture":
        """Return the mixture with the general model's weight multiplied by this factor."""
        return replace(self, weights=replace(self.weights, general=factor * self.weights.general))

    def fluency(self, text: str) -> float:
        """Return how much the general model's mean log-probability for folded letters exceeds a flat model's.

        A final space is scored too. The result is 0 if there is no general model.
        """
        if not self.general:
            return 0.0
        state = self.general.start()
        total = 0.0
        for letter in text + " ":
            if self.general.knows(letter):
                probability, state = self.general.step(state, letter)
                total += math.log(probability / _FLAT_PROBABILITY)
        return total / (len(text) + 1)

    def letter_scores(self, words: Sequence[str]) -> list[list[float]]:
        """Return, for each folded word of a line, the general model's log-probabilities of its letters and its space.

        Each word follows those before it. A letter scores 0 if the model does not know it, or if there is no model.
        """
        state = self.general.start() if self.general else None
        scores = []
        for word in words:
            word_scores = []
            for letter in word + " ":
                probability = 1.0
                if self.general and self.general.knows(letter):
                    probability, state = self.general.step(state, letter)
                word_scores.append(math.log(probability))
            scores.append(word_scores)
        return scores


Context = tuple[State, str, float, float]
"""A context holds the general model's state, the current word so far, the chance that this word is from the lexicon,
and the product of all factors since the search's root. It is a plain tuple because the search makes very many."""


class Factors(dict[str, float]):
    """This dictionary gives `recognizer.ctc.beam_search.advance` the language factor for each prefix's last letter.

    A factor is computed when it is first asked for, from the context of the prefix that is one letter shorter.
    """

    def __init__(self, mixture: Mixture) -> None:
        super().__init__()
        self._general = mixture.general
        self._beginnings = mixture.lexicon.beginnings
        self._lexicon_prior = mixture.own_share
        self._exponent = mixture.weights.general
        self._neutral = mixture.weights.neutral if mixture.general else _FLAT_PROBABILITY
        self.contexts: dict[str, Context] = {}

    def root(self, prefix: str, context: Context | None = None) -> None:
        """Register a prefix as a starting point of the beam search, so that letters added to it get factors.

        The language model's state is taken from `context`, or else is its state at the start of a word.
        """
        if context:
            state, word, lexicon_chance, _ = context
            self.contexts[prefix] = (state, word, lexicon_chance, 1.0)
        else:
            state = self._general.start() if self._general else None
            self.contexts[prefix] = (state, "", self._lexicon_prior, 1.0)

    def __missing__(self, text: str) -> float:
        """Compute and store the factor and the context of a new prefix."""
        context = self.contexts[text[:-1]]
        state, word, lexicon_chance, product = context
        letter = text[-1]
        # A space that ends no word changes nothing.
        if letter == " " and not word:
            self.contexts[text] = context
            self[text] = 1.0
            return 1.0
        if self._general and self._general.knows(letter):
            probability, state = self._general.step(state, letter)
        else:
            probability = self._neutral
        if lexicon_chance:
            # Applying Bayes' rule letter by letter mixes the two models' probabilities of the whole word.
            from_lexicon = lexicon_chance * self._beginnings.get(word + letter, 0) / self._beginnings[word]
            probability = from_lexicon + (1 - lexicon_chance) * probability
            lexicon_chance = min(from_lexicon / probability, _HIGHEST_LEXICON_CHANCE)
        factor = float((probability / self._neutral) ** self._exponent)
        self[text] = factor
        if letter == " ":
            self.contexts[text] = (state, "", self._lexicon_prior, product * factor)
        else:
            self.contexts[text] = (state, word + letter, lexicon_chance, product * factor)
        return factor
