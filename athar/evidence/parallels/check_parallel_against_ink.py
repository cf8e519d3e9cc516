"""This module decides, where a parallel and a reading differ, whether the network misread or the manuscript differs.

The parallel's wording is scored against the stored posteriors beside the best wordings that Athar finds without it.
It is supported only if the ink alone finds it nearly as likely. A language model has no vote for it, because a
language model prefers an edition's standard spelling to the scribe's.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from athar.domain import Difference, Match, Verdict
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.evidence.suggestions.wording_scores import LanguageScores, allowance, ink_scores
from athar.evidence.text_comparison.word_alignment import align_words
from recognizer.direction import reorder
from recognizer.language.letter_folding import InkSpelling, ink_forms, letter_of, letters, spells

_RIVALS = 3
# With the language model's vote, an unreviewed parallel has this many nats less allowance.
_UNREVIEWED_HANDICAP = 4.5


@dataclass(frozen=True)
class _Test:
    """A test sets the parallel's wording for some frames against its rivals. All of its texts are folded letters."""

    frames: slice
    wording: str
    rivals: list[str]
    before: str
    after: str


def _edition_forms(edition: str) -> dict[str, str]:
    """Return the form, without hamza, of each folded letter that the edition's words write in one way only."""
    forms = {(letter_of(char), unicodedata.normalize("NFD", char)[0]) for char in edition}
    counts = Counter(letter for letter, _ in forms)
    return {letter: form for letter, form in forms if counts[letter] == 1}


def bare_words(text: str) -> str:
    """Return an edition's wording without its vowels, punctuation and reference numbers."""
    kept = []
    for char in text.replace("ـ", ""):
        if char.isalpha():
            kept.append(char)
        elif not unicodedata.combining(char):
            kept.append(" ")
    return " ".join("".join(kept).split())


def _tokens(text: str) -> list[str]:
    """Return the edition's words, each with the punctuation that stands next to it. Numbers are left out."""
    tokens: list[str] = []
    waiting = ""
    for token in text.split():
        if bare_words(token):
            tokens.append(waiting + token)
            waiting = ""
        elif not any(map(str.isdigit, token)):
            if tokens:
                tokens[-1] += f" {token}"
            else:
                waiting += f"{token} "
    return tokens


def _unspaced(text: str) -> str:
    return text.replace(" ", "")


def _passed(analysis: LineAnalysis, tests: Sequence[_Test], slack: float, *, unreviewed: bool) -> list[bool]:
    """Say for each test whether the parallel's wording holds its own against every rival."""
    if not tests:
        return []
    trials = [(test.frames, wording) for test in tests for wording in (test.wording, *test.rivals)]
    scores = iter(ink_scores(analysis.folded, trials))
    language = LanguageScores(analysis.mixture)
    outcomes = []
    for test in tests:
        own_score = next(scores)
        is_beaten = False
        for rival in test.rivals:
            lead = next(scores) - own_score
            is_beaten |= lead > allowance(test.wording, rival) + slack
            if unreviewed:
                own_language = language.of(test.before, test.wording, test.after)
                language_lead = language.of(test.before, rival, test.after) - own_language
                is_beaten |= lead + language_lead > allowance(test.wording, rival) - _UNREVIEWED_HANDICAP
        outcomes.append(not is_beaten)
    return outcomes


def compare(
    analysis: LineAnalysis, parallel: str, slack: float = 0.0, *, unreviewed: bool = False
) -> tuple[Difference, ...]:
    """Align the reading with the parallel, and return stretches that cover both, each with its verdict.

    With `slack`, a parallel may fall that many more nats behind and still count as supported. An `unreviewed` parallel
    is often misread itself, so its words must also come first by the ink and the language model together.
    """
    words = analysis.reading.words
    tokens = _tokens(parallel)
    found: list[Difference] = []
    # This maps the index of each difference that the ink has to decide to its test. All are scored at once, for speed.
    tests: dict[int, _Test] = {}
    for ours, theirs in align_words([word.text for word in words], list(map(bare_words, tokens))):
        visual = " ".join(word.text for word in words[ours])
        edition = " ".join(tokens[theirs])
        wanted = letters(bare_words(edition))
        if spells(visual, wanted):
            found.append(Difference(ours.start, ours.stop, visual, edition, visual, Verdict.AGREES))
            continue
        frames = analysis.frames_of(words[ours])
        forms = _edition_forms(edition) | ink_forms(analysis.frames[frames])
        wording = InkSpelling(visual, forms).respell(wanted)
        verdict = Verdict.DIFFERS
        if spells(_unspaced(visual), _unspaced(wanted)):
            verdict = Verdict.SUPPORTED
        # The index is blind to numbers, so a parallel is no evidence against one.
        elif visual and not any(map(str.isdigit, visual)):
            likeliest = analysis.wordings(words[ours], _RIVALS)
            tests[len(found)] = _Test(
                frames=frames,
                wording=reorder(wanted, analysis.direction),
                rivals=[rival for rival in likeliest if _unspaced(rival) != _unspaced(wanted)],
                before=letters(bare_words(" ".join(tokens[: theirs.start]))),
                after=letters(bare_words(" ".join(tokens[theirs.stop :]))),
            )
        found.append(Difference(ours.start, ours.stop, visual, edition, wording, verdict))
    outcomes = _passed(analysis, list(tests.values()), slack, unreviewed=unreviewed)
    for index, is_supported in zip(tests, outcomes, strict=True):
        if is_supported:
            found[index] = replace(found[index], verdict=Verdict.SUPPORTED)
    return tuple(found)


def compare_match(analysis: LineAnalysis, match: Match) -> tuple[Difference, ...]:
    """Compare the reading with a passage of the library."""
    return compare(analysis, match.text, unreviewed=match.is_unreviewed_copy)
