"""The quick forms of three computations give what their plain forms do."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import PRINT, load_model
from recognizer.codec import Codec
from recognizer.direction import Direction
from recognizer.model import PEAK
from recognizer.posteriors import FLOOR, Posteriors
from recognizer.quantile import quantile
from recognizer.scoring.error_rates import error_rate
from recognizer.text import tidy


@given(st.lists(st.floats(-1e6, 1e6), min_size=1), st.floats(0, 1))
def test_a_quantile_is_numpy_s(values, share):
    assert quantile(np.array(values), share) == pytest.approx(np.quantile(values, share), abs=1e-6)


@given(arrays(np.int8, st.tuples(st.integers(0, 6), st.just(20)), elements=st.integers(-14, 0)))
def test_pruning_keeps_each_frame_s_twelve_likeliest_labels_that_are_likely_enough(table):
    expected = np.full(table.shape, FLOOR)
    for frame, row in enumerate(table.tolist()):
        for rank, label in enumerate(sorted(range(20), key=lambda label: -row[label])[:12]):
            if rank == 0 or row[label] >= -10:
                expected[frame, label] = row[label]
    posteriors = Posteriors.prune(table.astype(np.float32), Codec("abcdefghijklmnopqrs", Direction.LTR))
    assert posteriors.dense().tolist() == expected.tolist()
    assert posteriors.best_path()[0].tolist() == table.argmax(1).tolist()


@pytest.mark.parametrize("name", [None, PRINT])
def test_a_shipped_model_reads_in_integers_nearly_as_it_does_in_floats(project, name):
    model = load_model(name)
    floats = {key: values for key, values in model.weights.items() if not key.startswith(PEAK)}
    pixels = project.image(project.pages()[0])
    in_integers = PageReader(model).find(pixels)
    in_floats = PageReader(replace(model, weights=floats)).read_all(pixels, [record.line for record in in_integers])
    pairs = list(zip(in_floats, in_integers, strict=True))
    assert all(first.reading.posteriors != second.reading.posteriors for first, second in pairs)
    assert error_rate([(first.text, second.text) for first, second in pairs], tidy) < 2
