"""A character n-gram model in ARPA or kenlm's binary form, queried with kenlm."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import TypeAlias

import kenlm

from recognizer.errors import ModelError
from recognizer.language.letters import UNDOTTED, letter_of
from recognizer.messages import Message

SPACE = "<space>"
_SPACES = (SPACE, "▁", "<sp>", "<SPACE>", "|", "_", "#")
# Every script from Latin to the Indic ones.
_SCRIPTS = range(0x21, 0x2000)

State: TypeAlias = kenlm.State


class NgramModel:
    def __init__(self, path: Path, name: str | None = None) -> None:
        self.name = name or path.stem
        if not path.is_file():
            raise ModelError(Message("The language model {0} does not exist.", path))
        if not path.stat().st_size:
            raise ModelError(Message("The language model {0} is empty.", path))
        config = kenlm.Config()
        config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
        try:
            self._model = kenlm.Model(os.fsencode(path), config)
        except (OSError, UnicodeError, MemoryError, ValueError, OverflowError) as error:
            if found := re.search(r"has order (\d+) but KenLM was compiled to support up to (\d+)", str(error)):
                raise ModelError(
                    Message(
                        "{0} has order {1}, but kenlm was built for orders up to {2}; build the model with "
                        "--order {3}, or replace ufal.kenlm by kenlm compiled with MAX_ORDER={4}.",
                        path,
                        found[1],
                        found[2],
                        found[2],
                        found[1],
                    )
                ) from error
            raise ModelError(Message("{0} is damaged, or is not an ARPA or kenlm language model.", path)) from error
        # A model made elsewhere may tell apart forms that Athar folds; the likeliest one then answers.
        self._tokens: dict[str, list[str]] = defaultdict(list)
        for char in map(chr, _SCRIPTS):
            if char.isalpha() and char in self._model and char not in UNDOTTED and letter_of(char):
                self._tokens[letter_of(char)].append(char)
        space = next((token for token in _SPACES if token in self._model), None)
        if not (space and self._tokens):
            raise ModelError(
                Message("{0} is not a character model: each token must be one letter, or {1}.", path, SPACE)
            )
        self._tokens = {**self._tokens, " ": [space]}
        self._score = self._model.BaseScore

    def knows(self, letter: str) -> bool:
        return letter in self._tokens

    def start(self) -> State:
        """At the start of a word, with nothing known before it."""
        nothing = State()
        self._model.NullContextWrite(nothing)
        return self.step(nothing, " ")[1]

    def step(self, state: State, letter: str) -> tuple[float, State]:
        """The probability of a letter that the model knows, and the state after it."""
        best = -100.0, state
        for token in self._tokens[letter]:
            after = State()
            if (score := self._score(state, token, after)) > best[0]:
                best = score, after
        return 10.0 ** best[0], best[1]
