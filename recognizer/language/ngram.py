"""This module loads a character n-gram model, in ARPA or kenlm's binary form, and queries it with kenlm."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import TypeAlias

import kenlm

from recognizer.errors import ModelError
from recognizer.language.letter_folding import UNDOTTED, letter_of
from recognizer.messages import Message

SPACE = "<space>"
"""Athar's own language models write the space as this token."""

# Models made elsewhere write the space as one of these tokens.
_SPACE_TOKENS = (SPACE, "▁", "<sp>", "<SPACE>", "|", "_", "#")
# These code points cover every script from Latin to the Indic ones.
_CODE_POINTS = range(0x21, 0x2000)

State: TypeAlias = kenlm.State


def _explain_load_failure(path: Path, error: Exception) -> Message:
    """Return the sentence that tells the user why kenlm could not load a file."""
    too_high = re.search(r"has order (\d+) but KenLM was compiled to support up to (\d+)", str(error))
    if not too_high:
        return Message("{0} is damaged, or is not an ARPA or kenlm language model.", path)
    order, highest_order = too_high.groups()
    return Message(
        "{0} has order {1}, but kenlm was built for orders up to {2}; build the model with "
        "--order {3}, or replace ufal.kenlm by kenlm compiled with MAX_ORDER={4}.",
        path,
        order,
        highest_order,
        highest_order,
        order,
    )


def _load(path: Path) -> kenlm.Model:
    if not path.is_file():
        raise ModelError(Message("The language model {0} does not exist.", path))
    if not path.stat().st_size:
        raise ModelError(Message("The language model {0} is empty.", path))
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(os.fsencode(path), config)
    except (OSError, UnicodeError, MemoryError, ValueError, OverflowError) as error:
        raise ModelError(_explain_load_failure(path, error)) from error


class NgramModel:
    """An n-gram model gives the probability of a folded letter after the letters before it."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self.name = name or path.stem
        self._model = _load(path)
        # A model made elsewhere may have several tokens for one folded letter. The likeliest of them is then used.
        letter_tokens: dict[str, list[str]] = defaultdict(list)
        for char in map(chr, _CODE_POINTS):
            if char.isalpha() and char in self._model and char not in UNDOTTED and letter_of(char):
                letter_tokens[letter_of(char)].append(char)
        space = next((token for token in _SPACE_TOKENS if token in self._model), None)
        if not (space and letter_tokens):
            raise ModelError(
                Message("{0} is not a character model: each token must be one letter, or {1}.", path, SPACE)
            )
        self._tokens = {**letter_tokens, " ": [space]}
        self._score = self._model.BaseScore

    def knows(self, letter: str) -> bool:
        """Say whether the model has a token for a folded letter or a space."""
        return letter in self._tokens

    def start(self) -> State:
        """Return the state at the start of a word, when nothing is known of the text before it."""
        empty = State()
        self._model.NullContextWrite(empty)
        _, after_space = self.step(empty, " ")
        return after_space

    def step(self, state: State, letter: str) -> tuple[float, State]:
        """Return the probability of a letter that the model knows, and the state after it."""
        best_score = -100.0
        best_state = state
        for token in self._tokens[letter]:
            after = State()
            score = self._score(state, token, after)
            if score > best_score:
                best_score = score
                best_state = after
        return 10.0**best_score, best_state
