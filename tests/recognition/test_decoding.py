import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import DATED, posteriors, spaced

from recognizer.codec import Codec
from recognizer.ctc.decoding import greedy_words, n_best
from recognizer.ctc.forced_alignment import align
from recognizer.direction import Direction, reorder
from recognizer.posteriors import FLOOR, Posteriors

CODEC = Codec("اب 1", Direction.RTL)


def random_posteriors(seed, frames, codec=CODEC):
    table = np.random.default_rng(seed).dirichlet(np.full(codec.size, 0.6), frames)
    return Posteriors.prune(np.log(table + 1e-12), codec)


def every_path(stored):
    for path in itertools.product(*(frame.items() for frame in stored.frames())):
        labels = [stored.codec.labels.get(char, 0) for char, _ in path]
        yield labels, [label for label, _ in itertools.groupby(labels) if label], math.prod(p for _, p in path)


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_beam_search_agrees_with_exhaustive_search(seed, frames):
    stored = random_posteriors(seed, frames)
    exact = Counter()
    for _, labels, probability in every_path(stored):
        exact[CODEC.decode(labels)] += probability
    found = n_best(stored, beam=10_000, least=0)
    assert [option.score for option in found] == pytest.approx(
        [math.log(p) for _, p in exact.most_common(25)], abs=1e-3
    )
    assert all(option.score == pytest.approx(math.log(exact[option.text]), abs=1e-3) for option in found)
    assert exact[n_best(stored)[0].text] >= 0.9 * max(exact.values())


def test_a_long_line_gets_25_distinct_readings_best_first():
    found = n_best(random_posteriors(1, 1500))
    assert len({option.text for option in found}) == 25
    assert [option.score for option in found] == sorted((option.score for option in found), reverse=True)


def test_a_blank_line_reads_as_nothing():
    stored = posteriors(["", "", ""], "اب")
    assert greedy_words(stored) == ()
    assert [option.text for option in n_best(stored)] == [""]


def test_a_date_comes_out_in_logical_order_with_its_words_in_place():
    stored = posteriors(spaced(reorder(DATED, Direction.RTL)))
    words = greedy_words(stored)
    assert [word.text for word in words] == DATED.split()
    assert [(word.first_frame, word.end_frame) for word in words] == [(0, 7), (7, 17), (17, 23), (23, 31)]
    assert n_best(stored)[0].text == DATED


def test_only_a_blank_separates_a_doubled_letter():
    assert greedy_words(posteriors(["ل", "ل", "", "ل", "ه"]))[0].text == "لله"


@given(st.integers(0, 10**6))
def test_pruning_keeps_every_likely_label(seed):
    table = np.log(np.random.default_rng(seed).dirichlet(np.full(5, 0.1), 20) + 1e-30)
    dense = Posteriors(CODEC, Posteriors.prune(table, CODEC).packed).dense()
    assert dense == pytest.approx(np.where(table >= -10, table, FLOOR), abs=1e-3)


@given(st.integers(0, 10**6), st.lists(st.integers(1, 2), min_size=1, max_size=4))
def test_alignment_finds_the_likeliest_path_that_spells_the_text(seed, labels):
    table = np.log(np.random.default_rng(seed).dirichlet(np.full(3, 4.0), 5))
    stored = Posteriors.prune(table, Codec("اب", Direction.RTL))
    paths = [(p, path) for path, spelt, p in every_path(stored) if spelt == labels]
    spans = align(stored.dense(), labels)
    assert (spans is None) == (not paths)
    if paths:
        path = [0] * 5
        for label, (first, last) in zip(labels, spans, strict=True):
            path[first : last + 1] = [label] * (last + 1 - first)
        assert stored.dense()[range(5), path].sum() == pytest.approx(math.log(max(paths)[0]))
