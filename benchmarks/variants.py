"""Does the ink test tell a misreading from a variant?

python -m benchmarks.variants TRUTH_FOLDER LIBRARY_PROJECT VOCABULARY_TEXTS
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from athar.domain import Difference, ParallelState, Verdict
from athar.evidence.parallels.check_parallel_against_ink import bare_words, compare
from athar.evidence.suggestions.word_lattice_analysis import LineAnalysis
from athar.workflows.inputs.text_files import read_works
from athar.workflows.library.find_parallels import loose_matcher, match_lines
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.report import Report
from athar.workflows.training.evaluate_lines import read_truth
from recognizer.language.model_mixture import Mixture
from recognizer.reading import Reading
from recognizer.scoring.error_rates import error_rate
from recognizer.text import fold

_REPEATS = 5


class SimilarWords:
    """Real words that are one letter away from a given one."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_remainder = defaultdict(list)
        for word, count in Counter(words).items():
            if count >= 2 and word.isalpha():
                for remainder in self._remainders(word):
                    self._by_remainder[remainder].append(word)

    @staticmethod
    def _remainders(word: str) -> list[str]:
        return [word, *(word[:n] + word[n + 1 :] for n in range(len(word)))]

    def __call__(self, word: str) -> list[str]:
        near = {other for remainder in self._remainders(word) for other in self._by_remainder[remainder]}
        return sorted(other for other in near if Levenshtein.distance(word, other) == 1)


def _shared(words: Sequence[str], others: Sequence[str]) -> set[int]:
    blocks = Levenshtein.opcodes(words, others)
    return {n for block in blocks if block.tag == "equal" for n in range(block.src_start, block.src_end)}


def _supported_wording(difference: Difference) -> str:
    return difference.wording if difference.verdict is Verdict.SUPPORTED else difference.visual


def measure(lines: Sequence[tuple[str, LineAnalysis, str]], similar: SimilarWords) -> dict[str, float]:
    """Each line is its truth, its analysis and its parallel."""
    rng, counts, taken = random.Random(0), Counter[str](), []
    for truth, analysis, parallel in lines:
        visual, edition = analysis.reading.visual, fold(bare_words(parallel)).split()
        taken.append((truth, " ".join(map(_supported_wording, compare(analysis, parallel)))))
        true = fold(truth).split()
        variants = _shared(true, fold(visual).split()) - _shared(true, edition)
        # A word that differs only in where its spaces fall is no variant.
        variants = {n for n in variants if true[n] not in "".join(edition)}
        counts["variants"] += len(variants)
        counts["kept"] += len(variants & _shared(true, fold(taken[-1][1]).split()))
        for _ in range(_REPEATS):
            planted = {
                n: rng.choice(near) for n, w in enumerate(edition) if rng.random() < 0.05 and (near := similar(w))
            }
            differences = (
                compare(analysis, " ".join(planted.get(n, w) for n, w in enumerate(edition))) if planted else ()
            )
            verdicts = [difference.verdict for difference in differences for _ in difference.edition.split()]
            counts["planted"] += len(planted)
            counts["caught"] += sum(verdicts[n] is Verdict.DIFFERS for n in planted)
    return {
        "cer_visual": error_rate([(truth, analysis.reading.visual) for truth, analysis, _ in lines], fold),
        "cer_with_supported_words": error_rate(taken, fold),
        "true_variants": counts["variants"],
        "true_variants_kept": round(100 * counts["kept"] / counts["variants"], 1),
        "planted": counts["planted"],
        "planted_labelled_as_differing": round(100 * counts["caught"] / counts["planted"], 1),
    }


def with_parallels(read: Sequence[tuple[str, Reading]], library: Path) -> list[tuple[str, LineAnalysis, str]]:
    mixture = Mixture(load_language_model(None))
    with loose_matcher([library], Report()) as matcher:
        parallels = list(match_lines(matcher, [reading.alternatives[0].text for _, reading in read]))
    pairs = zip(read, parallels, strict=True)
    return [(t, LineAnalysis(r, mixture), p.matches[0].text) for (t, r), p in pairs if p.state is ParallelState.UNIQUE]


def main(truth: str, library: str, vocabulary: str) -> None:
    read = [(text, reading) for text, reading in read_truth([Path(truth)], None, Report()) if reading]
    words = (word for _, work in read_works([Path(vocabulary)], Report()) for word in fold(work.text).split())
    print(json.dumps(measure(with_parallels(read, Path(library)), SimilarWords(words))))


if __name__ == "__main__":
    main(*sys.argv[1:])
