from collections import Counter

import numpy as np
import pytest
import torch

from athar.workflows.models.installed import RESOURCES, load_model, naskh_font
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.scoring.error_rates import error_rate
from recognizer.synthesis.printed_lines import PrintGenerator
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.text import fold
from recognizer.training.batch_supply import drawn_rounds, stacked
from recognizer.training.line_samples import Sample, SyntheticLines
from recognizer.training.restyling import restyled
from recognizer.training.schedule import Schedule


class NumberedSamples:
    def __init__(self):
        self.drawn = 0

    def sample(self, rng):
        self.drawn += 1
        return Sample(np.zeros((4, 8), np.uint8), [int(rng.integers(2**60))])


def labels_by_step(source, schedule, first_step=0):
    rounds = drawn_rounds([(source, 1)], schedule, first_step, schedule.steps, 0)
    return [int(batch.labels[0]) for batches in rounds for batch in batches]


def test_each_sample_is_drawn_once_and_learnt_once_for_each_view():
    source = NumberedSamples()
    schedule = Schedule(steps=1503, batch=1, views=3)
    labels = labels_by_step(source, schedule)
    counts = Counter(labels)
    assert len(labels) == 1503
    assert source.drawn == 510
    assert {counts[label] for label in labels[600:1000]} == {3}
    assert labels_by_step(source, schedule, 770) == labels[770:]


@pytest.mark.parametrize("seed", range(5))
def test_restyling_keeps_both_ends_of_a_line(seed):
    torch.manual_seed(seed)
    ink = torch.zeros(32, 1, 48, 320)
    ink[..., 18:30, 8:24] = ink[..., 18:30, 296:312] = 1
    darkest = restyled(ink, 1)[:, 0, 12:36].amax(1)
    assert darkest.shape[1] % 64 == 0
    assert (darkest[:, :64].amax(1) > 0.3).all()
    assert (darkest[:, 160:].amax(1) > 0.3).all()


def test_restyled_lines_look_different_and_still_say_the_same():
    model = load_model()
    text = (RESOURCES / "demo" / "muqaddima.txt").read_text("utf-8")
    generator = PrintGenerator([(Font(naskh_font()), 1)], [(text, 1)], model.codec)
    rng = np.random.default_rng(0)
    samples = [SyntheticLines(generator, model.codec, model.architecture).sample(rng) for _ in range(24)]
    ink = torch.from_numpy(stacked([sample.strip for sample in samples]))[:, None] / 255
    torch.manual_seed(0)
    changed = restyled(ink, 1)
    assert (changed[..., :200] - ink[..., :200]).abs().mean() > 0.5 * ink[..., :200].mean()
    strips = (changed[:, 0] * 255).to(torch.uint8).numpy()
    reader = Recognizer(model)
    pairs = [
        (model.codec.decode(sample.labels), reader.visual(strip)) for sample, strip in zip(samples, strips, strict=True)
    ]
    assert error_rate(pairs, fold) < 12
