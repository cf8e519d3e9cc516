"""A flawless reviewer corrects every line to its raw truth by pressing keys in the real window.

    python -m benchmarks.replay TRUTH_FOLDER [LIBRARY_PROJECT]

Once by typing alone and once with the evidence. Imported text is never taken.
"""

import json
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from athar.evidence.suggestions.apply_to_edited_text import doubtful, entry_spans, replaced, with_suggestion
from athar.gui.screens.manuscript_screen import ManuscriptScreen
from benchmarks.scratch import press, type_character, window_on


class Reviewer:
    def __init__(self, space: ManuscriptScreen, *, helped: bool) -> None:
        self._project_state, self._editor, self._words = space.project_state, space.review.editor, space.review.words
        self._helped, self._truth = helped, ""
        self.keys = Counter[str]()

    def _press(self, kind: str, shortcut: str) -> None:
        self.keys[kind] += 1
        press(shortcut)

    def _distance(self, text: str) -> int:
        return Levenshtein.distance(text, self._truth)

    def _take_choice(self, least: int) -> bool:
        """If one of those on show puts at least this many characters right."""
        text = self._editor.text
        results = [self._distance(replaced(text, self._words.target, c.text)[0]) for c in self._words.bar.choices]
        if results and self._distance(text) - min(results) >= least:
            self._press("choosing", f"Ctrl+{results.index(min(results)) + 1}")
            return True
        return False

    def _choice_ahead(self) -> bool:
        record, text = self._project_state.line, self._editor.text
        if record is None:
            return False
        spans = entry_spans(record.advice, text)
        return any(
            self._distance(replaced(text, spans[index], choice.text)[0]) < self._distance(text)
            for index in doubtful(record.advice, spans, text)
            for choice in record.advice.entries[index].choices
            if spans[index][0] >= self._editor.selection[1]
        )

    def _choose(self) -> None:
        text = self._editor.text
        if self._project_state.line and self._distance(
            with_suggestion(self._project_state.line.advice, text)
        ) < self._distance(text):
            self._press("choosing", "F2")
        while True:
            if not self._take_choice(1):
                if not self._choice_ahead():
                    return
                self._press("moving", "Tab")

    def _go(self, target: int) -> None:
        """By words and then by letters. In a right-to-left line, Left goes forward."""
        editor = self._editor
        if editor.position > target or editor.selection[0] != editor.selection[1]:
            self._press("moving", "Home")
        while editor.position < target:
            ahead = editor.textCursor()
            ahead.movePosition(ahead.MoveOperation.NextWord)
            self._press("moving", "Ctrl+Left" if editor.position < ahead.position() <= target else "Left")

    def _type(self) -> None:
        met = set()
        while (text := self._editor.text) != self._truth:
            # A completion can lead back to a text that was met before, and then the word is typed out.
            takes_choices = self._helped and text not in met
            met.add(text)
            blocks = list(Levenshtein.opcodes(text, self._truth))
            first = next(n for n, block in enumerate(blocks) if block.tag != "equal")
            last = next((n for n in range(first, len(blocks)) if blocks[n].tag == "equal"), len(blocks)) - 1
            start, end = blocks[first].src_start, blocks[last].src_end
            # The cursor cannot stand between a letter and its vowel.
            stop = next((n for n in range(end, len(text)) if not unicodedata.combining(text[n])), len(text))
            self._go(stop)
            wanted = self._truth[start : blocks[last].dest_end] + text[end : self._editor.position]
            while self._editor.position > start:
                self._press("typing", "Backspace")
            for char in wanted:
                self.keys["typing"] += 1
                type_character(char)
                if takes_choices and self._take_choice(2):
                    break

    def review_all(self) -> dict[str, int]:
        for _ in range(sum(tally.lines for tally in self._project_state.tallies.values())):
            if (record := self._project_state.line) and record.transcripts:
                self._truth = record.transcripts[-1].text
                if self._helped:
                    self._choose()
                self._type()
            press("Return")
            self._project_state.counsel.catch_up()
        return {**self.keys, "all": self.keys.total()}


def main(truth: str, library: str | None = None) -> None:
    counts = {}
    for name, helped in (("typing_alone", False), ("with_evidence", True)):
        with window_on(Path(truth), Path(library) if library and helped else None) as space:
            counts[name] = Reviewer(space, helped=helped).review_all()
    editing = [keys["all"] - keys["moving"] for keys in counts.values()]
    ratios = {
        "editing_ratio": editing[1] / editing[0],
        "all_ratio": counts["with_evidence"]["all"] / counts["typing_alone"]["all"],
    }
    print(json.dumps(counts | {name: round(ratio, 3) for name, ratio in ratios.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
